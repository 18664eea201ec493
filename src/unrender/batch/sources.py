"""What PAGES stands for: files, folders, globs, archives, URLs, fsspec addresses, stdin and pages in memory."""

import glob
import heapq
import io
import os
import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from typing import IO, NamedTuple, TypeAlias

from unrender.batch.archives import is_archive, members
from unrender.batch.sifting import HIDDEN, NO_PAGE, PARTS, PassedOver, holds_parts, is_hidden, is_page, why_not
from unrender.batch.source import UNFINISHED, File, Source, content, printable, reading
from unrender.errors import OutputError, PageError, SkippedPageWarning, UnrenderError
from unrender.files import is_stream
from unrender.page import Page, PageLike
from unrender.page.source import is_place

SourcesLike: TypeAlias = "Sources | PageLike | Iterable[PageLike]"

SAMPLE_PAGES = 40
_LEAST_SAMPLE = 3  # pages, however large
_SAMPLE_BYTES = 32 * 2**20
_GLOB = re.compile(r"[*?[]")
_NAMES_A_PACK = 5000


class UnopenedArchive(NamedTuple):
    file: File
    size: int


_Listed: TypeAlias = Source | UnopenedArchive


class Sources:
    """Pages in the order given; a folder's in the order of their names. Text is a place, unless it is HTML or JSON.

    It can be gone through many times, if what it was given can. What cannot be read becomes a source that says why.
    """

    def __init__(self, given: "PageLike | Iterable[PageLike]", encoding: str | None = None) -> None:
        single = isinstance(given, str | bytes) or hasattr(given, "headers") or not isinstance(given, Iterable)
        self.given: Iterable[PageLike] = [given] if single else given  # type: ignore[assignment, list-item]
        self.encoding = encoding
        self.usual_encoding = ""
        """The encoding of the template that is to read the pages."""
        self.passed_over = PassedOver()
        """What the latest pass through the pages has left out."""
        self._held: dict[str, Source] = {}
        """What is to be read only once: stdin, pipes, and the URLs of a sample."""

    @staticmethod
    def of(given: SourcesLike) -> "Sources":
        return given if isinstance(given, Sources) else Sources(given)

    def __iter__(self) -> Iterator[Source]:
        self.passed_over = passed_over = PassedOver()
        for found in self.unopened(passed_over):
            for source in [found] if isinstance(found, Source) else members(*found, passed_over=passed_over):
                yield source.in_encoding(self.encoding, self.usual_encoding)

    def unopened(self, passed_over: PassedOver) -> Iterator[_Listed]:
        """Like iterating, but an archive comes whole."""
        for number, item in enumerate(self.given, 1):
            if is_place(item):
                yield from self._at(os.fspath(item), passed_over)
            else:
                page = Page.of(item)
                if page.name == "<page>":
                    page = page.replace(name=f"<page {number}>")
                yield Source.holding(page)

    def _at(self, place: str, passed_over: PassedOver) -> Iterator[_Listed]:
        name = "<stdin>" if place == "-" else printable(place)
        if is_url(place):
            yield self._held.get(place) or Source(place, partial(fetch, place))
        elif place == "-" or is_stream(Path(place)):
            if place not in self._held:
                self._held[place] = Source(name, _stdin if place == "-" else File(name, place).read).held()
            yield self._held[place]
        else:
            found = None
            try:
                for found in _remote(place, passed_over) if "://" in place else _local(place, passed_over):
                    yield found
                if found is None:
                    raise PageError(f"{name}: no HTML page is there (a glob takes files of any ending)")
            except PageError as error:
                yield Source.failed(name, error)

    def sample(self, count: int = SAMPLE_PAGES) -> list[Page]:
        """Readable pages from across the input, in its order. The same input gives the same ones.

        If there were sources and none can be read, the first one's error is raised.
        """
        random = Random(0)
        drawn = heapq.nsmallest(2 * count, enumerate(self), key=lambda _: random.random())  # some may be unreadable
        chosen: dict[int, Page] = {}
        faults: dict[int, UnrenderError] = {}
        room = _SAMPLE_BYTES
        for index, source in drawn:
            if is_url(source.name):
                source = self._held[source.name] = source.held()  # so that the site is asked once
            try:
                page = source.read().parsed()
            except UnrenderError as error:
                faults[index] = error
                continue
            chosen[index] = page
            room -= len(page.html)
            if len(chosen) == count or (room < 0 and len(chosen) >= _LEAST_SAMPLE):
                break
        if faults and not chosen:
            raise faults[min(faults)]
        return [chosen[index] for index in sorted(chosen)]

    def count(self) -> int | None:
        """The number of pages, unless archives would have to be read for it."""
        total = 0
        for found in self.unopened(PassedOver()):
            if not isinstance(found, Source):
                return None
            total += 1
        return total


def pages(sources: SourcesLike) -> Iterator[Page]:
    """Every readable page. Each of the others issues `SkippedPageWarning`."""
    for source in Sources.of(sources):
        try:
            page = source.read().parsed()
        except UnrenderError as error:
            warnings.warn(str(error), SkippedPageWarning, stacklevel=2)
        else:
            yield page


def one_page(place: str | Page, encoding: str | None = None) -> Page:
    """The page at a file name, a URL or "-"."""
    first, *others = islice(Sources([place], encoding), 2)
    if others:
        raise PageError(f"{place}: one page is wanted here, but this holds several")
    return first.read()


def refuse_to_overwrite(outputs: Iterable[Path | None], inputs: Iterable[str | Path]) -> None:
    """Raises `OutputError` if any of the outputs is, under whatever name, a file that `inputs` stand for."""
    existing = {_identity(path): path for path in outputs if path and os.path.isfile(path)}  # noqa: PTH113
    for place in (os.fspath(place).removeprefix("file://") for place in inputs if existing):
        for path in _matches(place):
            if os.path.isdir(path):  # noqa: PTH112
                real = (output.resolve() for output in existing.values())
                inside = (out for out in real if out.is_relative_to(Path(path).resolve()))
                clash = next((out for out in inside if is_page(out.name, File(out.name, str(out)).open)), None)
            else:
                clash = existing.get(_identity(path))
            if clash:
                raise OutputError(f"{clash}: this is one of the inputs; name another output")


def _identity(path: str | Path) -> tuple[int, int] | None:
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def is_url(place: str) -> bool:
    return place[:8].lower().startswith(("http://", "https://"))


def fetch(url: str) -> Page:
    from unrender.crawler.fetch import fetch

    return fetch(url)


def _stdin() -> Page:
    return Page(content(sys.stdin.buffer), name="<stdin>")


def _matches(place: str) -> Iterable[str]:
    """The shell has not expanded a glob if it is quoted, or on Windows."""
    if os.path.lexists(place) or not _GLOB.search(place):
        return [place]
    return _in_order(glob.iglob(os.path.expanduser(place), recursive=True))  # noqa: PTH111, PTH207


def _local(place: str, passed_over: PassedOver) -> Iterator[_Listed]:
    cwd = str(Path.cwd())
    for path in _matches(place):
        if path.endswith(UNFINISHED):  # * matches the journal of the very run
            continue
        if not os.path.isdir(path):  # noqa: PTH112
            yield _local_file(path, cwd)
        elif path == place or "**" not in place:  # ** has gone into the folder already
            yield from _pages_or_answers(path.rstrip("/" + os.sep) + os.sep, cwd, passed_over)


def _pages_or_answers(folder: str, cwd: str, passed_over: PassedOver) -> Iterator[_Listed]:
    """Beside HTML, JSON files are records and templates. In a folder with none, they are the answers of an API."""
    left_out = PassedOver()
    found = None
    for found in _folder(folder, cwd, left_out):
        yield found
    if found is None:
        yield from (_local_file(path, cwd) for path in _in_order(glob.iglob(glob.escape(folder) + "*.json")))  # noqa: PTH207
    else:
        passed_over.update(left_out)


def _folder(folder: str, cwd: str, passed_over: PassedOver, above: tuple[str, ...] = ()) -> Iterator[_Listed]:
    # Paths stay text here: a Path for each of a million files would take longer than listing them.
    if (real := os.path.realpath(folder)) in above:
        return
    try:
        with reading(printable(folder)), os.scandir(folder) as entries:
            names = _in_order(entry.name + os.sep if entry.is_dir() else entry.name for entry in entries)
    except PageError as error:
        yield Source.failed(printable(folder), error)
        return
    for name in names:
        path = folder + name
        if name.endswith(os.sep):
            if is_hidden(name[:-1]):
                passed_over.add(HIDDEN, printable(path))
            elif holds_parts(path[:-1], os.path.exists):
                passed_over.add(PARTS, printable(path))
            else:
                yield from _folder(path, cwd, passed_over, (*above, real))
        elif is_page(name, partial(_open_regular, path)):
            yield _local_file(path, cwd)
        elif not name.endswith(UNFINISHED):
            passed_over.add(NO_PAGE, printable(path))


def _open_regular(path: str) -> IO[bytes]:
    """To open a pipe would be to wait for its writer."""
    return io.BytesIO() if is_stream(Path(path)) else Path(path).open("rb")


def _local_file(path: str, cwd: str) -> _Listed:
    try:
        size = os.stat(path).st_size  # noqa: PTH116
    except (OSError, ValueError):
        size = 0  # reading will tell why
    return _page_or_archive(File(printable(path), os.path.join(cwd, path)), size)  # noqa: PTH118


def _page_or_archive(file: File, size: int) -> _Listed:
    return UnopenedArchive(file, size) if is_archive(file.name) else Source(file.name, file.read, size)


def _remote(address: str, passed_over: PassedOver) -> Iterator[_Listed]:
    try:
        from fsspec.core import url_to_fs
    except ImportError:
        raise PageError(f'{address}: such an address needs `pip install "unrender[cluster]"`') from None
    try:
        system, path = url_to_fs(address)
        if _GLOB.search(path):
            files = system.glob(path, detail=True)
        elif system.isdir(path):
            every, files = system.find(path, detail=True), {}
            for inner, info in every.items():
                below = inner.removeprefix(path)
                if reason := why_not(below, partial(system.open, inner, "rb"), lambda name: path + name in every):
                    passed_over.add(reason, printable(inner))
                else:
                    files[inner] = info
        else:
            files = {path: system.info(path)}
    except Exception as error:  # each file system has errors of its own
        raise PageError(f"{address}: {type(error).__name__}: {error}") from error
    for inner, info in sorted(files.items()):
        if info["type"] != "directory":
            yield _page_or_archive(File(printable(system.unstrip_protocol(inner)), inner, system), info["size"] or 0)


def _in_order(names: Iterator[str]) -> Iterator[str]:
    """Sorted names. They wait packed in long texts, at a fifth of what a list of them would take."""
    packs = []
    while chunk := sorted(islice(names, _NAMES_A_PACK)):
        packs.append("\0".join(chunk))
    return heapq.merge(*((match[0] for match in re.finditer("[^\0]+", pack)) for pack in packs))
