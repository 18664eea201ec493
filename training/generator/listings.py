"""Made-up list pages: tables, cards, runs of siblings and lines, with headers and advertisements among them."""

from collections.abc import Callable
from random import Random

from training.generator.style import Site, Style

Records = list[dict[str, str]]

_KINDS = ["person", "firm", "choice", "place", "date", "date", "money", "money", "measure", "number", "code"]
_CARDS = [
    ("<div.results>{}</div>", "<div.card>{t}{r}</div>"),
    ("<ul.results>{}</ul>", "<li.item>{t}{r}</li>"),
    ("<ol>{}</ol>", "<li>{t}{r}</li>"),
    ("<section>{}</section>", "<article><header>{t}</header><div.body>{r}</div></article>"),
    (
        "<div.grid>{}</div>",
        "<div.col><div.card><div.thumb><img src='/i/{i}.jpg'></div><div.body>{t}{r}</div></div></div>",
    ),
    ("<div>{}</div>", "<table.item><tr><td>{t}</td></tr><tr><td>{r}</td></tr></table><br>"),
    ("<dl>{}</dl>", "<dt>{t}</dt><dd>{r}</dd>"),
    ("<div>{}</div>", "{t}<div.body>{r}</div>"),
    ("<div>{}</div>", "{t}{r}<hr>"),
    ("<table>{}</table>", "<tr><td>{t}</td></tr><tr><td>{r}</td></tr>"),
    ("<table>{}</table>", "<tr.item><td>{i}.</td><td>{t}</td></tr><tr><td></td><td>{r}</td></tr><tr.spacer></tr>"),
    ("<div>{}</div>", "<dl><dt>{t}<dd>{r}</dl>"),
    ("<div>{}</div>", "<dl><dt>{t}<dd>{r}"),
    (
        "<table>{}</table>",
        "<tr class=row{s}><td>{t}</td><td>#{i}</td></tr><tr class=row{s}><td colspan=2>{r}</td></tr>",
    ),
    (
        "<table>{}</table>",
        "<tr><td class=cell{s}>{t}</td><td class=cell{s}>#{i}</td></tr><tr><td class=cell{s}>{r}</td></tr>",
    ),
    ("<div.results>{}</div>", "<div.card><div class=shade{s}>{t}{r}</div></div>"),
    ("<ul.results>{}</ul>", "<li class=row{s}>{t}{r}</li>"),
]
_LINES = [
    ("<p>{}</p>", "{t} {r}<br>"),
    ("<div>{}</div>", "{t}<br>{r}<br><br>"),
    ("<pre>{}</pre>", "{r}  {t}\n"),
    ("<div>{}</div>", "<p>{t} {r}</p>"),
    ("<ul>{}</ul>", "<li>{r} {t}</li>"),
    ("<div>{}</div>", "<b>{t}</b><br>{r}<hr>"),
]


class Table:
    def __init__(self, style: Style, *, is_side: bool = False) -> None:
        self.style = style
        words, chance = style.words, style.chance
        kinds = words.attributes(chance.randint(1, 3 if is_side else 8), _KINDS)
        self.sources = {words.name(1): words.title} | {name: words.source(kind) for name, kind in kinds.items()}
        self.header = chance.choice(["th", "th", "thead", "td", "groups", "none", "none"])
        self.tags = ("div", "div", "div") if not is_side and style.maybe(0.15) else ("table", "tr", "td")
        self.is_linked, self.is_striped = style.maybe(0.7), style.maybe(0.3)
        self.sparse = chance.choice([*self.sources, *[""] * len(self.sources)][1:])
        self.interruption = chance.choice(["", "", "", "group", "header", "total"])
        _, row, cell = self.tags
        caption = (
            f"<{row}><{cell} colspan={len(self.sources)}>{words.phrase('prompt')} {words.name(1)}</{cell}></{row}>"
        )
        self.caption = caption if self.header != "thead" and style.maybe(0.25) else ""
        self.repeated = (
            [words.title() for _ in range(8 if is_side else 30)] if style.maybe(0.3 if is_side else 0.15) else []
        )

    def write(self, count: int) -> tuple[str, Records]:
        style, (table, row, cell) = self.style, self.tags
        records = [
            {n: "" if n == self.sparse and style.maybe(0.4) else v() for n, v in self.sources.items()}
            for _ in range(count)
        ]
        first = next(iter(self.sources))
        for record, title in zip(records, style.chance.sample(self.repeated, len(self.repeated)), strict=False):
            record[first] = title
        rows = []
        for number, record in enumerate(records):
            texts = [style.link(text) if self.is_linked and name == first else text for name, text in record.items()]
            stripe = f' class="{["odd", "even"][number % 2]}"' if self.is_striped else ""
            if number % 6 == 0 and self.interruption == "group":
                rows.append(f"<{row}><{cell} colspan={len(texts)}><b>{style.words.name()}</b></{cell}></{row}>")
            if number % 10 == 9 and self.interruption == "header" and self.header != "thead":
                rows.append(self._header())
            rows.append(f"<{row}{stripe}>{''.join(f'<{cell}>{text}</{cell}>' for text in texts)}</{row}>")
        if self.interruption == "total":
            rows.append(
                f"<{row}><{cell} colspan={len(self.sources)}>{style.link('1')} {style.link('2')} »</{cell}></{row}>"
            )
        return f"<{table}>{self.caption}{self._header()}{''.join(rows)}</{table}>", records

    def _header(self) -> str:
        _, row, cell = self.tags
        head = "th" if cell == "td" and self.header != "td" else cell
        first, *others = self.sources
        if self.header == "groups" and cell == "td":
            below = "".join(f"<th>{name}" for name in others)
            return f"<tr><th rowspan=2>{first}<th colspan={len(others)}>{self.style.site_name}<tr>{below}"
        line = f"<{row}>{''.join(f'<{head}>{name}</{head}>' for name in self.sources)}</{row}>"
        if self.header == "none":
            return ""
        return f"<thead>{line}</thead>" if self.header == "thead" and cell == "td" else line


class Cards:
    def __init__(self, style: Style) -> None:
        self.style = style
        words, chance = style.words, style.chance
        self.is_line = style.maybe(0.25)
        self.around, self.card = map(style.markup, chance.choice(_LINES if self.is_line else _CARDS))
        titles = (
            ["<a href=/p/{1}>{0}</a>"]
            if self.is_line
            else ["<h3><a href=/p/{1}>{0}</a></h3>", "<h2.title>{0}</h2>", "<div.title><a href=/p/{1}>{0}</a></div>"]
        )
        self.title = style.markup(chance.choice(titles))
        kinds = words.attributes(
            chance.randint(1, 2 if self.is_line else 6),
            _KINDS + ["prose", "prose", "several", "several"] * (not self.is_line),
        )
        self.is_labelled = style.maybe(0.25)
        self.labelled = chance.choice(
            [
                "<div>{}: {{}}</div>",
                "<p><b>{}:</b> {{}}</p>",
                "{}: {{}}<br>",
                "<dl><dt>{}<dd>{{}}</dl>",
                "<table><tr><th>{}<td>{{}}</table>",
            ]
        )
        self.joiner = chance.choice([" - ", " | ", " / "]) if self.is_line or style.maybe(0.15) else ""
        self.fields = {name: self._field(name, kind) for name, kind in kinds.items()}
        self.fill = {name: 1 if self.joiner else chance.choice([1, 1, 1, 0.7, 0.3]) for name in kinds}
        self.action = (
            f"<div>{style.link(words.phrase('action'))}</div>" if not self.is_line and style.maybe(0.3) else ""
        )
        self.is_post = not self.is_line and style.maybe(0.15)
        """A record is mostly a text of any length and build, as in a forum."""
        self.post = style.markup("<div.message>{}</div>")
        self.grouping = chance.choice(["", "", "", "", "", "rows", "headings", "adverts"]) if not self.is_line else ""

    def _field(self, name: str, kind: str) -> Callable[[], tuple[str, str]]:
        style, value = self.style, self.style.words.source(kind)
        if kind == "several":
            chip = style.markup(
                style.chance.choice(["<a.tag href=/t>{}</a>", "<span><a href=/t>{}</a></span>", "<span.tag>{}</span>"])
            )
            joiner = style.chance.choice([" ", ", ", " • "])

            def chips() -> tuple[str, str]:
                tags = [value() for _ in range(style.chance.randint(1, 4))]
                return f"<div>{joiner.join(map(chip.format, tags))}</div>", ",".join(tags)

            return chips
        inner = "{}"
        if kind == "number" and style.maybe(0.5):
            inner = "{} " + style.words.phrase("votes")
        elif kind in ("person", "date") and style.maybe(0.3):
            inner = style.words.phrase("by") + style.chance.choice([" {}", " <a href=/u>{}</a>"])
        tag = style.chance.choice(["p", "div"] if kind == "prose" else ["span", "div", "p", "i"])
        pattern = style.markup(f"<{tag}.{kind}{len(name)}>{inner}</{tag}> ")
        if self.joiner and kind != "prose":
            pattern = inner
        elif self.is_labelled and kind != "prose":
            pattern = self.labelled.format(name)
        return lambda: (pattern.format(text := value()), text)

    def _post(self) -> list[tuple[str, str]]:
        chance = self.style.chance
        forms = ["{}<br>", "{}<br><br>", "<p>{}</p>", "<blockquote>{}</blockquote>", "<ul><li>{}</ul>", "<b>{}</b> "]
        return [(form, self.style.words.prose(2)) for form in chance.choices(forms, k=chance.choice([1, 1, 2, 4, 9]))]

    def write(self, count: int) -> tuple[str, Records]:
        style = self.style
        cards, records = [], []
        for number in range(count):
            title = style.words.title()
            shown = {name: write() for name, write in self.fields.items() if style.maybe(self.fill[name])}
            rest = self.joiner.join(markup for markup, _ in shown.values()) + self.action
            post = self._post() if self.is_post else []
            rest += self.post.format("".join(markup.format(text) for markup, text in post)) if post else ""
            key = style.chance.getrandbits(20)
            cards.append(self.card.format(t=self.title.format(title, key), r=rest, i=number + 1, s=number % 2))
            records.append({"title": title} | {name: shown[name][1] if name in shown else "" for name in self.fields})
            records[-1]["text"] = " ".join(text for _, text in post)
        if self.grouping in ("rows", "headings"):
            size = 3 if self.grouping == "rows" else style.chance.randint(2, 6)
            heading = "" if self.grouping == "rows" else "<h4>{}</h4>"
            groups = (self.around.format("".join(cards[at : at + size])) for at in range(0, count, size))
            return "".join(f"<div>{heading.format(style.words.name())}{group}</div>" for group in groups), records
        if self.grouping == "adverts" and self.card.startswith(("<div", "<li")):
            start, tag = self.card[: self.card.index(">") + 1], self.card[1:4].strip("> ")
            cards.insert(
                style.chance.randrange(count),
                f"{start}<ins>{style.site_name} {style.words.phrase('action')}</ins></{tag}>",
            )
        return self.around.format("".join(cards)), records


class Index:
    """Nothing but names, often set in several columns."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self.around, self.row, self.item = style.chance.choice([
            ("<table>{}</table>", "<tr>{}</tr>", "<td><a href=/p>{}</a></td>"),
            ("<table><tr>{}</tr></table>", "<td>{}</td>", "<a href=/p>{}</a><br>"),
            ("<div>{}</div>", "<ul>{}</ul>", "<li><a href=/p>{}</a></li>"),
        ])  # fmt: skip
        self.width = style.chance.randint(2, 4)

    def write(self, count: int) -> tuple[str, Records]:
        names = [self.style.words.name() for _ in range(3 * count - self.style.chance.randint(0, 2))]
        size = self.width if self.row.startswith("<tr") else len(names) // self.width + 1
        rows = ("".join(map(self.item.format, names[at : at + size])) for at in range(0, len(names), size))
        return self.around.format("".join(map(self.row.format, rows))), [{"title": name} for name in names]


class Named:
    """Records that are nothing but pairs, one after another."""

    def __init__(self, style: Style) -> None:
        self.style = style
        kinds = {style.words.name(1): "title"} | style.words.attributes(style.chance.randint(2, 5), _KINDS)
        self.sources = {name: style.words.source(kind) for name, kind in kinds.items()}
        self.around, self.record, self.line = style.chance.choice([
            ("<div>{}</div>", "{}<br>", "{}: {}<br>"),
            ("<p>{}</p>", "{}<br>", "{}: {}<br>"),
            ("<div>{}</div>", "{}<hr>", "<b>{}:</b> {}<br>"),
            ("<table>{}</table>", "{}", "<tr><td>{}:</td><td>{}</td></tr>"),
            ("<div>{}</div>", "<table>{}</table>", "<tr><th>{}</th><td>{}</td></tr>"),
            ("<div>{}</div>", "<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
        ])  # fmt: skip

    def write(self, count: int) -> tuple[str, Records]:
        records = [{name: value() for name, value in self.sources.items()} for _ in range(count)]
        lines = ("".join(self.line.format(*pair) for pair in record.items()) for record in records)
        return self.around.format("".join(map(self.record.format, lines))), records


def list_site(name: str, chance: Random) -> Site:
    style = Style(chance)
    words = style.words
    listing = chance.choices([Table, Cards, Index, Named], [6, 13, 1, 2])[0](style)
    full = chance.choice([3, 5, 8, 10, 10, 20, 25])
    is_paged = style.maybe(0.5)
    prompt = style.prompt() if style.maybe(0.5) else ""
    has_introduction, has_pager = style.maybe(0.3), style.maybe(0.6)
    site = Site(name, {"kind": "list", "lists": [], "ordered": True, "neutral": []})
    for number in range(chance.choice([1, 2, 2, 3, 4, 5, 6])):
        title = words.name()
        markup, records = listing.write(full if is_paged else chance.randint(2, full + 2))
        pager = "".join(f"<li>{style.link(str(at))}</li>" for at in range(number + 1, number + 6))
        content = f"<h1>{title}</h1>" + f"<p>{words.prose()}</p>" * has_introduction + prompt + markup
        site.pages[page := f"{number}.html"] = style.page(title, content + f"<ul>{pager}</ul>" * has_pager)
        site.truth.append({"page": page, "records": records})
    return site
