"""The XML Schema of the documents that a template's records are written as."""

from collections.abc import Iterator

from unrender.errors import OutputError
from unrender.formats.skeleton import Skeleton, attribute_list, named
from unrender.formats.xml import skeleton_from
from unrender.formats.xml_input import TEXT
from unrender.template.model import Field, Group, Model, Records

_OPTIONAL = {"minOccurs": "0"}
_REPEATED = {"minOccurs": "0", "maxOccurs": "unbounded"}


def xml_schema(model: Model) -> str:
    """It describes one document of all records, and a file a page as well."""
    root = skeleton_from(model.skeleton)
    namespace = root.attributes.get("xmlns")
    if ":" in "".join(_tags(root)):
        raise OutputError("the example XML has prefixed elements, and one XML Schema file describes one namespace")
    head = {"xmlns:xs": "http://www.w3.org/2001/XMLSchema"}
    head |= {"xmlns": namespace, "targetNamespace": namespace, "elementFormDefault": "qualified"} if namespace else {}
    record = _element(root, Group(model.fields), {}, model.open is not None, ("_page", "_fits"))
    each = _tag("sequence", {}, [*_tag("element", {"ref": root.tag, **_REPEATED})])
    # <records> is in no namespace, so a namespaced schema is for a file a page.
    document = [] if namespace else _tag("element", {"name": "records"}, _tag("complexType", {}, each))
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *_tag("schema", head, [*document, *record]), ""])


def _tags(skeleton: Skeleton) -> Iterator[str]:
    yield skeleton.tag
    for part in skeleton.parts.values():
        yield from _tags(part)


def _tag(name: str, attributes: dict[str, str], inner: list[str] | None = None) -> list[str]:
    opening = f"<xs:{name}{attribute_list(attributes)}"
    return [f"{opening}>", *(f"  {line}" for line in inner), f"</xs:{name}>"] if inner else [f"{opening}/>"]


def _element(
    skeleton: Skeleton, field: Field | None, occurs: dict[str, str], is_open: bool, marks: tuple[str, ...] = ()
) -> list[str]:
    fields = field.fields if isinstance(field, Group | Records) else {}
    keys = [
        key
        for key in skeleton.parts | fields
        if (key != TEXT and key.removeprefix("@") not in skeleton.attributes) or key in skeleton.parts
    ]
    parts = {key: skeleton.parts.get(key) or named(key) for key in keys}
    names = [name for name in (*skeleton.attributes, *marks) if ":" not in name and name != "xmlns"]
    if not (parts or skeleton.attributes or marks):
        return _tag("element", {"name": skeleton.tag, "type": "xs:string", **occurs})
    if (is_open and isinstance(field, Group)) or any(part.tag == "field" for part in parts.values()):
        # XML Schema cannot tell <field> elements apart by their name attributes, nor list names yet to be seen.
        content = _tag("any", {"processContents": "skip", **_REPEATED})
    else:
        content = [
            line
            for key, part in parts.items()
            for line in _element(part, fields.get(key), _occurs(fields.get(key)), False)
        ]
    inner = _tag("sequence", {}, content) if content else []
    inner += [line for name in names for line in _tag("attribute", {"name": name, "type": "xs:string"})]
    inner += _tag("anyAttribute", {"namespace": "##other", "processContents": "skip"})
    mixed = {"mixed": "true"} if TEXT in fields or not parts else {}
    return _tag("element", {"name": skeleton.tag, **occurs}, _tag("complexType", mixed, inner))


def _occurs(field: Field | None) -> dict[str, str]:
    return _OPTIONAL if field is None or isinstance(field, Group) or not getattr(field, "many", True) else _REPEATED
