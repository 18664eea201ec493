"""CPU time of learning and extraction beside parsel and a bare parse, on made-up pages of growing size."""

import argparse
import random
import time
import warnings
from collections.abc import Callable

import parsel
import turbohtml

import unrender

WORDS = "amber birch cedar dune ember fern grove heath inlet juniper kelp larch moss nettle".split()  # noqa: SIM905


def cpu(work: Callable[[], object], rounds: int = 3) -> float:
    """The least of several runs, which is the one that was disturbed least."""
    times = []
    for _ in range(rounds):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def items(count: int, seed: int) -> list[dict[str, str]]:
    draw = random.Random(seed)
    return [
        {
            "name": f"{' '.join(draw.sample(WORDS, 3))} {number}",
            "link": f"/item/{seed}-{number}",
            "price": f"${draw.randrange(100, 99999) / 100:.2f}",
            "stock": str(draw.randrange(500)),
        }
        for number in range(count)
    ]


def framed(body: str) -> bytes:
    menu = "".join(f'<li class="entry"><a href="/{word}/{n}">{word}</a></li>' for word in WORDS for n in range(20))
    head = '<head><meta charset="utf-8"><title>Shop</title></head>'
    return f'<html>{head}<body><nav><ul>{menu}</ul></nav><main id="content">{body}</main></body></html>'.encode()


LINK = '<a href="{link}">{name}</a>'
LISTS = {
    "cards": (
        '<div class="results">{}</div>',
        f'<div class="card"><h3>{LINK}</h3><p class="price">{{price}}</p><p class="stock">{{stock}}</p></div>',
        ("//div[@class='card']", "h3/a/text()", "h3/a/@href", "p[@class='price']/text()", "p[@class='stock']/text()"),
    ),
    "table": (
        "<table><tr><th>Item</th><th>Price</th><th>Stock</th></tr>{}</table>",
        f"<tr><td>{LINK}</td><td>{{price}}</td><td>{{stock}}</td></tr>",
        ("//tr[td]", "td[1]/a/text()", "td[1]/a/@href", "td[2]/text()", "td[3]/text()"),
    ),
    "runs": (
        "<dl>{}</dl>",
        f"<dt>{LINK}</dt><dd><b>{{price}}</b> <i>{{stock}}</i></dd>",
        ("//dt", "a/text()", "a/@href", "following-sibling::*[1]/b/text()", "following-sibling::*[1]/i/text()"),
    ),
}


def list_page(kind: str, count: int) -> tuple[float, float, float, float]:
    """Seconds to learn, to extract, for parsel and for a bare parse."""
    around, row, (rows, *cells) = LISTS[kind]
    records = [items(count, seed) for seed in range(4)]
    first, *siblings, page = (framed(around.format("".join(row.format(**item) for item in each))) for each in records)

    def learn() -> unrender.Template:
        return unrender.learn([(first, {"items": records[0][:3]})], siblings)

    def by_hand() -> list[dict]:
        found = parsel.Selector(page.decode()).xpath(rows)
        return [
            {name: line.xpath(cell).get() for name, cell in zip(records[0][0], cells, strict=True)} for line in found
        ]

    template = learn()
    assert template.extract(page)["items"] == by_hand() == records[-1]
    works = learn, lambda: template.extract(page), by_hand, lambda: turbohtml.parse(page, positions=False)
    return tuple(cpu(work, 3 if count > 100 else 9) for work in works)


def detail_page(reviews: int) -> tuple[float, float, float, float]:
    def render(item: dict[str, str], seed: int) -> bytes:
        facts = "<h1>{name}</h1><p class='price'>{price}</p><table><tr><th>Stock</th><td>{stock}</td></tr></table>"
        others = (
            '<div class="review"><b>{name}</b><p>Paid {price}</p></div>'.format(**i) for i in items(reviews, seed)
        )
        return framed(facts.format(**item) + "".join(others))

    records = [{name: item[name] for name in ("name", "price", "stock")} for item in items(12, 99)]
    first, *siblings, page = map(render, records, range(12))
    paths = {"name": "//h1/text()", "price": "//p[@class='price']/text()", "stock": "//td/text()"}

    def learn() -> unrender.Template:
        return unrender.learn([(first, records[0])], siblings)

    def by_hand() -> dict:
        tree = parsel.Selector(page.decode())
        return {name: tree.xpath(path).get() for name, path in paths.items()}

    template = learn()
    assert template.extract(page) == by_hand() == records[-1]
    works = learn, lambda: template.extract(page), by_hand, lambda: turbohtml.parse(page, positions=False)
    return tuple(cpu(work, 3 if work is learn else 30) for work in works)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    warnings.simplefilter("ignore")
    print(f"{'page':22}{'learn s':>9}{'extract ms':>12}{'× parse':>9}{'parsel ÷ ours':>15}  growth: learn, extract")
    for kind in "detail", *LISTS:
        before = None
        for count in 100, 1000, 10_000:
            learn, ours, theirs, parse = detail_page(count) if kind == "detail" else list_page(kind, count)
            growth = f"  {learn / before[0]:.1f}×, {ours / before[1]:.1f}×" if before else ""
            figures = f"{learn:9.2f}{ours * 1e3:12.2f}{ours / parse:9.1f}{theirs / ours:15.1f}"
            print(f"{kind:8}{count:>7} rows  {figures}{growth}")
            before = learn, ours


if __name__ == "__main__":
    main()
