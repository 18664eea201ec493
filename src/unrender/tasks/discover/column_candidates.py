"""The candidate columns of a list, with their features: what stands at each place, and after each label."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from unrender.induction.features.columns import Anatomy, anatomies, bits_in, column_features
from unrender.induction.untaught.columns import Texts, parts_of, read_by, slot_excerpts
from unrender.induction.untaught.excerpts import Excerpt, Place, distinct
from unrender.induction.untaught.labels import NAMING_TAGS, LabelCandidate, propose_labels
from unrender.layout import AlignedPage
from unrender.page.names import STRONG_MARKS
from unrender.page.text import has_word
from unrender.tasks.discover.label_rules import LabelRules
from unrender.tasks.discover.pairs import pairs_of
from unrender.tasks.discover.study import Study
from unrender.template.model import Rule, Step

_RAREST = 8
"""A column has a value in at least one of so many records."""


class DescribedColumns(NamedTuple):
    held: dict[Excerpt, dict[AlignedPage, int]]
    """Each candidate, with the characters that it holds in each record."""
    features: list[dict[str, float]]
    records: dict[AlignedPage, Anatomy]


def describe_columns(study: Study) -> DescribedColumns:
    """`study` has the records, or the cells of one column of a table."""
    least = max(len(study.pages) // _RAREST, 1)
    labels = [
        label
        for form, each in propose_labels(study.layout).items()
        for label in each
        if len(label.pages) > least and (form.mark in STRONG_MARKS or label.first.box.tag in NAMING_TAGS)
    ]
    proposed = chain(slot_excerpts(study.pages, study.readers, least), _labelled(study, labels, least))
    records = anatomies(study.pages, labels)
    held = {
        each: bits_in(each, records) for each in distinct(proposed) if len(each.texts) >= least and _has_words(each)
    }
    return DescribedColumns(held, column_features(held, records, study.places), records)


def _labelled(study: Study, labels: Sequence[LabelCandidate], least: int) -> Iterator[Excerpt]:
    """What follows each label, and its parts. Those that stand right after the label have its name."""
    rules = LabelRules(study)
    for pair in pairs_of(labels, study):
        rule = rules.value(pair).rules[-1]
        texts = _texts_after(pair.label, rule, study)
        whole = Excerpt(rule, {}, {}, name=pair.label.name)
        yield from read_by(whole, texts)
        yield from _as_links(whole, texts, study)
        for part in parts_of(whole, texts, least) if not rule.attribute else ():
            if not all(texts[page][0][1].startswith(own[0]) for page, own in part.texts.items()):
                part.name = ""
            yield part


def _texts_after(label: LabelCandidate, rule: Rule, study: Study) -> Texts:
    texts: Texts = {}
    for each in label.firsts:
        reader, pieces = study.readers[each.page], each.page.view.pieces
        for element in reader.find(rule.find, each.page.view.scope)[:1]:
            text = reader.texts(replace(rule, cut=None), element)[0]
            start = min(each.value_start, len(pieces) - 1)
            end = next((at for at in range(start + 1, len(pieces)) if pieces[at].text not in text), len(pieces))
            texts[each.page] = [(Place(pieces[start].box, start, end), text)]
    return texts


def _as_links(whole: Excerpt, texts: Texts, study: Study) -> Iterator[Excerpt]:
    """A labelled value as a list, where it has several links."""
    rule = Rule((*whole.rule.find, Step("a")))
    items = {page: found for page in texts if (found := study.readers[page].values(rule, page.view.scope))}
    if any(len(found) > 1 for found in items.values()):
        yield Excerpt(rule, items, {page: texts[page][0][0] for page in items}, many=True, name=whole.name)


def _has_words(excerpt: Excerpt) -> bool:
    return any(has_word(texts[0]) for texts in excerpt.texts.values())
