import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import click

from unrender.cli.crawl import Crawler, archive_option, crawl_options, list_option
from unrender.cli.options import FILE, encoding_option, pages_argument, refuse_options, run_options, save_option
from unrender.cli.screen import aligned, say, shortened
from unrender.errors import TemplateError

if TYPE_CHECKING:
    from unrender.cli.running import Run
    from unrender.tasks.names.matches import NameMatch

_FOR_A_CRAWL = "is for a crawl, which starts from a single URL"
_LONGEST_SAMPLE = 60


@click.command()
@pages_argument
@click.option(
    "--fields",
    metavar="NAMES|FILE",
    help="Find just these: names such as title,price,authors[], or a JSON Schema, an XML file or a template.",
)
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
    fields: str | None,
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

    With --fields the records have just the fields that are named, and the summary says what was taken for each.

    \b
      unrender discover pages/ -o books.csv
      unrender discover pages/ --fields 'title,price,authors[]' --save books.json -o books.csv
      unrender discover other-shop/ --fields books.json -o more-books.csv
    """
    from unrender import api
    from unrender.batch.sources import Sources, is_url

    run.protect([*pages, *filter(None, [list_template, crawler.options["archive"], fields])], save, save_list)
    if fields is not None:
        refuse_options(["labelled_only", "list_template", "save_list"], "cannot be given with --fields")
        return _discover_fields(pages, fields, save, encoding, run, crawler)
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
        return run.write_collection(collection, failed=crawler.failed)
    refuse_options([*crawler.options, "list_template", "save_list"], _FOR_A_CRAWL)
    sources = Sources(pages, encoding)
    template = api.discover(sources.sample(), unlabelled=not labelled_only)
    if not template.model.fields:
        raise _no_field(labelled_only)
    if save:
        template.save(save)
    return run.extract(template, sources)


def _discover_fields(
    pages: tuple[str, ...], fields: str, save: Path | None, encoding: str | None, run: "Run", crawler: Crawler
) -> None:
    from unrender import api
    from unrender.batch.sources import Sources, is_url
    from unrender.crawler.crawl import read_archive
    from unrender.crawler.options import Options
    from unrender.formats.fields import request_of
    from unrender.page import Page

    if len(pages) == 1 and is_url(pages[0]):
        with warnings.catch_warnings(action="ignore"):
            request_of(fields, Page("<html></html>", name=pages[0]))  # a slip in the fields should not cost a crawl
        sources = Sources(crawler.crawl(pages[0]), encoding)
    else:
        refuse_options(crawler.options, _FOR_A_CRAWL)
        is_list = len(pages) == 1 and _is_crawled_list(pages[0])
        sources = Sources(read_archive(Path(pages[0]), Options(), None) if is_list else pages, encoding)
    template = api.discover(sources.sample(), fields=fields)
    say("The fields were matched so:", *aligned((match.field, _in_words(match)) for match in template.matches))
    if not any(match.sample for match in template.matches):
        raise TemplateError(
            "none of the fields was found, so nothing was written: name them as the pages do, "
            "or give an example to `learn`"
        )
    if save:
        template.save(save)
    run.prefer_xml_for(template)
    run.extract(template, sources, failed=crawler.failed)


def _in_words(match: "NameMatch") -> str:
    if not match.sample:
        nearest = ", ".join(f'"{label}"' for label in match.nearest)
        return f"not found; the nearest labels are {nearest}" if nearest else "not found"
    basis = f'"{match.label}"' if match.label else "by its place and kind"
    sample = " ".join(match.sample[: _LONGEST_SAMPLE + 1].split())
    return f"{basis}: {shortened(sample, _LONGEST_SAMPLE)}"


def _is_crawled_list(place: str) -> bool:
    if not place.lower().endswith(".warc.gz"):  # which spares other runs the crawler's imports
        return False
    from unrender.crawler.archive import is_archive_of_list

    return is_archive_of_list(Path(place))


def _no_field(labelled_only: bool) -> TemplateError:
    way_out = "leave out --labelled-only" if labelled_only else "give two or more different pages of one series"
    return TemplateError(f"no field was found, so nothing was written: {way_out}, or give an example to `learn`")
