from typing import TYPE_CHECKING, Literal

import click

from unrender.cli.options import output_options, pages_argument
from unrender.cli.reading import Reading
from unrender.errors import PageError

if TYPE_CHECKING:
    from unrender.formats import Output, Row


def _finish(reading: Reading, output: "Output", rows: "list[Row]") -> None:
    if not rows:
        raise PageError("no page could be read, so nothing was written")
    output.write(rows)
    click.get_current_context().exit(bool(reading.failed))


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
def similar(page: str, candidates: tuple[str, ...], measure: Literal["slots", "tags"], output: "Output") -> None:
    """Tell which of the CANDIDATES share the template of PAGE.

    Each gets a `score` from 0 to 1, and `match`.
    """
    from unrender import series
    from unrender.batch.sources import one_page, refuse_to_overwrite

    refuse_to_overwrite([output.path], [page, *candidates])
    reading = Reading(candidates)
    found = series.similar(one_page(page), reading, measure)
    _finish(
        reading, output, [{"_page": one.page.name, "score": round(one.score, 3), "match": one.match} for one in found]
    )


@click.command()
@pages_argument
@output_options
def cluster(pages: tuple[str, ...], output: "Output") -> None:
    """Sort a mixed lot of PAGES by template.

    Each gets the number of its `cluster`; 1 is the largest.
    """
    from unrender import series
    from unrender.batch.sources import refuse_to_overwrite

    refuse_to_overwrite([output.path], pages)
    reading = Reading(pages)
    read = list(reading)
    numbers = {page: number for number, group in enumerate(series.cluster(read), 1) for page in group}
    _finish(reading, output, [{"_page": page.name, "cluster": numbers[page]} for page in read])
