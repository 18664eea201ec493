"""Names for values that have no label: from itemprop, a fixed word beside them, or their kind."""

from collections import Counter
from collections.abc import Container
from itertools import count

from unrender.induction.excerpts import Excerpt
from unrender.induction.features.excerpts import usual_kind
from unrender.induction.words import thing_named
from unrender.page.names import is_name, name_of, names_in
from unrender.page.prices import struck_around
from unrender.page.text import HEADINGS, caption_of
from unrender.page.view import Box

SAME_THING = {"name": "title", "headline": "title", "thumbnailUrl": "image", "articleBody": "body", "offers": "url"}
"""schema.org's names for what is called otherwise here."""

_KINDS = {"money": "price", "date": "date", "time": "duration", "mass": "weight", "data size": "size"}
_LONGEST_WORD = 20
_PROSE = 100


def name_for(excerpt: Excerpt) -> str:
    """Empty where nothing tells."""
    if excerpt.name:
        return excerpt.name
    page = next(iter(excerpt.texts))
    box = excerpt.places[page].box
    wrappers = box.outermost().wrappers()
    if excerpt.many and wrappers[-1].parent:
        wrappers.append(wrappers[-1].parent)
    thing, kind = thing_named(wrappers), _KINDS.get(usual_kind(excerpt), "")
    if kind == "price" and not excerpt.rule.to_pay and struck_around(box.innermost().element):
        return "former price"
    if excerpt.rule.cut and kind and thing in ("title", "name", "description", "body"):
        thing = ""  # the markup speaks of the whole text
    is_time = any(each.tag == "time" for each in wrappers)
    kind = kind or ("date" if is_time else "")
    if kind == "date" and thing not in ("deadline", "updated"):
        thing = ""  # the class may be that of the message whose date it is
    return itemprop_of(excerpt) or thing or kind or _word_beside(excerpt)


def itemprop_of(excerpt: Excerpt) -> str:
    """The attribute may list several names. The first is taken."""
    box = excerpt.places[next(iter(excerpt.texts))].box
    elements = [each.element for each in box.outermost().wrappers()]
    naming = [each for each in elements if each.attr("itemscope") is None or box.end - box.start == 1]
    name = next((word for each in reversed(naming) for word in (each.attr("itemprop") or "").split()), "")
    return SAME_THING.get(name, name)


def plain_name(excerpt: Excerpt) -> str:
    """For a value of which nothing more is known."""
    box = excerpt.places[next(iter(excerpt.texts))].box
    if excerpt.many:
        return "tags" if box.innermost().linked else "texts"
    if usual_kind(excerpt) == "number":
        return "number"
    if any(each.tag in HEADINGS for each in box.innermost().lineage()):
        return "title"
    if excerpt.usual_length > _PROSE:
        return "description"
    return "name" if box.innermost().linked else "text"


def _word_beside(excerpt: Excerpt) -> str:
    """A word that most records have at a value, such as "votes" after a number, or the caption of its icon."""
    words: Counter[str] = Counter()
    for page, texts in excerpt.texts.items():
        box, start, end = excerpt.places[page]
        pieces = page.view.pieces
        beside = [name.text for name in names_in(page.view.text(start, end)[:_PROSE]) if name.mark == "count"]
        beside += [caption_of(each.element) for each in _with_icon(box)]
        if start and pieces[start - 1].line == pieces[start].line:
            beside.append(name_of(pieces[start - 1].text))
        if texts[0][-1].isdigit() and pieces[end : end + 1] and pieces[end].line == pieces[start].line:
            beside.append(name_of(pieces[end].text))
        words.update(dict.fromkeys([word for word in beside if len(word) <= _LONGEST_WORD and is_name(word)], 1))
    return next((word for word, times in words.most_common(1) if 2 * times > max(len(excerpt.texts), 2)), "")


def _with_icon(box: Box) -> list[Box]:
    outer = box.outermost()
    return [outer, *(child for child in outer.children[:1] if child.start == child.end)]


def unused(name: str, taken: Container[str]) -> str:
    numbered = (f"{name}_{number}" for number in count(2))
    return name if name not in taken else next(each for each in numbered if each not in taken)
