"""Pointing and typing in the studio, in Chromium and in Firefox, on pages with the obstacles that real ones have."""

from contextlib import ExitStack

import pytest
from browsers import Chromium, Firefox, User
from test_studio import TEAS, running, written


@pytest.fixture(scope="module", params=[Chromium, Firefox])
def user(request, tmp_path_factory):
    with request.param.started(tmp_path_factory.mktemp("browser")) as browser:
        yield User(browser)


@pytest.fixture
def visit(user, tmp_path):
    """Opens a studio on some pages, or else on the tea shop, and returns what gives its records."""
    with ExitStack() as stack:

        def start(*pages):
            folder = written(tmp_path / "pages", pages) if pages else TEAS
            user.visit(client := stack.enter_context(running(folder, tmp_path / "t.json")))
            return lambda: [without_page(record) for record in client.get("records/json").json()]

        yield start


def without_page(record):
    return {name: value for name, value in record.items() if name != "_page"}


def teach(user, **fields):
    for name, css in fields.items():
        user.click(f"page {css}")
        user.type(f"{name}\n")


def test_what_is_seen_is_picked_whatever_takes_the_click(user, visit):
    def shop(n):
        return f"""<style>.card {{ position: relative }}
            .card a::after, .veil {{ content: ""; position: absolute; inset: 0 }}
            img {{ width: 30px; height: 30px }}</style>
            <div class=card><h1>Lantern no. {n} of brass</h1><div class=veil></div></div>
            <section class=card><h2>Maker {n}</h2><a href="/makers/{n}">more</a></section>
            <div><b style="pointer-events: none !important">£{n}.50</b> <u>each</u></div>
            <input value="Code {n}"> <select><option>None<option selected>Size {n}</select>
            <button disabled>Sold out until {n} May</button>
            <img id=lazy src="data:," data-lazy-src="/lazy/{n}.jpg" style="opacity: 0">
            <img id=set srcset="/small/{n}.jpg 1x, /large/{n}.jpg 2x">"""

    records = visit(*map(shop, (1, 2, 3)))
    teach(user, name="h1", maker="h2", price="b", code="input", size="select", stock="button", lazy="#lazy", set="#set")
    user.click("page h2")
    user.press("Link")
    user.type("link\n")
    assert records()[2] == {
        "name": "Lantern no. 3 of brass",
        "maker": "Maker 3",
        "price": "£3.50",
        "code": "Code 3",
        "size": "Size 3",
        "stock": "Sold out until 3 May",
        "lazy": "/lazy/3.jpg",
        "set": "/large/3.jpg",
        "link": "/makers/3",
    }


def test_a_part_of_a_text_is_selected_under_several_layers(user, visit):
    visit(
        """<style>body { margin: 0; font: 20px/30px monospace } div, img { position: absolute; top: 0 }</style>
        <h1 style="margin: 0; font: inherit">Lamp of brass and glass</h1><p>Sold by Orrin</p>
        <div style="left: 0; width: 130px; height: 30px"></div>
        <img src=gallery.jpg style="left: 130px; width: 200px; height: 30px">"""
    )
    user.drag_over("page h1", "brass and")
    assert user.texts("#value") == ["brass and"]


def test_a_label_inside_the_clicked_element_is_its_name(user, visit):
    records = visit(*(f"<h1>Cap {size}</h1><p><b>Size:</b> {size}</p>" for size in "SML"))
    user.click("page b")
    user.press("Wider")
    user.type("\n")
    assert records() == [{"Size": "S"}, {"Size": "M"}, {"Size": "L"}]


def test_a_page_is_cleared_of_overlays_searched_and_scrolled_to_the_value(user, visit):
    def shop(n):
        return f"""<body style="overflow: hidden"><h1>Shelf {n}</h1>{'<svg viewBox="0 0 9 9"></svg>' * 30}
            <div id=icons></div><div style="height: 3000px"></div><p>Weight: <b>{n} kg</b></p>
            <div style="max-height: 0; overflow: hidden"><i>Oak {n}</i></div><u style="opacity: 0">Pine {n}</u>
            <div style="height: 200px"></div><div id=veil style="position: fixed; inset: 0; background: #0008"></div>
            <div role=dialog style="position: fixed; top: 0; background: #fff">We bake cookies</div>"""

    visit(*map(shop, (1, 2, 3)))
    assert user.style("page #veil, [role=dialog]", "display") == ["none", "none"]
    assert user.each("page #icons", "element => element.offsetTop")[0] < 200
    user.type("/１ KG")
    assert user.texts("#matches") == ["1 of 1"]
    teach(user, weight="b")
    user.press("Next page ( ] )")
    assert user.each("page b", "element => element.getBoundingClientRect().bottom < frame.clientHeight") == [True]
    user.press("Show hidden parts")
    assert (user.style("page [role=dialog]", "display"), user.style("page u", "opacity")) == (["block"], ["1"])
    user.click("page i")
    assert user.texts("#value")[0].startswith("Oak")


def test_a_page_without_its_style_sheet_is_compact_and_opens_at_its_heading(user, visit):
    links = "".join(f"<li><a href=/{n}>Aisle {n}</a>" for n in range(60))
    visit(f"<link rel=stylesheet href=gone.css><nav><ul>{links}</ul></nav><ol>{links}</ol><h1>Stool</h1>")
    assert user.each("page nav", "element => element.offsetHeight")[0] < 200
    assert user.each("page h1", "element => element.getBoundingClientRect().top < frame.clientHeight") == [True]


def test_enter_makes_a_list_and_then_its_columns_which_are_shown_as_a_table(user, visit):
    def walk(number, name, *tags):
        heading = f"{'<div>' * 6}<h2>{name}</h2>{'</div>' * 6}"
        links = "".join(f"<a href=/{tag}>{tag}</a> " for tag in tags)
        classes = "walk featured" if number == 0 else "walk"
        return f"<div class='{classes}'>{heading}<i class=grade{number}>{len(name)} km</i><p>{links}</p></div>"

    def walks(*lines):
        rows = (walk(number, *line.split()) for number, line in enumerate(lines))
        return f"<h1>Walks near {lines[0].split()[0]}</h1><main>{''.join(rows)}</main>"

    records = visit(walks("Moor wet far", "Weirside flat", "Tor dry high bare"), walks("Fen mud", "Ness sand wind"))
    teach(user, walk="h2", length=".grade1", tags="a")
    assert user.texts("#records th:not(:empty)") == ["walk", "length", "tags"]
    assert user.texts("#records tr:nth-child(3) div") == ["Tor", "3 km", "dry · high · bare"]
    assert user.texts("td.changed") == []
    colours = user.style("#records th", "border-bottom-color")
    assert len(set(colours)) == 3
    assert [user.style(f"page {css}", "outline-color")[1] for css in ("h2", "i", "a")] == colours
    teach(user, title="h1")
    assert records()[1] == {
        "title": "Walks near Fen",
        "items": [
            {"walk": "Fen", "length": "3 km", "tags": ["mud"]},
            {"walk": "Ness", "length": "4 km", "tags": ["sand", "wind"]},
        ],
    }


def test_any_cell_of_a_plain_table_adds_its_column(user, visit):
    def table(*names):
        return "<table>" + "".join(f"<tr><td>{name}<td>{len(name)} kg<td>{name[0]}-{len(name)}" for name in names)

    records = visit(table("Anvil", "Vice", "Bellows"), table("Tongs", "Hammer", "Awl"))
    teach(user, tool="td", weight="tr:nth-child(2) td:nth-child(2)", code="tr:nth-child(2) td:nth-child(3)")
    assert records()[1]["items"][2] == {"tool": "Awl", "weight": "3 kg", "code": "A-3"}


def test_a_typed_name_makes_a_field_even_where_a_correction_was_likelier(user, visit):
    records = visit()
    teach(user, name="h1")
    user.click("#accepted button.name")
    user.click("page .offer b")
    assert user.texts(".choice.primary") == ["Use as “name”"]
    user.type("price\n")
    assert records()[0] == {"name": "First Light Darjeeling", "price": "£16.00"}


def test_a_chosen_field_is_corrected_even_by_a_value_amid_a_list(user, visit):
    def story(n):
        return f"<h1>Tale {n}</h1><p class=t>Dawn {n}</p><h2>Teller {n}</h2><p class=t>Noon {n}<p class=t>Dusk {n}"

    records = visit(*map(story, (1, 2, 3)))
    teach(user, by="h1", text="p")
    user.click("#accepted button.name")
    user.click("page h2")
    user.type("\n")
    assert records()[1] == {"by": "Teller 2", "text": ["Dawn 2", "Noon 2", "Dusk 2"]}


def test_a_second_value_in_an_element_that_is_read_already_is_a_column(user, visit):
    def films(*years):
        return "<ul>" + "".join(f"<li><b>Film {year % 97}</b><p>{year}, {year % 50} min</p>" for year in years)

    records = visit(films(1984, 1991, 2007), films(1975, 2019, 1966))
    teach(user, title="b")
    for name, text in ("year", "1984"), ("length", "34 min"):
        user.drag_over("page p", text)
        user.type(f"{name}\n")
    assert records()[1]["items"][1] == {"title": "Film 79", "year": "2019", "length": "19 min"}


def test_a_double_click_is_one_edit_and_the_keyboard_keeps_its_place(user, visit):
    visit()
    count = len(user.texts("#offers > li"))
    for gone, name in enumerate(("Drop", "Accept"), 1):
        user.click(f"#offers [aria-label={name}]", 1, times=2)
        assert len(user.texts("#offers > li")) == count - gone
    for accepted in 2, 3:
        user.type("\n")
        assert len(user.texts("#accepted > li")) == accepted


def test_a_name_outlives_other_clicks_and_composing_it_submits_nothing(user, visit):
    records = visit()
    user.click("page .offer b")
    user.compose("ひんめい", "品名")
    assert (user.texts("#name"), user.texts("#accepted b")) == (["品名"], [])
    user.press("Wider")
    user.click("page h1")
    user.type("\n")
    assert records()[0] == {"品名": "First Light Darjeeling"}
