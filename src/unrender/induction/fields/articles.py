"""Rules for a running text: they find the sections that hold its paragraphs, and leave out what is not of it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, takewhile

from msgspec.structs import replace

from unrender.induction.fields.locators import Locators, siblings_with_text
from unrender.induction.fields.narrowing import can_narrow, plainness, traits, with_condition
from unrender.induction.locating.passages import ASIDES, is_advertisement, is_aside
from unrender.induction.locating.scopes import Scope
from unrender.layout import AlignedPage
from unrender.layout.selectors import step_of, tag_of
from unrender.page.names import names_in
from unrender.page.prose import SENTENCE_ENDS, is_teaser
from unrender.page.text import BREAKING, HEADINGS, fold
from unrender.page.view import Box, Piece
from unrender.template.model import Locator, Reading, Rule, Step

_PARAGRAPHS = HEADINGS | {"p", "ul", "ol", "li", "blockquote", "pre"}
_CONTENT = "h2, h3, h4, pre, table, blockquote"
_LEVELS = 3
_FIXED = 0.3
"""A block that this share of the other pages has too is the site's, not the article's."""
_LONGEST_SKIP = 60
_COST_OF_A_STRAY = 2
"""In sections that are rightly found."""


class Article:
    """One example's running text."""

    def __init__(self, locators: Locators, pieces: Sequence[Piece]) -> None:
        self.locators = locators
        self.sample = locators.sample
        self.scope = locators.scope
        self.pieces = pieces
        self._spelling = fold("".join(piece.text for piece in pieces))
        self._kept = {box for piece in pieces for box in piece.box.lineage()}
        self._blocks = _outermost([_block_of(piece.box) for piece in pieces])

    def rule(self) -> Rule | None:
        """A line that is skipped by words that no other page has may well stand there in other words."""
        rules = filter(None, self._rules())
        return next((rule for rule in rules if all(self.sample.holding(text) != 0 for text in rule.skip)), None)

    def _rules(self) -> Iterator[Rule | None]:
        """From a heading, from the paragraphs' parents or wider boxes, and from the paragraphs themselves."""
        yield self._from_heading()
        sections = self.sections
        for _ in range(_LEVELS):
            yield self.from_sections(sections)
            sections = _outermost([box.parent or box for box in sections])
        yield self.from_sections(self._blocks)

    @property
    def sections(self) -> list[Box]:
        return _outermost([next((b for b in box.lineage() if b.tag not in _PARAGRAPHS), box) for box in self._blocks])

    def rule_for_all_of_a_kind(self, locator: Locator | None) -> Rule | None:
        """For a text with nothing left out of it. One block may be one field among the others in its section."""
        is_all = all(is_aside(box) or is_teaser(box.element) for box in self._left_out(self.sections))
        return self.from_sections(self.sections if is_all or len(self._blocks) > 1 else self._blocks, locator)

    def from_sections(self, sections: list[Box], locator: Locator | None = None) -> Rule | None:
        if any(box.tag in ("html", "head") for box in sections):
            return None
        left_out = self._left_out(sections)
        reading = self._reading(left_out)
        locators = dict.fromkeys(self._locators(sections)) if locator is None else [locator]
        giving = [rule for each in locators if self._gives(rule := replace(reading, find=each))]
        best = max(giving, key=lambda rule: self._merit(rule, sections), default=None)
        return best and self._without_elsewhere(best, _is_stray if self._is_selective(left_out) else _is_advertisement)

    def _from_heading(self) -> Rule | None:
        """Where the text shares its box with others, each under a heading."""
        first = self._blocks[0]
        heading = next((box for box in siblings_with_text(first, -1) if box.tag in HEADINGS), None)
        if heading is None or self.sample.layout.showing(self.scope.view.text_of(heading)) == 0:
            return None
        later = takewhile(lambda box: box.tag != heading.tag, siblings_with_text(heading, 1))
        section = list(later)
        if len(section) == len(list(siblings_with_text(heading, 1))):
            return None
        reading = self._reading(self._left_out(section))
        rules = (replace(reading, find=(replace(s, extent="section"),)) for s in self.locators.label_steps(heading))
        return next(filter(self._gives, rules), None)

    def _left_out(self, boxes: list[Box]) -> list[Box]:
        """The outermost of the boxes, and of those in them, that have text and none of the article's."""
        found, pending = [], boxes[::-1]
        while pending:
            box = pending.pop()
            if box in self._kept:
                pending += reversed(box.children)
            elif box.end > box.start:
                found.append(box)
        return found

    def _is_selective(self, left_out: list[Box]) -> bool:
        """Whether the example leaves out any aside. If it does not, nothing shows that they are unwanted."""
        start, end = self.pieces[0].index, self.pieces[-1].index
        return any(start < box.start < end or is_aside(box) or is_teaser(box.element) for box in left_out)

    def _reading(self, left_out: list[Box]) -> Rule:
        """Each box is left out by its markup, as a teaser, or by its first words."""
        omit = [css for css in ASIDES.split(", ") if self._is_foreign(css)] if self._is_selective(left_out) else []
        keeps_teasers = any(is_teaser(box.element) for box in self._kept if box.start >= self.pieces[0].index)
        read: Reading = "text"
        skip = []
        for box in left_out:
            if omit and box.element.matches(", ".join(omit)):
                continue
            if is_teaser(box.element) and not keeps_teasers:
                read = "prose"
            elif css := self._telling(box):
                omit.append(css)
            else:
                skip.append(_opening(self.scope.view.text_of(box)))
        return Rule(read=read, omit=", ".join(omit), skip=tuple(dict.fromkeys(skip)), joined=True)

    def _is_foreign(self, css: str) -> bool:
        """Whether no part of the example's text stands in a match."""
        return not any(box.element.matches(css) for box in self._kept if not box.holds(self._blocks[0].parent or box))

    def _telling(self, box: Box) -> str:
        """CSS for a box and its like. One that is a plain paragraph needs more than the tags in it to tell it."""
        tag = tag_of(box)
        own = [trait for trait in sorted(traits(box), key=plainness) if trait[0] != ":" or _is_telling(trait, box)]
        choices = [step_of(self.sample.layout, box) if box.classes else "", *(tag + trait for trait in own)]
        return next(filter(self._is_foreign, filter(None, [*choices, "" if box.tag == "p" else tag])), "")

    def _locators(self, sections: list[Box]) -> Iterator[Locator]:
        layout = self.sample.layout
        block = next((box for box in self._blocks if box.parent is sections[0]), None)
        for way in [*self.locators.by_markup(sections[0]), *self.locators.by_labels(sections[0])]:
            yield way.locator
            if block and can_narrow(way.locator):
                yield with_condition(way.locator, f":has(> {step_of(layout, block)})")
        kinds = dict.fromkeys(step_of(layout, box) for box in sections)
        around = next(box for box in sections[0].lineage() if box.holds(sections[-1]))
        for way in islice(self.locators.by_markup(around), _LEVELS) if len(sections) > 1 else ():
            yield (*way.locator, Step(f":is({', '.join(kinds)})"))

    def _gives(self, rule: Rule) -> bool:
        given = self.scope.reader.value(rule, self.scope.node) or ""
        return fold(given) == self._spelling

    def _boxes(self, rule: Rule, scope: Scope) -> list[Box]:
        boxes = filter(None, map(scope.view.box_of.get, scope.find(rule.find)))
        return [box for box in boxes if box.end > box.start]

    def _merit(self, rule: Rule, sections: list[Box]) -> tuple[int, int]:
        """The pages on which it finds any section, then those at the paths of the example's, less the others."""
        paths = {self.sample.aligned[self.scope].paths[box.index] for box in sections}
        pages = total = 0
        for scope, page in self.sample.aligned.items():
            boxes = self._boxes(rule, scope)
            alike = sum(page.paths[box.index] in paths for box in boxes)
            pages += bool(alike or len(boxes) == 1)
            total += alike - _COST_OF_A_STRAY * (len(boxes) - alike)
        return pages, total

    def _without_elsewhere(self, rule: Rule, is_unwanted: Callable[[Box, AlignedPage], bool]) -> Rule:
        """Other pages show kinds of blocks that the example has none of."""
        omit = dict.fromkeys(filter(None, [rule.omit]))
        for scope, page in self.sample.aligned.items():
            for box in (child for section in self._boxes(rule, scope) for child in section.children):
                if box.end == box.start or box.tag not in BREAKING or box.element.matches(", ".join(omit) or "html"):
                    continue
                if is_unwanted(box, page) and (css := self._telling(box)):
                    omit[css] = None
        return replace(rule, omit=", ".join(omit))


def _is_advertisement(box: Box, page: AlignedPage) -> bool:
    """Whether a block is marked as one, or is no paragraph and has only the site's own words."""
    return is_advertisement(box) or (box.tag not in _PARAGRAPHS and page.fixed(box.start, box.end) > _FIXED)


def _is_stray(box: Box, page: AlignedPage) -> bool:
    """Whether a block among the paragraphs is marked as an aside, or has only a caption or the site's own words."""
    if is_aside(box):
        return True
    if box.tag in _PARAGRAPHS or box.element.select_one(_CONTENT) is not None or box.tag == "table":
        return False
    text = page.view.text_of(box)
    is_caption = len(text) <= _LONGEST_SKIP and not text.endswith(SENTENCE_ENDS)
    has_image = box.end - box.start <= 2 and box.element.select_one("img") is not None
    return has_image or (is_caption and bool(box.classes)) or page.fixed(box.start, box.end) > _FIXED


def _block_of(box: Box) -> Box:
    return next((above for above in box.lineage() if above.tag in BREAKING or above.parent is None), box)


def _outermost(boxes: list[Box]) -> list[Box]:
    distinct = dict.fromkeys(boxes)
    return [box for box in distinct if not any(above in distinct for above in islice(box.lineage(), 1, None))]


def _is_telling(trait: str, box: Box) -> bool:
    return "nth-" not in trait and (box.tag != "p" or "." in trait or trait.endswith(" img)"))


def _opening(text: str) -> str:
    """The name with which a line starts, such as "Related:", or else all of it."""
    line = text.partition("\n")[0]
    name = next((name for name in names_in(line[:_LONGEST_SKIP]) if not name.start and name.mark != "none"), None)
    return line[: name.end].strip() if name else line
