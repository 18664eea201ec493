"""Cuts that take a value, or a list of values, out of the text that holds it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Any

from unrender.learning.locate import stretches
from unrender.page.text import fold
from unrender.template.cuts import label_in, outline, words_of
from unrender.template.model import Cut

Parts = tuple[dict[str, Any], float]
"""Some of a cut's parts, and their doubt."""

_TOKEN = re.compile(r"\s*(?:\d+|[A-Za-zÀ-ɏ]+|[ぁ-ゖ]+|[ァ-ヺー]+|[一-鿿]+|\S)\s*")
_NUMBERING = re.compile(r"[\d.)]+")
_MID_NUMBER = re.compile(r"\d[.,]\d")
_ITEM_SEPARATORS = (" ", ",", "/", "|", " - ", "・", "、", ";")
_LIST_SEPARATORS = ("\n", "、", "，", ", ", " / ", "／", ";", "|", "・", ",", "/", " · ", "•")
_MAX_DELIMITER = 40


def _doubt(delimiter: str) -> float:
    """Words make a delimiter telling, a lone space says little, and digits are someone's data."""
    if label_in(Cut(after=delimiter)):
        return 0.0
    if any(map(str.isdigit, delimiter)):
        return 1.5
    return 0.4 if any(map(str.isalpha, delimiter)) else 0.5 if delimiter.strip() else 0.9


def _starts(left: str) -> list[Parts]:
    if not (whole := left.strip()):
        return [({}, 0.0)]
    found: list[Parts] = [({"starts": whole}, _doubt(whole))] * (len(whole) <= _MAX_DELIMITER)
    tokens = _TOKEN.findall(left[-200:])
    for count in range(1, min(len(tokens), 5) + 1):
        # "Price:" also ends "List Price:", so a label is surest whole.
        halved = count < len(tokens) and tokens[-count - 1].strip().isalpha() and tokens[-count].strip().isalpha()
        after = "".join(tokens[-count:]).strip()
        halved |= after in ":：" and count < len(tokens) and tokens[-count - 1].strip().isalpha()
        found.append(({"after": after}, _doubt(after) + 0.03 + 0.02 * count + 0.6 * halved))
    if left.endswith(" "):
        found += [
            ({"after": tokens[-1]}, _doubt(tokens[-1]) + 0.08),
            ({"after": " "}, 0.3 if _NUMBERING.fullmatch(whole) else 0.8),
        ]
    return found


def _ends(right: str) -> list[Parts]:
    if not right.strip():
        return [({}, 0.0)]
    tokens = _TOKEN.findall(right[:200])
    delimiters = ["".join(tokens[:count]).rstrip() for count in (1, 2, 3)] + [right]
    delimiters += [tokens[0], " "] if right[0] == " " else []
    found: list[Parts] = []
    for rank, end in enumerate(dict.fromkeys(delimiters)):
        if len(end) <= _MAX_DELIMITER:
            doubt = _doubt(end) + 0.03 * rank
            # A word after a value names it, so it must be there; a mark only parts it from what may follow.
            naming = end.lstrip()[:1].isalpha()
            found.append(({"before": end}, doubt + 0.3 * (not naming)))
            if not end.lstrip()[:1].isdigit():
                found += [({"until": end}, doubt + 0.5 * naming), ({"trim": end}, doubt + 0.5 * naming + 0.05)]
    return found


def _around(text: str, start: int, end: int) -> Iterator[tuple[str, str, list[Parts]]]:
    """What stands left and right of a stretch on its line, and the ways to choose that line."""
    if "\n" in text[start:end]:
        yield text[:start].replace("\n", " "), text[end:].replace("\n", " "), [({"unbroken": True}, 0.2)]
        return
    before, after = text[:start].split("\n"), text[end:].split("\n")
    lines: list[Parts] = [({}, 0.0)]
    if "\n" not in text and before[0].strip() and not after[0]:  # on another page the value may run on
        lines.insert(0, ({"unbroken": True}, -0.02))
    if "\n" in text:
        lines.append(({"line": len(before) - 1}, 0.4 if len(before) == 1 else 0.8 + 0.03 * len(before)))
        lines.append(({"line": -len(after)}, 0.8 + 0.03 * len(after)))
    yield before[-1], after[0], lines


def _combined(*choices: Sequence[Parts]) -> Iterator[tuple[Cut, float]]:
    for parts in product(*choices):
        yield Cut(**{name: value for part, _ in parts for name, value in part.items()}), sum(d for _, d in parts)


def value_cuts(text: str, spelling: str, *, delimited: bool, alone: bool) -> Iterator[tuple[Cut | None, float]]:
    """Cuts that may leave just the value. The caller tries them: most are proposed without a look.

    Where tags have `delimited` the value, cutting at its neighbours' characters is the second-best way.
    With the example `alone`, nothing shows whether the words around the value are fixed.
    """
    if fold(text) == spelling:
        yield None, 0.0
        return
    for start, end in islice(stretches(text, spelling), 2):
        for left, right, lines in _around(text, start, end):
            starts, ends = [(part, doubt + 0.3 * delimited * bool(part)) for part, doubt in _starts(left)], _ends(right)
            if alone:
                starts, ends = _unproven(starts), _unproven(ends)
            more = 0.6 * delimited
            if _MID_NUMBER.search(text[max(start - 2, 0) : start + 1]) or _MID_NUMBER.search(text[end - 1 : end + 2]):
                lines = [(line, doubt + 1.0) for line, doubt in lines]
            yield from _combined(lines, starts, [(part, doubt + more * bool(part)) for part, doubt in ends])
            value = text[start:end]
            if (left + right).strip() or not delimited:
                yield from _by_shape(value, lines, starts, 2 * more)
            else:
                yield from _by_shape(value, lines[:1], [], more)
            for separator in _ITEM_SEPARATORS:
                if separator in left + right and separator not in value:
                    doubt = more + (1.1 if separator == " " else 0.9)
                    places = [(left.count(separator), doubt), (-1 - right.count(separator), doubt + 0.1)]
                    items: list[Parts] = [({"split": separator, "item": n}, d + 0.05 * abs(n)) for n, d in places]
                    yield from _combined(lines, items)


def _unproven(choices: list[Parts]) -> list[Parts]:
    def words(delimiter: str) -> int:
        return 0 if label_in(Cut(after=delimiter)) else sum(map(str.isalnum, words_of(delimiter)))

    return [(part, doubt + 0.55 * min(sum(map(words, part.values())), 2)) for part, doubt in choices]


def _by_shape(value: str, lines: list[Parts], starts: list[Parts], doubt: float) -> Iterator[tuple[Cut, float]]:
    if any(map(str.isdigit, value)) and len(shape := outline(value)) <= 24:
        doubt += 1.0 - 0.1 * min(len(shape) - 1, 4) + 0.5 * shape.count(" ") * ("a" in shape)
        yield from _combined(lines, [({}, 0.2), *starts], [({"shape": shape}, doubt)])


def cut_doubt(cut: Cut, texts: Sequence[str], outputs: Sequence[tuple[str, ...]], value: str) -> float:
    """What the siblings' texts say against a cut: its delimiter is not fixed, or it passes over the known value."""
    pairs = [(text, output) for text, output in zip(texts, outputs, strict=True) if output]
    delimiter = cut.until or cut.trim
    unfixed = sum(delimiter not in text for text, _ in pairs)
    passed = sum(value not in output[0] and value in re.split(r"[\s,/|、・]", text) for text, output in pairs)
    lead = cut.starts or cut.after
    repeated = sum(text.count(lead) > 1 for text, _ in pairs) if any(map(str.isalpha, lead)) else 0
    return (1.5 * unfixed + 0.8 * repeated + 4 * passed * (cut.item is not None or cut.line is not None)) / max(
        len(pairs), 1
    )


def list_cuts(text: str, spellings: Sequence[str]) -> Iterator[tuple[Cut, float]]:
    """Cuts that may split a text into the items."""
    for start, end in islice(stretches(text, spellings[0]), 2):
        last = end
        separators = {separator: 0.25 + 0.02 * rank for rank, separator in enumerate(_LIST_SEPARATORS)}
        if len(spellings) == 1 and len(spellings[0]) < 40:  # short items stand a line each
            separators["\n"] = -0.02
        for number, spelling in enumerate(spellings[1:]):
            if (stretch := next(stretches(text[last : last + 50 + 2 * len(spelling)], spelling), None)) is None:
                break
            if number == 0:
                gap = text[last : last + stretch[0]]
                separators = {gap: 0.3, gap.strip(): 0.35} if gap.strip() else {gap: 0.3}
                separators = {mark: doubt + 1.5 * any(map(str.isalnum, mark)) for mark, doubt in separators.items()}
            last += stretch[1]
        splits: list[Parts] = [({"split": separator}, doubt) for separator, doubt in separators.items() if separator]
        yield from _combined(splits)
        if "\n" not in text[start:last]:
            for left, right, lines in _around(text, start, last):
                yield from _combined(lines, _starts(left), _ends(right)[:6], splits)
