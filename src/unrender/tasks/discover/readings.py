"""Discovered rules, made to read what a person would: a lazy image's address, the chosen option, the price to pay."""

from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from unrender.induction.offers import price_reading
from unrender.page.text import text_of
from unrender.page.tree import Element, Node
from unrender.sampling import spread
from unrender.template.fill import Path, leaves, regrouped, with_rules
from unrender.template.model import CHOSEN_OPTION, Field, Records, Step, Value
from unrender.template.reader import Reader
from unrender.template.units import find_units

_Place = tuple[Reader, Node]

_PLACES = 6


def as_people_read(fields: dict[str, Field], places: Sequence[_Place]) -> dict[str, Field]:
    """`places` are the pages, or some records."""
    places = spread(places, _PLACES)
    changed: dict[Path, Field] = {}
    for path, field in leaves(fields):
        if isinstance(field, Records):
            units = [(r, unit) for r, node in places for unit in islice(find_units(r, field.units[0], node), _PLACES)]
            changed[path] = replace(field, fields=as_people_read(field.fields, units))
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


def _is_one_select(element: Element) -> bool:
    select = element if element.tag == "select" else element.select_one("select")
    return select is not None and select.select_one("[selected]") is not None and text_of(select) == text_of(element)
