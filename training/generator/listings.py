"""Made-up list pages: tables, cards, runs of siblings and lines, with headers and advertisements among them."""

from random import Random

from training.generator.records import (
    KINDS,
    Cell,
    Value,
    Written,
    body_of,
    joined,
    kinds_of,
    line_of,
    summary_of,
    within,
)
from training.generator.style import Site, Style

Records = list[dict[str, Cell]]

_HEADINGS = ["<h3>{}</h3>", "<h2.title>{}</h2>", "<div.title>{}</div>", "<p><b>{}</b></p>"]
_CARDS = [  # around the list, and a record: {t} is its title, {r} the rest, {i} its number and {s} its stripe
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
    ("<div>{}</div>", "<div.row><div.side>{r}</div><div.main>{t}</div></div>"),
    ("<dl>{}</dl>", "<dt>{t}</dt><dd>{r}</dd>"),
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
    ("<div>{}</div>", "<img src=/dot.gif> {r} {t}<br>"),
    ("<div>{}</div>", "<br><b>{t}</b> - {r}"),
    ("<ol>{}</ol>", "<li>{t} - {r}"),
    ("<div>{}</div>", "{t}<br>{r}<hr>"),
    ("<div>{}</div>", "<hr>{r}<br>{t}"),
    ("<div>{}</div>", "{r}<br>{t}<br><br>"),
    ("<pre><p>{}</pre>", "{t}  {r}\n"),
    ("<div>{}</div>", "<p>{i}. {t}<br><font size=-1>{r}</font>"),
]


class Table:
    def __init__(self, style: Style, *, is_side: bool = False) -> None:
        self.style = style
        words, chance = style.words, style.chance
        kinds = words.attributes(chance.randint(1, 3 if is_side else 8), KINDS)
        self.sources = {words.name(1): words.title} | {name: words.source(kind) for name, kind in kinds.items()}
        self.crowded = chance.choice(list(self.sources)) if not is_side and style.maybe(0.4) else ""
        """The column whose cells say more than their header does."""
        self.more = line_of(style, kinds_of(style, chance.randint(1, 2))) if self.crowded else None
        self.more_markup = (
            chance.choice(["<br>{}", "<div>{}</div>", " ({})", " <small>{}</small>"]) if self.more else ""
        )
        self.header = chance.choice(["th", "th", "thead", "td", "groups", "none", "none"])
        self.tags = ("div", "div", "div") if not is_side and style.maybe(0.15) else ("table", "tr", "td")
        self.is_linked, self.is_striped = style.maybe(0.7), style.maybe(0.3)
        self.sparse = chance.choice([*self.sources, *[""] * len(self.sources)][1:])
        """The column that has blank cells, if any. It is never the first."""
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
            if self.more:
                markup, cells = within(self.more_markup, self.more())
                texts[list(record).index(self.crowded)] += markup
                record |= {f"more {name}": cell for name, cell in cells.items()}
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
        chance = style.chance
        self.is_line = style.maybe(0.3)
        self.around, self.card = map(style.markup, chance.choice(_LINES if self.is_line else _CARDS))
        self.heading = style.markup("{}" if self.is_line else chance.choice(_HEADINGS))
        if "<dt>" in self.card and style.maybe(0.7):
            self.heading = "{}"
        self.link = "<a href=/p/{1}>{0}</a>" if style.maybe(0.8) else "{0}"
        self.body = line_of(style, kinds_of(style, chance.randint(1, 3))) if self.is_line else body_of(style)
        if self.is_line and style.maybe(0.2):
            self.body = summary_of(style)
        self.aside = None
        """What stands beside the title, in its heading."""
        if style.maybe(0.25):
            self.aside = Value(style, "aside", chance.choice(["year", "badge", "number", "choice"]), is_wrapped=True)
        if self.is_line and self.link == "{0}" and "<br>{r}" not in self.card:  # only its markup sets it apart
            self.link = "<b>{0}</b>"
        self.is_aside_first = style.maybe(0.3)
        self.extra = f" [{style.link(style.words.phrase('here'))}]" if style.maybe(0.2) else ""
        """A further link that only some records have."""
        self.promoted = style.markup("<div.frame>{}</div>") if not self.is_line and style.maybe(0.1) else "{}"
        self.grouping = chance.choice(["", "", "", "", "", "rows", "headings", "adverts"]) if not self.is_line else ""
        self.is_flat = not self.grouping and self.around.startswith(("<div>", "<p>", "<pre>")) and style.maybe(0.6)
        """Its header and footer stand in the same element as the records, as on old pages."""
        rule = "\n" if self.around.startswith("<pre") else chance.choice(["<br>", "<br><br>", "<hr>", "<hr>"])
        words = style.words
        notes = [words.sentence(), words.name(), f"<b>{words.name()}</b>", style.link(words.phrase("menu"))]
        self.header = "".join(
            note + rule for note in chance.sample([*notes, f"{words.name()} {{}}"], chance.randint(1, 3))
        )
        self.footer = "".join(rule + note for note in chance.sample(notes, chance.randint(0, 2)))

    def _record(self, number: int) -> Written:
        style = self.style
        title = style.words.title()
        parts: list[Written] = [(self.link.format(title, style.chance.getrandbits(20)), {"title": title})]
        if self.aside:
            parts.insert(0 if self.is_aside_first else 1, self.aside.write())
        heading, cells = within(self.heading, joined(parts, " "))
        heading += self.extra if style.maybe(0.3) else ""
        rest, more_cells = self.body()
        if style.maybe(0.2):
            heading, rest = self.promoted.format(heading), self.promoted.format(rest)
        return self.card.format(t=heading, r=rest, i=number + 1, s=number % 2), cells | more_cells

    def write(self, count: int) -> tuple[str, Records]:
        style = self.style
        written = [self._record(number) for number in range(count)]
        cards, records = [card for card, _ in written], [cells for _, cells in written]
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
        if self.is_flat:
            cards = [self.header.format(count), *cards, self.footer]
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


class PairRecords:
    """Records that are nothing but pairs, one after another."""

    def __init__(self, style: Style) -> None:
        self.style = style
        kinds = {style.words.name(1): "title"} | style.words.attributes(style.chance.randint(2, 5), KINDS)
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
    listing = chance.choices([Table, Cards, Index, PairRecords], [6, 13, 1, 2])[0](style)
    full = chance.choice([3, 5, 8, 10, 10, 20, 25])
    is_paged = style.maybe(0.5)
    prompt = style.prompt() if style.maybe(0.5) else ""
    has_introduction, has_pager = style.maybe(0.3), style.maybe(0.6)
    site = Site(name, {"kind": "list", "lists": [], "ordered": True, "neutral": []})
    for number in range(chance.choice([1, 2, 2, 3, 4, 5, 6])):
        title = words.name()
        markup, records = listing.write(full if is_paged else chance.randint(2, full + 2))
        pager = "".join(f"<li>{style.link(str(at))}</li>" for at in range(number + 1, number + 6))
        introduction = f"<p>{words.prose()}</p>"
        content = f"<h1>{title}</h1>{introduction if has_introduction else ''}{prompt}{markup}"
        page = f"{number}.html"
        site.pages[page] = style.page(title, f"{content}<ul>{pager}</ul>" if has_pager else content)
        site.truth.append({"page": page, "records": records})
    return site


def cards_site(name: str, chance: Random) -> Site:
    """One page with nothing but a list of cards or lines, which teaches only what its columns are."""
    style = Style(chance)
    markup, records = Cards(style).write(chance.choice([8, 16, 24]))
    site = Site(name, {"kind": "list", "lists": [], "ordered": True, "neutral": []})
    site.pages["0.html"] = f"<meta charset=utf-8>{markup}".encode()
    site.truth.append({"page": "0.html", "records": records})
    return site
