"""Made-up sites whose labels, classes and values mean something, so that their fields can be asked for by name."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Literal, NamedTuple

from training.generator.style import Part, Site, Style
from training.names.values import class_of, label_of, source_of
from unrender.values.glossary import Entry, glossary
from unrender.values.meaning import Meaning

_SUBJECTS = """
name price listprice brand sku color stock rating weight description category* tag* image url shipping discount
title author* publisher pubdate isbn pages price language format description genre* series image translator
title author date update category tag* body summary source view reply image url subtitle
heading author publish section body keyword* lead url image
title company location salary pubdate employment description deadline skill* industry experience
name address phone cuisine hours rating website holiday budget vote station email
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
"""The fields that pages of one subject may have, the title first. A star marks a list."""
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
    ("<p>{}</p>", "{n}{c}{v} / "),
]
_TITLES = [
    *["<h1>{}</h1>"] * 6,
    *["<h1.title>{}</h1>", "<h2>{}</h2>", "<h2.title>{}</h2>", "<div.name>{}</div>", "<h3><b>{}</b></h3>"],
    *["<h1>{} <small>{}</small></h1>", "<h1><span>{}</span> <span.note>({})</span></h1>"],
    *["<h1>{0} <span.note>{2}</span></h1>", "<h1>{2}: {0}</h1>", "<h1>{0} - {2}</h1>"],
]
"""With the title, words that vary, and words that all pages have."""
_QUALIFIERS = ("shipping", "maximum", "previous", "total", "average", "related", "package", "original", "member")
_TOLD_APART = ("date", "money", "phone", "email")
"""Readers tell such a value from any words beside it."""
_VAGUE_KINDS = ("", "title", "image")

Way = Literal["label", "column", "class", "unit", "key", "bare", "absent"]
"""How a page shows what a value is."""
Place = Literal["frame", "top", "pairs", "prose", "after"]


@dataclass
class _Field:
    name: str
    """As it is asked for."""
    entry: Entry
    many: bool
    way: Way
    value: Callable[[], str]
    fill: float
    markup: str = ""
    """With "{}" for the value."""

    @property
    def place(self) -> Place:
        if self.way == "label":
            return "pairs"
        return "prose" if self.way == "column" or self.entry.kind in ("prose", "line") else "top"


class _Decoy(NamedTuple):
    """It has a like name or a like value, but is something else."""

    place: Place
    write: Part


class _Subject:
    def __init__(self, chance: Random, *, is_record: bool) -> None:
        self.chance = chance
        self.style = style = Style(chance)
        self.words = style.words
        self.title, *usual = chance.choice(_SUBJECTS.strip().splitlines()).split()
        others = sorted({each.word for each in glossary().values() if each.kind not in _VAGUE_KINDS})
        chosen = chance.sample(usual, chance.randint(2, 6 if is_record else len(usual)))
        chosen += [word + "*" * style.maybe(0.2) for word in chance.sample(others, chance.randint(0, 3))]
        by_word = {glossary()[word.rstrip("*")].word: word for word in chosen if not (is_record and "*" in word)}
        self.label_share = chance.choice([0.1, 0.4, 0.7, 0.9]) / (3 if is_record else 1)
        self.pairs, self.pair = map(style.markup, chance.choice(_PAIRS))
        self.title_markup = style.markup(chance.choice(_TITLES))
        self.fixed_words = self.words.name()
        self.joiner = chance.choice(["text", ", ", " ", " / "])
        self.bare_kinds: set[str] = set()
        self.fields = [self._field(word) for word in by_word.values()]
        shown = [field for field in self.fields if field.entry.kind != "image" and not is_record]
        self.decoys = [self._decoy(field) for field in shown if style.maybe(0.5)]
        self.in_json = [field for field in shown if style.maybe(0.6)] if style.maybe(0.25) else []

    def _field(self, word: str) -> _Field:
        chance, entry, many = self.chance, glossary()[word.rstrip("*")], word.endswith("*")
        is_text = entry.kind != "image" and entry.word not in ("url", "body")
        ways: dict[Way, float] = {
            "label": 3 * self.label_share * is_text,
            "column": 0.5 * many,
            "class": 1.5 * (self.style.naming == "plain"),
            "unit": 1.5 * (entry.kind == "count" and not many),
            "key": 0.15,
            "bare": Meaning([entry.word]).is_common and entry.kind not in ("title", *self.bare_kinds),
            "absent": 0.3,
        }
        way = chance.choices(list(ways), list(ways.values()))[0]
        if way == "bare":
            self.bare_kinds.add(entry.kind)
        value = source_of(entry, self.style)
        if entry.kind in ("term", "organisation") and way == "label" and self.style.maybe(0.15):
            value = _fixed(value())
        field = _Field(entry.word + "s" * many, entry, many, way, value, chance.choice([1, 1, 1, 1, 0.8, 0.5]))
        field.markup = self._markup(field)
        if entry.kind in _TOLD_APART and way != "key" and not many and self.style.maybe(0.35):
            field.markup = field.markup.replace("{}", self._with_words(way))
        return field

    def _with_words(self, way: Way) -> str:
        """A value with words beside it. "{1}" stands for some that vary."""
        before = [] if way == "label" else [self.words.name(1) + " {0}"] * 4
        return self.chance.choice([*before, "{0} ({1})", "{0} {1}", "{1}, {0}"])

    def _labelled(self, label: str, value: str = "{}") -> str:
        return self.pair.format(n=label, c=self.style.colon, v=value)

    def _markup(self, field: _Field) -> str:
        style, entry = self.style, field.entry
        name, label = class_of(entry, style), label_of(entry, style)
        if entry.kind == "image":
            return f'<div class="{name if field.way == "class" else ""}"><img src="{{}}"></div>'
        if entry.word == "url":
            return '<link rel=canonical href="{}">' if field.way == "bare" else '<meta property="og:url" content="{}">'
        lead = self.words.phrase("by") + " " if entry.kind == "person" and style.maybe(0.5) else ""
        more = style.link(self.words.phrase("more"))
        values = (
            ["{}"] * 8 + [f"<span>{{}}</span> {more}"] + [f"<b class={name}>{{}}</b>"] * 2 * (style.naming == "plain")
        )
        return self.chance.choice({
            "label": [self._labelled(label, value) for value in values],
            "column": [f"<table><tr><th>#</th><th>{label}</th><th>{self.words.name(1)}</th></tr>{{}}</table>"],
            "unit": [f"<span>{{}} {label.lower()}</span> ", f"<div><b>{{}}</b> <span>{label.lower()}</span></div>"],
            "key": [f'<meta itemprop="{name}" content="{{}}">'],
            "bare": [f"<div>{lead}<span>{{}}</span></div>", f"<p>{lead}{{}}</p>", "<b>{}</b> ", "{} | "],
        }.get(field.way, [
            f"<div class={name}>{lead}<span>{{}}</span></div>",
            f"<p>{lead}<span class={name}>{{}}</span></p>",
            f"<div itemprop={name}>{{}}</div>",
            f"<div class={name}>{{}}</div>",
        ]))  # fmt: skip

    def _decoy(self, field: _Field) -> _Decoy:
        chance, entry, style = self.chance, field.entry, self.style
        value = source_of(entry, style)
        asked = [other.entry.word for other in self.fields]
        near = [glossary()[word] for word in entry.near if word in glossary() and word not in asked]
        near = [
            each for each in near if each.kind not in _VAGUE_KINDS and (each.kind != entry.kind or field.way == "label")
        ]
        sort = chance.choice(["neighbour"] * 2 * bool(near) + ["qualified", "fixture", "cards", "cards"])
        if sort == "neighbour":
            neighbour = chance.choice(near)._replace(near=())
            markup, value = self._labelled(label_of(neighbour, style)), source_of(neighbour, style)
            return _Decoy("pairs", lambda: markup.format(value()))
        if sort == "qualified":
            qualifier = label_of(glossary()[chance.choice(_QUALIFIERS)], style)
            markup = self._labelled(qualifier + self.words.space + label_of(entry, style))
            return _Decoy("pairs", lambda: markup.format(value()))
        name = class_of(entry, style)
        if sort == "fixture":
            markups = [f"<div class={name}>{{}}</div>", f'<meta name={name} content="{{}}">']
            text = chance.choice([value(), label_of(entry, style), style.site_name])
            return _Decoy(chance.choice(["frame", "after"]), _fixed(chance.choice(markups).format(text)))
        markup = f"<p class={name}>{{}}</p>" if field.way == "class" else f"<p>{label_of(entry, style)}: {{}}</p>"
        heading, around = self.words.phrase("others"), style.markup("<div.related><h2>{}</h2><ul>{}</ul></div>")

        def card() -> str:
            return f"<li>{style.link(self.words.title())} {markup.format(value())}</li>"

        return _Decoy("after", lambda: around.format(heading, "".join(card() for _ in range(chance.randint(2, 5)))))

    def values(self) -> dict[str, list[str]]:
        found = {self.title: [self.words.title()]}
        for field in self.fields:
            is_shown = field.way != "absent" and self.style.maybe(field.fill)
            count = self.chance.randint(1, 6) if field.many else 1
            found[field.name] = list(dict.fromkeys(field.value() for _ in range(count * is_shown)))
        return found

    def write(self, values: dict[str, list[str]]) -> tuple[str, str]:
        """The content, and what stands in the frame."""
        parts: dict[Place, list[str]] = {"frame": [], "top": [], "pairs": [], "prose": [], "after": []}
        for field in self.fields:
            if values[field.name]:
                parts[field.place].append(
                    field.markup.format(self._joined(field, values[field.name]), self.words.name(1))
                )
        for number, (place, write) in enumerate(self.decoys):
            parts[place].insert(number % 2 * len(parts[place]), write())
        if self.in_json:
            data = {"@type": "Thing", "name": values[self.title]} | {f.entry.word: values[f.name] for f in self.in_json}
            parts["frame"].append(f'<script type="application/ld+json">{json.dumps(data)}</script>')
        title = self.title_markup.format(values[self.title][0], self.words.name(1), self.fixed_words)
        pairs = self.pairs.format("".join(parts["pairs"]))
        return "".join([title, *parts["top"], pairs, *parts["prose"], *parts["after"]]), "".join(parts["frame"])

    def _joined(self, field: _Field, values: list[str]) -> str:
        if field.way == "column":
            row = "<tr><td>{}</td><td>{}</td><td>{}</td></tr>"
            return "".join(row.format(number, value, self.words.name(1)) for number, value in enumerate(values, 1))
        if field.many and field.way != "key" and field.entry.kind in ("prose", "line"):
            return "".join(f"<span>{value}<br></span>" for value in values)
        if field.many and field.way != "key" and self.joiner != "text":
            return self.joiner.join(map(self.style.link, values))
        return ", ".join(values)


def _fixed(text: str) -> Part:
    return lambda: text


def detail_site(name: str, chance: Random) -> Site:
    """A field that the site lacks is blank on all its pages."""
    subject = _Subject(chance, is_record=False)
    site = Site(name, {"kind": "detail", "lists": [each.name for each in subject.fields if each.many]})
    window_title = chance.choice(["{}", "{}", "{} - {}", "{} ({})", "{}: {}", "{} " + subject.words.name(1)])
    for number in range(chance.choice([1, 2, 3, 3, 4, 5, 6, 8])):
        page, values = f"{number}.html", subject.values()
        title = window_title.format(values[subject.title][0], subject.words.name())
        site.pages[page] = subject.style.page(title, *subject.write(values))
        site.truth.append({"page": page, "fields": values})
    return site


def list_site(name: str, chance: Random) -> Site:
    """Its records are cards, or the rows of a table with headers."""
    subject = _Subject(chance, is_record=True)
    style = subject.style
    subject.title_markup = style.markup(chance.choice(["<h3>{}</h3>", "<div.title>{}</div>", "<b>{}</b> ", "{}<br>"]))
    subject.title_markup = subject.title_markup.format("<a href=/item>{}</a>")
    columns = {subject.title: glossary()[subject.title]}
    columns |= {each.name: each.entry for each in subject.fields if each.way != "absent"}
    headers = "".join(f"<th>{label_of(entry, style)}</th>" for entry in columns.values())
    is_table = style.maybe(0.35)
    site = Site(name, {"kind": "list"})
    for number in range(2):
        records = [subject.values() for _ in range(chance.randint(4, 7))]
        if is_table:
            rows = ("".join(f"<td>{''.join(record[column])}</td>" for column in columns) for record in records)
            content = f"<table><tr>{headers}</tr>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
        else:
            content = "".join(style.markup("<div.card>") + f"{subject.write(record)[0]}</div>" for record in records)
        site.pages[f"{number}.html"] = style.page(style.site_name, f"<div>{content}</div>")
        site.truth.append({"page": f"{number}.html", "records": records})
    return site


def made_up(name: str) -> Site:
    """`name` is "made-subject" or "made-records", with a number."""
    return (list_site if name.startswith("made-records") else detail_site)(name, Random(name))
