"""The pages in zip, tar and WARC files."""

import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property, partial
from io import BytesIO
from posixpath import dirname, join, normpath
from typing import IO, Any

from unrender.batch.sifting import PassedOver, why_not
from unrender.batch.source import FAULTS, File, Source, content, ending, printable, reading
from unrender.batch.stored import DiskStore
from unrender.batch.walk import CUT_OFF, MAX_HEADER_BYTES, VAST_HEADER, ArchiveWalk, kept_open
from unrender.batch.warc import warc_pages
from unrender.errors import PageError
from unrender.page import Page
from unrender.page.encoding import MULTIBYTE, WESTERN, decode

MAX_EXPANSION = 500
ANY_ARCHIVE_MAY_HOLD = 2**30
_UTF8_NAME = 0x800
# What Windows writes zip names in, besides the cp437 that the format prescribes and that no detector knows.
_NAME_ENCODINGS = ("UTF-8", "IBM866", *MULTIBYTE)


def is_archive(name: str) -> bool:
    return ending(name) in _KINDS


def members(archive: File, size: int, carry: bool = True, passed_over: PassedOver | None = None) -> Iterator[Source]:
    """An archive's pages in its own order. Damage ends them with a source that reports it.

    With `carry` a source holds its page, which spares a second unpacking; without, only the page's place.
    """
    refusal = f"{archive.name}: the archive expands over {MAX_EXPANSION} times; if you trust it, unpack it"
    walk = ArchiveWalk(
        archive, carry, passed_over or PassedOver(), max(ANY_ARCHIVE_MAY_HOLD, MAX_EXPANSION * size), refusal
    )
    source = None
    try:
        with reading(archive.name):
            for source in _KINDS[ending(archive.name)](walk):
                yield source
        if source is None:
            raise PageError(f"{archive.name}: the archive holds no HTML page")
    except PageError as error:
        yield Source.failed(archive.name, error)


def _member(name: str, size: int, place: Callable[[], IO[bytes]], carry: bool) -> Source:
    if is_archive(name):
        return Source.failed(name, f"{name}: an archive inside an archive is not opened; unpack the outer one")
    source = Source(name, partial(_read, name, place), size)
    return source.held() if carry else source


def _read(name: str, place: Callable[[], IO[bytes]]) -> Page:
    with reading(name):
        return Page(content(place(), name), name=name)


def _zip_pages(walk: ArchiveWalk) -> Iterator[Source]:
    archive = walk.archive
    with archive.open() as file:
        opened = zipfile.ZipFile(file)
        infos = opened.infolist()
        walk.spend(sum(info.file_size for info in infos))  # a zip tells its whole size at once
        names = _zip_names(infos)
        exists = set(names).__contains__
        for index, (info, inner) in enumerate(zip(infos, names, strict=True)):
            name = f"{archive.name}/{inner}"
            if inner.endswith("/"):
                continue
            if reason := why_not(inner, partial(opened.open, info), exists):
                walk.passed_over.add(reason, name)
            else:
                place = partial(opened.open, info) if walk.carry else partial(_in_zip, archive, index)
                yield _member(name, info.file_size, place, walk.carry)


def _zip_names(infos: list[zipfile.ZipInfo]) -> list[str]:
    """A name that is not flagged as UTF-8 is in its maker's encoding, which all the names together show."""
    unflagged = {info: info.orig_filename.encode("cp437") for info in infos if not info.flag_bits & _UTF8_NAME}
    every = b"\n".join(unflagged.values())
    found = decode(every)
    if found.doubt and found.encoding != WESTERN:  # a few short names say too little to overrule the commonest
        found = decode(every, usual="Shift_JIS")
    encoding = found.encoding if found.encoding in _NAME_ENCODINGS else "cp437"
    return [decode(unflagged[info], given=encoding).text if info in unflagged else info.filename for info in infos]


def _in_zip(archive: File, index: int) -> IO[bytes]:
    opened: zipfile.ZipFile = kept_open(archive, _open_zip)
    return opened.open(opened.infolist()[index])


def _open_zip(file: IO[bytes], _: str) -> zipfile.ZipFile:
    return zipfile.ZipFile(file)


def _wacz_pages(walk: ArchiveWalk) -> Iterator[Source]:
    """A WACZ file is a zip of WARC files and their indexes."""
    whole = walk.archive
    with whole.open() as file:
        names = zipfile.ZipFile(file).namelist()
    if files := [whole._replace(name=f"{whole.name}/{name}", member=name) for name in names if ending(name) == "warc"]:
        yield from warc_pages(walk, files)


class _TarHeader(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> Any:  # tarfile's hook for subclasses
        if self.type in b"LKxXg" and self.size > MAX_HEADER_BYTES:  # long names and attributes are read whole
            raise RuntimeError(VAST_HEADER)
        return super()._proc_member(archive)  # type: ignore[misc]


def _tar_members(walk: ArchiveWalk) -> Iterator[tuple[tarfile.TarInfo, Callable[[], IO[bytes]]]]:
    with walk.archive.open() as file:
        opened: Any = tarfile.open(fileobj=file, tarinfo=_TarHeader)  # noqa: SIM115
        while info := opened.next():
            opened.members.clear()  # tarfile would remember them all
            walk.spend(info.size)
            yield info, partial(opened.extractfile, info)
        # tarfile takes a cut-off or garbled header for the end, where a whole archive has zeros.
        stream = opened.fileobj
        if stream.tell() != opened.offset + tarfile.BLOCKSIZE or stream.read(tarfile.BLOCKSIZE).strip(b"\0"):
            raise EOFError(CUT_OFF)


class _TarIndex:
    """What a tar file says only in other members. Each takes a further pass, so it waits until it is asked for."""

    def __init__(self, walk: ArchiveWalk) -> None:
        self._walk = walk

    def _members(self) -> Iterator[tuple[tarfile.TarInfo, Callable[[], IO[bytes]]]]:
        with suppress(*FAULTS):  # which the first pass will report
            yield from _tar_members(self._walk.again())

    @cached_property
    def _targets(self) -> dict[str, str]:
        """Every member's name, with that of the member to which it links, if any."""
        return {normpath(info.name): _target(info) for info, _ in self._members()}

    @cached_property
    def _linked(self) -> DiskStore:
        store, wanted = DiskStore(), set(self._targets.values())
        for info, open_member in self._members():
            if info.isfile() and normpath(info.name) in wanted:
                store.put(normpath(info.name), content(open_member()))
        return store

    def exists(self, name: str) -> bool:
        return normpath(name) in self._targets

    def content_of(self, link: tarfile.TarInfo) -> bytes | None:
        target = _target(link)
        return self._linked.get(self._targets.get(target) or target)  # a symbolic link may lead to a hard one


def _target(info: tarfile.TarInfo) -> str:
    if info.issym():
        return normpath(join(dirname(info.name), info.linkname))
    return normpath(info.linkname) if info.islnk() else ""


def _tar_pages(walk: ArchiveWalk) -> Iterator[Source]:
    index = _TarIndex(walk)
    for info, open_member in _tar_members(walk):
        if info.isdir():
            continue
        name = f"{walk.archive.name}/{printable(info.name.removeprefix('./'))}"
        if info.isfile():
            open_member, size, carry = _read_once(open_member), info.size, walk.carry
        elif (linked := index.content_of(info)) is not None:
            walk.spend(len(linked))
            open_member, size, carry = partial(BytesIO, linked), len(linked), True
        else:
            walk.passed_over.add("no file in the archive", name)
            continue
        if reason := why_not(info.name, open_member, index.exists):
            walk.passed_over.add(reason, name)
        else:
            yield _member(name, size, open_member if carry else partial(_in_tar, walk.archive, info), carry)


def _read_once(open_member: Callable[[], IO[bytes]]) -> Callable[[], IO[bytes]]:
    """A member may be opened twice, for a look and to be read, and to go back in a packed tar is to start anew."""
    data = cache(lambda: content(open_member()))
    return lambda: BytesIO(data())


def _in_tar(archive: File, info: tarfile.TarInfo) -> IO[bytes]:
    member: IO[bytes] = kept_open(archive, _open_tar).extractfile(info)
    return member


def _open_tar(file: IO[bytes], _: str) -> tarfile.TarFile:
    return tarfile.open(fileobj=file)


_KINDS: dict[str, Callable[[ArchiveWalk], Iterator[Source]]] = {
    "zip": _zip_pages,
    "wacz": _wacz_pages,
    "warc": warc_pages,
    **dict.fromkeys(("tar", "tgz", "tbz2", "txz"), _tar_pages),
}
