"""From a mention of a value to the texts that hold it: each a locator with a reading, and no cut yet."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, takewhile
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from unrender.induction.fields.chosen import chosen_around
from unrender.induction.fields.keys import KeyFinder
from unrender.induction.fields.locators import (
    LONGEST_LABEL,
    Cue,
    Locators,
    Way,
    counts_siblings,
    siblings,
    siblings_with_text,
)
from unrender.induction.fields.narrowing import can_narrow, narrowed
from unrender.induction.locating.mentions import Mention
from unrender.induction.locating.spelling import stretches
from unrender.layout.selectors import tag_of
from unrender.page.data import ANY
from unrender.page.names import COLONS, Name, names_in
from unrender.page.prices import first_price, offer_at, prices_in, struck_around
from unrender.page.text import BREAKING, fold, has_word
from unrender.page.tree import Element, css_string
from unrender.page.view import Box, Piece
from unrender.template.model import Extent, Locator, Rule, Step
from unrender.template.reading.extents import is_twin

_LEVELS = 7
_LONGEST_CUT_TEXT = 3000
_LONGEST_LIST_TEXT = 30_000
_FEW_BY_LABEL, _FEW_BY_MARKUP, _FEW_BY_POSITION = 3, 4, 2
"""How many ways lead to a box that is less likely to be the right one."""
_WAYS_TO_A_LEAD = 2
_NARROWED_WAYS = 8
_ITEMS = 50
_CHILDREN_SEARCHED = 200
_OTHER_ITEMS = 16
_MOST_MIXED_PIECES = 3000
_OMITTED = 3
_LEAD_LEVELS = 4
_LONGEST_PRICE = 30
_PIECES_NEARBY = 60
_FORWARD: tuple[Extent, ...] = ("tail", "first", "line", "paragraph", "section")


class Route(NamedTuple):
    rule: Rule
    cue: Cue | None
    box: Box
    """The box that is read, or the one whose extent is."""
    growth: int = 0
    """How many times the text has grown on the way up from the mention."""

    @property
    def extent(self) -> Extent | None:
        return self.rule.find[0].extent if self.rule.find else None


def reads_less(reading: Rule, mention: Mention) -> bool:
    """Whether a reading leaves out some of the text in which a mention was found."""
    return reading.read != mention.reading.read or bool(reading.omit)


class Routes:
    def __init__(self, locators: Locators, texts: Sequence[str], *, many: bool) -> None:
        self.locators = locators
        self.scope = locators.scope
        self._page = locators.sample.aligned[self.scope]
        self.texts = texts
        self.many = many
        self._folded_items = set(map(fold, texts[:_ITEMS]))

    def to(self, mention: Mention, *, few: bool = False, plain: bool = False) -> Iterator[Route]:
        """With `plain`, only those that read no more than they must, and no less than all of it.

        With `few`, only a few ways to the mention's own box.
        """
        box = mention.box
        if not mention.outside and (chosen := self._to_chosen(mention)):
            yield from chosen
            if not self.many:  # by its place, it would be the same option on every page
                return
        if mention.trail and not mention.outside:
            yield from self._into_data(mention)
            return
        if mention.outside or not mention.shown:
            ways = list(self.locators.outward(box)) if mention.outside else self.locators.to(box)
            ways = _few(ways) if few or box.tag in ("meta", "script", "title") else ways
            yield from (Route(replace(mention.reading, find=way.locator), way.cue, box) for way in ways)
            return
        by_extents = [] if few else list(self._by_extents(mention, plain=plain))
        # Each of very many fields in one text would have it all read, where a label leads to less.
        if not (plain and by_extents and self._has_much_more(box.start, box.end, mention)):
            yield from self._to_boxes(mention, few=few, plain=plain)
        yield from by_extents

    def _to_boxes(self, mention: Mention, *, few: bool, plain: bool) -> Iterator[Route]:
        plain_growth = 1 if self.many and not mention.whole else 0  # a list that is cut from a text may go on
        for box, growth in islice(self._enclosing(mention), 1 if few else None):
            if plain and growth > plain_growth:
                return
            ways = self._ways(box, few=few or growth > 0)
            is_filled = (box.start, box.end) == (mention.start, mention.end)
            for reading in islice(self._readings(box, mention), 1 if plain and (is_filled or growth) else None):
                for way in ways:
                    yield Route(replace(reading, find=way.locator), self._cue_of(way, box, mention), box, growth)
                ways = _few(ways)

    def _by_extents(self, mention: Mention, *, plain: bool) -> Iterator[Route]:
        for piece in self.scope.view.pieces[max(mention.start - 1, 0) : mention.start + 1]:
            yield from self._from_names(piece, mention)
        if not (plain and self._has_much_more(mention.start, mention.end, mention)):
            yield from self._from_lead(mention)
        if not plain:
            yield from self._from_next_label(mention)

    def _has_much_more(self, start: int, end: int, mention: Mention) -> bool:
        """Whether the pieces from `start` up to `end` hold far more than the value. A list may be of any length."""
        return not self.many and self._page.size(start, end) > len(mention.spelling) + _LONGEST_CUT_TEXT

    def _cue_of(self, way: Way, box: Box, mention: Mention) -> Cue | None:
        """A label that opens a box need not stand at the mention in it: other texts, and labels, may come between."""
        cue = way.cue
        if cue is None or cue.box is None or not box.start == cue.box.start < mention.start:
            return cue
        pieces = self.scope.view.pieces
        between = pieces[box.start + 1 : min(mention.start, box.start + _PIECES_NEARBY)]
        lead = fold(pieces[mention.start].text).partition(mention.spelling)[0]
        return cue._replace(gap=sum(bool(has_word(piece.text)) for piece in between) + lead.endswith(COLONS))

    def _to_chosen(self, mention: Mention) -> list[Route]:
        """To whichever is chosen among the options, if the mention stands in the one that is."""
        if (found := chosen_around(mention.box)) is None:
            return []
        group, inward = found
        ways = self.locators.to(group)
        return [Route(replace(mention.reading, find=way.locator + inward), way.cue, mention.box) for way in ways]

    def _into_data(self, mention: Mention) -> Iterator[Route]:
        box, reading = mention.box, mention.reading
        ways = ways_to_data(self.locators, box)
        finder = key_finder(self.locators, ways[-1].locator, box, reading)
        trail = mention.trail
        choices = [finder.to_all(trail), finder.through(trail)] if self.many else [finder.to_one(trail)]
        for keys in dict.fromkeys(choices):
            yield from (Route(replace(reading, find=way.locator, json=keys or (ANY,)), way.cue, box) for way in ways)

    def _reading(self, box: Box, mention: Mention) -> Rule:
        """A price that is not struck is the one to pay, also on the pages where a former one stands beside it."""
        if self.many or len(mention.spelling) > _LONGEST_PRICE or not any(map(str.isdigit, mention.spelling)):
            return mention.reading
        prices = prices_in(self.scope.view.text(max(mention.start - 1, 0), mention.end + 1))
        if not any(mention.spelling in fold(price) for price in prices) or struck_around(mention.box.element):
            return mention.reading
        offer = offer_at(box.element)
        return replace(mention.reading, to_pay=not offer or mention.spelling in fold(first_price(offer)))

    def _enclosing(self, mention: Mention) -> Iterator[tuple[Box, int]]:
        """The mention's box, those that only wrap it, and the next that hold more. Other pages may lack any."""
        growth, below = 0, mention.box
        most_growth, longest = (2, _LONGEST_LIST_TEXT) if self.many else (1, _LONGEST_CUT_TEXT)
        for box in islice(mention.box.lineage(), _LEVELS):
            has_grown = (box.start, box.end) != (below.start, below.end)
            growth += has_grown
            is_too_wide = box.tag in ("body", "html") or self._page.size(box.start, box.end) > longest
            if growth > most_growth or (growth and is_too_wide) or box.tag == "head":
                return
            if box is mention.box or has_grown or box.classes or box is box.outermost():
                yield box, growth
            below = box

    def _ways(self, box: Box, *, few: bool) -> list[Way]:
        ways = _few(self.locators.to(box)) if few or box.tag == "title" else self.locators.to(box)
        if self.many:
            mixed = self._mixed(box)
            wide = dict.fromkeys([*_few(ways), *self.locators.by_markup(box)[:_NARROWED_WAYS], *mixed])
            ways += mixed + [narrower for way in wide for narrower in self._narrowed(way)]
        return ways

    def _readings(self, box: Box, mention: Mention) -> Iterator[Rule]:
        """All the text, and then less: without the children's, up to the first child's, without some children."""
        whole = self._reading(box, mention)
        yield whole
        if self.scope.view.pieces[mention.start].box is box:
            yield replace(whole, read="own")
            if box.start == mention.start:
                yield replace(whole, read="leading")
        beside = [child for child in box.children if child.end <= mention.start or child.start >= mention.end]
        tags = sorted({tag_of(child) for child in beside if child.end > child.start})
        if box is mention.box and mention.whole and 0 < len(tags) <= _OMITTED:
            yield replace(whole, omit=", ".join(f":scope > {tag}" for tag in tags))

    def _item_boxes(self, parent: Box) -> list[Box]:
        """The children that hold the list's items."""
        text_of = self.scope.haystack.text_of
        return [child for child in parent.children[:_CHILDREN_SEARCHED] if text_of(child) in self._folded_items]

    def _mixed(self, box: Box) -> list[Way]:
        """Ways to a box and its siblings of other tags, such as an article's paragraphs and headings."""
        if box.parent is None or box.parent.end - box.parent.start > _MOST_MIXED_PIECES:
            return []
        tags = sorted(set(map(tag_of, self._item_boxes(box.parent))))
        children = [":scope > *", *([f":scope > :is({', '.join(tags)})"] if len(tags) > 1 else [])]
        parents = _few(self.locators.to(box.parent)) if tags else []
        return [Way((*way.locator, Step(css)), way.cue) for way in parents for css in children]

    def _narrowed(self, way: Way) -> Iterator[Way]:
        """The way less what it finds between and after the example's items."""
        if not can_narrow(way.locator) or len(self.texts) > _ITEMS:
            return
        found = self.scope.find(way.locator)
        boxes = list(filter(None, map(self.scope.view.box_of.get, found[: len(self.texts) + _OTHER_ITEMS])))
        items = [box for box in boxes if self.scope.haystack.text_of(box) in self._folded_items]
        others = [box for box in boxes if box.end > box.start and box not in items]
        if len(items) >= len(self.texts) and others:
            yield from (Way(locator, way.cue) for locator in narrowed(way.locator, items, others))

    def _from_lead(self, mention: Mention) -> Iterator[Route]:
        """From the element before the mention."""
        if (lead := self._lead(mention)) is None:
            return
        cue = self.locators.cue(lead, lead)
        is_label = not any(map(str.isalnum, self.scope.view.text(lead.start + 1, mention.start)))
        labelled = [Way((step,), cue) for step in self.locators.label_steps(lead)] if cue and is_label else []
        alone = [way for way in self.locators.by_markup(lead) if len(self.scope.find(way.locator)) == 1]
        extents = self._extents_of_element(lead, mention, is_label=bool(labelled))
        if lead.tag in ("td", "th") and lead.place == 0:
            extents.append("rows")
        for way in labelled[:_WAYS_TO_A_LEAD] + alone[:1]:
            if way.locator and way.locator[-1].index is None:
                for extent in extents:
                    yield from self._extended(replace(way.locator[-1], extent=extent), way.cue, lead, mention)

    def _extents_of_element(self, lead: Box, mention: Mention, *, is_label: bool) -> list[Extent]:
        """Those that end soon after the mention. Else each of very many fields would copy all the later ones."""
        limit = mention.end + _PIECES_NEARBY
        if lead.parent is None or lead.parent.end <= limit:
            return list(_FORWARD)
        near = list(takewhile(lambda box: box.start <= limit, siblings(lead, 1)))
        has_twin = any(box.end > box.start and is_twin(box.element, lead.element) for box in near)
        if self.many and is_label and not has_twin:  # a list may be of any length
            return list(_FORWARD)
        breaks = [box for box in near if box.tag in BREAKING]
        has_blank_line = len({box.start for box in breaks}) < len(breaks)
        ends_soon = {
            "tail": has_twin or bool(breaks),
            "first": True,
            "line": bool(breaks),
            "paragraph": has_twin or has_blank_line or any(box.tag != "br" for box in breaks),
            "section": has_twin,
        }
        return [extent for extent in _FORWARD if ends_soon[extent]]

    def _extents_of_name(self, mention: Mention) -> list[Extent]:
        """All end at the next name, except for the line."""
        pieces = self.scope.view.pieces
        far = mention.end + _PIECES_NEARBY
        has_many_pieces = far < len(pieces) and pieces[far].line == pieces[mention.end - 1].line
        is_long = has_many_pieces or self._has_much_more(mention.start, mention.end, mention)
        return [extent for extent in _FORWARD if extent != "line" or not is_long]

    def _from_next_label(self, mention: Mention) -> Iterator[Route]:
        """Whatever stands before a fixed text, such as a price of any markup before "incl. VAT"."""
        box = mention.box.outermost()
        if box.start != mention.start:
            return
        for after in islice(siblings_with_text(box, 1), 1):
            cue = self.locators.cue(after, box)
            for step in self.locators.label_steps(after)[:1] if cue else ():
                yield from self._extended(replace(step, extent="previous"), cue, after, mention)

    def _lead(self, mention: Mention) -> Box | None:
        """The nearest element with text that is a sibling of the mention, or of a box around it."""
        first = self.scope.view.pieces[mention.start]
        earlier = (child for child in reversed(first.box.children) if child.start < child.end <= first.index)
        if own := next(earlier, None):
            return own
        around = self.locators.chain(first.box)[:_LEAD_LEVELS]
        return next((sibling for box in around for sibling in siblings_with_text(box, -1)), None)

    def _from_names(self, piece: Piece, mention: Mention) -> Iterator[Route]:
        """From a name in the mention's first piece, or in the one before."""
        if piece.index == mention.start:
            value_start = next((start for start, _ in stretches(piece.text, mention.spelling)), 0)
        elif piece.box.end > mention.start:
            value_start = len(piece.text)
        else:  # its element is the label
            return
        names = _last_names(piece.text, value_start)
        for way in self.locators.by_markup(piece.box)[:_WAYS_TO_A_LEAD] if names else ():
            step = way.locator[-1] if way.locator else Step()
            for name in names if step.index is None else ():
                cue = Cue(piece.text[name.start : name.end].strip(), piece.box)
                named = self.locators.told_from_twins(replace(step, name=name.text))
                for extent in self._extents_of_name(mention):
                    yield from self._extended(replace(named, extent=extent), cue, piece.box, mention)

    def _extended(self, step: Step, cue: Cue | None, lead: Box, mention: Mention) -> Iterator[Route]:
        yield Route(replace(self._reading(mention.box, mention), find=(step,)), cue, lead)
        if self.many and mention.whole and not mention.box.holds(lead):  # items of their own, after a label in a text
            yield Route(replace(mention.reading, find=(step, Step(tag_of(mention.box)))), cue, lead)


def _last_names(text: str, place: int) -> list[Name]:
    """The names in a text that end the nearest before a place. Several may, which reach back more or less far."""
    names = _names_by_end(text)
    end = bisect_right(names, place, key=attrgetter("end"))
    return names[bisect_left(names, names[end - 1].end, key=attrgetter("end")) : end] if end else []


@lru_cache(maxsize=256)
def _names_by_end(text: str) -> list[Name]:
    return sorted((name for name in names_in(text) if len(name.text) <= LONGEST_LABEL), key=attrgetter("end"))


def ways_to_data(locators: Locators, box: Box) -> list[Way]:
    """The widest comes last. The keys tell a script from the others, whose number may be any."""
    if box.tag != "script" or box.parent is None:
        return _few(locators.to(box))
    return [Way((Step(css),)) for css in script_css(box.element)]


def script_css(script: Element) -> list[str]:
    names = [f"script[{key}={css_string(value)}]" for key in ("id", "type") if (value := script.attr(key))]
    return names if "json" in (script.attr("type") or "") else [*names, "script"]


def key_finder(locators: Locators, locator: Locator, box: Box, reading: Rule) -> KeyFinder:
    """For the data that a reading reads in a box, and the like data that a locator finds on the other scopes."""
    others = [
        tuple(filter(None, (scope.reader.json_for(reading.json, e, reading.attribute) for e in scope.find(locator))))
        for scope in locators.sample.scopes
        if scope is not locators.scope
    ]
    return KeyFinder(locators.scope.reader.json(box.element, reading.attribute), others)


def _few(ways: list[Way]) -> list[Way]:
    """The first ways by a label, the first by markup, and the most exact."""
    first_of_label = {way.locator[0]: way for way in reversed(ways) if way.cue}
    labelled = list(reversed(first_of_label.values()))
    others = [way for way in ways if not way.cue]
    counted = [way for way in others if counts_siblings(way.locator)]
    return list(dict.fromkeys([*labelled[:_FEW_BY_LABEL], *others[:_FEW_BY_MARKUP], *counted[:_FEW_BY_POSITION]]))
