"""Something on one page that looks like a name with its value. `judge` tells whether it is."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from unrender.discovery.sheets import Box, Sheet
from unrender.page.text import label_key
from unrender.template.model import Cut, Reading
from unrender.template.pairs import name_of

ENDINGS = ":：】"


class Sign(IntEnum):
    """What says that a text is a name, from weak to strong."""

    PLACE = 0
    """It stands before something else."""
    HEADING = 1
    STYLE = 2
    """It is bold, or on the names' side of a matrix."""
    TAG = 3
    """It is a th, a dt, or of a class such as "label"."""
    COLON = 4


class Way(NamedTuple):
    """From a name's element to its value."""

    xpath: str = ""
    read: Reading = "text"
    cut: Cut | None = None


@dataclass(slots=True, eq=False)
class Sighting:
    sheet: Sheet
    label: Box
    """The name's element or, where it has none, its piece of text."""
    name: str
    lead: str
    """The name as it stands."""
    sign: Sign
    start: int
    end: int
    """The pieces of the value."""
    way: Way
    value: str
    key: str = ""
    sections: tuple[Box, ...] = ()

    def __post_init__(self) -> None:
        self.key = label_key(self.name)

    @property
    def anchor(self) -> Box:
        """The element that a rule finds."""
        return self.label if self.label.tag else self.label.parent

    @staticmethod
    def of(sheet: Sheet, label: Box, lead: str, sign: Sign, run: list[Box], way: Way) -> "Sighting":
        """The pair whose value is these boxes."""
        start, end = run[0].start, run[-1].end
        value = sheet.text(start, end).lstrip(":： ")
        if way.cut:
            value = value.removeprefix(way.cut.starts).removesuffix(way.cut.trim).rstrip()
        return Sighting(sheet, label, name_of(lead), lead, sign, start, end, way, value)
