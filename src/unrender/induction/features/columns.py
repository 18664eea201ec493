"""Features of a column: whether it holds one value in each record, all of that value, and nothing else."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, groupby
from math import log1p
from operator import attrgetter
from statistics import fmean

from unrender.induction.features.excerpts import excerpt_features
from unrender.induction.features.measures import agreement, averaged
from unrender.induction.features.place import Places
from unrender.induction.untaught.characters import Characters, bits_at, bits_of, compact, first_of, has_bit, starts_of
from unrender.induction.untaught.cuts import WORD
from unrender.induction.untaught.excerpts import Excerpt, Place
from unrender.induction.untaught.labels import LabelCandidate
from unrender.induction.untaught.parts import values_in
from unrender.layout import UNKNOWN, AlignedPage
from unrender.page.text import shape
from unrender.page.view import Box
from unrender.sampling import spread
from unrender.template.model import Cut

_RECORDS = 6
"""A column's characters are looked at in so many of the records."""
_LONGEST_PARTED = 300
"""A longer piece of text is running text, in which nothing is fixed."""
_FIXED = 0.8
"""A word is fixed if more than this share of the records have it at one path."""
_PLAIN_KINDS = ("measure", "code", "count")
"""Such a value may be a part of another, as a number is of a date."""
_TOKENS = re.compile(rf"\d++|{WORD}|\S").findall

Token = tuple[int, str]
"""A word, a number or a sign, after the path of the element in which it stands."""


class Anatomy:
    """What each character of one record is. Each attribute is a set of characters, with a bit for each."""

    def __init__(self, page: AlignedPage, tokens: list[Token], fixed: set[Token]) -> None:
        """`tokens` make up all of its text. `fixed` has those that most records have."""
        pieces = page.view.pieces
        self.characters = characters = Characters(page)
        offsets = characters.offsets
        self.fixed = bits_of(((path, text) in fixed, len(text)) for path, text in tokens)
        self.signs = bits_of((not text[0].isalnum(), len(text)) for _, text in tokens)
        self.piece_starts = sum({1 << offset for offset in offsets})
        self.line_starts = 1 << offsets[-1]
        self.word_starts = self.piece_starts
        self.labels = 0
        self.in_values = 0
        """Those of a date, a price or the like, but for its first."""
        self.values: set[int] = set()
        """Each of those values, whole."""
        for _, group in groupby(pieces, attrgetter("line")):
            line = list(group)
            offset = offsets[line[0].index]
            self.line_starts |= 1 << offset
            if len(text := page.view.text(line[0].index, line[-1].index + 1)) <= _LONGEST_PARTED:
                self._add_line(text, offset)

    def _add_line(self, text: str, offset: int) -> None:
        self.word_starts |= sum(1 << at for at in accumulate(map(len, text.split()), initial=offset))
        for kind, value in values_in(text):
            start = offset + len(compact(text[: value.start()]))
            end = start + len(compact(value[0]))
            if kind in _PLAIN_KINDS and has_bit(self.in_values, start):
                continue  # it is a part of a date or the like
            self.values.add(bits_at(range(start, end)))
            if kind != "measure":  # its unit may be a fixed word
                self.in_values |= bits_at(range(start + 1, end))
            if kind not in _PLAIN_KINDS:
                self.fixed &= ~bits_at(range(start, end))

    @property
    def ignorable(self) -> int:
        """The characters that no column need hold."""
        return self.fixed | self.signs | self.labels


def anatomies(pages: Sequence[AlignedPage], labels: Iterable[LabelCandidate]) -> dict[AlignedPage, Anatomy]:
    tokens = {page: _tokens(page) for page in pages}
    paths: Counter[int] = Counter()
    uses: Counter[Token] = Counter()
    for page in pages:
        paths.update({page.paths[piece.box.index] for piece in page.view.pieces})
        uses.update(set(tokens[page]))
    common = ((path, token) for (path, token), count in uses.items() if count > _FIXED * paths[path] + 1)
    # A number that most records have is a value all the same, unless it stands by itself in all, as on a button.
    fixed = {(path, token) for path, token in common if not token.isdigit() or pages[0].layout.showing(token) == 1}
    found = {page: Anatomy(page, tokens[page], fixed) for page in pages}
    for label in labels:
        if label.form.mark != "bracket":  # brackets as often hold a value
            for each in label.firsts:
                anatomy = found[each.page]
                anatomy.labels |= bits_at(
                    *anatomy.characters.of_texts([label.name], Place(each.box, each.start, each.end))
                )
    return found


def _tokens(page: AlignedPage) -> list[Token]:
    return [
        (page.paths[piece.box.index], text)
        for piece in page.view.pieces
        for text in (_TOKENS(piece.text) if len(piece.text) <= _LONGEST_PARTED else [compact(piece.text)])
    ]


def bits_in(excerpt: Excerpt, records: Mapping[AlignedPage, Anatomy]) -> dict[AlignedPage, int]:
    """The characters that it holds in each record."""
    return {
        page: bits_at(*records[page].characters.of_texts(texts, excerpt.places[page], records[page].in_values))
        for page, texts in excerpt.texts.items()
    }


def column_features(
    held: Mapping[Excerpt, Mapping[AlignedPage, int]],
    records: Mapping[AlignedPage, Anatomy],
    places: Mapping[AlignedPage, Places],
) -> list[dict[str, float]]:
    """`held` has each excerpt with its `bits_in`."""
    found = []
    alike: dict[tuple[AlignedPage, int], list[Excerpt]] = defaultdict(list)
    for excerpt, bits in held.items():
        for each in bits.items():
            alike[each].append(excerpt)
    for excerpt, bits in held.items():
        some = spread(list(bits), _RECORDS)
        means = averaged([_in_record(records[page], bits[page], excerpt.places[page]) for page in some])
        rivals = [held[other] for other in alike[some[0], bits[some[0]]] if other is not excerpt]
        general = excerpt_features(excerpt, len(records), places)
        found.append(general | means | _across_records(excerpt, bits, records) | _among_rivals(bits, rivals))
    return found


def _in_record(record: Anatomy, bits: int, place: Place) -> dict[str, float]:
    first = first_of(bits)
    after = 1 << bits.bit_length()
    last = after >> 1
    size = bits.bit_count() or 1
    inner = bits & ~first
    fixed_words = record.fixed & ~record.signs
    unfixed = bits & ~record.fixed & ~record.labels
    varying = bits & ~record.ignorable
    rest = bits_at(record.characters.of_pieces(place.start, place.end)) & ~bits
    return {
        "starts_piece": bool(first & record.piece_starts),  # it starts where a piece of text does
        "ends_piece": bool(after & record.piece_starts),  # or ends so
        "opens_line": bool(first & record.line_starts),  # likewise for a line
        "closes_line": bool(after & record.line_starts),  # likewise
        "starts_word": bool(first & record.word_starts),  # and for a word
        "ends_word": bool(after & record.word_starts),  # likewise
        "starts_fixed_word": bool(first & fixed_words),  # that most records have there
        "ends_fixed_word": bool(last & fixed_words),  # likewise
        "starts_fixed_sign": bool(first & record.fixed & record.signs),  # such as a bracket
        "ends_fixed_sign": bool(last & record.fixed & record.signs),  # likewise
        "starts_sign": bool(first & record.signs),  # fixed or not
        "ends_sign": bool(last & record.signs),  # likewise
        "after_fixed": bool(first >> 1 & record.fixed),  # the character before it is fixed
        "before_fixed": bool(after & record.fixed),  # or the one after it
        "before_fixed_word": bool(after & fixed_words),  # as a number is before its unit
        "after_label": bool((first >> 1 | first >> 2) & record.labels),  # with or without a colon between
        "in_label": (bits & record.labels).bit_count() / size,  # share of it that is a label
        "fixed_words": (bits & fixed_words).bit_count() / size,  # share of it that they are
        "fixed_signs": min((inner & ~last & record.fixed & record.signs).bit_count(), 6),  # within it
        "varying": varying.bit_count() / size,  # share of it that is no label, sign or fixed word
        "stretches": log1p(starts_of(unfixed).bit_count()),  # between those
        "inner_pieces": log1p((inner & record.piece_starts).bit_count()),  # pieces that start within it
        "inner_lines": log1p((inner & record.line_starts).bit_count()),  # or lines
        "gaps": starts_of(bits).bit_count() - 1,  # where it leaves text out
        "one_value": bits in record.values,  # it is a date, a price or the like
        "starts_in_value": bool(first & record.in_values),  # it cuts one apart
        "ends_in_value": bool(after & record.in_values),  # likewise
        "in_values": (bits & record.in_values).bit_count() / size,  # share of it that such values are
        "value_count": min((bits & starts_of(record.in_values)).bit_count(), 6),  # in it
        "rest_varying": log1p((rest & ~record.ignorable).bit_count()),  # characters that it leaves at its place
        "rest_fixed": log1p((rest & record.ignorable).bit_count()),  # likewise
        "rest_in_values": (rest & record.in_values).bit_count() / (rest.bit_count() or 1),  # share of those
        "of_record": size / (record.characters.offsets[-1] or 1),  # its share of the record's text
    }


def _across_records(
    excerpt: Excerpt, bits: Mapping[AlignedPage, int], records: Mapping[AlignedPage, Anatomy]
) -> dict[str, float]:
    """Where optional parts shift a place, its records disagree."""
    places = [(page, excerpt.places[page]) for page in bits]
    firsts = [page.view.pieces[place.start] for page, place in places]
    parents = [place.box.outermost().parent or place.box for _, place in places]
    leads = [page.view.text(place.start - 1, place.start) if place.start else "" for page, place in places]
    texts = [texts[0] for texts in excerpt.texts.values()]
    cut = excerpt.rule.cut or Cut()
    delimiter = (cut.after or cut.starts or cut.split) + (cut.until or cut.before or cut.trim)
    wholes = [page.view.text(place.start, place.end) for page, place in places]
    delimiters = list(filter(None, (cut.starts, cut.after, cut.before, cut.until, cut.trim, cut.split)))
    delimiter_counts = (tuple(map(whole.count, delimiters)) for whole in wholes)
    one_value = fmean([bits[page] in records[page].values for page in bits])
    return {
        "records": len(records),  # in the sample
        "same_path": agreement(page.paths[place.box.index] for page, place in places),  # of its element
        "same_classes": agreement(place.box.classes for _, place in places),  # likewise
        "same_first_element": agreement((piece.box.tag, piece.box.classes) for piece in firsts),  # of its first piece
        "same_icon": agreement(_icon(place.box) for _, place in places),  # that opens its element
        "same_lead": agreement(leads),  # the piece before it
        "same_pieces": agreement(place.end - place.start for _, place in places),  # in number
        "same_lines": agreement(whole.count("\n") for whole in wholes),  # at its place, in number
        "same_parent_pieces": agreement(parent.end - parent.start for parent in parents),  # and around it
        "same_shape": agreement(shape(text[:12])[:4] for text in texts),  # at the start
        "same_digits": agreement(any(map(str.isdigit, text[:20])) for text in texts),  # all have some, or none
        "same_signs": agreement((bits[page] & records[page].signs).bit_count() for page in bits),  # in number
        "repeated_items": fmean([len(set(each)) < len(each) for each in excerpt.texts.values()]),  # share of records
        "same_text": agreement(texts),  # as a button has
        "sometimes_a_value": min(one_value, 1 - one_value),  # in some records, and not in others
        "in_link": fmean([piece.box.linked for piece in firsts]),  # share of the records
        "in_hidden": fmean([piece.box.hidden for piece in firsts]),  # likewise
        "of_slot": len(bits) / len(excerpt.slot) if excerpt.slot else UNKNOWN,  # where its cut finds anything
        "uncut": fmean([len(text) == len(whole) for text, whole in zip(texts, wholes, strict=True)]),  # all of it
        "path_counts": len({page.path_uses[page.paths[place.box.index]] for page, place in places}),  # that occur
        "path_rank": fmean([page.path_ranks[place.box.index] for page, place in places]),  # earlier like elements
        "place_length": log1p(fmean(map(len, wholes))),  # of all the text at its place
        "same_delimiters": agreement(delimiter_counts) if delimiter else UNKNOWN,  # in number
        "delimiter_length": min(len(delimiter), 12),  # of the texts at which it is cut
        "delimiter_word": any(map(str.isalpha, delimiter)),  # they have letters
        "delimiter_comma": delimiter.strip() in (",", "、", ".", "。", "・"),  # as within a value
        "first_of_many": fmean([len(boxes) > 1 for boxes in excerpt.slot.values()]) if excerpt.slot else 0,  # boxes
    }


def _icon(box: Box) -> tuple[str | None, ...]:
    outer = box.outermost()
    return outer.element.attr("title"), *(icon.classes for icon in outer.children[:1] if icon.start == icon.end)


def _among_rivals(bits: Mapping[AlignedPage, int], rivals: Sequence[Mapping[AlignedPage, int]]) -> dict[str, float]:
    """`rivals` read the same as it in one record at least."""
    fuller = [len(other) for other in rivals if bits.items() <= other.items()]
    emptier = [len(other) for other in rivals if other.items() <= bits.items()]
    return {
        "of_fuller": len(bits) / max(fuller, default=len(bits)),  # a rival reads the same, and in more records
        "emptier": max(emptier, default=0) / len(bits),  # or in fewer
        "rivals": log1p(len(rivals)),  # how many there are
    }
