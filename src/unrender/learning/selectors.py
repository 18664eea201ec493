"""CSS selectors that lead to an element, each with a doubt: how likely it is to hold on this page alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from unrender.learning.scopes import Series
from unrender.page.text import HEADINGS
from unrender.page.tree import Element, Node, children, classes, css_string, escape_identifier, lineage

POSITION = 0.8
"""The doubt that each count of siblings adds."""

_ANCHORS = 3
_NAMING = ("itemprop", "property", "name", "data-testid", "data-test", "data-qa", "data-label", "rel", "for", "headers")
_LOOKS = ("type", "role", "itemtype", "size", "color", "bgcolor", "width", "align", "style", "colspan")
_TELLING_TAGS = frozenset({"h1", "title", "time", "address", "main", "article", "caption", "blockquote", "cite", "pre"})
_GENERATED = re.compile(
    r"\d{3}|\d[a-zA-Z]+\d|[a-z][A-Z]{2}|^(?=[A-Za-z]{5,7}$)(?:.+[A-Z].*[A-Z]|.+[A-Z].?$)|^(?:css|sc|jsx|svelte)-|__[\w-]{5}$(?<![a-z]{5})"
)


class Selector(NamedTuple):
    css: str
    doubt: float
    positions: int = 0


class Selectors:
    def __init__(self, series: Series) -> None:
        self.series = series
        self._names: dict[Element, list[Selector]] = {}
        self._leading: dict[tuple[Element, Node], list[Selector]] = {}

    def names(self, element: Element) -> list[Selector]:
        """What the element is called in the markup, the most trustworthy first; its bare tag at worst."""
        if element not in self._names:
            tag = tag_of(element)
            found = [Selector(tag, 0.3 if element.tag in _TELLING_TAGS else 1.2)]
            for token, doubt, generated in _tokens(element):
                share = self.series.matching(tag + token)
                if share is None:
                    found.append(Selector(tag + token, doubt + 1.5 * generated + 0.5 * (doubt >= 1)))
                elif share or not generated:
                    found.append(Selector(tag + token, doubt + (1 - share) * (1.5 if generated else 0.4)))
            self._names[element] = sorted(found, key=lambda selector: selector.doubt)
        return self._names[element]

    def compound(self, element: Element) -> str:
        """The element as one step of a path: its tag and the class that most pages have."""
        tag = tag_of(element)
        classed = (name for name in self.names(element) if name.css.startswith(f"{tag}.") and name.doubt < 0.9)
        classed = (name for name in classed if not any(map(is_generated, name.css.split(".")[1:])))
        return next(classed, Selector(tag, 0)).css

    def leading(self, element: Element, scope: Node) -> list[Selector]:
        """Selectors that find `element` below `scope`, perhaps among others."""
        if (element, scope) not in self._leading:
            best: dict[str, Selector] = {}
            for selector in sorted(self._proposed(element, scope), key=lambda selector: selector.doubt):
                best.setdefault(selector.css, selector)
            self._leading[element, scope] = list(best.values())
        return self._leading[element, scope]

    def _proposed(self, element: Element, scope: Node) -> Iterator[Selector]:
        chain = lineage(element, scope)
        names = self.names(element)
        yield from names[:5]
        yield Selector(tag_of(element), 1.2)
        if element.tag in HEADINGS:  # its level may follow the page's depth in the site
            yield Selector(f":is({', '.join(sorted(HEADINGS))})", 0.8)
        anchors = [depth for depth in range(1, len(chain)) if self.names(chain[depth])[0].doubt < 1]
        identified = [depth for depth in anchors[_ANCHORS:] if "#" in self.names(chain[depth])[0].css]
        for rank, depth in enumerate(anchors[:_ANCHORS] + identified[:1]):
            for anchor in self.names(chain[depth])[:2]:
                doubt = anchor.doubt / 2 + 0.1 * rank
                for name in names[:2]:
                    yield Selector(f"{anchor.css} {name.css}", 0.3 + doubt + name.doubt / 2)
                yield from self._paths(anchor.css, chain[:depth], 0.6 + doubt)
        if type(scope) is Element:
            yield from self._paths(":scope", chain, 0.6)
        else:
            yield from self._paths("html", chain[:-1], 1.3)
        for depth in range(2, min(len(chain), 5)):
            yield Selector(" > ".join(map(tag_of, reversed(chain[:depth]))), 1.2 + 0.1 * depth)

    def _paths(self, start: str, chain: list[Element], doubt: float) -> Iterator[Selector]:
        """Child by child from `start`: with no position, with all, and with all but one, which makes a list."""
        steps = [self.compound(element) for element in reversed(chain)]
        places = {
            level: place
            for level, (element, step) in enumerate(zip(reversed(chain), steps, strict=True))
            if (place := _place(element, step))
        }
        forward = {level: f":nth-of-type({place})" for level, (place, _) in places.items()}
        choices = [{}, forward]
        for level in list(places)[-3:]:
            choices.append({other: mark for other, mark in forward.items() if other != level})
            choices.append({level: forward[level]})
        for level, (_, from_end) in list(places.items())[-2:]:
            if from_end <= 2:
                choices.append(forward | {level: f":nth-last-of-type({from_end})"})
        for marks in choices:
            css = " > ".join([start, *(step + marks.get(level, "") for level, step in enumerate(steps))])
            backward = 0.2 * ("-last-" in css)
            yield Selector(css, doubt + 0.03 * len(steps) + POSITION * len(marks) ** 0.5 + backward, len(marks))


def tag_of(element: Element) -> str:
    return escape_identifier(element.tag)


def _place(element: Element, step: str) -> tuple[int, int] | None:
    """The element's number among those of its tag, from the start and from the end, if `step` is not enough."""
    parent = element.parent
    if parent is None or len(parent.select(f":scope > {step}")) < 2:
        return None
    peers = [child for child in children(parent) if child.tag == element.tag]
    place = peers.index(element)
    return place + 1, len(peers) - place


def is_generated(name: str) -> bool:
    return bool(_GENERATED.search(name))


def _tokens(element: Element) -> Iterator[tuple[str, float, bool]]:
    """Each thing that the markup says of an element: as CSS, with its doubt, and whether a machine made it up."""
    for attribute in _NAMING:
        if value := element.attr(attribute):
            yield f"[{attribute}={css_string(value)}]", 0.1, is_generated(value)
    if value := element.attr("id"):
        yield f"#{escape_identifier(value)}", 0.1, is_generated(value)
        if len(stem := re.split(r"\d", value)[0]) in range(3, len(value)):
            yield f"[id^={css_string(stem)}]", 0.7, False
    names = classes(element)[:6]
    for rank, name in enumerate(names):
        yield f".{escape_identifier(name)}", 0.3 + 0.02 * rank, is_generated(name)
    if len(names) > 1:
        yield "".join(f".{escape_identifier(name)}" for name in names), 0.45, any(map(is_generated, names))
    for attribute in _LOOKS:
        if (value := element.attr(attribute)) and len(value) < 80:
            yield f"[{attribute}={css_string(value)}]", 1.0, False
    if folder := re.match(r"(?:\w+://[^/]+)?[./]*/[A-Za-z_-]+[/?.]|mailto:|tel:", element.attr("href") or ""):
        yield f"[href^={css_string(folder[0])}]", 0.9, "-" in folder[0]
