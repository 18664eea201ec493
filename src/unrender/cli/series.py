from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal

import click

from unrender.cli.options import output_options, pages_argument
from unrender.cli.reading import ReadablePages
from unrender.errors import PageError

if TYPE_CHECKING:
    from unrender.formats import ResultWriter, Row
    from unrender.page import Page


def _noting_names(pages: "Iterable[Page]", names: list[str]) -> "Iterator[Page]":
    for page in pages:
        names.append(page.name)
        yield page


def _finish(pages: ReadablePages, output: "ResultWriter", rows: "list[Row]") -> None:
    if not rows:
        raise PageError("no page could be read, so nothing was written")
    output.write(rows)
    click.get_current_context().exit(bool(pages.failed))


@click.command()
@click.argument("page")
@click.argument("candidates", nargs=-1, required=True)
@click.option(
    "--measure",
    type=click.Choice(["slots", "tags"]),
    default="slots",
    help="tags: the tf-idf cosine of Shimizu and Aida, matching above 0.8.",
)
@output_options
def similar(page: str, candidates: tuple[str, ...], measure: Literal["slots", "tags"], output: "ResultWriter") -> None:
    """Tell which of the CANDIDATES share the template of PAGE.

    Each gets a `score` from 0 to 1, and `match`.
    """
    from unrender import series
    from unrender.batch.sources import one_page, refuse_to_overwrite

    refuse_to_overwrite([output.path], [page, *candidates])
    readable, names = ReadablePages(candidates), list[str]()
    verdicts = series.scores_against(one_page(page), _noting_names(readable, names), measure)
    rows = [
        {"_page": name, "score": round(score, 3), "match": match}
        for name, (score, match) in zip(names, verdicts, strict=True)
    ]
    _finish(readable, output, rows)


@click.command()
@pages_argument
@output_options
def cluster(pages: tuple[str, ...], output: "ResultWriter") -> None:
    """Sort a mixed lot of PAGES by template.

    Each gets the number of its `cluster`; 1 is the largest.
    """
    from unrender import series
    from unrender.batch.sources import refuse_to_overwrite

    refuse_to_overwrite([output.path], pages)
    readable, names = ReadablePages(pages), list[str]()
    groups = series.numbers_by_series(_noting_names(readable, names))
    clusters = {index: number for number, group in enumerate(groups, 1) for index in group}
    _finish(readable, output, [{"_page": name, "cluster": clusters[index]} for index, name in enumerate(names)])
