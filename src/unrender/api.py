"""The library's verbs. Each joins parts that know nothing of one another."""

import json
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from msgspec.structs import replace

from unrender import crawler
from unrender.errors import ExampleError, MisfitWarning, OutputError, TemplateError
from unrender.files import read_text, write_whole
from unrender.heap import uncollected
from unrender.page import Page, PageLike
from unrender.page.encoding import warn_of_encoding
from unrender.page.series_encoding import series_encoding
from unrender.page.source import is_place
from unrender.template import file
from unrender.template.early.extractor import Extractor
from unrender.template.extract import prepared
from unrender.template.model import Field, Model

if TYPE_CHECKING:
    from unrender.batch.collection import Collection
    from unrender.batch.sources import Sources, SourcesLike
    from unrender.crawler.options import Visit
    from unrender.formats.examples import WrittenExample
    from unrender.formats.fields import FieldsLike
    from unrender.querying.alignment import FieldMapping
    from unrender.querying.run import Answer
    from unrender.querying.sites import SitesLike
    from unrender.series import Similarity
    from unrender.tasks.names.matches import NameMatch
    from unrender.trust.check import Report
    from unrender.trust.explain import Explanation

_PAGES_OF_A_PLACE = 64

Examples: TypeAlias = "Iterable[tuple[PageLike, Any] | WrittenExample] | str | os.PathLike[str]"
"""Pages with their records, or a corrected CSV or xlsx output. A record is a dict, a model, or the `Path` of a file."""


class Template:
    """Turns every page of a series into a record. `learn`, `discover` and `load` make one."""

    def __init__(self, model: Model, least_sure: str | None = None, matches: "Sequence[NameMatch]" = ()) -> None:
        self._extract = Extractor(model)
        self.least_sure = least_sure
        """After `learn` or `refine`, the name of the page that is the most worth checking, if any is in doubt."""
        self.matches = matches
        """After `discover` with `fields`, each field's sample value and label, or the nearest labels if it is blank."""

    @property
    def model(self) -> Model:
        return self._extract.model

    def extract(self, page: PageLike) -> dict[str, Any]:
        """The page's record. A page that is not of the series issues `MisfitWarning`."""
        page = prepared(self.model, Page.of(page))
        record, fits = self._extract(page)
        if page.doubt:
            warn_of_encoding(page.name, page.doubt, "give it as a Page with its encoding")
        if not fits:
            warnings.warn(f"{page.name} does not fit the template", MisfitWarning, stacklevel=2)
        return record

    def extract_all(
        self, sources: "SourcesLike", *, jobs: int | None = None, cluster: str | None = None
    ) -> Iterator[dict[str, Any]]:
        """The records of many pages in their order, each with "_page", made on all cores or a Dask cluster.

        Besides pages, `sources` may name folders, globs, archives, WARC files and URLs. A page that does not fit
        gets `"_fits": False`; one that cannot be read issues `SkippedPageWarning`.
        """
        from unrender.batch.run import records

        return records(self.model, sources, jobs, cluster)

    def explain(self, page: "PageLike | None" = None) -> "Explanation":
        """Whether the page fits, and each field's value, place, rule and confidence. Without a page, the rules."""
        from unrender.trust.explain import describe, explain

        return describe(self.model) if page is None else explain(self.model, prepared(self.model, Page.of(page)))

    def check(
        self, pages: Iterable[PageLike], *, truth: "Iterable[Mapping[str, Any]] | str | os.PathLike[str] | None" = None
    ) -> "Report":
        """Fill rates and shapes against those at learning. `truth` holds known records, each with its "_page"."""
        from unrender.batch import sources
        from unrender.formats.loading import read_records
        from unrender.trust.check import check

        known = read_records(Path(truth), blanks=True) if isinstance(truth, str | os.PathLike) else truth
        return check(self.model, sources.pages(pages), known)

    def repair(self, pages: "SourcesLike") -> "Template":
        """A new template that finds the same fields on changed pages. One that cannot be found stays blank."""
        from unrender.batch.sources import Sources
        from unrender.tasks.repair import repair_model

        sample = [prepared(self.model, page) for page in Sources.of(pages).sample()]
        return Template(repair_model(self.model, sample))

    def refine(self, examples: Examples, pages: "SourcesLike" = ()) -> "Template":
        """A new template that also gives these records. Fields that they do not correct keep their rules."""
        from unrender.tasks.learn.refine import refine_model

        taught, siblings, _ = _examples(examples, pages, self.model.fields)
        taught = [(prepared(self.model, page), record) for page, record in taught]
        return Template(*refine_model(self.model, taught, [prepared(self.model, page) for page in siblings]))

    def export(self, format: Literal["selectors", "json-schema", "xsd"] = "selectors") -> str:
        """Each rule's XPath and CSS as JSON Lines, or the schema of the records as JSON or as XML."""
        from unrender.formats.xsd import xml_schema
        from unrender.trust.export import json_schema, selectors

        if format == "selectors":
            return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in selectors(self.model))
        if format == "json-schema":
            return json.dumps(json_schema(self.model), ensure_ascii=False, indent=2) + "\n"
        if format == "xsd":
            return xml_schema(self.model)
        raise OutputError(f'the format is "selectors", "json-schema" or "xsd", not {format!r}')

    def save(self, path: str | os.PathLike[str]) -> None:
        write_whole(Path(path), file.dumps(self.model))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Template) and self.model == other.model

    def __repr__(self) -> str:
        return f"Template({', '.join(self.model.fields)})"


def load(path: str | os.PathLike[str]) -> Template:
    """The template that `Template.save` wrote."""
    return Template(file.loads(read_text(Path(path), file.MAX_TEMPLATE_BYTES, TemplateError), str(path)))


def learn(
    examples: Examples,
    pages: "SourcesLike" = (),
    *,
    method: Literal["rules", "cascade"] = "rules",
) -> Template:
    """A template from pages with their records. `pages` are unlabelled siblings that tell rules apart."""
    from unrender.series.shell import refuse_shells
    from unrender.tasks.learn import learn_model

    taught, siblings, skeleton = _examples(examples, pages, {})
    encoding = series_encoding(siblings, taught)
    taught = [(page.in_series(encoding), record) for page, record in taught]
    try:
        model, least_sure = learn_model(taught, _in_series(siblings, encoding), method)
    except ExampleError:
        refuse_shells(page for page, _ in taught)
        raise
    return Template(replace(model, encoding=encoding, skeleton=skeleton), least_sure)


def discover(
    pages: "SourcesLike", *, fields: "FieldsLike | Template | None" = None, unlabelled: bool = True
) -> Template:
    """A template from pages alone. `unlabelled=False` keeps only the values whose name the page shows.

    `fields` asks for just some fields: by names such as ["title", "authors[]", "reviews[].text"], by a JSON Schema or
    a pydantic model, by an XML file of empty elements, or by another site's template. The template's `matches` then
    say what was taken for each. One that the pages lack stays blank.
    """
    from unrender.formats.fields import request_of
    from unrender.induction.locating.folding import unfolding_content
    from unrender.induction.remembering.describe import described
    from unrender.series import references
    from unrender.series.shell import refuse_shells
    from unrender.tasks.discover import discover_model
    from unrender.tasks.discover.sample import SPREAD, sample
    from unrender.tasks.discover.study import study_of
    from unrender.tasks.names import named_model
    from unrender.template.reading.reader import Reader

    if fields is not None and not unlabelled:
        raise TemplateError("fields are found with or without a label, so ask either for fields or for labelled values")
    offered = sample(_pages(pages))
    encoding = series_encoding(offered)
    offered = _in_series(offered, encoding)
    with uncollected():
        readers = references(offered) or list(map(Reader, offered))
        refuse_shells(reader.page for reader in readers)
        if unfold := unfolding_content(readers):
            readers = [Reader(reader.page.unfolded(unfold)) for reader in readers]
        study = study_of(readers)
        matches: Sequence[NameMatch] = ()
        if fields is None:
            model = discover_model(study, unlabelled=unlabelled)
        else:
            request = request_of(fields.model if isinstance(fields, Template) else fields, readers[0].page)
            model, matches = named_model(study, request)
        if not model.fields:
            refuse_shells((reader.page for reader in readers), despite_data=True)
        model = replace(model, encoding=encoding, unfold=unfold)
        # Fill rates come from the even part of the sample, not from the pages that were picked for being unusual.
        return Template(described(model, study.layout, readers, SPREAD), matches=matches)


def _examples(
    examples: Examples, pages: "SourcesLike", known: Mapping[str, Field]
) -> tuple[list[tuple[Page, Any]], list[Page], str]:
    """The pages with their records, the other pages, and the skeleton of the examples that are XML.

    `known` are the fields of a template that is corrected.
    """
    from unrender.batch.sources import Sources
    from unrender.formats.examples import records_of

    sources = Sources.of(pages)
    sources.given = list(sources.given)  # a table's rows are looked for among them, and then they are sampled
    written = list(_written_examples(examples, sources, known))
    records, skeleton = records_of(written)
    taught = [(example.page, record) for example, record in zip(written, records, strict=True)]
    return taught, list(_pages(sources)), skeleton


def _written_examples(examples: Examples, pages: "Sources", known: Mapping[str, Field]) -> "Iterator[WrittenExample]":
    from unrender.batch.examples import examples_in
    from unrender.formats.examples import WrittenExample
    from unrender.formats.table_examples import is_table
    from unrender.induction.locating.examples import as_mapping

    if isinstance(examples, str | os.PathLike) and is_table(os.fspath(examples)):
        yield from examples_in(Path(examples), None, pages, known)
        return
    given: Iterable[Any] = examples if isinstance(examples, Iterable) else [examples]
    for example in given:
        match example:
            case WrittenExample():
                yield example
            case page, os.PathLike() as path:
                yield from examples_in(Path(path), _page(page), pages, known)
            case page, record:
                yield WrittenExample(_page(page), as_mapping(record), "the example")
            case _:
                raise ExampleError("the examples are a list of pairs, even if there is only one: [(page, record)]")


def _page(page: PageLike) -> Page:
    """A `str` that is no HTML or JSON names a place, as it does among many pages."""
    if not is_place(page):
        return Page.of(page)
    from unrender.batch.sources import one_page

    return one_page(os.fspath(page))


def _pages(pages: "SourcesLike") -> Iterator[Page]:
    """Pages and files as they are, and a sample of each folder, glob or archive."""
    from unrender.batch.sources import Sources

    for given in Sources.of(pages).given:
        if not is_place(given):
            yield Page.of(given)
            continue
        first, *others = islice(sources := Sources([given]), 2)
        yield from sources.sample(_PAGES_OF_A_PLACE) if others else [first.read()]


def _in_series(pages: Iterable[Page], encoding: str) -> list[Page]:
    return [page.in_series(encoding) for page in pages]


def similar(
    page: PageLike, candidates: Iterable[PageLike], *, measure: Literal["slots", "tags"] = "slots"
) -> "list[Similarity]":
    """Each readable candidate with its `score` and whether it is a `match`. "tags" is Shimizu and Aida's measure."""
    from unrender.batch import sources
    from unrender.batch.stored import storing
    from unrender.series import Similarity, scores_against

    stored: list[Page] = []
    verdicts = scores_against(Page.of(page), storing(sources.pages(candidates), stored), measure)
    return [Similarity(candidate, *verdict) for candidate, verdict in zip(stored, verdicts, strict=True)]


def cluster(pages: Iterable[PageLike]) -> list[list[Page]]:
    """The readable pages by template, the largest group first."""
    from unrender.batch import sources
    from unrender.batch.stored import storing
    from unrender.series import numbers_by_series

    stored: list[Page] = []
    groups = numbers_by_series(storing(sources.pages(pages), stored))
    return [[stored[number] for number in group] for group in groups]


def crawl(
    url: str,
    *,
    depth: int = crawler.DEPTH,
    max_pages: int | None = None,
    delay: float = crawler.DELAY,
    timeout: float = crawler.TIMEOUT,
    headers: Mapping[str, str] | None = None,
    archive: str | os.PathLike[str] | None = None,
    render: bool = False,
    listed: bool | None = None,
    include: str | Sequence[str] = (),
    exclude: str | Sequence[str] = (),
    progress: "Callable[[Visit], object]" = lambda _: None,
) -> list[Page]:
    """The site's pages of the template of `url`; of a list, its items' pages; of a home page, the largest series.

    `listed` settles which is meant. `archive` is a .warc.gz file that keeps the pages, and from which a later call
    resumes. A page that fails issues `SkippedPageWarning`; if the first one does, `CrawlError` is raised. A limit that
    cuts the crawl short issues `CrawlWarning`.
    """
    from unrender.crawler.crawl import crawl
    from unrender.crawler.options import Options

    options = Options(depth, max_pages, delay, timeout, headers, archive, render, listed, include, exclude, progress)
    return list(crawl(url, options))


def collect(
    start: str | os.PathLike[str],
    *,
    listing: Template | None = None,
    detail: Template | None = None,
    unlabelled: bool = True,
    **options: Any,
) -> "Collection":
    """A row for each item of a list, in its order: the fields of the item's page, and its cells in the list.

    `start` is a URL, or the archive of its crawl. `listing` reads the list and `detail` the items' pages; one that is
    not given is discovered. A URL that is no list gives the records of the pages that `crawl` finds. `options` are
    those of `crawl`, and `encoding`.
    """
    from unrender.batch.collection import collect
    from unrender.crawler.options import Options

    def discovered(pages: list[Page]) -> Model:
        return discover(pages, unlabelled=unlabelled).model

    list_model, detail_model = (template.model if template else None for template in (listing, detail))
    return collect(start, Options(**options), list_model, detail_model, discovered, unlabelled)


def typed(records: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """The records with numbers, dates and booleans for their text. A field's type is decided from all its values.

    An amount's unit stands beside it in `NAME_unit`, and a text that says more or does not parse in `NAME_text`.
    """
    from unrender.values.typed import TypedRecords

    return list(TypedRecords(list(records)))


def query(
    records: "SitesLike",
    where: str | None = None,
    *,
    select: str | Iterable[str] = (),
    sort: str | Iterable[str] = (),
    limit: int | None = None,
    sql: str | None = None,
    fields: "FieldMapping | str | os.PathLike[str] | None" = None,
    encoding: str | None = None,
) -> "Answer":
    """The rows of one or more sites that pass a condition such as "screen >= 17in and price <= 20万円".

    A site is a file or a list of records; several come as a list, or as a dict by name. `fields` says how the sites'
    fields align, and `encoding` how the files are read, where that is not to be worked out. Rows that cannot be
    compared issue `DataWarning`.
    """
    from unrender.querying.run import run

    return run(records, where, select, sort, limit, sql, fields, encoding)
