"""Ways from a scope to one of its boxes: by a label near it, by its table headers, by its markup."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice, product, takewhile
from typing import Literal, NamedTuple

from msgspec.structs import replace

from unrender.induction.fields.synonyms import labels_beside
from unrender.induction.locating.scopes import Sample, Scope
from unrender.layout import UNKNOWN, Layout
from unrender.layout.selectors import names_of, path_of, position_of, selectors_of, step_of, tag_of, tags_of
from unrender.layout.series import Siblings
from unrender.page.names import is_name
from unrender.page.text import HEADINGS, collapse, label_key, text_of
from unrender.page.tree import Element, children, css_string, escape_identifier, xpath_string
from unrender.page.view import Box
from unrender.template.model import Locator, Step
from unrender.template.reading.extents import opening_of

LONGEST_LABEL = 60

_LABELS = 3
_LEVELS = 10
_EARLIER_SIBLINGS = 40
_COUNTED_MATCHES = 6
_COUNTED_FROM_THE_END = 2
_COUNTED_SELECTORS = 3
_COUNTED_LEVELS = 3
_LONGEST_ATTRIBUTE = 80
_TELLING_ATTRIBUTES = """itemprop property name data-testid data-test data-qa data-label rel for headers
    type role itemtype size color bgcolor width align style colspan""".split()  # noqa: SIM905
_FOLDER = re.compile(r"(?:\w++://[^/]++)?[./]*/[A-Za-z_-]++[/?.]|mailto:|tel:")
_FRAME = "nav, header, footer, aside"
_DIGIT = re.compile(r"\d")
_STEM = re.compile(r"\D{3,}+(?=\d)")


class Cue(NamedTuple):
    """A text that may be a label, by which a way finds its box."""

    text: str
    box: Box | None
    """None for a table's header that stands outside the scope."""
    gap: int = 0
    """How many pieces of text stand between it and what it leads to; -1 if it follows that."""


class Way(NamedTuple):
    locator: Locator
    cue: Cue | None = None


class ClassBlindLayout(Layout):
    """Sees no class or id, so that the ways that are written from it outlive any renaming."""

    def __init__(self, layout: Layout) -> None:
        super().__init__([])
        self._layout = layout

    def siblings_of(self, box: Box) -> Siblings:
        return self._layout.siblings_of(box)

    def stable_classes(self, box: Box) -> tuple[str, ...]:
        return ()

    def stable_id(self, box: Box) -> str:
        return ""


class Locators:
    """Each way finds its box on the scope in hand, perhaps among others."""

    def __init__(self, sample: Sample, scope: Scope, *, class_blind: bool = False) -> None:
        self.sample = sample
        self.scope = scope
        self.class_blind = class_blind
        self.layout = ClassBlindLayout(sample.layout) if class_blind else sample.layout
        self._top = None if scope.is_page else scope.view.root
        # The fields of a record, and the boxes around one value, ask for much the same.
        self.by_markup = cache(self._by_markup)
        self.by_labels = cache(lambda box: list(self._by_labels(box)))
        self.label_steps = cache(lambda holder: list(self._label_steps(holder)))
        self.within = cache(self._within)
        self.told_from_twins = cache(self._told_from_twins)

    def to(self, box: Box) -> list[Way]:
        return self.by_labels(box) + self.by_markup(box)

    def chain(self, box: Box) -> list[Box]:
        """The box and those around it, below the scope."""
        return list(takewhile(lambda above: above is not self._top, box.lineage()))

    def _by_markup(self, box: Box) -> list[Way]:
        if box is self._top:
            return [Way(())]
        selectors = list(dict.fromkeys(self._selectors(box)))
        steps = [*map(Step, selectors), *self._by_number(box, selectors)]
        return [Way((step,)) for step in steps if box.element in self.scope.find((step,))]

    def _selectors(self, box: Box) -> Iterator[str]:
        tag, own, names = tag_of(box), self._own_names(box), names_of(self.layout, box)
        yield from names
        yield tag
        yield from selectors_of(self.layout, box, self._top)
        yield from (tag + name for name in own)
        yield from (name.removeprefix(tag) for name in names[-2:])  # under any tag
        if box.tag in HEADINGS:  # its level may follow the page's depth in the site
            yield f":is({', '.join(sorted(HEADINGS))})"
        for above in self.chain(box)[1:_COUNTED_LEVELS]:
            yield from (f"{tag_of(above)}{name} {step_of(self.layout, box)}" for name in self._own_names(above)[:1])
        yield from self._counted_paths(box)

    def _own_names(self, box: Box) -> list[str]:
        """What else the markup says of a box than the classes and id that other pages have."""
        element = box.element
        values = [(key, element.attr(key) or "") for key in _TELLING_ATTRIBUTES if key in element.attrs]
        names = [f"[{key}={css_string(value)}]" for key, value in values if 0 < len(value) < _LONGEST_ATTRIBUTE]
        if folder := _FOLDER.match(element.attr("href") or ""):
            names.append(f"[href^={css_string(folder[0])}]")
        if not self.class_blind:
            stable = self.layout.stable_classes(box)
            rare = [name for name in box.classes.split() if name not in stable]
            names += [f".{escape_identifier(name)}" for name in (*rare[:1], *stable[1:-1][:2])]
            if (identifier := element.attr("id")) and not self.layout.stable_id(box):
                stem = _STEM.match(identifier)
                names.append(f"[id^={css_string(stem[0])}]" if stem else f"#{escape_identifier(identifier)}")
        return names

    def _counted_paths(self, box: Box) -> Iterator[str]:
        """Paths that count siblings at some levels only. One that leaves a level open finds a list."""
        chain = [each for each in self.chain(box) if each.tag not in ("html", "body")]
        positions = {level: mark for level, each in enumerate(chain) if (mark := position_of(self.layout, each))}
        start = [":scope"] if self._top else []
        plain = [step_of(self.layout, each) for each in chain]
        choices = []
        for level in list(positions)[:_COUNTED_LEVELS]:
            choices += [{level: positions[level]}, {other: mark for other, mark in positions.items() if other != level}]
            if _is_last_of_type(chain[level]):
                choices.append(positions | {level: ":last-of-type"})
        for marks in [*choices, positions] if chain else ():
            steps = [step + marks.get(level, "") for level, step in enumerate(plain)]
            yield " > ".join([*start, *reversed(steps)])
        steps = [step + positions.get(level, "") for level, step in enumerate(plain)]
        lengths = range(2, len(chain), 2) if self.class_blind else range(2, min(len(chain), 3))
        yield from (" > ".join(steps[length - 1 :: -1]) for length in lengths)

    def _by_number(self, box: Box, selectors: list[str]) -> Iterator[Step]:
        for css in islice((css for css in selectors if "-of-type" not in css), _COUNTED_SELECTORS):
            found = self.scope.find((Step(css),))
            if box.element in found[1:_COUNTED_MATCHES]:
                yield Step(css, index=found.index(box.element))
            if box.element in found[1:][-_COUNTED_FROM_THE_END:]:
                yield Step(css, index=found.index(box.element) - len(found))

    def _within(self, box: Box, above: Box) -> list[Locator]:
        """From a box to one inside it."""
        if box is above:
            return [()]
        widest = islice(selectors_of(self.layout, box, above), 2)
        counted = path_of(self.layout, box, above, counted=True)
        return [(Step(css),) for css in dict.fromkeys([*widest, tag_of(box), tags_of(box, above), counted])]

    def _by_labels(self, box: Box) -> Iterator[Way]:
        yield from self._by_column(box.element)
        for holder, landing, cue in self.cues(box):
            moves = [""] if holder is landing else _moves(holder, landing)
            for step, xpath, rest in product(self.label_steps(holder), moves, self.within(box, landing)):
                yield Way((replace(step, xpath=xpath), *rest), cue)

    def cues(self, box: Box) -> Iterator[tuple[Box, Box, Cue]]:
        """The nearest labels: the box whose first text each is, and its sibling or itself, whichever holds `box`."""
        seen = set()
        for landing in self.chain(box)[:_LEVELS]:
            if landing.tag in ("body", "head"):
                return
            for holder in _holders(landing):
                begins_value = holder is landing and holder.start >= box.start
                if begins_value and (landing is not box or box.end - box.start < 2):
                    continue  # only a box of several pieces can hold its own label
                if cue := self.cue(holder, box):
                    seen.add(holder.start)
                    if len(seen) > _LABELS:
                        return
                    yield holder, landing, cue

    def cue(self, holder: Box, box: Box) -> Cue | None:
        """A box's first text as the label of another. One that no other page has must stand right at it."""
        if holder.start == holder.end:
            return None
        first = self.scope.view.pieces[holder.start]
        between = self.scope.view.pieces[holder.start + 1 : min(box.start, holder.start + _EARLIER_SIBLINGS)]
        gap = -1 if holder.start > box.start else sum(any(map(str.isalnum, piece.text)) for piece in between)
        if len(first.text) > LONGEST_LABEL or not is_name(first.text):
            return None
        is_unique = self.sample.layout.showing(first.text) == 0
        is_in_menu = first.box.linked and first.box.element.closest(_FRAME) not in (None, box.element.closest(_FRAME))
        return None if (is_unique and gap > 0) or is_in_menu else Cue(first.text, first.box, gap)

    def _label_steps(self, holder: Box) -> Iterator[Step]:
        """Steps that find a box by its text. Where that stands in several places, also by what is around it."""
        text = self.scope.view.pieces[holder.start].text
        css = step_of(self.layout, holder)
        if css == tag_of(holder) and holder.parent and holder.parent is not self._top:
            css = f"{step_of(self.layout, holder.parent)} > {css}"  # every match has its text read
        step = self.told_from_twins(Step(css, opening=text))
        yield step
        if len(self.scope.find((step,))) > 1:
            shares = self.sample.aligned[self.scope].shared[holder.start : holder.end]
            if 1 < len(shares) <= _LABELS and min(shares) > 0:
                yield Step(css, label=collapse(holder.element.text))
            anchors = (name for above in self.chain(holder)[2:] for name in names_of(self.layout, above)[:1])
            yield from (replace(step, css=f"{anchor} {css}") for anchor in islice(anchors, 2))
            yield replace(step, index=0)

    def _told_from_twins(self, step: Step) -> Step:
        """The step, made exact if a page has its label and also one that differs only by case or a final s."""
        text = step.wording
        word = text.rstrip(":： ")
        twins = {word + "s", word + "S", word.removesuffix("s"), word.removesuffix("S"), word.lower(), word.upper()}
        mark = text.removeprefix(word)
        variants = [twin + mark for twin in twins - {word}]
        for scope in self.sample.scopes:
            has_variant = any(map(scope.count if step.name else scope.has_piece, variants))
            if has_variant and text in scope.text:
                labels = {label for label in labels_beside(step, scope) if label_key(label) == label_key(text)}
                if text in labels and len(labels) > 1:
                    return replace(step, exact=True)
        return step

    def outward(self, box: Box) -> Iterator[Way]:
        """From a unit to a box of the page that stands before it."""
        yield from self._by_column(box.element)
        for holder in islice(box.lineage(), _COUNTED_LEVELS):
            inward = [(Step(tag_of(box)),)] if holder is not box else [()]
            for css in dict.fromkeys([*names_of(self.sample.pages, holder)[:2], tag_of(holder)]):
                yield from (Way((Step(above=css), *rest)) for rest in inward)

    def _by_column(self, element: Element) -> Iterator[Way]:
        cell = element.closest("td, th")
        line = cell and cell.parent
        table = line and line.closest("table")
        if not (cell and type(line) is Element and table):
            return
        grid = self.scope.reader.grid(table)
        if (row := grid.row_of.get(line)) is None or cell not in grid.rows[row]:
            return
        column = grid.rows[row].index(cell)
        box_of = self.scope.view.box_of if cell in self.scope.view.box_of else self.scope.page.view.box_of
        inward = self.within(box_of[element], box_of[cell]) if cell in box_of and element in box_of else []
        is_row = self.scope.view.root.tag == "tr" and self.scope.node.closest("table") == table
        if is_row:
            yield from (Way((Step(column=column + 1), *rest)) for rest in inward)
        starts: list[Locator] = [()] if is_row else list(self._table_starts(table, grid.rows[row][: min(column, 2)]))
        for headers, cue in self._headers(grid.above(row, column), is_row=is_row):
            for start in starts:
                yield from (Way((*start, Step(column=headers), *rest), cue) for rest in inward)

    def _headers(self, above: list[Element], *, is_row: bool) -> Iterator[tuple[tuple[str, ...], Cue]]:
        """The nearest header alone, with the one over it, and with all. Plain cells count if other pages have them."""

        def is_template(cell: Element) -> bool:
            share = self.sample.pages.showing(collapse(opening_of(cell)))
            return share > 0 or (share == UNKNOWN and is_row)

        cells = list(filter(_is_header, above)) or list(filter(is_template, above[:2]))
        texts = tuple(text for cell in cells if 0 < len(text := collapse(text_of(cell))) <= LONGEST_LABEL)
        if not texts:
            return
        beside = [cell for cell in children(cells[-1].parent or cells[-1]) if opening_of(cell)]
        is_shared = sum(collapse(text_of(cell)) == texts[-1] for cell in beside) > 1  # by the columns of other groups
        # In a table of names and values, the cell above is another row's, and its neighbour is of the other sort.
        is_alike = _is_header if _is_header(cells[-1]) else is_template
        heads_column = 2 * sum(map(is_alike, beside)) > len(beside)
        cue = Cue(texts[-1], None, gap=0 if heads_column else len(beside))
        for headers in dict.fromkeys([texts[-2:], texts[-2 if is_shared else -1 :], texts]):
            yield headers, cue

    def _table_starts(self, table: Element, first_cells: list[Element | None]) -> Iterator[Locator]:
        """Where a move to a column may start: a row with a name, or the whole table."""
        box_of = self.scope.view.box_of
        if table not in box_of:
            return
        for name in filter(None, (box_of.get(cell) for cell in first_cells if cell)):
            cue = self.cue(name, name)
            if cue and (name.tag == "th" or self.sample.layout.showing(cue.text) > 0 or not _DIGIT.search(cue.text)):
                yield from ((step,) for step in islice(self.label_steps(name), 2))
        yield from (way.locator for way in self.by_markup(box_of[table])[:2])


def counts_siblings(locator: Locator) -> bool:
    return any("-of-type" in step.css for step in locator)


def _is_header(cell: Element) -> bool:
    return cell.tag == "th" or cell.closest("thead") is not None


def _is_last_of_type(box: Box) -> bool:
    return next(each for each in reversed(box.parent.children if box.parent else [box]) if each.tag == box.tag) is box


def _holders(landing: Box) -> Iterator[Box]:
    """Boxes whose first text may name what is in `landing`: itself, those before it, and the one after."""
    yield landing
    before = list(islice(siblings_with_text(landing, -1), _EARLIER_SIBLINGS))
    yield from before[:2]
    yield from islice((box for box in before[2:] if box.tag != landing.tag), 1)
    if not before:
        yield from islice(siblings_with_text(landing, 1), 1)


def siblings(box: Box, direction: Literal[-1, 1]) -> Iterator[Box]:
    """Those before the box, or those after it. The nearest come first."""
    peers = box.parent.children if box.parent else [box]
    places = range(box.place + direction, -1 if direction < 0 else len(peers), direction)
    return (peers[place] for place in places)


def siblings_with_text(box: Box, direction: Literal[-1, 1]) -> Iterator[Box]:
    return (each for each in siblings(box, direction) if each.end > each.start)


def _moves(label: Box, landing: Box) -> list[str]:
    """Relative paths from a label to its sibling `landing`."""
    assert label.parent is not None
    test = f"[{_is_tag(landing)}]"
    if landing.place < label.place:
        return [f"preceding-sibling::*[{label.place - landing.place}]{test}"]
    led = label.parent.children[label.place + 1 : landing.place + 1]
    moves = [f"following-sibling::*[{len(led)}]{test}"]
    if (label.tag, label.classes) != (landing.tag, landing.classes):
        twin = _is_tag(label)
        if any(peer.tag == label.tag for peer in led):
            twin += f" and @class={xpath_string(label.classes)}" if label.classes else " and not(@class)"
        moves.append(f"set:leading(following-sibling::*, following-sibling::*[{twin}][1]){test}")
    return moves


def _is_tag(box: Box) -> str:
    return f"self::{box.tag}" if box.tag.isalnum() and box.tag.isascii() else f"name()={xpath_string(box.tag)}"
