"""Which pages repair works on, and what it recognises there."""

from itertools import product

import pytest
from markup import page, rows

import unrender
from unrender.errors import TemplateError

BOATS = [("Skua", "Orrin Yard"), ("Petrel", "Marl Docks"), ("Fulmar", "Tally Works")]
WORDS = ["tide", "rope", "keel", "north", "harbour", "gull", "mast", "evening", "salt", "anchor", "wind"]


def boat(name, builder, style="facts"):
    return page(f'<div class="{style}">{rows(("Boat", name), ("Builder", builder), name="th")}</div>')


def calendar(month):
    days = "".join(f"<li class=day><time>{month}/{day}</time>" for day in range(1, 9))
    return f"<main id=calendar><ol class=days>{days}</ol></main>"


@pytest.fixture(scope="module")
def template():
    return unrender.learn([(boat(*BOATS[0]), {"builder": "Orrin Yard"})], [boat(*each) for each in BOATS])


def test_a_larger_series_without_the_fields_is_passed_over(template):
    changed = [boat(*each, style="sheet") for each in BOATS]
    repaired = template.repair([*map(calendar, range(1, 9)), *changed])
    assert repaired.extract(boat("Tern", "Quill & Sons", style="sheet")) == {"builder": "Quill & Sons"}


def test_pages_without_the_fields_are_refused(template):
    with pytest.raises(TemplateError, match="no field can be found"):
        template.repair([*map(calendar, range(1, 9)), "<p>Gone"])


def test_a_column_that_was_always_blank_does_not_count_against_its_list():
    def cards(names):
        return page("<ul>" + "".join(f"<li class=hit><b>{name}</b></li>" for name in names) + "</ul>")

    def lines(names):
        return page(rows(*((name, f"{len(name)} m") for name in names)))

    def listed(names):
        return {"boats": [{"name": name, "note": None} for name in names]}

    old, new = [word.title() for word in WORDS], [word[::-1].title() for word in WORDS]
    template = unrender.learn([(cards(old[:5]), listed(old[:2]))], [cards(old[5:])])
    assert template.repair([lines(new[:5]), lines(new[5:])]).extract(lines(new[2:7])) == listed(new[2:7])


def test_many_fields_are_found_again_by_the_words_of_their_labels():
    names = ["".join(letters) for letters in product(["bal", "dor", "gim", "kut"], "aeiou", ["mne", "psu", "rtho"])]

    def sheet(number):
        return {name: f"{WORDS[(number + at) % len(WORDS)]} {number}{at}" for at, name in enumerate(names)}

    lines = ("".join(f"<p class={name}>{value}" for name, value in sheet(n).items()) for n in range(1, 4))
    old = [page(f"<main><h1>Sheet</h1>{each}</main>") for each in lines]
    new = [page(rows(*sorted(sheet(n).items(), reverse=True), name="th")) for n in range(4, 9)]
    template = unrender.learn([(old[0], sheet(1))], old)
    assert template.repair(new[:4]).extract(new[4]) == sheet(8)


def story(number):
    sentences = (" ".join(WORDS[(number + line * step) % len(WORDS)] for step in range(9)) for line in range(150))
    return " ".join(f"{sentence.capitalize()}." for sentence in sentences)


def test_a_text_is_recognised_although_only_its_start_is_remembered():
    old = [page(f"<h1>Story {n}</h1><div class=text>{story(n)}</div>") for n in range(4)]
    new = [page(f"<div><h1>Story {n}</h1><div class=tale>{story(n)}</div></div>") for n in range(4, 9)]
    template = unrender.learn([(old[0], {"body": story(0)})], old)
    assert template.repair(new[:4]).extract(new[4]) == {"body": story(8)}
