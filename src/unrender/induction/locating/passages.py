"""Where a running text stands on a page: its paragraphs, less the captions and advertisements between them."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from unrender.induction.locating.mentions import Mention
from unrender.induction.locating.scopes import Scope
from unrender.induction.locating.spelling import stretches
from unrender.induction.untaught.excerpts import NOT_BODY
from unrender.induction.words import words_in
from unrender.layout.selectors import tag_of
from unrender.page.prose import is_teaser
from unrender.page.text import fold
from unrender.page.tree import escape_identifier
from unrender.page.view import Box, Piece, View

ASIDES = f"{NOT_BODY}, figcaption, ins.adsbygoogle"

_ADVERTISEMENT_WORD = re.compile(r"ads?|advert\w*|adsense|sponsor\w*|promo\w*|pr|banner")
_ASIDE_WORD = re.compile(
    _ADVERTISEMENT_WORD.pattern + r"|related|recommend\w*|teaser|newsletter|share|social|caption|cap|credit|photo"
)
_SENTENCE_END = re.compile(r"[。！？]|\w\w[.!?][\"'”’)]?(?: |$)")
_SHORTEST_PROSE = 20
_LONG_SENTENCE = 100
_OPEN_MATCHES = 4
_MENTIONS = 50


def is_prose(text: str) -> bool:
    return len(text) >= _LONG_SENTENCE or (len(text) >= _SHORTEST_PROSE and len(_SENTENCE_END.findall(text)) > 1)


def is_aside(box: Box) -> bool:
    """Whether its markup says that a box in running text is no part of that."""
    return box.element.matches(ASIDES) or any(map(_ASIDE_WORD.fullmatch, _words_of(box)))


def is_advertisement(box: Box) -> bool:
    return any(map(_ADVERTISEMENT_WORD.fullmatch, _words_of(box)))


def _words_of(box: Box) -> list[str]:
    return words_in(f"{box.classes} {box.element.attr('id') or ''}")


def aside_css(box: Box) -> str:
    """CSS for the class that says so, if any does."""
    names = (name for name in box.classes.split() if any(map(_ASIDE_WORD.fullmatch, words_in(name))))
    return next((f"{tag_of(box)}.{escape_identifier(name)}" for name in names), "")


def pieces_of(scope: Scope, text: str) -> list[Piece]:
    """The pieces that make up a text, line by line. Others may stand between them."""
    wanted = fold(text)
    matches: dict[int, list[Piece]] = {}  # by how much of the text they make up; a pull quote starts a false one
    for line in _lines(scope.view.pieces):
        for done, earlier in [(0, []), *list(matches.items())[-_OPEN_MATCHES:]]:
            end, pieces = _continued(wanted, done, line)
            if end == len(wanted):
                return earlier + pieces
            if pieces:
                matches[end] = earlier + pieces
    return []


def _lines(pieces: list[Piece]) -> Iterator[list[tuple[Piece, str]]]:
    for _, line in groupby(pieces, attrgetter("line")):
        yield [(piece, fold(piece.text)) for piece in line]


def _continued(wanted: str, done: int, line: list[tuple[Piece, str]]) -> tuple[int, list[Piece]]:
    """How far a line takes the text on, and with which pieces. A small part, such as a footnote's mark, may be out."""
    end, pieces = done, []
    for piece, folded in line:
        if wanted.startswith(folded, end):
            end += len(folded)
            pieces.append(piece)
    return (end, pieces) if 2 * (end - done) > sum(len(folded) for _, folded in line) else (done, [])


def beginning_of(scope: Scope, text: str) -> str:
    """The first piece of a running text that is on the page."""
    pieces = pieces_of(scope, text)
    are_paragraphs = len({piece.box.classes for piece in pieces}) == 1 and all(piece.box.tag == "p" for piece in pieces)
    return pieces[0].text if pieces and (is_prose(text) or are_paragraphs) else ""


def between(scope: Scope, first: str, last: str) -> str:
    """The shortest text from one stretch to another, without the asides and teasers in it."""
    firsts, lasts = ([each for each in scope.mentions(text) if each.shown][:_MENTIONS] for text in (first, last))
    pairs = [(one, other) for one in firsts for other in lasts if one.start <= other.start and one.end <= other.end]
    for one, other in sorted(pairs, key=lambda pair: pair[1].end - pair[0].start):
        text = _without_asides(scope.view, one, other)
        starts, ends = list(stretches(text, one.spelling)), list(stretches(text, other.spelling))
        if starts and ends and starts[0][1] <= ends[-1][0]:
            return text[starts[0][0] : ends[-1][1]]
    return ""


def _without_asides(view: View, first: Mention, last: Mention) -> str:
    pieces = view.pieces[first.start : last.end]
    inner = {box for piece in pieces for box in piece.box.lineage()} - {*first.box.lineage(), *last.box.lineage()}
    left_out = {box for box in inner if is_aside(box) or is_teaser(box.element)}
    runs = groupby(pieces, lambda piece: left_out.isdisjoint(piece.box.lineage()))
    kept = [list(run) for is_kept, run in runs if is_kept]
    return " ".join(view.text(run[0].index, run[-1].index + 1) for run in kept)
