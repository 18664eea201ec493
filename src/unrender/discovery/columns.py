"""The values within records, found by laying the records' subtrees over one another."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from statistics import median

from unrender.discovery.fields import put
from unrender.discovery.markup import PRICE, is_generated, markup_name, tag_name
from unrender.discovery.places import step_css
from unrender.discovery.sheets import marks_of
from unrender.page.text import UNSEEN, collapse, text_of
from unrender.page.tree import Element, Text, children, classes
from unrender.template.model import Cut, Field, Rule, Step, Value
from unrender.template.pairs import inline_pairs, is_name, name_of
from unrender.template.reader import Reader

_MAX_DEPTH = 12
MAX_FIELDS = 40
_WORD = re.compile(r"\w")


def record_fields(units: list[Element], reader: Reader, nested: str) -> dict[str, Field]:
    """A field for each place that the records fill, unless it only repeats an earlier one.

    `nested` is the units' tag if each holds the next.
    """
    fields: dict[str, Field] = {}
    readings: set[tuple[str | None, ...]] = {(None,) * len(units)}
    for name, value in islice(_Columns(units, nested).within(units, (), ""), MAX_FIELDS):
        reading = tuple(reader.value(value.rules[0], unit) for unit in units)
        if reading not in readings and not (name in ("url", "image") and f"{name} 2" in fields):
            readings.add(reading)
            put(fields, [name], value)
    return fields


def _own_pieces(element: Element) -> list[str]:
    return [text for node in element.children if type(node) is Text and (text := collapse(node.data))]


def _is_label(text: str) -> bool:
    return text.endswith((":", "：")) and is_name(text)


def _is_woven(elements: list[Element]) -> bool:
    """Whether bare text and elements take turns on one line, so that the bare text alone would be garbled."""
    return sum(len(_own_pieces(one)) > 2 and "\n" not in text_of(one) for one in elements) > len(elements) / 4


class _Columns:
    def __init__(self, units: list[Element], nested: str) -> None:
        self.nested = nested
        self.least = max(1, 0.2 * len(units))
        self.label = ""
        """The name that the records show before the next value."""

    def within(self, elements: list[Element], steps: tuple[str, ...], name: str) -> Iterator[tuple[str, Value]]:
        """`elements` are one element of each record, and `steps` lead to it."""
        first = elements[0]
        if steps:
            name = first.attr("itemprop") or markup_name(_shared_marks(elements)) or tag_name(first.tag, name)
        find = (Step(":scope > " + " > ".join(steps)),) if steps else ()
        groups = self._groups(elements) if len(steps) < _MAX_DEPTH and not (steps and first.tag == "pre") else {}
        own = [text for element in elements if _WORD.search(text := " ".join(_own_pieces(element)))]
        # Children that come and go within a text are part of it, like the highlighted words of a search result.
        prose = len(own) > len(elements) / 2 and all(
            len({len(kids) for kids in group}) > 1 or len(group) < 0.8 * len(elements) for group in groups.values()
        )
        if labelled := list(self._labelled(elements, find)):
            yield from labelled
            groups = {step: group for step, group in groups.items() if not _is_label(text_of(group[0][0]))}
        elif (not groups or (prose and len(set(own)) > 1)) and not (self.nested and first.select(self.nested)):
            yield from self._text([text_of(element) for element in elements], Rule(find), name)
            groups = {}
        elif len(own) >= self.least:
            pieces = [_own_pieces(element) for element in elements]
            count = len(pieces[0]) if all(len(some) == len(pieces[0]) for some in pieces) else 1
            if count == 1 and _is_woven(elements):
                yield from self._text([text_of(element) for element in elements], Rule(find), name)
                groups = {step: group for step, group in groups.items() if list(map(len, group)) == [1] * len(elements)}
            elif count == 1:
                yield from self._text(own, Rule(find, "own"), name)
            else:
                for line in range(count):
                    yield from self._text([some[line] for some in pieces], Rule(find, "own", cut=Cut(line=line)), name)
        for attribute, called in (("href", "url"), ("src", "image")):
            links = {element.attr(attribute) for element in elements}
            if len(links) > 1 and not any((link or "").startswith(("javascript:", "#", "data:")) for link in links):
                yield called, Value((Rule(find, attribute=attribute),))
        for step, group in groups.items():
            counts = Counter(map(len, group))
            usual, times = counts.most_common(1)[0]
            if max(counts) > 1 and times < 0.7 * len(group):
                every = Rule((Step(":scope > " + " > ".join((*steps, step))),))
                if len({text_of(kid) for kids in group for kid in kids}) > 1:
                    called = self._take(name or markup_name(_shared_marks([kids[0] for kids in group])))
                    yield called, Value((every,), many=True)
                continue
            for index in range(min(usual, MAX_FIELDS)):
                nth = f"{step}:nth-child({index + 1} of {step})" if usual > 1 else step
                yield from self.within([kids[index] for kids in group if index < len(kids)], (*steps, nth), name)

    def _labelled(self, elements: list[Element], find: tuple[Step, ...]) -> Iterator[tuple[str, Value]]:
        """The values in bare text whose names most records show: "<b>Name:</b> value" or "Name: value"."""
        rules: Counter[tuple[str, Rule]] = Counter()
        for element in elements:
            for node in element.children:
                if type(node) is Element and type(after := node.next_sibling) is Text and _WORD.search(after.data):
                    if _is_label(label := text_of(node)):
                        step = Step(f":scope > {step_css(node.tag, ())}", label=label)
                        rules[name_of(label), Rule((*find, step), "tail")] += 1
                elif type(node) is Text:
                    for pair in inline_pairs(collapse(node.data)):
                        if pair.value:
                            rules[pair.name, Rule(find, cut=Cut(after=pair.lead, until=pair.until))] += 1
        usual = [key for key, count in rules.items() if count > max(1, 0.6 * len(elements))]
        # One named value must not cost the texts that have no name.
        if len(usual) > median(len(_own_pieces(element)) for element in elements) / 2:
            yield from ((name, Value((rule,))) for name, rule in usual)

    def _groups(self, elements: list[Element]) -> dict[str, list[list[Element]]]:
        """The children by tag and class; for each kind, those of each record that has any."""
        kids = [
            [kid for kid in children(element) if kid.tag not in UNSEEN and kid.tag != self.nested]
            for element in elements
        ]
        usual = Counter(name for some in kids for name in dict.fromkeys(n for kid in some for n in classes(kid)[:1]))
        groups: dict[str, list[list[Element]]] = defaultdict(list)
        for some in kids:
            mine = defaultdict(list)
            for kid in some:
                if kid.tag in ("td", "th"):
                    mine[kid.tag].append(kid)
                elif kid.tag == "img" or kid.text.strip() or kid.select_one("img") is not None:
                    marks = tuple(
                        f".{name}"
                        for name in classes(kid)[:1]
                        if usual[name] > len(elements) / 2 and not is_generated(name)
                    )
                    mine[step_css(kid.tag, marks)].append(kid)
            for step, found in mine.items():
                groups[step].append(found)
        # A bare tag must not take the children that a class claims.
        return {
            step + "".join(f":not({other})" for other in groups if other.startswith(f"{step}.")): group
            for step, group in groups.items()
            if len(group) >= self.least
        }

    def _text(self, texts: list[str], rule: Rule, name: str) -> Iterator[tuple[str, Value]]:
        texts = [text for text in texts if _WORD.search(text)]
        if len(texts) < self.least:
            return
        if len(set(texts)) == 1 and len(texts) > 1 and (texts[0][-1] in ":：" or not self.label):
            self.label = name_of(texts[0]) if _is_label(texts[0]) else ""
            return
        priced = "price" not in name and all(map(PRICE.fullmatch, texts))
        yield self._take("price" if priced else name), Value((rule,))

    def _take(self, name: str) -> str:
        label, self.label = self.label, ""
        return label or name or "text"


def _shared_marks(elements: list[Element]) -> tuple[str, ...]:
    others = [set(marks_of(element)) for element in elements[1:4]]
    return tuple(mark for mark in marks_of(elements[0]) if all(mark in marks for marks in others))
