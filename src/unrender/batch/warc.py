"""The pages in a WARC file: its answers, its revisits of earlier answers, and answers that come in segments."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from io import BytesIO
from itertools import count, islice
from typing import IO, Any

import msgspec

from unrender.batch.payload import Payload
from unrender.batch.sifting import NO_PAGE
from unrender.batch.source import FAULTS, File, Source, content, reading, unpacked
from unrender.batch.stored import DiskStore
from unrender.batch.walk import CUT_OFF, MAX_HEADER_BYTES, VAST_HEADER, ArchiveWalk, kept_open
from unrender.errors import PageError
from unrender.page import Page
from unrender.page.source import MAX_PAGE_BYTES

_ANSWERS = ("response", "resource")


def warc_pages(walk: ArchiveWalk, files: Sequence[File] = ()) -> Iterator[Source]:
    """`files` are the WARC files in the archive, if it is not itself one. Their records may refer to one another."""
    files = files or [walk.archive]
    referred = _ReferredRecords(walk, files)
    for file in files:
        yield from _pages(walk, file, referred)


def _pages(walk: ArchiveWalk, archive: File, referred: "_ReferredRecords") -> Iterator[Source]:
    # A place is an offset in the file if each record is packed by itself, and else in the unpacked stream.
    unpacks = walk.carry or _is_packed_whole(archive)
    for record, payload, place in _records(walk, archive, unpacks):
        kind, url = record.rec_type, _header(record, "Target-URI")
        if kind not in (*_ANSWERS, "revisit"):
            continue
        if _status(record) != "200" and (kind, _status(record)) != ("revisit", "304"):
            walk.passed_over.add("an answer other than 200", url)
            continue
        has_type = kind != "revisit" or _content_type(record)  # a revisit need not repeat its answer's headers
        if has_type and not _is_html(record):
            walk.passed_over.add(NO_PAGE, url)
            continue
        try:
            whole = referred.original(record) if kind == "revisit" else referred.joined(record, payload)
            if whole is None and not has_type:
                walk.passed_over.add("a revisit of no page in the file", url)
                continue
            if whole is None:
                raise PageError(f"{url}: this revisit refers to an answer in another file; join the two, as with cat")
            source = Source.holding(whole.page(url))
        except PageError as error:
            yield Source.failed(url, error)
            continue
        # The record's own length has been counted already.
        walk.spend(source.size if kind == "revisit" else max(source.size - record.length, 0))
        is_in_place = not walk.carry and whole is payload
        yield source._replace(read=partial(_at, archive, unpacks, *place)) if is_in_place else source


def _header(record: Any, name: str) -> str:
    header: str = record.rec_headers.get_header(f"WARC-{name}", "")
    return header


def _status(record: Any) -> str:
    return str(record.http_headers.get_statuscode()) if record.http_headers else "200"


def _content_type(record: Any) -> str:
    headers = record.rec_headers if record.rec_type == "resource" else record.http_headers
    return headers.get_header("Content-Type", "") if headers else ""


def _is_html(record: Any) -> bool:
    declared = _content_type(record).lower()
    return "html" in declared or (not declared and bool(record.http_headers))


def _payload(record: Any) -> Payload:
    """Only a page's is read, or a segment's, which may be part of one."""
    is_wanted = record.rec_type == "continuation" or (record.rec_type in _ANSWERS and _is_html(record))
    headers = {name.lower(): value for name, value in record.http_headers.headers} if record.http_headers else {}
    headers["content-type"] = _content_type(record)
    is_cut = record.rec_headers.get_header("WARC-Truncated") is not None
    return Payload(content(record.raw_stream) if is_wanted else b"", headers, is_cut)


class _LimitedStream:
    """A stream that gives only so much, since warcio would read an endless header to its end."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream
        self.tell = stream.tell
        self.left: float = MAX_HEADER_BYTES

    def read(self, size: int) -> bytes:
        if (left := self.left - size) < 0:
            raise RuntimeError(VAST_HEADER)
        self.left = left
        return self.stream.read(size)


def _records(walk: ArchiveWalk, archive: File, unpacks: bool = True) -> Iterator[tuple[Any, Payload, tuple[int, int]]]:
    """Each whole record, with its payload and the offsets at which it starts and ends."""
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    with archive.open() as file:
        stream = _LimitedStream(unpacked(file, archive.name) if unpacks else file)
        records = ArchiveIterator(stream)
        end, is_closed = 0, True
        try:
            for record in records:
                walk.spend(record.length or 0)
                stream.left = 2 * (record.length or 0) + MAX_HEADER_BYTES
                start, payload = records.offset, _payload(record)
                records.read_to_end()
                if record.length is None or record.raw_stream.limit:
                    raise EOFError(CUT_OFF)
                end, stream.left = records.offset, MAX_HEADER_BYTES
                unpacker = records.reader.decompressor  # warcio accepts a gzip member that lacks its end
                is_closed = unpacker is None or unpacker.eof
                yield record, payload, (start, end)
        except ArchiveLoadFailed as error:
            raise EOFError(" ".join(str(error).split())[:400]) from error
        except AttributeError as error:  # warcio's answer to some cut-off headers; at others it just stops
            raise EOFError(CUT_OFF) from error
        if not is_closed or stream.read(1) or stream.tell() != end:
            raise EOFError(CUT_OFF)


def _is_packed_whole(archive: File) -> bool:
    """Whether the file was packed in one go. Crawlers gzip each record by itself, so that it can be read alone."""
    from warcio.archiveiterator import ArchiveIterator

    with archive.open() as file:
        if unpacked(file, archive.name) is file:
            return False
        if not archive.name.lower().endswith(".gz"):
            return True
        with suppress(Exception):  # warcio refuses to go on past a record that does not end its gzip member
            stream = _LimitedStream(file)
            stream.left = MAX_PAGE_BYTES
            list(islice(ArchiveIterator(stream), 3))
            return False
        return True


def _at(archive: File, unpacks: bool, start: int, end: int) -> Page:
    from warcio.archiveiterator import ArchiveIterator

    with reading(archive.name):
        stream = kept_open(archive, unpacked if unpacks else _as_it_is)
        stream.seek(start)
        # No more than the record is read, so that the stream has only to go forward to the next one.
        record = next(ArchiveIterator(BytesIO(stream.read(min(end - start, 2 * MAX_PAGE_BYTES)))))
        return _payload(record).page(_header(record, "Target-URI"))


def _as_it_is(file: IO[bytes], _: str) -> IO[bytes]:
    return file


class _ReferredRecords:
    """The records that others refer to. Finding them takes two more passes, so it waits for the first such need."""

    def __init__(self, walk: ArchiveWalk, files: Sequence[File]) -> None:
        self._walk = walk
        self._files = files

    def _records(self) -> Iterator[tuple[Any, Payload, tuple[int, int]]]:
        walk = self._walk.again()
        for file in self._files:
            with suppress(*FAULTS):  # which the first pass will report
                yield from _records(walk, file)

    @cached_property
    def _store(self) -> DiskStore:
        wanted = {
            key for record, _, _ in self._records() if record.rec_type == "revisit" for key in _names_sought(record)
        }
        store = DiskStore()
        for record, payload, _ in self._records():
            if record.rec_type == "continuation":
                key = f"{_header(record, 'Segment-Origin-ID')} {_header(record, 'Segment-Number')}"
                is_last = bool(_header(record, "Segment-Total-Length"))
                store.put(key, msgspec.msgpack.encode((payload, is_last)))
            elif payload.body and _status(record) == "200":
                is_whole = not (payload.is_cut or _header(record, "Segment-Number"))
                for key in wanted.intersection(_names_of_answer(record)):
                    store.put(key, msgspec.msgpack.encode(payload._replace(is_cut=not is_whole)))
        return store

    def original(self, revisit: Any) -> Payload | None:
        found = next(filter(None, map(self._store.get, _names_sought(revisit))), None)
        return msgspec.msgpack.decode(found, type=Payload) if found else None

    def joined(self, record: Any, payload: Payload) -> Payload:
        """The payload with its later segments, if it has any. It is cut if one is missing."""
        if not _header(record, "Segment-Number"):
            return payload
        body, is_cut, is_last = bytearray(payload.body), payload.is_cut, False
        for number in count(2):
            found = self._store.get(f"{_header(record, 'Record-ID')} {number}")
            if found is None or is_last or len(body) > MAX_PAGE_BYTES:
                break
            segment, is_last = msgspec.msgpack.decode(found, type=tuple[Payload, bool])
            body += segment.body
            is_cut |= segment.is_cut
        return payload._replace(body=bytes(body), is_cut=is_cut or not is_last)


def _names_of_answer(answer: Any) -> list[str]:
    """All by which a revisit may refer to an answer."""
    url = _header(answer, "Target-URI")
    return [_header(answer, "Record-ID"), _header(answer, "Payload-Digest"), f"{url} {_header(answer, 'Date')}", url]


def _names_sought(revisit: Any) -> list[str]:
    """The names of the answer that a revisit stands for. A bare address counts only where nothing surer is given."""
    url, date = _header(revisit, "Refers-To-Target-URI"), _header(revisit, "Refers-To-Date")
    sure = [_header(revisit, "Refers-To"), _header(revisit, "Payload-Digest"), date and f"{url} {date}"]
    return [name for name in sure if name] or [url or _header(revisit, "Target-URI")]
