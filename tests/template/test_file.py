"""A template that was edited by hand is checked when it is read."""

import json
import re

import pytest

import unrender
from unrender.errors import TemplateError


def value(**rule):
    return {"fields": {"a": {"kind": "value", "rules": [rule]}}}


def records(**units):
    return {"fields": {"a": {"kind": "records", "units": [{"find": [], **units}], "fields": {}}}}


@pytest.mark.parametrize(
    ("parts", "place"),
    [
        ({"unfold": "p["}, "$"),
        (value(find=[{"css": "p["}]), "$.fields.a.rules[0].find[0]"),
        (value(find=[{"above": "p["}]), "$.fields.a.rules[0].find[0]"),
        (value(find=[{"under": ["p[", "Size"]}]), "$.fields.a.rules[0].find[0]"),
        (value(omit="p["), "$.fields.a.rules[0]"),
        (records(omit="p["), "$.fields.a.units[0]"),
        (records(part="runs"), "$.fields.a.units[0]"),
        ({"open": {"pairs": [{"names": "p["}]}}, "$.open.pairs[0]"),
        ({"open": {"pairs": [{"names": ""}]}}, "$.open.pairs[0]"),
        ({"open": {"pairs": [{"names": "p", "sections": "p["}]}}, "$.open.pairs[0]"),
        ({"fit": {"marks": [{"css": "p["}]}}, "$.fit.marks[0]"),
    ],
)
def test_a_mistyped_selector_is_refused_with_its_place(parts, place, tmp_path):
    (path := tmp_path / "t.json").write_text(json.dumps({"unrender": 1, "fields": {}, **parts}))
    with pytest.raises(TemplateError, match=re.escape(f"t.json: at `{place}`: invalid CSS selector")):
        unrender.load(path)
