"""What a run came to: how many pages failed, and how often each field was filled."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from unrender.batch.worker import PageOutcome
from unrender.formats import Row
from unrender.formats.table import cell_text

_SAMPLES = 3
_MAX_FIELDS = 10_000  # open fields take their names from the pages, which could bring new ones for ever


@dataclass
class _FieldTally:
    within: str
    """The list whose records hold the field; empty for a field of the page."""
    filled: int = 0
    samples: list[str] = field(default_factory=list)


class Tally:
    def __init__(self) -> None:
        self.failed = 0
        self.misfits = 0
        self.records: Counter[str] = Counter()
        """How many records each list has had; under "", how many pages."""
        self.fields: dict[str, _FieldTally] = {}

    @property
    def written(self) -> int:
        return self.records[""]

    def add(self, outcome: PageOutcome) -> None:
        if outcome.error:
            self.failed += 1
            return
        self.misfits += not outcome.fits
        self.records[""] += 1
        self._count(outcome.record, "", "")

    def _count(self, record: Row, prefix: str, within: str) -> None:
        for key, value in record.items():
            name = prefix + key
            if type(value) is dict:
                self._count(value, name + ".", within)
                continue
            if (fill := self.fields.get(name)) is None:
                if len(self.fields) == _MAX_FIELDS:
                    continue
                fill = self.fields[name] = _FieldTally(within)
            if not value:
                continue
            fill.filled += 1
            if type(value) is list and type(value[0]) is dict:
                self.records[name] += len(value)
                for item in value:
                    self._count(item, name + ".", name)
            elif len(fill.samples) < _SAMPLES:
                sample = cell_text(value)
                if sample not in fill.samples:
                    fill.samples.append(sample)

    def fills(self) -> Iterator[tuple[str, int, int, list[str]]]:
        """Each field's name, how often it was filled, how often it could have been, and some of its values."""
        for name, fill in self.fields.items():
            yield name, fill.filled, self.records[fill.within], fill.samples
