"""Working through many pages in their order, in bounded memory."""

import os
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import chain, islice
from typing import Protocol, TypeVar

from unrender.batch import worker
from unrender.batch.source import Source
from unrender.batch.sources import Sources, SourcesLike, is_url
from unrender.batch.worker import Crew, Outcome, Work, attempt
from unrender.errors import MisfitWarning, OutputError, SkippedPageWarning
from unrender.formats import Row
from unrender.page.encoding import warn_of_encoding
from unrender.template.early import Extractor
from unrender.template.model import Model

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

# A share takes some hundredths of a second: long beside the cost of sending it, short beside a run.
SHARE_PAGES = 256
SHARE_BYTES = 4 * 2**20
_CLUSTER_SCALE = 16  # a Dask task costs milliseconds
# Up to here the work is done sooner than workers would have started.
_SMALL_SHARES = 4
_SMALL_PAGE_BYTES = 2**20


class Pending(Protocol[T_co]):
    def result(self) -> T_co: ...


def records(model: Model, sources: SourcesLike, jobs: int | None, cluster: str | None) -> Iterator[Row]:
    pages = Sources.of(sources)
    pages.usual_encoding = model.encoding
    with closing(outcomes(Extractor(model), pages, jobs, cluster)) as results:
        yield from reported_rows(results)


def reported_rows(results: Iterable[Outcome]) -> Iterator[Row]:
    for outcome in with_first_doubt(results):
        if outcome.error:
            warnings.warn(outcome.error, SkippedPageWarning, stacklevel=3)
            continue
        if not outcome.fits:
            warnings.warn(f"{outcome.name} does not fit the template", MisfitWarning, stacklevel=3)
        yield outcome.row()


def with_first_doubt(results: Iterable[Outcome]) -> Iterator[Outcome]:
    """The outcomes, with a warning for the first whose encoding is in doubt. The rest of a series is alike."""
    has_warned = False
    for outcome in results:
        if outcome.doubt and not has_warned:
            warn_of_encoding(outcome.name, outcome.doubt)
            has_warned = True
        yield outcome


def outcomes(
    work: Work, sources: Sources, jobs: int | None = None, cluster: str | None = None, done: Iterable[str] = ()
) -> Generator[Outcome, None, None]:
    """An outcome for each page, in order. `done` names the first pages, which an earlier run has dealt with."""
    if jobs is not None and jobs < 1:
        raise ValueError("jobs must be at least 1")
    orders = Crew.orders(work, worker.PAGE_SECONDS)
    if cluster:
        from unrender.batch.cluster import connect

        with connect(cluster) as remote:
            yield from remote.outcomes(orders, shares(_after(done, remote.listing(sources)), _CLUSTER_SCALE))
        return
    rest = shares(_after(done, iter(sources)))
    first = list(islice(rest, _SMALL_SHARES + 1))
    if len(first) <= _SMALL_SHARES and all(source.size <= _SMALL_PAGE_BYTES for source in chain(*first)):
        yield from (attempt(work, source) for source in chain(*first))
        return
    jobs = jobs or cores()
    crew, threads = Crew(orders), ThreadPoolExecutor(jobs)
    rest = chain(iter(first), rest)
    del first  # or its pages would stay in memory to the end
    try:
        for share in ahead((threads.submit(crew.do, share) for share in rest), lambda: 2 * jobs + 1):
            yield from share
    finally:
        crew.close()
        threads.shutdown(cancel_futures=True)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ahead(tasks: Iterable[Pending[T]], width: Callable[[], int]) -> Iterator[T]:
    """Results in order, while so many later tasks are under way."""
    waiting: deque[Pending[T]] = deque()
    for task in tasks:
        waiting.append(task)
        while waiting and len(waiting) >= width():
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


def shares(sources: Iterable[Source], scale: int = 1) -> Iterator[list[Source]]:
    share: list[Source] = []
    size = 0
    for source in sources:
        # One process fetches, so that a site's pace is kept however many work.
        fetched = not source.size and is_url(source.name)
        share.append(source.held() if fetched else source)
        size += source.size
        if fetched or size >= scale * SHARE_BYTES or len(share) == scale * SHARE_PAGES:
            yield share
            share, size = [], 0
    if share:
        yield share


def _after(done: Iterable[str], sources: Iterator[Source]) -> Iterator[Source]:
    for name in done:
        if (source := next(sources, None)) is None or source.name != name:
            raise OutputError(
                f"cannot resume: the pages have changed (the earlier run had {name} where this one has"
                f" {source.name if source else 'no page'}); run without --resume to start afresh"
            )
    return sources
