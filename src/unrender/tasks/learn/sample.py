"""The examples, checked against their pages, and the other pages that rules are tried on."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from unrender.errors import ExampleError
from unrender.induction.examples import Example, Shown, Taught, clean, texts_in, with_texts
from unrender.induction.folding import unfolding
from unrender.induction.hints import problem_with
from unrender.induction.respelling import Respeller
from unrender.induction.scopes import Sample, Scope
from unrender.page import Page
from unrender.page.folded import folded_in
from unrender.page.text import fold
from unrender.page.tree import Element, parse_fragment
from unrender.series import identity_of, references
from unrender.template.reader import Reader

MAX_SIBLINGS = 30
_PROBLEMS_SHOWN = 10
_ITEMS_CHECKED = 200
_BEGINNING = 12
"""So much of a value is sought in folded markup. The rest may be shortened, or have gaps."""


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
    if any(any(_missing(scope, record)) for scope, record in zip(scopes, records, strict=True)):
        if holders := [each for pair in zip(scopes, records, strict=True) for each in _folded_holders(*pair)]:
            css = _unfolding(holders, scopes, pages)
            scopes = [Scope(Reader(page.unfolded(css))) for page, _ in taught]
            pages = [page.unfolded(css) for page in pages]
        records = _located(scopes, records, pages, has_rules=has_rules)
    return Sample(scopes, siblings_of([scope.reader for scope in scopes], pages)), records


def siblings_of(examples: Sequence[Reader], pages: Sequence[Page]) -> list[Scope]:
    """Some of the pages that share the examples' template or, with no example, that of the most pages."""
    known = {identity_of(reader.page) for reader in examples}
    others = {identity: page for page in pages if (identity := identity_of(page)) not in known}
    drawn = [others[identity] for identity in sorted(others)[: 2 * MAX_SIBLINGS]]
    return list(map(Scope, references(drawn, examples)[:MAX_SIBLINGS]))


def _missing(scope: Scope, record: Example) -> Iterator[tuple[str, Shown]]:
    return ((path, text) for path, text in _texts(record, "") if not scope.mentions(text))


def _folded_holders(scope: Scope, record: Example) -> Iterator[Element]:
    """The elements whose comments or templates have a value that the page otherwise lacks."""
    missing = [fold(text)[:_BEGINNING] for _, text in _missing(scope, record)]
    for _, holder, markup in folded_in(scope.node) if missing else ():
        texts = fold(markup), fold(parse_fragment(markup, "template").text)
        if any(value in text for value in missing for text in texts):
            yield holder


def _unfolding(holders: list[Element], examples: Sequence[Scope], pages: Sequence[Page]) -> str:
    """With what the pages already have unfolded."""
    readers = [scope.reader for scope in (*examples, *siblings_of([scope.reader for scope in examples], pages))]
    css = unfolding(holders, [reader.page for reader in readers])
    return ", ".join(filter(None, [readers[0].page.unfold, css]))


def _located(scopes: list[Scope], records: list[Example], pages: Sequence[Page], *, has_rules: bool) -> list[Example]:
    """The records with what it takes to find each value. Raises if that fails."""
    respellers = list(map(Respeller, scopes))
    lacking = {path for pair in zip(scopes, records, strict=True) for path, _ in _missing(*pair)}

    def located(respeller: Respeller, path: str, text: Shown) -> Shown:
        """Where one value of a field is spelled otherwise, the others are too, whatever they match by chance."""
        if path not in lacking:
            return text
        text = respeller.respelled(text) if has_rules else text
        if not respeller.scope.mentions(text):
            text = respeller.completed(text)
        return respeller.with_gaps(text) if has_rules and not respeller.scope.mentions(text) else text

    found = [with_texts(record, partial(located, each)) for each, record in zip(respellers, records, strict=True)]
    for respeller, record in zip(respellers, found, strict=True):
        _check(respeller, record, pages)
    return found


def _check(respeller: Respeller, record: Example, pages: Sequence[Page]) -> None:
    """Every value that is not on its page, in one message."""
    page = respeller.scope.reader.page
    missing = list(islice(_missing(respeller.scope, record), _PROBLEMS_SHOWN))
    if not missing:
        return
    others = [other for other in pages if identity_of(other) != identity_of(page)]
    problems = [f"{page.name}: field {path!r}: {problem_with(text, respeller, others)}" for path, text in missing]
    if len(problems) > 2 and 2 * len(problems) > len(texts_in(record)):
        advice = "Most of the record is not on this page: is it the record of another?"
    else:
        advice = "Copy each value as the page shows it, or leave it empty if the page has none."
    raise ExampleError("\n".join([*problems, advice]))


def _texts(value: Taught, path: str) -> Iterator[tuple[str, Shown]]:
    if isinstance(value, str):
        yield path, value if isinstance(value, Shown) else Shown(value)
    elif isinstance(value, dict):
        for name, inner in value.items():
            yield from _texts(inner, f"{path}.{name}" if path else name)
    else:
        for item in (value or [])[:_ITEMS_CHECKED]:
            yield from _texts(item, path)
