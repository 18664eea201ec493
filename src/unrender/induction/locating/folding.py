"""Which of the markup that pages send in comments and templates is to be read."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice, product

from unrender.page import Page
from unrender.page.folded import folded_in
from unrender.page.text import text_of
from unrender.page.tree import Element, classes, escape_identifier, parse_fragment
from unrender.template.model import Model, Records
from unrender.template.reading.fill import leaves, records
from unrender.template.reading.reader import Reader

_HOLDERS_TRIED = 4
_MUCH = 0.2
"""As a share of the text that a page shows."""


def unfolding(holders: Iterable[Element], pages: Sequence[Page]) -> str:
    """CSS for these elements, which hold folded markup, and for their like on the other pages."""
    elsewhere = [{holder for _, holder, _ in folded_in(page.tree)} for page in pages]

    def pages_with(css: str) -> int:
        return sum(any(holder.matches(css) for holder in on_page) for on_page in elsewhere)

    return ", ".join(sorted({max(_selectors(holder), key=pages_with) for holder in holders}))


def unfolding_content(readers: Sequence[Reader]) -> str:
    """With no example: the same for the folded markup that is much of what most pages have of their own."""
    if len(readers) < 2:
        return ""
    folded = [list(folded_in(reader.tree)) for reader in readers]
    pages_with = Counter(markup for on_page in folded for markup in {markup for _, _, markup in on_page})
    holders: list[list[Element]] = []
    for reader, on_page in zip(readers, folded, strict=True):
        own = [(holder, markup) for _, holder, markup in on_page if pages_with[markup] == 1]
        sizes = [(holder, len(text_of(parse_fragment(markup, "template")))) for holder, markup in own]
        if sizes and sum(size for _, size in sizes) >= _MUCH * sum(len(piece.text) for piece in reader.view.pieces):
            holders.append([holder for holder, size in sizes if size])
    is_usual = 2 * len(holders) > len(readers)
    return unfolding(chain.from_iterable(holders), [reader.page for reader in readers]) if is_usual else ""


def unfolding_lists(model: Model, readers: Sequence[Reader]) -> str:
    """The same for the folded markup that has a list of records on the pages that show none."""
    lists = [field for _, field in leaves(model.fields) if isinstance(field, Records)]
    holders = []
    for reader, field in product(readers, lists):
        if not any(records(field, reader, reader.tree)):
            for holder in islice(dict.fromkeys(holder for _, holder, _ in folded_in(reader.tree)), _HOLDERS_TRIED):
                unfolded = Reader(reader.page.unfolded(holder.css_path()))
                if any(records(field, unfolded, unfolded.tree)):
                    holders.append(holder)
    return unfolding(holders, [reader.page for reader in readers]) if holders else ""


def _selectors(element: Element) -> list[str]:
    """The narrowest first, so that markup that was commented out elsewhere stays so."""
    tag = escape_identifier(element.tag)
    names = [f".{escape_identifier(name)}" for name in classes(element)]
    if identifier := element.attr("id"):
        names.append(f"#{escape_identifier(identifier)}")
    return [*(tag + name for name in names), tag]
