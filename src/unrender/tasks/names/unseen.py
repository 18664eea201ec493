"""Candidates that are no text of the page: JSON-LD, meta tags, links and images. Their keys name them."""

from collections import defaultdict
from collections.abc import Iterator

from unrender.induction.untaught.excerpts import Excerpt, Place
from unrender.layout import AlignedPage
from unrender.page.view import Box
from unrender.tasks.discover.metadata import json_ld_of, window_titles
from unrender.tasks.discover.study import Study
from unrender.template.model import Rule

_ATTRIBUTES = {"a": "href", "img": "src", "link": "href", "time": "datetime"}
_KEYS = ("itemprop", "property", "name")
_IN_HEAD = ("meta", "link")


def unseen_excerpts(study: Study) -> Iterator[Excerpt]:
    found = list(_attributes(study))
    if study.pages[0].view.root.tag == "html":
        found += [*json_ld_of(study), *window_titles(study)]
    return (excerpt for excerpt in found if excerpt.texts)


def _attributes(study: Study) -> Iterator[Excerpt]:
    slots: dict[tuple[int, str, str], dict[AlignedPage, list[Box]]] = defaultdict(lambda: defaultdict(list))
    for page in study.pages:
        for box in page.view.boxes:
            element = box.element
            attribute = _ATTRIBUTES.get(box.tag, "content")
            if element.attr(attribute):
                keys = (*_KEYS, "rel") if box.tag == "link" else _KEYS if attribute == "content" else ()
                key = next(filter(None, map(element.attr, keys)), "")
                slots[0 if box.tag in _IN_HEAD else page.paths[box.index], attribute, key][page].append(box)
    for (_, attribute, key), slot in slots.items():
        rule = Rule(attribute=attribute)
        places = {page: Place(boxes[0], boxes[0].start, boxes[0].end) for page, boxes in slot.items()}
        firsts = {page: study.readers[page].read(rule, boxes[0].element) for page, boxes in slot.items()}
        firsts = {page: texts for page, texts in firsts.items() if texts}
        if len({texts[0] for texts in firsts.values()}) < min(2, len(study.pages)) and not key:
            continue
        yield Excerpt(rule, firsts, places, dict(slot), name=key)
        if any(len(boxes) > 1 for boxes in slot.values()):
            every = {
                page: [t for box in slot[page] for t in study.readers[page].read(rule, box.element)] for page in firsts
            }
            yield Excerpt(rule, every, places, dict(slot), many=True, name=key)
