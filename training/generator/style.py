"""How one made-up site writes its markup, and the frame that all its pages share."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

from training.generator.words import Words

_UTILITIES = "flex mt-2 px-4 text-sm grid w-full pr-2 col-6 gap-1 d-block font-bold mb-0 clearfix".split()  # noqa: SIM905
_MISLEADING = "share-price ad-details overview_nav side-info menu-data comment-box footer-spec".split()  # noqa: SIM905

Part = Callable[[], str]
"""Writes its markup anew for each page."""


def nothing() -> str:
    """The part that a site lacks."""
    return ""


@dataclass
class Site:
    name: str
    about: dict[str, Any]
    pages: dict[str, bytes] = field(default_factory=dict)
    truth: list[dict[str, Any]] = field(default_factory=list)
    pairs: list[dict[str, Any]] = field(default_factory=list)


class Style:
    def __init__(self, chance: Random, *, is_plain: bool = False) -> None:
        self.chance = chance
        self.words = Words(chance)
        self.is_plain = is_plain
        self.naming = chance.choice(["plain", "plain", "hashed", "utility", "none"])
        self.has_landmarks = chance.random() < 0.5
        self.is_bare = is_plain or chance.random() < 0.3
        """It has hardly any frame."""
        self.is_fragment = chance.random() < (0.35 if is_plain else 0.05)
        """It has no frame at all."""
        self.site_name = self.words.name(1)
        self.colon = chance.choice(["：", " : ", "："]) if self.words.is_japanese else ": "
        self._classes: dict[str, str] = {}
        self._before = [self._menu("nav", "menu"), *self._some(self._prompt, self._basket, self._crumbs)]
        self._after = [*self._some(self._menu_of_counts, self.other_items, self._firm, self._news), self._footer()]
        self._side_first = chance.random() < 0.3
        self._title = chance.choice(["{} | {}", "{} - {}", "{1}: {0}", "{}", "{1}"])
        self._main = self.landmark("main", "content")

    def maybe(self, probability: float) -> bool:
        return self.chance.random() < probability

    def markup(self, pattern: str) -> str:
        """`<div.row>` gets this site's class for a row."""
        return re.sub(r"<(\w+)\.([\w-]+)", lambda match: f"<{match[1]}{self._class(match[2])}", pattern)

    def _class(self, name: str) -> str:
        if name not in self._classes:
            self._classes[name] = {
                "plain": self.chance.choice(_MISLEADING) if name == "facts" and self.maybe(0.3) else name,
                "hashed": f"c{self.chance.getrandbits(24):x}",
                "utility": " ".join(self.chance.sample(_UTILITIES, self.chance.randint(1, 3))),
                "none": "",
            }[self.naming]
        return f' class="{self._classes[name]}"' if self._classes[name] else ""

    def landmark(self, tag: str, name: str) -> str:
        return f"<{tag}>{{}}</{tag}>" if self.has_landmarks else self.markup(f"<div.{name}>{{}}</div>")

    def link(self, text: str) -> str:
        return f'<a href="/p/{self.chance.getrandbits(20)}">{text}</a>'

    def page(self, title: str, content: str, in_frame: str = "") -> bytes:
        before = "".join(part() for part in self._before)
        *side, footer = (part() for part in self._after)
        aside = self.landmark("aside", "sidebar").format("".join(side))
        main = self._main.format(content)
        body = before + (aside + main if self._side_first else main + aside) + in_frame + footer
        head = f"<meta charset=utf-8><title>{self._title.format(title, self.site_name)}</title>"
        if self.is_fragment:
            return f"<html>{content}".encode()
        return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>".encode()

    def _some(self, *makers: Callable[[], Part]) -> list[Part]:
        return [make() for make in makers if self.maybe(0.1 if self.is_bare else 0.6)]

    def _menu(self, tag: str, name: str) -> Part:
        count = self.chance.randint(0, 3) if self.is_bare else self.chance.randint(4, 20)
        item = self.chance.choice(["<li>{}</li>", "{} | ", "<div>{}</div>"])
        links = "".join(item.format(self.link(text)) for text in self.words.phrases("menu", count))
        written = self.landmark(tag, name).format(f"<ul>{links}</ul>" if "li" in item else links)
        return lambda: written

    def _prompt(self) -> Part:
        written = self.prompt()
        return lambda: written

    def prompt(self) -> str:
        """A label that asks something of the reader."""
        prompt, choices = self.words.phrase("prompt"), self.words.phrases("menu", 3)
        options = "".join(f"<option>{choice}" for choice in choices)
        return self.chance.choice([
            f"<form><p><label>{prompt}{self.colon}</label><select>{options}</select> <button>OK</button></p></form>",
            f"<div><b>{prompt}{self.colon}</b>{' '.join(map(self.link, choices))}</div>",
            f"<p>{prompt}{self.colon}{self.link(choices[0])}</p>",
        ])  # fmt: skip

    def _basket(self) -> Part:
        name, count = self.words.phrase("menu"), self.words.source("number")
        written = self.landmark("nav", "account").format(f"<p>{name}{self.colon}{{}}</p>")
        return lambda: written.format(count())

    def _crumbs(self) -> Part:
        home, place = self.link(self.words.phrase("menu")), self.words.source("choice")
        return lambda: self.markup("<div.breadcrumb>") + f"{home} &gt; {self.link(place())}</div>"

    def _menu_of_counts(self) -> Part:
        names = [self.words.name(1) for _ in range(self.chance.randint(3, 15))]
        heading, item = self.words.phrase("menu"), self.chance.choice(["<li>{} ({})", "<li>{} <span>{}</span>"])
        counts, is_fixed = self.words.source("number"), self.maybe(0.5)

        def write() -> str:
            return f"<h3>{heading}</h3><ul>{''.join(item.format(self.link(name), counts()) for name in names)}</ul>"

        written = write()
        return (lambda: written) if is_fixed else write

    def other_items(self) -> Part:
        """Cards of other things, with labels of their own."""
        heading, least = self.words.phrase("others"), self.chance.randint(1, 6)
        sources = {n: self.words.source(k) for n, k in self.words.attributes(2, ["money", "firm", "date"]).items()}
        line = self.chance.choice(["<p><b>{}:</b> {}</p>", "<div>{}: {}</div>", "<span>{1}</span> "])
        around = self.markup(self.chance.choice(["<div.related>{}</div>", "<section>{}</section>"]))

        def card() -> str:
            lines = "".join(line.format(name, value()) for name, value in sources.items())
            return f"<div>{self.link(self.words.title())} {lines}</div>"

        return lambda: around.format(f"<h2>{heading}</h2>" + "".join(card() for _ in range(least + self.maybe(0.3))))

    def _firm(self) -> Part:
        """The site's own address, which is the same on every page."""
        line = self.chance.choice(["<dt>{}</dt><dd>{}</dd>", "<p>{}: {}</p>", "<b>{}</b> {}<br>"])
        names = self.words.attributes(3, ["code", "address"])
        lines = "".join(line.format(name, self.words.source(kind)()) for name, kind in names.items())
        written = f"<div><h4>{self.site_name}</h4><dl>{lines}</dl></div>"
        return lambda: written

    def _news(self) -> Part:
        date, heading = self.words.source("date"), self.words.phrase("others")
        items = [f"<dt>{date()}</dt><dd>{self.link(self.words.title())}</dd>" for _ in range(12)]
        return lambda: f"<h3>{heading}</h3><dl>{''.join(items[(at := self.chance.randint(0, 2)) : at + 6])}</dl>"

    def _footer(self) -> Part:
        menu, served = self._menu("div", "links"), self.words.source("number")
        names = list(self.words.attributes(8, ["code", "number", "date"]))
        line = self.chance.choice(["", "<p>{2}: {3}</p>", "<dl><dt>{0}</dt><dd>{1}</dd><dt>{2}</dt><dd>{3}</dd></dl>"])
        around, fixed = self.landmark("footer", "footer"), served()
        line = line if self.has_landmarks or self.naming == "plain" else ""
        return lambda: around.format(f"{menu()}{line.format(names[0], fixed, names[-1], served())}© {self.site_name}")
