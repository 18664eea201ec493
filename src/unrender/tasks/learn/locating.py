"""Finding the values that a page does not have as they were typed, or saying why they are not there."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from unrender.errors import ExampleError
from unrender.induction.locating.examples import Example, Shown, named_texts, texts_in, with_texts
from unrender.induction.locating.hints import problem_with
from unrender.induction.locating.respelling import Respeller
from unrender.induction.locating.scopes import Scope
from unrender.page import Page
from unrender.page.folded import folded_in
from unrender.page.text import fold
from unrender.page.tree import Element, parse_fragment
from unrender.series import identity_of

_PROBLEMS_SHOWN = 10
_FEW_PROBLEMS = 2
_BEGINNING = 12
"""So much of a value is sought in folded markup. The rest may be shortened, or have gaps."""


def folded_holders(scopes: list[Scope], records: list[Example]) -> list[Element]:
    """The elements whose comments or templates have a value that their page lacks in any spelling."""
    holders = []
    for scope, record in zip(scopes, records, strict=True):
        if not (folded := list(folded_in(scope.node))):
            continue
        if not (lacking := list(scope.lacking(located(Respeller(scope), record)))):
            continue
        beginnings = [fold(text)[:_BEGINNING] for _, text in lacking]
        for _, holder, markup in folded:
            texts = fold(markup), fold(parse_fragment(markup, "template").text)
            if any(beginning in text for beginning in beginnings for text in texts):
                holders.append(holder)
    return holders


def located_records(
    scopes: list[Scope], records: list[Example], pages: Sequence[Page], *, has_rules: bool
) -> list[Example]:
    """The records with what it takes to find each value. Raises if that fails."""
    respellers = list(map(Respeller, scopes))
    found = [located(each, record, has_rules=has_rules) for each, record in zip(respellers, records, strict=True)]
    converted = {name for record in found for name, text in named_texts(record) if text.conversions}

    def like_the_others(respeller: Respeller, name: str, text: Shown) -> Shown:
        """Where one value of a field is converted, the others are too, whatever they match by chance."""
        return respeller.respelled(text) if name in converted and not text.spellings else text

    found = [with_texts(record, partial(like_the_others, each)) for each, record in zip(respellers, found, strict=True)]
    for respeller, record in zip(respellers, found, strict=True):
        _check(respeller, record, pages)
    return found


def located(respeller: Respeller, value: Any, *, has_rules: bool = True) -> Any:
    """A record or a value, with what it takes to find each text that the page does not have as it is."""
    ways = (respeller.respelled, respeller.completed, respeller.with_gaps) if has_rules else (respeller.completed,)

    def locate(_: str, text: Shown) -> Shown:
        for way in ways:
            text = text if respeller.scope.mentions(text) else way(text)
        return text

    return with_texts(value, locate)


def _check(respeller: Respeller, record: Example, pages: Sequence[Page]) -> None:
    """Every value that is not on its page, in one message."""
    page = respeller.scope.reader.page
    missing = list(respeller.scope.lacking(record))
    if not missing:
        return
    others = [other for other in pages if identity_of(other) != identity_of(page)]
    shown = list(dict.fromkeys(missing))[:_PROBLEMS_SHOWN]
    problems = [f"{page.name}: field {path!r}: {problem_with(text, respeller, others)}" for path, text in shown]
    if len(missing) > _FEW_PROBLEMS and 2 * len(missing) > len(texts_in(record)):
        advice = "Most of the record is not on this page: is it the record of another?"
    else:
        advice = "Copy each value as the page shows it, or leave it empty if the page has none."
    raise ExampleError("\n".join([*problems, advice]))
