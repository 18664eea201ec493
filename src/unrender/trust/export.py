"""A template's rules as XPath and CSS for other tools, and its records' JSON Schema."""

from typing import Any

from unrender.page.tree import css_to_xpath, xpath_string
from unrender.template.model import Field, Group, Locator, Model, Records, Rule, Units, as_css
from unrender.template.wording import cut_words, rule_words, units_words
from unrender.trust.explain import all_fields

_SPACES = "\u00a0\u3000"


class _InexpressibleError(Exception):
    """Says what XPath 1.0 cannot."""


def selectors(model: Model) -> list[dict[str, Any]]:
    """A row for each rule. The fields of records are relative to each record's element."""
    rows = []
    for name, leaf in all_fields(model.fields):
        rules = leaf.units if isinstance(leaf, Records) else leaf.rules
        rows += [{"field": name, **_row(rule, relative="[]" in name)} for rule in rules]
        if not rules:
            rows.append({"field": name, "xpath": None, "css": None, "note": "no selector: it has no rule"})
    return rows


def _row(rule: Rule | Units, *, relative: bool) -> dict[str, Any]:
    words = rule_words(rule) if isinstance(rule, Rule) else units_words(rule)
    try:
        if isinstance(rule, Units) and rule.part:
            raise _InexpressibleError("a record has no element of its own")
        xpath, notes = _xpath(rule.find, relative=relative), []
        if isinstance(rule, Rule):
            if rule.read in ("tail", "section", "unglossed"):
                raise _InexpressibleError("the text is not one element's")
            xpath += f"/@{rule.attribute}" if rule.attribute else "/text()" * (rule.read == "own")
            notes += [f"then read {'.'.join(rule.json)} in its JSON"] * bool(rule.json)
            notes += [f"then cut: {cut_words(rule.cut)}"] if rule.cut else []
            notes += [f"the CSS finds the element; read its {rule.attribute}"] * bool(
                rule.attribute and as_css(rule.find)
            )
        else:
            notes += [f"leave out the ones that read {text!r}" for text in rule.skip]
    except _InexpressibleError as reason:
        return {"xpath": None, "css": None, "note": f"no selector: {reason}", "rule": words}
    return {"xpath": xpath, "css": as_css(rule.find) or None, "note": "; ".join(notes), "rule": words}


def _xpath(locator: Locator, *, relative: bool) -> str:
    path = "." if relative else ""
    for step in locator:
        if step.column != () or step.above:
            raise _InexpressibleError("the cell is found by its table's layout" if step.column else "it looks upwards")
        if "set:leading" in step.xpath:
            raise _InexpressibleError("the elements run up to the next label")
        if step.css:
            child = step.css.startswith(":scope > ")
            try:
                translated = css_to_xpath(step.css.removeprefix(":scope > "), prefix="/" if child else "//")
            except (ValueError, SyntaxError, RuntimeError) as error:
                raise _InexpressibleError(f"`{step.css}` has no XPath") from error
            path = " | ".join(path + each for each in translated.split(" | "))
            path = f"({path})" if " | " in path else path
        if step.label or step.opening:
            text = "." if step.label else "(.//text()[normalize-space()])[1]"
            plain = f'normalize-space(translate({text}, "{_SPACES}", "  "))'
            path += f"[{plain} = {xpath_string(step.label or step.opening)}]"
        path += f"/{step.xpath}" * bool(step.xpath)
        if step.index is not None:
            path = f"({path})[{step.index + 1 if step.index >= 0 else f'last() - {-1 - step.index}'}]"
    return path or "/"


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
