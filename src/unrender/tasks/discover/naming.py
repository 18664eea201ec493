"""Names for values that have no label: from itemprop, a fixed word beside them, or their kind."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import chain, count, permutations

from unrender.induction.features.excerpts import usual_kind
from unrender.induction.untaught.excerpts import Excerpt
from unrender.induction.words import thing_named
from unrender.layout import AlignedPage
from unrender.page.names import is_name, name_of
from unrender.page.prices import struck_around
from unrender.page.text import HEADINGS, caption_of
from unrender.page.view import Box
from unrender.template.model import Rule
from unrender.values.looks import looks

SAME_THING = {"name": "title", "headline": "title", "thumbnailUrl": "image", "articleBody": "body", "offers": "url"}
"""schema.org's names for what is called otherwise here."""

_KINDS = {"money": "price", "date": "date", "time": "duration", "mass": "weight", "data size": "size"}
_LOOKS = {"url": "website", "email": "email", "phone": "phone", "date": "date", "time": "time", "year": "year"}
_TITLE_NAMES = {"title": 4, "name": 2, "text": 1}
"""A record's title is the longest column of these names, each counted so many times."""
_LAST_WORDS = re.compile(r"(?:\b[^\W\d]{1,20}+\.?[ :：]*+){1,2}$")
_FIRST_WORDS = re.compile(r"(?: ?[^\W\d]{1,20}+){1,2}")
_LONGEST_WORD = 20
_PROSE = 100
_LONG_TITLE = 40
"""All three are in characters."""
_MOST = 0.8
"""A value is named by its looks if more than this share of its texts have them."""


def name_for(excerpt: Excerpt) -> str:
    """Empty where nothing tells."""
    if excerpt.name:
        return excerpt.name
    box = excerpt.first_place.box
    wrappers = box.outermost().wrappers()
    if excerpt.many and wrappers[-1].parent:
        wrappers.append(wrappers[-1].parent)
    thing, kind = thing_named(wrappers), _KINDS.get(usual_kind(excerpt), "")
    if kind == "price" and not excerpt.rule.to_pay and struck_around(box.innermost().element):
        return "former price"
    is_time = any(each.tag == "time" for each in wrappers)
    kind = kind or _look_of(excerpt) or ("date" if is_time else "")
    if excerpt.rule.cut and kind and thing in ("title", "name", "description", "body"):
        thing = ""  # the markup speaks of the whole text
    if kind == "date" and thing not in ("deadline", "updated"):
        thing = ""  # the class may be that of the message whose date it is
    return itemprop_of(excerpt) or thing or kind or _word_beside(excerpt)


def _look_of(excerpt: Excerpt) -> str:
    texts = [texts[0] for texts in excerpt.texts.values()]
    return next((name for kind, name in _LOOKS.items() if looks(texts, kind).whole > _MOST), "")


def itemprop_of(excerpt: Excerpt) -> str:
    """The attribute may list several names. The first is taken."""
    box = excerpt.first_place.box
    elements = [each.element for each in box.outermost().wrappers()]
    naming = [each for each in elements if each.attr("itemscope") is None or box.end - box.start == 1]
    name = next((word for each in reversed(naming) for word in (each.attr("itemprop") or "").split()), "")
    name = SAME_THING.get(name, name)
    return "" if name == "url" else name  # that names a link's address, not its text


def plain_name(excerpt: Excerpt) -> str:
    """For a value of which nothing more is known."""
    box = excerpt.first_place.box
    if excerpt.many:
        return "tags" if box.innermost().linked else "texts"
    if usual_kind(excerpt) == "number":
        return "number"
    if any(each.tag in HEADINGS for each in box.innermost().lineage()):
        return "title"
    if excerpt.usual_length > _PROSE:
        return "description"
    return "name" if box.innermost().linked else "text"


def column_names(columns: Sequence[Excerpt], header: str) -> dict[Excerpt, str]:
    """Under a header, the whole cell or else its likeliest part has the header's name, and the others start with it."""
    names = {excerpt: name_for(excerpt) or plain_name(excerpt) for excerpt in columns}
    if header:
        main = max(columns, key=lambda each: (is_whole_cell(each), each.probability), default=None)
        return {each: header if each is main else f"{header} {name}" for each, name in names.items()}
    for excerpt in columns:  # a class such as "media-body" says nothing of a short text
        if names[excerpt] == "body" and not excerpt.name and excerpt.usual_length < _LONG_TITLE:
            names[excerpt] = plain_name(excerpt)
    for part, whole in permutations(columns, 2):
        if part.name and part.name == whole.name and part.usual_length < whole.usual_length:
            names[part] = f"{part.name} {_KINDS.get(usual_kind(part)) or plain_name(part)}"
    fullest = max((len(each.texts) for each in columns), default=0)
    usual = [each for each in columns if 2 * len(each.texts) > fullest and not each.name]
    titles = [each for each in usual if names[each] in _TITLE_NAMES]
    if title := max(titles, key=lambda each: _TITLE_NAMES[names[each]] * _size(each), default=None):
        names |= {each: "name" for each in titles if names[each] == "title"} | {title: "title"}
    return names


def is_whole_cell(excerpt: Excerpt) -> bool:
    return excerpt.rule == Rule() and all(place.box.parent is None for place in excerpt.places.values())


def _size(excerpt: Excerpt) -> int:
    """Of its different texts. To be longer than a title gains nothing."""
    return sum(min(len(text), _LONG_TITLE) for text in {texts[0] for texts in excerpt.texts.values()})


def _word_beside(excerpt: Excerpt) -> str:
    """A word that most records have at a value, such as "votes" after a number, or the caption of its icon."""
    words: Counter[str] = Counter()
    for page in excerpt.texts:
        names = map(name_of, _words_at(excerpt, page))
        words.update(dict.fromkeys([name for name in names if len(name) <= _LONGEST_WORD and is_name(name)], 1))
    return next((word for word, times in words.most_common(1) if 2 * times > max(len(excerpt.texts), 2)), "")


def _words_at(excerpt: Excerpt, page: AlignedPage) -> Iterator[str]:
    """The likeliest name first."""
    box, start, end = excerpt.places[page]
    value = excerpt.texts[page][0]
    yield from (caption_of(each.element) for each in _with_icon(box))
    before, _, after = page.view.text(start, end).partition(value)
    if start and not before:
        before = page.view.text(start - 1, start + 1).removesuffix(page.view.text(start, start + 1))
    if not after:
        after = page.view.text(end - 1, end + 1).removeprefix(page.view.text(end - 1, end))
    rest = value.lstrip("0123456789.,")
    unit = _FIRST_WORDS.fullmatch(rest) if rest else _FIRST_WORDS.match(after)
    if unit and rest != value:
        yield unit[0]
    if label := _LAST_WORDS.search(before.rpartition("\n")[2][-_PROSE:]):
        yield label[0]


def _with_icon(box: Box) -> list[Box]:
    outer = box.outermost()
    return [outer, *(child for child in outer.children[:1] if child.start == child.end)]


def unused(name: str, *taken: Container[str]) -> str:
    """The name, with a number if it is taken."""
    choices = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(choice for choice in choices if not any(choice in names for names in taken))
