"""Cuts that may take a value, or a list of values, out of the text that holds it. The plainest come first."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, product, zip_longest
from typing import Any, TypeAlias

from unrender.induction.locating.spelling import stretches
from unrender.page.names import names_in
from unrender.page.text import fold
from unrender.template.model import Cut
from unrender.template.reading.cuts import outline, starts_with_scale, words_of
from unrender.template.recovery.likeness import silhouette

_CutKeys: TypeAlias = dict[str, Any]
"""Some of a cut's keys."""

_TOKEN = re.compile(r"\s*+(?:\d+|[A-Za-zÀ-ɏ]+|[ぁ-ゖ]+|[ァ-ヺー]+|[^\W\dA-Za-zÀ-ɏぁ-ヺー]+|\S)")
_NUMBER = re.compile(r"[-−]?\d[\d.,]*+")
_LATIN_LETTER = re.compile(r"[A-Za-z]")
_MARK = re.compile(r"[,;|/(、（]")
_ASIDE = re.compile(r"(?P<opening> ?[(（])[^()（）]*+[)）](?P<next> ?(?:[^\w\s]|\w++ ))")
_PART_SEPARATORS = (",", "/", "|", " - ", "・", "、", ";", " ")
_LIST_SEPARATORS = ("\n", "、", "，", ", ", " / ", "／", ";", "|", "・", ",", "/", " · ", "•")
_LONGEST_DELIMITER = 40
_LONGEST_SHAPE = 24
_LONGEST_ENDING = 2
_CONTEXT = 200
_PLACES = 2
_LINES_COUNTED = 12
_PARTS_COUNTED = 100
_TEXTS_A_WORD = 2.5
"""Where fewer texts than this share a word, the next page will bring one of its own."""


def value_cuts(text: str, spelling: str, others: Sequence[str] = ()) -> Iterator[Cut | None]:
    """The caller tries them: most are proposed without a look. None stands for the whole text.

    `others` are the texts in its place on other pages. Delimiters that those have too come first.
    """
    if fold(text) == spelling:
        yield None
    places = islice(stretches(text, spelling), _PLACES)
    families = [family for start, end in places for family in _families(text, start, end, others)]
    yield from filter(None, chain.from_iterable(zip_longest(*families)))


def _families(text: str, start: int, end: int, others: Sequence[str]) -> Iterator[Iterator[Cut]]:
    """The cuts that leave one stretch: by delimiters, by its shape, and by counting parts."""
    value = text[start:end]
    left, right, lines = _context(text, start, end)
    is_number = _NUMBER.fullmatch(value) and not left.endswith(("-", "−"))
    sign: list[_CutKeys] = [{"signed": True} if is_number else {}]
    starts, ends = _commonest_first(_starts(left), others), _commonest_first(_ends(right, left, others), others)
    if value != text:
        yield _combined(lines, starts, ends, sign)
    if aside := _ASIDE.match(right):  # other pages may lack it, and go on with what follows it here
        yield _combined(lines, starts, [{"before": aside["next"], "until": aside["opening"]}], sign)
    shape = outline(value.lstrip("-−") if is_number else value)
    if any(map(str.isdigit, value)) and len(shape) <= _LONGEST_SHAPE:
        # Where a letter follows, as in "2LDK", the K of another page's "1K" is no thousand.
        is_scaled = bool(is_number) and not (starts_with_scale(right) or _LATIN_LETTER.match(right))
        first, last = {"shape": shape, "scaled": is_scaled}, {"shape": shape, "scaled": is_scaled, "last": True}
        yield _combined(lines, [{}, *starts], [first], sign)
        if marks := _MARK.findall(left):  # the first or last such stretch after a mark, whatever the words between
            yield _combined([{"after": marks[-1]}], [first, last], sign)
        if value != text:
            required = [keys for keys in ends if "before" in keys]
            yield _combined(lines, [*required, {}], [last], sign)
    yield _combined(lines, list(_counted_parts(left, value, right)), sign)


def _counted_parts(left: str, value: str, right: str) -> Iterator[_CutKeys]:
    """The value's place among the parts of its line, from the start and from the end."""
    separators = [separator for separator in _PART_SEPARATORS if separator in left + right]
    for mark in sorted(separators, key=value.__contains__):
        ahead, within, behind = left.count(mark), value.count(mark), right.count(mark)
        if min(ahead, behind) > _PARTS_COUNTED:
            continue
        if not within:
            yield from ({"split": mark, "item": place} for place in (ahead, -1 - behind))
        elif ahead + behind > 1:  # else a delimiter does as well
            spans = (ahead, ahead + within), (-1 - behind - within, -1 - behind), (ahead, -1 - behind)
            yield from ({"split": mark, "item": first, "through": last} for first, last in spans)


def _commonest_first(delimiters: list[_CutKeys], texts: Sequence[str]) -> list[_CutKeys]:
    return sorted(delimiters, key=lambda keys: -sum(each in text for each in keys.values() for text in texts))


def list_cuts(text: str, spellings: Sequence[str]) -> Iterator[Cut]:
    """Cuts that may split a text into the items."""
    for start, end in islice(stretches(text, spellings[0]), _PLACES):
        separators: Sequence[str] = _LIST_SEPARATORS
        for number, spelling in enumerate(spellings[1:]):
            rest = text[end : end + _CONTEXT + 2 * len(spelling)]
            if (following := next(stretches(rest, spelling), None)) is None:
                break
            if number == 0:
                separators = [rest[: following[0]], rest[: following[0]].strip()]
            end += following[1]
        splits: list[_CutKeys] = [{"split": separator} for separator in dict.fromkeys(separators) if separator]
        yield from _combined(splits)
        if "\n" not in text[start:end]:
            left, right, lines = _context(text, start, end)
            yield from _combined(lines, _starts(left), [{}, *_ends(right, left)], splits)


def vocabulary(value: str, texts: Sequence[str]) -> Cut | None:
    """A cut by a few words, `value` among them, of which every text has exactly one."""
    having: dict[str, set[int]] = defaultdict(set)
    for number, text in enumerate(texts):
        for word in words_of(text[:_CONTEXT]):
            having[word].add(number)
    if value not in having:
        return None
    chosen, covered = [str(value)], set(having[value])  # a subclass of str could not be saved
    alike = [word for word in having if silhouette(word) == silhouette(value) and len(word) <= 2 * len(value)]
    for word in sorted(alike, key=lambda word: (-len(having[word]) / (1 + abs(len(word) - len(value))), word)):
        if covered.isdisjoint(having[word]):
            chosen.append(word)
            covered |= having[word]
    is_closed = 1 < len(chosen) <= len(covered) / _TEXTS_A_WORD and sum(len(having[word]) == 1 for word in chosen) <= 1
    return Cut(words=tuple(sorted(chosen))) if is_closed and len(covered) == sum(map(bool, texts)) else None


def _combined(*choices: Sequence[_CutKeys]) -> Iterator[Cut]:
    """Those that take an early choice of each come first."""
    for numbers in sorted(product(*(range(len(each)) for each in choices)), key=sum):
        yield Cut(**{key: value for each, n in zip(choices, numbers, strict=True) for key, value in each[n].items()})


def _context(text: str, start: int, end: int) -> tuple[str, str, list[_CutKeys]]:
    """What stands left and right of a stretch on its line, and the ways to choose that line."""
    if "\n" in text[start:end]:
        return text[:start].replace("\n", " "), text[end:].replace("\n", " "), [{"unbroken": True}]
    before, after = text[:start].split("\n"), text[end:].split("\n")
    lines: list[_CutKeys] = [{}]
    if "\n" in text:
        lines += [{"line": line} for line in (len(before) - 1, -len(after)) if abs(line) <= _LINES_COUNTED]
    elif before[0].strip() and not after[0]:  # on another page the value may run on
        lines.insert(0, {"unbroken": True})
    return before[-1], after[0], lines


def _starts(left: str) -> list[_CutKeys]:
    if not (lead := left.strip()):
        return [{}]
    near = lead[-_CONTEXT:]
    labels = [near[name.start :].strip() for name in names_in(near) if name.end == len(near) and name.mark != "none"]
    tokens = _TOKEN.findall(near)
    endings = ["".join(tokens[-count:]).strip() for count in (1, 2, 3)]
    found: list[_CutKeys] = [{"starts": lead}] if len(lead) <= _LONGEST_DELIMITER else []
    found += [{"after": text} for text in dict.fromkeys([*labels[::-1], *endings]) if len(text) <= _LONGEST_DELIMITER]
    if left.endswith(" "):
        found += [{"after": tokens[-1] + " "}, {"after": " "}]
    return sorted(found, key=_has_digits)


def _ends(right: str, left: str, others: Sequence[str] = ()) -> list[_CutKeys]:
    if not right.strip():
        return [{}]
    tokens = _TOKEN.findall(right[:_CONTEXT])
    if left.rstrip().endswith(mark := tokens[0].lstrip()):  # "a | | c" has one space between its marks, not two
        tokens[0] = mark
    delimiters = [tokens[0], "".join(tokens[:2]), right]
    if right.startswith(tokens[0] + " "):  # "1,260, rising" has its comma twice
        delimiters.insert(0 if tokens[0] in ".,:" else 1, tokens[0] + " ")
    if right.startswith(" "):
        delimiters.append(" ")
    if stem := _stem(tokens[0], others):
        delimiters.insert(0, stem)
    found: list[_CutKeys] = []
    for text in dict.fromkeys(delimiters):
        if len(text) <= _LONGEST_DELIMITER:
            # A word after a value names it, so it must be there. A mark only parts it from what may follow.
            keys = ("before", "until", "trim") if text.lstrip()[:1].isalpha() else ("until", "trim", "before")
            found += [{key: text} for key in keys]
    return sorted(found, key=_has_digits)


def _stem(word: str, others: Sequence[str]) -> str:
    """A word less the ending that other texts have otherwise, as "1 review" has that of "2 reviews"."""
    if not word.strip().isalpha():
        return ""
    stems = [word[: len(word) - cut] for cut in range(_LONGEST_ENDING + 1) if len(word.strip()) - cut > _LONGEST_ENDING]
    commonest = max(stems, key=lambda stem: sum(stem in text for text in others), default=word)
    if commonest == word and word.endswith("s") and word[:-1] in stems:
        return word[:-1]
    return commonest if commonest != word else ""


def _has_digits(keys: _CutKeys) -> bool:
    """Digits in a delimiter are most often another value."""
    return any(character.isdigit() for text in keys.values() for character in text)
