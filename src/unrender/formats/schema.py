"""Reading a JSON Schema as the fields that are asked for. Its titles, descriptions and types are evidence."""

from collections.abc import Mapping
from typing import Any, TypeAlias
from urllib.parse import unquote

from unrender.errors import TemplateError
from unrender.formats.xml_input import MAX_NESTING
from unrender.tasks.names.request import MAX_FIELDS, FieldRequest, Hint
from unrender.template.model import Field, Group, Profile, Records, Value
from unrender.template.reading.fill import Path

JsonSchema: TypeAlias = Mapping[str, Any]

_KINDS = {
    "date": "date",
    "date-time": "date",
    "time": "time",
    "duration": "duration",
    "email": "email",
    "uri": "url",
    "uri-reference": "url",
    "integer": "count",
    "number": "number",
}
"""A value's kind, by its schema's format or, failing that, its type."""
_CHOICES = ("anyOf", "oneOf")
_MOST_PARTS = 10 * MAX_FIELDS
"""References let a short schema stand for an endless one."""


def is_schema(data: JsonSchema) -> bool:
    """Whether it is one, and no record that has a field named "type" or "properties"."""
    properties = data.get("properties")
    has_schemas = isinstance(properties, Mapping) and all(isinstance(each, Mapping) for each in properties.values())
    is_typed = data.get("type") in ("object", "array") and ("properties" in data or "items" in data)
    return "$schema" in data or "$ref" in data or is_typed or (has_schemas and bool(properties))


def schema_request(schema: JsonSchema) -> FieldRequest:
    reader = _SchemaReader(schema)
    is_list = "items" in reader.resolved(schema)
    field = reader.field(schema, ("items",) if is_list else ())
    if not is_list and not isinstance(field, Group):
        raise TemplateError('the schema has no "properties", which name the fields')
    return FieldRequest(field.fields if isinstance(field, Group) else {"items": field}, reader.hints)


class _SchemaReader:
    def __init__(self, root: JsonSchema) -> None:
        self.root = root
        self.hints: dict[Path, Hint] = {}
        self.parts = 0

    def field(self, given: object, path: Path) -> Field:
        self.parts += 1
        if len(path) > MAX_NESTING or self.parts > _MOST_PARTS:
            raise TemplateError(f"the schema of {'.'.join(path[:3])!r} holds itself, or is too large")
        outer = self.resolved(given)
        many = "items" in outer or "array" in _types(outer)
        schema = self.resolved(outer.get("items")) if many else outer
        if isinstance(properties := schema.get("properties"), Mapping):
            fields = {str(name): self.field(inner, (*path, str(name))) for name, inner in properties.items()}
            return Records((), fields) if many else Group(fields)
        declared = [_text(schema, "format"), *_types(schema)]
        kind = next((_KINDS[each] for each in declared if each in _KINDS), "")
        self.hints[path] = Hint(
            _text(outer, "title"), _text(outer, "description") or _text(schema, "description"), kind
        )
        samples = [each for key in ("enum", "examples") for each in _listed(schema.get(key))]
        texts = tuple((str(each),) for each in samples if isinstance(each, str | int | float))
        return Value(many=many, profile=Profile(samples=texts) if texts else None)

    def resolved(self, given: object) -> JsonSchema:
        """Joined with what it refers to, with all of "allOf" and, of several choices, the first that is not null."""
        joined: dict[str, Any] = {}
        properties: dict[str, Any] = {}
        waiting = [given]
        for _ in range(_MOST_PARTS):
            if not waiting:
                return joined | {"properties": properties} if "properties" in joined else joined
            if isinstance(schema := waiting.pop(0), Mapping):
                joined = {**schema, **joined}
                own = schema.get("properties")
                for name, inner in own.items() if isinstance(own, Mapping) else ():
                    properties.setdefault(name, inner)
                choices = [each for key in _CHOICES for each in _listed(schema.get(key)) if isinstance(each, Mapping)]
                waiting += [self._referred(str(schema["$ref"]))] if "$ref" in schema else []
                waiting += _listed(schema.get("allOf"))
                waiting += [each for each in choices if each.get("type") != "null"][:1]
        raise TemplateError("the schema's references run in a circle")

    def _referred(self, reference: str) -> JsonSchema:
        """A JSON Pointer within the schema. Nothing is fetched."""
        address, _, pointer = reference.partition("#")
        target: object = None if address else self.root
        for step in unquote(pointer).split("/")[1:]:
            target = target.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(target, Mapping) else None
        if not isinstance(target, Mapping):
            raise TemplateError(
                f"the schema refers to {reference!r:.100}, which it does not hold; write that part into it"
            )
        return target


def _types(schema: JsonSchema) -> list[str]:
    return [each for each in _listed(schema.get("type")) if isinstance(each, str)]


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


def _text(schema: JsonSchema, key: str) -> str:
    value = schema.get(key)
    return value if isinstance(value, str) else ""
