"""From examples to a template: locate each value, propose many rules, and let the sibling pages choose."""

from collections.abc import Iterator, Sequence
from typing import Any
from zlib import crc32

from unrender.errors import ExampleError
from unrender.heap import uncollected
from unrender.learning.cascade import cascade_model
from unrender.learning.describe import described
from unrender.learning.examples import Example, Taught, clean, texts_in
from unrender.learning.fields import learn_fields
from unrender.learning.scopes import Scope, series_of
from unrender.page import Page
from unrender.series import references
from unrender.template.model import Model
from unrender.template.reader import Reader

MAX_SIBLINGS = 30


@uncollected()
def learn_model(examples: Sequence[tuple[Page, Any]], pages: Sequence[Page], method: str) -> Model:
    if method not in ("rules", "cascade"):
        raise ExampleError(f'the method is "rules" or "cascade", not {method!r}')
    taught = [(page, clean(record, page.name)) for page, record in examples]
    if not any(texts_in(record) for _, record in taught):
        raise ExampleError("learning needs an example with a value: a page, and a record of what it shows")
    taught.sort(key=lambda example: (-len(texts_in(example[1])), _identity(example[0]), repr(example[1])))
    shown = [page for page, _ in taught]
    series = series_of(siblings_of(shown, pages), shown)
    records = [record for _, record in taught]
    for scope, record in zip(series.examples, records, strict=True):
        _check(scope, record)
    if method == "cascade":
        return cascade_model(series, records)
    return described(Model(fields=learn_fields(series, records)), series)


def siblings_of(examples: Sequence[Page], pages: Sequence[Page]) -> list[Page]:
    """A sample of the pages that share the examples' template, in an order that does not depend on the given one."""
    known = {_identity(page) for page in examples}
    others = {identity: page for page in pages if (identity := _identity(page)) not in known}
    sample = [others[identity] for identity in sorted(others)[: 2 * MAX_SIBLINGS]]
    return [reader.page for reader in references(sample, list(map(Reader, examples)))[:MAX_SIBLINGS]]


def _identity(page: Page) -> tuple[int, int]:
    data = page.html.encode(errors="replace") if isinstance(page.html, str) else page.html
    return crc32(data), len(data)


def _check(scope: Scope, record: Example) -> None:
    """Every value that is not on its page, in one message."""
    problems = []
    for path, text in _texts(record, ""):
        if not scope.spots(text):
            nearest = ", ".join(map(repr, scope.haystack.nearest(text))) or "none"
            problems.append(f"field {path!r}: {text[:200]!r} is not on the page; the nearest texts are {nearest}")
        if len(problems) == 10:
            break
    if len(problems) > 2 and 2 * len(problems) > len(texts_in(record)):
        advice = "Most of the record is not on this page: is it the record of another?"
    else:
        advice = "Copy each value as the page shows it, or leave it empty if the page has none."
    if problems:
        raise ExampleError("\n".join(f"{scope.reader.page.name}: {problem}" for problem in problems) + f"\n{advice}")


def _texts(value: Taught, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict):
        for name, inner in value.items():
            yield from _texts(inner, f"{path}.{name}" if path else name)
    else:
        for item in (value or [])[:200]:
            yield from _texts(item, path)
