from pathlib import Path
from typing import TYPE_CHECKING

import click

from unrender.cli.options import pages_argument, run_options, save_option

if TYPE_CHECKING:
    from unrender.cli.running import Run


@click.command()
@pages_argument
@click.option("--labelled-only", is_flag=True, help="Keep only the values whose name the page shows.")
@save_option
@run_options
def discover(pages: tuple[str, ...], labelled_only: bool, save: Path | None, run: "Run") -> None:
    """Find the fields of a series with no example, and convert it.

    PAGES are files, folders, globs, zip, tar and WARC archives, or URLs.
    """
    from unrender import api
    from unrender.batch.sources import Sources

    run.protect(pages, save)
    sources = Sources(pages)
    template = api.discover(sources.sample(), unlabelled=not labelled_only)
    if save:
        template.save(save)
    run(template, sources)
