"""What the name of a field says, in words that do not depend on its language or spelling."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from unicodedata import normalize

from unrender.values.glossary import glossary
from unrender.values.units import NO_UNIT, Unit, unit_named

# Words that add nothing to a name: "画面サイズ" is the screen, and "Product Weight" the weight.
FILLERS = frozenset("size capacity product item the of a s の 商品 製品 本体 搭載 標準 税込".split())  # noqa: SIM905
# Words that make a name mean something else: "Shipping Weight" is not the weight.
CONTRASTS = frozenset(
    """minimum maximum total average shipping package gross net digital video cache front rear inner outer start
    end first last previous next old new original home away extra external member club monthly annual""".split()  # noqa: SIM905
)
_IDENTIFIERS = frozenset(
    """id isbn issn asin jan ean upc barcode sku partnumber vin code postcode phone fax ip address model version
    number accession taxid docket""".split()  # noqa: SIM905
)
_VERSIONS = frozenset("version edition firmware revision rev build chapter section".split())  # noqa: SIM905
_SOFTWARE = frozenset("release os kernel platform software driver bios sdk api app".split())  # noqa: SIM905
# What is counted in whole numbers, often large ones. The words are in the singular.
_COUNTS = frozenset(
    """count population salary mileage view follower following subscriber like download install star fork vote review
    comment share play listener member user visitor visit fan reader post reply sale sold employee revenue hit
    wordcount circulation playercount inventory openings household appearances occupancy 件 人 回""".split()  # noqa: SIM905
)
_AMOUNTS = _COUNTS.union(
    "price listprice regularprice pricerange cost total amount balance valuation expense pledged utility".split()  # noqa: SIM905
)

_UNSPACED = "々〆〒ぁ-ヺー一-鿿"
_TOKEN = re.compile(rf"[0-9]+|[{_UNSPACED}]|[^\W\d{_UNSPACED}]+")
"""A number, a word, or one character of a script that has no spaces."""
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
_LONGEST_NAME = 200
"""Of a longer text only so many characters are read."""
_LONGEST_PHRASE = 4
"""In words."""
_LONGEST_UNSPACED = 12
"""In characters."""
_PLURAL = re.compile(r"(?<=ss|sh|ch|.x)es$|(?<=...)(?<!s)s$")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_STATED_UNIT = re.compile(r"[(\[] ?(?:単位:|[Ii]n )?([^()\[\]]+?) ?[)\]] ?$")


def stated_unit(name: str) -> Unit:
    """The unit in a name such as "Weight (kg)"."""
    stated = _STATED_UNIT.search(normalize("NFKC", name))
    return (stated and unit_named(stated[1])) or NO_UNIT


def _all_words(name: str, longest_phrase: int = 1) -> list[str]:
    bare = normalize("NFKC", name[:_LONGEST_NAME])
    if stated_unit(bare) is not NO_UNIT:
        bare = _STATED_UNIT.sub("", bare)
    tokens = _TOKEN.findall(_HUMP.sub(" ", bare).lower().replace("_", " "))
    found: list[str] = []
    for is_unspaced, run in groupby(tokens, key=lambda token: bool(_IS_UNSPACED(token))):
        space, longest = ("", _LONGEST_UNSPACED) if is_unspaced else (" ", longest_phrase)
        found += _segmented(list(run), space, longest)
    return found


def _segmented(tokens: list[str], space: str, longest: int) -> Iterator[str]:
    """The longest known phrase at each place. Unknown characters that follow each other are one word."""
    start, unknown = 0, ""
    while start < len(tokens):
        ends = range(min(start + longest, len(tokens)), start, -1)
        known = ((end, word) for end in ends if (word := _known(space.join(tokens[start:end]))))
        end, word = next(known, (start + 1, ""))
        if word or space:
            yield from filter(None, [unknown, word or _singular(tokens[start])])
            unknown = ""
        else:
            unknown += tokens[start]
        start = end
    if unknown:
        yield unknown


def _known(phrase: str) -> str:
    """The word that stands for a phrase, or empty."""
    entries = glossary()
    if entry := entries.get(phrase) or (phrase.endswith("s") and entries.get(_singular(phrase))):
        return entry.word
    return phrase if phrase in FILLERS else ""


def _singular(word: str) -> str:
    if word.endswith("ies") and word[:-1] not in glossary():
        return f"{word[:-3]}y"
    return _PLURAL.sub("", word)


def _without_fillers(every: list[str]) -> tuple[str, ...]:
    return tuple(word for word in every if word not in FILLERS) or tuple(every)


@lru_cache(maxsize=2**14)
def words(name: str) -> tuple[str, ...]:
    """The words that carry a name's meaning: both "Display Size" and "画面サイズ" are ("screen",)."""
    return _without_fillers(_all_words(name, _LONGEST_PHRASE))


@lru_cache(maxsize=2**14)
def single_words(name: str) -> tuple[str, ...]:
    """Likewise, but no phrase becomes one word: "List Price" is ("list", "price")."""
    return _without_fillers(_all_words(name))


def is_vague(name: str) -> bool:
    """Whether a name means little without its section: "Size", "容量"."""
    return (FILLERS | {"url", "link", "text", "value"}).issuperset(words(name))


def names_identifier(name: str) -> bool:
    """True of "Part Number" and "ISBN-13", but not of "Number of Batteries" or "Model Year"."""
    named = [word for word in single_words(name) if not word.isdigit()]
    return bool(named) and named[-1] in _IDENTIFIERS


def names_version(name: str) -> bool:
    """True of "Firmware" and "Version in Use", but not of "Build Year" or "Chapter Count"."""
    named = set(single_words(name))
    return bool(named & _VERSIONS) and not (names_date(name) or names_amount(name) or "year" in named)


def names_software(name: str) -> bool:
    """True of "Latest Release" and "OS", where 22.04 is a version, though 2019 may be a year."""
    return not _SOFTWARE.isdisjoint(single_words(name)[-1:])


def names_size(name: str) -> bool:
    """Of data, where K may be 1024."""
    return not {"size", "capacity", "memory", "disk", "cache"}.isdisjoint(_all_words(name))


def names_date(name: str) -> bool:
    return not {"date", "birthdate", "pubdate", "month"}.isdisjoint(single_words(name)) or name.endswith(("日", "月"))


def names_count(name: str) -> bool:
    """True of "Monthly Views" and "Number of Beds", but not of "Share Price" or "User Rating"."""
    named = single_words(name)
    is_number_of = len(named) > 1 and named[0] == "number"
    return is_number_of or (bool(named) and named[-1] in _COUNTS)


def names_amount(name: str) -> bool:
    return not _AMOUNTS.isdisjoint(single_words(name))


def names_prose(name: str) -> bool:
    return not {"name", "title", "description"}.isdisjoint(single_words(name))
