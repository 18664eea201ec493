"""Worker processes. Pages are read there, so that one that hangs or crashes takes nothing else with it.

They are fresh interpreters, not `multiprocessing` children: a caller needs no `__main__` guard and may have threads,
and a Dask worker, which may have no such children, can start them too.
"""

import faulthandler
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Lock
from time import monotonic
from typing import Any, TypeAlias

from msgspec import Struct

from unrender.batch.source import Source
from unrender.errors import UnrenderError, WorkerError
from unrender.formats import Row
from unrender.page import Page

Work: TypeAlias = Callable[[Page], tuple[Row, bool]]
"""Gives a page's record, and whether the page fits. It pickles."""

PAGE_SECONDS = 30.0
_REACH_SECONDS = 600.0  # to a chunk's first page, which may lie deep in a compressed archive
_TIMED_OUT = 1  # the exit status that faulthandler gives
_TRIES = 3
_REWIND_SHARE = 1 / 30  # of a page's time: to rewind the watchdog for each page would cost as much as a small one


class PageOutcome(Struct, array_like=True):
    name: str
    record: Row = {}
    fits: bool = True
    error: str = ""
    doubt: str = ""
    """Why the page's text may be garbled, if it may."""

    def row(self) -> Row:
        marks = {"_page": self.name} if self.fits else {"_page": self.name, "_fits": False}
        return marks | self.record | marks  # first in order, and proof against a field of the same name


def attempt(work: Work, source: Source) -> PageOutcome:
    try:
        page = source.read()
        return PageOutcome(source.name, *work(page), doubt=page.doubt)
    except UnrenderError as error:
        return PageOutcome(source.name, error=str(error))
    except Exception as error:  # even a fault of ours must not end a run of a million pages
        return PageOutcome(source.name, error=f"{source.name}: {type(error).__name__}: {error}")


class WorkerPool:
    """A process for each thread that asks at the same time. One that dies is replaced."""

    def __init__(self, job: bytes) -> None:
        self._job = job
        self._all: set[subprocess.Popen[bytes]] = set()
        self._idle: list[subprocess.Popen[bytes]] = []
        self._lock = Lock()
        self._closed = False

    @staticmethod
    def job(work: Work, seconds: float) -> bytes:
        return pickle.dumps((work, seconds))

    def process(self, chunk: list[Source]) -> list[PageOutcome]:
        outcomes: list[PageOutcome] = pickle.loads(self.process_pickled(pickle.dumps(chunk)))
        return outcomes

    def process_pickled(self, chunk: bytes) -> bytes:
        """As `process`, for a Dask worker, which need not unpickle what it passes on."""
        done = self._ask(chunk)
        return done if isinstance(done, bytes) else pickle.dumps(list(map(self._process_alone, pickle.loads(chunk))))

    def _process_alone(self, source: Source) -> PageOutcome:
        """A death may come from outside, so a page is blamed only when it brings one about again and again."""
        for _ in range(_TRIES):
            done = self._ask(pickle.dumps([source]))
            if isinstance(done, bytes):
                outcome: PageOutcome = pickle.loads(done)[0]
                return outcome
            if done == _TIMED_OUT:
                return PageOutcome(source.name, error=f"{source.name}: the page took too long and was given up")
        return PageOutcome(source.name, error=f"{source.name}: the page crashes its worker (exit status {done!r})")

    def _ask(self, chunk: bytes) -> bytes | int:
        """The outcomes, or the exit status of the process that died of the chunk."""
        process = self._take()
        outcomes: bytes | None = _exchange(process, chunk)
        if outcomes is None:
            return self._reap(process)
        self._idle.append(process)
        return outcomes

    def _take(self) -> "subprocess.Popen[bytes]":
        with suppress(IndexError):
            while (process := self._idle.pop()).poll() is not None:
                self._reap(process)
            return process
        for _ in range(_TRIES):
            if _exchange(process := self._start(), self._job):
                return process
            status = self._reap(process)
        raise WorkerError(f"worker processes die as they start (exit status {status})")

    def _start(self) -> "subprocess.Popen[bytes]":
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        # Dask has its workers hand memory back at once. Ours would do so after every page, and be slower by a fifth.
        environment.pop("MALLOC_TRIM_THRESHOLD_", None)
        with self._lock:
            if self._closed:
                raise WorkerError("the run has ended")
            try:
                process = subprocess.Popen(
                    [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=environment,
                    start_new_session=True,  # Ctrl-C is for the parent, which then closes the pool
                )
            except OSError as error:
                raise WorkerError(f"cannot start a worker process: {error.strerror}; try fewer --jobs") from error
            self._all.add(process)
            return process

    def _reap(self, process: "subprocess.Popen[bytes]") -> int:
        with suppress(OSError), process:  # closes the pipes and waits
            pass
        self._all.discard(process)
        return process.wait()

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in list(self._all):
            process.kill()
        with suppress(IndexError):
            while True:
                self._reap(self._idle.pop())


def _exchange(process: "subprocess.Popen[bytes]", message: object) -> Any:
    assert process.stdin and process.stdout
    try:
        process.stdin.write(pickle.dumps(message))
        process.stdin.flush()
        return pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        return None


def serve() -> None:
    """The worker's side. It ends when its parent does, and when a page, or the wait for one, takes too long."""
    asked, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must stay out of the answers
    nowhere = os.open(os.devnull, os.O_WRONLY)
    watch = partial(faulthandler.dump_traceback_later, exit=True, file=nowhere)
    try:
        work, seconds = pickle.loads(pickle.load(asked))
        answer: object = True
        while True:
            answers.write(pickle.dumps(answer))
            answers.flush()
            first, *others = pickle.loads(pickle.load(asked))
            watch(_REACH_SECONDS)
            outcomes = []
            last_reset = float("-inf")
            for source in first.held(), *others:
                if monotonic() - last_reset > _REWIND_SHARE * seconds:
                    watch(seconds)
                    last_reset = monotonic()
                outcomes.append(attempt(work, source))
            answer = pickle.dumps(outcomes)
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        os._exit(0)
