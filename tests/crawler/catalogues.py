"""Made-up lists with their items' pages, in several shapes."""

from dataclasses import dataclass

from websites import WOODS, framed, product

OTHERS = range(9000, 9100)
"""The items of other categories."""


def stock(n):
    return f"{n * 7 % 53 + 2} in stock"


def card(n, name="card", badge=""):
    return (
        f'<div class="{name}">{badge}<a href="/item/{n}"><img src="/{n}.png"></a>'
        f'<h3><a href="/item/{n}">Plank {n}</a></h3><p class="stock">{stock(n)}</p>'
        f'<a class="wood" href="/wood/{WOODS[n % 7]}">{WOODS[n % 7]}</a><a href="/add-to-cart?id={n}">Buy</a></div>'
    )


def cards(numbers):
    return f'<div class="grid">{"".join(map(card, numbers))}</div>'


def rows_of_cards(numbers):
    rows = ("".join(map(card, numbers[at : at + 2])) for at in range(0, len(numbers), 2))
    return "".join(f'<div class="row row-{at}">{row}</div>' for at, row in enumerate(rows))


def table(numbers):
    rows = "".join(
        f'<tr class="{("odd", "even")[at % 2]}"><td><a href="/wood/{WOODS[n % 7]}">{WOODS[n % 7]}</a>'
        f'<td><a href="/item/{n}">Plank {n}</a><td>{stock(n)}'
        for at, n in enumerate(numbers)
    )
    return f"<table><tr><th>Kind<th>Name<th>Stock{rows}</table>"


def lines(numbers):
    entries = (
        f'<li><a href="/item/{n}">Plank {n}</a> of <a href="/wood/{WOODS[n % 7]}">{WOODS[n % 7]}</a> <i>{stock(n)}</i>'
        for n in numbers
    )
    return f"<ol>{''.join(entries)}</ol>"


def terms(numbers):
    return "<dl>" + "".join(f'<dt><a href="/item/{n}">Plank {n}</a><dd>{stock(n)}' for n in numbers) + "</dl>"


def linked_cards(numbers):
    tiles = (f'<a class="tile" href="/item/{n}"><h2>Plank {n}</h2><span>{stock(n)}</span></a>' for n in numbers)
    return f"<section>{''.join(tiles)}</section>"


LAYOUTS = [cards, rows_of_cards, table, lines, terms, linked_cards]


def onward(label):
    return lambda page, last, address: f'<a href="{address(page + 1)}"{label}</a>' if page < last else ""


def numbered(shown):
    def pager(page, last, address):
        numbers = sorted({1, last, page, *shown(page)} & set(range(1, last + 1)))
        links = (f"<b>{n}</b>" if n == page else f'<a href="{address(n)}">{n}</a>' for n in numbers)
        return " … ".join(links) + f' <a href="{address(last)}">»</a>'

    return pager


PAGERS = {
    "next": onward(">Next »"),
    "rel": onward(" rel=next><i class=icon></i>"),
    "japanese": onward(">次へ ＞"),
    "picture": onward('><img src=/n.gif alt="次のページ">'),
    "arrow": onward(">›"),
    "window": numbered(lambda page: [page - 1, page + 1]),
    "gaps": numbered(lambda _: [2]),
    "endless": lambda page, _, address: f'<a href="{address(page + 1)}">Next</a>',
}
ADDRESSES = {
    "query": "/planks?page={page}",
    "path": "/planks/page/{page}/",
    "bare": "/planks/{page}",
    "file": "/planks-{page}.html",
    "offset": "/planks?sort=name&offset={offset}",
}
EXTRAS = {
    "none": lambda page, layout: "",
    "side box": lambda page, layout: f'<div class="sidebar">{layout(OTHERS[page : page + 9])}</div>',
    "heading": lambda page, layout: f"<div><h2>おすすめ</h2>{layout(OTHERS[page : page + 3])}</div>",
    "same on each page": lambda page, layout: f"<div><h2>From the yard</h2>{layout(OTHERS[:9])}</div>",
}


@dataclass
class Catalogue:
    """Its `routes` have the list at /planks."""

    numbers: list
    per_page: int = 4
    layout: object = cards
    pager: str = "next"
    address: str = "query"
    extra: str = "none"

    @staticmethod
    def drawn(random):
        numbers = random.sample(range(1, 99), random.randint(9, 17))
        shapes = (random.choice(list(choices)) for choices in (LAYOUTS, PAGERS, ADDRESSES, EXTRAS))
        return Catalogue(numbers, random.randint(3, 6), *shapes)

    @property
    def pages(self):
        return -(-len(self.numbers) // self.per_page)

    def address_of(self, page):
        return ADDRESSES[self.address].format(page=page, offset=(page - 1) * self.per_page) if page > 1 else "/planks"

    def list_page(self, page):
        first = (min(page, self.pages) - 1) * self.per_page
        sizes = "".join(f'<a href="/planks?size={size}">{size}</a>' for size in (2, 3, 50))
        return framed(
            f"<h1>Planks</h1><p>Show {sizes}</p>{EXTRAS[self.extra](page, self.layout)}"
            f"<div><h2>All planks</h2>{self.layout(self.numbers[first : first + self.per_page])}</div>"
            f'<p class="pages">{PAGERS[self.pager](page, self.pages, self.address_of)}</p>'
        )

    def routes(self):
        related = f'<ul class="related"><li><a href="/item/{OTHERS[0]}">Plank {OTHERS[0]}</a></ul>'
        items = {f"/item/{n}": product(n, more=related) for n in (*self.numbers, *OTHERS)}
        return items | {self.address_of(page): self.list_page(page) for page in range(1, self.pages + 3)}
