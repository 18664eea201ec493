"""Which pages to study. Eight show a template nearly as well as any number, and the open rule covers the rest."""

import os
import re
from collections.abc import Iterable

from unrender.errors import PageError, TemplateError
from unrender.page import Page, PageLike
from unrender.sampling import spread
from unrender.series import identity_of

SPREAD = 8
"""So many pages are taken from all over the series."""
_UNUSUAL = 4
_SKIMMED = 64
_LEAD = re.compile(r"^\s*+([^\d:：]{1,30})[:：】]")


def sample(pages: Iterable[PageLike]) -> list[Page]:
    """Pages from all over the series, and after them a few that seem to have names that those lack."""
    skimmed = _evenly([pages] if isinstance(pages, bytes | str | os.PathLike | Page) else pages)
    if not skimmed:
        raise TemplateError("discovery needs pages: give two or more of one site")
    skimmed = sorted({identity_of(page): page for page in skimmed}.values(), key=identity_of)
    if len(skimmed) <= SPREAD + _UNUSUAL:
        return skimmed
    names = {page: _likely_names(page) for page in skimmed}
    chosen = dict.fromkeys(spread(skimmed, SPREAD))
    for _ in range(_UNUSUAL):
        known = set().union(*(names[page] for page in chosen))
        chosen[max(skimmed, key=lambda page: len(names[page] - known))] = None
    return list(chosen)


def _evenly(pages: Iterable[PageLike]) -> list[Page]:
    """At most `_SKIMMED` of any number, of which no more are ever held."""
    kept: list[PageLike] = []
    stride = 1
    for index, page in enumerate(pages):
        if index % stride == 0:
            kept.append(page)
            if len(kept) > _SKIMMED:
                kept, stride = kept[::2], 2 * stride
    return [Page.of(page) for page in kept]


def _likely_names(page: Page) -> set[str]:
    try:
        tree = page.tree
    except PageError:
        return set()
    leads = (_LEAD.match(text) for text in tree.strings if ":" in text or "：" in text or "】" in text)
    return {cell.text.strip() for cell in tree.select("th, dt, label")} | {lead[1] for lead in leads if lead}
