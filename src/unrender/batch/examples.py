"""Examples from files, each joined to its page. A table that unrender wrote names its pages under `_page`."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from unrender.batch.source import Source
from unrender.batch.sources import Sources, is_url, one_page
from unrender.errors import ExampleError
from unrender.formats.examples import WrittenExample, read_example
from unrender.formats.table_examples import Rows, is_table, read_table, records_in
from unrender.page import Page
from unrender.template.model import Field


def examples_in(path: Path, page: Page | None, pages: Sources, fields: Mapping[str, Field]) -> list[WrittenExample]:
    """`page` is the one that the file was given with, and `fields` are those of a template that is corrected."""
    if page and not is_table(path):
        return [read_example(page, path)]
    by_name: dict[str, Rows] = {}
    for row in read_table(path):
        by_name.setdefault(str(row.get("_page") or ""), []).append(row)
    if page and len(by_name) == 1:
        found = dict.fromkeys(by_name, page)
    elif "" in by_name:
        way_out = "give the example's page before the file" if len(by_name) == 1 else "fill it in, or delete the row"
        raise ExampleError(f"{path}: a row does not name its page under _page; {way_out}")
    else:
        found = _pages_named(by_name, path, pages)
    tables = [(found[name], rows) for name, rows in by_name.items()]
    records = records_in(tables, fields, path)
    return [WrittenExample(page, record, str(path)) for (page, _), record in zip(tables, records, strict=True)]


def _pages_named(names: Collection[str], table: Path, pages: Sources) -> dict[str, Page]:
    """Each name's page: among the given ones, else a file here or by the table, else by the name's last part."""
    alike: dict[str, dict[str, Source]] = {_last_part(name): {} for name in names}
    for source in pages:
        if (last := _last_part(source.name)) in alike:
            alike[last][source.name] = source
    found = {}
    for name in names:
        files = [path for path in (Path(name), table.parent / name) if os.path.isfile(path)]  # noqa: PTH113
        given = alike[_last_part(name)]
        if name in given:
            found[name] = given[name].read()
        elif files or is_url(name):
            found[name] = one_page(str(files[0]) if files else name, pages.encoding)
        elif len(given) == 1:
            found[name] = next(iter(given.values())).read()
        else:
            raise ExampleError(f"{table}: the page {name} is not found; give the folder or archive that holds it")
    return found


def _last_part(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2]
