"""A template from pages alone, after Shimizu and Aida: what the pages share names what they do not."""

import os
from collections.abc import Iterable, Sequence

from unrender.discovery.furniture import set_aside
from unrender.discovery.judge import forms_of, judge
from unrender.discovery.labels import sightings
from unrender.discovery.matrices import matrices
from unrender.discovery.named import named_fields
from unrender.discovery.sections import Outline
from unrender.discovery.sheets import survey
from unrender.errors import TemplateError
from unrender.page import Page, PageLike
from unrender.template.model import Field, Group, Model

MAX_PAGES = 50


def sample(pages: Iterable[PageLike]) -> list[Page]:
    """At most `MAX_PAGES`, spread evenly. The open rule covers the names that only the others have."""
    if isinstance(pages, bytes | str | os.PathLike | Page):
        pages = [pages]
    kept: list[PageLike] = []
    stride = 1
    for index, page in enumerate(pages):
        if index % stride == 0:
            kept.append(page)
            if len(kept) > MAX_PAGES:
                kept, stride = kept[::2], 2 * stride
    if not kept:
        raise TemplateError("discovery needs pages: give two or more of one site")
    return [Page.of(page) for page in kept]


def discover_model(pages: Sequence[Page], *, unlabelled: bool) -> Model:
    sheets = survey(pages)
    for sheet in sheets:
        set_aside(sheet)
    grids = {sheet: list(matrices(sheet)) for sheet in sheets}
    outline = Outline(sheets)
    seen = [sighting for sheet in sheets for sighting in sightings(sheet, grids[sheet])]
    for sighting in seen:
        sighting.sections = outline.above(sighting.label)
    forms = forms_of(seen)
    judge(forms, sheets)
    found, open_rule = named_fields(forms, sheets, outline)
    fields: dict[str, Field] = {}
    for entry in sorted(found, key=lambda entry: entry.order):
        _put(fields, entry.names, entry.field)
    return Model(fields=fields, open=open_rule)


def _put(fields: dict[str, Field], names: Sequence[str], field: Field) -> None:
    """Nest a field under its sections. A name that is taken gets a number."""
    first, *rest = names
    name, number = first, 1
    while name in fields and not (rest and isinstance(fields[name], Group)):
        number += 1
        name = f"{first} {number}"
    if rest:
        group = fields.setdefault(name, Group({}))
        assert isinstance(group, Group)
        _put(group.fields, rest, field)
    else:
        fields[name] = field
