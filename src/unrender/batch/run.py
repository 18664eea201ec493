"""Working through many pages in their order, in bounded memory."""

import os
import warnings
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import chain, islice

from unrender.batch import worker
from unrender.batch.ordering import in_order
from unrender.batch.source import Source
from unrender.batch.sources import Sources, SourcesLike, is_url
from unrender.batch.worker import PageOutcome, Work, WorkerPool, attempt
from unrender.errors import MisfitWarning, OutputError, SkippedPageWarning
from unrender.formats import Row
from unrender.page.encoding import warn_of_encoding
from unrender.template.early.extractor import Extractor
from unrender.template.model import Model

# A chunk takes some hundredths of a second: long beside the cost of sending it, short beside a run.
CHUNK_PAGES = 256
CHUNK_BYTES = 4 * 2**20
_CLUSTER_SCALE = 16  # a Dask task costs milliseconds
# Up to here the work is done sooner than workers would have started.
_FEW_CHUNKS = 4
_SMALL_PAGE_BYTES = 2**20


def records(model: Model, sources: SourcesLike, jobs: int | None, cluster: str | None) -> Iterator[Row]:
    pages = Sources.of(sources)
    pages.usual_encoding = model.encoding
    with closing(outcomes(Extractor(model), pages, jobs, cluster)) as results:
        yield from reported_rows(results)


def reported_rows(results: Iterable[PageOutcome]) -> Iterator[Row]:
    for outcome in with_first_doubt(results):
        if outcome.error:
            warnings.warn(outcome.error, SkippedPageWarning, stacklevel=3)
            continue
        if not outcome.fits:
            warnings.warn(f"{outcome.name} does not fit the template", MisfitWarning, stacklevel=3)
        yield outcome.row()


def with_first_doubt(results: Iterable[PageOutcome]) -> Iterator[PageOutcome]:
    """The outcomes, with a warning for the first whose encoding is in doubt. The rest of a series is alike."""
    has_warned = False
    for outcome in results:
        if outcome.doubt and not has_warned:
            warn_of_encoding(outcome.name, outcome.doubt)
            has_warned = True
        yield outcome


def outcomes(
    work: Work, sources: Sources, jobs: int | None = None, cluster: str | None = None, done: Iterable[str] = ()
) -> Generator[PageOutcome, None, None]:
    """An outcome for each page, in order. `done` names the first pages, which an earlier run has dealt with."""
    if jobs is not None and jobs < 1:
        raise ValueError("jobs must be at least 1")
    job = WorkerPool.job(work, worker.PAGE_SECONDS)
    if cluster:
        from unrender.batch.cluster import connect

        with connect(cluster) as remote:
            yield from remote.outcomes(job, chunks(_after(done, remote.listing(sources)), _CLUSTER_SCALE))
        return
    rest = chunks(_after(done, iter(sources)))
    first = list(islice(rest, _FEW_CHUNKS + 1))
    if len(first) <= _FEW_CHUNKS and all(source.size <= _SMALL_PAGE_BYTES for source in chain(*first)):
        yield from (attempt(work, source) for source in chain(*first))
        return
    jobs = jobs or cores()
    pool, threads = WorkerPool(job), ThreadPoolExecutor(jobs)
    rest = chain(iter(first), rest)
    del first  # or its pages would stay in memory to the end
    try:
        for chunk in in_order((threads.submit(pool.process, chunk) for chunk in rest), lambda: 2 * jobs + 1):
            yield from chunk
    finally:
        pool.close()
        threads.shutdown(cancel_futures=True)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def chunks(sources: Iterable[Source], scale: int = 1) -> Iterator[list[Source]]:
    chunk: list[Source] = []
    size = 0
    for source in sources:
        # One process fetches, so that a site's pace is kept however many work.
        fetched = not source.size and is_url(source.name)
        chunk.append(source.held() if fetched else source)
        size += source.size
        if fetched or size >= scale * CHUNK_BYTES or len(chunk) == scale * CHUNK_PAGES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _after(done: Iterable[str], sources: Iterator[Source]) -> Iterator[Source]:
    for name in done:
        if (source := next(sources, None)) is None or source.name != name:
            raise OutputError(
                f"cannot resume: the pages have changed (the earlier run had {name} where this one has"
                f" {source.name if source else 'no page'}); run without --resume to start afresh"
            )
    return sources
