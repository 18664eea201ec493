"""The library's verbs. Each joins parts that know nothing of one another."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from unrender.errors import MisfitWarning, TemplateError
from unrender.files import read_text, replacing
from unrender.page import Page, PageLike
from unrender.template import file
from unrender.template.extract import extract
from unrender.template.model import Model


class Template:
    """Turns every page of a series into a record. `learn`, `discover` and `load` make one."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def extract(self, page: PageLike) -> dict[str, Any]:
        """The page's record. A page that is not of the series issues `MisfitWarning`."""
        page = Page.of(page)
        record, fits = extract(self.model, page)
        if not fits:
            warnings.warn(f"{page.name} does not fit the template", MisfitWarning, stacklevel=2)
        return record

    def extract_all(
        self, sources: "PageLike | Iterable[PageLike]", *, jobs: int | None = None, cluster: str | None = None
    ) -> Iterator[dict[str, Any]]:
        """The records of many pages in their order, each with "_page", made on all cores or a Dask cluster.

        Besides pages, `sources` may name folders, globs, archives, WARC files and URLs. A page that does not fit
        gets `"_fits": False`; one that cannot be read issues `SkippedPageWarning`.
        """
        from unrender.batch.run import records

        return records(self.model, sources, jobs, cluster)

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(Path(path)) as scratch:
            scratch.write_bytes(file.dumps(self.model))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Template) and self.model == other.model

    def __repr__(self) -> str:
        return f"Template({', '.join(self.model.fields)})"


def load(path: str | os.PathLike[str]) -> Template:
    """The template that `Template.save` wrote."""
    return Template(file.loads(read_text(Path(path), file.MAX_TEMPLATE_BYTES, TemplateError), str(path)))


def learn(
    examples: Iterable[tuple[PageLike, Mapping[str, Any]]],
    pages: Iterable[PageLike] = (),
    *,
    method: Literal["rules", "cascade"] = "rules",
) -> Template:
    """A template from pages with their records. `pages` are unlabelled siblings that tell rules apart."""
    from unrender.learning import learn_model

    taught = [(Page.of(page), record) for page, record in examples]
    return Template(learn_model(taught, [Page.of(page) for page in pages], method))


def discover(pages: Iterable[PageLike], *, unlabelled: bool = True) -> Template:
    """A template from pages alone. `unlabelled=False` keeps only the values whose name the page shows."""
    from unrender.discovery import discover_model, sample
    from unrender.series import references

    offered = sample(pages)
    return Template(discover_model(references(offered) or offered, unlabelled=unlabelled))
