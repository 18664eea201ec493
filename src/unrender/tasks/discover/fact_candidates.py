"""What might be a fact without a label: the text at each place, the text under each heading, and the main image."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from unrender.induction.features.excerpts import excerpt_features, with_rivals
from unrender.induction.untaught.excerpts import NOT_BODY, Excerpt, Place, distinct, excerpts_of
from unrender.induction.untaught.labels import LabelCandidate
from unrender.layout import AlignedPage
from unrender.layout.selectors import BoxesByPage, most_exact, selectors_of
from unrender.layout.slots import slots_of
from unrender.page.images import real_address
from unrender.page.text import HEADINGS
from unrender.page.view import Box
from unrender.sampling import spread
from unrender.tasks.discover.label_rules import LabelRules
from unrender.tasks.discover.metadata import read_everywhere
from unrender.tasks.discover.study import FoundField, Study
from unrender.template.model import Cut, Records, Rule, Step

_PAGES = 4
_LARGE_PART = 0.1
"""A slot of several lines is tried only if it holds this share of a page's own text, and is not mostly links."""
_MOSTLY = 0.5
_LEAST_IMAGE_WIDTH = 80


def fact_pages(study: Study) -> list[AlignedPage]:
    """Those on which facts are sought."""
    return spread(study.pages, _PAGES)


def describe_facts(study: Study, labels: Sequence[LabelCandidate]) -> tuple[list[Excerpt], list[dict[str, float]]]:
    pages = fact_pages(study)
    proposed = [*distinct(_in_slots(study, pages)), *_under_headings(study, labels, pages)]
    excerpts = [each for each in proposed if is_varying(each, len(pages))]
    return excerpts, with_rivals(excerpts, [excerpt_features(each, len(pages), study.places) for each in excerpts])


def _in_slots(study: Study, pages: list[AlignedPage]) -> Iterator[Excerpt]:
    for slot in slots_of(pages, (len(pages) + 1) // 2):
        firsts = [(page, boxes[0]) for page, boxes in slot.items()]
        page, box = max(firsts, key=lambda each: each[0].own(each[1].start, each[1].end))
        if box.tag in ("html", "head", "title") or not page.own(box.start, box.end):
            continue
        pieces = page.view.pieces
        is_line = pieces[box.start].line == pieces[box.end - 1].line
        is_text = page.own_share(box.start, box.end) >= _LARGE_PART and page.linked(box.start, box.end) < _MOSTLY
        if is_line or is_text:
            for excerpt in excerpts_of(slot, study.readers, parts=False):
                yield excerpt
                if not is_line and excerpt.rule.is_plain and not excerpt.many and box.element.select_one(NOT_BODY):
                    yield _reread(excerpt, Rule(omit=NOT_BODY), study)
                if box.tag in HEADINGS and pieces[box.end - 1].text == "¶":
                    yield _reread(excerpt, Rule(cut=Cut(trim="¶")), study)


def _reread(excerpt: Excerpt, rule: Rule, study: Study) -> Excerpt:
    read = {page: study.readers[page].read(rule, place.box.element) for page, place in excerpt.places.items()}
    return Excerpt(rule, {page: texts for page, texts in read.items() if texts}, excerpt.places, excerpt.slot)


def _under_headings(study: Study, labels: Sequence[LabelCandidate], pages: list[AlignedPage]) -> Iterator[Excerpt]:
    """Running text under a heading that the pages share."""
    rules = LabelRules(study)
    for label in labels:
        first = label.first
        is_fixed_element = label.form.kind == "label" and first.page.shared[first.start] > 0
        if not is_fixed_element or HEADINGS.isdisjoint((first.box.tag, first.box.innermost().tag)):
            continue
        rule = Rule((replace(rules.step(label), extent="section"),))
        excerpt = Excerpt(rule, {}, {}, name=label.name)
        for each in (label.pages[page][0] for page in pages if page in label.pages):
            end = _section_end(each.box)
            if each.page.own(each.end, end) and (text := study.readers[each.page].value(rule, each.page.view.scope)):
                excerpt.texts[each.page] = [text]
                excerpt.places[each.page] = Place(each.page.view.pieces[each.end].box, each.end, end)
        yield excerpt


def _section_end(heading: Box) -> int:
    parent = heading.parent or heading
    later = (parent.children[place] for place in range(heading.place + 1, len(parent.children)))
    return next((box.start for box in later if box.tag == heading.tag), parent.end)


def is_varying(excerpt: Excerpt, pages: int) -> bool:
    """If there is only one page, any text counts as varying."""
    return len({tuple(texts) for texts in excerpt.texts.values()}) >= min(2, pages)


def main_images(study: Study, others: Sequence[FoundField]) -> Iterator[Excerpt]:
    """The main image is, on most pages, the large one nearest to the title that no other page and no list has."""
    pages = fact_pages(study)
    images = {page: [box for box in page.view.boxes if box.tag == "img" and _is_large(box)] for page in pages}
    uses = Counter(source for boxes in images.values() for source in {real_address(box.element) for box in boxes})
    by_path: dict[int, BoxesByPage] = {}
    for page, boxes in images.items():
        title = study.places[page].title
        lists = [each.pieces.get(page, ()) for each in others if isinstance(each.field, Records)]
        unlisted = [box for box in boxes if not any(box.start in pieces for pieces in lists)]
        own = [box for box in unlisted if uses[real_address(box.element)] == 1]
        if nearest := min(own, key=lambda box: abs(box.start - title), default=None):
            by_path.setdefault(page.paths[nearest.index], {})[page] = [nearest]
    for found in by_path.values():
        if 2 * len(found) > len(pages):
            box = next(iter(found.values()))[0]
            css = most_exact(selectors_of(study.layout, box), found, first_only=True)
            yield read_everywhere(study, "image", Rule((Step(css),), attribute="src", image="real"))


def _is_large(image: Box) -> bool:
    width = image.element.attr("width") or ""
    is_narrow = width.isdecimal() and float(width) < _LEAST_IMAGE_WIDTH  # int() refuses very many digits
    return bool(real_address(image.element)) and not is_narrow
