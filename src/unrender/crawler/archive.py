"""The crawl's WARC file. Pages are kept there and not in memory, and a crawl that is run again starts from it."""

import io
import json
import os
import tempfile
import threading
import weakref
import zlib
from collections.abc import Iterator
from http.client import responses
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote, unquote

from warcio.archiveiterator import ArchiveIterator
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from unrender.crawler.addresses import resolve
from unrender.crawler.messages import MAX_BYTES, Reply
from unrender.errors import OutputError
from unrender.files import writing

_DESCRIPTIONS = {False: "unrender crawl", True: "unrender crawl --render"}
_CUT_AFTER = "Unrender-Cut-After"
_FAILURE = "Unrender-Failure"
_CHUNK_BYTES = 16 * 2**10
GZIP_WBITS = 16 + zlib.MAX_WBITS
"""Tells zlib that a stream has gzip's header."""


class Archive:
    """One gzip member a record, appended whole, so that an interruption can harm the last record only."""

    def __init__(self, path: Path | None, site: str = "", rendered: bool = False) -> None:
        """With no path it is a temporary file. With no site it is only read, whichever site it is of."""
        if path and not path.name.lower().endswith(".warc.gz"):
            raise OutputError(f"{path}: the name of a crawl's archive must end in .warc.gz")
        self._path = path
        self._about = {"isPartOf": site, "description": _DESCRIPTIONS[rendered]} if site else {}
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()
        self._offsets: dict[str, int] = {}
        self._end = 0
        self.notes: dict[str, dict[str, Any]] = {}
        """What crawls have noted about themselves, by their start."""
        if path is None:
            return
        with writing(path):
            if path.exists():
                self._load(self._open("rb"))
            elif not path.parent.is_dir():
                raise OutputError(f"{path}: cannot write: there is no folder {path.parent}")

    @staticmethod
    def if_ours(path: Path) -> "Archive | None":
        """The archive, to be read, if a crawl wrote it."""
        try:
            return Archive(path) if path.is_file() else None
        except OutputError:
            return None

    def _open(self, mode: str) -> IO[bytes]:
        self._file = self._path.open(mode) if self._path else tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)  # the crawl's result reads from it for as long as it is kept
        return self._file

    def _load(self, file: IO[bytes]) -> None:
        about = self._about
        expected = f"{about['description']} on {about['isPartOf']}" if about else _DESCRIPTIONS[False]
        foreign = OutputError(
            f"{self._path}: this is not the archive of {expected}, or it is damaged; name another file"
        )
        marks = [f"{name}: {value}\r\n" for name, value in about.items()] or [_DESCRIPTIONS[False]]
        try:
            for member, end in _members(file, 0):
                if not self._end and not all(mark.encode() in member for mark in marks):
                    raise foreign
                record = next(ArchiveIterator(io.BytesIO(member)))
                url = record.rec_headers.get_header("WARC-Target-URI")
                if record.rec_type == "response":
                    self._offsets[url] = self._end
                elif record.rec_type == "metadata":
                    self.notes[url] = json.load(record.raw_stream)
                self._end = end
        except (zlib.error, json.JSONDecodeError) as error:
            raise foreign from error
        if not self._end and file.seek(0, os.SEEK_END):
            raise foreign

    @property
    def first_url(self) -> str:
        return next(iter(self._offsets), "")

    def __contains__(self, url: str) -> bool:
        return url in self._offsets

    def get(self, url: str) -> Reply | None:
        """The latest reply from this address."""
        if self._file is None or url not in self:
            return None
        with self._lock:
            member, _ = next(_members(self._file, self._offsets[url]))
        record = next(ArchiveIterator(io.BytesIO(member)))
        header = record.http_headers.get_header
        return Reply(
            url,
            int(record.http_headers.get_statuscode()),
            header("Content-Type", ""),
            header("Location", ""),
            record.raw_stream.read(),
            cut_after=int(record.rec_headers.get_header(_CUT_AFTER, "0")),
            failure=unquote(record.rec_headers.get_header(_FAILURE, "")),
        )

    def add(self, reply: Reply) -> None:
        headers = {
            "Content-Type": reply.content_type,
            "Location": reply.location and resolve(reply.location, reply.url),
            "Content-Length": str(len(reply.body)),
        }
        status = f"{reply.status} {responses.get(reply.status, 'Unknown')}"
        marks = {} if reply.body else {"WARC-Truncated": "unspecified"}
        if reply.cut_after:
            marks[_CUT_AFTER] = str(reply.cut_after)
        if reply.failure:
            marks[_FAILURE] = quote(reply.failure)
        http = StatusAndHeaders(status, [item for item in headers.items() if item[1]], protocol="HTTP/1.1")
        self._offsets[reply.url] = self._append(
            reply.url, "response", reply.body, http_headers=http, warc_headers_dict=marks
        )

    def note(self, start: str, facts: dict[str, Any]) -> None:
        known = self.notes.get(start, {})
        if known | facts != known:
            self.notes[start] = known | facts
            self._append(start, "metadata", json.dumps(known | facts).encode(), warc_content_type="application/json")

    def _append(self, url: str, kind: str, body: bytes, **details: Any) -> int:
        """Write a record, and give its offset."""
        records = io.BytesIO()
        writer = WARCWriter(records, gzip=True, warc_version="1.1")
        if not self._end:
            about = {"software": f"unrender/{version('unrender')}", "format": "WARC File Format 1.1", **self._about}
            writer.write_record(writer.create_warcinfo_record(self._path.name if self._path else "", about))
        offset = self._end + records.tell()
        writer.write_record(writer.create_warc_record(url, kind, io.BytesIO(body), len(body), **details))
        with self._lock, writing(self._path or "a temporary file"):
            file = self._file if self._file and self._file.writable() else self._open("a+b")
            file.seek(self._end)
            file.truncate()  # drops a record that was cut short
            self._end += file.write(records.getvalue())
            file.flush()
        return offset


def is_archive_of_list(path: Path) -> bool:
    """Whether the file was written by the crawl of one list, and of nothing else."""
    archive = Archive.if_ours(path)
    if archive is None:
        return False
    return list(archive.notes) == [archive.first_url] and "list" in archive.notes[archive.first_url]


def _members(file: IO[bytes], offset: int) -> Iterator[tuple[bytes, int]]:
    """Each whole gzip member and the offset of its end. warcio does not tell whether a member was cut short."""
    file.seek(offset)
    unpacker, parts = zlib.decompressobj(GZIP_WBITS), []
    while chunk := file.read(_CHUNK_BYTES):
        parts.append(unpacker.decompress(chunk))
        if unpacker.eof:
            yield b"".join(parts), file.seek(-len(unpacker.unused_data), io.SEEK_CUR)
            unpacker, parts = zlib.decompressobj(GZIP_WBITS), []
        elif sum(map(len, parts)) > 2 * MAX_BYTES:
            raise zlib.error("no crawl writes a record of this size")
