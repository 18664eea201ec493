"""A template from pages alone, after Shimizu and Aida: what the pages share names what they do not."""

from collections.abc import Sequence

from unrender.induction.untaught.label_judging import judged_labels
from unrender.tasks.discover.data import data_fields
from unrender.tasks.discover.facts import fact_fields
from unrender.tasks.discover.labelled import labelled_fields
from unrender.tasks.discover.lists import list_fields
from unrender.tasks.discover.naming import unused
from unrender.tasks.discover.pairs import accepted_pairs
from unrender.tasks.discover.readings import as_people_read
from unrender.tasks.discover.selects import select_fields
from unrender.tasks.discover.study import FoundField, Study
from unrender.template.model import RESERVED, Field, Group, Model, Records
from unrender.template.reading.reader import ReadingStart


def discover_model(study: Study, *, unlabelled: bool) -> Model:
    labels = judged_labels(study.layout, study.places)
    pairs = accepted_pairs(labels, study)
    lists = list(list_fields(study, pairs, unlabelled=unlabelled))
    headers = {pair for _, its_headers in lists for pair in its_headers}
    found, open_rule = labelled_fields([pair for pair in pairs if pair not in headers], study)
    found += (field for field, _ in lists)
    if unlabelled:
        found += list(fact_fields(study, labels, found))
        found += data_fields(study, found)
    found += list(select_fields(study, found))
    starts = [ReadingStart(reader, reader.tree) for reader in study.readers.values()]
    fields = as_people_read(_arranged(found), starts)
    return Model(fields=fields, open=open_rule)


def _arranged(found: Sequence[FoundField]) -> dict[str, Field]:
    """The title first, then the fields in the page's order, and the lists last."""

    def order(each: FoundField) -> tuple[bool, bool, float, int]:
        return each.path != ("title",), isinstance(each.field, Records), each.place, each.offset

    fields: dict[str, Field] = {}
    groups: dict[str, Group] = {}
    for (*section, name), field, *_ in sorted(found, key=order):
        siblings = fields
        for heading in section:
            if heading not in groups:
                groups[heading] = fields[unused(heading, fields, RESERVED)] = Group({})
            siblings = groups[heading].fields
        siblings[unused(name, siblings, RESERVED)] = field
    return fields
