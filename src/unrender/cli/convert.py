from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from unrender.cli.learn import Method, read_examples, taught, teaching_options
from unrender.cli.options import run_options, save_option

if TYPE_CHECKING:
    from unrender.cli.running import Run


@click.command()
@click.argument("page", metavar="EXAMPLE.html")
@click.argument("rest", nargs=-1, metavar="EXAMPLE.xml PAGES...")
@teaching_options
@save_option
@run_options
def convert(
    page: str,
    rest: tuple[str, ...],
    examples: Sequence[tuple[str, Path]],
    fields: Sequence[str],
    method: Method,
    save: Path | None,
    run: "Run",
) -> None:
    """Learn from one example, and convert its whole series.

    The example is a page and its record: XML, JSON, or -f options in place of the file. PAGES are files, folders,
    globs, zip, tar and WARC archives, URLs, or - for one page on stdin.

    \b
      unrender convert pages/1.html 1.xml pages/ -o books.xml
      unrender convert pages/1.html pages/ -f title="Tide Tables" -f price=12.50 -o books.csv
    """
    from unrender.batch.sources import Sources

    pages = rest if fields else rest[1:]
    if not pages:
        raise click.UsageError("give the example page, its record (or -f options), and the pages to convert")
    run.protect([page, *rest, *(name for pair in examples for name in pair)], save)
    given = read_examples(page, fields, examples if fields else [(page, Path(rest[0])), *examples])
    sources = Sources(pages)
    template = taught(given, sources, method)
    if save:
        template.save(save)
    run.by_default("xml" if template.model.skeleton else "jsonl")
    run(template, sources)
