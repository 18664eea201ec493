"""Made-up detail pages: a title, pairs, running text, and much else that is no pair."""

import re
from random import Random

from training.generator.listings import Table
from training.generator.pairs import Block
from training.generator.style import Part, Site, Style, nothing

_TITLES = ["<h1>{}</h1>"] * 4 + ["<h2.title>{}</h2>", "<div.title>{}</div>", "<div><h1><span>{}</span></h1></div>"]
_HEADINGS = ["<h2>{h}</h2>{b}", "<section><h3>{h}</h3>{b}</section>", "<div.box><div.head>{h}</div>{b}</div>"]


def detail_site(name: str, chance: Random) -> Site:
    style = Style(chance)
    words = style.words
    taken: set[str] = set()
    blocks = [
        Block(style, taken, size=chance.choice([1, 2, 2, 3, 3, 4, 5, 6, 8, 14]))
        for _ in range(chance.choice([0, 0, 1, 1, 1, 1, 1, 2, 2, 3]))
    ]
    sections = [*words.phrases("section", 3), *(words.name(1) for _ in range(5))] if style.maybe(0.4) else []
    heading = style.markup(chance.choice(_HEADINGS))
    if blocks and sections and style.maybe(0.6):
        while style.maybe(0.7) and not blocks[0].row.startswith("<tr"):
            blocks[0] = Block(style, set(), size=chance.randint(2, 5))
        blocks = [blocks[0], *(_like(blocks[0], taken) for _ in range(chance.choice([1, 1, 2, 2, 6])))]
    is_one_table = sections and all(block.row.startswith("<tr") and block.kind == "cells" for block in blocks)
    inside = chance.choice(["caption", "row", "span", "nested"]) if is_one_table else ""
    chapters = words.phrases("chapter", chance.choice([0, 0, 1, 2, 3]))
    paragraphs = chance.choice([0, 1, 1, 3, 5, 10]) if blocks or chapters else 10
    table = Table(style, is_side=True) if style.maybe(0.35) else None
    most_rows = chance.choice([3, 4, 8])
    table_heading = words.phrase("table")
    others = [
        make(style)
        for make in (_reviews, _actions, _actions, Style.other_items, _table_of_others, _listing, _boxes, _phrases)
        if style.maybe(0.25)
    ]
    decoy = _decoy(style, taken) if style.maybe(0.6) else nothing
    title_markup, byline = style.markup(chance.choice(_TITLES)), _Byline(style)
    length = chance.choice([1, 4])
    refrain = words.sentence() * chance.choice([0, 0, 0, 3])  # fixed text within every paragraph
    figure = "<figure><img src=/f.jpg><figcaption>{}</figcaption></figure>" if paragraphs and style.maybe(0.3) else ""
    has_title = not style.is_fragment or not blocks
    body_first, remarks = style.maybe(0.4), words.phrases("remark", 9)
    site = Site(name, {"kind": "detail", "lists": ["tags"], "ordered": True, "neutral": []})
    for number in range(chance.choice([1, 1, 2, 2, 3, 4, 5, 6, 6, 8, 10, 12])):
        title = words.title()
        written = [block.write() for block in blocks]
        facts = "".join(
            _in_section(markup, sections[at], inside, heading) if sections and markup else markup
            for at, (markup, _) in enumerate(written)
        )
        if inside in ("row", "span", "nested"):
            facts = re.sub(r"</table><table[^>]*>", "", facts)
        texts = [
            words.prose(length) + refrain
            for _ in range(chance.randint(paragraphs // 2 + 1, paragraphs) if paragraphs else 0)
        ]
        if len(texts) > 2 and style.maybe(0.3):
            texts.insert(1, chance.choice(remarks) + style.colon + words.sentence())
        body = (
            style.markup("<div.description>")
            + figure.format(words.name())
            + "".join(f"<p>{text}</p>" for text in texts)
            + "</div>"
        )
        under = {chapter: [words.prose(length), words.prose(length)] for chapter in chapters}
        line, fields = byline.write()
        content = title_markup.format(title) if has_title else ""
        content += line + (body + facts if body_first else facts + body)
        content += "".join(f"<h2>{chapter}</h2><p>{a}</p><p>{b}</p>" for chapter, (a, b) in under.items())
        markup, records = table.write(chance.randint(2, most_rows)) if table else ("", [])
        content += f"<h2>{table_heading}</h2>{markup}" if table else ""
        content += "".join(part() for part in others)
        fields |= {"title": [title] if has_title else [], "body": [" ".join(texts)] if texts else []}
        fields |= {chapter: [" ".join(each)] for chapter, each in under.items()}
        page = f"{number}.html"
        site.pages[page] = style.page(title, content, decoy())
        site.truth.append({"page": page, "fields": fields, "side_records": records})
        site.pairs.append({"page": page, "pairs": [pair for _, pairs in written for pair in pairs]})
    return site


def plain_site(name: str, chance: Random) -> Site:
    """Small pages that have one block of pairs and little else. Many of them show each form with each kind of value."""
    style = Style(chance, is_plain=True)
    block = Block(style, set(), size=chance.randint(3, 5))
    decoy = _decoy(style, set(block.values)) if style.maybe(0.5) else nothing
    sections = [style.words.name(1) for _ in range(chance.randint(2, 7))] if style.maybe(0.2) else []
    is_table = block.kind == "cells" and block.row.startswith("<tr") and "</tr><tr>" not in block.row
    inside = chance.choice(["", "", "caption", "row", "span"]) if is_table else ""
    table = Table(style, is_side=True) if style.maybe(0.2) else None
    if table and style.maybe(0.5):
        table.header, table.caption = "none", ""
    site = Site(name, {"kind": "detail", "lists": [], "ordered": True, "neutral": []})
    for number in range(chance.choice([1, 2, 2, 3, 5, 6, 8])):
        titles = [] if style.is_fragment else [style.words.title()]
        written = [block.write() for _ in sections or [""]]
        content = "".join(map("<h1>{}</h1>".format, titles))
        for section, (markup, _) in zip(sections or [""], written, strict=True):
            content += _in_section(markup, section, inside, _HEADINGS[0]) if section and markup else markup
        if inside in ("row", "span"):
            content = re.sub(r"</table><table[^>]*>", "", content)
        markup, records = table.write(chance.randint(2, 4)) if table else ("", [])
        page = f"{number}.html"
        site.pages[page] = style.page("".join(titles), content + markup, decoy())
        site.truth.append({"page": page, "fields": {"title": titles}, "side_records": records})
        site.pairs.append({"page": page, "pairs": [pair for _, pairs in written for pair in pairs]})
    return site


def _like(block: Block, taken: set[str]) -> Block:
    """Another block in the same form. It may have the same names."""
    while (other := Block(block.style, set(taken), size=block.style.chance.randint(2, 6))).kind != block.kind:
        pass
    taken.update(other.values)
    other.around, other.row, other.header = block.around, block.row, block.header
    if block.kind == "lines" or block.style.maybe(0.3):
        other.values, other.fill = block.values, block.fill
    other.joiner, other.joined = block.joiner, block.joined
    return other


def _in_section(block: str, name: str, inside: str, heading: str) -> str:
    """`inside` says where in its table a block has the section's name. If it is empty, `heading` stands before it."""
    start, _, rows = block.partition(">")
    return {
        "": heading.format(h=name, b=block),
        "caption": f"{start}><caption>{name}</caption>{rows}",
        "row": f"{start}><tr><th colspan=2>{name}</th></tr>{rows}",
        "span": f"{start}><tr><th rowspan={rows.count('<tr')}>{name}</th>{rows.partition('>')[2]}",
        "nested": f"<table><tr><th>{name}</th><td>{block}</td></tr></table>",
    }[inside]


class _Byline:
    """Values without labels, beside the title."""

    def __init__(self, style: Style) -> None:
        self.style = style
        forms = {
            "price": (
                "money",
                style.chance.choice(["<p.price>{}</p>", "<p><b>{}</b> " + style.words.phrase("action") + "</p>"]),
            ),
            "date": ("date", style.chance.choice(["<time>{}</time> ", "<div.date>{}</div>"])),
            "author": (
                "person",
                style.chance.choice(["<div.author>{}</div>", f"<p>{style.words.phrase('by')} <a href=/u>{{}}</a></p>"]),
            ),
        }
        self.tag = style.words.source("several") if style.maybe(0.2) else None
        self.parts = {
            name: (style.words.source(kind), style.markup(markup))
            for name, (kind, markup) in forms.items()
            if style.maybe(0.35)
        }

    def write(self) -> tuple[str, dict[str, list[str]]]:
        values = {name: [value()] for name, (value, _) in self.parts.items()}
        line = "".join(markup.format(values[name][0]) for name, (_, markup) in self.parts.items())
        if self.tag:
            values["tags"] = [self.tag() for _ in range(self.style.chance.randint(1, 5))]
            line += self.style.markup("<ul.tags>") + "".join(f"<li>{tag}</li>" for tag in values["tags"]) + "</ul>"
        return line, values


def _decoy(style: Style, taken: set[str]) -> Part:
    """A block like any other, which only its place shows to be about something else."""
    block = Block(style, set(taken), size=style.chance.randint(1, 4))
    others = style.words.phrase("others")
    places = ["<footer>{}</footer>"] * 3 + ["<nav>{}</nav>", "<dialog>{}</dialog>", "<div role=contentinfo>{}</div>"]
    if not style.words.is_foreign:
        places += [f"<div><h2>{others}</h2>{{}}</div>"] * 3
    if style.naming == "plain":
        places += ["<div class=footer>{}</div>", "<div class=related>{}</div>", "<div class=ad-slot>{}</div>"] * 2
    place = style.chance.choice(places)
    return lambda: place.format(block.write()[0])


def _reviews(style: Style) -> Part:
    words = style.words
    heading, least = words.phrase("reviews"), style.chance.randint(0, 3)
    sources = {name: words.source(kind) for name, kind in words.attributes(2, ["person", "number", "date"]).items()}
    line = style.chance.choice(["<p>{}: {}</p>", "<div><b>{}</b> {}</div>"])
    review = style.markup("<div.review>{}<p>{}</p></div>")

    def write() -> str:
        lines = (
            "".join(line.format(n, v()) for n, v in sources.items()) for _ in range(least + style.chance.randint(0, 3))
        )
        return f"<div><h2>{heading}</h2>{''.join(review.format(each, words.prose(2)) for each in lines)}</div>"

    return write


def _table_of_others(style: Style) -> Part:
    """A table like any other, which only its heading shows to be about something else."""
    table, heading = Table(style, is_side=True), style.words.phrase(style.chance.choice(["others", "reviews"]))
    if style.words.is_foreign:
        return nothing
    return lambda: f"<div><h2>{heading}</h2>{table.write(style.chance.randint(2, 7))[0]}</div>"


def _actions(style: Style) -> Part:
    words = style.words
    written = style.prompt() + "".join(f"<button>{action}</button>" for action in words.phrases("action", 2))
    prompt, action, number = words.phrase("prompt"), words.phrase("action"), words.source("number")
    return style.chance.choice([
        lambda: written,
        lambda: f"<form><p><label>{prompt}:</label> <select><option>{number()}</select> {action} {number()}</p></form>",
        lambda: f"<p>{prompt}: {style.link(action if words.is_foreign else f'{action} {words.name(1)}')}</p>",
    ])  # fmt: skip


def _boxes(style: Style) -> Part:
    """Headings over lists of other things."""
    words = style.words
    headings, count = words.phrases("others", style.chance.randint(1, 4)), words.source("number")
    item = style.chance.choice(["<li>{}</li>", "<li>{} <span>{}</span></li>"])
    box = style.markup(
        style.chance.choice(["<section><h2>{}</h2><ul>{}</ul></section>", "<div.box><h4>{}</h4><ul>{}</ul></div>"])
    )

    def items() -> str:
        return "".join(item.format(style.link(words.title()), count()) for _ in range(style.chance.randint(2, 7)))

    return lambda: "".join(box.format(heading, items()) for heading in headings)


def _phrases(style: Style) -> Part:
    """Fixed words around values, which are no names."""
    words = style.words
    name, money, number, choice = words.name, words.source("money"), words.source("number"), words.source("choice")
    lead, role, unit = words.sentence()[:25], words.name(1), words.phrase("votes")
    choices = [words.source("choice") for _ in range(4)]
    action, prompt = words.phrase("action"), words.phrase("prompt")
    return style.chance.choice([
        lambda: f"<p>{lead} <b>{money()}</b> {action}</p>",
        lambda: f"<div>{style.link(name())} ({role}), {style.link(name())} ({choice()})</div>",
        lambda: f"<div><span>{number()}{unit}</span> <span>{choice()}</span> <span>{choice()}</span></div>",
        lambda: f"<ul>{''.join(f'<li>{choice()}</li>' for _ in range(4))}</ul>",
        lambda: f"<div><div>{prompt}</div><button>{action}</button></div>",
        lambda: "".join(f"<p><b>{each()}</b></p>" for each in choices if style.maybe(0.8)),
        lambda: f"<ul>{''.join(f'<li>{each()}</li>' for each in choices)}<li>{money()}</li></ul>",
        lambda: f"<div><span>{number()}{unit}</span> <span>{choice()}</span> <span>{number()}{role}</span></div>",
        lambda: f"<p><del>{unit.upper()}$ <b>{number()}</b></del> {choice()} - {name()}</p>",
        lambda: f"<div>{prompt}:<br>{role}:<br></div>",
        lambda: f"<div><div>{role.upper()}</div><button><span><span>{unit}</span></span></button></div>",
    ])  # fmt: skip


def _listing(style: Style) -> Part:
    """A program's lines, and a table of contents."""
    word, contents = style.words.word, style.words.phrase("prompt")
    return lambda: (
        f'<pre><span class="k">default:</span> {word()}({word()})</pre><p>{word()}::{word()}</p>'
        f'<p><b>{contents}:</b> <a href="#a">{style.words.name()}</a></p>'
    )
