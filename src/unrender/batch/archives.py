"""The pages in zip, tar and WARC files."""

import tarfile
import weakref
import zipfile
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import IO, Any, TypeAlias

from unrender.batch.source import File, Source, content, ending, may_be_page, printable, reading, unpacked
from unrender.errors import PageError
from unrender.page import Page
from unrender.page.source import MAX_PAGE_BYTES

MAX_EXPANSION = 500
ANY_ARCHIVE_MAY_HOLD = 2**30
_MAX_HEADER_BYTES = 2**18
_VAST_HEADER = f"a header is over the limit of {_MAX_HEADER_BYTES >> 10} kB"
_CUT_OFF = "the archive is cut off or damaged"

Entry: TypeAlias = tuple[int, Source | None]
"""A member's size when unpacked, and its source if it is a page."""


def is_archive(name: str) -> bool:
    return ending(name) in _KINDS


def members(archive: File, size: int, carry: bool = True) -> Iterator[Source]:
    """An archive's pages in its own order. Damage ends them with a source that reports it.

    With `carry` a source holds its page, which spares a second unpacking; without, only the page's place.
    """
    room = max(ANY_ARCHIVE_MAY_HOLD, MAX_EXPANSION * size)
    found = False
    try:
        with reading(archive.name), archive.open() as file:
            for length, source in _KINDS[ending(archive.name)](archive, file, carry):
                if (room := room - length) < 0:
                    raise PageError(
                        f"{archive.name}: the archive expands over {MAX_EXPANSION} times; if you trust it, unpack it"
                    )
                if source:
                    found = True
                    yield source
        if not found:
            raise PageError(f"{archive.name}: the archive holds no HTML page")
    except PageError as error:
        yield Source.failed(archive.name, error)


def _member(name: str, size: int, place: "partial[IO[bytes]]", carry: bool) -> Source:
    if is_archive(name):
        return Source.failed(name, f"{name}: an archive inside an archive is not opened; unpack the outer one")
    source = Source(name, partial(_read, name, place), size)
    return source.held() if carry else source


def _read(name: str, place: "partial[IO[bytes]]") -> Page:
    with reading(name):
        return Page(content(place(), name), name=name)


def _zip(archive: File, file: IO[bytes], carry: bool) -> Iterator[Entry]:
    opened = zipfile.ZipFile(file)
    yield sum(info.file_size for info in opened.infolist()), None  # a zip tells its whole size at once
    for index, info in enumerate(opened.infolist()):
        # Without this flag the name is in its maker's encoding, which zipfile takes for cp437.
        inner = info.filename if info.flag_bits & 0x800 else printable(info.filename.encode("cp437", "replace"))
        if not info.is_dir() and may_be_page(inner):
            place = partial(opened.open, info) if carry else partial(_in_zip, archive, index)
            yield 0, _member(f"{archive.name}/{inner}", info.file_size, place, carry)


def _in_zip(archive: File, index: int) -> IO[bytes]:
    opened: zipfile.ZipFile = _kept_open(archive)
    return opened.open(opened.infolist()[index])


class _TarHeader(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> Any:  # tarfile's hook for subclasses
        if self.type in b"LKxXg" and self.size > _MAX_HEADER_BYTES:  # long names and attributes are read whole
            raise RuntimeError(_VAST_HEADER)
        return super()._proc_member(archive)  # type: ignore[misc]


def _tar(archive: File, file: IO[bytes], carry: bool) -> Iterator[Entry]:
    opened: Any = tarfile.open(fileobj=file, tarinfo=_TarHeader)  # noqa: SIM115
    while info := opened.next():
        opened.members.clear()  # tarfile would remember them all
        wanted = info.isfile() and may_be_page(info.name)
        place = partial(opened.extractfile, info) if carry else partial(_in_tar, archive, info)
        name = f"{archive.name}/{printable(info.name.removeprefix('./'))}"
        yield info.size, _member(name, info.size, place, carry) if wanted else None
    # tarfile takes a cut-off or garbled header for the end, where a whole archive has zeros.
    stream = opened.fileobj
    if stream.tell() != opened.offset + tarfile.BLOCKSIZE or stream.read(tarfile.BLOCKSIZE).strip(b"\0"):
        raise EOFError(_CUT_OFF)


def _in_tar(archive: File, info: tarfile.TarInfo) -> IO[bytes]:
    member: IO[bytes] = _kept_open(archive).extractfile(info)
    return member


@lru_cache(maxsize=1)
def _kept_open(archive: File) -> Any:
    """To open an archive anew is to read a zip's whole index, or to unpack a tar from its start."""
    file = archive.open()
    opened = zipfile.ZipFile(file) if ending(archive.name) == "zip" else tarfile.open(fileobj=file)  # noqa: SIM115
    weakref.finalize(opened, file.close)
    return opened


class _Rationed:
    """A stream that gives only so much, since warcio would read an endless header to its end."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream
        self.tell = stream.tell
        self.left: float = _MAX_HEADER_BYTES

    def read(self, size: int) -> bytes:
        if (left := self.left - size) < 0:
            raise RuntimeError(_VAST_HEADER)
        self.left = left
        return self.stream.read(size)


def _warc(archive: File, file: IO[bytes], carry: bool) -> Iterator[Entry]:
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    # A place is an offset in the packed file. With none to note, a file that was gzipped as a whole can be read too.
    stream = _Rationed(unpacked(file, archive.name) if carry else file)
    records = ArchiveIterator(stream)
    end, is_closed = 0, True
    try:
        for record in records:
            stream.left = 2 * (record.length or 0) + _MAX_HEADER_BYTES
            source = Source.holding(_page(record)) if _is_html(record) else None
            if source and not carry:
                source = source._replace(read=partial(_in_warc, archive, records.offset))
            yield max(record.length or 0, source.size if source else 0), source
            records.read_to_end()
            if record.length is None or record.raw_stream.limit:
                raise EOFError(_CUT_OFF)
            end, stream.left = records.offset, _MAX_HEADER_BYTES
            unpacker = records.reader.decompressor  # warcio accepts a gzip member that lacks its end
            is_closed = unpacker is None or unpacker.eof
    except ArchiveLoadFailed as error:
        raise EOFError(" ".join(str(error).split())[:400]) from error
    except AttributeError as error:  # warcio's answer to some cut-off headers; at others it just stops
        raise EOFError(_CUT_OFF) from error
    if not is_closed or stream.read(1) or stream.tell() != end:
        raise EOFError(_CUT_OFF)


def _is_html(record: Any) -> bool:
    declared = (_content_type(record) or "").lower()
    if record.rec_type == "response" and record.http_headers:
        return record.http_headers.get_statuscode() == "200" and ("html" in declared or not declared)
    return record.rec_type == "resource" and "html" in declared


def _content_type(record: Any) -> str | None:
    header: str | None = (record.http_headers or record.rec_headers).get_header("Content-Type")
    return header


def _page(record: Any) -> Page:
    html = content(record.content_stream())
    if len(html) <= MAX_PAGE_BYTES and not record.raw_stream.read(1) and record.raw_stream.limit:
        raise EOFError(_CUT_OFF)
    return Page(html, url=record.rec_headers.get_header("WARC-Target-URI"), content_type=_content_type(record))


def _in_warc(archive: File, offset: int) -> Page:
    from warcio.archiveiterator import ArchiveIterator

    with reading(archive.name), archive.open() as file:
        file.seek(offset)
        return _page(next(ArchiveIterator(file)))


_KINDS = {"zip": _zip, "tar": _tar, "tgz": _tar, "tbz2": _tar, "txz": _tar, "warc": _warc}
