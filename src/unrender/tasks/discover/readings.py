"""Discovered rules, made to read what a person would: a lazy image's address, the chosen option, the price to pay."""

from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from unrender.induction.fields.offers import price_reading
from unrender.induction.locating.passages import aside_css
from unrender.page.text import BREAKING, text_of
from unrender.page.tree import Element
from unrender.sampling import spread
from unrender.template.model import CHOSEN_OPTION, Field, Records, Step, Value
from unrender.template.reading.fill import Path, leaves, regrouped, with_rules
from unrender.template.reading.reader import Reader, ReadingStart
from unrender.template.reading.units import find_units

_PLACES = 6
_PARTS = 3
"""An aside holds at most one in so many of a body's pieces. A larger box only has a class that sounds like one."""


def as_people_read(fields: dict[str, Field], places: Sequence[ReadingStart]) -> dict[str, Field]:
    """`places` are the pages."""
    places = spread(places, _PLACES)
    changed: dict[Path, Field] = {}
    for path, field in leaves(fields):
        if isinstance(field, Records):
            changed[path] = _records(field, places)
        elif path == ("body",) or (path == ("description",) and _is_short_article(field, places)):
            changed[path] = _body(field, places)
        else:
            changed[path] = _value(field, places)
    return regrouped(fields, changed)


def _records(field: Records, pages: Sequence[ReadingStart]) -> Records:
    units: list[ReadingStart] = []
    for reader, node in pages:
        units += (ReadingStart(reader, unit) for unit in islice(find_units(reader, field.units[0], node), _PLACES))
    units = spread(units, _PLACES)
    columns = {path: _value(column, units) for path, column in leaves(field.fields) if isinstance(column, Value)}
    return replace(field, fields=regrouped(field.fields, columns))


def _first_found(field: Value, places: Sequence[ReadingStart]) -> list[tuple[Reader, Element]]:
    """The first element that its first rule finds at each place."""
    return [(reader, element) for reader, node in places for element in reader.find(field.rules[0].find, node)[:1]]


def _value(field: Value, places: Sequence[ReadingStart]) -> Value:
    first = field.rules[0]
    if first.attribute == "src":
        return with_rules(field, lambda rule: replace(rule, image="real"))
    if first.attribute or first.json or first.cut:
        return field
    found = _first_found(field, places)
    elements = [element for _, element in found if type(element) is Element]
    if elements and all(map(_is_one_select, elements)):
        inward = (Step(CHOSEN_OPTION),) if elements[0].tag == "select" else (Step("select"), Step(CHOSEN_OPTION))
        return Value((replace(first, find=first.find + inward),))
    texts = ("".join(reader.read(first, element)) for reader, element in found)
    if field.many or (price := price_reading(elements, texts)) is None:
        return field
    return with_rules(field, lambda rule: rule if rule.cut else replace(rule, to_pay=price.to_pay, cut=price.cut))


def _body(field: Value, places: Sequence[ReadingStart]) -> Value:
    """Without its title, its teasers, and the kinds of aside that the pages have in it."""
    first = field.rules[0]
    if first.read != "text" or first.json or first.cut:
        return field
    omit = dict.fromkeys(filter(None, [first.omit, "h1"]))
    for reader, element in _first_found(field, places):
        if body := reader.view.box_of.get(element):
            inner = filter(None, map(reader.view.box_of.get, body.element.select("[class]")))
            small = (box for box in inner if 0 < _PARTS * (box.end - box.start) <= body.end - body.start)
            omit |= dict.fromkeys(aside_css(box) for box in small if box.tag in BREAKING)
    css = ", ".join(filter(None, omit))
    return with_rules(field, lambda rule: replace(rule, read="prose", omit=css))


def _is_short_article(field: Value, places: Sequence[ReadingStart]) -> bool:
    found = (element for _, element in _first_found(field, places))
    return any(element.closest("article") is not None and element.select_one("p ~ p") is not None for element in found)


def _is_one_select(element: Element) -> bool:
    select = element if element.tag == "select" else element.select_one("select")
    return select is not None and select.select_one("[selected]") is not None and text_of(select) == text_of(element)
