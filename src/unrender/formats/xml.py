"""XML in the example's shape: one document, or a file a page."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from unrender.errors import TemplateError
from unrender.files import write_whole
from unrender.formats.destination import Destination, Row
from unrender.formats.skeleton import Skeleton, attribute_list
from unrender.formats.xml_input import parse

_DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'
_UNSAFE = re.compile(r'[\x00-\x1f<>:"|?*]|^\.|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))', re.IGNORECASE)
_LONGEST_NAME = 200


def skeleton_from(text: str) -> Skeleton:
    return Skeleton.of(parse(text, "the template's skeleton", TemplateError)) if text else Skeleton("record")


def write_document(records: Iterable[Row], destination: Destination) -> None:
    skeleton = skeleton_from(destination.skeleton)
    # The document is in the namespace of its records, since one XML Schema file describes only one.
    namespace = skeleton.attributes.get(skeleton.declaration)
    tag = "".join(skeleton.tag.rpartition(":")[:2]) + "records"
    attributes = attribute_list({skeleton.declaration: namespace} if namespace else {})
    with destination.open() as file:
        file.write(_DECLARATION + f"<{tag}{attributes}>\n".encode())
        for record in records:
            file.write(_element(skeleton, record, "  "))
        file.write(f"</{tag}>\n".encode())


def write_files(records: Iterable[Row], destination: Destination) -> None:
    assert destination.path
    skeleton = skeleton_from(destination.skeleton)
    for path, record in zip(file_paths(records, destination.path), records, strict=True):
        write_whole(path, _DECLARATION + _element(skeleton, record, ""))


def _element(skeleton: Skeleton, record: Row, margin: str) -> bytes:
    fields = dict(record)
    marks = {"_page": fields.pop("_page")} if "_page" in fields else {}
    if not fields.pop("_fits", True):
        marks["_fits"] = "false"
    return ("\n".join(skeleton.filled(fields, margin, marks)) + "\n").encode()


def file_paths(records: Iterable[Row], folder: Path) -> Iterator[Path]:
    """A file of its own for each record, named after its page, below `folder` whatever that name holds."""
    places = (_steps(record)[:-1] for record in records)
    common = next(places, [])
    for place in places:
        while place[: len(common)] != common:
            common.pop()
    taken: dict[str, int] = {}  # each name, with the highest number that it has been given
    for record in records:
        *folders, name = _steps(record)[len(common) :]
        stem = "/".join([*folders, re.sub(r"(?i)(?<=.)\.[sx]?html?(\.gz)?$", "", name)])
        key = stem.casefold()  # many file systems know no case
        number = next(n for n in count(taken.get(key, 0) + 1) if n == 1 or f"{key}-{n}" not in taken)
        taken[key] = number
        if number > 1:
            stem += f"-{number}"
            taken[stem.casefold()] = 1
        yield folder / f"{stem}.xml"


def _steps(record: Row) -> list[str]:
    """The folders and the file in the name of the record's page, as any file system takes them."""
    *folders, name = re.split(r"[/\\]+", str(record.get("_page", "")))
    # A folder must not get the name of another page's file.
    steps = [re.sub(r"(?i)\.xml$", "_xml", step) for step in folders if step not in ("", ".")] + [name or "index"]
    return [_UNSAFE.sub("_", step.encode()[:_LONGEST_NAME].decode(errors="ignore")) for step in steps]
