"""Discovered rules, made to read what a person would: a lazy image's address, the chosen option, the price to pay."""

from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from unrender.induction.fields.offers import price_reading
from unrender.induction.locating.passages import aside_css
from unrender.page.text import BREAKING, text_of
from unrender.page.tree import Element, Node
from unrender.sampling import spread
from unrender.template.fill import Path, leaves, regrouped, with_rules
from unrender.template.model import CHOSEN_OPTION, Field, Records, Step, Value
from unrender.template.reader import Reader
from unrender.template.units import find_units

_Place = tuple[Reader, Node]

_PLACES = 6
_PARTS = 3
"""An aside holds at most one of so many pieces of a body. A larger box only has a class that sounds like one."""


def as_people_read(fields: dict[str, Field], places: Sequence[_Place]) -> dict[str, Field]:
    """`places` are the pages."""
    places = spread(places, _PLACES)
    changed: dict[Path, Field] = {}
    for path, field in leaves(fields):
        if isinstance(field, Records):
            units = [(r, unit) for r, node in places for unit in islice(find_units(r, field.units[0], node), _PLACES)]
            columns = {
                name: _value(each, spread(units, _PLACES))
                for name, each in leaves(field.fields)
                if isinstance(each, Value)
            }
            changed[path] = replace(field, fields=regrouped(field.fields, columns))
        elif path == ("body",) or (path == ("description",) and _is_short_article(field, places)):
            changed[path] = _body(field, places)
        else:
            changed[path] = _value(field, places)
    return regrouped(fields, changed)


def _value(field: Value, places: Sequence[_Place]) -> Value:
    leader = field.rules[0]
    if leader.attribute == "src":
        return with_rules(field, lambda rule: replace(rule, image="real"))
    if leader.attribute or leader.json or leader.cut:
        return field
    found = [(reader, element) for reader, node in places for element in reader.find(leader.find, node)[:1]]
    elements = [element for _, element in found if type(element) is Element]
    if elements and all(map(_is_one_select, elements)):
        inward = (Step(CHOSEN_OPTION),) if elements[0].tag == "select" else (Step("select"), Step(CHOSEN_OPTION))
        return Value((replace(leader, find=leader.find + inward),))
    texts = ("".join(reader.read(leader, element)) for reader, element in found)
    if field.many or (price := price_reading(elements, texts)) is None:
        return field
    return with_rules(field, lambda rule: rule if rule.cut else replace(rule, to_pay=price.to_pay, cut=price.cut))


def _body(field: Value, places: Sequence[_Place]) -> Value:
    """Without its title, its teasers, and the kinds of aside that the pages have in it."""
    leader = field.rules[0]
    if leader.read != "text" or leader.json or leader.cut:
        return field
    omit = dict.fromkeys(filter(None, [leader.omit, "h1"]))
    for reader, node in places:
        for body in filter(None, map(reader.view.box_of.get, reader.find(leader.find, node)[:1])):
            inner = filter(None, map(reader.view.box_of.get, body.element.select("[class]")))
            small = (box for box in inner if 0 < _PARTS * (box.end - box.start) <= body.end - body.start)
            omit |= dict.fromkeys(aside_css(box) for box in small if box.tag in BREAKING)
    css = ", ".join(filter(None, omit))
    return with_rules(field, lambda rule: replace(rule, read="prose", omit=css))


def _is_short_article(field: Value, places: Sequence[_Place]) -> bool:
    found = (element for reader, node in places for element in reader.find(field.rules[0].find, node)[:1])
    return any(element.closest("article") is not None and element.select_one("p ~ p") is not None for element in found)


def _is_one_select(element: Element) -> bool:
    select = element if element.tag == "select" else element.select_one("select")
    return select is not None and select.select_one("[selected]") is not None and text_of(select) == text_of(element)
