"""Rules in plain words."""

import re

from unrender.template.model import Clue, Cut, Locator, Rule, Step, Units

_READINGS = {
    "text": "the text of",
    "own": "the text directly in",
    "tail": "the rest of the line after",
    "section": "everything that follows",
    "unglossed": "the text, without ruby and hidden parts, of",
    "leading": "the text before the first inner element of",
    "icons": "the text, or else the icons' captions, of",
}
EXTENTS = {
    "first": "the first thing with text after it, before the next label",
    "next": "what stands next to it",
    "tail": "the rest of its line, up to the next label",
    "line": "the rest of its line, or else the next line",
    "paragraph": "what follows it, up to a blank line or the next label",
    "section": "what follows it, up to the next label",
    "rows": "the rest of its row, and the rows without a label below",
    "previous": "what stands before it",
    "below": "the cell below it",
}
_PARTS = {
    "": "each of",
    "runs": "each run of siblings from `{start}` in",
    "lines": "each line of",
    "paragraphs": "each group of lines in",
    "columns": "each column of",
}
_NEIGHBOUR = re.compile(r"(following|preceding)-sibling::\*\[1\](?:\[self::(\w+)\])?")


def _ordinal(place: int) -> str:
    return "last" if place == -1 else f"no. {-place} from the end" if place < 0 else f"no. {place + 1}"


def _step(step: Step) -> str:
    words = [f"`{step.css}`"] if step.css else []
    if step.wording:
        verb = "reads" if step.label else "begins" if step.opening else "names"
        words = [f"{''.join(words)} that {verb} {'exactly ' if step.exact else ''}“{step.wording}”"]
    if step.under:
        words[-1:] = [f"{''.join(words[-1:])} under “{step.under[1]}”"]
    if step.extent:
        words.append(EXTENTS[step.extent])
    if neighbour := _NEIGHBOUR.fullmatch(step.xpath):
        words.append(f"the {neighbour[2] or 'element'} {'after' if neighbour[1] == 'following' else 'before'} it")
    elif step.xpath:
        words.append("the elements that it leads" if step.xpath.startswith("set:leading") else f"`{step.xpath}`")
    if isinstance(step.column, int):
        words.append(f"the cell in column {step.column}")
    elif step.column:
        words.append(f"the cell under “{' / '.join(step.column)}”")
    if step.above:
        words.append(f"the nearest `{step.above}` above")
    if step.index is not None:
        words.append(f"match {_ordinal(step.index)}")
    return " → ".join(words)


def locator_words(locator: Locator) -> str:
    return " → ".join(map(_step, locator)) or "the record"


def cut_words(cut: Cut) -> str:
    separator = "line breaks" if cut.split == "\n" else f"“{cut.split}”"
    parts = [
        cut.line is not None and f"line {_ordinal(cut.line)}",
        cut.starts and f"on the line that starts with “{cut.starts}”, the rest",
        cut.after and f"after “{cut.after}”",
        cut.before and f"before “{cut.before}”",
        cut.until and f"up to any “{cut.until}”",
        cut.trim and f"up to any last “{cut.trim}”",
        cut.split and f"split at {separator}",
        cut.item is not None and f"part {_ordinal(cut.item)}",
        cut.shape and f"the {'last ' if cut.last else ''}part shaped like “{cut.shape}”",
        cut.words and f"the first of the words {', '.join(cut.words)}",
    ]
    return ", ".join(part for part in parts if part)


def rule_words(rule: Rule) -> str:
    reading = _READINGS[rule.read]
    if rule.attribute or rule.json:
        reading = f"the {rule.attribute} of" if rule.attribute else f"{'.'.join(rule.json)} in the JSON of"
    cut = cut_words(rule.cut) if rule.cut else ""
    return f"{reading} {locator_words(rule.find)}{_omitted(rule.omit)}" + (f"; {cut}" if cut else "")


def units_words(units: Units) -> str:
    part = _PARTS[units.part].format(start=units.start)
    return f"a record from {part} {locator_words(units.find)}{_omitted(units.omit)}"


def _omitted(css: str) -> str:
    return f", without `{css}`" if css else ""


def clue_words(clue: Clue, ground: str | None = None) -> str:
    grounds = {
        "heading": f"the block {clue.distance} after the heading “{clue.heading}”"
        if clue.distance
        else f"the block that holds “{clue.heading}”",
        "path": f"the one free block at {clue.path}",
        "terms": "the block whose terms are most like the example's",
    }
    return grounds[ground or "heading"] if ground or clue.heading else f"{grounds['path']}, or else {grounds['terms']}"
