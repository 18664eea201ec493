"""How well `similar`, `crawl` and `cluster` tell templates apart, and what they cost.

    python -m benchmarks series --manual MANUAL --sites FOLDER... --items 200 2000 --small 5000 50000

MANUAL is the Apache HTTP Server manual, the folder that holds ja/. Each FOLDER holds the pages of one template.
--items reads made-up lists of these lengths from a server on loopback.
--small runs `cluster` on so many made-up pages of a few lines.
"""

import argparse
import csv
import os
import subprocess
import sys
import threading
import time
import warnings
from collections import Counter
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from math import ceil, comb
from pathlib import Path
from random import Random
from statistics import geometric_mean, mean
from tempfile import TemporaryDirectory
from typing import Literal

import unrender
from unrender import Page
from unrender.page.text import text_of
from unrender.series import references
from unrender.template.reading.reader import Reader

PER_PAGE = 20
PAGES_A_SERIES = 3
LABELS = "説明", "ステータス", "モジュール識別子", "ソースファイル"
MEASURES: tuple[Literal["slots", "tags"], ...] = "slots", "tags"


def read(folder: Path) -> list[Page]:
    return [Page.of(path) for path in sorted(folder.rglob("*.html"))]


def is_module(page: Page) -> bool:
    return page.tree.select_one("table.module") is not None


def measure_similar(manual: Path, every: int) -> None:
    pages = read(manual / "ja")
    modules = [page for page in pages if is_module(page)]
    others = [page for page in pages if page not in modules]
    print(f"similar: {len(modules[::every])} starts among {len(modules)} module pages and {len(others)} others")
    for measure in MEASURES:
        precisions, recalls, false_matches = [], [], 0
        for start in modules[::every]:
            found = unrender.similar(start, [page for page in pages if page is not start], measure=measure)
            matches = {one.page.name for one in found if one.match}
            right = sum(page.name in matches for page in modules)
            precisions.append(right / len(matches) if matches else 1)
            recalls.append(right / (len(modules) - 1))
            false_matches += sum(one.match for one in unrender.similar(start, others, measure=measure))
        print(
            f"  {measure}: precision {mean(precisions):.3f} (least {min(precisions):.3f}), recall {mean(recalls):.3f}"
            f" (least {min(recalls):.3f}); {false_matches} matches where there is no module page"
        )


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def measure_crawl(manual: Path) -> None:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=str(manual))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        warnings.simplefilter("ignore", unrender.CrawlWarning)
        site = f"http://127.0.0.1:{server.server_port}/"
        pages = unrender.crawl(site + "ja/mod/", delay=0)
        print(f"crawl of the whole list ja/mod/: {len(pages)} pages, {sum(map(is_module, pages))} of them modules")
        for start in "ja/mod/", "ja/mod/core.html", "en/mod/mod_data.html", "ja/mod/mod_alias.html":
            pages = unrender.crawl(site + start, delay=0, max_pages=50)
            print(f"crawl from {start}: {len(pages)} pages of 50 fetches, {sum(map(is_module, pages))} of them modules")
        server.shutdown()
    template = unrender.discover(pages)
    right: Counter[str] = Counter()
    shown: Counter[str] = Counter()
    for page in pages:
        record = template.extract(page)
        for row in page.tree.select("table.module tr"):
            label, value = (text_of(cell) for cell in row.select("th, td"))
            label = label.rstrip(":")
            shown[label] += 1
            right[label] += "".join(str(record.get(label) or "").split()) == "".join(value.split())
    print("discover:", ", ".join(f"{label} {right[label]}/{shown[label]}" for label in LABELS))


class Shop(ThreadingHTTPServer):
    """A list at /list/1, /list/2 and so on, with a page of 30 kB for each item."""

    def __init__(self, items: int) -> None:
        super().__init__(("127.0.0.1", 0), ShopHandler)
        self.url, self.items, self.requests = f"http://127.0.0.1:{self.server_port}", items, 0

    def handle_error(self, *_: object) -> None:
        """A killed run breaks its connection."""

    def page(self, kind: str, number: int) -> str:
        if kind == "item":
            facts = f"<tr><th>Code<td>P-{number}<tr><th>Weight<td>{number % 97} kg"
            return f"<h1>Plank {number}</h1><table>{facts}</table><!--{Random(number).randbytes(15_000).hex()}-->"
        shown = range((number - 1) * PER_PAGE, min(number * PER_PAGE, self.items))
        cards = "".join(f'<li><a href="/item/{n}">Plank {n}</a> <b>{n % 53} in stock</b>' for n in shown)
        pager = f'<a href="/list/{number + 1}">Next</a>' if shown.stop < self.items else ""
        return f"<h1>Planks</h1><ul>{cards}</ul>{pager}"


class ShopHandler(BaseHTTPRequestHandler):
    server: Shop
    log_message = QuietHandler.log_message

    def do_GET(self) -> None:
        self.server.requests += 1
        kind, _, number = self.path[1:].partition("/")
        self.send_response(200 if number else 404)
        self.end_headers()
        self.wfile.write(self.server.page(kind, int(number)).encode() if number else b"")


def measure_list(items: int) -> None:
    with Shop(items) as shop, TemporaryDirectory() as folder:
        threading.Thread(target=shop.serve_forever, daemon=True).start()
        whole, resumed = Path(folder, "whole.csv"), Path(folder, "resumed.csv")

        def discover(*options: str | Path) -> subprocess.Popen[bytes]:
            command = [sys.executable, "-m", "unrender", "discover", shop.url + "/list/1", "--delay", "0", *options]
            return subprocess.Popen(command, stderr=subprocess.DEVNULL)

        *_, usage = os.wait4(discover("-o", whole).pid, 0)
        requests, shop.requests = shop.requests, 0
        killed = discover("-o", resumed)
        while shop.requests < requests // 2 and killed.poll() is None:
            time.sleep(0.01)
        killed.kill()
        killed.wait()
        discover("-o", resumed, "--resume").wait()
        shop.shutdown()
        rows = csv.DictReader(whole.read_text("utf-8-sig").splitlines())
        is_right = [row["_page"] for row in rows] == [f"{shop.url}/item/{n}" for n in range(items)]
        print(
            f"list of {items}: each item once and in order: {is_right}; {requests} requests for"
            f" {items + ceil(items / PER_PAGE)} pages; {usage.ru_maxrss / 1024:.0f} MB, {usage.ru_utime:.1f} s of CPU;"
            f" killed and resumed: {shop.requests} requests, same bytes: {resumed.read_bytes() == whole.read_bytes()}"
        )


def measure_small_pages(count: int) -> None:
    with TemporaryDirectory() as folder:
        for number in range(count):
            chance = Random(number)
            facts = "".join(f"<tr><th>Measure {n}<td>{chance.randrange(10**6)} mm" for n in range(6))
            Path(folder, f"{number}.html").write_text(f"<h1>Plank {number}</h1><table>{facts}</table>")
        run = subprocess.Popen([sys.executable, "-m", "unrender", "cluster", folder], stdout=subprocess.DEVNULL)
        *_, usage = os.wait4(run.pid, 0)
    print(f"cluster of {count} small pages: {usage.ru_maxrss / 1024:.0f} MB, {usage.ru_utime:.1f} s of CPU")


def adjusted_rand_index(labels: list[tuple[int, int]]) -> float:
    both, first, second = (
        sum(comb(count, 2) for count in Counter(side).values()) for side in (labels, *zip(*labels, strict=True))
    )
    expected = first * second / comb(len(labels), 2)
    return (both - expected) / ((first + second) / 2 - expected)


def measure_cluster(folders: list[Path]) -> None:
    sites = [read(folder) for folder in folders]
    site_of = {page.name: number for number, site in enumerate(sites) for page in site}
    pages = [page for site in sites for page in site]
    Random(0).shuffle(pages)
    for count in len(pages) // 10, len(pages):
        began = time.process_time()
        groups = unrender.cluster(pages[:count])
        cost = (time.process_time() - began) / count
        score = adjusted_rand_index([(site_of[page.name], n) for n, group in enumerate(groups) for page in group])
        print(f"cluster: {count} pages, {len(groups)} groups, index {score:.4f}, {cost * 1000:.1f} ms a page")


def measure_similar_among_series(folders: list[Path], every: int) -> None:
    series = [read(folder)[:PAGES_A_SERIES] for folder in folders]
    pages = [page for own in series for page in own]
    print(f"similar: the first page of {len(series[::every])} of {len(series)} series, among {len(pages)} pages")
    for measure in MEASURES:
        precisions, recalls = [], []
        for start, *siblings in series[::every]:
            found = unrender.similar(start, [page for page in pages if page is not start], measure=measure)
            matches = {one.page.name for one in found if one.match}
            right = sum(page.name in matches for page in siblings)
            precisions.append(right / len(matches) if matches else 1)
            recalls.append(right / len(siblings))
        print(f"  {measure}: precision {mean(precisions):.3f}, recall {mean(recalls):.3f}")


def measure_references(folders: list[Path]) -> None:
    for taught in 1, 0:
        kept, offered, costs = 0, 0, []
        for folder in folders:
            pages = read(folder)[:30]
            began = time.process_time()
            for page in pages:
                page.parsed()
            parsed = time.process_time()
            kept += len(references(pages[taught:], list(map(Reader, pages[:taught]))))
            costs.append((time.process_time() - parsed) / (parsed - began))
            offered += len(pages) - taught
        print(f"references, {taught} example: {kept} of {offered} kept, {geometric_mean(costs):.1f} parses a page")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--manual", type=Path)
    parser.add_argument("--every", type=int, default=11, help="start `similar` from every n-th module page or series")
    parser.add_argument("--sites", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument("--items", type=int, nargs="+", default=[], metavar="N")
    parser.add_argument("--small", type=int, nargs="+", default=[], metavar="N")
    given = parser.parse_args()
    for items in given.items:
        measure_list(items)
    for count in given.small:
        measure_small_pages(count)
    if given.manual:
        measure_similar(given.manual, given.every)
        measure_crawl(given.manual)
    if given.sites:
        measure_similar_among_series(given.sites, given.every)
        measure_cluster(given.sites)
        measure_references(given.sites)


if __name__ == "__main__":
    main()
