"""Running rules on one page: the values that they read where their steps lead."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urljoin

from unrender.page import Page
from unrender.page.data import data_of, texts_at
from unrender.page.images import largest_in, real_address
from unrender.page.prices import any_near_struck, first_price, offer_at
from unrender.page.prose import paragraphs_of
from unrender.page.scripts import data_in
from unrender.page.text import collapse, text_of
from unrender.page.tree import Document, Element, Node, parse_fragment
from unrender.page.view import View
from unrender.template.model import Cut, Reading, Rule, Step
from unrender.template.reading import cuts
from unrender.template.reading.finder import Finder
from unrender.template.reading.readings import text_as_read, with_breaks

LINKS = frozenset({"href", "src", "action", "poster", "cite", "data-src", "data-href", "data-original"})


class Reader(Finder):
    """Reads one page, and remembers what several rules share: texts, prices and embedded JSON."""

    def __init__(self, page: Page, root: Document | None = None) -> None:
        super().__init__(page.tree if root is None else root)
        self.page = page
        self._texts: dict[tuple[Element, Reading, str], str] = {}
        self._json: dict[tuple[Element, str], Any] = {}
        self._offers: dict[Element, str | None] = {}

    @cached_property
    def base(self) -> str:
        """What relative links start from."""
        return self.page.base

    @cached_property
    def view(self) -> View:
        """The page flattened. Rules do without it; learning and the cascade share this one."""
        return View(self.tree)

    def values(self, rule: Rule, scope: Node) -> list[str]:
        """Every value that the rule finds."""
        found = [value for element in self.find(rule.find, scope) for value in self.read(rule, element)]
        return [(rule.breaks or " ").join(found)] if rule.joined and found else found

    def value(self, rule: Rule, scope: Node) -> str | None:
        """The first value that the rule finds."""
        if selector := rule.selector:  # most rules, and the search can end at the first match
            if (element := self._indexed.get(scope, scope).select_one(selector)) is None:
                return None
            if found := self.read(rule, element):
                return found[0]
        elif rule.joined:
            return next(iter(self.values(rule, scope)), None)
        steps = rule.find or (Step(),)
        for start in self.find(steps[:-1], scope) if len(steps) > 1 else (scope,):
            for element in self.move(steps[-1], start):  # no further start is tried than it takes
                if found := self.read(rule, element):
                    return found[0]
        return None

    def value_of_each(self, rule: Rule, scopes: list[Element]) -> list[str | None]:
        """As `value`. For a direct rule it is nearly always at the first element, which is found for all at once."""
        if not rule.is_direct:
            return [self.value(rule, scope) for scope in scopes]
        found = self._first_values(rule, self.find_first_of_each(rule.find, scopes))
        if all(found):
            return [*found]
        return [value or self.value(rule, scope) for value, scope in zip(found, scopes, strict=True)]

    def _first_values(self, rule: Rule, elements: Sequence[Element | None]) -> list[str]:
        """The first that `read` gives at each, or an empty text."""
        if rule.is_plain and not (rule.to_pay and any_near_struck(elements)):
            return ["" if element is None else text_of(element).replace("\n", " ") for element in elements]
        if rule.is_attribute:
            return ["" if element is None else self._attribute(rule, element) for element in elements]
        return ["" if element is None else next(iter(self.read(rule, element)), "") for element in elements]

    def _forget(self, copies: set[Element]) -> None:
        super()._forget(copies)
        for unit in copies:
            self._json.pop((unit, ""), None)
        self._texts.clear()
        self._offers.clear()

    def json(self, element: Element, attribute: str = "") -> Any:
        """The data in a script, or in an attribute."""
        if (key := (element, attribute)) not in self._json:
            self._json[key] = data_in(element.attr(attribute) or "") if attribute else data_of(element)
        return self._json[key]

    def unit_of(self, data: Any, holder: Element) -> Element:
        """A script that holds one part of another element's data, so that rules can start from it."""
        unit = Element("script")
        self._json[unit, ""] = data
        self.origins[unit] = holder
        return unit

    def json_for(self, keys: Sequence[str], element: Element, attribute: str) -> Any:
        """Like `json`, but of a page's many scripts, those that lack the first key are not parsed."""
        if type(element) is not Element:
            return None
        is_name = keys[0].isascii() and keys[0].isidentifier()
        if is_name and not attribute and (element, "") not in self._json and keys[0] not in element.text:
            return None
        return self.json(element, attribute)

    def texts(self, rule: Rule, element: Element) -> list[str]:
        """What the rule reads at an element, before any cut."""
        if rule.json:
            return self._data_texts(rule, element)
        if rule.attribute:
            return [self._attribute(rule, element) if type(element) is Element else ""]
        if rule.to_pay and (offer := self.offer_at(element)) is not None:
            return [offer if rule.cut and rule.cut.takes_a_part else first_price(offer)]
        if rule.joined or rule.breaks or rule.skip:
            return [text_as_read(rule, element)]
        text = self._texts.get(key := (element, rule.read, rule.omit))
        if text is None:
            text = self._texts[key] = text_as_read(rule, element)
        return [text]

    def _data_texts(self, rule: Rule, element: Element) -> list[str]:
        texts = texts_at(self.json_for(rule.json, element, rule.attribute), rule.json)
        if rule.markup:
            return [(paragraphs_of if rule.breaks else text_of)(parse_fragment(text, "div")) for text in texts]
        return ["\n".join(map(collapse, text.split("\n"))) if rule.breaks else collapse(text) for text in texts]

    def _attribute(self, rule: Rule, element: Element) -> str:
        value = collapse(real_address(element) if rule.image == "real" else element.attr(rule.attribute) or "")
        if rule.image == "largest":
            value = largest_in(value)
        return self.absolute(value) if value and is_address(rule) else value

    def offer_at(self, element: Element) -> str | None:
        if element not in self._offers:
            self._offers[element] = offer_at(element)
        return self._offers[element]

    def read(self, rule: Rule, element: Element) -> list[str]:
        if rule.is_plain and not (rule.to_pay and self.offer_at(element) is not None):
            return [text.replace("\n", " ")] if (text := text_of(element)) else []
        if rule.is_attribute and type(element) is Element:
            return [value] if (value := self._attribute(rule, element)) else []
        return take(rule, self.texts(rule, element))

    def absolute(self, link: str) -> str:
        try:
            return urljoin(self.base, link) if self.base else link
        except ValueError:
            return link


class ReadingStart(NamedTuple):
    """Where rules start: a page, or one of its records."""

    reader: Reader
    node: Node


def is_address(rule: Rule) -> bool:
    return bool(rule.image) or rule.attribute in LINKS


def take(rule: Rule, texts: list[str]) -> list[str]:
    """The values that a rule's cut leaves of the texts that it read."""
    if rule.breaks:
        return [
            with_breaks(value, text, rule.breaks) for text in texts for value in cuts.apply(rule.cut or Cut(), text)
        ]
    if rule.cut is None:
        return [text.replace("\n", " ") for text in texts if text]
    if len(texts) == 1:  # all but JSON
        return cuts.apply(rule.cut, texts[0])
    return [value for text in texts for value in cuts.apply(rule.cut, text)]
