"""What one record of a made-up list says, and how: values on lines, among fixed words, labels, icons and buttons."""

from collections.abc import Callable
from typing import TypeAlias

from training.generator.style import Style

Cell: TypeAlias = str | list[str]
Written: TypeAlias = tuple[str, dict[str, Cell]]
"""Markup, with the values in it by name."""

KINDS = ["person", "firm", "choice", "place", "date", "date", "money", "money", "measure", "number", "number", "code"]
_MORE_KINDS = ["moment", "ago", "clock", "link", "year", "several", "span", "town", "address", "badge"]
_TOLD_BY_LOOKS = ("date", "moment", "money", "clock", "number", "year")
_SEPARATORS = [" | ", " - ", " · ", " / ", ", ", " • ", " — ", "　"]
_BLOCKS = [
    "<div.{name}>{}</div>",
    "<p.{name}>{}</p>",
    "<div>{}</div>",
    "<p>{}</p>",
    "{}<br>",
    "<div><small>{}</small></div>",
]
_INLINE = [
    "<span.{name}>{}</span>",
    "<span.{name}>{}</span>",
    "<span>{}</span>",
    "<b>{}</b>",
    "<i>{}</i>",
    "<a href=/u>{}</a>",
]
_LABELS = [
    "{label}: {}",
    "<b>{label}:</b> {}",
    "<span.key>{label}:</span> {}",
    "{label} {}",
    "{label}：{}",
    "【{label}】{}",
]


class Value:
    """One column, with the markup and the fixed words that belong to it."""

    def __init__(self, style: Style, name: str, kind: str, *, is_wrapped: bool, label: str = "") -> None:
        self.style, self.name, self.kind = style, name, kind
        self.is_wrapped = is_wrapped or kind == "several"
        chance, words = style.chance, style.words
        badges = [words.name(1) for _ in range(chance.choice([1, 1, 3]))]
        self.source = (lambda: chance.choice(badges)) if kind == "badge" else words.source(kind)
        self.fill = 0.35 if kind == "badge" else 1.0
        self.markup_name = f"{kind}{len(name)}"
        wrapper = self.styled(chance.choice(_INLINE)) if self.is_wrapped else "{}"
        self.joiner = chance.choice([" ", "", ", ", " • ", " / "])
        self.item = wrapper if kind == "several" else "{}"
        wrapper = self.styled("<span.{name}s>{}</span>") if kind == "several" else wrapper
        around = label.replace("{label}", name) or self._fixed_words()
        inner, outer = (around, wrapper) if style.maybe(0.4) else (wrapper, around)
        self.pattern = style.markup(outer.replace("{}", inner))
        self.former = self.styled(chance.choice(["<del>{}</del> ", "<s.{name}-was>{}</s> ", "<strike>{}</strike>"]))
        self.is_reduced = kind == "money" and is_wrapped and style.maybe(0.3)

    def styled(self, pattern: str) -> str:
        return self.style.markup(pattern.replace("{name}", self.markup_name))

    def _fixed_words(self) -> str:
        style, words = self.style, self.style.words
        if self.kind == "number" and style.maybe(0.6):
            unit = "{}" + words.space + words.phrase("votes")
            return style.chance.choice([unit, unit, f"({unit})", f"{words.phrase('by')} {unit}", "({})", "#{}"])
        if self.kind in ("person", "firm", "date", "moment", "ago", "place", "code") and style.maybe(0.35):
            return style.chance.choice([words.phrase("by") + " {}"] * 3 + ["{} " + words.word()])
        if self.kind == "money" and style.maybe(0.25):
            return style.chance.choice([words.phrase("by") + " {}", f"{{}} ({words.word()})", "{} " + words.word()])
        return style.chance.choice(["({})", "[{}]", "【{}】", "（{}）"]) if style.maybe(0.15) else "{}"

    def write(self) -> Written:
        if not self.style.maybe(self.fill):
            return "", {}
        if self.kind == "several":
            items = list(dict.fromkeys(self.source() for _ in range(self.style.chance.randint(1, 4))))
            return self.pattern.format(self.joiner.join(map(self.item.format, items))), {self.name: items}
        value = self.source()
        if self.is_reduced and self.style.maybe(0.4):
            former = self.source()
            return self.former.format(former) + self.pattern.format(value), {self.name: value, f"{self.name}!": former}
        return self.pattern.format(value), {self.name: value}


def joined(parts: list[Written], separator: str = "") -> Written:
    cells = {name: cell for _, each in parts for name, cell in each.items()}
    return separator.join(markup for markup, _ in parts if markup), cells


def within(pattern: str, written: Written) -> Written:
    markup, cells = written
    return pattern.format(markup) if markup else "", cells


def line_of(style: Style, kinds: dict[str, str]) -> Callable[[], Written]:
    """Several values on one line, in elements of their own or only parted by signs."""
    chance = style.chance
    wrapped = chance.choice([0, 0, 0.5, 1, 1])
    label = chance.choice(_LABELS) if style.maybe(0.2) else ""
    values = [Value(style, name, kind, is_wrapped=style.maybe(wrapped), label=label) for name, kind in kinds.items()]
    unmarked = [each for each in values if each.pattern == "{}" and each.kind not in _TOLD_BY_LOOKS]
    separator = chance.choice(_SEPARATORS + [" "] * (5 if len(unmarked) < 2 else 0) + [""] * (4 if wrapped == 1 else 0))
    for value in values:
        is_told_apart = label or "class=" in value.pattern or value is values[-1]
        if is_told_apart and value.kind != "badge":
            value.fill = chance.choice([1, 1, 1, 0.7, 0.4])
    action = style.link(style.words.phrase("action")) if separator.strip() and style.maybe(0.15) else ""
    return lambda: joined([*(value.write() for value in values), (action, {})], separator)


def rows_of(style: Style, kinds: dict[str, str]) -> Callable[[], Written]:
    """A row for each value. Some rows are missing, so only a label, an icon or its looks tell which value it is."""
    chance = style.chance
    around, row = chance.choice([
        ("<dl>{}</dl>", "<dt>{label}<dd>{}"),
        ("<table>{}</table>", "<tr><th>{label}<td>{}"),
        ("<table>{}</table>", "<tr><td>{label}:<td>{}"),
        ("<div.facts>{}</div>", f"<div>{chance.choice(_LABELS)}</div>"),
        ("<p>{}</p>", f"{chance.choice(_LABELS)}<br>"),
        ("<div>{}</div>", "<p><span class='icon-{icon}'></span>{}</p>"),
        ("<ul>{}</ul>", "<li><i class='icon icon-{icon}'></i> {}</li>"),
        ("<div>{}</div>", "<div title='{label}'><img src=/i.png><span>{}</span></div>"),
        ("<div>{}</div>", "<p><img src=/i.png alt='{label}'> {}</p>"),
        ("<ul>{}</ul>", "<li>{}</li>"),
    ])  # fmt: skip
    values = []
    for name, kind in kinds.items():
        label = row.replace("{icon}", str(len(values)))
        value = Value(style, name, kind, is_wrapped=False, label="{}" if row != "<li>{}</li>" else "")
        value.pattern = style.markup(label.replace("{label}", name)).replace("{}", value.pattern)
        if kind != "badge" and (row != "<li>{}</li>" or kind in _TOLD_BY_LOOKS):
            value.fill = chance.choice([1, 1, 0.7, 0.4])
        values.append(value)
    around = style.markup(around)
    return lambda: within(around, joined([value.write() for value in values]))


def summary_of(style: Style) -> Callable[[], Written]:
    """Running text, perhaps with a search's matches in bold, a date before it or a link after it."""
    chance, words = style.chance, style.words
    lead = Value(style, "lead", chance.choice(["date", "firm"]), is_wrapped=True) if style.maybe(0.2) else None
    if lead:
        lead.fill = chance.choice([1, 0.6])
    dash = chance.choice([" - ", " — ", " "])
    after = " " + style.link(words.phrase("more")) if style.maybe(0.25) else ""
    before = chance.choice(_LABELS[:3]).replace("{label}", words.phrase("chapter")) if style.maybe(0.15) else "{}"
    has_matches, fill, ending = style.maybe(0.3), chance.choice([1, 1, 0.7]), chance.choice(["", "", "..."])

    datelines = chance.choice([0, 0, 0.5])

    def opening() -> str:
        return f"{words.name(1).upper()} ({style.site_name}) - " if style.maybe(datelines) else ""

    def write() -> Written:
        if not style.maybe(fill):
            return "", {}
        text = opening() + words.prose(2) + ending
        match = chance.choice(text.split()[:-1] or [text[4:6]])
        shown = text.replace(match, f"<b>{match}</b>") if has_matches and style.maybe(0.7) else text
        summary: Written = style.markup(before).format(shown) + after, {"summary": text}
        return joined([lead.write(), summary], dash) if lead else summary

    return write


def post_of(style: Style) -> Callable[[], Written]:
    """A text of any length and build, as in a forum. Some have a signature, or a note of an edit."""
    chance, words = style.chance, style.words
    forms = ["{}<br>", "{}<br><br>", "<p>{}</p>", "<blockquote>{}</blockquote>", "<ul><li>{}</ul>", "<b>{}</b> "]
    forms += [style.link("{}") + " "]
    quoting = words.phrase("remark") + ":"
    message, ending = style.markup("<div.message>{}</div>"), style.markup("<div.signature>{}</div>")
    has_ending, is_ending_inside = style.maybe(0.5), style.maybe(0.3)

    def write() -> Written:
        parts = [(form, words.prose(2)) for form in chance.choices(forms, k=chance.choice([1, 1, 2, 4, 9]))]
        if style.maybe(0.3):
            parts[:0] = [("<div><cite>{}</cite>", f"{words.name(1)} {quoting}"), ("{}</div>", words.prose(1))]
        text = "".join(form.format(each) for form, each in parts)
        signature = words.sentence() if has_ending and style.maybe(0.5) else ""
        last = ending.format(signature) if signature else ""
        markup = message.format(text + last) if is_ending_inside else message.format(text) + last
        return markup, {"text": " ".join(each for _, each in parts), "signature": signature}

    return write


def _buttons(style: Style) -> Callable[[], Written]:
    forms = ["<a href=/do>{}</a> ", "<button>{}</button>", "<span.action>{}</span> ", "<li><a href=/do>{}</a></li>"]
    form = style.markup(style.chance.choice(forms))
    markup = "".join(map(form.format, style.words.phrases("action", style.chance.randint(1, 3))))
    return lambda: (markup, {})


def _replies(style: Style) -> Callable[[], Written]:
    """A list within the record, whose items are no columns of it."""
    reply = line_of(style, style.words.attributes(2, KINDS))

    def write() -> Written:
        items = [f"<li><span>{style.words.sentence()}</span> {reply()[0]}" for _ in range(style.chance.randint(0, 5))]
        return f"<ul>{''.join(items)}</ul>" if items else "", {}

    return write


def kinds_of(style: Style, count: int) -> dict[str, str]:
    """Names, each with its kind of value."""
    kinds = style.words.attributes(count, KINDS)
    return {name: style.chance.choice(_MORE_KINDS) if style.maybe(0.25) else kind for name, kind in kinds.items()}


def _tags(style: Style) -> Callable[[], Written]:
    """Any number of like items."""
    tags = Value(style, "tags", "several", is_wrapped=True)
    if style.maybe(0.5):
        item = style.chance.choice(["<li>{}</li>", "<li><a href=/t>{}</a></li>", "<div.chip><span>{}</span></div>"])
        tags.item, tags.joiner, tags.pattern = style.markup(item), "", style.markup("<ul.chips>{}</ul>")
    if style.maybe(0.2):
        word = tags.source
        tags.source = lambda: "#" + word()
    tags.fill = style.chance.choice([1, 1, 0.7, 0.4])
    return tags.write


def body_of(style: Style) -> Callable[[], Written]:
    """All of a card but its title."""
    chance = style.chance
    if style.maybe(0.1):
        return summary_of(style)
    left = list(kinds_of(style, chance.randint(1, 8)).items())
    parts = []
    while left:
        size = chance.choice([1, 1, 2, 2, 3, 4])
        some, left = dict(left[:size]), left[size:]
        parts.append(rows_of(style, some) if size > 1 and style.maybe(0.35) else line_of(style, some))
    for make, probability in (
        (chance.choice([summary_of, summary_of, post_of]), 0.6),
        (_tags, 0.35),
        (_buttons, 0.35),
        (_replies, 0.04),
    ):
        if style.maybe(probability):
            parts.insert(chance.randint(0, len(parts)) if make is not _buttons else len(parts), make(style))
    usual = chance.choice(_BLOCKS)
    blocks = [usual if style.maybe(0.7) else chance.choice(_BLOCKS) for _ in parts]
    blocks = [style.markup(block.replace("{name}", f"part{number}")) for number, block in enumerate(blocks)]
    return lambda: joined([within(block, part()) for block, part in zip(blocks, parts, strict=True)])
