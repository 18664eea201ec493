"""Made-up pages whose labels, classes and values mean something, so that their fields can be asked for by name."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from training.generator.style import Site, Style
from unrender.values.glossary import Entry, glossary

_SUBJECTS = """
name price listprice brand sku color stock rating weight description category* tag* image url shipping discount material
title author* publisher pubdate isbn pages price language format description genre* series image translator
title author date update category tag* body summary source view comment image url subtitle
heading author publish section body keyword* lead url image
title company location salary pubdate employment description deadline skill* industry experience
name address phone cuisine hours rating website holiday budget review station email
title director cast* genre* release runtime rating contentrating country synopsis year language studio
name team position height weight birthdate birthplace nationality age university image
title date time venue organizer price description speaker* category address
title price address bedroom bathroom floorarea built agent description type amenity*
model price year mileage engine transmission fuel color fueleconomy dealer location
name author ingredient* instruction* serving duration calorie rating cuisine description image
title instructor credit term department level description duration price code language
name version author license download update description repository tag* filesize
title artist release label genre* track* duration price catalog
name address phone website founded employee industry representative capital email type
"""
"""The fields that pages of one subject may have. A star marks a list."""
_SHOWN_BARE = """price date pubdate publish release author artist company location rating address phone email url
    website image description body summary synopsis runtime duration hours year genre cuisine stock contentrating
    employment""".split()  # noqa: SIM905
"""Readers know these without a label."""
_PAIRS = [
    ("<table.facts>{}</table>", "<tr><th>{n}</th><td>{v}</td></tr>"),
    ("<table>{}</table>", "<tr><td>{n}{c}</td><td>{v}</td></tr>"),
    ("<dl.facts>{}</dl>", "<dt>{n}</dt><dd>{v}</dd>"),
    ("<ul.facts>{}</ul>", "<li><b>{n}{c}</b> {v}</li>"),
    ("<ul>{}</ul>", "<li>{n}{c}{v}</li>"),
    ("<div.facts>{}</div>", "<div.row><span.label>{n}</span> <span.value>{v}</span></div>"),
    ("<div>{}</div>", "<strong>{n}{c}</strong>{v}<br>"),
    ("<div>{}</div>", "<h3>{n}</h3><div>{v}</div>"),
    ("<div.facts>{}</div>", "<p>{n}{c}{v}</p>"),
]
_TITLES = ["<h1>{}</h1>"] * 6 + ["<h1.title>{}</h1>", "<h2>{}</h2>", "<h2.title>{}</h2>", "<div.name>{}</div>"]
_TITLES += ["<p><font size=5><b>{}</b></font></p>", "<div><h1><span>{}</span></h1></div>"]
_QUALIFIERS = ("shipping", "maximum", "previous", "total", "average", "related", "package", "original", "member")
_UNITS = ("kg", "cm", "mm", "GB", "W", "m")


@dataclass
class _Field:
    name: str
    """As it is asked for."""
    entry: Entry
    many: bool
    way: str
    """How the page shows what it is: "label", "class", "key", "bare" or, where the page lacks it, "absent"."""
    value: Callable[[], str]
    fill: float


class _Subject:
    def __init__(self, chance: Random) -> None:
        self.chance = chance
        self.style = style = Style(chance)
        self.words = style.words
        title, *others = chance.choice(_SUBJECTS.strip().splitlines()).split()
        kinded = sorted({each.word for each in glossary().values() if each.kind not in ("", "title", "image")})
        chosen = chance.sample(others, chance.randint(3, len(others))) + chance.sample(kinded, chance.randint(0, 3))
        by_word = {glossary()[word.rstrip("*")].word: word for word in chosen}
        self.title = title
        self.label_share = chance.choice([0.1, 0.4, 0.7, 0.9])
        self.bare_kinds: set[str] = set()
        self.fields = [self._field(word) for word in by_word.values()]
        self.pairs, self.pair = map(style.markup, chance.choice(_PAIRS))
        self.title_markup = style.markup(chance.choice(_TITLES))
        self.has_json = style.maybe(0.25)
        self.markups = {field.name: self._markup(field) for field in self.fields}
        self.decoys = [self._decoy(field) for field in self.fields if field.entry.kind != "image" and style.maybe(0.3)]

    def _field(self, word: str) -> _Field:
        chance, entry = self.chance, glossary()[word.rstrip("*")]
        is_evident = entry.word in _SHOWN_BARE
        ways = {
            "label": 0
            if entry.kind == "image" or entry.word == "url"
            else 3 * self.label_share * (entry.word != "body"),
            "class": 1.5 * (self.style.naming == "plain"),
            "key": 0.15,
            "bare": 1.0 * (is_evident and entry.kind not in self.bare_kinds),
            "absent": 0.3,
        }
        way = chance.choices(list(ways), list(ways.values()))[0]
        if way == "bare":
            self.bare_kinds.add(entry.kind)
        many = word.endswith("*") and self.style.maybe(0.8)
        value = self._source(entry)
        if entry.kind in ("term", "organisation") and way == "label" and self.style.maybe(0.2):
            value = (lambda fixed: lambda: fixed)(value())
        return _Field(entry.word + "s" * many, entry, many, way, value, chance.choice([1, 1, 1, 1, 0.8, 0.5]))

    def _source(self, entry: Entry) -> Callable[[], str]:
        chance, words, number = self.chance, self.words, self.chance.randint
        signs = [sign for sign in entry.signs if sign.isascii() != words.is_japanese]
        if entry.kind == "term" and signs and self.style.maybe(0.7):
            return lambda: chance.choice(signs).title() if self.style.maybe(0.7) else words.name(1)
        unit = chance.choice(signs or _UNITS)
        minutes, hour = ("分", "{}:00～{}:00") if words.is_japanese else (" min", "{}:00 - {}:30")
        firm = chance.choice(["", "", "株式会社" if words.is_japanese else " Inc."])
        sources = {
            "year": lambda: str(number(1950, 2025)),
            "time": lambda: hour.format(number(7, 12), number(13, 23)),
            "duration": lambda: f"{number(5, 190)}{minutes}",
            "count": lambda: f"{int(10 ** (4 * chance.random())):,}",
            "rating": lambda: f"{number(1, 4)}.{number(0, 9)}",
            "measure": lambda: f"{number(2, 900)} {unit}",
            "phone": lambda: f"0{number(10, 99)}-{number(100, 999)}-{number(1000, 9999)}",
            "email": lambda: f"w{number(10, 9999)}@site{number(1, 99)}.example",
            "image": lambda: f"https://img.example/{number(1000, 99999)}.jpg",
            "organisation": lambda: words.name(number(1, 2)) + firm,
            "line": lambda: f"{words.sentence()[: number(15, 50)].strip()} {unit if signs else ''}".strip(),
            "prose": lambda: " ".join(words.prose() for _ in range(5 if entry.word == "body" else 1)),
            "address": lambda: words.source("address")() + ("" if words.is_japanese else f", {words.name(1)}"),
        }
        return sources.get(entry.kind) or words.source({"term": "choice", "url": "link"}.get(entry.kind, entry.kind))

    def _wording(self, entry: Entry, *, in_markup: bool = False) -> str:
        """A synonym, a near word, or either with a further word."""
        if entry.near and self.style.maybe(0.2):
            entry = glossary().get(self.chance.choice(entry.near[:3]), entry)
        is_japanese = self.words.is_japanese and not in_markup
        synonyms = [text for text, other in glossary().items() if other is entry and text.isascii() != is_japanese]
        text = self.chance.choice(synonyms or [entry.word])
        if in_markup:
            before, after = self.chance.choice([("", ""), ("", ""), ("item-", ""), ("", "-value"), ("c-entry__", "")])
            return before + text.replace(" ", "-") + after
        return (f"{self.words.name(1)}{self.words.space}{text}" if self.style.maybe(0.12) else text).capitalize()

    def _markup(self, field: _Field) -> str:
        """With "{}" for the value."""
        chance, entry = self.chance, field.entry
        name = self._wording(entry, in_markup=True)
        if entry.kind == "image":
            return f'<div{f" class={name}" * (field.way == "class")}><img src="{{}}"></div>'
        if entry.word == "url":
            return '<link rel=canonical href="{}">' if field.way == "bare" else '<meta property="og:url" content="{}">'
        if field.way == "label":
            value = (
                f"<span class={name}>{{}}</span>" if self.style.naming == "plain" and self.style.maybe(0.2) else "{}"
            )
            return self.pair.format(n=self._wording(entry), c=self.style.colon, v=value)
        if field.way == "key":
            return f'<meta itemprop="{name}" content="{{}}">'
        lead = self.words.phrase("by") + " " if entry.kind == "person" and self.style.maybe(0.5) else ""
        if field.way == "bare":
            return chance.choice([f"<div>{lead}<span>{{}}</span></div>", f"<p>{lead}{{}}</p>", "<b>{}</b> "])
        return chance.choice([
            f"<div class={name}>{lead}<span>{{}}</span></div>",
            f"<p>{lead}<span class={name}>{{}}</span></p>",
            f"<div itemprop={name}>{{}}</div>",
            f"<div class={name}>{{}}</div>",
        ])  # fmt: skip

    def _decoy(self, field: _Field) -> tuple[str, Callable[[], str]]:
        """What has a like name or a like value, but is something else. It comes with where it stands."""
        chance, entry, words = self.chance, field.entry, self.words
        value = self._source(entry)
        if self.style.maybe(0.5):
            label = f"{self._wording(glossary()[chance.choice(_QUALIFIERS)])}{words.space}{self._wording(entry)}"
            return "pairs", lambda: self.pair.format(n=label, c=self.style.colon, v=value())
        markup = self.markups[field.name] if field.way == "class" else f"<p>{self._wording(entry)}: {{}}</p>"
        heading, around = words.phrase("others"), self.style.markup("<div.related><h2>{}</h2><ul>{}</ul></div>")

        def card() -> str:
            return f"<li>{self.style.link(words.title())} {markup.format(value())}</li>"

        return "after", lambda: around.format(heading, "".join(card() for _ in range(chance.randint(2, 5))))

    def write(self, joiner: str) -> tuple[bytes, dict[str, list[str]]]:
        style, title = self.style, self.words.title()
        truth = {self.title: [title]}
        parts: dict[str, list[str]] = {"top": [], "pairs": [], "prose": [], "after": []}
        data = {"@type": "Thing", "name": title}
        for field in self.fields:
            is_shown = field.way != "absent" and style.maybe(field.fill)
            count = self.chance.randint(1, 5) if field.many else 1
            values = truth[field.name] = list(dict.fromkeys(field.value() for _ in range(count * is_shown)))
            if values:
                place = "pairs" if field.way == "label" else "prose" if field.entry.kind in ("prose", "line") else "top"
                parts[place].append(self.markups[field.name].format(self._joined(field, values, joiner)))
                if len(field.name) % 3:
                    data[field.entry.word] = values if field.many else values[0]
        for place, decoy in self.decoys:
            parts[place].insert(len(self.decoys) % 2 * len(parts[place]), decoy())
        content = self.title_markup.format(title) + "".join(parts["top"]) + self.pairs.format("".join(parts["pairs"]))
        content += "".join(parts["prose"] + parts["after"])
        if self.has_json:
            content += f'<script type="application/ld+json">{json.dumps(data)}</script>'
        return style.page(title, content), truth

    def _joined(self, field: _Field, values: list[str], joiner: str) -> str:
        if not field.many or field.way == "key":
            return ", ".join(values)
        if field.entry.kind in ("prose", "line"):
            return "".join(f"<span style=display:block>{value}<br></span>" for value in values)
        return ", ".join(values) if joiner == "text" else joiner.join(map(self.style.link, values))


def subject_site(seed: int) -> Site:
    """A field that the site lacks is blank on all its pages."""
    chance = Random(f"subject{seed}")
    subject = _Subject(chance)
    site = Site(f"made-subject{seed}", {"kind": "detail", "lists": [each.name for each in subject.fields if each.many]})
    joiner = chance.choice(["text", ", ", " ", " / "])
    for number in range(chance.choice([1, 2, 3, 3, 4, 5, 6, 8])):
        page = f"{number}.html"
        site.pages[page], fields = subject.write(joiner)
        site.truth.append({"page": page, "fields": fields})
    return site
