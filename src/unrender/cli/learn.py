from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

import click

from unrender.cli.options import FILE, encoding_option, template_argument
from unrender.cli.screen import say, worth_checking

if TYPE_CHECKING:
    from unrender.batch.sources import Sources
    from unrender.formats.examples import WrittenExample
    from unrender.page import Page
    from unrender.template.model import Field

Method: TypeAlias = Literal["rules", "cascade"]

_PLACES_LOOKED_AT = 4
"""For a record file that stands in the wrong place."""


def example_options(command: Callable[..., None]) -> Callable[..., None]:
    fields = click.option(
        "-f",
        "--field",
        "fields",
        multiple=True,
        metavar="NAME=VALUE",
        help="A value on the first page named, in place of a record file or added to it. Repeat a name for a list.",
    )
    examples = click.option(
        "-e",
        "--example",
        "examples",
        type=(str, FILE),
        multiple=True,
        metavar="PAGE RECORD",
        help="A page and its record, in XML, JSON, CSV or xlsx. Repeat it for further examples.",
    )
    return examples(fields(command))


def teaching_options(command: Callable[..., None]) -> Callable[..., None]:
    method = click.option(
        "--method",
        type=click.Choice(["rules", "cascade"]),
        default="rules",
        help="cascade: the method of Kurabayashi, Shoda and Katsuno alone.",
    )
    return example_options(method(command))


def starts_with_table(places: Sequence[str]) -> bool:
    """Whether a table that names its pages stands in place of the example's page and record."""
    from unrender.formats.table_examples import is_table

    return any(map(is_table, places[:1]))


def split_example(places: Sequence[str], *, needs_record: bool) -> tuple[list[tuple[str, Path]], Sequence[str]]:
    """PAGE [RECORD] PAGES... as the example that a record makes, if there is one, and the places after it."""
    from unrender.formats.examples import is_record

    if starts_with_table(places):
        return [("", Path(places[0]))], places[1:]
    # A glob may well name many pages that end in .xml.
    records = [at for at, place in enumerate(places[:_PLACES_LOOKED_AT]) if is_record(place)]
    if needs_record and len(records) == 1 and records != [1]:
        raise click.UsageError(f"{places[records[0]]} is a record: give the example page first, then its record")
    if len(places) > 1 and (needs_record or records == [1]):
        if Path(places[1]).is_dir():
            raise click.UsageError(
                f"{places[1]} is a folder, where the example's record (XML, JSON, CSV or xlsx) belongs"
            )
        return [(places[0], Path(places[1]))], places[2:]
    return [], places[1:]


def read_examples(
    page: str | None,
    fields: Sequence[str],
    files: Sequence[tuple[str, Path]],
    fetch: "Callable[[str], Page]",
    siblings: "Sources",
    known: "Mapping[str, Field]",
) -> "list[WrittenExample]":
    """The examples of -f, which are about `page`, and of record files. `known` are a corrected template's fields."""
    from unrender.batch.examples import examples_in
    from unrender.formats.examples import paired_example

    if page and fields and starts_with_table([page]):
        raise click.UsageError(f"-f gives a value of a page, and {page} is a table; add a column to it instead")
    paired = [paired_example(fetch(page), fields)] if page and fields else []
    examples = []
    for place, record in files:
        examples += examples_in(record, fetch(place) if place else None, siblings, known)
    return examples + paired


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

    The example is given as to convert, or with -e. Or give a corrected CSV or xlsx output, whose rows name their pages.
    PAGES are other pages of the series, without records. They show which of the possible rules hold.

    \b
      unrender learn pages/1.html 1.json pages/ -o books.json
      unrender learn -e pages/1.html 1.json -e pages/7.html 7.json pages/ -o books.json
      unrender learn corrected.csv pages/ -o books.json
      unrender learn pages/1.html pages/ -f title="Tide Tables" -o books.json
    """
    from unrender import api

    given, siblings = _given(pages, examples, fields, encoding, output, {})
    template = api.learn(given, siblings.sample(), method=method)
    template.save(output)
    say(f"Saved {output}, with the fields {', '.join(template.model.fields)}", *worth_checking(template.least_sure))


@click.command()
@template_argument
@click.argument("pages", nargs=-1, metavar="EXAMPLE.html EXAMPLE.xml [PAGES]...")
@example_options
@encoding_option
@click.option(
    "-o", "--output", type=FILE, required=True, metavar="NEW.json", help="The new template. It may be the old."
)
def refine(
    template: Path,
    pages: tuple[str, ...],
    examples: Sequence[tuple[str, Path]],
    fields: Sequence[str],
    encoding: str | None,
    output: Path,
) -> None:
    """Correct a template, or add fields to it, by a further example.

    The example is given as to learn, and need only have the fields that are wrong or new. The others keep their rules.

    \b
      unrender refine books.json pages/7.html pages/ -f price=9.50 -o books.json
      unrender refine books.json corrected.xlsx pages/ -o books.json
    """
    from unrender.api import load
    from unrender.trust.changes import changes

    old = load(template)
    given, siblings = _given(pages, examples, fields, encoding, output, old.model.fields)
    new = old.refine(given, siblings.sample())
    new.save(output)
    changed = [change for change in changes(old.model, new.model) if change.old != change.new]
    for change in changed:
        say(f"{change.field}:", f"    was {change.old}", f"    now {change.new}")
    say(f"Saved {output}" + ("" if changed else "; no rule has changed"), *worth_checking(new.least_sure))


def _given(
    pages: Sequence[str],
    examples: Sequence[tuple[str, Path]],
    fields: Sequence[str],
    encoding: str | None,
    output: Path,
    known: "Mapping[str, Field]",
) -> "tuple[list[WrittenExample], Sources]":
    """The examples and the other pages that a command line names."""
    from unrender.batch.sources import Sources, one_page, refuse_to_overwrite

    first, rest = split_example(pages, needs_record=not (fields or examples))
    if not (pages if fields else first or examples):
        raise click.UsageError("give an example: PAGE RECORD, or PAGE -f NAME=VALUE")
    refuse_to_overwrite([output], [*pages, *(name for pair in examples for name in pair)])
    fetch = partial(one_page, encoding=encoding)
    siblings = Sources(rest if fields or first else pages, encoding)
    return read_examples(pages[0] if fields else None, fields, [*first, *examples], fetch, siblings, known), siblings
