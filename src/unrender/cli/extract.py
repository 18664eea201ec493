from pathlib import Path
from typing import TYPE_CHECKING

import click

from unrender.cli.crawl import Crawler, archive_option, crawl_options, list_option
from unrender.cli.options import encoding_option, pages_argument, refuse_options, run_options, template_argument

if TYPE_CHECKING:
    from unrender.cli.running import Run


@click.command()
@template_argument
@pages_argument
@encoding_option
@run_options
@list_option
@click.option("--crawl", is_flag=True, help="Find the series by crawling from the URL in PAGES.")
@crawl_options
@archive_option
def extract(
    template: Path,
    pages: tuple[str, ...],
    encoding: str | None,
    list_template: Path | None,
    crawl: bool,
    run: "Run",
    crawler: Crawler,
) -> None:
    """Turn pages into records with a saved template.

    PAGES are files, folders, globs, zip, tar and WARC archives, URLs, or - for one page on stdin. With --list-template,
    they are the URL of a list or the archive of its crawl, and each item gives a row: TEMPLATE reads the item's page,
    and LIST.json its cells in the list.
    """
    from unrender.api import load
    from unrender.batch.sources import Sources

    run.protect([template, *pages, *filter(None, [list_template, crawler.options["archive"]])])
    detail = load(template)
    if not (crawl or list_template):
        refuse_options(crawler.options, "is for a crawl: add --crawl or --list-template")
        return run.extract(detail, Sources(pages, encoding))
    if len(pages) > 1:
        raise click.UsageError("a crawl starts from a single URL")
    if list_template:
        collection = crawler.collect(pages[0], listing=load(list_template), detail=detail, encoding=encoding)
        return run.write_collection(collection, failed=crawler.failed)
    sources = Sources(crawler.crawl(pages[0]), encoding)
    return run.extract(detail, sources, failed=crawler.failed)
