"""Made-up list pages after the genres of real ones: forums, shops, search results, directories, schedules.

Each genre draws its markup once. It then gives one record a call, as its markup and its values.
"""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from training.learning.series import MADE_UP, Series, truth_of
from training.learning.troubles import Part, Values
from training.learning.words import Words
from training.variants import renamed

_PAGES = 6
_TAUGHT = 3


class Genre(NamedTuple):
    record: Callable[[int, bool], tuple[str, Values]]
    """Takes the record's number, and whether it is a taught one. Those have few surprises."""
    holder: Callable[[str], str]
    between: str = ""
    strays: tuple[str, ...] = ()
    """Markup that may stand among the records."""


def forum(words: Words) -> Genre:
    """Posts with quotations, signatures and badges. A guest's name is no link."""
    is_table = words.chance(0.35)
    user, date, body = (words.element(*tags, classed=0.9) for tags in (("a", "span"), ("span", "time", "p"), ("div",)))
    badge, about, signature, heading = (words.element(tag, classed=0.8) for tag in ("span", "dd", "div", "h3"))
    post, quote = words.element("li", "article", "div", classed=1), words.element("blockquote", "div", classed=0.8)
    posted, paragraphs = words.pick("", "Posted ", "on ", "» "), words.chance(0.5)
    edit, around = words.element("div", "p", "span", classed=0.8), words.pick(str, words.element("div", classed=0.8))
    starts_plainly = words.chance(0.5)

    def record(number: int, is_taught: bool) -> tuple[str, Values]:
        name, day = words.pick(words.word, words.name)(), words.date()
        is_plain = is_taught and starts_plainly
        texts = [words.pick(words.sentence, words.title)()] if is_plain else words.several(words.sentence, 1, 4)
        shown = "".join(map("<p>{}</p>".format, texts)) if paragraphs else "<br><br>".join(texts)
        if not is_plain and words.chance(0.25):
            quoted = [f"{words.word()} wrote:", words.sentence()]
            shown, texts = quote(f"<cite>{quoted[0]}</cite> <div>{quoted[1]}</div>") + shown, quoted + texts
        extra = " " + badge(words.pick("Staff", "Premium")) if not is_taught and words.chance(0.3) else ""
        profile = heading(user(name) + extra) + about(f"Joined: {words.date()}") + about(f"Posts: {words.number()}")
        top = f"<div>{posted}{date(day)} <a href='#p{number}'>#{number + 1}</a></div>"
        additions = [edit(f"Edited {words.date()}"), signature(words.sentence())]
        message = around(body(shown) + "".join(each for each in additions if not is_plain and words.chance(0.3)))
        if is_table:
            html = f"<table class=post><tr><td colspan=2>{top}<tr><td>{profile}<td>{message}</table>"
        else:
            html = post(f"<aside>{profile}</aside><div>{top}{message}<a>Reply</a></div>")
        return html, {"user": name, "date": day, "text": " ".join(texts)}

    advertisement = post(f"<aside>{heading('Sponsor')}</aside><div><ins class=adsbygoogle></ins></div>")
    return Genre(record, words.element("div", "ol", classed=0.9), strays=(advertisement,) * (not is_table))


def shop(words: Words) -> Genre:
    """Tiles with a former price, a ribbon, or no price. A tile that is new or on sale is built otherwise."""
    title, price, former, stock = (words.element(*tags, classed=0.9) for tags in (("h3", "p"), *[("span", "div")] * 3))
    tile, ribbon = words.element("li", "div", "article", classed=0.9), words.element("span", "a", classed=1)
    is_struck, has_link_around = words.chance(0.6), words.chance(0.3)
    picture = words.element("figure", "div")

    def record(number: int, is_taught: bool) -> tuple[str, Values]:
        name, cost, reviews, link = words.title(), words.price(), words.number(), f"/item/{words.code()}"
        is_reduced, is_gone = words.chance(0.3), not is_taught and words.chance(0.15)
        old = former(f"<del>{words.price()}</del>" if is_struck else words.price()) if is_reduced else ""
        has_reviews = number == 0 or words.chance(0.7)
        texts = [
            ribbon(words.pick("New", "Sale")) if not is_taught and words.chance(0.3) else "",
            picture(f'<img src="{link}.jpg" alt="{name}">'),
            title(name if has_link_around else f'<a href="{link}">{name}</a>'),
            stock("Sold out") if is_gone else f"<div>{old} {price(cost)}</div>",
            f"<div><i class=stars></i><span>({reviews})</span></div>" if has_reviews else "",
        ]
        html = f'<a href="{link}">{"".join(texts[1:])}</a>' if has_link_around else "".join(texts)
        values = {"name": name, "price": None if is_gone else cost, "reviews": reviews if has_reviews else None}
        return tile(html), values | {"url": link}

    return Genre(record, words.element("ul", "div"), strays=(tile(f"<a><img src=/banner.png>{words.title()}</a>"),))


def search_results(words: Words) -> Genre:
    """Hits as the early web wrote them, with no element around each and no classes."""
    score, size = words.pick("{}%", "<b>{}%</b>", "[{}]", "Score: {}"), words.pick("size {}K", "({} bytes)")
    has_number, lacks_summary = words.chance(0.6), words.pick(0, 0.25)
    form, holder, between = words.pick(
        ("<dt>{head}<dd>{summary}<br>{foot}", "<dl>{}</dl>", words.pick("", "<p>")),
        ("<p>{head}<br>{summary}<br>{foot}</p>", "{}", ""),
        ("{head}<br>{summary}<br>{foot}", "<font size=2>{}</font>", words.pick("<hr>", "<br><br>")),
        ("{head}<blockquote>{summary}<br>{foot}</blockquote>", "{}", ""),
        ("<li>{head}<br>{summary}<br>{foot}", "<ol>{}</ol>", ""),
        ("<tr><td>{head}<tr><td>{summary}<br>{foot}", "<table>{}</table>", words.pick("", "<tr><td><hr>")),
        ("<dl><dt>{head}<dd>{summary}<dd>{foot}</dl>", "{}", ""),
    )

    def record(number: int, is_taught: bool) -> tuple[str, Values]:
        name, link, day = words.title(), f"http://{words.code()}.example/{number}.html", words.date()
        points, length = str(words.random.randint(10, 99)), str(words.random.randint(1, 400))
        summary = "" if not is_taught and words.chance(lacks_summary) else f"{words.sentence()} {words.sentence()}"
        head = f"{number + 1}. " * has_number + f'<a href="{link}"><b>{name}</b></a> {score.format(points)}'
        foot = f"<i>{link}</i> - {size.format(length)} - {day}"
        html = form.format(head=head, summary=summary, foot=foot)
        html = html if summary else html.replace("<br><br>", "<br>")
        return html, {"url": link, "title": name, "score": points, "summary": summary, "size": length, "date": day}

    return Genre(record, holder.format, between)


def directory(words: Words) -> Genre:
    """Addresses on lines, of which one may be missing, with several values in the last ones."""
    name_of, phone_label = words.pick("<b>{}</b>", "<a href=/p>{}</a>", "<h4>{}</h4>"), words.pick("", "Phone: ")
    form, between = words.pick(("<p>{}</p>", ""), ("{}", "<hr>"), ("<li>{}</li>", ""), ("<div class=card>{}</div>", ""))

    def record(_: int, is_taught: bool) -> tuple[str, Values]:
        digits = words.random.randint
        name, city, state = words.name(), words.pick(words.word, words.name)().title(), words.pick("OR", "TX", "NM")
        street = f"{digits(1, 9999)} {words.name()} Rd" if is_taught or words.chance(0.8) else ""
        phone = f"({digits(200, 999)}) 555-01{digits(10, 99)}" if is_taught or words.chance(0.8) else ""
        code = str(digits(10000, 99999))
        lines = [name_of.format(name), street, f"{city}, {state} {code}", phone and phone_label + phone]
        values = {"name": name, "street": street, "city": city, "state": state, "zip": code, "phone": phone}
        return form.format("<br>".join(filter(None, lines))), values

    return Genre(record, words.element("div", "ul"), between)


def catalogue(words: Words) -> Genre:
    """A title, a person and a year on one line. The marks between them also stand in some titles."""
    by, item = words.pick(" by ", " - ", " / ", ", "), words.pick("<li>{}</li>", "{}<br>", "<p>{}</p>")
    title, year = words.pick(str, *[words.element("a", "i")] * 3), words.pick(str, words.element("span"))
    tag = words.element("a", classed=1)

    def record(_: int, is_taught: bool) -> tuple[str, Values]:
        name, person, when = words.title(), words.name(), str(words.random.randint(1900, 2030))
        is_odd = not is_taught and words.chance(0.2)
        name += words.pick(f" ({words.word()})", by + words.word()) if is_odd and title is not str else ""
        sequel = "(II) " if not is_taught and words.chance(0.15) else ""
        tags = words.several(words.word, is_taught, 3)
        html = f"{title(name)}{by}{person} {year(f'{sequel}({when})')} {' '.join(map(tag, tags))}"
        return item.format(html), {"title": name, "author": person, "year": when, "tags": tags}

    return Genre(record, words.element("ul", "div"))


def standings(words: Words) -> Genre:
    """A table whose header comes again, with rows between groups, a total, and two values in one cell."""
    labels, cell = [words.label() for _ in range(4)], words.pick(str, "<font size=1>{}</font>".format)
    header = "<tr>" + "".join(map(words.pick("<th>{}", "<td><b>{}</b>").format, labels))
    stripes, has_total = words.pick(("", ""), (" class=odd", " class=even"), (" bgcolor=#eee", "")), words.chance(0.3)

    def record(number: int, is_taught: bool) -> tuple[str, Values]:
        name, team, points = words.name(), words.word(), words.number()
        weight, change = str(words.random.randint(400, 520)), f"{words.random.randint(-9, 9):+}"
        person = name if not is_taught and words.chance(0.2) else f"<a href=/p>{name}</a>"
        points = points if is_taught or words.chance(0.85) else ""
        cells = [str(number + 1), f"{person}<br><small>{team}</small>", f"{weight}({change})", points or "&nbsp;"]
        values = {"rank": cells[0], "name": name, "team": team, "weight": weight, "points": points}
        return f"<tr{stripes[number % 2]}>" + "".join(f"<td>{cell(text)}" for text in cells), values

    total = f"<tr><td colspan=3><b>Total</b><td>{words.number()}" * has_total
    strays = (header, f"<tr><td colspan=4><b>{words.title()}</b>", "<tr><td colspan=4><hr>")
    return Genre(record, lambda rows: f"<table>{header}{rows}{total}</table>", strays=strays)


def feed(words: Words) -> Genre:
    """Teasers of articles. Some have a cover picture, a summary or tags, and the time is told in several ways."""
    card, heading = words.element("article", "div", "li", classed=1), words.element("h2", "h3", classed=0.7)
    cover, summary, tag, author = (words.element(each, classed=0.9) for each in ("div", "p", "a", "a"))
    mark, noun = words.pick("", "#"), words.word()

    def record(_: int, is_taught: bool) -> tuple[str, Values]:
        name, person, text = words.title(), words.name(), words.sentence() if is_taught or words.chance(0.7) else ""
        day = words.date() if is_taught or words.chance(0.7) else f"{words.random.randint(2, 23)} hours ago"
        tags, count = words.several(words.word, 2 * is_taught, 4), words.pick("1", words.number(), words.number())
        count = count if is_taught or words.chance(0.7) else ""
        picture = cover("<a href=/c><img src=/c.png></a>") if not is_taught and words.chance(0.25) else ""
        talk = f"<a>{count} {noun}{'s' * (count != '1')}</a>" if count else f"<a>Add {noun}</a>"
        meta = f"<div>{author(person)} · <span>{day}</span> · {talk}</div>"
        shown = " ".join(tag(mark + each) for each in tags)
        html = card(f"{picture}<div>{heading(f'<a href=/a>{name}</a>')}{meta}{summary(text)}<div>{shown}</div></div>")
        return html, {"title": name, "author": person, "date": day, "summary": text, "tags": tags, "comments": count}

    return Genre(record, words.element("div", "section", "ul"), strays=(card("<form>Subscribe <input></form>"),))


def ranking(words: Words) -> Genre:
    """The first three have a medal, a class and perhaps a larger heading or a text that the others lack."""
    base, top, tag = words.style(), words.style(), words.pick("li", "div")
    name_class, (rank, score, comment) = words.style(), (words.element("span", "p", classed=0.9) for _ in range(3))
    levels, replaces_class, has_comment = words.pick((3, 3), (2, 3)), words.chance(0.25), words.chance(0.4)
    medal = words.pick("", "<img src=/medal.png>", "<i class=crown></i>")

    def record(number: int, _: bool) -> tuple[str, Values]:
        is_top, name, points = number < _TAUGHT, words.title(), f"{words.random.uniform(1, 5):.2f}"
        level = levels[not is_top]
        classes = f"{base * (not replaces_class)} {top} no{number + 1}" if is_top else base
        place = rank(medal * is_top + f"{number + 1}{'位' * words.japanese}")
        html = f'{place}<h{level} class="{name_class}"><a href=/r>{name}</a></h{level}>{score(points)}'
        html += comment(words.sentence()) * (is_top and has_comment)
        return f'<{tag} class="{classes}">{html}</{tag}>', {"rank": str(number + 1), "name": name, "score": points}

    return Genre(record, words.element("ol", "div", classed=0.9))


def topics(words: Words) -> Genre:
    """A board's threads. The first are pinned, long ones have links to their pages, and moved ones have no counts."""
    prefix, pinned = words.pick("<b>Sticky:</b> ", "[Notice] ", ""), words.pick(1, 2, 3, 3)
    link, row = words.element("a"), words.pick(("<tr class=sticky>", "<tr>"), ("<tr>", "<tr>"))

    def record(number: int, is_taught: bool) -> tuple[str, Values]:
        name, author, replies, day = words.title(), words.word(), words.number(), words.date()
        is_pinned, is_moved = number < pinned, not is_taught and words.chance(0.1)
        pages = " <small>(<a>1</a> <a>2</a>)</small>" * words.chance(0.3)
        first = f"{prefix * is_pinned}{link(name)}{pages}<br><span>by <a>{author}</a></span>"
        rest = (
            "<td colspan=2>" if is_moved else f"<td>{replies}<td>{day}<br>by <a>{words.pick(author, words.word())}</a>"
        )
        counts = {"replies": None, "last": None} if is_moved else {"replies": replies, "last": day}
        return f"{row[not is_pinned]}<td><img src=/t.gif><td>{first}{rest}", {"title": name, "author": author} | counts

    header = "<tr><th colspan=2>Topic<th>Replies<th>Last post"
    return Genre(record, lambda rows: f"<table>{header}{rows}</table>", strays=("<tr><td colspan=4>Other topics",))


def reviews(words: Words) -> Genre:
    """Stars in an attribute, a person with a place, and the owner's answer to some."""
    review, text, answer, who = (words.element("div", classed=1) for _ in range(4))
    stars = words.pick('<i class="stars s{0}" title="{0} out of 5"></i>', '<img alt="{0} stars" src=/{0}.gif>', "{0}/5")
    heading = words.element("h4", "b")

    def record(_: int, is_taught: bool) -> tuple[str, Values]:
        rating, person, day, said = str(words.random.randint(1, 5)), words.name(), words.date(), words.sentence()
        name = words.title() if is_taught or words.chance(0.7) else ""
        place = f" ({words.word().title()})" * words.chance(0.5)
        reply = answer(who(f"Owner, {words.date()}") + text(words.sentence())) * (not is_taught and words.chance(0.25))
        html = f"<div>{stars.format(rating)} {heading(name)}</div>{who(f'By {person}{place}, {day}')}{text(said)}"
        return review(html + reply), {"rating": rating, "title": name, "person": person, "date": day, "text": said}

    return Genre(record, words.element("div", "section"))


def listing_in_columns(words: Words) -> Genre:
    """Preformatted lines, whose columns are parted by spaces."""
    has_links = words.chance(0.6)

    def record(_: int, __: bool) -> tuple[str, Values]:
        code, name, day, size = words.code(), words.title(), words.date(), words.number()
        first = f"<a href=/{code}>{code}</a>" if has_links else code
        html = f"{first}{' ' * (10 - len(code))}{day:<20}{size:>7}  {name}"
        return html, {"code": code, "date": day, "size": size, "name": name}

    return Genre(record, "<pre>Name      Date       Size  Description\n<hr>{}\n<hr></pre>".format, "\n")


def timetable(words: Words) -> Genre:
    """Two rows for each record, the first with a cell that spans both."""
    speaker, has_classes = words.element("a", "span", "i"), words.chance(0.4)
    classes = [f" class={words.style()}" * has_classes for _ in range(3)]

    def record(_: int, is_taught: bool) -> tuple[str, Values]:
        start, name, room = f"{words.random.randint(9, 20)}:{words.pick('00', '30')}", words.title(), words.code()
        people = words.several(words.name, is_taught, 1 if is_taught else 3)
        first = f"<tr><td rowspan=2{classes[0]}>{start} - 21:00<td{classes[1]}>{name}<td>{room}"
        html = f"{first}<tr><td colspan=2{classes[2]}>{', '.join(map(speaker, people))}"
        return html, {"start": start, "title": name, "room": room, "speakers": people}

    return Genre(record, "<table>{}</table>".format, strays=("<tr><td colspan=3>Break",))


GENRES = [forum, shop, search_results, directory, catalogue, standings, feed]
GENRES += [ranking, topics, reviews, listing_in_columns, timetable, forum, search_results]


def single_record(words: Words) -> Part:
    """One record of a genre as the subject of a detail page."""
    genre = words.pick(*GENRES)(words)

    def part(is_example: bool) -> tuple[str, Values]:
        html, values = genre.record(0 if is_example else words.random.randint(1, 9), is_example)
        return genre.holder(html), values

    return part


def _arranged(words: Words, genre: Genre) -> Callable[[list[str]], str]:
    """In one holder, or with the first apart, or in batches that a scrolling page has added."""
    kind = words.pick("one", "one", "one", "one", "first apart", "batches", "nested batches", "groups")
    batch, lead, has_strays = words.element("div", classed=1), words.element("div", classed=1), words.chance(0.4)
    apart = words.pick(1, _TAUGHT)

    def held(shown: list[str]) -> str:
        if has_strays and genre.strays and len(shown) > 1 and words.chance(0.6):
            at = words.random.randint(1, len(shown))
            shown = [*shown[:at], words.pick(*genre.strays), *shown[at:]]
        return genre.holder(genre.between.join(shown)) if shown else ""

    def arranged(shown: list[str]) -> str:
        if kind == "first apart":
            return lead(held(shown[:apart])) + held(shown[apart:])
        if kind == "nested batches":
            return batch(held(shown[:4]) + batch(held(shown[4:7]) + batch(held(shown[7:]))))
        if kind == "groups":
            return "".join(f"<h2>{words.date()}</h2>{held(shown[at : at + 4])}" for at in range(0, len(shown), 4))
        return batch(held(shown[:4])) + batch(held(shown[4:])) if kind == "batches" else held(shown)

    return arranged


def genre_series(seed: int) -> Series:
    words = Words(Random(f"genre {seed}"))
    genre = GENRES[seed % len(GENRES)](words)
    arranged, frame, builds = _arranged(words, genre), words.page(), words.pick(*[0] * 7, 3)
    is_in_cell, pager = words.chance(0.3), words.pick("<p><a>Previous</a> | <a>Next 10</a></p>", "<hr><a>Next</a>", "")
    menu = "<br>".join(f"<a href=/m>{words.title()}</a>" for _ in range(4))
    pages, records, lists = [], [], set()
    for number in range(words.pick(2, 4, _PAGES, _PAGES)):
        count = words.pick(0, 1, 3, 6, 9, 9) if number else words.random.randint(_TAUGHT + 1, 9)
        made = [genre.record(place, number == 0 and place < _TAUGHT) for place in range(count)]
        found = f"<p><b>{count}</b> found for <i>{words.word()}</i></p>" if made else "<p>Nothing was found.</p>"
        body = found + arranged([html for html, _ in made]) + pager
        page = frame("", f"<table><tr><td>{menu}<td>{body}</table>" if is_in_cell else body)
        pages.append(renamed(page, str(number % builds)) if builds else page)
        lists |= {name for _, values in made for name, value in values.items() if isinstance(value, list)}
        records.append([truth_of(values) for _, values in made])
    return Series(f"{MADE_UP} genre {seed}", pages, [{} for _ in pages], lists, records, made_up=True)
