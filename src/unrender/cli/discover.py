from pathlib import Path
from typing import TYPE_CHECKING

import click

from unrender.cli.crawl import Crawler, archive_option, crawl_options, list_option
from unrender.cli.options import FILE, encoding_option, pages_argument, refuse_options, run_options, save_option
from unrender.cli.screen import say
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
@archive_option
@list_option
@click.option("--save-list", type=FILE, metavar="LIST.json", help="Also save the template of the list.")
def discover(
    pages: tuple[str, ...],
    labelled_only: bool,
    save: Path | None,
    encoding: str | None,
    list_template: Path | None,
    save_list: Path | None,
    run: "Run",
    crawler: Crawler,
) -> None:
    """Find the fields of a series with no example, and convert it.

    PAGES are files, folders, globs, zip, tar and WARC archives, or URLs. From a single URL the site is crawled for the
    rest of the series, as the options from --depth on say. A list, or the archive of its crawl, gives a row for each of
    its items, with the fields of the item's page and its cells in the list.
    """
    from unrender import api
    from unrender.batch.sources import Sources, is_url

    run.protect([*pages, *filter(None, [list_template, crawler.options["archive"]])], save, save_list)
    if len(pages) == 1 and (is_url(pages[0]) or list_template or _is_crawled_list(pages[0])):
        listing = api.load(list_template) if list_template else None
        collection = crawler.collect(pages[0], listing=listing, unlabelled=not labelled_only, encoding=encoding)
        if not (collection.detail.fields or collection.listing):
            raise _no_field(labelled_only)
        if save:
            api.Template(collection.detail).save(save)
        if save_list and collection.listing:
            api.Template(collection.listing).save(save_list)
        elif save_list:
            say(f"No list was read, so {save_list} was not written.")
        return run.collected(collection, failed=crawler.outcomes["failed"])
    refuse_options([*crawler.options, "list_template", "save_list"], "is for a crawl, which starts from a single URL")
    sources = Sources(pages, encoding)
    template = api.discover(sources.sample(), unlabelled=not labelled_only)
    if not template.model.fields:
        raise _no_field(labelled_only)
    if save:
        template.save(save)
    return run(template, sources)


def _is_crawled_list(place: str) -> bool:
    if not place.lower().endswith(".warc.gz"):  # which spares other runs the crawler's imports
        return False
    from unrender.crawler.archive import is_archive_of_list

    return is_archive_of_list(Path(place))


def _no_field(labelled_only: bool) -> TemplateError:
    way_out = "leave out --labelled-only" if labelled_only else "give two or more different pages of one series"
    return TemplateError(f"no field was found, so nothing was written: {way_out}, or give an example to `learn`")
