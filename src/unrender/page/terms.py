"""The terms of a text: nouns by morphological analysis in Japanese, words elsewhere."""

import re
from collections import Counter
from functools import cache
from typing import Any
from unicodedata import normalize

_JAPANESE = re.compile(r"[ぁ-ヺ一-鿿]")
_WORD = re.compile(r"\w+")
_CHUNK = 4000  # characters; the analyser refuses input over 49,149 bytes


@cache
def _dictionary() -> Any:
    import sudachipy  # on the first Japanese text only

    return sudachipy.Dictionary(dict="small")


def terms(text: str) -> Counter[str]:
    text = normalize("NFKC", text).casefold()
    if not _JAPANESE.search(text):
        return Counter(_WORD.findall(text))
    analyser = _dictionary().tokenizer()  # one a call: threads cannot share it
    return Counter(
        morpheme.surface()
        for start in range(0, len(text), _CHUNK)
        for morpheme in analyser.tokenize(text[start : start + _CHUNK])
        if morpheme.part_of_speech()[0] == "名詞"
    )


def similarity(one: Counter[str], other: Counter[str]) -> float:
    """Kurabayashi's measure: the dot product of term counts, times the ratio of the numbers of terms."""
    product = sum(count * other[term] for term, count in one.items() if term in other)
    if not product:
        return 0.0
    fewer, more = sorted((one.total(), other.total()))
    return product * fewer / more
