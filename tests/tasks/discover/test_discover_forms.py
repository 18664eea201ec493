"""Discovery of the less usual forms of pairs and lists, and the record that a user is handed."""

import json
import re

import pytest
from test_discover import CITIES, COLOURS, FORMS, MAKERS, facts, named, page

import unrender


def counts(n):
    return {"beds": str(2 + n % 4), "baths": str(1 + n % 3), "floors": str(1 + n % 5)}


@pytest.mark.parametrize(
    "item",
    [
        "<li><b>{1}</b> {0}</li>",
        "<li>{1} {0}</li>",
        "<li><div class='big'>{1}</div><div class='small'>{0}</div></li>",
        "<li><img src='/icons/{0}.png' alt='{0}'> {1}</li>",
        "<li><i class='icon' title='{0}'></i><span>{1}</span></li>",
    ],
)
def test_a_value_before_its_name_or_beside_an_icon(item):
    def made(n):
        return page(n, f"<ul>{''.join(item.format(*pair) for pair in counts(n).items())}</ul>")

    assert named(map(made, range(8))).extract(made(11)) == counts(11)


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("<img src='/i.png' alt='{colour}'>", "Navy"),
        ("<a href='/manual/{n}'>click here</a>", "/manual/11"),
        ("{n} High St<br>{city}", "11 High St 熊本"),
        ("<a class=chip href=/t>{colour}</a><a class=chip href=/t>{city}</a>", ["Navy", "熊本"]),
    ],
)
def test_values_that_are_no_plain_text(written, wanted):
    def made(n):
        return page(
            n, FORMS["th td"](facts(n) | {"Extra": written.format(n=n, colour=COLOURS[n % 7], city=CITIES[n % 7])})
        )

    assert named(map(made, range(7))).extract(made(11)) == facts(11) | {"Extra": wanted}


@pytest.mark.parametrize("form", ["th td", "colon"])
def test_names_that_differ_by_an_s_are_two_fields_where_a_page_has_both(form):
    def ports(n):
        return facts(n) | {"HTTP": f"80{n}", "HTTPS": f"44{n}"}

    template = named(page(n, FORMS[form](ports(n))) for n in range(6))
    assert template.extract(page(9, FORMS[form](ports(9)))) == ports(9)
    assert template.extract(page(9, FORMS[form](facts(9) | {"HTTPS": "443"})))["HTTP"] is None


def test_a_name_in_the_singular_and_the_plural_is_one_field():
    def made(n):
        return page(n, FORMS["th td"](facts(n) | {"Designers" if n == 3 else "Designer": f"Ida {MAKERS[n]}"}))

    assert named(map(made, range(6))).extract(made(3)) == facts(3) | {"Designer": "Ida Dunmore"}


@pytest.mark.parametrize("word", ["share-price", "ad-details", "overview_nav"])
def test_a_word_in_a_class_hides_no_pairs(word):
    def made(n):
        return page(n, f"<div class='{word}'>{FORMS['th td'](facts(n))}</div>")

    assert named(map(made, range(6))).extract(made(9)) == facts(9)


def test_a_label_that_unrender_uses_itself_gets_another_name(tmp_path):
    pages = [page(n, FORMS["th td"](facts(n) | {"_fits": f"Socket {n}"})) for n in range(6)]
    named(pages).save(path := tmp_path / "lamps.json")
    assert unrender.load(path).extract(pages[1]) == facts(1) | {"_fits_2": "Socket 1"}


def test_the_title_is_found_whatever_the_type_of_the_json_ld():
    def made(n):
        data = {"@type": "Movie" if n == 3 else "TVSeries", "name": f"The {COLOURS[n]} Ferry", "genre": CITIES[n]}
        return f'<script type="application/ld+json">{json.dumps(data)}</script>{FORMS["dt dd"](facts(n))}'

    record = unrender.discover(map(made, range(6))).extract(made(3))
    assert record == {"title": "The Slate Ferry", "genre": "松山"} | facts(3) | {"title": f"The {COLOURS[3]} Ferry"}


def test_an_article_has_its_title_first_and_its_body_without_captions():
    def paragraphs(n):
        return [
            f"In {CITIES[n % 7]} the ferry no. {n}{part} left at dawn, " + f"and came back {n + part} times. " * 5
            for part in range(5)
        ]

    def made(n):
        text = "".join(f"<p>{each}</p>" for each in paragraphs(n))
        figure = f"<figure><figcaption>Pier {n}</figcaption></figure>"
        return page(n, f"<time>2024-03-1{n % 10}</time><div class='px-4'>{figure}{text}</div>")

    record = unrender.discover(map(made, range(6))).extract(made(8))
    assert list(record.items()) == [
        ("title", "Lamp 8"),
        ("date", "2024-03-18"),
        ("body", " ".join(each.strip() for each in paragraphs(8))),
    ]


def lamps(n):
    return [(f"{COLOURS[i % 7]} lamp {n}{i}", f"${n + 3}{i}.50", f"2023-0{1 + i}-1{n % 10}") for i in range(4 + n % 4)]


def test_columns_are_named_by_their_kind_and_never_by_a_style_class():
    def made(n):
        card = "<div class='col-4 shadow'><img src='/i/{0}.jpg'><h3 class='fw-bold'><a href='/l/{0}'>{1}</a></h3>"
        card += "<span class='text-red'>{2}</span><span class='muted'>{3}</span></div>"
        return page(n, f"<div>{''.join(card.format(f'{n}{i}', *lamp) for i, lamp in enumerate(lamps(n)))}</div>")

    first = unrender.discover(map(made, range(6))).extract(made(9))["items"][0]
    assert list(first.items()) == [
        ("title", "Red lamp 90"),
        ("price", "$120.50"),
        ("date", "2023-01-19"),
        ("url", "/l/90"),
        ("image", "/i/90.jpg"),
    ]


def test_headers_in_two_rows_name_their_columns_together():
    def made(n):
        head = "<tr><th rowspan=2>Lamp<th colspan=2>Offer<tr><th>Price<th>Since"
        return page(n, f"<table>{head}{''.join('<tr><td>{}<td>{}<td>{}'.format(*lamp) for lamp in lamps(n))}</table>")

    record = named(map(made, range(6))).extract(made(9))
    assert record == {
        "items": [dict(zip(["Lamp", "Offer Price", "Offer Since"], row, strict=True)) for row in lamps(9)]
    }


def test_a_table_for_each_record():
    def made(n):
        rows = [dict(zip(["Lamp", "Price", "Since"], lamp, strict=True)) for lamp in lamps(n)]
        return page(n, f"<div>{''.join(map(FORMS['th td'], rows))}</div>"), rows

    template = unrender.discover(made(n)[0] for n in range(6))
    assert template.extract(made(9)[0])["items"] == made(9)[1]


def test_a_list_beside_the_subject_is_named_without_its_count_and_keeps_the_page_one_row():
    def made(n):
        rows = "".join("<tr><td>{}<td>{}".format(*lamp) for lamp in lamps(n)[:3])
        story = f"<p>{f'This lamp was first made for the {CITIES[n % 7]} ferry, in {1900 + n}. ' * 6}</p>"
        return page(
            n, f"{FORMS['dt dd'](facts(n))}{story}<h2>Offers ({n})</h2><table><tr><th>Lamp<th>Price{rows}</table>"
        )

    template = unrender.discover(map(made, range(6)))
    assert template.model.fields["Offers"].side
    assert len(template.extract(made(9))["Offers"]) == 3


def test_discovered_fields_have_a_confidence_and_outlive_renamed_classes():
    pages = [page(n, FORMS["div rows"](facts(n))) for n in range(6)]
    template = named(pages)
    assert all(0.5 < finding.confidence <= 1 for finding in template.explain(pages[1]).fields.values())
    with pytest.warns(unrender.MisfitWarning):
        assert template.extract(re.sub(r"class='(\w+)'", r"class='new-\1'", pages[1])) == facts(1)
