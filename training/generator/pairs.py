"""Blocks of names and values, in many forms."""

from collections.abc import Callable
from functools import partial

from training.generator.style import Style

_DIV, _TABLE, _LIST, _TERMS = "<div.facts>{}</div>", "<table.facts>{}</table>", "<ul.facts>{}</ul>", "<dl.facts>{}</dl>"
_IN_CELLS = [  # around a block, and a pair: {n} is its name, {c} a colon and {v} its value
    (_TABLE, "<tr><th>{n}</th><td>{v}</td></tr>"),
    (_TABLE, "<tr><th>{n}</th><td>{v}</td></tr>"),
    (_TABLE, "<tr><td>{n}</td><td>{v}</td></tr>"),
    (_TABLE, "<tr><td.label>{n}{c}</td><td.value>{v}</td></tr>"),
    (_TABLE, "<tr><td><b>{n}</b></td><td>{v}</td></tr>"),
    (_TABLE, "<tr><td>{n}</td><td>:</td><td>{v}</td></tr>"),
    (_TABLE, "<tr><td>•</td><td>{n}</td><td>{v}</td></tr>"),
    (_TABLE, "<tr><td><font size=2>{n}{c}</font></td><td width=5></td><td><font size=2>{v}</font></td></tr>"),
    (_TABLE, "<tr><th>{n}</th></tr><tr><td>{v}</td></tr>"),
    (_TERMS, "<dt>{n}</dt><dd>{v}</dd>"),
    (_TERMS, "<dt>{n}</dt><dd>{v}</dd>"),
    (_TERMS, "<div.row><dt.label>{n}{c}</dt><dd.value>{v}</dd></div>"),
    (_DIV, "<dl><dt>{n}</dt><dd>{v}</dd></dl>"),
    (_DIV, "<div.row><div.label>{n}</div><div.value>{v}</div></div>"),
    (_DIV, "<div.row><div.label><span>{n}</span></div><div.value><div>{v}</div></div></div>"),
    (_DIV, "<div><div>{n}</div><div>{v}</div></div>"),
    (_DIV, "<div>{n}</div><div>{v}</div>"),
    (_DIV, "<div.label>{n}</div><div.value>{v}</div>"),
    (_DIV, "<h4>{n}</h4><div>{v}</div>"),
    (_DIV, "<div.row><h3.label>{n}</h3>{v}</div>"),
    (_LIST, "<li><span.label>{n}</span><div.value>{v}</div></li>"),
    (_LIST, "<li><a.label href=/about>{n}</a><div.value>{v}</div></li>"),
    (_TABLE, "<tr><th><a href=/wiki>{n}</a></th><td>{v}</td></tr>"),
    (_TABLE, "<tr><td.label><span>{n}</span><span hidden> / {n}</span></td><td>{v}</td></tr>"),
    (_DIV, "<div.row><strong>{n}{c}</strong> {v}</div>"),
    (_DIV, "<h3>{n}</h3>{v}"),
    (_TABLE, "<tr><td colspan=2><b>{n}</b></td></tr><tr><td colspan=2>{v}</td></tr>"),
    (_DIV, "<div.row><div.label>{n}{c}</div><div.value>{v}</div></div>"),
]
_IN_LINES = [
    (_DIV, "<h4>{n}</h4><p>{v}</p>"),
    (_DIV, "<h3>{n}</h3><p>{v}</p>"),
    ("{}", "<h2>{n}</h2><p>{v}</p>"),
    ("{}", "<p>{n}{c}{v}</p>"),
    ("{}", "<div><span.label>{n}{c}</span> {v}</div>"),
    (_DIV, "<p.label>{n}</p><p.value>{v}</p>"),
    (_LIST, "<li><span>{n}</span><span>{v}</span></li>"),
    (_LIST, "<li><span.label>{n}{c}</span> <span.value>{v}</span></li>"),
    (_LIST, "<li>{n} <span>{v}</span></li>"),
    (_LIST, "<li>{n}{c}{v}</li>"),
    (_LIST, "<li><strong>{n}{c}</strong> {v}</li>"),
    (_LIST, "<li><b>{n}</b> - {v}</li>"),
    (_LIST, "<li><i.icon></i><span.label>{n}</span> {v}</li>"),
    (_DIV, "{n}{c}{v}<br>"),
    (_DIV, "<p>{n}{c}{v}</p>"),
    (_DIV, "<div.row>{n}{c}{v}</div>"),
    (_DIV, "<div.row>{n}{c}<b>{v}</b></div>"),
    (_DIV, "<b>{n}</b> {v}<br>"),
    (_DIV, "<b>{n}</b>{c}{v}<br>"),
    (_DIV, "<span.label>{n}{c}</span>{v}<br>"),
    (_DIV, "<p><strong>{n}{c}</strong> {v}</p>"),
    (_DIV, "<div><b>{n}</b><b>:</b> {v}</div>"),
    (_DIV, "<div><label>{n}</label> {v}</div>"),
    (_DIV, "<b>{n}</b><br>{v}<br><br>"),
    (_DIV, "{n}{c}<br>{v}<br>"),
    (_DIV, "<div.row><b>{n}</b><br>{v}</div>"),
]
_JAPANESE = [
    (_DIV, "【{n}】{v}<br>"),
    (_DIV, "【{n}】<br>{v}<br>"),
    (_DIV, "［{n}］{v}<br>"),
    (_DIV, "<p>＜{n}＞{v}</p>"),
    (_DIV, "■{n}　{v}<br>"),
    (_DIV, "■{n}<br>{v}<br><br>"),
    (_DIV, "●{n}：{v}<br>"),
]
_SHORT = [
    (_DIV, "{n} - {v}<br>"),
    (_DIV, "{n}／{v}<br>"),
    (_DIV, "<p>{n}……{v}</p>"),
    (_DIV, "{n}　{v}<br>"),
    (_DIV, "【{n}】{v}"),
    ("<pre>{}</pre>", "{n}:   {v}\n"),
    (_DIV, "<div.stat><div.value>{v}</div><div.label>{n}</div></div>"),
    (_LIST, "<li><strong>{v}</strong><br><small>{n}</small></li>"),
    (_LIST, '<li><img src="/i.png" alt="{n}"> {v}</li>'),
    (_DIV, '<span.stat><i.icon title="{n}"></i><span>{v}</span></span> '),
]
_COUNTS = [
    *_SHORT[-4:],
    (_LIST, "<li><b>{v}</b> {n}</li>"),
    (_LIST, "<li>{v} {n}</li>"),
    (_LIST, "<li>{v} {n}</li>"),
    (_DIV, "<span><span.value>{v}</span> <span>{n}</span></span> "),
]
_SPANNED = "</td></tr><tr><td> "
"""Between the rows of a value whose label spans them."""
_SHORT_KINDS = ["person", "firm", "choice", "choice", "place", "date", "money", "measure", "number", "code"]
_ALL_KINDS = [*_SHORT_KINDS, *_SHORT_KINDS, *["several"] * 6, "address", "address", "prose", "link", "link"]

ShownValue = tuple[str, str]
"""A value's markup, and its true text."""


class Block:
    """One region of pairs."""

    def __init__(self, style: Style, taken: set[str], *, size: int) -> None:
        self.style = style
        chance, words = style.chance, style.words
        self.kind = chance.choices(
            ["cells", "lines", "short", "counts", "above", "wide", "joined"],
            [10, 11, 4, 3, 3, 1, 2] if style.is_plain else [10, 9, 3, 1, 3, 1, 2],
        )[0]
        forms = {"cells": _IN_CELLS, "lines": _IN_LINES + _JAPANESE * (1 + words.is_japanese), "counts": _COUNTS}
        self.around, self.row = map(style.markup, chance.choice(forms.get(self.kind, _SHORT)))
        is_rich = self.kind in ("cells", "lines", "wide") and style.maybe(0.4 if style.is_plain else 0.7)
        size = size if self.kind in ("cells", "lines") else chance.randint(2, 5)
        is_wordy = is_rich and self.kind == "cells" and style.maybe(0.2)
        kinds = words.attributes(size, (_ALL_KINDS if is_rich else _SHORT_KINDS) + ["prose"] * 40 * is_wordy)
        # A line with an element of its own has room for blocks, as a cell has.
        self.is_enclosed = self.kind == "lines" and self.row.endswith(("{v}</div>", "{v}</li>"))
        if self.is_enclosed and style.maybe(0.6):
            kinds |= words.attributes(chance.randint(1, 2), ["address", "address", "prose"])
        if self.kind == "counts":
            kinds = dict.fromkeys(words.phrases("counted", size), "count")
        self.fixed_share = (
            chance.choice([0, 0, 0.1, 0.1, 0.1, 0.3, 0.3, 0.7, 1]) if size > 3 or self.kind == "cells" else 0
        )
        self.links = chance.choice([6, 6, 40])
        self.values = {name: self._source(kind, is_rich) for name, kind in kinds.items() if name not in taken}
        taken.update(self.values)
        is_sparse = style.maybe(0.5)
        self.fill = {name: chance.choice([1, 1, 0.8, 0.4, 0.1]) if is_sparse else 1 for name in self.values}
        self.tips = {name: self._tip() for name in self.values if self.kind == "cells" and style.maybe(0.05)}
        is_linking = self.kind == "cells" and "href" not in self.row and style.maybe(0.15)
        self.linked_names = {name: style.link(name) for name in self.values if is_linking and style.maybe(0.4)}
        self.is_striped = style.maybe(0.15) and "</td></tr><tr>" not in self.row
        is_open = self.around.startswith("<div") and self.row.endswith(("</p>", "<br>"))
        endings = [f"<p>{style.link(words.phrase('action'))}</p>", f"<div>{words.sentence()}</div>"]
        if self.row.endswith("{n}{c}{v}<br>"):
            endings.append(f"{words.source('date')()} {words.word()}<br>{words.sentence()}<br>")
        self.ending = chance.choice(endings) if is_open and style.maybe(0.3) else ""
        self.joiner = chance.choice([" | ", " / ", " · ", "; ", "　", ", "])
        self.joined = chance.choice(["{n}{c}{v}", "<b>{n}{c}</b> {v}", "<span>{n}{c}{v}</span>"])
        self.header = chance.choice(
            [("table", "tr", "th", "td"), ("table", "tr", "td", "td"), ("div", "div", "div", "div")]
        )

    def _tip(self) -> str:
        return self.style.chance.choice(
            [" <a href=/help>?</a>", f"<i class=tooltip>{self.style.words.sentence()[:40]}</i>"]
        )

    def _source(self, kind: str, is_rich: bool) -> Callable[[], ShownValue]:
        style, chance, words = self.style, self.style.chance, self.style.words
        if kind == "count":
            most = chance.choice([4, 9, 300])
            return lambda: (text := str(chance.randint(1, most)), text)
        value = words.source(kind)
        if kind == "several":
            return self._several(self._items())
        if kind in ("address", "prose"):
            return self._over_lines(value)
        if kind == "link" and style.maybe(0.6):
            here = words.phrase("here")
            return lambda: (f'<a href="{(text := value())}">{here}</a>', text)
        if style.maybe(self.fixed_share):
            fixed = value()
            return lambda: (fixed, fixed)
        if self.kind == "cells" and kind == "choice" and style.maybe(0.25):
            return lambda: (f'<img src="/v.png" alt="{(text := value())}">', text)
        return self._dressed(value, is_rich)

    def _over_lines(self, value: Callable[[], str]) -> Callable[[], ShownValue]:
        style = self.style
        joiners = ["{}<br>{}", "{}<br>{}", "<p>{}</p><p>{}</p>", "{}<p>{}</p>", "<div>{}</div><div>{}</div>"]
        joiner = style.chance.choice(joiners if self.kind == "cells" or self.is_enclosed else joiners[:1])
        # Where people type the markup, it differs from page to page.
        in_use = [joiners[0], "{}<br><p>{}</p>"] if self.is_enclosed and style.maybe(0.5) else [joiner]
        may_break = "<br>" not in self.row or self.row.endswith("<br><br>") or self.row.startswith(("<b>", "【", "■"))
        code = style.words.source("code") if in_use == ["{}<br>{}"] and style.maybe(0.4) else None

        def write() -> ShownValue:
            if may_break and code:
                lines = [value(), value(), code()]
                return "<br>".join(lines), " ".join(lines)
            if may_break and style.maybe(0.7):
                lines = [value(), value()]
                return style.chance.choice(in_use).format(*lines), " ".join(lines)
            text = value()
            return text, text

        return write

    def _dressed(self, value: Callable[[], str], is_rich: bool) -> Callable[[], ShownValue]:
        """A value in a link, or with a button, a hidden part or a remark beside it."""
        style, chance, words = self.style, self.style.chance, self.style.words
        pattern = "<a href=/x>{}</a>" if self.links > 20 and "…" not in self.row and self.kind != "short" else "{}"
        if is_rich:
            more = style.link(words.phrase("more"))
            dressed = [
                "<a href=/x>{}</a>",
                "<span>{}</span>",
                f"{{}} {more}",
                f"{{}} ({style.link(words.phrase('action'))})",
            ]
            dressed += [
                '<span style="display:none">0{1}</span>{0}',
                f"<a href=/x>{{}}<span class=invisible> ({words.name()})</span></a>",
                f"{{}} <button>{words.phrase('action')}</button>",
            ]
            dressed += [f'<a href=/x>{{}}</a> <span class="btn">{words.phrase("action")}</span>', "{}<sup>*</sup>"]
            dressed += [f'<b>{{}}</b> {words.sentence()} <a href="/terms">{words.phrase("more")}</a>']
            pattern = chance.choices(["{}", *dressed], [22, self.links, 3, 1.5, 0.7, 0.7, 0.4, 0.5, 0.5, 0.2, 0.3])[0]
        remark = words.source("choice") if is_rich and style.maybe(0.12) else None
        beside = chance.choice([" <small>{}</small>", " {}", "<br>{}" if "<br>" not in self.row else " {}"])
        if remark and style.maybe(0.3):
            remark = partial(str, words.name())
        blank = words.phrase("blank") if style.maybe(0.15) else ""
        is_bare = not any(sign in pattern for sign in ('href="', "button", "btn", "*"))

        def write() -> ShownValue:
            text = blank if blank and style.maybe(0.4) else value()
            added = f" ({remark()})" if remark and is_bare else ""
            markup = pattern.format(text, chance.randint(100, 999))
            return markup + (beside.format(added) if added else ""), text + added

        return write

    def _items(self) -> Callable[[], list[str]]:
        """Any few of many, or else the features that most things have, in a fixed order."""
        style, chance, words = self.style, self.style.chance, self.style.words
        if style.maybe(0.55):
            value = words.source(chance.choice(["several", "several", "choice"]))
            return lambda: list(dict.fromkeys(value() for _ in range(chance.randint(1, 5))))
        first = words.source("choice") if style.maybe(0.5) else partial(str, words.name())
        others = [words.name(chance.randint(1, 3)) for _ in range(chance.randint(1, 5))]
        fill = chance.choice([0.5, 0.8, 1])
        return lambda: [first(), *(other for other in others if style.maybe(fill))]

    def _several(self, items_of: Callable[[], list[str]]) -> Callable[[], ShownValue]:
        forms = [
            ("{}", "{}", ", "),
            ("{}", "<a href=/t>{}</a>", ", "),
            ("{}", "<a.chip href=/t>{}</a>", ""),
            ("{}", "<span.chip>{}</span>", " "),
        ]
        if self.kind == "cells":
            forms += [
                ("<ul>{}</ul>", "<li>{}</li>", ""),
                ("<ul>{}</ul>", "<li><span>{}</span></li>", ""),
                ("{}", "{}", "<br>"),
                ("{}", "{}", "<br>"),
                ("{}", "<div.line>{}</div>", ""),
                ("{}", "<p><a href=/t>{}</a></p>", ""),
            ]
        around, item, joiner = self.style.chance.choice(forms)
        if self.row.endswith("<dd>{v}</dd>") and self.style.maybe(0.7):
            around, item = "{}", self.style.chance.choice(["{}", "<span>{}</span>"])
            joiner = self.style.chance.choice(["</dd><dd>", "</dd><dd class=more>"])
        if self.row == "<tr><td>{n}</td><td>{v}</td></tr>" and self.style.maybe(0.5):
            around, item, joiner = "{}", "{}", "</td></tr><tr><td></td><td>"
        if self.row == "<tr><th>{n}</th><td>{v}</td></tr>" and self.style.maybe(0.5):
            around, item, joiner = "{}", "{}", _SPANNED
        if "href" in item and self.style.maybe(0.15):
            item = item.replace("</a>", '<span style="display:none"> / {0}</span></a>').replace("{}", "{0}")
        item = self.style.markup(item)
        if joiner == ", " and self.style.maybe(0.3):
            around += ", " + self.style.link(self.style.words.phrase("more"))

        def write() -> ShownValue:
            items = items_of()
            return around.format(joiner.join(map(item.format, items))), ", ".join(items)

        return write

    def write(self) -> tuple[str, list[tuple[str, str]]]:
        """The markup for one page, and its pairs."""
        shown = {name: value() for name, value in self.values.items() if self.style.maybe(self.fill[name])}
        cells = [
            {"n": self.linked_names.get(name, name) + self.tips.get(name, ""), "v": markup, "c": self.style.colon}
            for name, (markup, _) in shown.items()
        ]
        return self._markup(cells) if cells else "", [(name, text) for name, (_, text) in shown.items()]

    def _markup(self, cells: list[dict[str, str]]) -> str:
        table, row, head, cell = self.header
        if self.kind == "joined":
            return f"<p>{self.joiner.join(self.joined.format(**each) for each in cells)}</p>"
        if self.kind == "above":
            return f"<{table}>{self._names_above(cells)}</{table}>"
        if self.kind == "wide":
            pairs = [f"<{head}>{each['n']}</{head}><{cell}>{each['v']}</{cell}>" for each in cells]
            rows = "".join(f"<{row}>{''.join(pairs[at : at + 2])}</{row}>" for at in range(0, len(pairs), 2))
            return f"<{table}>{rows}</{table}>"
        rows = [self.row.format(**each) for each in cells]
        rows = [row.replace("<th>", f"<th rowspan={row.count('<tr>')}>", 1) if _SPANNED in row else row for row in rows]
        if self.is_striped:
            rows = [row.replace("<tr>", f"<tr class=row{at % 2}>", 1) for at, row in enumerate(rows)]
        return self.around.format("".join(rows) + self.ending)

    def _names_above(self, cells: list[dict[str, str]]) -> str:
        """A row of names over a row of values. Some blocks have such rows for every two pairs."""
        if len(self.values) > 3 and len(cells) > 2 and self.joiner in ("; ", ", "):
            return self._names_above(cells[:2]) + self._names_above(cells[2:])
        _, row, head, cell = self.header
        names = f"<{row}>" + "".join(f"<{head}>{each['n']}</{head}>" for each in cells) + f"</{row}>"
        values = f"<{row}>" + "".join(f"<{cell}>{each['v']}</{cell}>" for each in cells) + f"</{row}>"
        if head == "th" and len(self.values) % 2:
            names = f"<thead>{names}</thead>"
        if head != "th" and (self.is_striped or len(self.values) == 3):
            names = f"<{row}><{cell} colspan=9>{self.style.site_name}</{cell}></{row}>{names}"
        return names + values
