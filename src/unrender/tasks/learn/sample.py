"""The examples, checked against their pages, and the other pages that rules are tried on."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from unrender.errors import ExampleError
from unrender.induction.examples import Example, Shown, Taught, clean, texts_in
from unrender.induction.scopes import Sample, Scope
from unrender.page import Page
from unrender.series import identity_of, references
from unrender.template.reader import Reader

MAX_SIBLINGS = 30
_PROBLEMS_SHOWN = 10
_ITEMS_CHECKED = 200
_LONGEST_QUOTE = 200


def taught_sample(
    examples: Sequence[tuple[Page, Any]], pages: Sequence[Page], *, needs_value: bool = True
) -> tuple[Sample, list[Example]]:
    """The sample and its examples' records, the fullest first. Their order does not depend on the given one."""
    taught = [(page, clean(record, page.name)) for page, record in examples]
    if not taught or (needs_value and not any(texts_in(record) for _, record in taught)):
        raise ExampleError("learning needs an example with a value: a page, and a record of what it shows")
    taught.sort(key=lambda example: (-len(texts_in(example[1])), identity_of(example[0]), repr(example[1])))
    scopes = [Scope(Reader(page)) for page, _ in taught]
    records = [record for _, record in taught]
    for scope, record in zip(scopes, records, strict=True):
        _check(scope, record)
    return Sample(scopes, siblings_of([scope.reader for scope in scopes], pages)), records


def siblings_of(examples: Sequence[Reader], pages: Sequence[Page]) -> list[Scope]:
    """Some of the pages that share the examples' template or, with no example, that of the most pages."""
    known = {identity_of(reader.page) for reader in examples}
    others = {identity: page for page in pages if (identity := identity_of(page)) not in known}
    drawn = [others[identity] for identity in sorted(others)[: 2 * MAX_SIBLINGS]]
    return list(map(Scope, references(drawn, examples)[:MAX_SIBLINGS]))


def _check(scope: Scope, record: Example) -> None:
    """Every value that is not on its page, in one message."""
    missing = ((path, text) for path, text in _texts(record, "") if not scope.mentions(text))
    problems = [f"field {path!r}: {_problem(scope, text)}" for path, text in islice(missing, _PROBLEMS_SHOWN)]
    if len(problems) > 2 and 2 * len(problems) > len(texts_in(record)):
        advice = "Most of the record is not on this page: is it the record of another?"
    else:
        advice = "Copy each value as the page shows it, or leave it empty if the page has none."
    if problems:
        raise ExampleError("\n".join(f"{scope.reader.page.name}: {problem}" for problem in problems) + f"\n{advice}")


def _problem(scope: Scope, text: str) -> str:
    quoted = repr(text[:_LONGEST_QUOTE])
    if isinstance(text, Shown) and text.at and (elsewhere := scope.mentions(str(text))):
        return f"{quoted} is not in `{text.at}`; it stands in `{elsewhere[0].box.element.css_path()}`"
    nearest = ", ".join(map(repr, scope.haystack.nearest(text))) or "none"
    return f"{quoted} is not on the page; the nearest texts are {nearest}"


def _texts(value: Taught, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict):
        for name, inner in value.items():
            yield from _texts(inner, f"{path}.{name}" if path else name)
    else:
        for item in (value or [])[:_ITEMS_CHECKED]:
            yield from _texts(item, path)
