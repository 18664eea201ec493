"""What a list's records say in attributes: their link and image, the exact time, the caption of an icon."""

from collections.abc import Callable, Iterator, Mapping

from msgspec.structs import replace

from unrender.induction.untaught.excerpts import Excerpt
from unrender.induction.untaught.labels import CAPTIONS
from unrender.induction.words import ELLIPSES, thing_named
from unrender.layout.selectors import BoxesByPage, most_exact, selectors_of, step_of
from unrender.page.images import real_address
from unrender.page.text import collapse, fold
from unrender.page.view import Box
from unrender.tasks.discover.records import Cells
from unrender.template.model import Rule, Step, Value

_LONGEST_CAPTION = 40


def attribute_columns(cells: Cells, shown: Mapping[Excerpt, str], confidence: float) -> Iterator[tuple[str, Value]]:
    """`shown` has the columns of text, with their names."""

    def column(found: BoxesByPage, attribute: str) -> Value:
        page, (box, *_) = next(iter(found.items()))
        find = cells.find
        if box.parent:
            choices = selectors_of(cells.study.layout, box, page.view.root)
            css = most_exact([*choices, step_of(cells.study.layout, box)], found, first_only=True)
            find += (Step(css),)
        return Value((Rule(find, attribute=attribute, confidence=confidence),))

    titles = [_links_at(excerpt) for excerpt, name in shown.items() if name == "title"]
    links = sorted(_by_path(cells, "a[href]"), key=_rank_of_links, reverse=True)
    images = _by_path(cells, "img")
    if found := _first_that_differs([*titles, *links], cells, lambda box: box.element.attr("href")):
        yield "url", column(found, "href")
    if found := _first_that_differs(images, cells, lambda box: real_address(box.element)):
        yield "image", column(found, "src")
    if found := _first_that_differs(_by_path(cells, "time[datetime]"), cells, _exact_time):
        yield "datetime", column(found, "datetime")
    for attribute in CAPTIONS if not cells.header else ():  # under a header, icons are read as the cell's text
        for found in _by_path(cells, f"[{attribute}]"):
            if _are_captions(found, attribute, cells, shown):
                icon, *_ = next(iter(found.values()))
                yield thing_named(icon.outermost().wrappers()) or "icon", column(found, attribute)


def _by_path(cells: Cells, css: str) -> list[BoxesByPage]:
    by_path: dict[int, BoxesByPage] = {}
    for page in cells.study.pages:
        root = page.view.root
        for box in [root] if root.element.matches(css) else page.view.select(css):
            by_path.setdefault(page.paths[box.index], {}).setdefault(page, []).append(box)
    return list(by_path.values())


def _links_at(excerpt: Excerpt) -> BoxesByPage:
    """The link in which each of its values starts."""
    firsts = {page: page.view.pieces[place.start].box for page, place in excerpt.places.items() if excerpt.slot}
    links = {page: [box for box in first.lineage() if box.tag == "a"] for page, first in firsts.items()}
    return {page: boxes for page, boxes in links.items() if boxes}


def _rank_of_links(found: BoxesByPage) -> float:
    """A record's own link has the most text. Each of several like links, such as its tags, leads to something else."""
    return sum(page.own(boxes[0].start, boxes[0].end) / len(boxes) for page, boxes in found.items())


def _first_that_differs(choices: list[BoxesByPage], cells: Cells, read: Callable[[Box], str | None]) -> BoxesByPage:
    """The first whose boxes say something else in most records."""
    half = max(len(cells.study.pages), 2) / 2
    return next((each for each in choices if len({read(boxes[0]) for boxes in each.values()} - {None, ""}) > half), {})


def _exact_time(box: Box) -> str:
    stamp = box.element.attr("datetime") or ""
    return stamp if stamp not in box.element.text else ""


def _are_captions(found: BoxesByPage, attribute: str, cells: Cells, shown: Mapping[Excerpt, str]) -> bool:
    """Whether most records have an icon here, and its caption varies and says what no text does, as "4 stars" may."""
    captions = {}
    for page, (box, *others) in found.items():
        caption = fold(box.element.attr(attribute) or "")
        texts = [fold(excerpt.texts[page][0]) for excerpt in shown if page in excerpt.texts]
        repeats_column = any(len(text) > 1 and text in caption for text in texts)
        is_said = repeats_column or caption in fold(page.view.text_of(page.view.root))
        if box.start == box.end and not others and len(caption) <= _LONGEST_CAPTION and not is_said:
            captions[page] = caption
    return 2 * len(captions) > len(cells.study.pages) and 1 < len(set(captions.values())) <= len(captions) / 2


def with_full_text(value: Value, excerpt: Excerpt) -> Value:
    """Where long texts are shortened, and their elements have the whole as a title, that is read first."""
    shown = {place.box: excerpt.texts[page][0] for page, place in excerpt.places.items() if page in excerpt.texts}
    if not (excerpt.slot and excerpt.rule.is_plain and any(text.endswith(ELLIPSES) for text in shown.values())):
        return value
    for box, text in shown.items():
        if not collapse(box.innermost().element.attr("title") or "").startswith(text.rstrip(".… ")):
            return value
    rule = value.rules[0]
    inward = () if next(iter(shown)).element.attr("title") else (Step("[title]"),)
    return replace(value, rules=(replace(rule, find=rule.find + inward, attribute="title"), *value.rules))
