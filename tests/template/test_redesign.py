"""A site changes a part of its markup. What still holds fills the fields, and what is lost is reported."""

import re
import warnings
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from markup import page

import unrender
from unrender.cli import main

PLANTS = [
    ("Sea holly", "$6.50", "Dune Nursery", "60 cm"),
    ("Bog myrtle", "$9.00", "Fen Gardens", None),
    ("Rock rose", "$4.25", "Dune Nursery", "30 cm"),
    ("Wood sage", "$3.80", "Holt Farm", "45 cm"),
    ("Salt wort", "$12.00", "Fen Gardens", None),
    ("Moor grass", "$5.10", "Holt Farm", "90 cm"),
]
CLASSES = ["plant", "head", "name", "cost", "facts", "key", "val", "basket"]


def record(name, price, grower, height):
    return {"name": name, "price": price, "grower": grower, "height": height}


def plant(name, price, grower, height):
    facts = [("Grower", grower), ("Height", height), ("Sent", "in spring")]
    cells = "".join(f'<tr><td class="key">{key}</td><td class="val">{value}</td></tr>' for key, value in facts if value)
    head = f'<div class="head"><p class="name">{name}</p><p class="cost">{price}</p></div>'
    return page(
        f'<div class="plant">{head}<table class="facts">{cells}</table><a class="basket">Add to basket</a></div>'
    )


def renamed(html, names):
    return re.sub(rf'class="({"|".join(names)})"', r'class="New_\1_x"', html)


def as_divs(html):
    return re.sub(r"<(/?)(?:table|tr|td)\b", r"<\1div", html)


@pytest.fixture(scope="module")
def template():
    return unrender.learn([(plant(*PLANTS[0]), record(*PLANTS[0]))], [plant(*each) for each in PLANTS])


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.sets(st.sampled_from(CLASSES), min_size=1), st.sampled_from(PLANTS))
def test_renamed_classes_cost_no_field(template, names, each):
    with warnings.catch_warnings(action="ignore"):
        assert template.extract(renamed(plant(*each), sorted(names))) == record(*each)


def test_a_table_that_becomes_divs_costs_no_field(template):
    with warnings.catch_warnings(action="ignore"):
        assert [template.extract(as_divs(plant(*each))) for each in PLANTS] == [record(*each) for each in PLANTS]


def test_a_value_from_a_backup_says_so_and_is_less_sure(template):
    price = template.explain(renamed(plant(*PLANTS[2]), ["cost"])).fields["price"]
    assert (price.value, price.why) == ("$4.25", "the markup that its rule rests on has changed")
    assert price.confidence < 0.9


def test_a_field_that_is_merely_absent_is_blank_and_not_reported(template):
    html = re.sub(r'<p class="name">.*?</p>', "", plant(*PLANTS[2]))
    with warnings.catch_warnings(action="error"):
        assert template.extract(html) == record(*PLANTS[2]) | {"name": None}


def test_a_lost_field_is_reported_and_the_others_are_kept(template, tmp_path, monkeypatch):
    html = renamed(re.sub(r'<p class="cost">(.*?)</p>', "<img src=/price.png>", plant(*PLANTS[2])), ["basket", "val"])
    explanation = template.explain(html)
    assert (explanation.fits, explanation.record) == (False, record(*PLANTS[2]) | {"price": None})
    assert "'price' is lost" in explanation.reason
    monkeypatch.chdir(tmp_path)
    template.save("t.json")
    Path("p.html").write_text(html)
    result = CliRunner().invoke(main, ["extract", "t.json", "p.html"])
    assert (result.exit_code, "p.html does not fit" in result.stderr) == (1, True)


def listing(plants):
    items = "".join(
        f'<li class="hit"><span class="name">{p[0]}</span><span class="cost">{p[1]}</span></li>' for p in plants
    )
    return page(f'<div class="plant"><div class="head"><h1>Stock</h1><ul class="facts">{items}</ul></div></div>')


@pytest.mark.parametrize(
    "names", [["hit"], ["cost"], ["facts", "name"], ["plant", "head", "facts", "hit", "name", "cost"]]
)
def test_records_outlive_renamed_classes(names):
    def listed(plants):
        return {"plants": [{"name": each[0], "price": each[1]} for each in plants]}

    template = unrender.learn([(listing(PLANTS[:3]), listed(PLANTS[:2]))], [listing(PLANTS[3:]), listing(PLANTS[1:5])])
    with warnings.catch_warnings(action="ignore"):
        assert template.extract(renamed(listing(PLANTS[2:]), names)) == listed(PLANTS[2:])


def test_a_list_whose_table_becomes_divs_is_reported():
    def stock(plants):
        lines = "".join(f"<tr><td>{each[0]}</td><td>{each[1]}</td></tr>" for each in plants)
        return page(
            f'<div class="plant"><h1>Stock</h1><table><tr><td>Name</td><td>Price</td></tr>{lines}</table></div>'
        )

    taught = {"plants": [{"name": each[0], "price": each[1]} for each in PLANTS[:2]]}
    template = unrender.learn([(stock(PLANTS[:3]), taught)], [stock(PLANTS[3:]), stock(PLANTS[1:5])])
    with pytest.warns(unrender.MisfitWarning):
        template.extract(as_divs(stock(PLANTS[2:])))


@pytest.mark.parametrize("change", [as_divs, lambda html: renamed(html, ["key"])])
def test_discovered_fields_outlive_a_change_too(change):
    discovered = unrender.discover([plant(*each) for each in PLANTS], unlabelled=False)
    with warnings.catch_warnings(action="ignore"):
        found = discovered.extract(change(plant(*PLANTS[3])))
    assert (found["Grower"], found["Height"]) == ("Holt Farm", "45 cm")
