"""The columns of a list: the excerpts of its records that the judge prefers, until all that varies is in one."""

from collections.abc import Iterator

from msgspec.structs import replace

from unrender.induction.excerpts import Excerpt, Place, distinct, excerpts_of
from unrender.induction.features.excerpts import excerpt_features, with_rivals
from unrender.induction.judge import JUDGES
from unrender.induction.labels import propose_labels
from unrender.layout.selectors import Found, most_exact, selectors_of
from unrender.layout.slots import like_siblings, slots_of
from unrender.page.images import real_address
from unrender.page.names import STRONG_MARKS
from unrender.page.view import Box
from unrender.tasks.discover.coverage import Coverage
from unrender.tasks.discover.label_rules import LabelRules
from unrender.tasks.discover.naming import name_for, plain_name, unused
from unrender.tasks.discover.pairs import pairs_of
from unrender.tasks.discover.placing import value_of
from unrender.tasks.discover.records import Cells, SampledRecords
from unrender.tasks.discover.study import Study
from unrender.template.model import Cut, Field, Reading, Rule, Step, Value

_RAREST = 8
"""A column has a value in at least one of so many records."""
_LIKELY = 0.35
_SURE = 0.6
"""A column that only joins what others hold must be likelier than this."""
_PLAUSIBLE = 0.1
"""A part of a line that is less likely than this is not used even where its text would be in no other column."""
_MOSTLY_NEW = 0.7
_PARTLY_NEW = 0.3
_MOST_COLUMNS = 24
_PROSE = 50
_LONGEST_UNIT = 1
_TITLE_NAMES = {"title": 4, "name": 2, "text": 1}
"""The title is the longest column of these names, each counted so many times."""


def describe_columns(study: Study) -> tuple[list[Excerpt], list[dict[str, float]]]:
    """`study` has the records, or the cells of one column of a table."""
    excerpts = [each for each in distinct(_excerpts(study)) if _has_words(each)]
    features = [excerpt_features(each, len(study.pages), study.places) for each in excerpts]
    return excerpts, with_rivals(excerpts, features)


def _excerpts(study: Study) -> Iterator[Excerpt]:
    least = max(len(study.pages) // _RAREST, 1)
    for slot in slots_of(study.pages, least):
        if not _is_later_item(slot):
            yield from excerpts_of(slot, study.readers, parts=True)
    forms = propose_labels(study.layout).items()
    labels = [
        label
        for form, each in forms
        for label in each
        if len(label.pages) > least and (form.mark in STRONG_MARKS or label.firsts[0].box.tag in ("th", "dt"))
    ]
    rules = LabelRules(study)
    for pair in pairs_of(labels, study):
        rule = rules.value(pair).rules[-1]
        texts, places = {}, {}
        for each in pair.label.firsts:
            if text := study.readers[each.page].value(rule, each.page.view.scope):
                texts[each.page] = [text]
                count = len(each.page.view.pieces)
                start = min(each.value_start, count - 1)
                end = next((at for at in range(start + 1, count) if each.page.view.pieces[at].text not in text), count)
                places[each.page] = Place(each.page.view.pieces[start].box, start, end)
        if texts:
            yield Excerpt(rule, texts, places, name=pair.label.name)


def _is_later_item(slot: Found) -> bool:
    """Whether a slot is the second or a later one of like siblings whose number varies: an item, and no column."""
    numbers = set()
    for page, (box, *_) in slot.items():
        siblings = like_siblings(page, box)
        if siblings[0] is box.outermost():
            return False
        numbers.add(len(siblings))
    return len(numbers) > 2


def _has_words(excerpt: Excerpt) -> bool:
    return any(character.isalnum() for texts in excerpt.texts.values() for character in texts[0])


def columns_of(records: SampledRecords, *, unlabelled: bool) -> dict[str, Field]:
    columns: dict[str, Field] = {}
    confidence = records.repeat.probability
    for cells in records.cells():
        has_sort_keys = bool(cells.header) and _has_sort_keys(cells)
        chosen = _chosen(cells.study) if unlabelled and not has_sort_keys else []
        if cells.header and len(chosen) < 2 and not cells.is_spacer:
            whole = chosen[0] if chosen and chosen[0].many else None
            reading: Reading = "unglossed" if has_sort_keys else "icons" if _has_icons_only(cells) else "text"
            rule = Rule(cells.find, reading, confidence=round(confidence, 2))
            columns[unused(cells.header, columns)] = (
                value_of(whole, cells.study, confidence, cells.find) if whole else Value((rule,))
            )
        elif chosen:
            for name, excerpt in _named(chosen, cells.header):
                columns[unused(name, columns)] = value_of(excerpt, cells.study, confidence, cells.find)
        if unlabelled:
            for name, value in _addresses(cells, confidence):
                if not any(key.endswith(name) for key in columns):
                    columns[name] = value
    return dict(sorted(columns.items(), key=lambda column: (column[0] != "title", column[0] in ("url", "image"))))


def _has_sort_keys(cells: Cells) -> bool:
    """Whether most cells have one hidden text beside the one that they show."""
    marks = [sorted(piece.box.hidden for piece in page.view.pieces) for page in cells.study.pages]
    return 2 * marks.count([False, True]) > len(marks)


def _has_icons_only(cells: Cells) -> bool:
    return any(not page.view.pieces and page.view.root.children for page in cells.study.pages)


def _chosen(study: Study) -> list[Excerpt]:
    """In the order in which they stand."""
    excerpts, features = describe_columns(study)
    for excerpt, probability in zip(excerpts, JUDGES["column"].probabilities(features), strict=True):
        excerpt.probability = probability
    likeliest_first = sorted(excerpts, key=lambda excerpt: (not excerpt.name, -excerpt.probability))
    plausible = [each for each in likeliest_first if each.probability > _PLAUSIBLE or not _cuts_line(each)]
    coverage = Coverage(study.pages)
    chosen: list[Excerpt] = []
    for least_new in _MOSTLY_NEW, _PARTLY_NEW:
        for excerpt in plausible:
            new_share = coverage.new_share(excerpt)
            is_sum = new_share < _PARTLY_NEW and any(_holds(excerpt, other) for other in chosen)
            is_wanted = new_share > least_new or excerpt.probability > (_SURE if is_sum else _LIKELY)
            if is_wanted and len(chosen) < _MOST_COLUMNS and not any(_is_copy(excerpt, other) for other in chosen):
                chosen.append(excerpt)
                coverage.take(excerpt)
    return sorted(chosen, key=_place)


def _holds(excerpt: Excerpt, other: Excerpt) -> bool:
    """Whether it holds the other's text, or is the other's number without its fixed unit."""
    page = next(iter(other.texts))
    text, others = excerpt.texts.get(page, [""])[0], other.texts[page][0]
    return others in text or (bool(text) and text in others and len(others) - len(text) <= _LONGEST_UNIT)


def _cuts_line(excerpt: Excerpt) -> bool:
    return excerpt.rule.cut is not None and replace(excerpt.rule.cut, line=None) != Cut()


def _is_copy(excerpt: Excerpt, other: Excerpt) -> bool:
    """Whether it mostly reads the same, but for the other's label or a little of a long text."""

    def is_same(one: str, another: str) -> bool:
        shorter, longer = sorted((one, another), key=len)
        is_with_label = bool(other.name) and one.startswith(other.name) and one.endswith(another)
        return one == another or is_with_label or (len(shorter) > _PROSE and shorter[:_PROSE] in longer)

    same = sum(is_same(texts[0], other.texts.get(page, [""])[0]) for page, texts in excerpt.texts.items())
    return 2 * same > len(excerpt.texts)


def _place(excerpt: Excerpt) -> tuple[float, int]:
    page = next(iter(excerpt.texts))
    _, start, end = excerpt.places[page]
    return start / len(page.view.pieces), page.view.text(start, end).find(excerpt.texts[page][0])


def _named(chosen: list[Excerpt], header: str) -> Iterator[tuple[str, Excerpt]]:
    names = {excerpt: name_for(excerpt) or plain_name(excerpt) for excerpt in chosen}
    if header:
        main = max(chosen, key=lambda excerpt: excerpt.probability)
        return ((header if each is main else f"{header} {name}", each) for each, name in names.items())
    titles = [each for each, name in names.items() if name in _TITLE_NAMES and not each.name]
    if title := max(titles, key=lambda each: _TITLE_NAMES[names[each]] * _size(each), default=None):
        names |= {each: "name" for each in titles if names[each] == "title"} | {title: "title"}
    return ((name, each) for each, name in names.items())


def _size(excerpt: Excerpt) -> int:
    return sum(map(len, {texts[0] for texts in excerpt.texts.values()}))


def _addresses(cells: Cells, confidence: float) -> Iterator[tuple[str, Value]]:
    """The record's own link and its image: of those that differ in most records, the one with the most text."""
    study = cells.study
    for name, tag, attribute in ("url", "a", "href"), ("image", "img", "src"):
        by_path: dict[int, Found] = {}
        for page in study.pages:
            for box in page.view.boxes:
                if box.tag == tag and _address(box):
                    by_path.setdefault(page.paths[box.index], {}).setdefault(page, [box])
        for found in sorted(by_path.values(), key=_own_text, reverse=True):
            addresses = {_address(boxes[0]) for boxes in found.values()}
            if 2 * len(addresses) > max(len(study.pages), 2):
                page, (box,) = next(iter(found.items()))
                find = cells.find
                if box.parent:
                    find += (Step(most_exact(selectors_of(study.layout, box, page.view.root), found, first_only=True)),)
                yield name, Value((Rule(find, attribute=attribute, confidence=round(confidence, 2)),))
                break


def _address(box: Box) -> str | None:
    return real_address(box.element) if box.tag == "img" else box.element.attr("href")


def _own_text(found: Found) -> float:
    return sum(page.own(box.start, box.end) for page, (box,) in found.items())
