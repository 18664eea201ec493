from pathlib import Path
from typing import TYPE_CHECKING

import click

from unrender.cli.crawl import Crawler, crawl_options
from unrender.cli.options import encoding_option, pages_argument, refuse_options, run_options, save_option
from unrender.errors import TemplateError

if TYPE_CHECKING:
    from unrender.cli.running import Run


@click.command()
@pages_argument
@click.option("--labelled-only", is_flag=True, help="Keep only the values whose name the page shows.")
@save_option
@encoding_option
@run_options
@crawl_options
def discover(
    pages: tuple[str, ...], labelled_only: bool, save: Path | None, encoding: str | None, run: "Run", crawler: Crawler
) -> None:
    """Find the fields of a series with no example, and convert it.

    PAGES are files, folders, globs, zip, tar and WARC archives, or URLs. From a single URL the site is crawled for the
    rest of the series, as the options from --depth on say.
    """
    from unrender import api
    from unrender.batch.sources import Sources, is_url

    run.protect(pages, save)
    crawls = len(pages) == 1 and is_url(pages[0])
    if not crawls:
        refuse_options(crawler.options, "is for a crawl, which starts from a single URL")
    sources = Sources(crawler(pages[0]) if crawls else pages, encoding)
    template = api.discover(sources.sample(), unlabelled=not labelled_only)
    if not template.model.fields:
        way_out = "leave out --labelled-only" if labelled_only else "give two or more different pages of one series"
        raise TemplateError(f"no field was found, so nothing was written: {way_out}, or give an example to `learn`")
    if save:
        template.save(save)
    run(template, sources, failed=crawler.outcomes["failed"])
