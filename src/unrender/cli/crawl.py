import shutil
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from unrender.cli.options import FILE
from unrender.cli.screen import counted, say
from unrender.crawler import DELAY, DEPTH, MAX_LIST_PAGES, MAX_PAGES, TIMEOUT
from unrender.errors import UnrenderError

if TYPE_CHECKING:
    from unrender.batch.collection import Collection
    from unrender.cli.running import Run
    from unrender.crawler.crawl import CrawlResult
    from unrender.crawler.options import Visit


@dataclass
class Crawler:
    """The library's crawls with the user's options, telling of each page as it comes."""

    options: dict[str, Any]
    scratch: Path
    """A folder for the archives, where the user names none."""
    resume: bool = False
    outcomes: Counter[str] = field(default_factory=Counter)
    is_cut: bool = False
    _began: float = 0.0

    @property
    def failed(self) -> int:
        return self.outcomes["failed"]

    def crawl(self, url: str, **overrides: Any) -> "CrawlResult":
        from unrender.crawler.crawl import crawl
        from unrender.crawler.options import Options

        options = self._begin(url) | overrides
        return self._sum_up(crawl(url, Options(**options)), options)

    def collect(self, start: str, **given: Any) -> "Collection":
        from unrender import api

        options = self._begin(start)
        collection = api.collect(start, **options, **given)
        self._sum_up(collection.found, options)
        return collection

    def _begin(self, start: str) -> dict[str, Any]:
        """Get ready for a crawl, and give its options."""
        from unrender.crawler.addresses import resolve, site
        from unrender.files import writing

        options = self.options | {"progress": self._tell}
        if self._began:
            time.sleep(self.options["delay"])
        elif not self.resume:
            shutil.rmtree(self.scratch, ignore_errors=True)
        self._began = self._began or time.monotonic()
        if not options.get("archive") and (url := resolve(start)):
            with writing(self.scratch):
                self.scratch.mkdir(0o700, parents=True, exist_ok=True)  # its pages may be from behind a login
            # The crawls of one command share an archive for each site, so that they fetch no page twice.
            options["archive"] = self.scratch / f"{zlib.crc32(site(url).encode()):08x}.warc.gz"
        return options

    def _sum_up(self, found: "CrawlResult", options: dict[str, Any]) -> "CrawlResult":
        self.is_cut |= found.is_cut
        if found.entries:
            items = sum(map(len, found.entries.values()))
            say(f"Found {counted(items, 'item')} on {counted(len(found.entries), 'page')} of the list")
        else:
            say(f"Found {counted(len(found.urls), 'page')} of the template of {found.urls[0]}")
            if len(found.urls) == 1 and options["listed"] is None:
                say("If that page is a list and you want the pages that it links to, add --listed.")
        return found

    def _tell(self, visit: "Visit") -> None:
        self.outcomes[visit.outcome] += 1
        if visit.outcome == "skipped":
            say(f"{visit.outcome:<8}{visit.note}")
        elif visit.outcome != "failed":  # which has been warned of
            say(f"{visit.outcome:<8}{visit.url}  ({self._estimate(visit.remaining)})")

    def _estimate(self, remaining: int) -> str:
        done = self.outcomes.total() - self.outcomes["skipped"]
        # Pages from the archive take no time, so the delay is the least that the others will take.
        pace = max((time.monotonic() - self._began) / done, self.options["delay"])
        minutes = round(remaining * pace / 60)
        return f"{done:,} of about {done + remaining:,}" + (f", {minutes:,} min left" if minutes else "")

    @contextmanager
    def keeping_pages(self) -> Iterator[None]:
        """The archives stay for --resume until the job is whole, or has turned out not to be one."""
        is_unfinished = True
        try:
            yield
        except click.exceptions.Exit:
            is_unfinished = self.is_cut or bool(self.failed)
            raise
        except (UnrenderError, click.UsageError):
            is_unfinished = self.resume or self.outcomes["wanted"] > 1  # more than the start page is worth keeping
            raise
        finally:
            if self._began and is_unfinished and any(self.scratch.glob("*")):
                say(f"The pages fetched so far are kept in {self.scratch}. Add --resume to go on from them.")
            elif self._began:
                shutil.rmtree(self.scratch, ignore_errors=True)


def _headers(_context: click.Context, _option: click.Parameter, lines: tuple[str, ...]) -> dict[str, str]:
    if not all(":" in line for line in lines):
        raise click.BadParameter('write it as "Name: value"')
    values: defaultdict[str, list[str]] = defaultdict(list)
    for name, _, value in (line.partition(":") for line in lines):
        values[name.strip().title()].append(value.strip())
    # Cookies add up. Of any other header, the last one counts.
    return {name: "; ".join(each) if name == "Cookie" else each[-1] for name, each in values.items()}


_SHOWN: dict[str, Any] = {"show_default": True}
_PATTERNS: dict[str, Any] = {"multiple": True, "metavar": "PATTERN"}
_OPTIONS = {
    "depth": click.option("--depth", default=DEPTH, help="Links to follow from the start.", **_SHOWN),
    "max_pages": click.option(
        "--max-pages", type=int, help=f"Pages to fetch.  [default: {MAX_LIST_PAGES:,} for a list, else {MAX_PAGES}]"
    ),
    "include": click.option(
        "--include", help="Want only pages whose address has this. * is any text, and $ the end.", **_PATTERNS
    ),
    "exclude": click.option("--exclude", help="Never ask for an address that has this.", **_PATTERNS),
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

archive_option = click.option(
    "--archive", type=FILE, metavar="SITE.warc.gz", help="Keep the crawl's pages here, and take those that are there."
)
list_option = click.option(
    "--list-template", type=FILE, metavar="LIST.json", help="The template that reads the list's items and their cells."
)


def crawl_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options of a crawl, and hands them, with --archive, to the command as one `crawler: Crawler`."""

    @wraps(command)
    def wrapper(**given: Any) -> None:
        from unrender.files import is_stream

        options = {name: given.pop(name) for name in (*_OPTIONS, "archive") if name in given}
        run: Run | None = given.get("run")
        if run and run.output.path and not is_stream(run.output.path):
            output = run.output.path.resolve()
            crawler = Crawler(options, output.with_name(f".{output.name}.crawl"), run.resume)
            with crawler.keeping_pages():
                command(crawler=crawler, **given)
        else:
            with TemporaryDirectory() as scratch:
                command(crawler=Crawler(options, Path(scratch) / "crawl"), **given)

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

    URL is one of the pages, a list of them, or the site's home page. The crawl obeys robots.txt and stays on the site.
    Run it again to go on after an interruption, or with a higher --max-pages: no page is fetched twice.
    """
    crawler.options["archive"] = output
    crawler.crawl(url)
    click.get_current_context().exit(1 if crawler.failed else 0)
