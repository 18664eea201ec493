"""What every step of discovery works on, and what it hands back."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from unrender.induction.features.place import Places
from unrender.layout import AlignedPage, Layout
from unrender.template.model import Field
from unrender.template.reading.reader import Reader


class Study:
    """Aligned pages, or the aligned records of a list, each with the reader of its page."""

    def __init__(self, layout: Layout, readers: Sequence[Reader]) -> None:
        self.layout = layout
        self.pages = layout.pages
        self.readers = dict(zip(layout.pages, readers, strict=True))
        self.places = {page: Places(page) for page in layout.pages}


def study_of(readers: Sequence[Reader]) -> Study:
    return Study(Layout([reader.view for reader in readers]), readers)


class FoundField(NamedTuple):
    """A field of the template to be."""

    path: tuple[str, ...]
    """Its name, after that of its section if it has one."""
    field: Field
    pieces: Mapping[AlignedPage, range]
    """Where it stands, on some of the pages."""
    offset: int = 0
    """In characters, where several stand in one piece."""

    @property
    def place(self) -> float:
        """From 0 to 1, down the page."""
        places = sorted(pieces.start / max(len(page.view.pieces), 1) for page, pieces in self.pieces.items())
        return places[len(places) // 2] if places else 1.0
