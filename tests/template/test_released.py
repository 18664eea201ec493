"""Templates that release 0.1.0 (b3f1f07) made, on made-up pages, give the records that they gave then."""

import json
from pathlib import Path

import pytest

import unrender

CASES = list(map(json.loads, Path(__file__).with_name("released_templates.jsonl").read_text("utf-8").splitlines()))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_released_template_opens_whole_and_reads_the_same(case, tmp_path):
    path = tmp_path / "template.json"
    path.write_text(json.dumps(case["template"]))
    template = unrender.load(path)
    assert list(map(template.extract, case["pages"])) == case["records"]
    template.save(path)
    assert json.loads(path.read_text("utf-8")) == case["template"]
