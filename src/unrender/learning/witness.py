"""Telling when a rule has found the neighbour of a value that is absent."""

from collections.abc import Sequence

from unrender.learning.locate import Spot
from unrender.learning.locators import Way
from unrender.learning.scopes import Scope
from unrender.learning.selectors import is_generated
from unrender.page.text import label_key
from unrender.page.tree import Element, classes, escape_identifier, lineage


class Witness:
    """What marked one occurrence of the example's value: its label, and a class that nothing else there had."""

    def __init__(self, example: Scope, spot: Spot, label: str, scopes: Sequence[Scope]) -> None:
        self.example = example
        self.here = scopes.index(example)
        self.spot = spot
        self.label = label
        self.unlabelled = [bool(label) and not (scope.shows(label) or label in scope.page.text) for scope in scopes]
        holders = [e for e in lineage(spot.element, example.node)[:3] if e.text.strip() == spot.element.text.strip()]
        self.marked = {e: css for e in holders if (css := _own_classes(e)) and example.node.select(css) == [e]}
        self.unmarked = [
            bool(self.marked) and scope.node.select_one(", ".join(self.marked.values())) is None for scope in scopes
        ]

    def against(self, way: Way, element: Element, found: Sequence[tuple[Element, ...]]) -> list[bool]:
        """For each scope, whether what the way found there, in place of `element`, is likely something else."""
        # Where the way finds several things on the example, a page may have one of the others and not ours.
        here = found[self.here]
        rivals = set(map(_setting, here[:20])) - {_setting(element)} if len(here) > 1 and here[0] == element else set()
        rivalled = [bool(rivals and elements) and _setting(elements[0]) in rivals for elements in found]
        if way.label and label_key(way.label) == label_key(self.label):
            return rivalled
        # An element with a name of its own is the same field under any label.
        named = way.kind == "markup" and way.doubt <= 0.6 and all(len(elements) <= 1 for elements in found)
        # A rule that reads around the marked element cannot see that it is gone.
        blind = element not in self.marked
        return [
            bool(elements)
            and (rival or (unlabelled and not named) or (unmarked and blind) or self._is_other(element, elements[0]))
            for elements, rival, unlabelled, unmarked in zip(
                found, rivalled, self.unlabelled, self.unmarked, strict=True
            )
        ]

    def _is_other(self, element: Element, found: Element) -> bool:
        """Whether `found` has other classes than `element`, and ones that the example uses for something else."""
        if type(found) is not Element or not (own := _own_classes(element)) or found.matches(own):
            return False
        other = _own_classes(found)
        return self.example.node.select_one(other) is not None if other else not classes(found)


def _own_classes(element: Element) -> str:
    return ", ".join(f".{escape_identifier(name)}" for name in classes(element) if not is_generated(name))


def _setting(element: Element) -> tuple[tuple[str, str | None], ...]:
    return tuple([(each.tag, each.attr("class")) for each in lineage(element)[:5]])
