"""Arguments and options that commands share."""

import logging
import os
from collections.abc import Callable, Container
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from unrender.formats import FORMATS, ResultWriter

FILE = click.Path(path_type=Path, readable=False)  # whoever reads the file reports its faults

pages_argument = click.argument("pages", nargs=-1, required=True)
save_option = click.option("--save", type=FILE, metavar="T.json", help="Also save the template.")


def _known_encoding(_: click.Context, __: click.Parameter, label: str | None) -> str | None:
    if label is None:
        return None
    from unrender.page.encoding import encoding_named

    return encoding_named(label, click.BadParameter)


encoding_option = click.option(
    "--encoding", metavar="NAME", callback=_known_encoding, help="That of the input, whatever it declares."
)


def _not_pages(_: click.Context, __: click.Parameter, path: Path) -> Path:
    if os.path.isdir(path) or path.name.lower().endswith((".html", ".htm", ".warc", ".gz", ".zip")):  # noqa: PTH112
        raise click.UsageError(f"{path} is no template; give the template (from `unrender learn`) first, then pages")
    return path


template_argument = click.argument("template", type=FILE, callback=_not_pages)


def output_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds -o, --format and --typed, and hands them to the command as one `output: ResultWriter`."""

    @click.option("-o", "--output", metavar="OUT", help="The file to write; its ending sets the format.")
    @click.option("--format", type=click.Choice(list(FORMATS), case_sensitive=False), help="The format, if not OUT's.")
    @click.option("--typed", is_flag=True, help="Give numbers, dates and booleans instead of their text.")
    @wraps(command)
    def wrapper(output: str | None, format: str | None, typed: bool, **others: Any) -> None:
        command(output=replace(ResultWriter.of(output, format), typed=typed), **others)

    return wrapper


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options of a run over many pages, and hands them to the command as one `run: Run`."""

    @output_options
    @click.option("-j", "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Processes.  [default: one a core]")
    @click.option("--cluster", metavar="ADDRESS", help="Run on the Dask cluster of this scheduler.")
    @click.option("--resume", is_flag=True, help="Finish a run into OUT that was cut short.")
    @wraps(command)
    def wrapper(output: ResultWriter, jobs: int | None, cluster: str | None, resume: bool, **others: Any) -> None:
        from unrender.cli.running import Run

        if resume and not output.path:
            raise click.UsageError("--resume finishes a file: name it with -o")
        if cluster:
            logging.disable(logging.ERROR)  # Dask logs a traceback of each fault, which we put in a sentence
            click.get_current_context().call_on_close(lambda: logging.disable(logging.NOTSET))
        command(run=Run(output, jobs, cluster, resume), **others)

    return wrapper


def refuse_options(names: Container[str], why: str) -> None:
    """An option that would have no effect is a mistake that the user wants to hear of."""
    context = click.get_current_context()
    for option in context.command.params:
        if option.name in names and context.get_parameter_source(option.name) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"{option.opts[-1]} {why}")
