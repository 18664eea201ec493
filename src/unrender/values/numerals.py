"""Numbers as pages spell them: 1,234.5, 1.234,5, 19万8000, 1.5 million. This is the project's one parser of them."""

import re
from collections.abc import Iterable
from decimal import Decimal

_MYRIADS = {"万": 10**4, "億": 10**8, "兆": 10**12}
_TENS = {"十": 10, "百": 100, "千": 1000}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_KANJI_DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789")

_DIGITS = r"(?:[0-9]{1,3}(?:[ '’][0-9]{3})+(?![0-9])(?:[.,][0-9]+)?|[0-9]+(?:[.,][0-9]+)*|\.[0-9]+)"
_KANJI = "[〇一二三四五六七八九十百千][〇一二三四五六七八九十百千万億兆]*"
_SCIENTIFIC = r"(?:[0-9]+[.,][0-9]+[eE][-+]?|[0-9]+[eE][-+])[0-9]{1,2}\b"  # 1e5 may as well be a code
_SCALE_WORD = f"(?i:{'|'.join(_SCALES)})"
NUMERAL = rf"(?>{_SCIENTIFIC}|{_DIGITS}(?:(?:[百千万億兆]+{_DIGITS}?)+| ?{_SCALE_WORD}\b)?|{_KANJI})"

_IS_SCIENTIFIC = re.compile(_SCIENTIFIC).fullmatch
_SIGNED = re.compile(rf"([-+]?)({NUMERAL})")
_PARTS = re.compile(rf"{_DIGITS}|[a-z]+|[^ ]")
_SPELLINGS = {
    ".": re.compile(r"(?:[0-9]*|[1-9][0-9]{0,2}(?:[, '’][0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})(?:\.[0-9]+)?"),
    ",": re.compile(r"(?:[0-9]+|[1-9][0-9]{0,2}(?:[. '’][0-9]{3})+)(?:,[0-9]+)?"),
}
_WHOLE_OR_CENTS = re.compile(r"[0-9]++(\.[0-9]{1,2})?")
_PLAIN = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}


def number(numeral: str, mark: str) -> Decimal | None:
    """The value of a `NUMERAL` whose decimal mark is `mark`, or None if it cannot be so read."""
    if _SPELLINGS[mark].fullmatch(numeral):
        return Decimal(numeral.translate(_PLAIN[mark]))
    if not numeral.strip("0123456789.,"):
        return None
    if _IS_SCIENTIFIC(numeral):  # which groups no digits: 1.800E+01 is 18
        plain = numeral.replace(mark, ".")
        return None if ("," if mark == "." else ".") in numeral else Decimal(plain)
    total = group = Decimal(0)
    digits: Decimal | None = None
    for part in _PARTS.findall(numeral.lower().translate(_KANJI_DIGITS)):
        if part in _TENS:
            group, digits = group + (1 if digits is None else digits) * _TENS[part], None
        elif scale := _MYRIADS.get(part) or _SCALES.get(part):
            total, group, digits = total + (group + (digits or 0)) * scale, Decimal(0), None
        elif _SPELLINGS[mark].fullmatch(part):
            digits = Decimal(part.translate(_PLAIN[mark]))
        else:
            return None
    return total + group + (digits or 0)


def both_numbers(numeral: str) -> tuple[Decimal | None, Decimal | None]:
    """Its value with a decimal point, and with a decimal comma."""
    if plain := _WHOLE_OR_CENTS.fullmatch(numeral):  # most are, and need no second reading
        value = Decimal(numeral)
        return value, None if plain[1] else value
    return number(numeral, "."), number(numeral, ",")


def signed_number(text: str, mark: str) -> Decimal | None:
    """The value of a text in NFKC that is a numeral and at most a sign, or None."""
    found = _SIGNED.fullmatch(text)
    value = number(found[2], mark) if found else None
    return value.copy_negate() if found and value and found[1] == "-" else value


def settled_mark(readings: Iterable[tuple[Decimal | None, Decimal | None]]) -> str | None:
    """The decimal mark that some numerals, each read with a point and with a comma, need and none forbids."""
    marks = {"." if comma is None else "," for point, comma in readings if (point is None) != (comma is None)}
    return marks.pop() if len(marks) == 1 else None
