"""The pages in zip, tar and WARC files."""

import io
import tarfile
import zipfile
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import IO, Any

from unrender.batch.source import File, Source, content, ending, may_be_page, printable, reading, unpacked
from unrender.errors import PageError
from unrender.page import Page
from unrender.page.source import MAX_PAGE_BYTES

MAX_EXPANSION = 500
ANY_ARCHIVE_MAY_HOLD = 2**30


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
            for source, wanted in _KINDS[ending(archive.name)](archive, file, carry):
                if (room := room - source.size) < 0:
                    raise PageError(
                        f"{archive.name}: the archive expands over {MAX_EXPANSION} times; if you trust it, unpack it"
                    )
                if wanted:
                    found = True
                    yield source
        if not found:
            raise PageError(f"{archive.name}: the archive holds no HTML page")
    except PageError as error:
        yield Source.failed(archive.name, error)


def _member(name: str, size: int, place: "partial[IO[bytes]]", carry: bool) -> Source:
    if size > MAX_PAGE_BYTES:
        return Source.failed(name, f"{name}: the page is over the limit of {MAX_PAGE_BYTES >> 20} MB")._replace(
            size=size
        )
    source = Source(name, partial(_read, name, place), size)
    return source.held() if carry else source


def _read(name: str, place: "partial[IO[bytes]]") -> Page:
    with reading(name):
        return Page(content(place(), name), name=name)


def _zip(archive: File, file: IO[bytes], carry: bool) -> Iterator[tuple[Source, bool]]:
    opened = zipfile.ZipFile(file)
    for index, info in enumerate(opened.infolist()):
        # Without this flag the name is in its maker's encoding, which zipfile takes for cp437.
        inner = info.filename if info.flag_bits & 0x800 else printable(info.filename.encode("cp437", "replace"))
        if not info.is_dir() and may_be_page(inner):
            place = partial(opened.open, info) if carry else partial(_in_zip, archive, index)
            yield _member(f"{archive.name}/{inner}", info.file_size, place, carry), True


def _in_zip(archive: File, index: int) -> IO[bytes]:
    opened = _open_zip(archive)
    return opened.open(opened.infolist()[index])


@lru_cache(maxsize=1)
def _open_zip(archive: File) -> zipfile.ZipFile:
    return zipfile.ZipFile(archive.open())


def _tar(archive: File, file: IO[bytes], carry: bool) -> Iterator[tuple[Source, bool]]:
    opened: Any = tarfile.open(fileobj=file)  # noqa: SIM115
    while info := opened.next():
        opened.members.clear()  # tarfile would remember them all
        wanted = info.isfile() and may_be_page(info.name)
        place = partial(opened.extractfile, info) if carry else partial(_in_tar, archive, info)
        name = f"{archive.name}/{printable(info.name.removeprefix('./'))}"
        yield _member(name, info.size, place, carry and wanted), wanted
    # tarfile takes a cut-off or garbled header for the end, where a whole archive has zeros.
    if opened.fileobj.tell() != opened.offset + tarfile.BLOCKSIZE or opened.fileobj.read(tarfile.BLOCKSIZE).strip(
        b"\0"
    ):
        raise EOFError("the archive is cut off or damaged")


def _in_tar(archive: File, info: tarfile.TarInfo) -> IO[bytes]:
    return _open_tar(archive).extractfile(info) or io.BytesIO()


@lru_cache(maxsize=1)
def _open_tar(archive: File) -> tarfile.TarFile:
    """Kept open, because a compressed archive can only be unpacked from its start."""
    return tarfile.open(fileobj=archive.open())


def _warc(archive: File, file: IO[bytes], carry: bool) -> Iterator[tuple[Source, bool]]:
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    # A place is an offset in the packed file. Python's gzip tells none, but it does notice a cut-off file.
    records = ArchiveIterator(unpacked(file, archive.name) if carry else file)
    try:
        for record in records:
            if not _is_html(record):
                yield Source.failed(archive.name, "no page")._replace(size=record.length or 0), False
                continue
            source = Source.holding(_page(record))
            if not carry:
                source = source._replace(read=partial(_in_warc, archive, records.get_record_offset()))
            yield source, True
    except (ArchiveLoadFailed, AttributeError) as error:  # the latter is warcio's answer to a cut-off header
        raise EOFError(f"not a whole WARC file ({' '.join(str(error).split())[:200]})") from error


def _is_html(record: Any) -> bool:
    if record.rec_type == "response" and record.http_headers:
        return bool(
            record.http_headers.get_statuscode() == "200" and "html" in (_content_type(record) or "html").lower()
        )
    return record.rec_type == "resource" and "html" in (_content_type(record) or "").lower()


def _content_type(record: Any) -> str | None:
    header: str | None = (record.http_headers or record.rec_headers).get_header("Content-Type")
    return header


def _page(record: Any) -> Page:
    html = content(record.content_stream())
    if len(html) <= MAX_PAGE_BYTES and not record.raw_stream.read(1) and record.raw_stream.limit:
        raise EOFError("the archive is cut off")
    return Page(html, url=record.rec_headers.get_header("WARC-Target-URI"), content_type=_content_type(record))


def _in_warc(archive: File, offset: int) -> Page:
    from warcio.archiveiterator import ArchiveIterator

    with reading(archive.name), archive.open() as file:
        file.seek(offset)
        return _page(next(ArchiveIterator(file)))


_KINDS = {"zip": _zip, "tar": _tar, "tgz": _tar, "tbz2": _tar, "txz": _tar, "warc": _warc}
