"""What discovery costs, how fast its templates run, and what each of the paper's signals adds.

    python -m benchmarks discovery [--sites FOLDER...]

A FOLDER holds pages/*.html of one series. With pairs.jsonl (a line a page: "page", and "pairs" of name and value)
and site.json ("neutral": patterns of names that are neither right nor wrong) it is also scored.
"""

import argparse
import json
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from fnmatch import fnmatchcase
from pathlib import Path
from statistics import geometric_mean, mean, median
from typing import Any
from unicodedata import normalize
from unittest.mock import patch

import parsel

import unrender
from benchmarks.speed import cpu
from unrender.discovery import matrices, sheets
from unrender.page.source import decode
from unrender.page.tree import parse

EXAMPLES = Path(__file__).parent.parent / "examples"
SAMPLE = 30
PARSEL_FIELDS = 5


def by_hand(page: bytes) -> list[str | None]:
    """What people write today: parsel, with one plain selector for each of a few fields."""
    tree = parsel.Selector(decode(page))
    return [tree.xpath("normalize-space(//div[@class=$c])", c=f"field{n}").get() for n in range(PARSEL_FIELDS)]


def costs(pages: list[bytes]) -> dict[str, float]:
    """In bare parses of one page."""
    template = unrender.discover(pages)
    bare = cpu(lambda: [parse(page, positions=False) for page in pages]) / len(pages)
    return {
        "discovery": cpu(lambda: unrender.discover(pages), 2) / bare,
        "extraction": cpu(lambda: [template.extract(page) for page in pages]) / len(pages) / bare,
        "parsel": cpu(lambda: [by_hand(page) for page in pages]) / len(pages) / bare,
    }


def measure_cost(sites: dict[Path, list[bytes]]) -> None:
    results = {folder: costs(pages[:SAMPLE]) for folder, pages in sites.items()}
    print(f"In bare parses, over {len(sites)} sites")
    for name in ("discovery", "extraction", "parsel"):
        figures = {folder.name: result[name] for folder, result in results.items()}
        worst = max(figures, key=figures.__getitem__)
        print(
            f"  {name:10} geometric mean {geometric_mean(figures.values()):7.1f}"
            f"  median {median(figures.values()):7.1f}  worst {figures[worst]:7.1f} ({worst})"
        )
    if full := [result["discovery"] for folder, result in results.items() if len(sites[folder]) >= SAMPLE]:
        mean_of_full = geometric_mean(full)
        print(f"  discovery on the {len(full)} sites with {SAMPLE} pages: {mean_of_full:.0f}, worst {max(full):.0f}")


def measure_growth() -> None:
    def page(number: int, rows: int) -> str:
        facts = "".join(f"<tr><th>Name {chr(65 + n % 26) * (1 + n % 3)}<td>{number * n}" for n in range(20))
        items = "".join(f"<li><a href='/{number}/{n}'>Item {number}-{n}</a> <i>{n * number}</i>" for n in range(rows))
        return f"<h1>Page {number}</h1><table>{facts}</table><ul>{items}</ul>"

    def seconds(count: int, rows: int) -> float:
        pages = [page(number, rows) for number in range(count)]
        return cpu(lambda: unrender.discover(pages))

    base = seconds(5, 200)
    print(f"Growth: 3 times the pages cost {seconds(15, 200) / base:.1f} times as much, 100 times", end=" ")
    print(f"{seconds(500, 200) / base:.1f}; pages 10 times as long {seconds(5, 2000) / base:.1f}")


def plain(text: str) -> str:
    return "".join(normalize("NFKC", text).split()).strip(":")


def letters(values: list[str]) -> str:
    return "".join(c for c in "".join(dict.fromkeys(map(plain, values))) if c not in ":|,;・、/")


def leaves(entry: Any, name: str = "") -> Iterator[tuple[str, list[str]]]:
    if isinstance(entry, dict):
        for inner, value in entry.items():
            yield from leaves(value, inner)
    elif entry and isinstance(entry[0], dict):
        for record in entry:
            yield from leaves(record, name)
    elif entry:
        yield plain(name), entry if isinstance(entry, list) else [entry]


def score(folder: Path) -> tuple[float, float, float]:
    """F1, precision and recall over (page, name). A third of the pages stay unseen."""
    rows = [json.loads(line) for line in (folder / "pairs.jsonl").read_bytes().splitlines()[:50]]
    neutral = [plain(name) for name in json.loads((folder / "site.json").read_bytes())["neutral"]]
    pages = [folder / "pages" / row["page"] for row in rows]
    template = unrender.discover(pages[: min(SAMPLE, max(3, len(pages) * 2 // 3))], unlabelled=False)
    count: Counter[str] = Counter()
    for row, page in zip(rows, pages, strict=True):
        wanted, got = defaultdict(list), defaultdict(list)
        for name, value in row["pairs"]:
            wanted[plain(name)].append(value)
        for name, values in leaves(template.extract(page)):
            if name in wanted or not any(fnmatchcase(name, pattern) for pattern in neutral):
                got[name].append(values)
        for name in wanted.keys() & got.keys():
            readings = [*got[name], [value for values in got[name] for value in values]]
            count["right"] += letters(wanted[name]) in map(letters, readings)
        count.update(given=len(got), wanted=len(wanted))
    right, given, needed = 100 * count["right"], count["given"], count["wanted"]
    return 2 * right / (given + needed), right / max(given, 1), right / needed


def never(side: str) -> AbstractContextManager[object]:
    real = matrices.side_of_names
    return patch.object(matrices, "side_of_names", lambda *args: found if (found := real(*args)) != side else "")


def switches() -> dict[str, AbstractContextManager[object]]:
    return {
        "nothing": nullcontext(),
        "alignment": patch.object(sheets, "align", lambda pages: None),
        "matrices": patch.object(matrices, "side_of_names", lambda *args: ""),
        "character classes": patch.object(matrices, "character_classes", lambda text: 0),
        "shared, as a cell's feature": patch.object(matrices, "change", without_sharing(matrices.change)),
        "names in the first row": never("row"),
        "names in the first column": never("column"),
    }


def without_sharing(change: Callable[[matrices.Cell, matrices.Cell], float]) -> Callable[..., float]:
    return lambda name, value: change(name._replace(shared=0), value._replace(shared=0))


def measure_signals(folders: list[Path]) -> None:
    print(f"Pairs on {len(folders)} sites with a signal switched off: F1, precision, recall")
    for name, switch in switches().items():
        with switch:
            figures = zip(*map(score, folders), strict=True)
            print(f"  {name:28}", *(f"{mean(figure):5.1f}" for figure in figures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--sites", type=Path, nargs="+", metavar="FOLDER", default=[EXAMPLES / "books", EXAMPLES / "staff"]
    )
    folders = parser.parse_args().sites
    warnings.simplefilter("ignore", unrender.MisfitWarning)
    measure_cost({folder: [path.read_bytes() for path in sorted(folder.glob("pages/*.html"))] for folder in folders})
    measure_growth()
    if labelled := [folder for folder in folders if (folder / "pairs.jsonl").exists()]:
        measure_signals(labelled)


if __name__ == "__main__":
    main()
