import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from unrender.cli.options import FILE, encoding_option, pages_argument
from unrender.cli.screen import say

_LONGEST_STEM = 80


@click.command()
@pages_argument
@click.option(
    "-o",
    "--template",
    type=FILE,
    metavar="T.json",
    help="The template to save, and to reopen if it exists.  [default: named after PAGES]",
)
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@encoding_option
def studio(pages: tuple[str, ...], template: Path | None, port: int, no_browser: bool, encoding: str | None) -> None:
    """Teach by clicking, in the browser, and see every page's record at once.

    Every change is kept in T.studio.json, so the same command takes the work up again.
    """
    import webbrowser
    from threading import Thread

    from unrender.batch.sources import refuse_to_overwrite
    from unrender.studio.server import Studio
    from unrender.studio.session import Session

    template = template or _named_after(pages)
    refuse_to_overwrite([template], pages)
    with Session.opened(pages, template, encoding) as session:
        studio = Studio(session, port)
        say(f"The studio is at {studio.url}", f"It saves to {template}. Stop it with Ctrl+C; your work is kept.")
        if not no_browser:
            Thread(target=webbrowser.open, args=[studio.url], daemon=True).start()
        with suppress(KeyboardInterrupt):
            studio.run()


def _named_after(pages: Sequence[str]) -> Path:
    """shop-pages.json for shop/pages/: the folder's name alone is often the same for every site."""
    places = [Path(re.split(r"[*?[]", page)[0]).absolute() for page in pages]
    shared = Path(os.path.commonpath([place for place in places if place.drive == places[0].drive])).parts
    stem = re.sub(r"\W+", "-", " ".join(shared[-2:])).strip("-")[-_LONGEST_STEM:]
    return Path(f"{stem or 'template'}.json")
