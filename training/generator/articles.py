"""Made-up articles whose body is in sections. Those repeat as records do, but are no list."""

from random import Random

from training.generator.listings import Table
from training.generator.style import Part, Site, Style

_BODIES = ["<article>{}</article>", "<div.body>{}</div>", "<article><div.text>{}</div></article>", "{}"]
_SECTIONS = ["<div>{}</div>", "<div.block>{}</div>", "<section>{}</section>", "<div.part><div>{}</div></div>", "{}"]


def article_site(name: str, chance: Random) -> Site:
    style = Style(chance, is_plain=chance.random() < 0.4)
    words = style.words
    body = style.markup(chance.choice(_BODIES))
    section, between = _section(style), _between(style)
    most_sections = chance.choice([3, 3, 4, 8])
    date = words.source("date") if style.maybe(0.4) else None
    table = Table(style, is_side=True) if style.maybe(0.2) else None
    site = Site(name, {"kind": "detail", "lists": []})
    for number in range(chance.choice([1, 2, 3, 4, 6, 8])):
        title = words.title()
        text = section() + "".join(between() + section() for _ in range(chance.randint(1, most_sections - 1)))
        byline = f"<time>{date()}</time>" if date else ""
        markup, records = table.write(chance.randint(2, 6)) if table else ("", [])
        page = f"{number}.html"
        site.pages[page] = style.page(title, f"<h1>{title}</h1>{byline}{body.format(text)}{markup}")
        site.truth.append({"page": page, "fields": {}, "side_records": records})
    return site


def _section(style: Style) -> Part:
    """A few paragraphs, which may have a heading."""
    words, chance = style.words, style.chance
    around = style.markup(chance.choice(_SECTIONS))
    heading = chance.choice(["", "", "", "<h2>{}</h2>", "<h3>{}</h3>"])
    fewest, most = chance.choice([(2, 2), (2, 2), (3, 3), (1, 3), (2, 3), (2, 6)])
    sentences = chance.choice([1, 2, 4])
    is_terse = style.maybe(0.4)

    def paragraph() -> str:
        return words.space.join(
            words.sentence(3, 8) if is_terse else words.sentence() for _ in range(chance.randint(1, sentences))
        )

    def write() -> str:
        paragraphs = "".join(f"<p>{paragraph()}</p>" for _ in range(chance.randint(fewest, most)))
        return around.format(heading.format(words.name()) + paragraphs)

    return write


def _between(style: Style) -> Part:
    """A teaser, a captioned picture or nothing."""
    words = style.words
    lead = words.phrase("others") + style.colon
    teaser = style.markup(style.chance.choice(["<p>{}</p>", "<p>{}</p>", "<div.related>{}</div>", "<aside>{}</aside>"]))
    write = style.chance.choice([
        lambda: "",
        lambda: teaser.format(style.link(words.title())),
        lambda: teaser.format(style.link(lead + words.title())),
        lambda: teaser.format(lead + style.link(words.title())),
        lambda: f"<figure><img src=/f.jpg><figcaption>{words.name()}</figcaption></figure>",
    ])  # fmt: skip
    share = style.chance.choice([1, 1, 0.6])
    return lambda: write() if style.maybe(share) else ""
