"""Made-up sites whose labels, classes and values mean something, so that their fields can be asked for by name."""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Literal

from training.generator.style import Site, Style
from training.names.decoys import Decoys, Place, struck
from training.names.values import VAGUE_KINDS, class_of, for_machines, label_of, source_of
from unrender.values.glossary import GlossaryEntry, glossary
from unrender.values.meaning import COMMON

_SUBJECTS = """
product name price listprice brand sku color stock rating weight description category image url shipping feature*
book title author* publisher pubdate isbn pages price language format description genre* series image translator
article title author date update category tag* body summary source view reply image url subtitle readingtime
news heading author* publish section paragraph* keyword* lead url image caption comment
thread title user create forum text view reply tag* like
job title company location salary pubdate employment description deadline skill* industry experience requirement*
restaurant name address phone cuisine hours rating website holiday budget vote station email
movie title director cast* genre* release runtime rating contentrating country synopsis year language studio
player name team position height weight birthdate birthplace nationality age university image
event title date time venue organizer price description speaker* category address
property title price address bedroom bathroom floorarea built agent description type amenity*
vehicle model price year mileage engine transmission fuel color fueleconomy dealer location
recipe title author ingredient* instruction* serving totaltime calorie rating cuisine description image category
course title instructor credit term department level description duration price code language
package name version author license download update description repository tag* filesize
album title artist release label genre* track* duration price catalog
company name address phone website founded employee industry representative capital email type
offer name price listprice discount stock seller rating review shipping
notice title date department category body contact phone attachment* id
"""
"""A subject and the fields that its pages may have, the title first. A star marks a list."""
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
_ITEMS = [("<ul>{}</ul>", "<li>{}</li>"), ("<ol>{}</ol>", "<li><p>{}</p></li>"), ("{}", "<span>{}<br></span>")]
_PARAGRAPHS = "{}", "<p>{}</p>"
"""Around a list of lines, and around each."""
_TOLD_APART = ("date", "money", "phone", "email")
"""Readers tell such a value from any words beside it."""
_SCALES = {"count": [" {}"], "rating": ["/5", " / 10", " out of 5", " {}"]}
"""What may follow such a number without being part of the value."""
_MOST_ITEMS = (1, 2, 6, 6, 6)
"""Of a list on one page. A site may show a list of authors, and have one author to each book."""
_OTHER_SENSES = ("term", "line", "number", "person")
_NAMES = ("person", "organisation")

Way = Literal[
    "label", "heading", "column", "class", "card", "link", "icon", "crumb", "unit", "role", "struck", "key", "bare",
    "absent",
]  # fmt: skip
"""How a page shows what a value is."""


@dataclass
class _Field:
    name: str
    """As it is asked for."""
    entry: GlossaryEntry
    many: bool
    way: Way
    value: Callable[[], str]
    fill: float
    most_items: int
    markup: str = ""
    """With "{}" for the value."""

    @property
    def place(self) -> Place:
        if self.way == "label":
            return "pairs"
        if self.way == "crumb":
            return "above"
        return "prose" if self.way in ("column", "heading") or self.entry.kind in ("prose", "line") else "top"


class _Subject:
    def __init__(self, chance: Random, *, is_record: bool) -> None:
        self.chance = chance
        self.is_record = is_record
        self.style = style = Style(chance)
        self.words = style.words
        self.noun, title, *usual = chance.choice(_SUBJECTS.strip().splitlines()).split()
        others = sorted({each.word for each in glossary().values() if each.kind not in VAGUE_KINDS})
        self.title_entry, self.title = glossary()[title], self._asked_as(title)
        chosen = chance.sample(usual, chance.randint(2, 6 if is_record else len(usual)))
        chosen += [word + "*" * style.maybe(0.2) for word in chance.sample(others, chance.randint(0, 3))]
        by_word = {glossary()[word.rstrip("*")].word: word for word in chosen if not (is_record and "*" in word)}
        self.label_share = chance.choice([0.1, 0.4, 0.7, 0.9]) / (3 if is_record else 1)
        self.pairs, self.pair = map(style.markup, chance.choice(_PAIRS))
        self.title_markup = style.markup(chance.choice(_TITLES))
        self.fixed_words = self.words.name()
        self.joiner = chance.choice(["text", ", ", " ", " / "])
        self.items = chance.choice([*_ITEMS, _PARAGRAPHS])
        self.paragraph = style.markup(chance.choice(["<p>{}</p>", "<p>{}</p>", "<p.article-text>{}</p>", "{}<br><br>"]))
        self.interruption = chance.choice(["", "", "<figure>{}</figure>"]) if "<p" in self.paragraph else ""
        self.has_time_tags = style.maybe(0.3)
        self.bare_kinds: set[str] = set()
        self.fields = [self._field(word) for word in by_word.values()]
        shown = [field for field in self.fields if field.entry.kind != "image" and not is_record]
        decoys = Decoys(style, self._labelled, by_word)
        decoyed = [each for each in shown if each.way == "absent" or style.maybe(0.6)]
        self.decoys = [decoys.of(each.entry, is_labelled=each.way == "label") for each in decoyed]
        self.in_json = [field for field in shown if style.maybe(0.6)] if style.maybe(0.35) else []
        self.teased = next((each for each in shown if each.entry.kind == "prose" and style.maybe(0.6)), None)
        self.teaser = chance.choice(["{}", "{}", "{1}: {0}", "{2} {1} {2}"])
        """What search engines are given for the page's running text."""

    def _asked_as(self, word: str) -> str:
        """Users say "job_title" as well as "title"."""
        return f"{self.noun}_{word}" if self.style.maybe(0.12) else word

    def _field(self, word: str) -> _Field:
        chance, entry, many = self.chance, glossary()[word.rstrip("*")], word.endswith("*")
        is_text = entry.kind != "image" and entry.word not in ("url", "body")
        has_classes, is_long = self.style.naming == "plain", entry.kind in ("prose", "line")
        is_plain_to_see = entry.word in COMMON or (entry.signs and entry.kind in ("term", "measure"))
        ways: dict[Way, float] = {
            "label": 3 * self.label_share * is_text,
            "heading": 1.5 * is_text * (is_long or many) * (not self.is_record),
            "column": 0.3 * many,
            "class": 2 * has_classes,
            "card": 0.7 * has_classes * (entry.kind in _NAMES),
            "link": 0.7 * (entry.kind in (*_NAMES, "term")),
            "icon": 0.4 * (entry.kind in ("count", "date", "duration", "place", "phone")),
            "crumb": 2 * (entry.word in ("category", "section", "forum") and not self.is_record),
            "unit": 1.5 * (entry.kind == "count" and not many),
            "role": 0.3 * (entry.kind == "person"),
            "struck": 4 * (entry.word == "listprice"),
            "key": 0.15,
            "bare": (1 + is_long) * bool(is_plain_to_see) * (entry.kind not in ("title", *self.bare_kinds)),
            "absent": 0.6,
        }
        way = chance.choices(list(ways), list(ways.values()))[0]
        if way == "bare":
            self.bare_kinds.add(entry.kind)
        # The glossary knows one sense of a word, and a site may mean another.
        has_other_sense = way in ("label", "class") and entry.word not in COMMON and self.style.maybe(0.12)
        sense = entry._replace(kinds=(chance.choice(_OTHER_SENSES),), signs=()) if has_other_sense else entry
        value = source_of(sense, self.style)
        if entry.kind in ("term", "organisation") and way == "label" and self.style.maybe(0.15):
            value = _fixed(value())
        name = self._asked_as(entry.word + "s" * many)
        fill = chance.choice([1, 1, 1, 1, 0.8, 0.5])
        field = _Field(name, entry, many, way, value, fill, most_items=chance.choice(_MOST_ITEMS) if many else 1)
        field.markup = self._markup(field)
        if entry.kind in _TOLD_APART and way != "key" and not many and self.style.maybe(0.35):
            field.markup = field.markup.replace("{}", self._with_words(way))
        if entry.kind in _SCALES and way not in ("key", "unit") and not many and self.style.maybe(0.4):
            scale = chance.choice(_SCALES[entry.kind]).format(self.words.word())
            field.markup = field.markup.replace("{}", "{0}" + scale)
        return field

    def _with_words(self, way: Way) -> str:
        """A value with words beside it. "{1}" stands for some that vary."""
        before = [] if way == "label" else [self.words.name(1) + " {0}"] * 4
        return self.chance.choice([*before, "{0} <small>({1})</small>", "{0} | {1}", "{1} · {0}"])

    def _labelled(self, label: str, value: str = "{}") -> str:
        return self.pair.format(n=label, c=self.style.colon, v=value)

    def _markup(self, field: _Field) -> str:
        style, entry = self.style, field.entry
        name, label = class_of(entry, style), label_of(entry, style)
        if self.noun in glossary() and style.maybe(0.08):  # as in "Job type"
            label = label_of(glossary()[self.noun], style) + self.words.space + label
        if entry.kind == "image":
            return f'<div class="{name if field.way == "class" else ""}"><img src="{{}}"></div>'
        if entry.word == "url":
            return '<link rel=canonical href="{}">' if field.way == "bare" else '<meta property="og:url" content="{}">'
        lead = self.words.phrase("by") + " " if entry.kind == "person" and style.maybe(0.5) else ""
        is_long = entry.kind in ("prose", "line")
        bare = [f"<div>{lead}<span>{{}}</span></div>", f"<p>{lead}{{}}</p>", "<b>{}</b> ", "{} | "]
        more = style.link(self.words.phrase("more"))
        values = (
            ["{}"] * 8 + [f"<span>{{}}</span> {more}"] + [f"<b class={name}>{{}}</b>"] * 2 * (style.naming == "plain")
        )
        in_class = [
            f"<div class={name}>{lead}<span>{{}}</span></div>",
            f"<p>{lead}<span class={name}>{{}}</span></p>",
            f"<div itemprop={name}>{{}}</div>",
            f"<div class={name}>{{}}</div>",
        ]
        by_way = {
            "label": [self._labelled(label, value) for value in values],
            "heading": [f"<h2>{label}</h2>{{}}", f"<section><h3>{label}</h3><div>{{}}</div></section>"],
            "card": [f"<div class={name}>{{}}</div>"],
            "link": ["<div>{}</div>", f"<p>{lead}{{}}</p>"],
            "icon": [f'<span><i class="icon icon-{name}"></i> {{}}</span> '],
            "crumb": [style.markup("<div.breadcrumb>") + f"{style.link(self.words.phrase('menu'))} › {{}}</div>"],
            "column": [f"<table><tr><th>#</th><th>{label}</th><th>{self.words.name(1)}</th></tr>{{}}</table>"],
            "unit": [f"<span>{{}} {label.lower()}</span> ", f"<div><b>{{}}</b> <span>{label.lower()}</span></div>"],
            "role": [f"<span><span>{{}}</span> ({label})</span> "],
            "struck": [struck(style)],
            "key": [f'<meta itemprop="{name}" content="{{}}">'],
            "bare": ["<div>{}</div>"] if is_long else bare,
        }
        return self.chance.choice(by_way.get(field.way, in_class[-1:] if is_long else in_class))

    def values(self) -> dict[str, list[str]]:
        found = {self.title: [self.words.title()]}
        for field in self.fields:
            is_shown = field.way != "absent" and self.style.maybe(field.fill)
            count = self.chance.randint(1, field.most_items) if field.many else 1
            found[field.name] = list(dict.fromkeys(field.value() for _ in range(count * is_shown)))
        return found

    def write(self, values: dict[str, list[str]]) -> tuple[str, str]:
        """The content, and what stands in the frame."""
        parts: dict[Place, list[str]] = defaultdict(list)
        for field in self.fields:
            if values[field.name]:
                parts[field.place].append(
                    field.markup.format(self._joined(field, values[field.name]), self.words.name(1))
                )
        for number, (place, write) in enumerate(self.decoys):
            parts[place].insert(number % 2 * len(parts[place]), write())
        if self.in_json:
            data = {"@type": "Thing", "name": values[self.title]}
            data |= {each.entry.word: [for_machines(each.entry, v) for v in values[each.name]] for each in self.in_json}
            parts["frame"].append(f'<script type="application/ld+json">{json.dumps(data)}</script>')
        if self.teased and values[self.teased.name]:
            teaser = self.teaser.format(
                for_machines(self.teased.entry, values[self.teased.name][0]), values[self.title][0], self.fixed_words
            )
            parts["frame"].append(f'<meta name=description content="{teaser}">')
        title = self.title_markup.format(values[self.title][0], self.words.name(1), self.fixed_words)
        pairs = self.pairs.format("".join(parts["pairs"]))
        content = [*parts["above"], title, *parts["top"], pairs, *parts["prose"], *parts["after"]]
        return "".join(content), "".join(parts["frame"])

    def _joined(self, field: _Field, values: list[str]) -> str:
        if field.way == "column":
            row = "<tr><td>{}</td><td>{}</td><td>{}</td></tr>"
            return "".join(row.format(number, value, self.words.name(1)) for number, value in enumerate(values, 1))
        if field.way == "key":
            return ", ".join(values)
        if field.way == "card":
            card = "<div class=card><div class=name>{}</div><div class=note>{}</div></div>"
            return "".join(card.format(value, self.words.title()) for value in values)
        if field.way in ("link", "crumb"):
            folder = field.entry.word if field.way == "link" else "p"
            return " ".join(f'<a href="/{folder}/{self.chance.getrandbits(20)}">{value}</a>' for value in values)
        if field.many and field.entry.kind in ("prose", "line"):
            around, item = _PARAGRAPHS if field.entry.word == "paragraph" else self.items
            return around.format("".join(map(item.format, values)))
        if field.entry.kind == "date" and self.has_time_tags:
            return ", ".join(f'<time datetime="{for_machines(field.entry, each)}">{each}</time>' for each in values)
        if "\n" in values[0]:
            first, *others = (self.paragraph.format(line) for line in values[0].splitlines())
            return first + self.interruption.format(self.words.title()) + "".join(others)
        if field.many and self.joiner != "text":
            return self.joiner.join(map(self.style.link, values))
        return ", ".join(values)


def _fixed(text: str) -> Callable[[], str]:
    return lambda: text


def detail_site(name: str, chance: Random) -> Site:
    """A field that the site lacks is blank on all its pages."""
    subject = _Subject(chance, is_record=False)
    site = Site(name, {"kind": "detail", "lists": [each.name for each in subject.fields if each.many]})
    window_title = chance.choice(["{}", "{}", "{} - {}", "{} ({})", "{}: {}", "{} " + subject.words.name(1)])
    has_open_graph = subject.style.maybe(0.4)
    for number in range(chance.choice([1, 2, 3, 3, 4, 5, 6, 8])):
        page, values = f"{number}.html", subject.values()
        title = window_title.format(values[subject.title][0], subject.words.name())
        content, frame = subject.write(values)
        for_sharing = f'<meta property="og:title" content="{title}">' * has_open_graph
        site.pages[page] = subject.style.page(title, content, frame + for_sharing)
        site.truth.append({"page": page, "fields": values})
    return site


def list_site(name: str, chance: Random) -> Site:
    """Its records are cards, or the rows of a table with headers."""
    subject = _Subject(chance, is_record=True)
    style = subject.style
    subject.title_markup = style.markup(chance.choice(["<h3>{}</h3>", "<div.title>{}</div>", "<b>{}</b> ", "{}<br>"]))
    subject.title_markup = subject.title_markup.format("<a href=/item>{}</a>")
    columns = {subject.title: subject.title_entry}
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
