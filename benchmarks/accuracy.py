"""Accuracy, misfit detection and confidence on a folder of labelled series, with one example a site."""

import argparse
import warnings
from collections import Counter
from pathlib import Path
from statistics import mean

import unrender
from benchmarks.corpus import Site, key, sites

SURE = 0.9


def fields(site: Site, template: unrender.Template, counts: Counter) -> float:
    """The share of slots that are exactly right; `counts` gathers the values by confidence."""
    slots = []
    for number, page in enumerate(site.pages):
        for name, finding in template.explain(page).fields.items() if number != site.examples()[0] else ():
            if (right := site.is_right(number, name, finding.value)) is not None:
                slots.append(right)
                if finding.value:
                    counts[finding.confidence >= SURE, right] += 1
    return mean(slots)


def records(site: Site, template: unrender.Template) -> float:
    """The share of pages on which every record is right."""

    def cells(rows: list[dict], names: list[str]) -> list:
        return [[key("".join(row[name] or "")) for name in names] for row in rows]

    names = list(site.truth[site.examples()[0]]["records"][0])
    return mean(
        cells(template.extract(page)["records"], names) == cells(row["records"], names)
        for page, row in zip(site.pages, site.truth, strict=True)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?")
    parser.add_argument("--related", nargs="*", default=[], help="words that names of related sites share")
    options = parser.parse_args()
    if not options.corpus:
        print("accuracy is not scored: it needs a folder of labelled series")
        return
    warnings.simplefilter("ignore")
    every = sites(options.corpus)
    samples = {site.name: [unrender.Page(page) for page in site.pages[:4]] for site in every}
    confidence, own, other = Counter(), Counter(), Counter()
    for site in every:
        template = unrender.learn(*site.lesson(site.examples()[0]))
        exact = records(site, template) if "records" in site.truth[0] else fields(site, template, confidence)
        misfits = Counter(template.explain(page).fits for page in site.pages)
        taken = Counter(
            template.explain(page).fits
            for name, pages in samples.items()
            if name != site.name and not any(word in name and word in site.name for word in options.related)
            for page in pages
        )
        own += misfits
        other += taken
        print(f"{site.name:32} exact {exact:6.1%}  own misfits {misfits[False]:2}  others fitting {taken[True]:2}")
    sure = confidence[True, True] + confidence[True, False]
    print(f"own pages reported as not fitting: {own[False]} of {own.total()} ({own[False] / own.total():.2%})")
    print(f"other sites' pages so reported: {other[False]} of {other.total()} ({other[False] / other.total():.2%})")
    print(
        f"values at {SURE} or more: {sure / confidence.total():.1%} of all, {confidence[True, True] / sure:.2%} right"
    )


if __name__ == "__main__":
    main()
