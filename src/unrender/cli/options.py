"""Arguments and options that commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from unrender.formats import FORMATS, Output

FILE = click.Path(path_type=Path, readable=False)  # whoever reads the file reports its faults

pages_argument = click.argument("pages", nargs=-1, required=True)
template_argument = click.argument("template", type=FILE)
save_option = click.option("--save", type=FILE, metavar="T.json", help="Also save the template.")


def output_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds -o and --format, and hands them to the command as one `output: Output`."""

    @click.option("-o", "--output", metavar="OUT", help="The file to write; its ending sets the format.")
    @click.option("--format", type=click.Choice(list(FORMATS), case_sensitive=False), help="The format, if not OUT's.")
    @wraps(command)
    def wrapper(output: str | None, format: str | None, **others: Any) -> None:
        command(output=Output.of(output, format), **others)

    return wrapper
