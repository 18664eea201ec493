"""A template's run over many pages, as convert, discover and extract make it."""

import sys
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import click

from unrender.api import Template
from unrender.batch.journal import Journal, journal_of
from unrender.batch.run import outcomes, with_first_doubt
from unrender.batch.sources import Sources, refuse_to_overwrite
from unrender.batch.tally import Tally
from unrender.batch.worker import PageOutcome
from unrender.cli.screen import aligned, counted, progress, say, worth_checking
from unrender.errors import OutputError, PageError
from unrender.files import is_stream
from unrender.formats import ResultWriter
from unrender.formats.xml import file_paths, skeleton_from
from unrender.template import file
from unrender.template.early.extractor import Extractor
from unrender.template.model import Model

if TYPE_CHECKING:
    from unrender.batch.collection import Collection

_FIELDS_SHOWN = 100
_LONGEST_SAMPLE = 200
_Results: TypeAlias = Callable[[Iterable[str]], Generator[PageOutcome, None, None]]
"""Gives the outcomes that follow those of the named pages."""


@dataclass
class Run:
    output: ResultWriter
    jobs: int | None
    cluster: str | None
    resume: bool
    inputs: Sequence[str | Path] = ()

    def protect(self, inputs: Sequence[str | Path], *saves: Path | None) -> None:
        """Refuse, before any work is done, to write over an input."""
        self.inputs = inputs
        outputs = [path for path in (self.output.path, *saves) if path]
        refuse_to_overwrite(outputs, inputs)
        if len({path.resolve() for path in outputs}) < len(outputs):
            raise OutputError(f"{outputs[-1]}: the records and the template need a file each")

    def prefer_xml_for(self, template: Template) -> None:
        """Where the user has chosen no format, a template that was given in XML is answered in XML."""
        if template.model.skeleton and not self.output.format:
            self.output = replace(self.output, format="xml")

    def extract(self, template: Template, sources: Sources, failed: int = 0) -> None:
        """Write the pages' records, sum up, and exit. `failed` counts pages that were lost before, in a crawl."""
        model = template.model
        sources.usual_encoding = model.encoding
        results = partial(outcomes, Extractor(model), sources, self.jobs, self.cluster)
        tally = self._write(model, results, sources.count)
        self._end(tally, failed, [*sources.passed_over.lines(), *worth_checking(template.least_sure)])

    def write_collection(self, collection: "Collection", failed: int) -> None:
        """Write a crawl's rows, sum up, and exit. A run that resumes makes them all afresh from the archive."""
        tally = replace(self, resume=False)._write(collection.detail, lambda _: collection.outcomes(), collection.count)
        self._end(tally, failed)

    def _write(self, model: Model, results: _Results, count: Callable[[], int | None]) -> Tally:
        path, tally = self.output.path, Tally()
        if self.output.format == "xml":
            skeleton_from(model.skeleton)  # a fault in it is better met now than after the last page
        if path is None or is_stream(path):
            with closing(self._shown(results(()), count, tally)) as shown:
                records = (outcome.row() for outcome in shown if not outcome.error)
                if first := next(records, None):
                    self.output.write(chain([first], records), model)
        else:
            with journal_of(path, self.output.folder, file.dumps(model), self.resume) as journal:
                self._fill(journal, results, count, tally)
                if self.output.folder:
                    refuse_to_overwrite(file_paths(journal, path), self.inputs)
                if tally.written:
                    self.output.write(journal, model)
        return tally

    def _end(self, tally: Tally, failed: int, remarks: Sequence[str] = ()) -> None:
        if not tally.written:
            raise PageError("no page could be read, so nothing was written")
        tally.failed += failed
        say(*_summary(tally, self.output.path), *remarks)
        click.get_current_context().exit(1 if tally.failed or tally.misfits else 0)

    def _fill(self, journal: Journal, results: _Results, count: Callable[[], int | None], tally: Tally) -> None:
        """Count what an earlier run has left in the journal, and add the rest."""
        for outcome in journal.outcomes():
            _report(outcome, tally)
        done = (outcome.name for outcome in journal.outcomes())
        with closing(self._shown(results(done), count, tally)) as shown:
            for outcome in shown:
                journal.add(outcome)

    def _shown(
        self, results: Generator[PageOutcome, None, None], count: Callable[[], int | None], tally: Tally
    ) -> Generator[PageOutcome, None, None]:
        with closing(results):
            prints_records = self.output.path is None and sys.stdout.isatty()  # which is progress enough
            shown = results if prints_records else progress(results, count, tally.written + tally.failed)
            for outcome in with_first_doubt(shown):
                _report(outcome, tally)
                yield outcome


def _report(outcome: PageOutcome, tally: Tally) -> None:
    tally.add(outcome)
    if outcome.error:
        say(outcome.error)
    elif not outcome.fits:
        say(f"{outcome.name} does not fit the template")


def _summary(tally: Tally, path: Path | None) -> list[str]:
    heading = [f"{counted(tally.written, 'page')} written" + (f" to {path}" if path else "")]
    if tally.misfits:
        heading.append(f"{tally.misfits:,} of them not fitting")
    if tally.failed:
        heading.append(f"{tally.failed:,} more failed")
    fills = list(tally.fills())
    width = len(f"{max(tally.records.values()):,}")
    rows = []
    for name, filled, total, samples in fills[:_FIELDS_SHOWN]:
        # A share is rounded down, so that 100% means all.
        remark = f"{filled:>{width},}/{total:<{width},} {100 * filled // total:>3}%"
        if sys.stderr.isatty():
            remark += "  " + " | ".join(" ".join(sample[:_LONGEST_SAMPLE].split()) for sample in samples)
        rows.append((name, remark))
    lines = [", ".join(heading), *aligned(rows)]
    if len(fills) > _FIELDS_SHOWN:
        lines.append(f"  and {len(fills) - _FIELDS_SHOWN:,} more fields")
    return lines
