"""The text of a query, as a tree.

condition  = all {"or" all}
all        = single {"and" single}
single     = "not" single | "(" condition ")" | comparison
comparison = name ("=" | "!=" | "<" | "<=" | ">" | ">=" | ["not"] "contains") value | name "is" ["not"] "null"
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, NoReturn, TypeAlias
from unicodedata import normalize

from unrender.errors import QueryError

MAX_LENGTH = 20_000
MAX_DEPTH = 50
MAX_COMPARISONS = 200
_SHOWN_OF_REST = 30

# A quotation mark opens a text only at the start of a word, which leaves 17" and O'Brien alone.
_QUOTED = r"""\"(?:[^"]|"")*+"|'(?:[^']|'')*+'|`[^`]*`|「[^」]*」|“[^”]*”"""
_TOKEN = re.compile(
    rf"""(?P<quoted>{_QUOTED})|(?P<unclosed>["'`「“])|[<>!=]=|<>|=[<>]|[<>=≦≧≤≥≠()]|&&|\|\||"""
    r"(?P<word>(?:(?!!=|&&|\|\|)[^\s<>=≦≧≤≥≠()])+)"
)
_NAME_IN_LIST = re.compile(rf"\s*((?:{_QUOTED})[^,、]*|[^,、]+)")
_DIRECTION = re.compile(r"(?P<minus>-)?(?P<name>.*?)(?:\s(?P<word>asc|desc))?", re.IGNORECASE | re.DOTALL)
_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "≦": "<=", "≤": "<=", "=<": "<=", "≧": ">=", "≥": ">=", "=>": ">="}
_SPELLINGS |= {"&&": "and", "かつ": "and", "||": "or", "または": "or"}
_OPERATORS = ("=", "!=", "<", "<=", ">", ">=", "contains")
_KEYWORDS = frozenset({"and", "or", "not", "contains", "is"})


class Comparison(NamedTuple):
    name: str
    operator: str  # one of _OPERATORS, or "is null"
    value: str = ""


class Logic(NamedTuple):
    operator: str  # and, or, not
    parts: "list[Condition]"


Condition: TypeAlias = Comparison | Logic


class _ConditionToken(NamedTuple):
    kind: str  # "word", "quoted", "end", or the operator or keyword itself
    text: str
    start: int


def parse(where: str) -> Condition:
    parser = _ConditionParser(_checked(where))
    condition = parser.joined("or", 0)
    parser.expect(["end"], '"and" or "or"')
    if sum(1 for _ in comparisons(condition)) > MAX_COMPARISONS:
        raise QueryError(f"the condition is over the limit of {MAX_COMPARISONS} comparisons; use SQL")
    return condition


def comparisons(condition: Condition) -> Iterator[Comparison]:
    if isinstance(condition, Comparison):
        yield condition
    else:
        for part in condition.parts:
            yield from comparisons(part)


def name_list(given: str | Iterable[str]) -> list[str]:
    """Names, given one by one or as a text with commas."""
    names = _NAME_IN_LIST.findall(_checked(given)) if isinstance(given, str) else map(_checked, given)
    return [_unquoted(name.strip()) for name in names if name.strip()]


def sort_list(given: str | Iterable[str]) -> list[tuple[str, bool]]:
    """Each name with whether it sorts downward, which "-price" and "price desc" do."""
    return [
        (_unquoted(found["name"].strip()), bool(found["minus"]) or (found["word"] or "").lower() == "desc")
        for found in filter(None, map(_DIRECTION.fullmatch, name_list(given)))
    ]


def has_stray_bytes(text: str) -> bool:
    """Python gives the bytes of an argument that are not in the terminal's encoding as lone surrogates."""
    return re.search("[\ud800-\udfff]", text) is not None


def _checked(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise QueryError(f"the query is over the limit of {MAX_LENGTH:,} characters")
    if has_stray_bytes(text):
        raise QueryError("the query holds bytes that are not text; check the terminal's encoding")
    return normalize("NFKC", text)


def _unquoted(text: str) -> str:
    return text[1:-1].replace(text[0] * 2, text[0]) if re.fullmatch(_QUOTED, text) else text


class _ConditionParser:
    def __init__(self, text: str) -> None:
        self.text = text
        tokens = [*map(self.token, _TOKEN.finditer(text)), _ConditionToken("end", "", len(text))]
        self.tokens = tokens[::-1]  # the next one is last

    def token(self, found: re.Match[str]) -> _ConditionToken:
        if found["unclosed"]:
            self.fail("this quotation is never closed", found.start())
        spelling = _SPELLINGS.get(found[0], found[0].lower())
        return _ConditionToken(
            spelling if spelling in _KEYWORDS else found.lastgroup or spelling, found[0], found.start()
        )

    def fail(self, problem: str, at: int) -> NoReturn:
        rest = self.text[at : at + _SHOWN_OF_REST]
        raise QueryError(f"cannot read the condition at {f'`{rest}`' if rest else 'its end'}: {problem}")

    def take(self, *kinds: str) -> _ConditionToken | None:
        return self.tokens.pop() if self.tokens[-1].kind in kinds else None

    def expect(self, kinds: Iterable[str], what: str) -> _ConditionToken:
        return self.take(*kinds) or self.fail(
            f"expected {what}. Quote a name or value that holds brackets or a word such as and", self.tokens[-1].start
        )

    def joined(self, operator: str, depth: int) -> Condition:
        parts: list[Condition] = []
        while not parts or self.take(operator):
            parts.append(self.joined("and", depth) if operator == "or" else self.single(depth))
        return Logic(operator, parts) if len(parts) > 1 else parts[0]

    def single(self, depth: int) -> Condition:
        if depth > MAX_DEPTH:
            self.fail(f"it is nested over the limit of {MAX_DEPTH} levels", self.tokens[-1].start)
        if self.take("not"):
            return Logic("not", [self.single(depth + 1)])
        if self.take("("):
            condition = self.joined("or", depth + 1)
            self.expect([")"], '")"')
            return condition
        name = self.phrase("a field's name")
        if self.take("is"):
            negated, start = self.take("not"), self.tokens[-1].start
            if self.expect(["word"], '"null"').text.lower() != "null":
                self.fail('expected "null"; to compare, write =', start)
            comparison = Comparison(name, "is null")
        else:
            negated = self.take("not")
            operators = ["contains"] if negated else _OPERATORS
            comparison = Comparison(name, self.expect(operators, " ".join(operators)).kind, self.phrase("a value"))
        return Logic("not", [comparison]) if negated else comparison

    def phrase(self, what: str) -> str:
        first = self.expect(["word", "quoted"], what)
        if first.kind == "quoted":
            return _unquoted(first.text)
        words = [first.text]
        while word := self.take("word"):
            words.append(word.text)
        return " ".join(words)
