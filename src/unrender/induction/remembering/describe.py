"""What a template remembers besides its rules: how its pages are recognised, and what its values were like."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from unrender.induction.remembering.clues import Clues
from unrender.induction.remembering.marks import fit_of
from unrender.induction.remembering.stops import stop_of
from unrender.layout import Layout
from unrender.page.tree import Element, Node
from unrender.page.view import Box
from unrender.sampling import spread
from unrender.template.model import Field, Model, Profile, Records, Value
from unrender.template.reading.fill import Path, leaves, records, regrouped, values
from unrender.template.reading.reader import Reader, ReadingStart
from unrender.template.recovery.fit import ENOUGH_PAGES
from unrender.template.recovery.likeness import silhouette

SAMPLES = 5
SAMPLED_RECORDS = 3
SHORTENED = "…"
"""The last item of a sample that is not whole."""

_SAMPLE_ITEMS = 30
_SAMPLE_LENGTH = 300
_SHORTENED_ITEMS, _SHORTENED_LENGTH = 2, 100
_SHAPES = 6
_SHAPED_ITEMS = 10
_TEXTS_A_NEW_SHAPE = 8
_UNITS = 60


def described(model: Model, layout: Layout, readers: Sequence[Reader], typical: int | None = None) -> Model:
    """The model with its marks and its stop, its fields' clues, and their profiles on the first `typical` pages.

    `readers` has the pages of the layout, in its order.
    """
    clues = Clues(layout)
    fields, boxes = _described(model.fields, [ReadingStart(reader, reader.tree) for reader in readers[:typical]], clues)
    model = replace(model, fields=fields, fit=fit_of(layout, readers, boxes), boilerplate=clues.boilerplate())
    return replace(model, stop=stop_of(model, [reader.page for reader in readers]))


def _described(
    fields: dict[str, Field], places: Sequence[ReadingStart], clues: Clues | None
) -> tuple[dict[str, Field], list[Box]]:
    """The fields, and where they stand on the first page. Only those of a page have clues."""
    new: dict[Path, Field] = {}
    boxes: list[Box] = []
    for path, field in leaves(fields):
        if isinstance(field, Records):
            new[path], box = _described_records(field, places)
        else:
            new[path], box = _described_value(path[-1], field, places, clues)
        if box:
            boxes.append(box)
    return regrouped(fields, new), boxes


def _described_records(field: Records, places: Sequence[ReadingStart]) -> tuple[Records, Box | None]:
    each = max(_UNITS // len(places), SAMPLED_RECORDS) * 2
    found = [[unit for unit, _ in islice(records(field, *place), each)] for place in places]
    units = [ReadingStart(place.reader, unit) for place, listed in zip(places, found, strict=True) for unit in listed]
    sample = units[:SAMPLED_RECORDS] + spread(units[SAMPLED_RECORDS:], _UNITS)
    inner = _described(field.fields, sample, None)[0] if sample else field.fields
    # A page of the series may list nothing, so its marks are sought around the list, not in it.
    first = _box(places[0].reader, found[0][0]) if found[0] else None
    around = first and first.parent and first.parent.parent
    return replace(field, fields=inner, fill=round(sum(map(bool, found)) / len(places), 2)), around


def _described_value(
    name: str, field: Value, places: Sequence[ReadingStart], clues: Clues | None
) -> tuple[Value, Box | None]:
    outputs = [values(field, field.rules, *place) for place in places]
    field = replace(field, profile=profile_of([texts for texts, _ in outputs]))
    page = next((number for number, (texts, _) in enumerate(outputs) if texts), 0)
    (texts, rule), (reader, node) = outputs[page], places[page]
    if clues is None or rule is None:
        return field, None
    box = _box(reader, next(element for element in reader.find(rule.find, node) if reader.read(rule, element)))
    if box and not (rule.attribute or rule.json):
        field = replace(field, clue=clues.from_piece(name, texts, page, box.start))
    return field, box if page == 0 else None


def _box(reader: Reader, element: Node) -> Box | None:
    return reader.view.box_of.get(reader.origin(element)) if type(element) is Element else None


def profile_of(outputs: Sequence[list[str]]) -> Profile:
    """`outputs` has a field's texts on each page, or in each record."""
    texts = [text for output in outputs for text in output[:_SHAPED_ITEMS]]
    shapes = Counter(map(silhouette, texts))
    # Where values keep bringing new shapes, as titles do, there is no usual one.
    single = sum(count == 1 for count in shapes.values())
    is_settled = len(texts) >= ENOUGH_PAGES and len(shapes) <= _SHAPES and single * _TEXTS_A_NEW_SHAPE <= len(texts)
    samples = list(outputs[:SAMPLES])
    if not any(samples):
        samples += islice(filter(None, outputs), 1)
    fill = sum(map(bool, outputs)) * 100 // len(outputs) / 100  # rounded down, so that 1 means all
    return Profile(fill, tuple(sorted(shapes)) if is_settled else (), tuple(map(_shortened, samples)))


def _shortened(texts: list[str]) -> tuple[str, ...]:
    if sum(map(len, texts)) > _SAMPLE_LENGTH or len(texts) > _SAMPLE_ITEMS:
        return (*(text[:_SHORTENED_LENGTH] for text in texts[:_SHORTENED_ITEMS]), SHORTENED)
    return tuple(texts)
