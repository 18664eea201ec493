"""A template's run over many pages, as convert, discover and extract make it."""

import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

import click

from unrender.api import Template
from unrender.batch.journal import Journal, journal_of
from unrender.batch.run import outcomes, with_first_doubt
from unrender.batch.sources import Sources, refuse_to_overwrite
from unrender.batch.tally import Tally
from unrender.batch.worker import Outcome
from unrender.cli.screen import aligned, counted, progress, say
from unrender.errors import OutputError, PageError
from unrender.files import is_stream
from unrender.formats import Output
from unrender.formats.xml import file_paths, skeleton_from
from unrender.template import file
from unrender.template.extract import extract

_FIELDS_SHOWN = 100


@dataclass
class Run:
    output: Output
    jobs: int | None
    cluster: str | None
    resume: bool
    inputs: Sequence[str | Path] = ()

    def protect(self, inputs: Sequence[str | Path], save: Path | None = None) -> None:
        """Refuse, before any work is done, to write over an input."""
        self.inputs = inputs
        refuse_to_overwrite([self.output.path, save], inputs)
        if save and self.output.path and save.resolve() == self.output.path.resolve():
            raise OutputError(f"{save}: the records and the template need a file each")

    def by_default(self, format: str) -> None:
        self.output = replace(self.output, format=self.output.format or format)

    def __call__(self, template: Template, sources: Sources, failed: int = 0) -> None:
        """Write the pages' records, sum up, and exit. `failed` counts pages that were lost before, in a crawl."""
        model, path, tally = template.model, self.output.path, Tally()
        sources.usual_encoding = model.encoding
        if self.output.format == "xml":
            skeleton_from(model.skeleton)  # a fault in it is better met now than after the last page
        if path is None or is_stream(path):
            with closing(self._results(template, sources, tally)) as results:
                records = (outcome.row() for outcome in results if not outcome.error)
                if first := next(records, None):
                    self.output.write(chain([first], records), model)
        else:
            with journal_of(path, self.output.folder, file.dumps(model), self.resume) as journal:
                self._fill(journal, template, sources, tally)
                if self.output.folder:
                    refuse_to_overwrite(file_paths(journal, path), self.inputs)
                if tally.written:
                    self.output.write(journal, model)
        if not tally.written:
            raise PageError("no page could be read, so nothing was written")
        tally.failed += failed
        say(*_summary(tally, path), *sources.passed_over.lines())
        click.get_current_context().exit(1 if tally.failed or tally.misfits else 0)

    def _fill(self, journal: Journal, template: Template, sources: Sources, tally: Tally) -> None:
        for _ in _reported(journal.outcomes(), tally):
            pass
        done = (outcome.name for outcome in journal.outcomes())
        with closing(self._results(template, sources, tally, done)) as results:
            for outcome in results:
                journal.add(outcome)

    def _results(
        self, template: Template, sources: Sources, tally: Tally, done: Iterable[str] = ()
    ) -> Generator[Outcome, None, None]:
        with closing(outcomes(partial(extract, template.model), sources, self.jobs, self.cluster, done)) as results:
            flowing = self.output.path is None and sys.stdout.isatty()  # the records themselves show progress
            shown = results if flowing else progress(results, sources.count, tally.written + tally.failed)
            yield from _reported(with_first_doubt(shown), tally)


def _reported(results: Iterable[Outcome], tally: Tally) -> Iterator[Outcome]:
    for outcome in results:
        tally.add(outcome)
        if outcome.error:
            say(outcome.error)
        elif not outcome.fits:
            say(f"{outcome.name} does not fit the template")
        yield outcome


def _summary(tally: Tally, path: Path | None) -> list[str]:
    heading = [f"{counted(tally.written, 'page')} written" + (f" to {path}" if path else "")]
    heading += [f"{tally.misfits:,} of them not fitting"] * bool(tally.misfits)
    heading += [f"{tally.failed:,} more failed"] * bool(tally.failed)
    fills = list(tally.fills())
    width = len(f"{max(tally.records.values()):,}")
    rows = []
    for name, filled, total, samples in fills[:_FIELDS_SHOWN]:
        # A share is rounded down, so that 100% means all.
        remark = f"{filled:>{width},}/{total:<{width},} {100 * filled // total:>3}%"
        if sys.stderr.isatty():
            remark += "  " + " | ".join(" ".join(sample[:200].split()) for sample in samples)
        rows.append((name, remark))
    more = [f"  and {len(fills) - _FIELDS_SHOWN:,} more fields"] * (len(fills) > _FIELDS_SHOWN)
    return [", ".join(heading), *aligned(rows), *more]
