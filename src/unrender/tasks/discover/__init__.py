"""A template from pages alone, after Shimizu and Aida: what the pages share names what they do not."""

from collections.abc import Sequence

from unrender.induction.untaught.names import judged_labels
from unrender.tasks.discover.data import data_findings
from unrender.tasks.discover.facts import fact_fields
from unrender.tasks.discover.forms import chosen_findings
from unrender.tasks.discover.labelled import labelled_fields
from unrender.tasks.discover.lists import list_fields
from unrender.tasks.discover.naming import unused
from unrender.tasks.discover.pairs import accepted_pairs
from unrender.tasks.discover.readings import as_people_read
from unrender.tasks.discover.study import FoundField, Study
from unrender.template.model import RESERVED, Field, Group, Model, Records


def discover_model(study: Study, *, unlabelled: bool) -> Model:
    labels = judged_labels(study.layout, study.places)
    pairs = accepted_pairs(labels, study)
    lists = list(list_fields(study, pairs, unlabelled=unlabelled))
    headers = {pair for _, each in lists for pair in each}
    findings, open_rule = labelled_fields([pair for pair in pairs if pair not in headers], study)
    findings += (finding for finding, _ in lists)
    if unlabelled:
        findings += list(fact_fields(study, labels, findings))
        findings += data_findings(study, findings)
    findings += list(chosen_findings(study, findings))
    fields = as_people_read(_arranged(findings), [(reader, reader.tree) for reader in study.readers.values()])
    return Model(fields=fields, open=open_rule)


def _arranged(findings: Sequence[FoundField]) -> dict[str, Field]:
    """The title first, then the fields in the page's order, and the lists last."""

    def order(finding: FoundField) -> tuple[bool, bool, float, int]:
        return finding.path != ("title",), isinstance(finding.field, Records), finding.place, finding.offset

    fields: dict[str, Field] = {}
    groups: dict[str, Group] = {}
    for (*section, name), field, *_ in sorted(findings, key=order):
        siblings = fields
        for heading in section:
            if heading not in groups:
                groups[heading] = fields[_free_name(heading, fields)] = Group({})
            siblings = groups[heading].fields
        siblings[_free_name(name, siblings)] = field
    return fields


def _free_name(name: str, fields: dict[str, Field]) -> str:
    return unused(name, {*fields, *RESERVED}) if name in fields or name in RESERVED else name
