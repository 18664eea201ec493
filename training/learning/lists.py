"""Made-up list pages with the troubles that real ones have."""

from collections.abc import Callable
from random import Random

from training.learning.series import MADE_UP, Series, truth_of
from training.learning.words import Words
from training.variants import renamed

Row = list[str]
Render = Callable[[list[Row]], str]


class ListSite:
    def __init__(self, words: Words) -> None:
        self.words = words
        self.makers = [
            words.pick(words.word, words.name, words.title, words.odd),
            *(words.maker() for _ in range(words.pick(1, 2, 2, 3))),
        ]
        self.labels = [words.label() for _ in self.makers]
        self.names = [label.lower() if words.chance(0.5) else f"f{n}" for n, label in enumerate(self.labels)]
        tags = [
            words.pick("h3", "a", "h4", "b"),
            *words.random.sample(["i", "em", "span", "small", "u"], len(self.makers) - 1),
        ]
        same = words.classed and words.chance(0.4)
        self.cells = [
            words.element("span" if same and n else tag, classed=1 if same else None) for n, tag in enumerate(tags)
        ]
        self.blank = words.pick(0, 0.15, 0.3)
        self.is_example = True

    def row(self, *, full: bool) -> Row:
        return [
            maker() if full or not n or not self.words.chance(self.blank) else "" for n, maker in enumerate(self.makers)
        ]

    def card(self, row: Row) -> str:
        return " ".join(cell(text) for cell, text in zip(self.cells, row, strict=True))

    def cards(self) -> Render:
        """With states in their classes, promoted ones, advertisements, or a kind that the example skips."""
        words = self.words
        outer, tag = words.pick(("ul", "li"), ("div", "div"), ("section", "article"), ("ol", "li"))
        around, inner = words.element(outer), words.pick(str, words.element("div"))
        base = words.style() if words.chance(0.7) else ""
        trouble = words.pick(
            "", "", "stripes", "state", "promoted", *["advertisement", "skipped"] * 2, "pager", "pairs of two"
        )
        state = words.pick("pr-2", "new", "featured", "is-last", "top", "sale")
        advert = words.pick("ad", "sponsored", "banner")
        skipped, badge = words.pick("pinned", "sold", "divider"), words.element("strong", "div", classed=1)

        def item(content: str, more: str = "") -> str:
            classes = f"{base} {more}".strip()
            return f'<{tag} class="{classes}">{content}</{tag}>' if classes else f"<{tag}>{content}</{tag}>"

        is_told_by_badge = words.chance(0.4)
        note = words.pick("広告", "PR") if words.japanese else words.pick("Sponsored", "Ad", words.word())

        def stray(kind: str) -> str:
            card = inner(self.card(self.row(full=True)))
            return item(badge(note) + card) if is_told_by_badge else item(card, kind)

        def shown(number: int, row: Row) -> str:
            is_odd = words.chance(0.25) and not (self.is_example and number < 3)
            if trouble == "promoted" and is_odd:
                return item(badge("Top") + f"<div>{inner(self.card(row))}</div>", words.pick("", "featured"))
            classes = {"stripes": "even" if number % 2 else "odd", "state": state if is_odd else ""}
            return item(inner(self.card(row)), classes.get(trouble, ""))

        def render(rows: list[Row]) -> str:
            found = [shown(number, row) for number, row in enumerate(rows)]
            if trouble == "advertisement" and rows:
                first = 1 if self.is_example else 0
                last = 2 if self.is_example and is_told_by_badge else len(found)
                found.insert(words.random.randint(first, last), stray(advert))
            if trouble == "skipped" and rows:
                place = words.pick(0, 1) if self.is_example else words.random.randint(0, len(found))
                found.insert(place, stray(skipped))
            if trouble == "pager":
                found.append(f"<{tag}><a>Next page</a></{tag}>")
            if trouble == "pairs of two":
                found = [f"<div class=row>{''.join(found[n : n + 2])}</div>" for n in range(0, len(found), 2)]
            return around("".join(found))

        return render

    def table(self) -> Render:
        """With headers of either kind or in two rows, columns that move, or a last row of links."""
        words = self.words
        kind = words.pick("plain", "moving", "moving", "two rows", "footer", "no header", "turned")
        head = words.pick("th", "th", "td")
        link, has_extra = words.pick(str, lambda text: f"<a>{text}</a>"), words.chance(0.6)

        def line(cells: list[str], tag: str = "td") -> str:
            return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"

        def render(rows: list[Row]) -> str:
            order = list(range(len(self.labels)))
            if kind == "turned":
                columns = ("".join(f"<td>{row[n]}</td>" for row in rows) for n in order)
                body = "".join(map("<tr><th>{}</th>{}</tr>".format, self.labels, columns))
                return f"<table>{body}</table>"
            if kind == "moving" and not self.is_example:
                words.random.shuffle(order)
            if kind == "moving" and not self.is_example and has_extra:  # a column that the example lacks
                body = "".join(line([row[order[0]], words.word(), *(row[n] for n in order[1:])]) for row in rows)
                head_cells = [self.labels[order[0]], "Note", *(self.labels[n] for n in order[1:])]
                return f"<table>{line(head_cells, 'th')}{body}</table>"
            top = line([self.labels[n] for n in order], "th" if kind == "moving" else head)
            if kind == "no header":
                top = ""
            elif kind == "two rows":
                top = f"<tr><th rowspan=2>{self.labels[0]}</th><th colspan={len(order) - 1}>Offer</th></tr>"
                top += line(self.labels[1:], "th")
            end = f"<tr><td colspan={len(order)}>Page {words.number()} of 9</td></tr>" if kind == "footer" else ""
            body = "".join(line([row[n] if n else link(row[n]) for n in order]) for row in rows)
            return f"<table>{top}{body}{end}</table>"

        return render

    def runs(self) -> Render:
        """Records that have no element of their own."""
        words, colon = self.words, self.words.pick(": ", "：")
        around, descriptions = words.element("div", "section"), [words.element("dd", classed=1) for _ in self.makers]

        def labelled(row: Row) -> str:
            return "<br>".join(f"{label}{colon}{text}" for label, text in zip(self.labels, row, strict=True) if text)

        def two_rows(row: Row) -> str:
            return f"<tr><td>{self.cells[0](row[0])}</td></tr><tr><td>{self.card(['', *row[1:]])}</td></tr>"

        def terms(row: Row) -> str:
            return f"<dt>{row[0]}</dt>" + "".join(each(text) for each, text in zip(descriptions, row[1:], strict=False))

        holder, record, between = words.pick(
            ("<table>{}</table>".format, two_rows, ""),
            ("<dl>{}</dl>".format, terms, ""),
            (around, self.card, ""),
            (around, self.card, "<br>"),
            (around, labelled, "<hr>"),
            (around, labelled, "<br><br>"),
            ("<pre>{}</pre>".format, lambda row: " | ".join(text.replace("|", "") for text in row), "\n"),
        )
        return lambda rows: holder(between.join(map(record, rows)))


def list_series(seed: int) -> Series:
    words = Words(Random(-seed))
    site = ListSite(words)
    render = words.pick(site.cards, site.cards, site.table, site.runs)()
    beside = words.pick("", "", "", "look-alike", "fixed look-alike", "menu", "groups", "twin", "twin")
    side, main, frame = words.element("aside", "div", classed=0.8), words.element("main", "div"), words.page()
    fixed = "<ul>" + "".join(f"<li>{site.card(site.row(full=True))}</li>" for _ in range(3)) + "</ul>"
    headings, before = (words.label(), words.label()), words.chance(0.5)
    builds = words.pick(*[0] * 9, 3)  # each has classes of its own
    pages, records, truths = [], [], []
    for number in range(7):
        site.is_example = number == 0
        rows = [
            site.row(full=site.is_example and n < 3)
            for n in range(words.random.randint(4 if site.is_example else 0, 7))
        ]
        body, others = render(rows), [site.row(full=True) for _ in range(2)]
        truths.append(truth_of({"others": [row[0] for row in others]}) if beside == "twin" else {})
        if beside == "groups":
            body = "".join(f"<h2>{words.title()}</h2>{render(each)}" for each in (rows[:3], rows[3:]) if each)
        elif beside == "twin":
            both = [f"<h2>{headings[0]}</h2>{body}" if rows else "", f"<h2>{headings[1]}</h2>{render(others)}"]
            body = "".join(both if before else reversed(both))
        elif beside:
            listed = "".join(f"<li>{site.card(row)}</li>" for row in others)
            menu = "<ul>" + "".join(f"<li>{site.cells[0](label)}</li>" for label in (*site.labels, *headings)) + "</ul>"
            extra = side({"look-alike": f"<ul>{listed}</ul>", "menu": menu}.get(beside, fixed))
            body = extra + main(body) + extra * (beside == "fixed look-alike") if before else main(body) + extra
        page = frame("", body)
        pages.append(renamed(page, str(number % builds)) if builds else page)
        records.append([truth_of(dict(zip(site.names, row, strict=True))) for row in rows])
    return Series(f"{MADE_UP} list {seed}", pages, truths, {"others"}, records, made_up=True)
