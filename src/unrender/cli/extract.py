from pathlib import Path
from typing import TYPE_CHECKING

import click

from unrender.cli.options import encoding_option, pages_argument, run_options, template_argument

if TYPE_CHECKING:
    from unrender.cli.running import Run


@click.command()
@template_argument
@pages_argument
@encoding_option
@run_options
def extract(template: Path, pages: tuple[str, ...], encoding: str | None, run: "Run") -> None:
    """Turn pages into records with a saved template.

    PAGES are files, folders, globs, zip, tar and WARC archives, URLs, or - for one page on stdin.
    """
    from unrender.api import load
    from unrender.batch.sources import Sources

    run.protect([template, *pages])
    run(load(template), Sources(pages, encoding))
