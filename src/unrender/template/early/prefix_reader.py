"""Reading a page's prefix: each answer is that of the whole page, or else `UnsettledError` is raised.

The reading is the plain reader's. This one only checks it, by what `prefix.py` guarantees:

- A rule's first step searches the page. Every later step stays within some levels of what that found, or within a
  table. If the element so many levels up is closed, the rule reads there what it would read on the whole page.
- What the rest may add comes later, unless a table is open. So a first value stands, unless it was counted from the
  end, or found by a label that a better spelling would displace.
- Anything else, such as a blank or a list, stands only if the rest cannot add to what the first step finds.

Whatever else asks for the page's tree is refused.
"""

from functools import cached_property, lru_cache
from typing import NoReturn

from unrender.page import Page
from unrender.page.grid import Grid
from unrender.page.prices import NEAR_LEVELS, any_near_struck
from unrender.page.tree import Element, Node
from unrender.template.early.css import is_lone_name, looks_back
from unrender.template.early.prefix import Prefix, UnsettledError
from unrender.template.model import Extent, Model, Rule, Step, Value
from unrender.template.reading.extents import Label
from unrender.template.reading.fill import leaves
from unrender.template.reading.paths import stays_in_parent
from unrender.template.reading.reader import Reader

_LEVELS_OF_EXTENT: dict[Extent | None, int] = {None: 0, "rows": 2, "below": 3}
"""The other extents are among a label's siblings."""


@lru_cache(maxsize=4096)
def _levels(rule: Rule) -> int | None:
    """How far above what its first step finds a rule may look, if that is known. A column's table is checked apart."""
    first = rule.find[0].css if rule.find else ""
    if not first or ":scope" in first or (rule.omit and not looks_back(rule.omit)):
        return None
    levels = 1 if rule.read in ("tail", "section") else 0
    for step in rule.find:
        is_known = (not step.css or looks_back(step.css)) and (not step.xpath or stays_in_parent(step.xpath))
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
        has_base = self.root.select_one("base[href]") is not None
        _require((has_base and self._prefix.keeps_first("base")) or self._prefix.is_complete_for("base"))
        return self.root.base_url(self.page.url or "")

    def has(self, css: str) -> bool:
        _require(looks_back(css) or is_lone_name(css))
        found = super().has(css)
        _require(found or self._prefix.is_complete_for(css))
        return found

    def finds(self, step: Step) -> bool:
        found = super().finds(step)
        self._require_settled(Rule((step,)), first_only=found)
        return found

    def value(self, rule: Rule, scope: Node) -> str | None:
        found = super().value(rule, scope)
        self._require_settled(rule, first_only=found is not None)
        return found

    def values(self, rule: Rule, scope: Node) -> list[str]:
        self._require_settled(rule, first_only=False)
        return super().values(rule, scope)

    def offer_at(self, element: Element) -> None:
        """Always none. Beside a struck price, the one to pay would be sought in ancestors that may be open."""
        _require(not any_near_struck([element]) and self._prefix.has_final_attributes(element, NEAR_LEVELS))

    def grid(self, table: Element) -> Grid:
        _require(self._prefix.is_closed(table, 0))
        return super().grid(table)

    def _require_settled(self, rule: Rule, *, first_only: bool) -> None:
        """What the rule's first step finds must be closed, and the rest must add nothing that counts."""
        if (levels := _levels(rule)) is None:
            raise UnsettledError
        step = rule.find[0]
        exact = self._label_index(step, self.root).exactly(wording) if (wording := step.wording) else []
        _require(self._are_closed(step, exact, levels))
        _require((first_only and self._stays_first(step, exact)) or self._finds_all(step, exact))

    def _are_closed(self, step: Step, exact: list[Label], levels: int) -> bool:
        """`exact` are the labels that stand here to the letter. Other spellings then do not count."""
        if step.label or not step.opening:  # an open element's first text stays, but all else of it may grow
            if self._prefix.has_open(step.css):
                return False
            if not levels:
                return True
        return all(self._prefix.is_closed(label.element, levels) for label in exact or self.labels(step, self.root))

    def _stays_first(self, step: Step, exact: list[Label]) -> bool:
        """Whether what the step finds here is the start of what it finds on the whole page."""
        is_from_the_end = step.index is not None and step.index < 0
        return not is_from_the_end and bool(exact or not step.wording) and self._prefix.keeps_first(step.css)

    def _finds_all(self, step: Step, exact: list[Label]) -> bool:
        """Whether the rest cannot add to what the step finds."""
        if (exact or step.exact) and self._prefix.rest.lacks_in_texts(step.wording):
            return True
        return self._prefix.is_complete_for(step.css)


def _require(condition: bool) -> None:
    if not condition:
        raise UnsettledError
