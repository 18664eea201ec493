"""Features of a rule's form: the mention that it starts from, its way there, and its cut."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from math import log1p

from unrender.induction.fields.locators import LONGEST_LABEL, Cue, Way
from unrender.induction.fields.routes import Route
from unrender.induction.fields.settings import Setting
from unrender.induction.fields.targets import FieldTask, Output, Target
from unrender.induction.locating.mentions import Mention
from unrender.induction.locating.scopes import Sample, Scope
from unrender.induction.words import is_generated, suggestions_of
from unrender.layout import UNKNOWN
from unrender.page.names import COLONS
from unrender.page.text import BREAKING, HEADINGS, fold
from unrender.page.view import Box
from unrender.template.model import Cut, Locator
from unrender.template.reading.cuts import label_in, words_of
from unrender.template.reading.extents import opening_of
from unrender.template.reading.reader import LINKS
from unrender.template.recovery.fit import markup_names
from unrender.values.looks import PARTS
from unrender.values.meaning import Meaning

_NEARBY = 5
_LEVELS = 3
_NO_LABEL = -2
"""In place of a gap, since -1 says that the label follows."""
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*+"')
_TAGS_WITHIN = re.compile(r":has\([\w >-]++\)")
_NAMING_ATTRIBUTE = re.compile(r"\[(?:itemprop|property|name|data-[\w-]+|rel|for|headers)=")
_NAMING_TAGS = frozenset({"th", "dt", "label", "legend", "summary"})
_TELLING_TAGS = frozenset({"h1", "time", "address", "article", "caption", "blockquote", "cite", "pre"})
_STRESSED_TAGS = HEADINGS | {"b", "strong"}
_FRAME_TAGS = frozenset({"nav", "footer", "aside", "select", "button"})
_READINGS = ("unglossed", "own", "leading")
_EXTENTS = ("first", "tail", "line", "paragraph", "section", "rows")


def mention_features(
    mention: Mention, setting: Setting, task: FieldTask, target: Target, sample: Sample, company: Sequence[int]
) -> dict[str, float]:
    """`company` has the places of the record's other values, in order."""
    scope = target.scope
    view = scope.page.view if mention.outside else scope.view
    page, start, end = sample.aligned[scope], setting.start, setting.end
    around = list(mention.box.lineage())
    tags = {box.tag for box in around}
    names = [f"{box.classes} {box.element.attr('id') or ''} {box.element.attr('itemprop') or ''}" for box in around]
    suggested = set().union(*map(suggestions_of, names[:-2]))
    keys = [*mention.reading.json[-2:], *(mention.box.element.attr(key) or "" for key in ("name", "property"))]
    text = view.text(mention.start, mention.end)
    before, _, after = fold(text).partition(mention.spelling)
    edges = before[-1:] + mention.spelling[:1], mention.spelling[-1:] + after[:1]
    at = bisect_left(company, start)
    distances = [abs(place - start) for place in company[max(at - 1, 0) : at + 1]]
    value = target.texts[0]
    return {
        "siblings": len(sample.scopes) - 1,  # other pages, or units
        "in_unit": not scope.is_page,  # the field is one of a record
        "many": task.many,  # the field is a list
        "taught_items": len(target.texts),
        "value_length": len(value),
        "value_digits": sum(map(str.isdigit, value)) / len(value),  # their share of the value
        "whole": mention.whole,  # it shares no piece with other text
        "in_attribute": bool(mention.reading.attribute),
        "in_address": mention.reading.attribute in LINKS,
        "in_metadata": mention.reading.attribute in ("content", "datetime"),
        "in_json": bool(mention.reading.json),
        "outside": mention.outside,  # it stands before its record
        "in_head": "head" in tags,
        "in_h1": "h1" in tags,
        "in_heading": not tags.isdisjoint(HEADINGS),
        "in_frame": not tags.isdisjoint(_FRAME_TAGS),
        "among_others": not suggested.isdisjoint({"others", "navigation", "overlay"}),  # as its classes suggest
        "hidden": mention.box.hidden,
        "linked": mention.box.linked,
        "as_typed": value in text or not mention.shown,  # in the same case and spacing
        "text_around": log1p(len(before) + len(after)),  # other characters in its pieces
        "splits_word": sum(len(edge) == 2 and len(words_of(edge)) == 1 and edge in text for edge in edges),
        "place": start / (len(page.shared) + 1),  # from the top of the scope to its end
        "to_company": log1p(min(distances)) if distances else UNKNOWN,  # pieces to the nearest other value
        "path_uses": log1p(page.path_uses[setting.path]),  # boxes of the scope with the same path
        "value_fixed": page.fixed(start, end) if end > start else UNKNOWN,  # other pages have its pieces too
        "fixed_around": page.fixed(max(start - _NEARBY, 0), min(end + _NEARBY, len(page.shared))),
        "lead_fixed": sample.holding(setting.lead) if setting.lead else UNKNOWN,  # other pages have the text before it
        "trail_fixed": sample.holding(setting.trail) if setting.trail else UNKNOWN,  # and the text after it
        "lead_has_colon": (before or setting.lead).endswith((*COLONS, "】")),
        "lead_names_field": _says(task.meaning, [setting.lead[:LONGEST_LABEL]]),  # from 0 to 1, by meaning
        "trail_names_field": _says(task.meaning, [setting.trail[:LONGEST_LABEL]]),
        "own_markup_names_field": _says(task.meaning, [*names[0].split(), *keys]),
        "markup_names_field": _says(task.meaning, [*" ".join(names[:_LEVELS]).split(), *keys]),
        "is_title_in_h1": "h1" in tags and task.meaning.kind == "title",
        "value_is_typed": bool(task.kind) and task.kind in PARTS,  # a date, an amount, a code or the like
        "value_is_prose": task.kind in ("line", "prose"),
    }


def _says(meaning: Meaning, texts: Sequence[str]) -> float:
    return max((meaning.likeness(text).score for text in texts), default=0)


def way_features(way: Way, meaning: Meaning, sample: Sample, scope: Scope) -> dict[str, float]:
    of_locator, names = _locator_features(way.locator)
    return {
        **of_locator,
        "css_names_field": _says(meaning, names),
        "matches": log1p(len(scope.find(way.locator))),  # on the example
        **_cue_features(way.cue, meaning, sample, scope),
    }


@lru_cache(maxsize=256)
def _locator_features(steps: Locator) -> tuple[dict[str, float], list[str]]:
    """With the classes and ids that it asks for."""
    css = _QUOTED.sub('""', " ".join([step.css + step.above for step in steps]))
    css = _TAGS_WITHIN.sub(":has()", css)
    last = css.rpartition(" ")[2]
    names = markup_names(css)
    is_named = bool(markup_names(last) or _NAMING_ATTRIBUTE.search(last)) or last in _TELLING_TAGS
    xpath = "".join([step.xpath for step in steps])
    features: dict[str, float] = {
        "steps": len(steps),
        "compounds": len(css.replace(" > ", " ").split()),  # elements that its CSS speaks of
        "classes": sum(name[0] == "." for name in names),
        "ids": sum(name[0] == "#" for name in names),
        "generated": sum(is_generated(name[1:]) for name in names),  # names that a machine made up
        "named": is_named,  # it asks for the box's own name
        "naming_attribute": bool(_NAMING_ATTRIBUTE.search(css)),
        "other_attribute": css.count("[") - len(_NAMING_ATTRIBUTE.findall(css)),
        "any_tag": last[:1] in (".", "#", "[", "*", ":"),
        "positions": css.count("-of-type") + sum(step.index is not None for step in steps),  # counts of siblings
        "from_the_end": ":last-" in css or any((step.index or 0) < 0 for step in steps),
        "narrowed": ":not(" in css or ":has(" in css,
        "column_number": any(isinstance(step.column, int) for step in steps),
        "headers": max([len(step.column) for step in steps if isinstance(step.column, tuple)], default=0),
        "skips_siblings": "sibling::*[" in xpath and "sibling::*[1]" not in xpath and "set:" not in xpath,
        "to_next_label": "set:" in xpath,
    }
    return features, [name[1:] for name in names]


def _cue_features(cue: Cue | None, meaning: Meaning, sample: Sample, scope: Scope) -> dict[str, float]:
    text = cue.text if cue else ""
    around = list(islice(cue.box.lineage(), _LEVELS)) if cue and cue.box else []
    around = [box for box in around if box.end - box.start <= 2]
    tags = {box.tag for box in around}
    fixed = UNKNOWN if cue is None else sample.holding(text) if cue.box else sample.pages.showing(text)
    return {
        "by_label": cue is not None,
        "label_fixed": fixed,  # the share of the other pages that have it
        "label_gap": cue.gap if cue else _NO_LABEL,  # pieces between it and the value
        "label_has_colon": text.endswith((*COLONS, "】")),
        "label_in_naming_tag": not tags.isdisjoint(_NAMING_TAGS) or (cue is not None and cue == Cue(text, None)),
        "label_stressed": not tags.isdisjoint(_STRESSED_TAGS),
        "label_starts_row": any(box.tag == "td" and box.place == 0 for box in around),
        "label_class": any("label" in suggestions_of(box.classes) for box in around),
        "label_linked": "a" in tags,
        "label_has_digits": any(map(str.isdigit, text)),
        "label_length": len(text),
        "label_uses": min(scope.count(text), _NEARBY) if text else 0,  # on the example
        "label_names_field": _says(meaning, [text]),
    }


def route_features(route: Route, mention: Mention, taught: set[str]) -> dict[str, float]:
    """`taught` has the record's values, folded."""
    rule, box = route.rule, route.box
    label, cue_box = (fold(route.cue.text), route.cue.box) if route.cue else ("", None)
    return {
        "growth": route.growth,  # how many times the text grew from the mention to the box that is read
        "wrappers": sum(1 for above in islice(mention.box.lineage(), 2 * _LEVELS) if above.index > box.index),
        "reads_block": box.tag in BREAKING,
        "reads_link": box.tag == "a",
        "reads_heading": box.tag in HEADINGS,
        "reads_row": box.tag == "tr",
        "reads_classed": bool(box.classes),
        **{f"reads_{reading}": rule.read == reading for reading in _READINGS},  # less than all its text
        "omits": bool(rule.omit),
        "extent": route.extent is not None,  # it reads what a label leads, and not an element
        **{f"extent_{each}": route.extent == each for each in _EXTENTS},
        "label_like_value": cue_box is not None and _markup(cue_box) == _markup(mention.box),  # as in a row of links
        "label_is_value": bool(label) and label in taught,  # it is another field's value
    }


def _markup(box: Box) -> tuple[str, str]:
    return box.tag, box.classes


def blank_features(locator: Locator, outputs: Sequence[Output], sample: Sample) -> dict[str, float]:
    """Why a rule gives nothing on some scopes. If its label or its cell is there, it may ask for too much inside."""
    blanks = [number for number, output in enumerate(outputs) if not output] if len(locator) > 1 else []
    reached = sample.found(locator[:-1]) if blanks else []
    at_last_step = sum(any(map(opening_of, reached[number][:1])) for number in blanks)
    return {"blank_at_last_step": at_last_step / len(outputs)}


def cut_features(cut: Cut | None, rank: int, sample: Sample, taught: set[str]) -> dict[str, float]:
    """`rank` is the cut's place among those of its text, the plainest first."""
    keys = cut or Cut()
    start, end = keys.starts or keys.after, keys.before or keys.until or keys.trim
    delimiters = [text for text in (start, end) if text.strip()]
    words = [word for text in (start, end, keys.split) for word in words_of(text) if word.isalnum()]
    is_list = bool(keys.split) and keys.item is None
    return {
        "cut": cut is not None,
        "cut_rank": rank,
        "cut_keys": sum(map(bool, (start, end, keys.split, keys.shape, keys.line is not None))),
        "cut_by_label": bool(label_in(cut)),
        "cut_at_line_start": bool(keys.starts),
        "cut_needs_end": bool(keys.before),
        "cut_at_last": bool(keys.trim or keys.last),
        "cut_at_space": " " in (start, end, keys.split),
        "cut_at_word": end.lstrip()[:1].isalpha(),
        "cut_words": 0 if label_in(cut) and not end else len(words),  # in its delimiters
        "cut_start_length": len(words_of(start)),
        "cut_end_length": len(words_of(end)),
        "cut_digits": any(word.isdigit() for word in words),
        "cut_at_item": is_list and end.startswith(keys.split) and end != keys.split,  # it ends at a further item
        "cut_at_value": any(fold(word) in taught for word in (*words, *delimiters)),  # a delimiter is a taught value
        "delimiters_fixed": min(map(sample.holding, delimiters), default=2),  # on other pages; 2 where there is none
        "cut_line": _counted(keys.line),
        "cut_item": _counted(keys.item),
        "cut_several_parts": keys.through is not None,
        "cut_from_end": (keys.line or keys.item or 0) < 0,
        "cut_unbroken": keys.unbroken,
        "cut_splits": is_list,
        "cut_splits_lines": keys.split == "\n",
        "cut_shape": len(keys.shape),
        "cut_vocabulary": len(keys.words),
    }


def _counted(place: int | None) -> int:
    """How far a cut counts, from whichever end: 1 for the first or the last."""
    if place is None:
        return 0
    return -place if place < 0 else place + 1
