"""What a template remembers besides its rules: how its pages are recognised, and what its values were like."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest

from msgspec.structs import replace

from unrender.learning.clues import Clues
from unrender.learning.scopes import Scope, Series, spread
from unrender.learning.selectors import Selectors, is_generated, tag_of
from unrender.page.text import collapse
from unrender.page.tree import Element, Text, lineage
from unrender.template.fill import Path, leaves, records, regrouped, values
from unrender.template.fit import holds
from unrender.template.likeness import silhouette
from unrender.template.model import Field, Fit, Model, Profile, Records, Step

_MARKS = 9
_WORDS = 15
_SAMPLES = 5
_SAMPLE_ITEMS = 30
_SAMPLE_LENGTH = 300
_SHAPES = 6
_UNITS = 60


def described(model: Model, series: Series, typical: int | None = None) -> Model:
    """The model with its marks, its fields' clues, and their profiles on the first `typical` scopes."""
    clues = Clues(series)
    fields, places = _described(model.fields, series.scopes[:typical], clues)
    return replace(model, fields=fields, fit=fit_of(series, places), boilerplate=clues.boilerplate())


def _described(
    fields: dict[str, Field], scopes: Sequence[Scope], clues: Clues | None
) -> tuple[dict[str, Field], list[Element]]:
    """The fields, and where they stand on the first scope."""
    new: dict[Path, Field] = {}
    places: list[Element] = []
    for path, field in leaves(fields):
        if isinstance(field, Records):
            found = [[unit for unit, _ in islice(records(field, scope.reader, scope.node), _UNITS)] for scope in scopes]
            units = [Scope(scope.reader, unit) for scope, each in zip(scopes, found, strict=True) for unit in each]
            inner = _described(field.fields, units[:3] + spread(units[3:], _UNITS), None)[0] if units else field.fields
            new[path] = replace(field, fields=inner, fill=round(sum(map(bool, found)) / len(scopes), 2))
            # A page of the series may list nothing, so its marks are sought around the list, not in it.
            places += [above for unit in found[0][:1] for above in lineage(scopes[0].reader.origin(unit))[2:3]]
            continue
        outputs = [values(field, field.rules, scope.reader, scope.node) for scope in scopes]
        new[path] = replace(field, profile=profile_of([texts for texts, _ in outputs]))
        if shown := next(((scope, *output) for scope, output in zip(scopes, outputs, strict=True) if output[0]), None):
            scope, texts, rule = shown
            assert rule is not None
            element = next(e for e in scope.find(rule.find) if scope.reader.read(rule, e))
            places += [element] * (scope == scopes[0] and type(element) is Element)
            if clues is not None and not (rule.attribute or rule.json):
                new[path] = replace(new[path], clue=clues.of(path[-1], texts, scope, element))
    return regrouped(fields, new), places


def profile_of(outputs: Sequence[list[str]]) -> Profile:
    """`outputs` has a field's texts on each scope."""
    texts = [text for output in outputs for text in output[:10]]
    shapes = Counter(map(silhouette, texts))
    # Where values keep bringing new shapes, as titles do, there is no usual one.
    settled = len(texts) >= 3 and len(shapes) <= _SHAPES and sum(n == 1 for n in shapes.values()) <= len(texts) / 8
    samples = [*outputs[:_SAMPLES], *islice(filter(None, outputs[_SAMPLES:]), not any(outputs[:_SAMPLES]))]
    return Profile(
        sum(map(bool, outputs)) * 100 // len(outputs) / 100,
        tuple(sorted(shapes)) if settled else (),
        tuple(map(_shortened, samples)),
    )


def _shortened(texts: list[str]) -> tuple[str, ...]:
    if sum(map(len, texts)) > _SAMPLE_LENGTH or len(texts) > _SAMPLE_ITEMS:
        return (*(text[: _SAMPLE_LENGTH // 3] for text in texts[:2]), "…")
    return tuple(texts)


def fit_of(series: Series, places: Sequence[Element]) -> Fit:
    """Marks and words from around the fields: a site's frame also surrounds its error pages."""
    first = series.scopes[0]
    selectors = Selectors(series)
    places = spread([place for place in places if place.closest("head") is None], _MARKS * 2)
    pieces = first.haystack.pieces
    if len(series.scopes) > 1:
        near = sorted(first.haystack.places.get(place, 0) for place in places) or [len(pieces) // 2]
        fixed = [
            n for n, piece in enumerate(pieces) if _is_word(piece.data) and (series.showing(piece.data) or 0) > 0.9
        ]
        words = [pieces[n] for n in sorted(fixed, key=lambda n: min(abs(n + 0.6 - place) for place in near))]
    else:
        words = [
            p for p in pieces if (_is_word(p.data) and p.data.rstrip().endswith((":", "："))) or _in_header_cell(p)
        ]

    def common(mark: Step) -> bool:
        return sum(not holds(mark, scope.reader) for scope in series.scopes) <= len(series.scopes) // 25

    # One page does not show which fields may be absent, so their own markup cannot be asked for.
    around = [lineage(place)[len(series.scopes) == 1 : -2] for place in places]
    named = _in_turn([_names_of(chain, selectors) for chain in around])
    marks = list(islice(filter(common, map(Step, named)), _MARKS))
    spoken = (
        Step(selectors.compound(holder), opening=collapse(word.data))
        for word in words[: 2 * _WORDS * (len(series.scopes) > 1)]
        if type(holder := word.parent) is Element
    )
    marks += islice(filter(common, dict.fromkeys(spoken)), max(0, 5 - len(marks)))
    frame = _names_of(first.node.select("body > *, body > * > *")[:20], selectors)
    paths = (" > ".join(map(tag_of, reversed(chain[:5]))) for chain in around if chain)
    marks += islice(filter(common, map(Step, dict.fromkeys([*frame, *paths]))), 3 * (not marks))
    return Fit(
        tuple(marks), tuple(islice(dict.fromkeys(collapse(word.data) for word in words), _WORDS)), len(series.scopes)
    )


def _is_word(text: str) -> bool:
    return 1 < len(text.strip()) <= 60 and any(map(str.isalpha, text))


def _in_header_cell(piece: Text) -> bool:
    return _is_word(piece.data) and lineage(piece)[0].tag in ("th", "dt")


def _names_of(elements: Sequence[Element], selectors: Selectors) -> list[str]:
    """The elements' classes and ids, each tied to its parent's tag so that no other site has it."""
    found = []
    for element in elements:
        names = (name.css for name in selectors.names(element) if name.css != tag_of(element) and name.doubt < 0.9)
        made_up = len(selectors.series.scopes) == 1
        if css := next((css for css in names if not (made_up and is_generated(css)) and "[" not in css), None):
            assert type(element.parent) is Element
            found.append(f"{tag_of(element.parent)} > {css}")
    return found


def _in_turn(lists: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(item for items in zip_longest(*lists) for item in items if item))
