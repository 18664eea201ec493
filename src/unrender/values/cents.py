"""Raised cents, which a page's text has after a space: `$18<sup>49</sup>` reads "$18 49"."""

import re

CURRENCY_SIGNS = "$€£"
"""The signs that may stand in place of the decimal mark, as in `18<sup>€49</sup>`."""

_RAISED_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_CENTS = re.compile(
    rf"(?<=[0-9])(?:[ \n]|[ \n]?([{CURRENCY_SIGNS}])[ \n]?|(?=[⁰¹²³⁴-⁹]))"
    r"([0-9⁰¹²³⁴-⁹]{2})(?![0-9]|[.,][0-9]| ?%)"
)
_WITH_CENTS = re.compile(r"(?<![0-9.,])[0-9]++(?:[.,][0-9]{3})*+" + _CENTS.pattern)

has_raised_cents = _CENTS.search


def raised_amounts(text: str) -> list[str]:
    """The stretches of a text as it is shown that may be a number with raised cents."""
    return [found[0] for found in _WITH_CENTS.finditer(text)]


def with_cents(text: str, mark: str) -> str:
    """The text with a decimal mark before raised cents: "$18 49" is "$18.49", and "18€49" is "18.49€"."""
    return _CENTS.sub(lambda cents: mark + cents[2].translate(_RAISED_DIGITS) + (cents[1] or ""), text, count=1)
