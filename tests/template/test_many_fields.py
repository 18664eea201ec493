"""A template with very many fields, which finds its elements by an index, reads what a small one does."""

import json

import pytest

import unrender

NUMBERS = range(1, 101)
PAGE = "<main>" + "".join(f'<p class="n{n} n{n}" id="N{n}">v{n}</p><i class="n{n}">w{n}</i>' for n in NUMBERS)


@pytest.mark.parametrize("css", ["p.n{}", "main > p#N{}", ":scope > p:nth-of-type({})"])
@pytest.mark.parametrize("many", [False, True])
def test_each_field_gets_its_own_element(css, many, tmp_path):
    fields = {f"f{n}": {"kind": "value", "many": many, "rules": [{"find": [{"css": css.format(n)}]}]} for n in NUMBERS}
    rows = {"kind": "records", "units": [{"find": [{"css": "main"}]}], "fields": fields}
    (path := tmp_path / "t.json").write_text(json.dumps({"unrender": 1, "fields": {"rows": rows}}))
    expected = {f"f{n}": [f"v{n}"] if many else f"v{n}" for n in NUMBERS}
    assert unrender.load(path).extract(PAGE) == {"rows": [expected]}
