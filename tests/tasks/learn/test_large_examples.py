"""Records with very many fields, and values that stand far into a long text."""

from itertools import product

import numpy as np
import pytest
from markup import assert_converts, rows

from unrender.induction.judge import Judge

NAMES = ["".join(letters).title() for letters in product("bdgkl", "aeiou", "mnprst")]

LAYOUTS = {
    "bold labels": lambda record: " ".join(f"<b>{name}:</b> {value}" for name, value in record.items()),
    "one text": lambda record: " ".join(f"{name}: {value}." for name, value in record.items()),
    "classes": lambda record: " ".join(f"<span class={name}>{value}</span>" for name, value in record.items()),
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_many_fields_in_one_paragraph(layout):
    def lot(word):
        record = {name: f"{word} lot {number}x" for number, name in enumerate(NAMES)}
        return f"<p>{layout(record)}</p>", record

    assert_converts(lot("old"), lot("spare"), unseen=[lot("very big")])


@pytest.mark.parametrize("item", ["<p><b>{}</b> <i>{}</i></p>", "<b>{}</b> {} "], ids=["elements", "loose text"])
def test_a_long_list(item):
    def listed(count, taught=None):
        lots = [{"name": f"Lot {count + number}x", "price": f"${number + 7}"} for number in range(count)]
        return "<div>" + "".join(item.format(*lot.values()) for lot in lots) + "</div>", {"lots": lots[:taught]}

    assert_converts(listed(600, taught=3), listed(9))


def test_a_value_far_into_a_long_text():
    def told(maker, sentences):
        filler = "It rained all day. " * sentences
        return f"<p class=story>{filler}It was made by {maker}, they say. {filler}</p>", {"maker": maker}

    assert_converts(told("Orrin Forge", 300), told("Tally", 410), told("Marl Quarry Works", 2))


def test_two_fields_that_are_both_certain_of_one_text_may_share_it(monkeypatch):
    monkeypatch.setattr(Judge, "rate", lambda _, table: np.ones(len(table)))
    example = f"<p class=new>Ada</p><p class=old>Bo</p>{rows(('Year', '1999'))}", {"buyer": "Ada", "seller": "Bo"}
    both = f"<p class='new old'>Cy</p>{rows(('Year', '2001'))}", {"buyer": "Cy", "seller": "Cy"}
    assert_converts(example, both)
