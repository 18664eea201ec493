"""The template file: versioned JSON, checked whole when it is read."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec

from unrender.errors import TemplateError
from unrender.page.encoding import encoding_named
from unrender.page.tree import Element, compile_xpath
from unrender.template.model import RESERVED, Conversion, Cut, Field, Model, Pairs, Rule, Step, Units
from unrender.values.units import unit_named

VERSION = 1
MAX_TEMPLATE_BYTES = 16 * 2**20
MAX_NESTING = 100
_WIDTH = 110


def dumps(model: Model) -> bytes:
    return (_layout({"unrender": VERSION, **msgspec.to_builtins(model)}, "") + "\n").encode()


def _layout(data: Any, margin: str) -> str:
    """Indented JSON in which whatever fits on a line stays on one, so that a rule reads as a whole."""
    line = json.dumps(data, ensure_ascii=False)
    if len(margin) + len(line) <= _WIDTH or not isinstance(data, dict | list | tuple):
        return line
    inner = margin + "  "
    if isinstance(data, dict):
        items = [f"{_layout(key, inner)}: {_layout(value, inner)}" for key, value in data.items()]
    else:
        items = [_layout(item, inner) for item in data]
    return f"{line[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{margin}{line[-1]}"


def loads(text: str, name: str) -> Model:
    """The model in a file's text. `name` stands in error messages."""
    try:
        data = json.loads(text)
        version = data.pop("unrender", None) if isinstance(data, dict) else None
        if version is None:
            raise TemplateError(f'{name}: not a template (no "unrender" key); make one with `unrender learn`')
        if type(version) is not int:
            raise TemplateError(f'{name}: "unrender" is the number of the format, such as {VERSION}, not {version!r}')
        if version != VERSION:
            raise TemplateError(f"{name}: template format {version!r} is not known here; upgrade unrender")
        model = msgspec.convert(data, Model)
        if reserved := sorted(RESERVED & model.fields.keys()):
            raise TemplateError(f"{name}: unrender adds {reserved[0]!r} to records itself; give the field another name")
        for place, part in _parts(model, "$", 0):
            _check(part, f"{name}: at `{place}`")
    except RecursionError:
        raise TemplateError(f"{name}: nested more than {MAX_NESTING} deep") from None
    except msgspec.ValidationError as error:
        raise TemplateError(f"{name}: {_with_field_names(str(error), data)}") from error
    except ValueError as error:
        raise TemplateError(f"{name}: a template is JSON, and this is not: {error}") from error
    return model


def _with_field_names(message: str, data: Any) -> str:
    """msgspec writes `fields[...]` for any key, so the fields are tried one by one for the first that fails."""
    while "fields[...]" in message:
        for key, field in data["fields"].items():
            try:
                msgspec.convert(field, Field)
            except msgspec.ValidationError:
                message, data = message.replace("fields[...]", f"fields.{key}", 1), field
                break
        else:
            break
    return message


def _parts(data: object, place: str, depth: int) -> Iterator[tuple[str, object]]:
    if depth > MAX_NESTING:
        raise RecursionError
    yield place, data
    if isinstance(data, msgspec.Struct):
        data = msgspec.structs.asdict(data)
    if isinstance(data, dict):
        for key, value in data.items():
            key.encode()  # as for any text in `_check`
            yield from _parts(value, f"{place}.{key}", depth + 1)
    elif isinstance(data, tuple):
        for index, value in enumerate(data):
            yield from _parts(value, f"{place}[{index}]", depth + 1)


def _check(part: object, place: str) -> None:
    """What msgspec cannot check is reported now, with its place, not on the first page that reaches it."""
    probe = Element("div")
    try:
        for css in _selectors_of(part):
            probe.select(css)
        match part:
            case str():
                part.encode()  # JSON can spell half a surrogate pair
            case Model() if part.encoding:
                encoding_named(part.encoding, ValueError)
            case Conversion() if part.unit and unit_named(part.unit) is None:
                raise ValueError(f'{part.unit!r} is no unit; write one such as "min" or "kg"')
            case Cut() if part.through is not None and part.item is None:
                raise ValueError('"through" needs an "item" to start from')
            case Step() if part.xpath and not isinstance(compile_xpath(part.xpath)(probe), list):
                raise ValueError("the path must lead to elements")
    except (ValueError, TypeError) as error:
        raise TemplateError(f"{place}: {error}") from error


def _selectors_of(part: object) -> list[str]:
    needed: list[str] = []
    optional: list[str] = []
    match part:
        case Model():
            optional = [part.unfold]
        case Step():
            optional = [part.css, part.above, part.under[0] if part.under else ""]
        case Rule():
            optional = [part.omit]
        case Units():
            needed = [part.start] if part.part == "runs" else []
            optional = [part.omit, part.needs]
        case Pairs():
            needed, optional = [part.names], [part.sections]
    return [*needed, *filter(None, optional)]
