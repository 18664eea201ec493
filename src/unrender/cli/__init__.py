"""The command line. A command is one library call, and imports what is heavy only when it runs."""

import errno
import io
import os
import sys
import warnings
from importlib import import_module
from typing import Any

import click

from unrender.cli.screen import say
from unrender.errors import UnrenderError

# Each command is the function of its name in a module of this package.
COMMANDS = {
    "convert": "convert",
    "learn": "learn",
    "refine": "learn",
    "discover": "discover",
    "extract": "extract",
    "explain": "trust",
    "check": "trust",
    "repair": "trust",
    "export": "trust",
    "query": "query",
    "crawl": "crawl",
    "similar": "series",
    "cluster": "series",
    "studio": "studio",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{COMMANDS[cmd_name]}"), cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            for near in get_close_matches(args[0].lower(), COMMANDS, 1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {near!r}?")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        for stream in sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: say(f"Warning: {message}")
                return super().invoke(ctx)
        except UnrenderError as error:
            say(f"Error: {error}", *getattr(error, "__notes__", ()))
            ctx.exit(2)
        except KeyboardInterrupt as error:
            say("Interrupted.", *getattr(error, "__notes__", ()))
            ctx.exit(130)
        except BrokenPipeError:
            ctx.exit(0)  # the reader has seen enough

    def main(self, *args: Any, **options: Any) -> Any:
        try:
            return super().main(*args, **options)
        except OSError as error:  # files are written under `writing`, so a disk that is full here is stdout's
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            say(f"Error: stdout: cannot write: {error.strerror}")
            sys.exit(2)
        finally:
            _drop_unwritable_output()


def _drop_unwritable_output() -> None:
    """Python would complain at exit about what a full disk or a closed pipe did not take."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="unrender")
def main() -> None:
    """Turn a site's template-generated pages into records, from one worked example or none.

    Exit status: 0, all is well; 1, some pages failed and the rest were written; 2, nothing could be done.
    """
