"""The XML Schema of the documents that a template's records are written as."""

from unrender.formats.skeleton import Skeleton, attribute_list, named
from unrender.formats.xml import skeleton_from
from unrender.formats.xml_input import TEXT
from unrender.template.model import Field, Group, Model, Records, Value

_OPTIONAL = {"minOccurs": "0"}
_REPEATED = {"minOccurs": "0", "maxOccurs": "unbounded"}
_UNCHECKED = {"processContents": "skip"}
_DOCUMENT = "records"


def xml_schema(model: Model) -> str:
    """The schema, which describes one document of all records, and a file a page as well."""
    root = skeleton_from(model.skeleton)
    target = _namespace(root, {})
    head = {"xmlns:xs": "http://www.w3.org/2001/XMLSchema"}
    if target:
        head |= {"xmlns": target, "targetNamespace": target, "elementFormDefault": "qualified"}
    record = _XsdWriter(target).element(root, Group(model.fields), {}, {}, is_root=True, is_open=model.open is not None)
    each = _tag("sequence", {}, _tag("element", {"ref": _local(root.tag), **_REPEATED}))
    document = (
        [] if _local(root.tag) == _DOCUMENT else _tag("element", {"name": _DOCUMENT}, _tag("complexType", {}, each))
    )
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *_tag("schema", head, [*document, *record]), ""])


def _tag(name: str, attributes: dict[str, str], inner: list[str] | None = None) -> list[str]:
    opening = f"<xs:{name}{attribute_list(attributes)}"
    return [f"{opening}>", *(f"  {line}" for line in inner), f"</xs:{name}>"] if inner else [f"{opening}/>"]


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _namespace(skeleton: Skeleton, around: dict[str, str]) -> str:
    """`around` holds the attributes of the enclosing elements, and so their declarations."""
    return (around | skeleton.attributes).get(skeleton.declaration, "")


class _XsdWriter:
    def __init__(self, target: str) -> None:
        self._target = target

    def element(
        self,
        skeleton: Skeleton,
        field: Field | None,
        traits: dict[str, str],
        around: dict[str, str],
        *,
        is_root: bool = False,
        is_open: bool = False,
    ) -> list[str]:
        """The lines that declare an element. `traits` are attributes of the declaration, such as minOccurs."""
        fields = field.fields if isinstance(field, Group | Records) else {}
        keys = [
            key
            for key in skeleton.parts | fields
            if (key != TEXT and key.removeprefix("@") not in skeleton.attributes) or key in skeleton.parts
        ]
        parts = {key: skeleton.parts.get(key) or named(key) for key in keys}
        traits = {"name": _local(skeleton.tag), **traits}
        if "xsi:nil" in skeleton.attributes:
            traits["nillable"] = "true"
        if _namespace(skeleton, around) != self._target:
            traits["form"] = "unqualified"
        if not (parts or skeleton.attributes or is_root):
            return _tag("element", traits | {"type": "xs:string"})

        around = around | skeleton.attributes
        is_also_document = is_root and traits["name"] == _DOCUMENT
        # XML Schema cannot tell <field> elements apart by their name attributes, nor list names yet to be seen, and
        # it would hold a page's text to an xsi:type.
        if is_open or is_also_document or any(p.tag == "field" or "xsi:type" in p.attributes for p in parts.values()):
            inner = _tag("sequence", {}, _tag("any", _UNCHECKED | _REPEATED))
        else:
            inner = self._content(parts, fields, around)
        inner += self._attributes([*skeleton.attributes, *(("_page", "_fits") if is_root else ())], around)
        mixed = {"mixed": "true"} if TEXT in fields or not parts else {}
        return _tag("element", traits, _tag("complexType", mixed, inner))

    def _content(self, parts: dict[str, Skeleton], fields: dict[str, Field], around: dict[str, str]) -> list[str]:
        """One schema file describes one namespace. Elements of others may stand anywhere among its own."""
        lines, foreign = [], set()
        for key, part in parts.items():
            if (namespace := _namespace(part, around)) in (self._target, ""):
                lines += self.element(part, fields.get(key), _occurs(fields.get(key)), around)
            else:
                foreign.add(namespace)
        if foreign:
            return _tag(
                "choice", _REPEATED, lines + _tag("any", {"namespace": " ".join(sorted(foreign)), **_UNCHECKED})
            )
        return _tag("sequence", {}, lines) if lines else []

    def _attributes(self, names: list[str], around: dict[str, str]) -> list[str]:
        lines = []
        for name in names:
            prefix, colon, _ = name.partition(":")
            if not colon and name != "xmlns":
                lines += _tag("attribute", {"name": name, "type": "xs:string"})
            elif colon and around.get(f"xmlns:{prefix}") == self._target:
                lines += _tag("attribute", {"name": _local(name), "type": "xs:string", "form": "qualified"})
        return lines + _tag("anyAttribute", {"namespace": "##other", **_UNCHECKED})


def _occurs(field: Field | None) -> dict[str, str]:
    is_list = isinstance(field, Records) or (isinstance(field, Value) and field.many)
    return _REPEATED if is_list else _OPTIONAL
