"""From an excerpt to a field: a selector for its slot, and a backup that asks for no class."""

from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from unrender.induction.untaught.excerpts import Excerpt
from unrender.layout import AlignedPage
from unrender.layout.selectors import BoxesByPage, most_exact, path_of, scope_of, selectors_of, tags_of
from unrender.page.view import Box
from unrender.sampling import spread
from unrender.tasks.discover.study import Study
from unrender.template.model import Locator, Rule, Step, Value

_BACKUP_PAGES = 3


def value_of(excerpt: Excerpt, study: Study, confidence: float, start: Locator = ()) -> Value:
    """`start` leads to the element that the study's pages are."""
    rule = replace(excerpt.rule, confidence=round(confidence, 2))
    if excerpt.slot is None or rule.find:
        return Value((replace(rule, find=start + rule.find), *excerpt.alternatives), many=excerpt.many)
    page, box = excerpt.first_page, excerpt.first_place.box
    if box.parent is None:
        return Value((replace(rule, find=start),))
    scope = scope_of(page)
    # A list's slots were sought in all its records, but a page's only on a few pages.
    pages = dict.fromkeys([page, *(excerpt.slot if scope is None else study.pages)])
    wanted: BoxesByPage = {each: excerpt.slot.get(each, []) for each in pages}
    is_first = all(place.box is excerpt.slot[each][0] for each, place in excerpt.places.items())
    choices = chain(selectors_of(study.layout, box, scope), _among_optional_parts(study, box, scope))
    css = most_exact(choices, wanted, first_only=is_first and not excerpt.many)
    rule = replace(rule, find=(*start, Step(css)))
    return Value((rule,), many=excerpt.many, backups=() if scope else _backups(excerpt, study, rule))


def _among_optional_parts(study: Study, box: Box, record: Box | None) -> Iterator[str]:
    """Selectors that hold where optional parts of a record shift the box."""
    if record is not None:
        path = path_of(study.layout, box, record)
        yield from (f"{path}:last-of-type", f"{path}:not([class])", f"{path}:not([class]):last-of-type")


def _backups(excerpt: Excerpt, study: Study, rule: Rule) -> tuple[Rule, ...]:
    """The shortest path of tags that reads the same on the sample, if there is one."""
    tags = tags_of(excerpt.first_place.box).split(" > ")
    pages = spread(list(excerpt.texts), _BACKUP_PAGES)
    for length in range(1, len(tags)):
        backup = replace(rule, find=(Step(" > ".join(tags[-length:])),))
        if backup == rule:
            break
        if all(_texts(excerpt, study, backup, page) == excerpt.texts[page] for page in pages):
            return (backup,)
    return ()


def _texts(excerpt: Excerpt, study: Study, rule: Rule, page: AlignedPage) -> list[str | None]:
    reader, scope = study.readers[page], page.view.scope
    return [*reader.values(rule, scope)] if excerpt.many else [reader.value(rule, scope)]
