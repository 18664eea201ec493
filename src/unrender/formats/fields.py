"""The fields that a user asks for: names, a JSON Schema, a class, an empty record in JSON or XML, or a template."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol, TypeAlias, get_origin, runtime_checkable

import msgspec

from unrender.errors import ExampleError, TemplateError
from unrender.files import read_text
from unrender.formats.examples import MAX_EXAMPLE_BYTES, read_example, records_of
from unrender.formats.schema import is_schema, schema_request
from unrender.formats.table_examples import is_table
from unrender.formats.xml_input import MAX_NESTING, TEXT
from unrender.page import Page
from unrender.tasks.names.request import MAX_FIELDS, FieldRequest, Hint
from unrender.template import file
from unrender.template.model import RESERVED, Field, Group, Model, Records, Value
from unrender.template.reading.fill import Path as FieldPath
from unrender.template.reading.fill import leaves

_SUFFIXES = (".json", ".xml", ".txt")
_UNREAD_SUFFIXES = (".yaml", ".yml", ".toml")
_LIST = "[]"
_IN_RECORDS = "[]."
_BRACKETS = re.compile(r"[\[［] ?[\]］]")
_COMMAS = re.compile(r"[,，、;\t\r\n]")


@runtime_checkable
class SchemaClass(Protocol):
    """Such as a pydantic model."""

    def model_json_schema(self) -> dict[str, Any]: ...


FieldsLike: TypeAlias = "str | os.PathLike[str] | Iterable[Any] | Mapping[str, Any] | SchemaClass | type"


def request_of(fields: "FieldsLike | Model", page: Page) -> FieldRequest:
    """`page` is one of the series. It tells which attributes of an XML file are fields."""
    request = _request(fields, page)
    asked = {name: field for name, field in request.fields.items() if name not in RESERVED}
    count = _count(asked)
    if not count:
        raise TemplateError('no field is asked for: give names such as "title,price,authors[]"')
    if count > MAX_FIELDS:
        raise TemplateError(f"{count:,} fields are asked for, and the limit is {MAX_FIELDS}")
    return request._replace(fields=asked)


def _request(fields: "FieldsLike | Model", page: Page) -> FieldRequest:
    if isinstance(fields, Model):
        return FieldRequest(fields.fields, skeleton=fields.skeleton)
    if isinstance(fields, os.PathLike) or (isinstance(fields, str) and _is_file(fields)):
        return _from_file(Path(fields), page)
    if _is_type(fields):
        return schema_request(_schema_of(fields))
    if isinstance(fields, Mapping):
        return schema_request(fields) if is_schema(fields) else _from_record(fields)
    if isinstance(fields, str):
        typed = _as_json(fields)
        return _from_text(fields) if typed is None else _request(typed, page)
    if isinstance(fields, list) and len(fields) == 1 and isinstance(fields[0], Mapping):
        return _from_record({"items": fields})
    if isinstance(fields, Iterable):
        return _from_names(fields)
    raise TemplateError(f"the fields are names, a JSON Schema, a file or a template, not {type(fields).__name__}")


def _is_type(given: object) -> bool:
    return isinstance(given, type | SchemaClass) or get_origin(given) is not None


def _schema_of(annotation: Any) -> dict[str, Any]:
    if isinstance(annotation, SchemaClass):
        return annotation.model_json_schema()
    try:
        return msgspec.json.schema(annotation)
    except (TypeError, NameError) as error:
        raise TemplateError(f"the type {annotation!r:.60} has no JSON Schema; give an empty record instead") from error


def _as_json(fields: str) -> dict[str, Any] | list[Any] | None:
    """A list, a record or a schema that is typed in the place of a file."""
    try:
        data = json.loads(fields)
    except (ValueError, RecursionError):
        return None
    return data if data and isinstance(data, dict | list) else None


def _is_file(fields: str) -> bool:
    return fields.lower().endswith(_SUFFIXES + _UNREAD_SUFFIXES) or is_table(fields)


def _from_file(path: Path, page: Page) -> FieldRequest:
    if is_table(path):
        raise TemplateError(f"{path}: fields are not read from a table; give its header's names, parted by commas")
    if path.suffix.lower() in _UNREAD_SUFFIXES:
        raise TemplateError(f"{path}: fields are read from .json, .xml and .txt files; save it as one of those")
    if path.suffix.lower() == ".txt":
        return _from_text(read_text(path, MAX_EXAMPLE_BYTES, TemplateError))
    try:
        records, skeleton = records_of([read_example(page, path)])
    except ExampleError as error:
        raise TemplateError(str(error)) from error
    record = records[0]
    if "unrender" in record and not skeleton:
        return _request(file.loads(read_text(path, file.MAX_TEMPLATE_BYTES, TemplateError), str(path)), page)
    try:
        if skeleton:
            return _from_record(_with_own_texts(record))._replace(skeleton=skeleton)
        names = record.get("items")  # a file that is a list is read as the record's items
        is_names = len(record) == 1 and isinstance(names, list) and names and isinstance(names[0], str)
        return _request(names if is_names else record, page)  # type: ignore[arg-type]
    except TemplateError as error:
        raise TemplateError(f"{path}: {error}") from error


def _with_own_texts(record: Mapping[str, Any]) -> dict[str, Any]:
    """An empty element with attributes, such as `<price currency=""/>`, asks for its text too."""

    def completed(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(completed, value))
        if not isinstance(value, dict):
            return value
        return {**value, TEXT: None} if all(name.startswith("@") for name in value) else _with_own_texts(value)

    return {name: completed(value) for name, value in record.items()}


def _from_text(names: str) -> FieldRequest:
    return _from_names(name for name in _COMMAS.split(names) if name.strip())


def _from_names(names: Iterable[object]) -> FieldRequest:
    fields: dict[str, Field] = {}
    for given in names:
        if not isinstance(given, str):
            raise TemplateError(f"the name of a field is a text, not {given!r:.60}")
        _add(fields, _BRACKETS.sub(_LIST, given.strip()), given)
    return FieldRequest(fields)


def _add(fields: dict[str, Field], name: str, given: str) -> None:
    """`name` is "title", "authors[]" or "reviews[].author"."""
    outer, is_inner, inner = name.partition(_IN_RECORDS)
    key = outer.removesuffix(_LIST).strip()
    if not key or _IN_RECORDS in inner:
        raise TemplateError(f'the field {given!r:.60} is not written as "name", "list[]" or "records[].name"')
    field: Field = Records((), {}) if is_inner else Value(many=outer.endswith(_LIST))
    known = fields.setdefault(key, field)
    if isinstance(known, Records) and is_inner:
        _add(known.fields, inner.strip(), given)
    elif known != field:
        raise TemplateError(f"the field {key!r} is asked for in two ways; give it once")


def _from_record(record: Mapping[str, Any]) -> FieldRequest:
    """A text in the place of a value describes the field, and a type such as `list[int]` declares it."""
    hints: dict[FieldPath, Hint] = {}

    def field_of(value: Any, path: FieldPath) -> Field:
        if len(path) > MAX_NESTING:
            raise TemplateError(f"the fields are nested more than {MAX_NESTING} deep")
        many = isinstance(value, list | tuple)
        item = next(iter(value), None) if many else value
        if _is_type(item):
            schema = _schema_of(item)
            properties = {path[-1]: {"items": schema} if many else schema}
            declared = schema_request({"properties": properties, "$defs": schema.get("$defs")})
            hints.update({path[:-1] + inner: hint for inner, hint in declared.hints.items()})
            return declared.fields[path[-1]]
        if isinstance(item, Mapping):
            fields = {str(name): field_of(inner, (*path, str(name))) for name, inner in item.items()}
            return Records((), fields) if many else Group(fields)
        hints[path] = Hint(description=item if isinstance(item, str) else "")
        return Value(many=many)

    return FieldRequest({str(name): field_of(value, (str(name),)) for name, value in record.items()}, hints)


def _count(fields: dict[str, Field]) -> int:
    return sum(_count(leaf.fields) if isinstance(leaf, Records) else 1 for _, leaf in leaves(fields))
