"""A value does not include the site's link that follows it, such as "more" or "(see details)"."""

import re
from collections import Counter

from msgspec.structs import replace

from unrender.discovery.sheets import Box
from unrender.discovery.sightings import Sighting
from unrender.page.text import fold
from unrender.template.model import Cut, Rule

ACTION = re.compile(
    r"\W*(see|view|show|read|learn|more|details?|edit|click|full|why|what's|add|map|mehr)\b"
    r"|.*(\bmore|[»›]|もっと見る|詳細|詳しく|すべて見る|こちら|地図|一覧|更多)\W*$",
    re.IGNORECASE,
)
_JOINING = " ([（［,|/"
_MAX_TAILS = 4


def without_tails(rule: Rule, seen: list[Sighting]) -> list[Rule]:
    """Rules that read the same up to the tails that several pages have."""
    counts = Counter(text for s in seen for text in {piece.text for piece in s.sheet.pieces[s.start : s.end]})
    tails: Counter[str] = Counter()
    for sighting in seen:
        if tail := fold(_tail(sighting.sheet.pieces[sighting.start : sighting.end], counts, len(seen))):
            reader = sighting.sheet.reader
            text = reader.value(rule, reader.tree) or ""
            start = next((at for at in reversed(range(len(text))) if len(fold(text[at:])) >= len(tail)), 0)
            if kept := text[:start].rstrip(_JOINING):
                tails[text[len(kept) :].strip()] += 1
    usual = [tail for tail, _ in tails.most_common(_MAX_TAILS)]
    if not usual:
        return [rule]
    cut = rule.cut or Cut()
    cuts = [*(replace(cut, before=tail) for tail in usual[1:] if tail not in usual[0]), replace(cut, trim=usual[0])]
    return [replace(rule, cut=cut) for cut in cuts]


def _tail(pieces: list[Box], counts: Counter[str], pages: int) -> str:
    start = len(pieces)
    while start > 1 and counts[pieces[start - 1].text] > 1:
        start -= 1
    for at in range(start, len(pieces)):
        piece = pieces[at]
        everywhere = pages > 4 and counts[piece.text] > 0.9 * pages >= counts[pieces[0].text] and not pieces[0].linked
        if piece.linked and len(piece.text) < 50 and (everywhere or ACTION.match(piece.text)):
            # The fixed words that lead up to the link go with it, but no earlier link does, and no number.
            while at > start and not pieces[at - 1].linked and not pieces[at - 1].text[0].isdigit():
                at -= 1
            return "".join(piece.text for piece in pieces[at:])
    return ""
