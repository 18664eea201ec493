"""A template from pages alone, after Shimizu and Aida: what the pages share names what they do not."""

from collections.abc import Iterator, Sequence
from itertools import chain

from unrender.discovery.chapters import keep_chapters
from unrender.discovery.fields import arranged
from unrender.discovery.forms import forms_of
from unrender.discovery.furniture import announces_aside, leads_away, set_aside
from unrender.discovery.inline import Leads, inline_sightings, soft_sightings
from unrender.discovery.judge import drop_headings, judge
from unrender.discovery.labels import Labels
from unrender.discovery.matrices import Matrix, matrices_of
from unrender.discovery.named import named_fields
from unrender.discovery.records import list_field
from unrender.discovery.repeats import repeats
from unrender.discovery.sampling import sample
from unrender.discovery.sections import Outline
from unrender.discovery.sheets import Sheet, survey
from unrender.discovery.sightings import Sighting
from unrender.discovery.unlabelled import unlabelled_fields
from unrender.heap import uncollected
from unrender.page import Page
from unrender.page.text import label_key
from unrender.template.model import Model

__all__ = ["discover_model", "sample"]


@uncollected()
def discover_model(pages: Sequence[Page], *, unlabelled: bool) -> Model:
    sheets = survey(pages)
    for sheet in sheets:
        set_aside(sheet)
    grids = {sheet: list(matrices_of(sheet)) for sheet in sheets}
    outline = Outline(sheets)
    forms = forms_of(_sightings(grids, outline))
    judge(forms, sheets)
    lists = repeats(grids, [sighting for form in forms for sighting in form.sightings()], headless=unlabelled)
    if unlabelled:
        lists = keep_chapters(forms, lists, len(sheets))
    kept = [sighting for form in forms for sighting in form.sightings()]
    found = [entry for repeat in lists if (entry := list_field(repeat, sheets, outline))]
    taken = {piece for repeat in lists for piece in repeat.pieces()}
    drop_headings(forms, taken)
    named, open_rule = named_fields(forms, sheets, outline)
    found += named
    taken.update(piece for s in kept for piece in s.sheet.pieces[s.label.start : s.end])
    if unlabelled:
        names = {label_key(entry.names[0]) for entry in found}
        found += (entry for entry in unlabelled_fields(sheets, taken) if label_key(entry.names[0]) not in names)
    return Model(fields=arranged(found), open=open_rule)


def _sightings(grids: dict[Sheet, list[Matrix]], outline: Outline) -> Iterator[Sighting]:
    leads = Leads(list(grids))
    pages = (Labels(sheet, matrices) for sheet, matrices in grids.items())
    marked = (s for labels in pages for s in chain(labels.sightings(), inline_sightings(labels, leads)))
    for sighting in chain(marked, soft_sightings(list(grids))):
        sighting.sections = outline.above(sighting.label)
        if sighting.sheet.linked(sighting.start, sighting.end) and leads_away(sighting.name):
            continue
        if not any(announces_aside(outline.title(heading)) for heading in sighting.sections):
            yield sighting
