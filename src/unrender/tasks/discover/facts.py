"""What a page says of its subject without a label: its title, its running text, its price, its image."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from unrender.induction.features.excerpts import excerpt_features, with_rivals
from unrender.induction.judge import JUDGES, as_rivals
from unrender.induction.untaught.excerpts import NOT_BODY, Excerpt, Place, distinct, excerpts_of
from unrender.induction.untaught.labels import LabelCandidate
from unrender.layout import AlignedPage
from unrender.layout.selectors import BoxesByPage, most_exact, selectors_of
from unrender.layout.slots import slots_of
from unrender.page.images import real_address
from unrender.page.text import HEADINGS, fold
from unrender.page.view import Box
from unrender.sampling import spread
from unrender.tasks.discover.coverage import Coverage
from unrender.tasks.discover.label_rules import LabelRules
from unrender.tasks.discover.metadata import metadata_of, read_everywhere
from unrender.tasks.discover.naming import itemprop_of, name_for, plain_name
from unrender.tasks.discover.placing import value_of
from unrender.tasks.discover.study import FoundField, Study
from unrender.template.model import Cut, Records, Rule, Step, Value

_PAGES = 4
_LIKELY = 0.25
_WANTED = 0.08
"""Labels name only some of the facts that a page has, so the judge of facts rates them all low."""
_MOST_FACTS = 12
_MOSTLY_NEW = 0.6
_VAGUE_NAMES = ("text", "texts", "name", "number")
_LONG_TEXT = 600
_LARGE_PART = 0.1
"""A slot of several lines is tried only if it holds this share of a page's own text."""
_LEAST_IMAGE_WIDTH = 80


def describe_facts(study: Study, labels: Sequence[LabelCandidate]) -> tuple[list[Excerpt], list[dict[str, float]]]:
    pages = spread(study.pages, _PAGES)
    proposed = [*distinct(_shown(study, pages)), *_under_headings(study, labels, pages)]
    excerpts = [each for each in proposed if _varies(each, len(pages))]
    return excerpts, with_rivals(excerpts, [excerpt_features(each, len(pages), study.places) for each in excerpts])


def _shown(study: Study, pages: list[AlignedPage]) -> Iterator[Excerpt]:
    for slot in slots_of(pages, (len(pages) + 1) // 2):
        firsts = [(page, boxes[0]) for page, boxes in slot.items()]
        page, box = max(firsts, key=lambda each: each[0].own(each[1].start, each[1].end))
        if box.tag in ("html", "head", "title") or not page.own(box.start, box.end):
            continue
        pieces = page.view.pieces
        is_line = pieces[box.start].line == pieces[box.end - 1].line
        is_text = page.own_share(box.start, box.end) >= _LARGE_PART and page.linked(box.start, box.end) < 0.5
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
        is_heading = first.box.innermost().tag in HEADINGS or first.box.tag in HEADINGS
        if not (is_heading and label.form.kind == "label" and first.page.shared[first.start] > 0):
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
    later = parent.children[heading.place + 1 :]
    return next((box.start for box in later if box.tag == heading.tag), parent.end)


def _varies(excerpt: Excerpt, pages: int) -> bool:
    return len({tuple(texts) for texts in excerpt.texts.values()}) >= min(2, pages)


def fact_fields(study: Study, labels: Sequence[LabelCandidate], others: Sequence[FoundField]) -> Iterator[FoundField]:
    """`others` are the pairs and the lists. No fact has the name of one, or says what one does."""
    names = {finding.path[0].casefold() for finding in others}
    said = [_texts_of(finding, study) for finding in others if isinstance(finding.field, Value)]
    for name, excerpt, confidence in _candidates(study, labels, others):
        texts = {page: fold(values[0]) for page, values in excerpt.texts.items()}
        is_copy = name != "title" and any(_agree(texts, other) for other in said)
        if name.casefold() not in names and not is_copy:
            names.add(name.casefold())
            said.append(texts)
            shown = {page: range(start, end) for page, (_, start, end) in excerpt.places.items() if end}
            yield FoundField((name,), value_of(excerpt, study, confidence), shown)


def _texts_of(finding: FoundField, study: Study) -> dict[AlignedPage, str]:
    assert isinstance(finding.field, Value)
    rule = finding.field.rules[0]
    return {page: fold(study.readers[page].value(rule, page.view.scope) or "") for page in spread(study.pages, _PAGES)}


def _agree(texts: dict[AlignedPage, str], other: dict[AlignedPage, str]) -> bool:
    both = texts.keys() & other.keys()
    return bool(both) and all(texts[page] == other[page] for page in both)


def _candidates(
    study: Study, labels: Sequence[LabelCandidate], others: Sequence[FoundField]
) -> Iterator[tuple[str, Excerpt, float]]:
    """Each with its name and confidence. Of those with one name or one text, the earlier is the better."""
    excerpts, features = describe_facts(study, labels)
    coverage = Coverage(spread(study.pages, _PAGES))
    for finding in others:
        coverage.cover(finding.pieces)

    def ranked(probabilities: list[float]) -> list[tuple[Excerpt, float]]:
        """The likeliest first, of those that say what no field does yet."""
        rated = sorted(zip(excerpts, probabilities, strict=True), key=lambda each: -each[1])
        return list(islice((each for each in rated if coverage.new_share(each[0]) > _MOSTLY_NEW), _MOST_FACTS))

    facts = ranked(JUDGES["fact"].probabilities(features))
    for excerpt, probability in facts:
        if excerpt.name and probability > _LIKELY and coverage.new_share(excerpt) > _MOSTLY_NEW:
            coverage.take(excerpt)  # text under headings of its own is not one body
            yield excerpt.name, excerpt, probability
    for role in "title", "body":
        rivals = ranked(as_rivals(JUDGES[role].probabilities(features)))
        if sum(probability for _, probability in rivals) > _LIKELY:
            excerpt, probability = rivals[0]
            coverage.take(excerpt)
            yield "title" if role == "title" else _body_name(excerpt), excerpt, probability
    for excerpt, probability in facts:
        name = name_for(excerpt) or plain_name(excerpt)
        if probability > _WANTED and name not in _VAGUE_NAMES and coverage.new_share(excerpt) > _MOSTLY_NEW:
            coverage.take(excerpt)
            yield name, excerpt, probability
    for excerpt in excerpts:
        is_marked = itemprop_of(excerpt) or excerpt.rule.to_pay  # a struck price or raised cents mark a price
        if is_marked and not excerpt.many and coverage.new_share(excerpt) > _MOSTLY_NEW:
            coverage.take(excerpt)
            yield name_for(excerpt), excerpt, 1.0
    for excerpt in *metadata_of(study), *_images(study, others):
        if 2 * len(excerpt.texts) >= len(study.pages) and _varies(excerpt, len(study.pages)):
            yield excerpt.name, excerpt, 1.0


def _body_name(excerpt: Excerpt) -> str:
    return excerpt.name or ("description" if excerpt.usual_length < _LONG_TEXT else "body")


def _images(study: Study, others: Sequence[FoundField]) -> Iterator[Excerpt]:
    """The main image is, on most pages, the large one nearest to the title that no other page and no list has."""
    pages = spread(study.pages, _PAGES)
    images = {page: [box for box in page.view.boxes if box.tag == "img" and _is_large(box)] for page in pages}
    uses = Counter(source for boxes in images.values() for source in {real_address(box.element) for box in boxes})
    by_path: dict[int, BoxesByPage] = {}
    for page, boxes in images.items():
        title = study.places[page].title
        lists = [each.pieces.get(page, ()) for each in others if isinstance(each.field, Records)]
        own = [
            box for box in boxes if uses[real_address(box.element)] == 1 and not any(box.start in at for at in lists)
        ]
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
