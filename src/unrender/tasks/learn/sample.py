"""The examples, checked against their pages, and the other pages that rules are tried on."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from unrender.errors import ExampleError, PageError
from unrender.induction.locating.examples import Example, clean, texts_in
from unrender.induction.locating.folding import unfolding
from unrender.induction.locating.scopes import Sample, Scope
from unrender.page import Page
from unrender.series import identity_of, references
from unrender.template.reading.reader import Reader

MAX_SIBLINGS = 30
_MOST_TAGS = 400_000
"""Start and end tags in all the siblings. Each takes up to a kilobyte, and a few long pages show as much as many."""


def taught_sample(
    examples: Sequence[tuple[Page, Any]], pages: Sequence[Page], *, needs_value: bool = True, has_rules: bool = True
) -> tuple[Sample, list[Example]]:
    """The sample and its examples' records, the fullest first. Their order does not depend on the given one.

    Without rules, a value can only be found as the page spells it.
    """
    taught = [(page, clean(record, page.name)) for page, record in examples]
    if not taught or (needs_value and not any(texts_in(record) for _, record in taught)):
        raise ExampleError("learning needs an example with a value: a page, and a record of what it shows")
    taught.sort(key=lambda example: (-len(texts_in(example[1])), identity_of(example[0]), repr(example[1])))
    scopes = [Scope(Reader(page)) for page, _ in taught]
    records = [record for _, record in taught]
    if any(any(scope.lacking(record)) for scope, record in zip(scopes, records, strict=True)):
        from unrender.tasks.learn import locating  # the parsers of values are slow to load

        if holders := locating.folded_holders(scopes, records):
            readers = [scope.reader for scope in scopes]
            series = [scope.reader.page for scope in (*scopes, *siblings_of(readers, pages))]
            css = ", ".join(filter(None, [series[0].unfold, unfolding(holders, series)]))
            scopes = [Scope(Reader(page.unfolded(css))) for page, _ in taught]
            pages = [page.unfolded(css) for page in pages]
        records = locating.located_records(scopes, records, pages, has_rules=has_rules)
    return Sample(scopes, siblings_of([scope.reader for scope in scopes], pages)), records


def siblings_of(examples: Sequence[Reader], pages: Sequence[Page]) -> list[Scope]:
    """Some of the pages that share the examples' template or, with no example, that of the most pages."""
    return list(map(Scope, references(_drawn_besides(examples, pages), examples)[:MAX_SIBLINGS]))


def readable_besides(known: Sequence[Reader], pages: Sequence[Page]) -> list[Reader]:
    """Some of the other pages, whatever their templates."""
    readers = []
    for page in _drawn_besides(known, pages):
        with suppress(PageError):
            readers.append(Reader(page))
    return readers


def _drawn_besides(known: Sequence[Reader], pages: Sequence[Page]) -> list[Page]:
    """The same ones, in whatever order they are given."""
    identities = {identity_of(reader.page) for reader in known}
    others = {identity: page for page in pages if (identity := identity_of(page)) not in identities}
    return _within_budget([others[identity] for identity in sorted(others)[: 2 * MAX_SIBLINGS]])


def _within_budget(pages: Sequence[Page]) -> list[Page]:
    """Those that fit, in their order, or else the first."""
    kept, room = [], _MOST_TAGS
    for page in pages:
        if (tags := _tags_in(page)) <= room:
            kept.append(page)
            room -= tags
    return kept or list(pages[:1])


def _tags_in(page: Page) -> int:
    """Roughly, and without a parse."""
    return page.html.count("<") if isinstance(page.html, str) else page.html.count(b"<")
