"""The crawl's WARC file. A crawl that is run again takes its answers from there, and so goes on where it stopped."""

import io
import zlib
from collections import defaultdict, deque
from collections.abc import Iterator
from http.client import responses
from importlib.metadata import version
from pathlib import Path
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from unrender.crawler.addresses import resolve
from unrender.crawler.client import MAX_BYTES, Reply
from unrender.errors import OutputError
from unrender.files import writing


class Archive:
    """One gzip member a record, appended whole, so that an interruption can harm the last record only."""

    def __init__(self, path: Path, site: str, rendered: bool) -> None:
        if not path.name.lower().endswith(".warc.gz"):
            raise OutputError(f"{path}: the name of a crawl's archive must end in .warc.gz")
        self._path = path
        self._about = {"isPartOf": site, "description": f"unrender crawl{' --render' * rendered}"}
        self._replies: defaultdict[str, deque[Reply]] = defaultdict(deque)
        self._end = 0
        with writing(path):
            if path.exists():
                self._load()
            elif not path.parent.is_dir():
                raise OutputError(f"{path}: cannot write: there is no folder {path.parent}")

    def _load(self) -> None:
        foreign = OutputError(
            f"{self._path}: this is not the archive of `{self._about['description']}` on {self._about['isPartOf']}, "
            "or it is damaged; name another file"
        )
        try:
            for member, end in _members(self._path):
                if not self._end and not all(f"{k}: {v}\r\n".encode() in member for k, v in self._about.items()):
                    raise foreign
                record = next(ArchiveIterator(io.BytesIO(member)))
                if record.rec_type == "response":
                    url, header = record.rec_headers.get_header("WARC-Target-URI"), record.http_headers.get_header
                    status, body = int(record.http_headers.get_statuscode()), record.raw_stream.read()
                    self._replies[url].append(
                        Reply(url, status, header("Content-Type", ""), header("Location", ""), body)
                    )
                self._end = end
        except zlib.error as error:
            raise foreign from error
        if not self._end and self._path.stat().st_size:
            raise foreign

    def take(self, url: str) -> Reply | None:
        """The next answer that an earlier run got from this address."""
        return self._replies[url].popleft() if self._replies.get(url) else None

    def add(self, reply: Reply) -> None:
        records = io.BytesIO()
        writer = WARCWriter(records, gzip=True, warc_version="1.1")
        if not self._end:
            about = {"software": f"unrender/{version('unrender')}", "format": "WARC File Format 1.1", **self._about}
            writer.write_record(writer.create_warcinfo_record(self._path.name, about))
        writer.write_record(_record(writer, reply))
        with writing(self._path), self._path.open("ab") as file:
            file.truncate(self._end)  # drops a record that was cut short
            self._end += file.write(records.getvalue())


def _record(writer: WARCWriter, reply: Reply) -> Any:
    headers = {
        "Content-Type": reply.content_type,
        "Location": reply.location and resolve(reply.location, reply.url),
        "Content-Length": str(len(reply.body)),
    }
    status = f"{reply.status} {responses.get(reply.status, 'Unknown')}"
    return writer.create_warc_record(
        reply.url,
        "response",
        payload=io.BytesIO(reply.body),
        length=len(reply.body),
        http_headers=StatusAndHeaders(status, [item for item in headers.items() if item[1]], protocol="HTTP/1.1"),
        warc_headers_dict={} if reply.body else {"WARC-Truncated": "unspecified"},
    )


def _members(path: Path) -> Iterator[tuple[bytes, int]]:
    """Each whole gzip member and the offset of its end. warcio does not tell whether a member was cut short."""
    with path.open("rb") as file:
        unpacker, parts = zlib.decompressobj(wbits=31), []
        while chunk := file.read(16384):
            parts.append(unpacker.decompress(chunk))
            if unpacker.eof:
                yield b"".join(parts), file.seek(-len(unpacker.unused_data), io.SEEK_CUR)
                unpacker, parts = zlib.decompressobj(wbits=31), []
            elif sum(map(len, parts)) > 2 * MAX_BYTES:
                raise zlib.error("no crawl writes a record of this size")
