"""Discovery, on made-up list pages in the shapes of real sites."""

from functools import cache

import pytest
from list_shapes import SHAPES, Shape, pages_of

import unrender


@cache
def on_a_new_page(shape):
    """The records that a template from three pages finds on a fourth, and the true ones."""
    *studied, (page, records) = pages_of(SHAPES[shape])
    record = unrender.discover([page for page, _ in studied]).extract(page)
    lists = [entry for entry in record.values() if isinstance(entry, list) and entry and isinstance(entry[0], dict)]
    return max(lists, key=len, default=[]), records


def columns(records):
    names = {name for record in records for name in record}
    return [[record.get(name) or None for record in records] for name in names]


@pytest.mark.parametrize("shape", SHAPES)
def test_each_record_is_found_with_its_title(shape):
    found, records = on_a_new_page(shape)
    assert len(found) == len(records)
    for got, record in zip(found, records, strict=True):
        title = record.get("title") or record.get("text") or record.get("firm") or record["code"]
        assert any(title in cell for cell in got.values() if cell)


def test_nine_in_ten_columns_are_right_in_every_record():
    results = map(on_a_new_page, SHAPES)
    are_right = [column in columns(found) for found, records in results for column in columns(records)]
    assert sum(are_right) >= 0.9 * len(are_right)


def test_a_very_wide_table_with_no_header_is_still_read_by_rows():
    def page(number):
        rows = ("".join(f"<td>{number}{row}{column:03}" for column in range(400)) for row in range(1, 6))
        return f"<h1>Gauge {number}</h1><table><tr>{'<tr>'.join(rows)}</table>"

    (records,) = [v for v in unrender.discover(map(page, (1, 2, 3))).extract(page(4)).values() if isinstance(v, list)]
    assert len(records) == 5
    assert all(cell.startswith(f"4{row}") for row, record in enumerate(records, 1) for cell in record.values())


def test_the_record_before_the_first_rule_is_kept_where_the_rules_have_a_class():
    shape = Shape("<div>%</div>", '<hr class="divider"><b>{firm}</b><br>{street}<br>Tel: {phone}')
    pages = [(page.replace(b'<hr class="divider">', b"", 1), records) for page, records in pages_of(shape)]
    *studied, (page, records) = pages
    found = unrender.discover([page for page, _ in studied]).extract(page)["items"]
    assert [record["firm"] for record in records] in columns(found)


def test_a_footer_that_fills_as_many_columns_as_a_record_is_left_out_by_the_saved_template(tmp_path):
    around = "<div>Our members<br>in the north<hr>%Printed by the guild<br><i>all rights reserved</i></div>"
    *studied, (page, records) = pages_of(Shape(around, "<b>{firm}</b><br>{street}⟦<br><i>{phone}</i>⟧<hr>"))
    unrender.discover([page for page, _ in studied]).save(tmp_path / "members.json")
    found = unrender.load(tmp_path / "members.json").extract(page)["items"]
    assert [record["firm"] for record in records] in columns(found)


def test_records_outlive_the_renaming_of_the_class_that_tells_them_from_a_footer():
    around = "<div>Our members<br>in the north<hr>%Printed by the guild<br><i>all rights reserved</i></div>"
    *studied, (page, records) = pages_of(Shape(around, "<b class=firm>{firm}</b><br>{street}⟦<br><i>{phone}</i>⟧<hr>"))
    template = unrender.discover([page for page, _ in studied])
    assert template.model.fields["items"].units[0].needs == "b.firm"
    with pytest.warns(unrender.MisfitWarning):  # the firms' own column is lost
        found = template.extract(page.replace(b"class=firm", b"class=company"))["items"]
    assert [record["street"] for record in records] in columns(found)
