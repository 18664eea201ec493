"""CPU time of learning and extraction beside parsel, frostwork and a bare parse, on made-up pages of growing size."""

import argparse
import random
import time
import warnings
from collections.abc import Callable
from typing import NamedTuple

import frostwork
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


class Shape(NamedTuple):
    """A list's markup, and the selectors that a person would write for it."""

    around: str
    row: str
    row_xpath: str
    xpaths: dict[str, str]
    """For parsel, from a row."""
    css: dict[str, str]
    """For frostwork, which reads each column of the whole page."""


LINK = '<a href="{link}">{name}</a>'
LISTS = {
    "cards": Shape(
        '<div class="results">{}</div>',
        f'<div class="card"><h3>{LINK}</h3><p class="price">{{price}}</p><p class="stock">{{stock}}</p></div>',
        "//div[@class='card']",
        {"name": "h3/a/text()", "link": "h3/a/@href", "price": "p[1]/text()", "stock": "p[2]/text()"},
        {"name": "h3 a::text", "link": "h3 a::attr(href)", "price": ".price::text", "stock": ".stock::text"},
    ),
    "table": Shape(
        "<table><tr><th>Item</th><th>Price</th><th>Stock</th></tr>{}</table>",
        f"<tr><td>{LINK}</td><td>{{price}}</td><td>{{stock}}</td></tr>",
        "//tr[td]",
        {"name": "td[1]/a/text()", "link": "td[1]/a/@href", "price": "td[2]/text()", "stock": "td[3]/text()"},
        {
            "name": "td a::text",
            "link": "td a::attr(href)",
            "price": "td:nth-child(2)::text",
            "stock": "td:nth-child(3)::text",
        },
    ),
    "runs": Shape(
        "<dl>{}</dl>",
        f"<dt>{LINK}</dt><dd><b>{{price}}</b> <i>{{stock}}</i></dd>",
        "//dt",
        {
            "name": "a/text()",
            "link": "a/@href",
            "price": "following-sibling::*[1]/b/text()",
            "stock": "following-sibling::*[1]/i/text()",
        },
        {"name": "dt a::text", "link": "dt a::attr(href)", "price": "dd b::text", "stock": "dd i::text"},
    ),
    "gallery": Shape(
        '<ul class="gallery">{}</ul>',
        '<li><img src="{link}"><span>{price}</span></li>',
        "//li[img]",
        {"link": "img/@src", "price": "span/text()"},
        {"link": "li img::attr(src)", "price": "li span::text"},
    ),
}

Jobs = dict[str, Callable[[], object]]


def list_jobs(shape: Shape, count: int) -> Jobs:
    lists = [items(count, seed) for seed in range(4)]
    first, *siblings, page = (
        framed(shape.around.format("".join(shape.row.format(**item) for item in each))) for each in lists
    )
    taught, wanted = ([{name: item[name] for name in shape.css} for item in each] for each in (lists[0][:3], lists[-1]))
    schema = frostwork.Page()
    for name, css in shape.css.items():
        schema.field_all(name, css)

    def learn() -> unrender.Template:
        return unrender.learn([(first, {"items": taught})], siblings)

    def with_parsel() -> list[dict]:
        rows = parsel.Selector(page.decode()).xpath(shape.row_xpath)
        return [{name: row.xpath(path).get() for name, path in shape.xpaths.items()} for row in rows]

    def with_frostwork() -> list[dict]:
        columns = schema.extract(page).to_dict()
        return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]

    template = learn()
    assert template.extract(page)["items"] == with_parsel() == with_frostwork() == wanted
    return jobs_on(page, template) | {"learn": learn, "parsel": with_parsel, "frostwork": with_frostwork}


def detail_jobs(reviews: int) -> Jobs:
    def render(item: dict[str, str], seed: int) -> bytes:
        facts = "<h1>{name}</h1><p class='price'>{price}</p><table><tr><th>Stock</th><td>{stock}</td></tr></table>"
        others = (
            '<div class="review"><b>{name}</b><p>Paid {price}</p></div>'.format(**i) for i in items(reviews, seed)
        )
        return framed(facts.format(**item) + "".join(others))

    records = [{name: item[name] for name in ("name", "price", "stock")} for item in items(12, 99)]
    first, *siblings, page = map(render, records, range(12))
    paths = {"name": "//h1/text()", "price": "//p[@class='price']/text()", "stock": "//td/text()"}
    schema = frostwork.Page().field("name", "h1::text").field("price", "p.price::text").field("stock", "td::text")

    def learn() -> unrender.Template:
        return unrender.learn([(first, records[0])], siblings)

    def with_parsel() -> dict:
        tree = parsel.Selector(page.decode())
        return {name: tree.xpath(path).get() for name, path in paths.items()}

    def with_frostwork() -> dict:
        return schema.extract(page).to_dict()

    template = learn()

    assert template.extract(page) == with_parsel() == with_frostwork() == records[-1]
    return jobs_on(page, template) | {"learn": learn, "parsel": with_parsel, "frostwork": with_frostwork}


def jobs_on(page: bytes, template: unrender.Template) -> Jobs:
    return {"extract": lambda: template.extract(page), "parse": lambda: turbohtml.parse(page, positions=False)}


def least_seconds(jobs: Jobs) -> dict[str, float]:
    """The jobs take turns, so that a busy moment of the machine disturbs them alike."""
    rounds = [{name: cpu(job, 1) for name, job in jobs.items() if name != "learn"} for _ in range(9)]
    return {name: min(each[name] for each in rounds) for name in rounds[0]} | {"learn": cpu(jobs["learn"], 2)}


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    warnings.simplefilter("ignore")
    header = f"{'learn s':>9}{'extract ms':>12}{'× parse':>9}{'parsel ÷ ours':>15}{'frostwork ÷ ours':>18}"
    print(f"{'page':22}{header}  growth: learn, extract")
    for kind in "detail", *LISTS:
        before = None
        for count in 100, 1000, 10_000:
            seconds = least_seconds(detail_jobs(count) if kind == "detail" else list_jobs(LISTS[kind], count))
            learn, ours = seconds["learn"], seconds["extract"]
            growth = f"  {learn / before[0]:.1f}×, {ours / before[1]:.1f}×" if before else ""
            peers = f"{ours / seconds['parse']:9.1f}{seconds['parsel'] / ours:15.1f}{seconds['frostwork'] / ours:18.2f}"
            print(f"{kind:8}{count:>7} rows  {learn:9.2f}{ours * 1e3:12.2f}{peers}{growth}")
            before = learn, ours


if __name__ == "__main__":
    main()
