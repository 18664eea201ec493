"""Reading a page's prefix: each answer is that of the whole page, or else `UnsettledError` is raised.

The reading is the plain reader's. This one only checks it, by what `page.prefix` guarantees:

- A rule's first step searches the page. Every later step stays within some levels of what that found. If the element
  so many levels up is closed, the rule reads there what it would read on the whole page.
- What the rest may add comes later. So a first value stands, unless it was counted from the end, or found by a label
  that a better spelling would displace.
- A blank or a list stands only if the rest cannot add to what the first step finds.

Whatever else asks for the page's tree is refused.
"""

import re
from functools import cached_property, lru_cache
from typing import NoReturn

from unrender.page import Page
from unrender.page.css import is_lone_name, looks_back
from unrender.page.grid import Grid
from unrender.page.prefix import Prefix, UnsettledError
from unrender.page.prices import NEAR_LEVELS, is_near_struck
from unrender.page.tree import Element, Node
from unrender.template.fill import leaves
from unrender.template.model import Extent, Model, Rule, Step, Value
from unrender.template.reader import Reader

_TEST = r'\[(?:self::\w+|name\(\)="[^"]*")(?: and (?:not\(@class\)|@class="[^"]*"))?\]'
_AMONG_SIBLINGS = re.compile(
    rf"(?:following|preceding)-sibling::\*\[\d+\](?:{_TEST})?"
    rf"|set:leading\(following-sibling::\*, following-sibling::\*{_TEST}\[1\]\){_TEST}"
    r"|descendant-or-self::a\[@href\]"
)
"""The paths that learning writes. Any other might lead anywhere."""

_LEVELS_OF_EXTENT: dict[Extent | None, int] = {None: 0, "rows": 2, "below": 3}
"""The other extents are among a label's siblings."""


@lru_cache(maxsize=4096)
def _levels(rule: Rule) -> int | None:
    """How far above what its first step finds a rule may look, if that is known. Tables are closed in any case."""
    first = rule.find[0].css if rule.find else ""
    if not first or ":scope" in first or (rule.omit and not looks_back(rule.omit)):
        return None
    levels = 1 if rule.read in ("tail", "section") else 0
    for step in rule.find:
        is_known = (not step.css or looks_back(step.css)) and (not step.xpath or _AMONG_SIBLINGS.fullmatch(step.xpath))
        if step.above or step.under or not is_known:
            return None
        levels += _LEVELS_OF_EXTENT.get(step.extent, 1) + bool(step.xpath)
    return levels


def may_stop_early(model: Model) -> bool:
    """Records, the open rule and the cascade take in all of a page."""
    if model.method == "cascade" or model.open or model.unfold:
        return False
    return all(isinstance(field, Value) for _, field in leaves(model.fields))


class PrefixReader(Reader):
    def __init__(self, page: Page, prefix: Prefix) -> None:
        super().__init__(page, prefix.tree)
        self._prefix = prefix

    @property
    def tree(self) -> NoReturn:
        raise UnsettledError

    @cached_property
    def base(self) -> str:
        _require(self.root.select_one("base[href]") is not None or self._prefix.has_all("base"))
        return self.root.base_url(self.page.url or "")

    def has(self, css: str) -> bool:
        found = super().has(css)
        _require(looks_back(css) if found else (looks_back(css) or is_lone_name(css)) and self._prefix.has_all(css))
        return found

    def finds(self, step: Step) -> bool:
        self._require_closed(Rule((step,)))
        found = super().finds(step)
        _require((found and self._stays_first(step)) or self._finds_all(step))
        return found

    def value(self, rule: Rule, scope: Node) -> str | None:
        self._require_closed(rule)
        found = super().value(rule, scope)
        _require((found is not None and self._stays_first(rule.find[0])) or self._finds_all(rule.find[0]))
        return found

    def values(self, rule: Rule, scope: Node) -> list[str]:
        self._require_closed(rule)
        _require(self._finds_all(rule.find[0]))
        return super().values(rule, scope)

    def read(self, rule: Rule, element: Element) -> list[str]:
        if rule.to_pay:  # beside a struck price, the one to pay is sought in ancestors that may be open
            _require(not is_near_struck(element) and self._prefix.has_final_attributes(element, NEAR_LEVELS))
        return super().read(rule, element)

    def grid(self, table: Element) -> Grid:
        _require(self._prefix.is_closed(table, 0))
        return super().grid(table)

    def _require_closed(self, rule: Rule) -> None:
        levels = _levels(rule)
        if levels is None:
            raise UnsettledError
        first = rule.find[0]
        if first.opening:
            _require(not self._prefix.has_open_text())
        elif self._prefix.has_open(first.css):
            raise UnsettledError
        for label in self.labels(first, self.root) if levels or first.opening else ():
            _require(self._prefix.is_closed(label.element, levels))

    def _stays_first(self, step: Step) -> bool:
        """Whether what the step finds here is the start of what it finds on the whole page."""
        if (step.index is not None and step.index < 0) or not self._prefix.has_first(step.css):
            return False
        return not step.wording or self._has_exact_label(step)

    def _finds_all(self, step: Step) -> bool:
        """Whether the rest cannot add to what the step finds."""
        if step.wording and self._has_exact_label(step) and self._prefix.rest.lacks_in_texts(step.wording):
            return True
        return self._prefix.has_all(step.css)

    def _has_exact_label(self, step: Step) -> bool:
        """Whether the label stands here to the letter. Other spellings of it then do not count."""
        return bool(self.label_index(step, self.root).exact_places(step.wording))


def _require(condition: bool) -> None:
    if not condition:
        raise UnsettledError
