import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from unrender.cli.options import FILE
from unrender.cli.screen import say
from unrender.crawler import DELAY, DEPTH, MAX_PAGES, TIMEOUT

if TYPE_CHECKING:
    from unrender.crawler.crawl import Visit
    from unrender.page import Page


@dataclass
class Crawler:
    """`unrender.crawl` with the user's options, telling of each page as it comes."""

    options: dict[str, Any]
    scratch: Path
    outcomes: Counter[str] = field(default_factory=Counter)

    def __call__(self, url: str, **overrides: Any) -> "list[Page]":
        from unrender import api
        from unrender.crawler.addresses import resolve, site

        if self.outcomes:
            time.sleep(self.options["delay"])
        # The crawls of one command share an archive for each site, so that they fetch no page twice.
        archive = self.scratch / f"{hash(site(resolve(url) or ''))}.warc.gz"
        pages = api.crawl(url, **{"archive": archive, **self.options, **overrides}, progress=self._tell)
        say(f"Found {len(pages):,} page{'s' * (len(pages) > 1)} of the template of {pages[0].name}")
        if len(pages) == 1 and overrides.get("listed", self.options["listed"]) is None:
            say("If that page is a list and you want the pages that it links to, add --listed.")
        return pages

    def _tell(self, visit: "Visit") -> None:
        self.outcomes[visit.outcome] += 1
        if visit.outcome != "failed":  # which has been warned of
            say(f"{visit.outcome:<8}{visit.note or visit.url}")


def _headers(_context: click.Context, _option: click.Parameter, lines: tuple[str, ...]) -> dict[str, str]:
    if not all(":" in line for line in lines):
        raise click.BadParameter('write it as "Name: value"')
    return {name.strip(): value for name, _, value in (line.partition(":") for line in lines)}


_SHOWN: dict[str, Any] = {"show_default": True}
_OPTIONS = {
    "depth": click.option("--depth", default=DEPTH, help="Links to follow from the start.", **_SHOWN),
    "max_pages": click.option("--max-pages", default=MAX_PAGES, help="Pages to fetch.", **_SHOWN),
    "delay": click.option("--delay", default=DELAY, help="Seconds between requests.", **_SHOWN),
    "timeout": click.option("--timeout", default=TIMEOUT, help="Seconds for a whole answer.", **_SHOWN),
    "headers": click.option(
        "-H",
        "--header",
        "headers",
        multiple=True,
        callback=_headers,
        metavar='"NAME: VALUE"',
        help="A header, such as a cookie, for the start site alone.",
    ),
    "render": click.option("--render", is_flag=True, help="Run each page's JavaScript in Chromium."),
    "listed": click.option(
        "--listed/--same",
        default=None,
        help="Want the pages that the start page lists, or pages like it. By default the page decides.",
    ),
}


def crawl_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options of a crawl, and hands them to the command as one `crawler: Crawler`."""

    @wraps(command)
    def wrapper(**given: Any) -> None:
        with TemporaryDirectory() as scratch:
            crawler = Crawler({name: given.pop(name) for name in _OPTIONS}, Path(scratch))
            command(crawler=crawler, **given)

    decorated: Callable[..., None] = wrapper
    for option in reversed(_OPTIONS.values()):
        decorated = option(decorated)
    return decorated


@click.command()
@click.argument("url")
@click.option("-o", "--output", type=FILE, required=True, metavar="SITE.warc.gz", help="The archive to write.")
@crawl_options
def crawl(url: str, output: Path, crawler: Crawler) -> None:
    """Fetch the pages of one template from a site, into a WARC archive.

    URL is one of the pages, or a list of them. The crawl obeys robots.txt and stays on the site. Run it again to go on
    after an interruption, or with a higher --max-pages: what the archive holds is not fetched again.
    """
    crawler(url, archive=output)
    click.get_current_context().exit(1 if crawler.outcomes["failed"] else 0)
