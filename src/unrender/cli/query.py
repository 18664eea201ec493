import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from unrender.cli.options import FILE, encoding_option, output_options
from unrender.cli.screen import aligned, counted, printable, say
from unrender.formats import ResultWriter
from unrender.formats.table import cell_text

if TYPE_CHECKING:
    from unrender.querying.run import Answer

_ROWS_SHOWN = 500
_COLUMNS_SHOWN = 5


@click.command()
@click.argument("records", nargs=-1, required=True)
@click.option("-w", "--where", metavar="CONDITION", help="Such as 'screen >= 17in and price <= 20万円'.")
@click.option("--select", metavar="FIELDS", help="The fields to give, with commas.  [default: all]")
@click.option("--sort", metavar="FIELDS", help="The fields to sort by, with commas; 'price desc' sorts downward.")
@click.option("--limit", type=click.IntRange(0), metavar="N", help="Give the first N rows.")
@click.option("--sql", metavar="SELECT", help="Run this over the typed table `records`.")
@click.option("--fields", type=FILE, metavar="F.json", help="Align the sites' fields as this file says.")
@click.option("--save-fields", type=FILE, metavar="F.json", help="Save how all the fields align, to edit.")
@encoding_option
@output_options
def query(
    records: tuple[str, ...],
    where: str | None,
    select: str | None,
    sort: str | None,
    limit: int | None,
    sql: str | None,
    fields: Path | None,
    save_fields: Path | None,
    encoding: str | None,
    output: ResultWriter,
) -> None:
    """Ask one question of the records of several sites.

    RECORDS are JSON Lines, JSON, XML or CSV files, one for each site; - is stdin. A condition has
    = != < <= > >= contains, is null, and, or, not and brackets. Units are converted; currencies never are.
    """
    from glob import glob

    from unrender import api
    from unrender.batch.sources import refuse_to_overwrite

    files: list[str] = []
    for given in records:  # Windows leaves patterns to the program
        files += [given] if Path(given).exists() else sorted(glob(given)) or [given]  # noqa: PTH207
    refuse_to_overwrite([output.path, save_fields], files)
    refuse_to_overwrite([output.path], [fields] if fields else [])
    answer = api.query(
        files, where, select=select or (), sort=sort or (), limit=limit, sql=sql, fields=fields, encoding=encoding
    )
    if save_fields:
        answer.save_fields(save_fields)
    if len(files) > 1:
        shown = [name for name in answer.asked if name in answer.fields]
        shown = shown or [name for name, sites in answer.fields.items() if len(sites) > 1]
        if lines := aligned(place for name in shown for place in _places(name, answer.fields[name])):
            say("Fields:", *lines)
    if output.path or output.format or not sys.stdout.isatty():
        output.write(answer)
    else:
        _show(api.typed(answer) if output.typed else answer, _columns(answer, chosen=bool(select or sql)))
    say(counted(len(answer), "row") + (f" written to {output.path}" if output.path else ""))


def _places(field: str, sites: dict[str, str | list[str]]) -> Iterator[tuple[str, str]]:
    for at, (site, names) in enumerate(sites.items()):
        yield "" if at else field, f"{site}: {names if isinstance(names, str) else ' or '.join(names)}"


def _columns(answer: "Answer", *, chosen: bool) -> list[str]:
    """A terminal has room for few columns: where a row is from, what was asked, and the first others."""
    names = list(dict.fromkeys(name for row in answer[:_ROWS_SHOWN] for name in row))
    if chosen:
        return names
    asked = [name for name in names if name.startswith("_") or name in answer.asked]
    others = [name for name in names if name not in asked][: max(1, _COLUMNS_SHOWN - len(asked))]
    return [name for name in names if name in asked or name in others]


def _show(rows: list[dict[str, Any]], columns: list[str]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    def cell(row: dict[str, Any], name: str) -> Text:
        """A typed value has its unit beside it, or gives way to the text that it could not hold."""
        value = row.get(name)
        text, unit = (None if beside in columns else row.get(beside) for beside in (f"{name}_text", f"{name}_unit"))
        items = cell_text(text or value)
        return Text(printable(f"{items} {unit}" if unit and not text else items))

    headers = (Column(Text(printable(name)), overflow="fold") for name in columns)
    table = Table(*headers, box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows[:_ROWS_SHOWN]:
        table.add_row(*(cell(row, name) for name in columns))
    if rows:
        Console().print(table)
    if len(rows) > _ROWS_SHOWN:
        say(f"The first {_ROWS_SHOWN} rows are shown; -o or a pipe gets them all.")
