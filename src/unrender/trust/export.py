"""A template's rules as XPath and CSS for other tools, and its records' JSON Schema."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from unrender.page.text import GLOSSES
from unrender.template.model import Field, Group, Locator, Model, Records, Rule, Step, Units, as_css
from unrender.template.wording import cut_words, manner_words, rule_words, units_words
from unrender.trust.explain import all_fields
from unrender.trust.portable_css import portable
from unrender.trust.portable_xpath import InexpressibleError, attribute_step, xpath_of

_OF_SEVERAL_NODES = ("tail", "line", "section")


def selectors(model: Model) -> list[dict[str, Any]]:
    """A row for each rule. The fields of records are relative to each record's element."""
    rows = []
    for name, leaf in all_fields(model.fields):
        rules = leaf.units if isinstance(leaf, Records) else leaf.rules
        rows += [{"field": name, **_row(rule, relative="[]" in name)} for rule in rules]
        if not rules:
            rows.append({"field": name, "xpath": None, "css": None, "note": "no selector: it has no rule"})
    if model.unfold:
        first = f"first put the markup of the comments and templates in `{model.unfold}` in their place"
        rows = [row | {"note": "; ".join(filter(None, [first, row["note"]]))} for row in rows]
    return rows


def _row(rule: Rule | Units, *, relative: bool) -> dict[str, Any]:
    words = rule_words(rule) if isinstance(rule, Rule) else units_words(rule)
    try:
        if isinstance(rule, Units) and (rule.part or rule.json):
            raise InexpressibleError("a record has no element of its own")
        locator = _locator(rule) if isinstance(rule, Rule) else rule.find
        xpath = xpath_of(locator, relative=relative)
    except InexpressibleError as reason:
        return {"xpath": None, "css": None, "note": f"no selector: {reason}", "rule": words}
    css = portable(as_css(locator)) if as_css(locator) else None
    if isinstance(rule, Units):
        notes = [f"leave out the ones that read {text!r}" for text in rule.skip]
        if rule.needs:
            notes.append(f"leave out the ones that have no `{rule.needs}` with text")
        if rule.omit:
            notes.append(_leave_out(rule.omit))
    else:
        notes = list(_what_remains(rule, locator, has_css=bool(css)))
        if rule.attribute or rule.read == "own":
            xpath += f"/{attribute_step(rule.attribute) if rule.attribute else 'text()'}"
    return {"xpath": xpath, "css": css, "note": "; ".join(notes), "rule": words}


def _locator(rule: Rule) -> Locator:
    """The rule's steps. To read a label's tail or section is to go on to that extent."""
    if any(step.name and step.extent for step in (rule.find if rule.attribute else rule.find[:-1])):
        raise InexpressibleError("the value is a part of a text")
    if rule.read != "tail" and rule.read != "section":
        return rule.find
    last = rule.find[-1] if rule.find else None
    if not (last and (last.label or last.opening)) or last.extent or last.xpath or last.index is not None:
        raise InexpressibleError("the text is not one element's")
    return (*rule.find[:-1], replace(last, extent=rule.read))


def _what_remains(rule: Rule, locator: Locator, *, has_css: bool) -> Iterator[str]:
    """What is left to do with the nodes that the selector finds."""
    last = locator[-1] if locator else Step()
    if last.name and last.extent:
        yield f"then take the value of the name {last.name!r} in its text"
    elif last.extent in _OF_SEVERAL_NODES:
        yield "join the texts of all that it finds, less a leading colon"
    if rule.omit:
        yield _leave_out(rule.omit)
    if rule.read == "unglossed":
        yield _leave_out(GLOSSES)
    if rule.read == "leading":
        yield "read its text up to its first inner element with text"
    if rule.read == "icons":
        yield "if it has no text, read the alt, title or aria-label of its icons"
    if rule.read == "prose":
        yield "leave out the blocks that are links"
    if rule.image == "real":
        yield "for a lazy image, read its data-src or the like"
    if rule.image == "largest":
        yield "take the address of the largest image"
    if has_css and (rule.attribute or rule.read == "own"):
        yield f"the CSS finds the element; read its {rule.attribute or 'own text'}"
    if rule.json:
        yield f"then read {'.'.join(rule.json)} in its JSON"
    yield from manner_words(replace(rule, to_pay=False))  # nearly every price has that, and few pages need it
    if rule.cut:
        yield f"then cut: {cut_words(rule.cut)}"


def _leave_out(css: str) -> str:
    return f"leave out the parts that match `{css}`"


def json_schema(model: Model) -> dict[str, Any]:
    schema = _object(model.fields, closed=model.open is None)
    schema["properties"] |= {"_page": {"type": "string"}, "_fits": {"type": "boolean"}}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _object(fields: dict[str, Field], *, closed: bool) -> dict[str, Any]:
    properties = {name: _schema(field, closed=closed) for name, field in fields.items()}
    return {"type": "object", "properties": properties, "required": list(fields), "additionalProperties": not closed}


def _schema(field: Field, *, closed: bool) -> dict[str, Any]:
    if isinstance(field, Group):
        return _object(field.fields, closed=closed)
    if isinstance(field, Records):
        return {"type": "array", "items": _object(field.fields, closed=True)}
    return {"type": "array", "items": {"type": "string"}} if field.many else {"type": ["string", "null"]}
