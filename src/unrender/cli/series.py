from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

import click

from unrender.cli.options import output_options, pages_argument
from unrender.cli.screen import progress, say
from unrender.errors import PageError, UnrenderError

if TYPE_CHECKING:
    from unrender.formats import Output, Row
    from unrender.page import Page


class _Reading:
    """The readable pages of PAGES, in their order. It names the others, and the exit status tells of them."""

    def __init__(self, places: Sequence[str]) -> None:
        self._places = places
        self._failed = False
        self.pages: list[Page] = []

    def __iter__(self) -> "Iterator[Page]":
        from unrender.batch.sources import Sources

        sources = Sources(self._places)
        for source in progress(sources, sources.count):
            try:
                page = source.read()
                page.tree  # noqa: B018
            except UnrenderError as error:
                self._failed = True
                say(str(error))
            else:
                self.pages.append(page)
                yield page

    def finish(self, output: "Output", rows: "list[Row]") -> None:
        if not rows:
            raise PageError("no page could be read, so nothing was written")
        output.write(rows)
        click.get_current_context().exit(self._failed)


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
    reading = _Reading(candidates)
    found = series.similar(one_page(page), reading, measure)
    reading.finish(
        output, [{"_page": one.page.name, "score": round(one.score, 3), "match": one.match} for one in found]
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
    reading = _Reading(pages)
    numbers = {page: number for number, group in enumerate(series.cluster(reading), 1) for page in group}
    reading.finish(output, [{"_page": page.name, "cluster": numbers[page]} for page in reading.pages])
