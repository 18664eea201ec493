"""Candidates that are no text of the page: JSON-LD, meta tags, links and images. Their keys name them."""

from collections import defaultdict
from collections.abc import Iterator

from unrender.induction.untaught.excerpts import Excerpt, Place
from unrender.layout import AlignedPage
from unrender.layout.selectors import BoxesByPage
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
    """The first value at each place and, where a page has several, all of them as a list."""
    for (_, attribute, key), slot in _slots(study).items():
        rule = Rule(attribute=attribute)
        places = {page: Place.of(boxes[0]) for page, boxes in slot.items()}
        firsts = {page: texts for page, boxes in slot.items() if (texts := _read(rule, page, boxes[:1], study))}
        if key or len({texts[0] for texts in firsts.values()}) >= min(2, len(study.pages)):
            yield Excerpt(rule, firsts, places, slot, name=key)
            if any(len(boxes) > 1 for boxes in slot.values()):
                every = {page: _read(rule, page, slot[page], study) for page in firsts}
                yield Excerpt(rule, every, places, slot, many=True, name=key)


def _read(rule: Rule, page: AlignedPage, boxes: list[Box], study: Study) -> list[str]:
    return [text for box in boxes for text in study.readers[page].read(rule, box.element)]


def _slots(study: Study) -> dict[tuple[int, str, str], BoxesByPage]:
    """By path, attribute and key. The path of a meta or link tag does not count."""
    slots: dict[tuple[int, str, str], BoxesByPage] = defaultdict(dict)
    for page in study.pages:
        for box in page.view.boxes:
            attribute = _ATTRIBUTES.get(box.tag, "content")
            if box.element.attr(attribute):
                path = 0 if box.tag in _IN_HEAD else page.paths[box.index]
                slots[path, attribute, _key_of(box)].setdefault(page, []).append(box)
    return slots


def _key_of(box: Box) -> str:
    if box.tag in ("a", "img", "time"):
        return ""
    keys = (*_KEYS, "rel") if box.tag == "link" else _KEYS
    return next(filter(None, map(box.element.attr, keys)), "")
