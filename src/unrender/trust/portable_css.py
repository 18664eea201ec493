"""A template's CSS as other tools can run it: browsers, and parsel, whose tree has a tbody only where the page does."""

import re
from itertools import product
from typing import NamedTuple, TypeAlias

_ESCAPE = r"\\(?:[0-9A-Fa-f]{1,6}\s?|.)"
_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_TOKEN = re.compile(rf"{_ESCAPE}|{_STRING}|\s*[,>+~]\s*|\s+|.", re.DOTALL)
_LITERAL = re.compile(rf"{_ESCAPE}|{_STRING}", re.DOTALL)
_IMPLIED_TBODY = re.compile(r"tbody(?::(?:first|last|only)-(?:child|of-type)|:nth-(?:last-)?(?:child|of-type)\(1\))?")
_MOST_MIXED = 3  # nested tables for which every mix of written and implied tbody is spelled out
_BEYOND_PARSEL = re.compile(
    r"""\sof\s | \s[is]\] | :where                    # :nth-child(2 of td), a flag in an attribute test
    | :has\(>?[^()]*?(?:[(,]|[^\s(>][\s>+~])         # more than one plain step in :has
    | :(?:is|not)\([^()]*?(?:\(|[^,][\s>+~])         # a path or a further function in :is or :not
    | :not\([^()]*,                                  # a list in :not""",
    re.VERBOSE,
)


class ChainLink(NamedTuple):
    combinator: str
    """How the compound stands to the one before: ">", "+", "~", or " " for anywhere below."""
    compound: str


Chain: TypeAlias = list[ChainLink]


def chains(css: str) -> list[Chain]:
    """The selectors in a list of them. One that is no more than `:is(…)` gives those in it."""
    found: list[Chain] = [[]]
    combinator, compound, depth = " ", "", 0
    for token in [*_TOKEN.findall(css.strip()), ","]:
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if depth or token.strip() not in ("", ",", ">", "+", "~"):
            compound += token
            continue
        found[-1].append(ChainLink(combinator, compound))
        combinator, compound = token.strip(", \t\n") or " ", ""
        if token.strip() == ",":
            found.append([])
    return [each for chain in found[:-1] for each in _unwrapped(chain)]


def _unwrapped(chain: Chain) -> list[Chain]:
    first = chain[0].compound
    if not (first.startswith(":is(") and _closes_at_the_end(first)):
        return [chain]
    return [inner + chain[1:] for inner in chains(first.removeprefix(":is(").removesuffix(")"))]


def _closes_at_the_end(compound: str) -> bool:
    depth, tokens = 0, _TOKEN.findall(compound)
    for at, token in enumerate(tokens, 1):
        depth += (token == "(") - (token == ")")
        if token == ")" and not depth:
            return at == len(tokens)
    return False


def written(chain: Chain) -> str:
    links = (f"{' ' if combinator == ' ' else f' {combinator} '}{compound}" for combinator, compound in chain)
    return "".join(links).lstrip(" ")


def in_any_tree(css: str) -> list[Chain]:
    """The selectors, each also as it must be where rows stand directly in their table."""
    found = []
    for chain in chains(css):
        places = [at for at, link in enumerate(chain[:-1]) if _IMPLIED_TBODY.fullmatch(link.compound)]
        if len(places) <= _MOST_MIXED:
            mixes = list(product((False, True), repeat=len(places)))
        else:
            mixes = [(False,) * len(places), (True,) * len(places)]
        for mix in mixes:
            variants = [chain]
            for at in reversed([at for at, is_implied in zip(places, mix, strict=True) if is_implied]):
                variants = [each for variant in variants for each in _without_tbody(variant, at)]
            found += variants
    return found


def _without_tbody(chain: Chain, at: int) -> list[Chain]:
    above, tbody, (below, *rest) = chain[:at], chain[at], chain[at + 1 :]
    if below.combinator == ">" or re.match(r"tr\b", below.compound):
        rows = [ChainLink(">", below.compound), *rest]
    elif below.combinator == " ":
        rows = [ChainLink(">", "tr"), below, *rest]
    else:
        return []
    in_a_table_below = [*above, ChainLink(" ", "table"), *rows]
    if not above:
        return [in_a_table_below]
    if tbody.combinator == ">" or re.match(r"table\b", above[-1].compound):
        return [above + rows]
    return [above + rows, in_a_table_below] if tbody.combinator == " " else []


def portable(css: str) -> str | None:
    """The selector for other tools; None where parsel has no such selector."""
    selectors = ", ".join(map(written, in_any_tree(css)))
    return None if _BEYOND_PARSEL.search(_LITERAL.sub("x", selectors)) else selectors
