"""Rules in plain words."""

import re

from unrender.template.model import CHOSEN_OPTION, Clue, Conversion, Cut, Locator, Rule, Step, Units

_READINGS = {
    "text": "the text of",
    "own": "the text directly in",
    "tail": "the rest of the line after",
    "section": "everything that follows",
    "unglossed": "the text, without ruby and hidden parts, of",
    "leading": "the text before the first inner element of",
    "icons": "the text, or else the icons' captions, of",
    "prose": "the text, without teaser links, of",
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
_IMAGES = {"real": "the real address of", "largest": "the largest image in the {attribute} of"}
_CONVERSIONS = {
    "date": "as an ISO date",
    "month": "as an ISO month",
    "time": "as an ISO date and time",
    "number": "as a plain number",
    "cents": "with “{mark}” before raised cents",
}
_NEIGHBOUR = re.compile(r"(following|preceding)-sibling::\*\[1\](?:\[self::(\w+)\])?")


def _ordinal(place: int) -> str:
    if place >= 0:
        return f"no. {place + 1}"
    return "last" if place == -1 else f"no. {-place} from the end"


def _step(step: Step) -> str:
    words = ["its chosen option" if step.css == CHOSEN_OPTION else f"`{step.css}`"] if step.css else []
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
        cut.through is not None and f"to the end of part {_ordinal(cut.through)}",
        cut.shape and f"the {'last ' if cut.last else ''}part shaped like “{cut.shape}”",
        cut.scaled and "with any scale",
        cut.words and f"the first of the words {', '.join(cut.words)}",
        cut.convert and _conversion_words(cut.convert),
    ]
    return ", ".join(part for part in parts if part)


def _conversion_words(conversion: Conversion) -> str:
    words = _CONVERSIONS[conversion.to].format(mark=conversion.mark)
    if conversion.unit:
        words += f" of {conversion.unit}"
    return f"{words}, day first" if conversion.day_first else words


def data_words(keys: tuple[str, ...], attribute: str = "") -> str:
    return f"{'.'.join(keys)} in the JSON {f'in the {attribute} ' if attribute else ''}of"


def manner_words(rule: Rule) -> list[str]:
    """What a rule does with its text besides the cut."""
    parts = [
        rule.markup and "read as HTML",
        rule.to_pay and "for a struck price, the one beside it",
        rule.skip and f"without lines that start with {' or '.join(f'“{text}”' for text in rule.skip)}",
        rule.joined and "all joined",
        rule.breaks and "with its line breaks",
    ]
    return [part for part in parts if part]


def rule_words(rule: Rule) -> str:
    if rule.json:
        reading = data_words(rule.json, rule.attribute)
    elif rule.attribute:
        reading = _IMAGES.get(rule.image, "the {attribute} of").format(attribute=rule.attribute)
    else:
        reading = _READINGS[rule.read]
    cut = [cut_words(rule.cut)] if rule.cut else []
    return "; ".join([f"{reading} {locator_words(rule.find)}{_omitted(rule.omit)}", *manner_words(rule), *cut])


def units_words(units: Units) -> str:
    part = (
        f"each {data_words(units.json, units.attribute)}"
        if units.json
        else _PARTS[units.part].format(start=units.start)
    )
    condition = f", if it holds `{units.needs}`" if units.needs else ""
    return f"a record from {part} {locator_words(units.find)}{condition}{_omitted(units.omit)}"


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
