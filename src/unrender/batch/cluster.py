"""Worker processes on the machines of a Dask cluster. Only the pages' places and the records travel."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import groupby
from time import monotonic
from typing import Any
from uuid import uuid4

from unrender.batch.archives import members
from unrender.batch.ordering import in_order
from unrender.batch.sifting import PassedOver
from unrender.batch.source import File, Source
from unrender.batch.sources import Sources, UnopenedArchive
from unrender.batch.worker import PageOutcome, WorkerPool
from unrender.errors import WorkerError

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60
_RECOUNT_SECONDS = 5
_TRIES = 5
_TASKS_A_THREAD = 4  # so that none waits for its next


@contextmanager
def connect(address: str) -> Iterator["Cluster"]:
    try:
        import distributed
    except ImportError:
        raise WorkerError('a cluster needs `pip install "unrender[cluster]"`') from None
    try:
        client: Any = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise WorkerError(f"{address}: no Dask scheduler answers there ({error})") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise WorkerError(f"{address}: the cluster has no worker; start one: dask worker {address}") from None
        yield Cluster(client, address)


class Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self.client = client
        self.address = address
        self._threads = 1
        self._counted = float("-inf")

    def listing(self, sources: Sources) -> Iterator[Source]:
        """The sources in order. Workers look through the archives, several at a time."""
        sources.passed_over = passed_over = PassedOver()
        for is_page, found in groupby(sources.unopened(passed_over), lambda item: isinstance(item, Source)):
            items: Iterator[Any] = found
            for source in items if is_page else self._members(items, passed_over):
                yield source.in_encoding(sources.encoding, sources.usual_encoding)

    def _members(self, archives: Iterator[UnopenedArchive], passed_over: PassedOver) -> Iterator[Source]:
        for places, others in in_order((_Task(self, _places, *archive) for archive in archives), self.threads):
            passed_over.update(others)
            yield from places

    def outcomes(self, job: bytes, chunks: Iterable[list[Source]]) -> Iterator[PageOutcome]:
        run = uuid4().hex
        # Dask looks into lists, item by item, but lets bytes be.
        tasks = (_Task(self, _process, run, job, pickle.dumps(chunk)) for chunk in chunks)
        for done in in_order(tasks, lambda: _TASKS_A_THREAD * self.threads()):
            yield from pickle.loads(done)

    def threads(self) -> int:
        """Workers come and go, so they are counted anew every few seconds."""
        if monotonic() - self._counted > _RECOUNT_SECONDS:
            with self.failing():
                self._threads, self._counted = sum(self.client.nthreads().values()) or 1, monotonic()
        return self._threads

    @contextmanager
    def failing(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # anything may come back from another machine
            raise WorkerError(f"{self.address}: the cluster failed: {type(error).__name__}: {error}") from error


class _Task:
    def __init__(self, cluster: Cluster, function: Callable[..., Any], *arguments: object) -> None:
        self.cluster = cluster
        self.submit = partial(cluster.client.submit, function, *arguments, pure=False)
        with cluster.failing():
            self.future = self.submit()

    def result(self) -> Any:
        from distributed import KilledWorker

        with self.cluster.failing():
            # Dask gives up on a task that was near several deaths. No page can cause one, so it is sent again.
            for _ in range(_TRIES):
                if not isinstance(self.future.exception(), KilledWorker):
                    break
                self.future = self.submit()
            return self.future.result()


def _places(archive: File, size: int) -> tuple[list[Source], PassedOver]:
    passed_over = PassedOver()
    return list(members(archive, size, carry=False, passed_over=passed_over)), passed_over


def _process(run: str, job: bytes, chunk: bytes) -> bytes:
    return _pool(run, job).process_pickled(chunk)


@lru_cache(maxsize=8)
def _pool(run: str, job: bytes) -> WorkerPool:
    """Each run has its own, for processes keep archives open. They end by themselves when left idle."""
    return WorkerPool(job)
