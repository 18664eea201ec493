"""Made-up parts of detail pages, after the blocks that shops, film guides, recipes and profiles have."""

from training.learning.troubles import Part, Values
from training.learning.words import Words


def facts_line(words: Words) -> Part:
    """Values of different kinds on one line, with a mark between them. Any may be absent."""
    makers = [
        lambda: words.pick("G", "PG", "PG-13", "R"),
        lambda: f"{words.random.randint(60, 190)} min",
        words.date,
        words.price,
        lambda: f"#{words.random.randint(1, 99)}",
        words.name,
    ]
    makers = words.random.sample(makers, 3)
    is_classed = words.chance(0.4)
    cells = [words.element("span", classed=1) if is_classed else str for _ in makers]
    line, mark, absent = words.element("p", "div", classed=0.9), words.pick(" | ", " · ", " / "), words.pick(0, 0.25)
    names = [words.word() for _ in makers]

    def part(is_example: bool) -> tuple[str, Values]:
        values = [maker() if is_example or not words.chance(absent) else "" for maker in makers]
        shown = [cell(value) for cell, value in zip(cells, values, strict=True) if value]
        return line(mark.join(shown)), dict(zip(names, values, strict=True))

    return part


def offer(words: Words) -> Part:
    """A price whose markup changes when it is reduced. The metadata, and teasers of other goods, have prices too."""
    regular, reduced, former, note = (words.element("span", "p", classed=1) for _ in range(4))
    box, teasers = words.element("div", classed=1), words.element("aside", "section", classed=1)
    has_metadata, has_teasers, has_sign = words.chance(0.5), words.chance(0.5), words.chance(0.5)
    old = words.pick("<del>{}</del>", "Was {}").format

    def part(is_example: bool) -> tuple[str, Values]:
        amount, other, teased = (f"{words.random.randint(2, 300)}.{words.pick('00', '50', '99')}" for _ in range(3))
        is_reduced = not is_example and words.chance(0.4)
        shown = former(old(f"€{other}")) + " " + reduced(f"€{amount}") if is_reduced else regular(f"€{amount}")
        html = box(f"{shown} {note('VAT included')}")
        html += f'<meta property="og:description" content="{words.title()} for €{amount} (today)">' * has_metadata
        html += teasers(f"<h3>More</h3><a>{words.title()}</a> {regular(f'€{teased}')}") * has_teasers
        return html, {"price": "€" * has_sign + amount}

    return part


def adorned(words: Words) -> Part:
    """A short value beside which some pages have a badge, a note or a link."""
    maker, name, label = words.maker(), words.word(), words.pick("", "", f"<b>{words.label()}:</b> ")
    own, around = words.pick(str, *[words.element("a", "span")] * 2), words.element("div", "h2", "li", classed=0.9)
    badge, fixed = words.element("span", "a", "small", classed=0.8), words.several(words.title, 1, 2)
    joint, share = words.pick(" ", " ", " | "), words.pick(0.15, 0.3, 0.9)
    comes_first = not label and own is not str and words.chance(0.3)

    def part(is_example: bool) -> tuple[str, Values]:
        value = maker()
        shown = [own(value), badge(words.pick(*fixed))] if not is_example and words.chance(share) else [own(value)]
        return around(label + joint.join(shown[::-1] if comes_first else shown)), {name: value}

    return part


def credits_row(words: Words) -> Part:
    """People after a label that takes a plural. Other links follow on the same line."""
    label, other, name = words.label(), words.label(), words.word()
    caption, line = words.pick("{}:", "<b>{}:</b>", "<span>{}</span>:"), words.element("p", "div", classed=0.6)
    bar, unlinked = words.pick(" <span>|</span> ", "<br>"), words.pick(0, 0, 0.3)
    joint, has_other = words.pick(", ", " / "), words.chance(0.7)

    def listed(text: str, people: list[str], *, is_linked: bool = True) -> str:
        shown = [f"<a href=/p>{person}</a>" if is_linked else person for person in people]
        return f"{caption.format(text + 's' * (len(people) > 1 and not words.japanese))} {joint.join(shown)}"

    def part(is_example: bool) -> tuple[str, Values]:
        people = words.several(words.name, 1, words.pick(1, 1, 3))
        own = listed(label, people, is_linked=is_example or not words.chance(unlinked))
        return line(own + (bar + listed(other, words.several(words.name, 2, 4))) * has_other), {name: people}

    return part


def grouped_items(words: Words) -> Part:
    """Items under a heading, which some pages part into groups or write in older markup. Another list follows."""
    headings, name = (words.label(), words.label()), words.word()
    section, later = words.element("div", "section", classed=0.7), words.element("div", "section", classed=0.7)
    item, step = words.element("li"), words.element("li")
    kind = words.pick("groups", "groups", "older markup", "folded")

    def part(is_example: bool) -> tuple[str, Values]:
        items = words.several(lambda: f"{words.random.randint(1, 9)} {words.title()}", 3, 7)
        is_odd = not is_example and words.chance(0.4)
        first, rest = "".join(map(item, items[:2])), "".join(map(item, items[2:]))
        odd = {
            "groups": f"<h4>{words.title()}</h4><ul>{first}</ul><h4>{words.title()}</h4><ul>{rest}</ul>",
            "older markup": "<ul>" + "".join(map("<li>{}</li>".format, items)) + "</ul>",
            "folded": f"<ul>{first}</ul><div class=more><button>Show all</button><ul>{rest}</ul></div>",
        }
        steps = "".join(map(step, words.several(words.sentence, 2, 4)))
        own = section(f"<h2>{headings[0]}</h2>" + (odd[kind] if is_odd else f"<ul>{first}{rest}</ul>"))
        return own + later(f"<h2>{headings[1]}</h2><ol>{steps}</ol>"), {name: items}

    return part


def trail(words: Words) -> Part:
    """A breadcrumb trail of any depth. The field is its deepest category, or all of them."""
    around, joint = words.element("nav", "div", "p", classed=1), words.pick(" &gt; ", " » ", "")
    crumb = "<span><a href=/c>{}</a></span>".format if not joint else "<a href=/c>{}</a>".format
    is_list, ends_with_title, categories = words.chance(0.5), words.chance(0.5), words.several(words.title, 8, 8)

    def part(is_example: bool) -> tuple[str, Values]:
        path = words.random.sample(categories, min(words.random.randint(1 + is_example, 4), len(categories)))
        shown = [*map(crumb, ["Home", *path]), *[f"<span>{words.title()}</span>"] * ends_with_title]
        return around(joint.join(shown)), {"categories": path} if is_list else {"category": path[-1]}

    return part


def chance_mention(words: Words) -> Part:
    """A short value that the example also has by chance: in a label, in its heading, or in a table of numbers."""
    is_number = words.chance(0.5)
    few = [str(words.random.randint(1, 500)) for _ in range(40)] if is_number else words.several(words.word, 4, 6)
    own, name = words.element("span", "p", "td", classed=0.8), words.word()
    label, other = words.pick("", f"{words.label()}: "), words.label()
    kind, is_list = words.pick("label", "heading", "table"), not is_number and words.chance(0.3)

    def part(is_example: bool) -> tuple[str, Values]:
        value = few[0] if is_example else words.pick(*few)
        values = [value] if is_example or not is_list else list(dict.fromkeys([value, words.pick(*few)]))
        stray = value if is_example else words.pick(*few)
        beside = {
            "label": f"<table><tr><th>{other}<td>{words.word()}<tr><th>{few[0]} {other}<td>{words.number()}</table>",
            "heading": f"<h1>{words.title()} {stray if is_example else ''} {words.word()}</h1>",
            "table": f"<table><tr><th>{other}<td>{words.pick(*few)}<br>{stray}<br>{words.pick(*few)}</table>",
        }
        shown = "".join(f"<a href=/t>{each}</a> " for each in values) if is_list else value
        return beside[kind] + f"<div>{own(label + shown)}</div>", {name: values if is_list else value}

    return part


def prompt(words: Words) -> Part:
    """A value in whose place some pages ask for one."""
    around, name, noun = words.element("div", "p", classed=1), words.word(), words.word()
    own, ask = words.pick(str, words.element("span", "b")), f"<a href=/new>Be the first to {words.word()}</a>"
    form = words.pick("{} " + noun, "{} / 5", "({})", "{}")

    def part(is_example: bool) -> tuple[str, Values]:
        value = words.number() if is_example or words.chance(0.65) else None
        return around(own(form.format(value)) if value else ask), {name: value}

    return part


def born(words: Words) -> Part:
    """A date and a place in one text after a label, with an age that goes on some pages and a place on others."""
    label, names = words.label(), (words.word(), words.word())
    row = words.pick("<p><b>{}:</b> {}</p>", "<table><tr><th>{}<td>{}</table>", "<li>{}: {}</li>")
    joint, age = words.pick(" in ", " / ", "<br>"), words.pick("", " (age {})", "（{}歳）")

    def part(is_example: bool) -> tuple[str, Values]:
        day, place = words.date(), ", ".join(words.several(words.name, 1, 2))
        place = place if is_example or words.chance(0.75) else ""
        years = age.format(words.random.randint(18, 90)) if is_example or words.chance(0.7) else ""
        return row.format(label, day + years + (place and joint + place)), dict(zip(names, (day, place), strict=True))

    return part


def special_example(words: Words) -> Part:
    """A labelled value that the example has in a wrapper, with a note. Most pages have it bare."""
    labels, maker, name = (words.label(), words.label()), words.maker(), words.word()
    frame = words.pick(
        "<table><tr><td><b>{}</b><td>{}<tr><td><b>{}</b><td>{}</table>", "<dl><dt>{}<dd>{}<dt>{}<dd>{}</dl>"
    )
    wrapper, note = words.element("span", "a"), words.pick(words.element("div", "small"), lambda _: "")

    def part(is_example: bool) -> tuple[str, Values]:
        value = maker()
        shown = f"{wrapper(value)} {note(words.title())}" if is_example or words.chance(0.2) else value
        return frame.format(labels[0], shown, labels[1], maker()), {name: value}

    return part


def two_kinds(words: Words) -> Part:
    """Items of the wanted kind, and after them items of another, in one list."""
    base, wanted, unwanted, name = words.style(), words.style(), words.style(), words.word()
    around, main = words.element("ul", classed=0.8), words.pick(wanted, words.style())

    def part(is_example: bool) -> tuple[str, Values]:
        items = words.several(words.word, 1 + 2 * is_example, 4)
        kinds = [(wanted if number else main, item) for number, item in enumerate(items)]
        kinds += [(unwanted, item) for item in words.several(words.title, 1, 30)]
        return around("".join(f'<li><a class="{kind} {base}">{item}</a>' for kind, item in kinds)), {name: items}

    return part


def dated_notes(words: Words) -> Part:
    """Lines of text in which a date stands before a word that names it. Some pages have a later date too."""
    box, name, verbs = words.element("div", classed=1), words.word(), (words.word(), words.word())

    def part(is_example: bool) -> tuple[str, Values]:
        day = words.date()
        lines = [f"{words.title()} ({words.date()})" for _ in range(words.random.randint(0, 2))]
        lines += [f"{words.pick(words.name(), words.word())}", f"{day} {verbs[0]}"]
        lines += [f"{words.date()} {verbs[1]}"] if not is_example and words.chance(0.3) else []
        return box("<br>".join(lines)), {name: day}

    return part


BLOCKS = [
    *[adorned, chance_mention, facts_line] * 3,
    *[offer, credits_row, grouped_items, prompt, born, special_example] * 2,
    trail,
    two_kinds,
    dated_notes,
]
