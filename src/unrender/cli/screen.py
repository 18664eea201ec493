"""Messages and progress. They go to stderr, as stdout is for data."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from time import monotonic
from typing import TypeVar
from unicodedata import east_asian_width

T = TypeVar("T")

_PATIENCE = 1.0
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(*lines: str) -> None:
    """Print messages. Control characters, with which a page could command the terminal, are left out."""
    print(_CONTROL.sub("", "\n".join(lines)), file=sys.stderr, flush=True)


def aligned(rows: Iterable[tuple[str, str]]) -> list[str]:
    """Names and remarks as two columns, in which Japanese lines up too."""
    widths = [(sum(1 + (east_asian_width(c) in "WF") for c in name), name, remark) for name, remark in rows]
    widest = max((width for width, _, _ in widths), default=0)
    return [f"  {name}{' ' * (widest - width)}  {remark}" for width, name, remark in widths]


def progress(items: Iterable[T], total: Callable[[], int | None] = lambda: None, done: int = 0) -> Iterator[T]:
    """The items, with a bar on a terminal once they have taken a second. `total` is asked only then."""
    items = iter(items)
    if sys.stderr.isatty():
        began = monotonic()
        for count, item in enumerate(items, done + 1):
            yield item
            if monotonic() - began > _PATIENCE:
                yield from _with_bar(items, total, count)
    yield from items


def _with_bar(items: Iterator[T], total: Callable[[], int | None], done: int) -> Iterator[T]:
    from threading import Thread

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), "pages", TimeElapsedColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None, completed=done)
        Thread(target=lambda: bar.update(task, total=total()), daemon=True).start()
        for item in items:
            yield item
            bar.advance(task)
