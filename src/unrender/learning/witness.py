"""Telling when a rule has found the neighbour of a value that is absent."""

import re
from collections.abc import Sequence
from operator import contains
from typing import NamedTuple

from unrender.learning.locate import Spot
from unrender.learning.locators import Way
from unrender.learning.scopes import Scope, spread
from unrender.learning.selectors import is_generated, tag_of
from unrender.page.text import label_key
from unrender.page.tree import Element, Text, classes, escape_identifier, lineage
from unrender.template.extents import opening_of

_SETTING = 5


class Signs(NamedTuple):
    """What speaks for and against the elements that a way found. Lists have an entry for each scope."""

    foreign: list[bool]
    """It is likely something else."""
    alike: list[float]
    """How much of it is set in the page as the example's is."""
    located: list[bool]
    """Anything was found."""
    named: bool
    """The way rests on a label, or on a name that only one element of a page has."""


class Witness:
    """What marked one occurrence of the example's value: its label, and a class that nothing else there had."""

    def __init__(self, example: Scope, spot: Spot, label: str, scopes: Sequence[Scope], *, many: bool) -> None:
        self.example = example
        self.here = scopes.index(example)
        self.spot = spot
        self.label = label
        self.many = many
        # "List Price:" is not "Price:", unless words run into the label on the example too.
        written = _stands_alone if _stands_alone(example.page.text, label) else contains
        self.unlabelled = [bool(label) and not (written(each.page.text, label) or each.shows(label)) for each in scopes]
        holders = [e for e in lineage(spot.element, example.node)[:3] if e.text.strip() == spot.element.text.strip()]
        self.marked = {
            e: css for e in holders if (css := _own_classes(e) or _own_id(e)) and example.node.select(css) == [e]
        }
        # A link's class goes with the link, which another page may do without.
        marks = ", ".join(css for element, css in self.marked.items() if element.tag != "a")
        self.unmarked = [bool(marks) and scope.node.select_one(marks) is None for scope in scopes]

    def signs(self, way: Way, element: Element, found: Sequence[tuple[Element, ...]]) -> Signs:
        """`element` is what the way should find on the example."""
        here, located = found[self.here], list(map(bool, found))
        setting = _setting(here[:20] if self.many else [element])
        alike = [
            sum(each.matches(setting) for each in sample) / len(sample) if (sample := self._sample(elements)) else 1.0
            for elements in found
        ]
        # Where the way finds several things on the example, a page may have one of the others and not ours.
        rivals = [] if self.many or here[0] != element else [e for e in here[1:10] if not e.matches(setting)]
        rival = ", ".join(dict.fromkeys(_setting([each]) for each in rivals))
        foreign = [
            bool(rival and not share and elements[0].matches(rival))
            for elements, share in zip(found, alike, strict=True)
        ]
        if way.label and label_key(way.label) == label_key(self.label):
            return Signs(foreign, [1.0] * len(found) if not self.many else alike, located, True)
        # An element with a name of its own is the same field under any label.
        named = way.kind == "markup" and way.doubt <= 0.6 and (self.many or all(len(each) <= 1 for each in found))
        # A rule that reads around the marked element cannot see that it is gone.
        blind = element not in self.marked and not (named and element.text.strip() == self.spot.element.text.strip())
        led = bool(self.label) and _lead(element) == label_key(self.label)
        speaks = (
            named
            and element.text.strip() == self.spot.element.text.strip()
            and (self.label not in element.text or element.tag == "h1")
        )
        for number, elements in enumerate(found):
            if elements and not foreign[number]:
                unlabelled = self.unlabelled[number] or (led and _lead(elements[0]) != label_key(self.label))
                unlabelled &= not (speaks and alike[number])
                foreign[number] = (
                    unlabelled or (self.unmarked[number] and blind) or self._is_other(element, elements[0])
                )
        if named and (not self.many or all(share in (0, 1) for share in alike)):
            alike = [1.0] * len(found)  # another layout, as the name never stands in two settings on one page
        return Signs(foreign, alike, located, named or bool(way.label))

    def _sample(self, elements: tuple[Element, ...]) -> Sequence[Element]:
        return spread(elements, 8) if self.many else elements[:1]

    def _is_other(self, element: Element, found: Element) -> bool:
        """Whether `found` lacks the id of `element`, or has classes that the example uses for something else."""
        if not (own := _own_classes(element) or _own_id(element)) or found.matches(own):
            return False
        if own.startswith("#"):
            return True
        other = _own_classes(found)
        return self.example.node.select_one(other) is not None if other else not classes(found)


def _stands_alone(text: str, label: str) -> bool:
    starts = (match.start() for match in re.finditer(re.escape(label), text))
    return any(not text[max(start - 2, 0) : start].removesuffix(" ")[-1:].isalpha() for start in starts)


def _lead(element: Element) -> str:
    """The key of the text that an element's nearest neighbour before it opens with."""
    for each in lineage(element)[:4]:
        for node in each.previous_siblings:
            text = node.data.strip() if type(node) is Text else opening_of(node)
            if text.strip(":："):
                return label_key(text)
    return ""


def _own_classes(element: Element) -> str:
    return ", ".join(f".{escape_identifier(name)}" for name in classes(element) if not is_generated(name))


def _own_id(element: Element) -> str:
    return f"#{escape_identifier(name)}" if (name := element.attr("id")) and not is_generated(name) else ""


def _setting(elements: Sequence[Element]) -> str:
    """CSS for what is set like one of these: the same tags around it, and the classes that they all have."""
    paths: dict[tuple[str, ...], list[list[Element]]] = {}
    for element in elements:
        chain = lineage(element)[:_SETTING]
        paths.setdefault(tuple(map(tag_of, chain)), []).append(chain)
    selectors = []
    for tags, chains in paths.items():
        levels = ({*classes(first)}.intersection(*map(classes, rest)) for first, *rest in zip(*chains, strict=True))
        names = ("".join(f".{escape_identifier(n)}" for n in sorted(level) if not _is_passing(n)) for level in levels)
        selectors.append(" > ".join(reversed([tag + name for tag, name in zip(tags, names, strict=True)])))
    return ", ".join(selectors)


def _is_passing(name: str) -> bool:
    return is_generated(name) or name in ("odd", "even", "first", "last", "active", "selected", "alt")
