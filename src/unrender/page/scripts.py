"""The data that a text holds: JSON, however sloppy, or the literals in a script. Nothing is ever run.

A library such as chompjs will not do: it drops the names that tell a script's literals apart, and gives an
expression's source as if it were a text. Here an expression is no value.
"""

import json
import re
from collections import defaultdict
from contextlib import suppress
from typing import Any

import msgspec

_STRING = r""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`"""
# Code is passed over even where a quote never closes. To fail there would cost a pass for each further quote.
_OPEN_STRING = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|`(?:[^`\\]++|\\.)*+`?"""
_REGEX = r"(?:(?<=[=(,:!&|?;\[])|(?<=return))\s*+/(?![/*])(?:[^/\\\[\n]++|\\.|\[(?:[^\]\\\n]++|\\.)*+\]?)*+/?"
_COMMENT = r"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_BLANKS = rf"(?:\s++|{_COMMENT})*+"
_NAME = r"[\w$]++"
ROW_NUMBER = r"[0-9a-f]{1,6}:[A-Z]{0,2}(?=[\[{])"
"""What stands before each JSON document in the stream that React's server components send."""
_BEFORE_DATA = re.compile(rf"(?:[\s,;]++|{_COMMENT}|<!--|<!\[CDATA\[|\)\]\}}'|{ROW_NUMBER})*+")
_CODE = re.compile(
    rf"""(?<![\w$])(?P<name>{_NAME})\s*+(?:=(?![=>])|(?P<call>\()|(?<=return\s)(?=[{{\[]))
    | \[["'](?P<quoted>[\w$.-]++)["']\]\s*+=(?!=)
    | {_OPEN_STRING} | {_REGEX} | {_COMMENT}
    | (?P<opens>[(\[{{]) | (?P<closes>[)\]}}]) | (?P<comma>,)""",
    re.VERBOSE | re.DOTALL,
)
_KEY = re.compile(rf"{_BLANKS}(?:(?P<string>{_STRING})|(?P<name>{_NAME}))\s*+:", re.DOTALL)
_VALUE = re.compile(
    rf"""{_BLANKS}(?: (?P<object>\{{) | (?P<array>\[) | (?P<call>(?:new\s++)?[\w$.]++\()
    | (?P<string>"(?:[^"\\]++|\\.)*+"|{_STRING})  # sloppy JSON breaks lines in a string
    | (?P<number>-?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?) | (?P<truth>true|false|![01]) )""",
    re.VERBOSE | re.DOTALL,
)
_VALUE_ENDS = re.compile(rf"{_BLANKS}(?:[,;)\]}}]|\Z)|[ \t\r]*+(?://[^\n]*+)?\n{_BLANKS}[\w$\"'{{]")
_TO_CLOSING_QUOTE = re.compile(r'(?:[^"]++|"(?!\s*+(?:,\s*+"[^"\n]{0,100}+"\s*+:|,?\s*+[}\]])))*+"?')
_LIKE_JSON = re.compile(r'[\s\[]{0,200}+\{\s*+"')
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|u\{([0-9a-fA-F]{1,5})\}|(.))", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "", "\n": ""}
_JSON_FAILURES = 20
"""Each costs a pass over the script, so after so many the quick way is given up."""

# Numbers stay text, so that 12.50 keeps its spelling.
_STRICT = msgspec.json.Decoder(float_hook=str)
_decode_from = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False).raw_decode


def data_in(text: str) -> Any:
    """JSON as it is, and a script as a dict of what it assigns to each name, or passes to each function.

    JSON Lines are a list, and a call stands for the list of its arguments.
    A tuple holds what stands in one place several times.
    """
    with suppress(ValueError, RecursionError):
        return _STRICT.decode(text)
    with suppress(ValueError, RecursionError):
        if (lines := _STRICT.decode_lines(text)) and all(type(line) is dict for line in lines):
            return lines
    return _Parser(text).data()


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self._named: dict[str, list[Any]] = defaultdict(list)
        self._json_failures = 0
        self._is_json = False

    def data(self) -> Any:
        documents = []
        with suppress(RecursionError):  # what stands before the deep part is kept
            while self._take(_BEFORE_DATA) and self._text.startswith(("{", "["), self._at):
                self._is_json = bool(_LIKE_JSON.match(self._text, self._at))
                documents.append(self._value())
            if self._text.startswith(".", self._at):  # code that starts with a list, as in [1, 2].forEach(…)
                documents, self._is_json = [], False
            while not any(documents) and self._at < len(self._text):
                self._pass_code()
                self._at += 1
        if any(documents):
            return tuple(documents)
        return {name: tuple(values) for name, values in self._named.items()}

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        return found

    def _pass_code(self) -> None:
        """Go on to the comma or bracket that ends an expression, and note the named values on the way."""
        depth = 0
        while found := _CODE.search(self._text, self._at):
            if not depth and (found["closes"] or found["comma"]):
                self._at = found.start()
                return
            self._at = found.end()
            depth += bool(found["opens"]) - bool(found["closes"])
            if name := found["name"] or found["quoted"]:
                value = self._items() if found["call"] else self._value()
                if value is not None:
                    self._named[name].append(value)
        self._at = len(self._text)

    def _value(self) -> Any:
        """The literal that starts here, or None if anything else does."""
        if self._json_failures < _JSON_FAILURES and _LIKE_JSON.match(self._text, self._at):
            try:
                self._take(_BEFORE_DATA)
                value, self._at = _decode_from(self._text, self._at)
                return value
            except ValueError:
                self._json_failures += 1
        if (found := self._take(_VALUE)) is None:
            return None
        if found["object"]:
            return self._members()
        if found["array"]:
            return self._items()
        if found["call"]:
            value = self._items()
        elif found["string"] and self._is_json and not _VALUE_ENDS.match(self._text, self._at):
            self._take(_TO_CLOSING_QUOTE)  # quotes within it were not escaped
            value = _unquoted(self._text[found.start("string") : self._at])
        elif found["string"]:
            value = _unquoted(found["string"])
        else:
            value = found["number"] or found["truth"] in ("true", "!0")
        return value if _VALUE_ENDS.match(self._text, self._at) else None

    def _items(self) -> list[Any]:
        items = [self._value()]
        while self._has_more():
            items.append(self._value())
        return items

    def _members(self) -> dict[str, Any]:
        members = {}
        while True:
            if key := self._take(_KEY):
                members[key["name"] or _unquoted(key["string"]) or ""] = self._value()
            lacks_comma = self._is_json and _KEY.match(self._text, self._at)
            if not (lacks_comma or self._has_more()):
                return members

    def _has_more(self) -> bool:
        """Go past the next comma, or past the closing bracket."""
        self._pass_code()
        self._at += 1
        return self._text.startswith(",", self._at - 1)


def _unquoted(literal: str) -> str | None:
    if literal[0] == "`" and "${" in literal:
        return None
    return without_surrogates(_ESCAPE.sub(_unescaped, literal[1:-1]))


def without_surrogates(text: str) -> str:
    """A script spells an emoji as two halves, and may have cut one off."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if _SURROGATE.search(text) else text


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2] or escape[3]
    return chr(int(code, 16)) if code else _ESCAPED.get(escape[4], escape[4])
