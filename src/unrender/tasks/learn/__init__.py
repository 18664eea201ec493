"""From examples to a template: locate each value, propose many rules, and let the judges and the other pages choose."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from unrender.errors import ExampleError
from unrender.heap import uncollected
from unrender.induction.locating.folding import unfolding_lists
from unrender.induction.remembering.describe import described
from unrender.page import Page
from unrender.tasks.cascade import cascade_model
from unrender.tasks.learn.doubts import Doubts
from unrender.tasks.learn.fields import learn_fields
from unrender.tasks.learn.sample import taught_sample
from unrender.template.model import Model


class Learned(NamedTuple):
    model: Model
    least_sure: str | None = None
    """The name of the page whose record is the most worth checking, if any is in doubt."""


@uncollected()
def learn_model(examples: Sequence[tuple[Page, Any]], pages: Sequence[Page], method: str) -> Learned:
    if method not in ("rules", "cascade"):
        raise ExampleError(f'the method is "rules" or "cascade", not {method!r}')
    sample, records = taught_sample(examples, pages, has_rules=method == "rules")
    unfold = sample.readers[0].page.unfold
    if method == "cascade":
        return Learned(replace(cascade_model(sample, records), unfold=unfold))
    doubts = Doubts()
    model = Model(fields=learn_fields(sample, records, doubts))
    doubts.warn()
    model = replace(model, unfold=unfold or unfolding_lists(model, sample.readers))
    return Learned(described(model, sample.layout, sample.readers), doubts.least_sure())
