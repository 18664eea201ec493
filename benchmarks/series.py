"""How well `similar`, `crawl` and `cluster` tell templates apart, and what they cost.

    python -m benchmarks.series --manual MANUAL --sites FOLDER...

MANUAL is the Apache HTTP Server manual, the folder that holds ja/. Each FOLDER holds the pages of one template.
"""

import argparse
import threading
import time
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from math import comb
from pathlib import Path
from random import Random
from statistics import geometric_mean, mean
from typing import Literal

import unrender
from unrender import Page
from unrender.page.text import text_of
from unrender.series import references
from unrender.template.reader import Reader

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
        for start in "ja/mod/", "ja/mod/core.html", "en/mod/mod_data.html", "ja/mod/mod_alias.html":
            pages = unrender.crawl(f"http://127.0.0.1:{server.server_port}/{start}", delay=0)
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
            right[label] += "".join(str(record.get(label)).split()) == "".join(value.split())
    print("discover:", ", ".join(f"{label} {right[label]}/{shown[label]}" for label in LABELS))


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


def measure_references(folders: list[Path]) -> None:
    for taught in 1, 0:
        kept, offered, costs = 0, 0, []
        for folder in folders:
            pages = read(folder)[:30]
            began = time.process_time()
            for page in pages:
                page.tree  # noqa: B018
            parsed = time.process_time()
            kept += len(references(pages[taught:], list(map(Reader, pages[:taught]))))
            costs.append((time.process_time() - parsed) / (parsed - began))
            offered += len(pages) - taught
        print(f"references, {taught} example: {kept} of {offered} kept, {geometric_mean(costs):.1f} parses a page")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--manual", type=Path)
    parser.add_argument("--every", type=int, default=11, help="start `similar` from every n-th module page")
    parser.add_argument("--sites", type=Path, nargs="+", metavar="FOLDER")
    given = parser.parse_args()
    if given.manual:
        measure_similar(given.manual, given.every)
        measure_crawl(given.manual)
    if given.sites:
        measure_cluster(given.sites)
        measure_references(given.sites)


if __name__ == "__main__":
    main()
