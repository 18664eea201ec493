"""What discovery costs, and how fast its templates run.

    python -m benchmarks discovery [--sites FOLDER...]

A FOLDER holds pages/*.html of one series.
"""

import argparse
import warnings
from pathlib import Path
from statistics import geometric_mean, median

import unrender
from benchmarks.speed import cpu
from unrender.page.tree import parse

EXAMPLES = Path(__file__).parent.parent / "examples"
SAMPLE = 30


def costs(pages: list[bytes]) -> dict[str, float]:
    """In bare parses of one page."""
    template = unrender.discover(pages)
    bare = cpu(lambda: [parse(page, positions=False) for page in pages]) / len(pages)
    return {
        "discovery": cpu(lambda: unrender.discover(pages), 2) / bare,
        "extraction": cpu(lambda: [template.extract(page) for page in pages]) / len(pages) / bare,
    }


def measure_cost(sites: dict[Path, list[bytes]]) -> None:
    results = {folder: costs(pages[:SAMPLE]) for folder, pages in sites.items()}
    print(f"In bare parses, over {len(sites)} sites")
    for name in ("discovery", "extraction"):
        figures = {folder.name: result[name] for folder, result in results.items()}
        worst = max(figures, key=figures.__getitem__)
        print(
            f"  {name:10} geometric mean {geometric_mean(figures.values()):7.1f}"
            f"  median {median(figures.values()):7.1f}  worst {figures[worst]:7.1f} ({worst})"
        )
    if full := [result["discovery"] for folder, result in results.items() if len(sites[folder]) >= SAMPLE]:
        print(f"  discovery on {len(full)} sites with {SAMPLE} pages: median {median(full):.0f}, worst {max(full):.0f}")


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--sites", type=Path, nargs="+", metavar="FOLDER", default=[EXAMPLES / "books", EXAMPLES / "staff"]
    )
    folders = parser.parse_args().sites
    warnings.simplefilter("ignore", unrender.MisfitWarning)
    measure_cost({folder: [path.read_bytes() for path in sorted(folder.glob("pages/*.html"))] for folder in folders})
    measure_growth()


if __name__ == "__main__":
    main()
