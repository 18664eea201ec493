"""From examples to a template: locate each value, propose many rules, and let the sibling pages choose."""

from collections.abc import Sequence
from typing import Any

from unrender.learning.examples import clean
from unrender.learning.fields import learn_fields
from unrender.learning.scopes import Scope, Series
from unrender.page import Page
from unrender.template.model import Model
from unrender.template.reader import Reader


def learn_model(examples: Sequence[tuple[Page, Any]], pages: Sequence[Page], method: str) -> Model:
    records = [clean(record, page.name) for page, record in examples]
    series = Series([Scope(Reader(page)) for page, _ in examples], [Scope(Reader(page)) for page in pages[:30]])
    return Model(fields=learn_fields(series, records))
