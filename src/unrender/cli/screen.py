"""Messages and progress. They go to stderr, as stdout is for data."""

import os
import re
import sys
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from time import monotonic
from typing import TypeVar
from unicodedata import east_asian_width

T = TypeVar("T")

_SECONDS_BEFORE_BAR = 1.0
_WIDEST_NAME = 40
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """The text without control characters, with which a page could command the terminal."""
    return _CONTROL.sub("", text)


def say(*lines: str) -> None:
    print(printable("\n".join(lines)), file=sys.stderr, flush=True)


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


def worth_checking(page: str | None) -> list[str]:
    """The closing line that names the page that learning was the least sure of, if there is one."""
    return [f"The page most worth checking is {page}"] if page else []


def aligned(rows: Iterable[tuple[str, str]]) -> list[str]:
    """Names and remarks as two columns, in which Japanese lines up too. On a terminal, cut to its width."""
    rows = list(rows)
    widest = min(max((_width(name) for name, _ in rows), default=0), _WIDEST_NAME)
    lines = [f"  {name}{' ' * (widest - _width(name))}  {remark}" for name, remark in rows]
    if not sys.stderr.isatty():
        return lines
    room = (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 2
    return [line if _width(line) <= room else _cut(line, room) + "…" for line in lines]


def _width(text: str) -> int:
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in text)


def _cut(text: str, room: int) -> str:
    return text[: bisect(list(accumulate(map(_width, text))), room)]


def progress(items: Iterable[T], total: Callable[[], int | None] = lambda: None, done: int = 0) -> Iterator[T]:
    """The items, with a bar on a terminal once they have taken a second. `total` is asked only then."""
    items = iter(items)
    if sys.stderr.isatty():
        began = monotonic()
        for count, item in enumerate(items, done + 1):
            yield item
            if monotonic() - began > _SECONDS_BEFORE_BAR:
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
