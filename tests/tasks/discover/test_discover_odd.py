"""Discovery on pages that no tidy site would serve."""

import json
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

import pytest

import unrender

KEEPERS = ("Orla Venn", "Tamsin Quill", "Bram Oddy")


def pages_of(body: Callable[[int], str]) -> list[str]:
    return [f"<html><body><h1>{name}</h1>{body(number)}</body></html>" for number, name in enumerate(KEEPERS, 1)]


def first_record(body: Callable[[int], str]) -> dict[str, Any]:
    pages = pages_of(body)
    return unrender.discover(pages).extract(pages[0])


def facts(number: int) -> str:
    return f"<p><b>Price:</b> ${number}.50</p><p><b>Weight:</b> {number} kg</p><p><b>Height:</b> {number}0 cm</p>"


@pytest.mark.parametrize("page", ["<html></html>", "<frameset><frame src=a.html></frameset>", "<table><tr><td><br>"])
def test_pages_without_text_give_no_fields(page: str) -> None:
    assert unrender.discover([page, page]).extract(page) == {}


@pytest.mark.parametrize("separators", ["," * 3000, " ;<!-- -->" * 3000], ids=["one text", "many texts"])
def test_any_number_of_separators_after_a_value_is_dropped(separators: str) -> None:
    pages = pages_of(facts)
    assert unrender.discover(pages).extract(pages[0].replace("kg", f"kg{separators}"))["Weight"] == "1 kg"


def lines(number: int) -> str:
    return f"<p>Price: ${number}.50</p><p>Weight: {number} kg</p><p>Height: {number}0 cm</p>"


@pytest.mark.parametrize(
    "text",
    ["Depth: 4, " * 3000, "moss, " * 3000 + "Depth: 4", "Depth: 4</p><p>moss" + "\u3000" * 100_000],
    ids=["names", "commas", "wide spaces"],
)
def test_a_new_name_is_read_in_a_very_long_text(text: str) -> None:
    pages = pages_of(lines)
    record = unrender.discover(pages).extract(pages[0].replace("</body>", f"<p>{text}</p>"))
    assert (record["Weight"], record["Depth"]) == ("1 kg", "4")


def test_hundreds_of_pairs_side_by_side_are_all_found() -> None:
    names = ["".join(letters).title() + " size" for letters in product("bdgklmn", "aeiou", "lmnprst", "ao")]
    record = first_record(lambda number: "".join(f"<b>{name}:</b> {number}{at}<br>" for at, name in enumerate(names)))
    assert [record[name] for name in names] == [f"1{at}" for at in range(len(names))]


def test_a_blank_json_key_names_no_field() -> None:
    def script(number: int) -> str:
        data = {"@type": "Product", "": f"a{number}", " ": f"b{number}", "sku": f"K{number}"}
        return f'<script type="application/ld+json">{json.dumps(data)}</script>'

    assert first_record(script) == {"title": "Orla Venn", "sku": "K1"}


@pytest.mark.parametrize(("itemprop", "name"), [(" ", "price"), (" lowPrice  highPrice", "lowPrice")])
def test_an_itemprop_gives_its_first_word_as_the_name(itemprop: str, name: str) -> None:
    def cards(number: int) -> str:
        card = '<li><h3><a href="/{0}">Lantern {1}</a></h3><span itemprop="{2}">${0}.50</span></li>'
        words = ("oil", "wick", "glass", "hook", "stand", "case")
        return "".join(card.format(10 * number + at, word * number, itemprop) for at, word in enumerate(words))

    assert first_record(cards)["items"][0][name] == "$10.50"


def test_export_and_explain_tell_what_is_left_out_and_what_is_exact(tmp_path: Path) -> None:
    rule = {"find": [{"css": "b", "label": "HTTP", "exact": True}], "read": "unglossed", "omit": "sup"}
    comments = {
        "kind": "records",
        "units": [{"find": [{"css": "article"}], "omit": ":scope article"}],
        "fields": {"port": {"kind": "value", "rules": [rule]}},
    }
    path = tmp_path / "template.json"
    path.write_text(json.dumps({"unrender": 1, "fields": {"comments": comments}}))
    template = unrender.load(path)

    of_units, of_rule = (json.loads(line)["note"] for line in template.export().splitlines())
    assert of_units == "leave out the parts that match `:scope article`"
    assert "`sup`" in of_rule
    assert "[hidden]" in of_rule
    explained = template.explain().fields
    assert explained["comments"].rule == "a record from each of `article`, without `:scope article`"
    assert "reads exactly “HTTP”" in explained["comments[].port"].rule


def test_a_column_of_icons_is_kept_though_its_header_ends_in_a_number() -> None:
    def rota(number: int) -> str:
        row = "<tr><td>{0} lamp {1}</td><td>{1}{2} m</td><td></td><td><img src=sky.png alt={3}></td></tr>"
        lamps = ("North", "South", "Harbour", "Cliff", "Reef", "Pier")
        rows = "".join(row.format(lamp, number, at, "Fog" if at % 2 else "Sun") for at, lamp in enumerate(lamps))
        return f"<table><tr><th>Lamp</th><th>Range</th><th></th><th>Day 1</th></tr>{rows}</table>"

    assert first_record(rota)["items"][0] == {"Lamp": "North lamp 1", "Range": "10 m", "Day 1": "Sun"}
