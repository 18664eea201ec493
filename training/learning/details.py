"""Made-up detail pages with the troubles that real ones have.

A page is put together from parts. Each part draws its markup once, and then renders one page a call. On the first
page, which is the example, every field is there.
"""

import json
from collections.abc import Callable
from html import escape
from random import Random

from training.learning.blocks import BLOCKS
from training.learning.genres import single_record
from training.learning.series import MADE_UP, Series, truth_of
from training.learning.troubles import TROUBLES, Part, Values
from training.learning.words import Words


def _field_name(words: Words, label: str) -> str:
    return label.lower() if words.chance(0.4) else words.word()


def _boxed_pair(name: str, value: str) -> str:
    return f"<div class=box><table><thead><tr><th>{name}<tbody><tr><td class=big>{value or '&nbsp;'}</table></div>"


def _in_columns(pairs: list[tuple[str, str]]) -> str:
    names, values = "".join(f"<th>{name}" for name, _ in pairs), "".join(f"<td>{value}" for _, value in pairs)
    return f"<table><tr>{names}<tr>{values}</table>"


def _pair_style(words: Words) -> Callable[[list[tuple[str, str]]], str]:
    key = words.element("span", "b", "div", "strong", "h4", classed=0.6)
    value = words.element("span", "div", "p", classed=0.6)
    row, colon = words.element("div", "li"), words.pick(": ", "：")
    around = words.element("div", "section")
    styles = [
        ("<table>{}</table>", lambda k, v: f"<tr><th>{k}</th><td>{v}</td></tr>"),
        ("<table>{}</table>", lambda k, v: f"<tr><td>{k}</td><td>{v}</td></tr>"),
        ("<table>{}</table>", lambda k, v: f"<tr><td><font>{k}</font></td><td><font>{v}</font></td></tr>"),
        ("<table>{}</table>", lambda k, v: f"<tr><td class=key>{k}{colon}</td><td>{v}</td></tr>"),
        ("<table><tr>{}</tr></table>", lambda k, v: f"<th>{k}</th><td>{v}</td>"),
        ("<dl>{}</dl>", lambda k, v: f"<dt>{k}</dt>" + (f"<dd>{v}</dd>" if v else "")),
        ("<div>{}</div>", lambda k, v: row(key(k) + " " + value(v))),
        ("<ul>{}</ul>", lambda k, v: f"<li><b>{k}:</b> {v}</li>"),
        ("<p>{}</p>", lambda k, v: f"<b>{k}:</b> {v}{words.pick('<br>', '<br>', '<br>', ' ')}"),
        ("<p>{}</p>", lambda k, v: f"{k}{colon}{v}<br>"),
        ("<p>{}</p>", lambda k, v: f"{k}{colon}{v}<br>"),
        ("<div>{}</div>", lambda k, v: row(f"{k}{colon}{v}")),
        ("<p>{}</p>", lambda k, v: f"【{k}】{v}<br>"),
        ("<ul>{}</ul>", lambda k, v: f"<li><b>{v}</b> <i>{k}</i></li>"),
        ("<div>{}</div>", _boxed_pair),
        None,
    ]
    if (style := words.pick(*styles)) is None:
        return _in_columns
    frame, pair = style
    wrap = words.pick(str, around)
    return lambda pairs: wrap(frame.format("".join(pair(k, v) for k, v in pairs)))


def pairs(words: Words) -> Part:
    """Rows that may be absent, empty, moved, linked, worded otherwise, or nearly named like another."""
    render, labels = _pair_style(words), [words.label() for _ in range(words.random.randint(2, 5))]
    makers = {label: words.maker() for label in labels}
    trouble = words.pick("", "", "", "", "longer twin", "letter twin", "same value", "respelled", "reworded", "plural")
    first, second = labels[:2]
    other = {"longer twin": f"{words.label()} {first}", "letter twin": first + words.pick("S", " B", " 2")}.get(trouble)
    if other:
        labels.insert(words.pick(0, 1), other)
        makers[other] = makers[first]
    if trouble == "same value":
        makers[second] = makers[first]
    variant = {
        "respelled": first[:-1] + "り" + first[-1] if words.japanese else first[:-1] + "-" + first[-1],
        "reworded": words.label(),
        "plural": first.upper() if words.chance(0.5) else first + "s",
    }.get(trouble)
    names = {label: _field_name(words, label) for label in labels if label == first or words.chance(0.6)}
    if trouble == "same value":
        names |= {first: first.lower(), second: second.lower()}
    absent = words.pick(0, 0.15, 0.3, 0.5)
    empty = words.pick(0, 0, 0.2)
    moved = words.chance(0.3)
    linked = words.pick(0, 0, 0, 0.6)
    unknown, missing = words.pick("N/A", "Unknown", "未定", "TBA"), words.pick(0, 0, 0, 0.15)
    late = [(words.label(), words.maker()) for _ in range(words.pick(0, 0, 1, 2))]

    def part(is_example: bool) -> tuple[str, Values]:
        values = {label: makers[label]() for label in labels if is_example or not words.chance(absent)}
        if is_example and trouble == "same value":
            values[second] = values[first]
        values = {label: "" if not is_example and words.chance(empty) else value for label, value in values.items()}
        values |= {label: unknown for label in values if not is_example and words.chance(missing)}
        shown = [(label, f"<a href='/x'>{v}</a>" if v and words.chance(linked) else v) for label, v in values.items()]
        if variant and not is_example and words.chance(0.4):
            shown = [(variant if label == first else label, value) for label, value in shown]
        for label, maker in late if not is_example else ():
            if words.chance(0.4):
                shown.insert(words.random.randint(0, len(shown)), (label, maker()))
        if moved:
            words.random.shuffle(shown)
        return render(shown), {name: values.get(label) for label, name in names.items()}

    return part


def labelled_list(words: Words) -> Part:
    """A cell with links, lines or items in one text. It may have one item, or a bare word for none."""
    render = _pair_style(words)
    labels = [words.label() for _ in range(3)]
    maker = words.pick(words.word, words.name, words.name)
    separator = words.pick(", ", "、" if words.japanese else ", ", " / ", "<br>")
    link = words.pick(str, str, lambda text: f'<a href="/p/{len(text)}">{text}</a>', words.element("a", "span"))
    name, other, single, absent = _field_name(words, labels[1]), words.maker(), words.chance(0.3), words.pick(0, 0.2)
    common = [maker() for _ in range(4)]

    def part(is_example: bool) -> tuple[str, Values]:
        items = words.several(lambda: words.pick(*common) if words.chance(0.3) else maker(), 1 + is_example, 6)
        if is_example and single:
            items = items[:1]
        elif not is_example and words.chance(absent):
            items = []
        if link is not str and items and not is_example and words.chance(0.2):
            items[-1] += ", Jr."
        shown = [(labels[0], link(other())), (labels[1], separator.join(map(link, items))), (labels[2], other())]
        return render([pair for pair in shown if pair[1]]), {name: items}

    return part


def terms(words: Words) -> Part:
    """Items as the siblings that follow a term or a heading."""
    labels, maker = [words.label() for _ in range(3)], words.pick(words.word, words.title, words.sentence)
    head, item, around = words.pick(("dt", "dd", "dl"), ("h2", "p", "div"), ("h3", "div", "section"))
    name, joined = _field_name(words, labels[1]), head != "dt" and words.chance(0.6)

    def part(is_example: bool) -> tuple[str, Values]:
        groups = {label: words.several(maker, 1 + is_example, 3) for label in labels if is_example or words.chance(0.8)}
        order = list(groups) if is_example or joined else words.random.sample(list(groups), len(groups))

        def block(text: str) -> str:
            is_bulleted = joined and not is_example and words.chance(0.2)
            return f"<ul><li>{text}</ul>" if is_bulleted else f"<{item}>{text}</{item}>"

        body = "".join(f"<{head}>{label}</{head}>" + "".join(map(block, groups[label])) for label in order)
        items = groups.get(labels[1], [])
        return f"<{around}>{body}</{around}>", {name: " ".join(items) if joined else items}

    return part


def styled(words: Words) -> Part:
    """Values that only their markup tells apart. One may be absent, or in another layout that metadata confirms."""
    count, tag = words.random.randint(2, 4), words.pick("p", "span", "h2", "div")
    tags = [tag] * count if words.chance(0.6) else words.random.sample(["p", "span", "h2", "em", "b", "i"], count)
    classes, makers = [words.style() for _ in tags], [words.maker() for _ in tags]
    kind = words.pick("classes", "classes", "classes", "generated", "layouts", "same value")
    if kind == "generated":
        tags = words.random.sample(["p", "span", "h2", "em", "b", "i"], count)
    if kind == "same value" or words.chance(0.3):
        makers[1] = makers[0]
    names = [words.word() for _ in range(1 if kind == "same value" else words.random.randint(1, count))]
    absent = words.pick(0, 0.3, 0.6) * (kind == "classes")
    meant = words.pick(0, 1)
    around = words.element("div", "section")
    if kind == "same value" or words.chance(0.3):  # the markup says what the field's name does
        classes[meant if kind == "same value" else 0] = words.pick("", "item-", "page__") + names[0]

    def part(is_example: bool) -> tuple[str, Values]:
        values = [
            None if not is_example and number < count - 1 and words.chance(absent) else maker()
            for number, maker in enumerate(makers)
        ]
        if kind == "same value" and (is_example or words.chance(0.3)):
            values[1] = values[0]
        styles = classes
        if kind == "generated":
            styles = [f"{words.pick('sc-', '_', 'css-')}{words.random.getrandbits(20):x}" for _ in tags]
        shown = [f'<{t} class="{c}">{v}</{t}> ' if v else "" for t, c, v in zip(tags, styles, values, strict=True)]
        if kind == "layouts":
            shown.append(f'<meta itemprop="price" content="{values[0]}">')
            if not is_example and words.chance(0.3):
                shown[0] = f'<div class="offer">{values[0]}</div>'
        return around("".join(shown)), dict(zip(names, values[meant if kind == "same value" else 0 :], strict=False))

    return part


def sentence(words: Words) -> Part:
    """Values between fixed words. A number may be negative, and the words before it may vary."""
    makers = [
        words.pick(words.number, words.number, words.name, words.date, words.price, words.code)
        for _ in range(words.random.randint(1, 3))
    ]
    gap = "" if words.japanese else " "
    joining = ("は", "が", "の数は", "、在庫は") if words.japanese else ("was", "left", "on", "with", "by")
    between = [words.pick(*joining) for _ in makers]
    between = [
        words.word() + gap + each if number == 0 or words.chance(0.4) else each for number, each in enumerate(between)
    ]
    end = words.pick("です。", "個です。", "") if words.japanese else words.pick(".", " left.", " in all", "")
    element = words.element("p", "div")
    names, signed = [words.word() for _ in makers], words.chance(0.3)

    def part(is_example: bool) -> tuple[str, Values]:
        values = [
            ("-" if signed and maker == words.number and not is_example and words.chance(0.4) else "") + maker()
            for maker in makers
        ]
        text = gap.join(f"{word}{gap}{value}" for word, value in zip(between, values, strict=True))
        return element(text + end), dict(zip(names, values, strict=True))

    return part


def measure(words: Words) -> Part:
    """A number by its unit, or a name before one, in a text that varies."""
    element, name, unit = words.element("p", "h3", "div", "span"), words.word(), words.pick("°C", " votes", "m", " EUR")
    kind = words.pick("loose", "spaced", "currency", "one of few", "in a child", "comma", "link after")
    few = [words.word() for _ in range(3)]

    def part(is_example: bool) -> tuple[str, Values]:
        number = ("-" if not is_example and words.chance(0.3) else "") + str(words.random.randint(1, 99))
        if kind == "loose":
            text = f"{words.title()} {number}{unit}{words.pick('', ', ' + words.word(), ' ' + words.word())}"
            return element(text), {name: number}
        if kind == "spaced":
            text = words.word() if is_example or words.chance(0.5) else f"{words.word()} {words.word()}"
            return element(f"{text} {words.random.randint(10, 30)}00{unit.strip()}"), {name: text}
        if kind == "comma":
            count = str(words.random.randint(1, 999)) if is_example else words.number()
            return element(f"{count}, {words.pick(*few)}"), {name: count}
        if kind == "link after":
            day = words.date()
            return element(day + ("" if is_example or words.chance(0.6) else f"<a>{words.title()}</a>")), {name: day}
        if kind == "currency":
            amount = f"{number}.{words.random.randint(10, 99)}"
            return element("-$" + amount[1:] if amount[0] == "-" else "$" + amount), {name: amount}
        if kind == "in a child":
            number = number.lstrip("-")
            return element(f"<span>{words.pick('EUR', 'USD', 'GBP')}</span> {number}"), {name: number}
        sex = words.pick("雄", "雌")
        text = f"{words.pick('', '引退 ', '現役 ')}{sex}{words.pick('', '4歳')} {words.pick(*few)}"
        return element(text), {name: sex}

    return part


def title(words: Words) -> Part:
    """A heading that stands elsewhere too, or with a badge, a number, ruby or a level that varies."""
    name = words.pick("title", "name", words.word())
    kind = words.pick("plain", "teaser", "badge", "numbered", "ruby", "more link")
    heading, teaser, common = words.element("h1", "h1", "h2"), words.element("aside", "div", "ul"), words.title()
    text_of = words.element("p", "div")

    def part(is_example: bool) -> tuple[str, Values]:
        text = words.title()
        if kind == "teaser":
            text = common if is_example else text
            teased = text if is_example else words.pick(common, words.title())
            return teaser(f"<a>{teased}</a>") + heading(text), {name: text}
        if kind == "badge":
            text += "" if is_example else words.pick("", "", f" ({words.number()} cm)")
            badge = f" <small>({words.word()})</small>" if is_example or words.chance(0.6) else ""
            return heading(text + badge), {name: text}
        if kind == "numbered":
            level = words.pick(2, 3, 4)
            number = ".".join(str(words.random.randint(1, 9)) for _ in range(words.pick(1, 2, 3)))
            numbered = f"<h{level} class=s{level}>{number} {text}</h{level}>"
            return f"{numbered}<p>{words.word()} {text}, {words.sentence()}</p>", {name: text}
        if kind == "ruby":
            word = words.word()
            return heading(f"<ruby>{word}<rt>{words.word()}</rt></ruby> {text}"), {name: f"{word} {text}"}
        if kind == "more link":
            word, rest = words.word(), words.sentence()
            inner = word if is_example or words.chance(0.4) else f"<a>{word}</a>"
            return text_of(f"{text} {inner} {rest} <a>More</a>"), {name: f"{text} {word} {rest}"}
        return heading(text), {name: text}

    return part


def items(words: Words) -> Part:
    """A list with captions, a link to more, a second mention of an item, or a look-alike beside it."""
    maker, name = words.pick(words.word, words.name, words.title, words.price, words.sentence, words.odd), words.word()
    outer, inner = words.pick(("ul", "li"), ("ol", "li"), ("p", "a"), ("div", "p"), ("div", "span"))
    around = words.element(outer)
    item = words.element(inner)
    wrap = words.pick(str, str, words.element("a", "i", "span"))
    trouble = words.pick("", "", "caption", "more", "second mention", "look-alike", "repeats")
    aside = words.element("div", "aside", classed=0.9)
    heading = words.title()
    single = words.chance(0.15)
    least = words.pick(0, 1)

    def part(is_example: bool) -> tuple[str, Values]:
        values = [maker()] if is_example and single else words.several(maker, 2 if is_example else least, 6)
        if trouble == "repeats" and not is_example:
            values += values[:1]
        shown = [item(wrap(value)) + " " for value in values]
        if trouble == "caption" and values and not is_example:
            shown.insert(0, item(f"<b>{words.title()}:</b>"))
        if trouble == "more" and values:
            shown.insert(words.pick(len(shown), len(shown), 1), f"<{inner} class=more>More</{inner}>")
        body = around("".join(shown))
        if trouble == "second mention" and values:
            body += aside(f"<h3>{heading}</h3><h4>{item(wrap(values[0]))}</h4><p>{values[0]} {words.sentence()}</p>")
        if trouble == "look-alike" and (not is_example or words.chance(0.7)):
            body += aside(f"<h3>{heading}</h3><{outer}>{''.join(item(wrap(maker())) for _ in range(3))}</{outer}>")
        return body, {name: values}

    return part


def lines(words: Words) -> Part:
    """An address over several lines, whose wrapper may be missing."""
    label, names, box = words.label(), (words.word(), words.word()), words.element("div", classed=1)
    is_whole = words.chance(0.4)

    def part(is_example: bool) -> tuple[str, Values]:
        code, street = words.code(), f"{words.name()} {words.number()}"
        if is_whole:
            rest = words.several(words.word, 1, 3)
            return box(f"<b>{code}</b> {street}<br>{'<br>'.join(rest)}"), {names[0]: " ".join([code, street, *rest])}
        shown = f"<p>{street}</p>" if is_example or words.chance(0.7) else street
        body = box(f"{label}：{code}<br>{shown}") + box(f"TEL：{words.code()}")
        return body, {names[0]: code, names[1]: street}

    return part


def data(words: Words) -> Part:
    """Values in attributes and in JSON."""
    names, kind = [words.word() for _ in range(3)], words.pick("attributes", "json")

    def part(_: bool) -> tuple[str, Values]:
        code, number, colours = words.code(), str(words.random.randint(1, 999)), words.several(words.word, 1, 3)
        if kind == "json":
            text = json.dumps({"@type": "Product", "sku": code, "offers": {"price": number}, "color": colours})
            values = dict(zip(names, (code, number, colours), strict=True))
            return f'<script type="application/ld+json">{text}</script>', values
        day, link = f"20{words.random.randint(10, 40)}-0{words.random.randint(1, 9)}-15", f"/m?q={code}"
        body = (
            f'<time datetime="{day}">today</time><a class=m href="{link}">Map</a><i class=r title="{number} stars"></i>'
        )
        return body, dict(zip(names, (day, link, number), strict=True))

    return part


def grid(words: Words) -> Part:
    """A cell by its row and column, a column as a list, or one label under two headings."""
    rows = [words.label() for _ in range(2)]
    columns = [words.label() if words.chance(0.7) else str(2030 + n) for n in range(3)]
    name = words.word()
    kind = words.pick("cell", "column", "sections")
    maker = words.maker()
    render = _pair_style(words)
    row, column = words.pick(*rows), words.pick(*columns)

    def part(is_example: bool) -> tuple[str, Values]:
        if kind == "sections":
            values = {heading: maker() for heading in rows}
            return "".join(f"<h2>{h}</h2>{render([(columns[0], v)])}" for h, v in values.items()), {name: values[row]}
        shown = columns if is_example else words.random.sample(columns, words.pick(2, 3, 3))
        if kind == "cell":
            names = rows if is_example else words.random.sample(rows, 2)
        else:
            names = words.several(words.word, 2, 4)
        cells = {(r, c): maker() for r in names for c in shown}
        tag = "th" if kind == "cell" else "td"
        body = "".join(f"<tr><{tag}>{r}" + "".join(f"<td>{cells[r, c]}" for c in shown) for r in names)
        value = cells.get((row, column)) if kind == "cell" else [cells[r, column] for r in names if column in shown]
        return f"<table><tr><th>{''.join(f'<th>{c}' for c in shown)}{body}</table>", {name: value}

    return part


def notice(words: Words) -> Part:
    """Text that no field wants, and that some pages have."""
    element, maker = words.element("div", "p", classed=0.9), words.pick(words.sentence, words.maker())
    return lambda _: (element(maker()) if words.chance(0.5) else "", {})


def echoes(words: Words) -> Callable[[bool, object], tuple[str, str, str]]:
    """A value once more, in the head, before or after. On other pages that place may say something else."""
    kind = words.pick(*[""] * 6, "title", "description", "breadcrumb", "teaser", "review")
    site, box, faithful = words.title(), words.element("div", "aside", "ul"), words.pick(0.5, 0.8)

    def echo(is_example: bool, value: object) -> tuple[str, str, str]:
        text = value[0] if isinstance(value, list) and value else value
        if not isinstance(text, str) or not text or not (is_example or words.chance(faithful)):
            text = words.pick(words.title(), f"{text or words.word()} {words.word()}")
        others = "".join(f"<a>{words.title()}</a> " for _ in range(2))
        return {
            "title": (f"<title>{text} - {site}</title>", "", ""),
            "description": (f'<title>{site}</title><meta name="description" content="{escape(text)}">', "", ""),
            "breadcrumb": ("", box(f"<a>{site}</a> » <a>{text}</a>"), ""),
            "teaser": ("", "", box(f"<h3>{site}</h3>{others}<a>{text}</a>")),
            "review": ("", "", box(f"<p>{words.sentence()} {text} {words.sentence()}</p>")),
        }.get(kind, ("", "", ""))

    return echo


_PARTS = [
    *[pairs] * 12,
    *[labelled_list, styled, items, grid] * 4,
    *[measure, title] * 3,
    *[terms, sentence, lines, data] * 2,
    *TROUBLES,
    *BLOCKS,
    *[single_record] * 6,
]
"""Each as often as it is to be drawn."""


def detail_series(seed: int) -> Series:
    words = Words(Random(seed))
    parts = [words.pick(*_PARTS)(words) for _ in range(words.pick(1, 1, 1, 2, 3))]
    if words.chance(0.3):
        parts.insert(words.random.randint(0, len(parts)), notice(words))
    if words.chance(0.3):
        heading = words.element("h1")
        parts.insert(0, lambda _: (heading(words.title()), {}))
    frame, pages, truths, lists = words.page(), [], [], set()
    echo = echoes(words)
    for number in range(words.pick(5, 7, 7, 10, 14)):
        rendered = [part(number == 0) for part in parts]
        values = {name: value for _, each in rendered for name, value in each.items()}
        lists |= {name for name, value in values.items() if isinstance(value, list)}
        head, before, after = echo(number == 0, next(iter(values.values()), None))
        pages.append(frame(head, before + "".join(body for body, _ in rendered) + after))
        truths.append(truth_of(values))
    return Series(f"{MADE_UP} {seed}", pages, truths, lists, made_up=True)
