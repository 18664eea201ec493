"""Pages for a command that goes on past an unreadable one."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from unrender.cli.screen import progress, say
from unrender.errors import UnrenderError

if TYPE_CHECKING:
    from unrender.page import Page


class ReadablePages:
    """The readable pages of PAGES, in their order. It names the others, and the exit status is to tell of them."""

    def __init__(self, places: Sequence[str], encoding: str | None = None) -> None:
        self._places = places
        self._encoding = encoding
        self.failed = 0

    def __iter__(self) -> "Iterator[Page]":
        from unrender.batch.sources import Sources

        sources = Sources(self._places, self._encoding)
        for source in progress(sources, sources.count):
            try:
                page = source.read().parsed()
            except UnrenderError as error:
                self.failed += 1
                say(str(error))
            else:
                yield page
        if lines := sources.passed_over.lines():
            say(*lines)
