import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from unrender.cli.crawl import Crawler, archive_option, crawl_options
from unrender.cli.learn import Method, read_examples, split_example, starts_with_table, teaching_options
from unrender.cli.options import encoding_option, refuse_options, run_options, save_option

if TYPE_CHECKING:
    from unrender.cli.running import Run
    from unrender.page import Page


@click.command()
@click.argument("page", metavar="EXAMPLE.html")
@click.argument("rest", nargs=-1, metavar="EXAMPLE.xml PAGES...")
@teaching_options
@save_option
@encoding_option
@run_options
@click.option(
    "--crawl", is_flag=True, help="Find the series by crawling from the URLs in PAGES, or from the example's."
)
@crawl_options
@archive_option
def convert(
    page: str,
    rest: tuple[str, ...],
    examples: Sequence[tuple[str, Path]],
    fields: Sequence[str],
    method: Method,
    save: Path | None,
    encoding: str | None,
    run: "Run",
    crawl: bool,
    crawler: Crawler,
) -> None:
    """Learn from one example, and convert its whole series.

    The example is a page and its record: XML, JSON, a row of CSV or xlsx, or -f options in place of the file. PAGES
    are files, folders, globs, zip, tar and WARC archives, URLs, or - for one page on stdin.

    \b
      unrender convert pages/1.html 1.xml pages/ -o books.xml
      unrender convert pages/1.html pages/ -f title="Tide Tables" -f price=12.50 -o books.csv
      unrender convert https://shop.example/books/1 1.xml --crawl -o books.xml
    """
    from unrender import api
    from unrender.batch.sources import Sources, is_url, one_page

    first, pages = split_example([page, *rest], needs_record=not fields)
    if not (pages or (crawl and (fields or first))):
        raise click.UsageError("give the example page, its record (or -f options), and the pages to convert")
    if crawl and not pages and starts_with_table([page]):
        raise click.UsageError("give the address to crawl from after the table")
    if not crawl:
        refuse_options(crawler.options, "is for a crawl: add --crawl")
    run.protect([page, *rest, *(name for pair in examples for name in pair)], save)

    def fetch(place: str) -> "Page":
        """An example comes as the crawl's pages will: with its headers, and rendered if they are."""
        if crawl and is_url(place):
            return one_page(next(iter(crawler.crawl(place, depth=0, listed=False))), encoding)
        return one_page(place, encoding)

    given = read_examples(page, fields, [*first, *examples], fetch, Sources([] if crawl else pages, encoding), {})
    if crawl:
        from unrender.crawler.crawl import DistinctPages

        with warnings.catch_warnings(action="ignore"):
            api.learn(given, method=method)  # a slip in the example should not cost a crawl
        crawled = [crawler.crawl(url) for url in pages] or [crawler.crawl(page, listed=False)]
        sources = Sources(DistinctPages(crawled), encoding)
    else:
        sources = Sources(pages, encoding)
    template = api.learn(given, sources.sample(), method=method)
    if save:
        template.save(save)
    run.prefer_xml_for(template)
    run.extract(template, sources, failed=crawler.failed)
