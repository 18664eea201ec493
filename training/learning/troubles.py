"""Made-up parts of detail pages whose trouble shows on other pages than the example."""

from collections.abc import Callable

from training.learning.words import Words

Values = dict[str, str | list[str] | None]
Part = Callable[[bool], tuple[str, Values]]
"""Takes whether the page is the example."""


def look_alikes(words: Words) -> Part:
    """The subject's values, and teasers of other subjects in the same markup. One of its own may be absent."""
    makers = [words.title, words.pick(words.price, words.name, words.code), words.maker()]
    cells = [words.element(*tags, classed=0.9) for tags in (("h1", "h2", "div"), ("span", "p"), ("div", "p", "em"))]
    own, others = words.element("div", "section", classed=0.9), words.element("aside", "div", "ul", classed=1)
    teaser, heading = words.element("div", "li"), words.title()
    names, absent, come_first = [words.word() for _ in makers], words.pick(0, 0.3), words.chance(0.3)
    share = words.pick(0.5, 1, 1)

    def card(values: list[str]) -> str:
        return " ".join(cell(value) for cell, value in zip(cells, values, strict=True))

    def part(is_example: bool) -> tuple[str, Values]:
        values = [maker() for maker in makers]
        if not is_example and words.chance(absent):
            values[words.pick(1, 2)] = ""
        teasers = "".join(teaser(card([maker() for maker in makers])) for _ in range(words.random.randint(1, 4)))
        beside = others(f"<h3>{heading}</h3>{teasers}") if words.chance(share) else ""
        body = beside + own(card(values)) if come_first else own(card(values)) + beside
        return body, dict(zip(names, values, strict=True))

    return part


def count(words: Words) -> Part:
    """A number before its noun, which changes with it. A large one has a word of its own."""
    element, name, noun = words.element("span", "p", "div"), words.word(), words.word()
    lead, scale = words.pick("", "", f"{words.word()} (", "(", f"{words.label()} "), words.pick("K", " mil", "万", "")

    def part(is_example: bool) -> tuple[str, Values]:
        number = str(words.pick(1, words.random.randint(2, 30), words.random.randint(2, 999)))
        if scale and not is_example and words.chance(0.3):
            number += words.pick("", ".4") + scale
        text = f"{lead}{number} {noun}{'s' * (number != '1')}{')' * lead.endswith('(')}"
        return element(text), {name: number}

    return part


def byline(words: Words) -> Part:
    """Authors and a date on one line. The example has one author, and its section stands in the line too."""
    line, names = words.element("p", "div"), (words.word(), words.word())
    person, day = words.element("a", "a", "span"), words.pick(str, words.element("time", "span"))
    by, mark = words.pick("By ", "by ", "", f"{words.label()}: "), words.pick(" | ", " · ", " - ", " on ")
    joint, sections = words.pick(", ", " and ", " ", "、"), [words.word() for _ in range(words.pick(1, 4))]
    has_section, updated = words.chance(0.4), words.pick(0, 0.3)

    def part(is_example: bool) -> tuple[str, Values]:
        authors, date = words.several(words.name, 1, 1 if is_example else 3), words.date()
        text = by + joint.join(map(person, authors)) + mark + day(date)
        text += f" (updated {words.date()})" if not is_example and words.chance(updated) else ""
        text += f" in <a class=section>{words.pick(*sections)}</a>" if has_section else ""
        return line(text), {names[0]: authors, names[1]: date}

    return part


def shortened(words: Words) -> Part:
    """A value or a list that stands twice, and once cut short where it is long. The example's is short."""
    short, whole = words.element("div", "p", classed=1), words.element("div", "ul", "h2", classed=0.8)
    name, is_list, comes_first = words.word(), words.chance(0.5), words.chance(0.6)

    def part(is_example: bool) -> tuple[str, Values]:
        items = words.several(words.word, 2, 3 if is_example else 7)
        shown = [f"<a>{item}</a>" for item in items] if is_list else items
        rest = "" if len(items) <= 3 else f" <span>and {len(items) - 3} more</span>" if is_list else "..."
        both = short(" ".join(shown[:3]) + rest), whole(" ".join(shown))
        return "".join(both if comes_first else both[::-1]), {name: items if is_list else " ".join(items)}

    return part


def article(words: Words) -> Part:
    """Paragraphs, which some pages wrap in sections or break with a quotation or a picture's caption."""
    body, name = words.element("div", "article", classed=0.9), words.word()
    paragraph, caption = words.element("p", classed=0.3), words.element("p", "figcaption", classed=0.8)
    footer, wrapped = words.element("div", classed=1), words.pick(0, 0, 0.3)
    motto, is_list = words.sentence(), words.chance(0.7)

    def part(is_example: bool) -> tuple[str, Values]:
        texts = words.several(lambda: f"{words.sentence()} {words.sentence()}", 3, 7)
        shown = list(map(paragraph, texts))
        if is_list and words.chance(0.5):
            shown.insert(words.random.randint(1, len(shown)), f"<figure><img>{caption(words.title())}</figure>")
        html = "".join(shown)
        html = f"<section>{html}</section>" if not is_example and words.chance(wrapped) else html
        return body(html) + footer(f"<p>{motto}</p>"), {name: texts if is_list else " ".join(texts)}

    return part


def post(words: Words) -> Part:
    """A text that is one paragraph on the example, and several elsewhere."""
    body, name, signature = words.element("div", classed=1), words.word(), words.element("div", "p", classed=1)

    def part(is_example: bool) -> tuple[str, Values]:
        texts = words.several(lambda: f"{words.sentence()} {words.sentence()}", 1, 1 if is_example else 3)
        return body("".join(map("<p>{}</p>".format, texts))) + signature(words.name()), {name: " ".join(texts)}

    return part


def shifted(words: Words) -> Part:
    """Blocks with few names, before which some pages have one more."""
    makers, names = [words.maker() for _ in range(3)], [words.word() for _ in range(3)]
    inner = [words.element(tag, classed=0.4) for tag in words.random.sample(["b", "span", "p", "em", "h3"], 3)]
    banner, share = words.pick(words.element("p"), words.element("a")), words.pick(0.15, 0.4)

    def part(is_example: bool) -> tuple[str, Values]:
        values = [maker() for maker in makers]
        blocks = [f"<div>{cell(value)}</div>" for cell, value in zip(inner, values, strict=True)]
        if not is_example and words.chance(share):
            blocks.insert(words.pick(0, 1), f"<div>{banner(words.sentence())}</div>")
        return f"<div>{''.join(blocks)}</div>", dict(zip(names, values, strict=True))

    return part


def rare(words: Words) -> Part:
    """A field that few pages have. The example's value also stands in a text that all pages have."""
    name = words.word()
    label = words.label()
    maker = words.pick(words.word, words.name, lambda: str(words.pick(2, 3, 5)))
    cell, fixed, first = words.element("span", "a", classed=0.7), words.element("div", "ul", "p"), maker()
    lead, is_list = words.pick(f"<b>{label}:</b> ", f"{label}: ", ""), words.chance(0.3)
    row, share = words.element("p", "li", "div", classed=0.5 if lead else 1), words.pick(0.1, 0.3, 0.6)
    texts = [maker(), words.pick(first, first, f"{first}{words.word()}", f"{words.word()} {first}"), maker()]
    heading, around = words.pick("", f"<h3>{words.title()}</h3>"), words.pick(1, 1, 0.7)
    menu = fixed(heading + " ".join(f"<a>{text}</a>" for text in words.random.sample(texts, words.pick(3, 3, 2))))

    def part(is_example: bool) -> tuple[str, Values]:
        value = first if is_example else maker() if words.chance(share) else ""
        shown = row(lead + cell(value)) if value else ""
        return (menu if is_example or words.chance(around) else "") + shown, {name: [value] if is_list else value}

    return part


def fuller(words: Words) -> Part:
    """A labelled cell that holds more elsewhere: further names, which belong, or a note on a date, which does not."""
    label, name, is_typed = words.label(), words.word(), words.chance(0.4)
    maker = words.pick(words.date, words.price, words.code) if is_typed else words.pick(words.name, words.title)
    inner, note = words.pick(str, words.element("a", "span"), words.element("a")), words.element("a", "small", "div")
    row = words.pick("<tr><th>{}</th><td>{}</td></tr>", "<dt>{}</dt><dd>{}</dd>", "<b>{}:</b> {}<br>")
    frame = {"<tr": "<table>{}</table>", "<dt": "<dl>{}</dl>"}.get(row[:3], "<div>{}</div>")
    other, joint = words.label(), words.pick(" / ", ", ", "<br>")

    def part(is_example: bool) -> tuple[str, Values]:
        has_more = not is_example and words.chance(0.35)
        values = words.several(maker, 2, 3) if has_more and not is_typed else [maker()]
        cell = joint.join(map(inner, values)) + (" " + note(words.title()) if has_more and is_typed else "")
        rows = row.format(label, cell) + row.format(other, inner(words.word()))
        return frame.format(rows), {name: joint.replace("<br>", " ").join(values)}

    return part


def label_again(words: Words) -> Part:
    """An optional label of the subject, which the later sections of some pages have too."""
    labels, name, maker = [words.label() for _ in range(3)], words.word(), words.maker()
    head, section = words.element("div", "header", classed=1), words.element("div", "section", classed=0.8)

    def table(values: dict[str, str]) -> str:
        return "<table>" + "".join(f"<tr><th>{label}:<td>{value}" for label, value in values.items()) + "</table>"

    def part(is_example: bool) -> tuple[str, Values]:
        own = {label: maker() for label in labels[: 2 if is_example or words.chance(0.5) else 1]}
        later = [{label: maker() for label in labels[words.pick(1, 2) :]} for _ in range(words.random.randint(0, 3))]
        sections = "".join(section(f"<h2>{words.title()}</h2>{table(each)}") for each in later)
        return head(table(own)) + sections, {name: own.get(labels[1])}

    return part


def neighbours(words: Words) -> Part:
    """An optional value beside one that looks the same, and that takes its place where it is absent."""
    tag, name, maker = words.pick("h2", "p", "span", "div", "li"), words.word(), words.maker()
    own, other = words.element(tag, classed=1), words.element(words.pick(tag, tag, "p"), classed=0.8)
    like = words.pick(maker, maker, words.name, words.title)
    comes_first = words.chance(0.7)
    absent = words.pick(0.3, 0.6)
    around, heading = words.pick(str, str, words.element("div")), words.pick("", "", f"<h3>{words.title()}</h3>")

    def part(is_example: bool) -> tuple[str, Values]:
        value = maker() if is_example or not words.chance(absent) else ""
        both = own(value), other(like())
        return around(heading + " ".join(both if comes_first else both[::-1])), {name: value}

    return part


def last_line(words: Words) -> Part:
    """Lines in one box: some names, a stressed one, and a last one that may be absent."""
    box, stress = words.element("div", "p"), words.element("b", "strong", "a")
    names, gap, last = [words.word() for _ in range(3)], words.pick("<br>", "<br><br>"), words.maker()
    label = words.pick("", f"<h3>{words.label()}</h3>")

    def part(is_example: bool) -> tuple[str, Values]:
        people, title = words.several(words.name, 1 + is_example, 3), words.title()
        end = last() if is_example or words.chance(0.6) else ""
        body = label + box(f"{'<br>'.join(people)}{gap}{stress(title)}<br>{end}")
        return body, dict(zip(names, (people, title, end), strict=True))

    return part


def reduced(words: Words) -> Part:
    """The example's price is reduced, and has markup that the regular prices of most other pages lack."""
    box, amount, name = words.element("p", "div", classed=1), words.element("span", "b"), words.word()
    old, new = words.pick(("del", "ins"), ("s", "strong"), ("del", "em"))

    def part(is_example: bool) -> tuple[str, Values]:
        price = words.price()
        if is_example or words.chance(0.25):
            return box(f"<{old}>{amount(words.price())}</{old}> <{new}>{amount(price)}</{new}>"), {name: price}
        return box(amount(price)), {name: price}

    return part


def parted_line(words: Words) -> Part:
    """Values between marks that stay where a value is absent."""
    element, mark = words.element("p", "div", "pre"), words.pick(" | ", " / ", "; ", " - ")
    makers = [words.pick(words.word, words.name, words.price, words.number) for _ in range(3)]
    names = [words.word() for _ in makers]

    def part(is_example: bool) -> tuple[str, Values]:
        values = [maker() if is_example or not n or words.chance(0.7) else "" for n, maker in enumerate(makers)]
        return element(mark.join(values)), dict(zip(names, values, strict=True))

    return part


TROUBLES = [
    *[neighbours] * 5,
    *[fuller, look_alikes] * 3,
    *[rare, count, byline, shortened, post, last_line, reduced] * 2,
    label_again,
    article,
    shifted,
    parted_line,
]
