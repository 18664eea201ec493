from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from unrender.cli.options import FILE, encoding_option
from unrender.cli.screen import say

if TYPE_CHECKING:
    from unrender.api import Template
    from unrender.batch.sources import Sources
    from unrender.formats.examples import Example
    from unrender.page import Page

Method = Literal["rules", "cascade"]


def teaching_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--method",
            type=click.Choice(["rules", "cascade"]),
            default="rules",
            help="cascade: the method of Kurabayashi, Shoda and Katsuno alone.",
        ),
        click.option(
            "-f",
            "--field",
            "fields",
            multiple=True,
            metavar="NAME=VALUE",
            help="A value on the first page named, in place of a record file or added to it. Repeat a name for a list.",
        ),
        click.option(
            "-e",
            "--example",
            "examples",
            type=(str, FILE),
            multiple=True,
            metavar="PAGE RECORD",
            help="A page and its record, in XML or JSON. Repeat it to refine the template.",
        ),
    ):
        command = option(command)
    return command


def parted(places: Sequence[str], *, needs_record: bool) -> tuple[list[tuple[str, Path]], Sequence[str]]:
    """PAGE [RECORD] PAGES... as the example that a record makes, if there is one, and the places after it."""
    from unrender.formats.examples import is_record

    # A glob may well name many pages that end in .xml.
    records = [at for at, place in enumerate(places[:4]) if is_record(place)]
    if needs_record and len(records) == 1 and records != [1]:
        raise click.UsageError(f"{places[records[0]]} is a record: give the example page first, then its record")
    if len(places) > 1 and (needs_record or records == [1]):
        if Path(places[1]).is_dir():
            raise click.UsageError(f"{places[1]} is a folder, where the example's record (XML or JSON) belongs")
        return [(places[0], Path(places[1]))], places[2:]
    return [], places[1:]


def read_examples(
    page: str | None, fields: Sequence[str], files: Sequence[tuple[str, Path]], fetch: "Callable[[str], Page]"
) -> "list[Example]":
    """The examples of -f, which are about `page`, and of record files."""
    from unrender.formats.examples import paired_example, read_example

    paired = [paired_example(fetch(page), fields)] if page and fields else []
    return [read_example(fetch(page), record) for page, record in files] + paired


def taught(examples: "Sequence[Example]", siblings: "Sources", method: Method) -> "Template":
    from msgspec.structs import replace

    from unrender.api import Template, learn
    from unrender.formats.examples import records_of

    records, skeleton = records_of(examples)
    pages = [example.page for example in examples]
    others = [other for other in siblings.sample() if all(other.html != page.html for page in pages)]
    template = learn(zip(pages, records, strict=True), others, method=method)
    return Template(replace(template.model, skeleton=skeleton))


@click.command()
@click.argument("pages", nargs=-1, metavar="EXAMPLE.html EXAMPLE.xml [PAGES]...")
@teaching_options
@encoding_option
@click.option("-o", "--output", type=FILE, required=True, metavar="T.json", help="The template file to write.")
def learn(
    pages: tuple[str, ...],
    examples: Sequence[tuple[str, Path]],
    fields: Sequence[str],
    method: Method,
    encoding: str | None,
    output: Path,
) -> None:
    """Learn a template from examples, and save it.

    The example is given as to convert, or with -e. PAGES are other pages of the series, without records. They show
    which of the possible rules hold.

    \b
      unrender learn pages/1.html 1.json pages/ -o books.json
      unrender learn -e pages/1.html 1.json -e pages/7.html 7.json pages/ -o books.json
      unrender learn pages/1.html pages/ -f title="Tide Tables" -o books.json
    """
    from unrender.batch.sources import Sources, one_page, refuse_to_overwrite

    first, rest = parted(pages, needs_record=not (fields or examples))
    if not (pages if fields else first or examples):
        raise click.UsageError("give an example: PAGE RECORD, or PAGE -f NAME=VALUE")
    refuse_to_overwrite([output], [*pages, *(name for pair in examples for name in pair)])
    siblings = Sources(rest if fields or first else pages, encoding)
    template = taught(
        read_examples(pages[0] if fields else None, fields, [*first, *examples], partial(one_page, encoding=encoding)),
        siblings,
        method,
    )
    template.save(output)
    say(f"Saved {output}, with the fields {', '.join(template.model.fields)}")
