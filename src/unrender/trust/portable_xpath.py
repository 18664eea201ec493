"""A template's locators as XPath 1.0 that browsers and parsel read alike."""

import re

from unrender.page.text import BREAKING, HEADINGS
from unrender.page.tree import css_to_xpath, xpath_string
from unrender.template.model import Extent, Locator, Step
from unrender.trust.portable_css import Chain, chains, in_any_tree, written

# XPath's normalize-space knows only four kinds of white space. These are the other usual ones, and invisible marks.
_BLANKS = " \xa0\u2002\u2003\u2009\u202f\u3000\u200b\u200e\u200f"
_COLONS = ":："
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LITERAL = r"""'[^']*'|"[^"]*\""""
_NAME_TEST = re.compile(rf"{_LITERAL}|\*\[name\(\) = '(?P<tag>[a-z][a-z0-9-]*)'(?P<end>\]| and )|(?P<call>\bname\(\))")
_ROWS_OF_A_GROUP = re.compile(rf"{_LITERAL}|(?P<rows>(?<!::)\*/tr\b)")
_ROWS = "*/ancestor-or-self::*[self::table or self::thead or self::tbody or self::tfoot][1]/tr"
_POSITION = re.compile(r":(?:first|last|only|nth|nth-last)-(?:child|of-type)(?:\([^()]*\))?")
_BACKWARDS = {">": "parent::", " ": "ancestor::", "~": "preceding-sibling::", "+": "preceding-sibling::*[1]/self::"}
_BREAKS = f'contains(" {" ".join(sorted(BREAKING))} ", concat(" ", local-name(), " "))'


class InexpressibleError(Exception):
    """Says what XPath 1.0 cannot."""


def xpath_of(locator: Locator, *, relative: bool) -> str:
    path, is_value = "." if relative else "", False
    for step in locator:
        if step.column != ():
            raise InexpressibleError("the cell is found by its table's layout")
        if "set:leading" in step.xpath:
            raise InexpressibleError("the elements run up to the next label")
        if step.css:
            ways = [_downwards(chain) for chain in in_any_tree(step.css)]
            if is_value:  # a value of several nodes counts as an element around them
                ways += [way.replace("//", "/self::", 1) for way in ways if way.startswith("//")]
            path = _union([path + way for way in ways])
        is_value = step.extent is not None
        path += _label_test(step)
        if step.under:
            path += f"[{_last_before(step.under[0])}[contains({_squeezed('.')}, {_literal(step.under[1])})]]"
        if step.extent and not step.name:  # a name's value is a part of a text, so the path ends at its element
            path = _union([f"{path}/{way}" for way in _ways_to_value(step, step.extent)])
        if step.xpath:
            path += "/" + _ROWS_OF_A_GROUP.sub(lambda found: _ROWS if found["rows"] else found[0], step.xpath)
        if step.above:
            if path != ".":
                raise InexpressibleError("it looks upwards")
            path = _last_before(step.above)
        if step.index is not None:
            path = f"({path})[{step.index + 1 if step.index >= 0 else f'last() - {-1 - step.index}'}]"
    if _NOT_IN_XML.search(path):
        raise InexpressibleError("its text has a control character")
    return path or "/"


def attribute_step(name: str) -> str:
    return f"@{name}" if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_.-]*", name) else f"@*[name() = {xpath_string(name)}]"


def _union(paths: list[str]) -> str:
    return paths[0] if len(paths) == 1 else f"({' | '.join(paths)})"


def _translated(css: str, axis: str) -> str:
    try:
        path = css_to_xpath(css, prefix=axis)
    except (ValueError, SyntaxError, RuntimeError) as error:
        raise InexpressibleError(f"`{css}` has no XPath") from error
    is_html = not re.search(r"\b(?:svg|math)\b", css)  # a browser finds those by no plain name

    def plainer(found: re.Match[str]) -> str:
        if found["tag"] and is_html:
            return found["tag"] + ("" if found["end"] == "]" else "[")
        # Some browsers give name() in capitals.
        return found[0].replace("name()", "local-name()") if found["tag"] or found["call"] else found[0]

    return _NAME_TEST.sub(plainer, path)


def _downwards(chain: Chain) -> str:
    if chain[0].compound != ":scope":
        return _translated(written(chain), "//")
    if len(chain) == 1 or chain[1].combinator not in (">", " "):
        raise InexpressibleError(f"`{written(chain)}` has no XPath")
    below = [chain[1]._replace(combinator=" "), *chain[2:]]
    return _translated(written(below), "/" if chain[1].combinator == ">" else "//")


def _matching(chain: Chain, axis: str) -> str:
    """A step along an axis to the elements that match a selector, which is read from its end."""
    *above, last = chain
    step = _translated(last.compound, axis)
    return f"{step}[{_matching(above, _BACKWARDS[last.combinator])}]" if above else step


def _last_before(css: str) -> str:
    axes = "preceding::", "ancestor-or-self::"
    return _union([_matching(chain, axis) for chain in in_any_tree(css) for axis in axes]) + "[last()]"


def _squeezed(node: str, marks: str = "") -> str:
    """A node's text without any white space, nor these marks."""
    return f'translate(normalize-space({node}), "{_BLANKS}{marks}", "")'


def _literal(text: str, marks: str = "") -> str:
    return xpath_string("".join(char for char in text if char not in _BLANKS + marks and not char.isspace()))


def _label_test(step: Step) -> str:
    if step.name:
        return f"[text()[contains({_squeezed('.')}, {_literal(step.name)})]]"
    ignored = "" if step.exact else _COLONS
    text = "." if step.label else f"(.//text()[{_squeezed('.')}])[1]"
    return f"[{_squeezed(text, ignored)} = {_literal(step.wording, ignored)}]" if step.wording else ""


def _ways_to_value(step: Step, extent: Extent) -> list[str]:
    """Paths from a label whose nodes, joined, are its value."""
    has_text = f"(self::text() or self::*[not(self::script or self::style)]) and {_squeezed('.', _COLONS)}"
    is_content = f"({has_text}) or self::*[not(self::br or self::script or self::style or {_squeezed('.')})]"
    twin, label = _twin(step), _label_test(step)

    def up_to(end: str) -> str:
        return f"following-sibling::node()[not({end})][preceding-sibling::*[{end}][1]{label}]"

    section, tail = up_to(twin), up_to(f"{twin} or {_BREAKS}") + f"[{is_content}]"
    match extent:
        case "next":
            return [f"following-sibling::node()[{is_content}][1]"]
        case "previous":
            return [f"preceding-sibling::node()[{has_text}][1]"]
        case "first":
            return [f"{section}[{has_text}][1]"]
        case "section":
            return [f"{section}[{is_content}]"]
        case "tail":
            return [tail]
        case "line":
            return [tail, f"self::*[not({tail})]/{section}[{is_content}][1]"]
        case "below":
            row = "::tr[1]" if re.search(r"\bt[hd]\b", twin) else "-sibling::*[1]"
            return [f"../following{row}/*[count(../preceding{row}/*{label}/preceding-sibling::*) + 1]"]
        case "paragraph" | "rows":
            raise InexpressibleError("the value's end is found by its layout")


def _twin(step: Step) -> str:
    """A test for elements of the label's own kind, at which its value ends."""
    compounds = {_POSITION.sub("", chain[-1].compound) or "*" for chain in chains(step.css or "*")}
    levels = [compound[:2] for compound in compounds if compound[:2] in HEADINGS]
    if levels:
        compounds = {heading for heading in HEADINGS if heading <= max(levels)}
    return " or ".join(_translated(compound, "self::") for compound in sorted(compounds))
