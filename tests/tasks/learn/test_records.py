"""Learning lists of dicts. Each case is a way to render rows; the first few rows of one page are taught."""

import pytest
from markup import assert_converts, page, table

import unrender

PAGES = [
    [("Kettle", "$21", "steel"), ("Whisk", "$4", "wire"), ("Ladle", "$6", "beech"), ("Sieve", "$9", "mesh")],
    [("Tongs", "$7", "iron"), ("Oven mitt", None, "cotton"), ("Tongs", "$7", "iron")],
    [("Peeler", "$3", None), ("Grater", "$11", "tin")],
    [("Salt mill", "$120", "glass")],
    [],
]


def tag(name, text, css=""):
    return f"<{name}{css and ' class=' + css}>{text}</{name}>" if text else ""


def card(name, price, stuff):
    return tag("h3", name) + tag("b", price) + tag("i", stuff)


def each(render, around="<div class=results>{}</div>", between=""):
    return lambda items: around.format(between.join(render(*item) for item in items))


def cells(items):
    return [[cell or "" for cell in item] for item in items]


def advertised(items):
    lines = [f"<li class=item>{card(*item)}</li>" for item in items]
    lines.insert(len(items) - 1, f"<li class='item ad'>{card(f'Win {len(items)} pans', '$0', 'now')}</li>")
    return f"<ul>{''.join(lines)}</ul>"


def moving_columns(items):
    lines = [["#Name", "#Price", "#Stuff"], *cells(items)]
    return table(*(line if len(items) == 4 else [line[2], "x", line[0], line[1]] for line in lines))


SIDEBAR = (
    "<aside><ul><li>" + card("Gift card", "$25", "paper") + "<li>" + card("Apron", "$15", "linen") + "</ul></aside>"
)

LAYOUTS = {
    "cards": each(lambda *item: f"<div class=card><div>{card(*item)}</div></div>"),
    "cards in rows of two": lambda items: "".join(
        "<div class=row>" + "".join(f"<div class=col>{card(*item)}</div>" for item in items[n : n + 2]) + "</div>"
        for n in range(0, len(items), 2)
    ),
    "alternating classes": lambda items: (
        "<ul>" + "".join(f"<li class={('odd', 'even')[n % 2]}>{card(*item)}" for n, item in enumerate(items)) + "</ul>"
    ),
    "look-alikes before and after": each(
        lambda *item: f"<li>{card(*item)}", f"{SIDEBAR}<main><ul>{{}}</ul></main>{SIDEBAR}"
    ),
    "an advertisement among them": advertised,
    "a table with header cells": lambda items: table(["#Name", "#Price", "#Stuff"], *cells(items)),
    "a table with a plain header row": lambda items: table(["Name", "Price", "Stuff"], *cells(items)),
    "a table with a last row of links": lambda items: table(
        ["#Name", "#Price", "#Stuff"], *cells(items), [f"<td colspan=3>Page {len(items)} of 9</td>"]
    ),
    "columns that move": moving_columns,
    "two header rows": lambda items: table(
        ["<th rowspan=2>Name</th>", "<th colspan=2>Offer</th>"], ["#Price", "#Stuff"], *cells(items)
    ),
    "a record a column": lambda items: table(*zip(["#Name", "#Price", "#Stuff"], *cells(items), strict=True)),
    "two rows a record": each(
        lambda name, price, stuff: (
            f"<tr><td><a>{name}</a></td></tr><tr><td>{tag('b', price)} {tag('i', stuff)}</td></tr>"
        ),
        "<table>{}</table>",
    ),
    "terms and descriptions": each(
        lambda name, price, stuff: tag("dt", name) + tag("dd", price, "price") + tag("dd", stuff, "stuff"),
        "<dl>{}</dl>",
    ),
    "a heading with its paragraphs": each(card),
    "lines parted by breaks": each(
        lambda name, price, stuff: f"<a>{name}</a> {tag('b', price)} {tag('i', stuff)}", between="<br>"
    ),
    "bare text parted by rules": each(
        lambda name, price, stuff: "<br>".join(
            f"{label}: {text}" for label, text in [("Name", name), ("Price", price), ("Stuff", stuff)] if text
        ),
        between="<hr>",
    ),
    "bare text parted by blank lines": each(
        lambda name, price, stuff: "<br>".join(
            f"{label}：{text}" for label, text in [("品名", name), ("価格", price), ("素材", stuff)] if text
        ),
        between="<br><br>",
    ),
    "preformatted lines": each(
        lambda name, price, stuff: f"{name} | {price or ''} | {stuff or ''}", "<pre>{}</pre>", between="\n"
    ),
}


def listed(items):
    return {"items": [dict(zip(("name", "price", "stuff"), item, strict=True)) for item in items]}


@pytest.mark.parametrize("taught", [1, 2, 3])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(layout, taught):
    cases = [(f"<div id=content>{LAYOUTS[layout](items)}</div>", listed(items)) for items in PAGES]
    assert_converts((cases[0][0], listed(PAGES[0][:taught])), *cases)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_without_siblings(layout):
    cases = [(f"<div id=content>{LAYOUTS[layout](items)}</div>", listed(items)) for items in PAGES]
    assert_converts((cases[0][0], listed(PAGES[0][:2])), *cases, siblings=False)


def test_records_from_the_middle_of_the_list():
    cases = [(LAYOUTS["cards"](items), listed(items)) for items in PAGES[:4]]
    assert_converts((cases[0][0], listed(PAGES[0][1::2])), *cases)


def test_a_missing_column_is_blank():
    example = table(["#Name", "#Price", "#Stuff"], *cells(PAGES[0])), listed(PAGES[0][:2])
    narrow = table(["#Name", "#Stuff"], ["Jar", "clay"]), listed([("Jar", None, "clay")])
    assert_converts(example, unseen=[narrow])


def test_a_cell_that_spans_rows_belongs_to_each():
    def timetable(days, header):
        lines = [
            [f"<td rowspan={len(talks)}>{day}</td>"] * (n == 0) + list(talk)
            for day, talks in days.items()
            for n, talk in enumerate(talks)
        ]
        records = [{"day": day, "time": time, "talk": talk} for day, talks in days.items() for time, talk in talks]
        return table(*[["#Day", "#Time", "#Talk"]] * header, *lines), {"talks": records}

    for header in True, False:
        body, record = timetable({"Mon": [("9:00", "Bees"), ("10:00", "Ants")], "Tue": [("9:30", "Moths")]}, header)
        other = timetable(
            {"Wed": [("8:00", "Owls")], "Fri": [("1:00", "Bats"), ("2:00", "Eels"), ("3:00", "Elk")]}, header
        )
        for taught in 1, 2, 3:
            assert_converts((body, {"talks": record["talks"][:taught]}), (body, record), other)


MENUS = [
    ("Spring", {"Soups": [("Nettle", ["green", "hot"]), ("Pea", ["cold"])], "Pies": [("Leek", ["rich"]), ("Egg", [])]}),
    ("Autumn", {"Stews": [("Bean", ["hot"])], "Tarts": [("Plum", ["sour", "cold", "red"])], "Teas": [("Mint", [])]}),
]


def menu(title, courses, around):
    def dish(name, tags):
        return f"<li><b>{name}</b> {' '.join(f'<em>{tag}</em>' for tag in tags)}</li>"

    groups = (
        f"<h2>{course}</h2><ul>{''.join(dish(*each) for each in dishes)}</ul>" for course, dishes in courses.items()
    )
    return f"<h1>{title}</h1><main>{''.join(map(around.format, groups))}</main>"


@pytest.mark.parametrize("around", ["{}", "<section>{}</section>"])
@pytest.mark.parametrize("taught", [1, 2])
def test_groups_of_records_with_lists_beside_page_fields(around, taught):
    def record(title, courses):
        groups = [{"course": c, "dishes": [{"name": n, "tags": t} for n, t in dishes]} for c, dishes in courses.items()]
        return {"title": title, "courses": groups}

    first, second = ((menu(*each, around), record(*each)) for each in MENUS)
    assert_converts((first[0], {"title": "Spring", "courses": first[1]["courses"][:taught]}), first, second)


@pytest.mark.parametrize("taught", [2, 3])
def test_a_heading_as_a_field_of_the_records_under_it(taught):
    def record(_, courses):
        return {"dishes": [{"course": c, "name": name} for c, dishes in courses.items() for name, _ in dishes]}

    first, second = ((menu(*each, "{}"), record(*each)) for each in MENUS)
    assert_converts((first[0], {"dishes": first[1]["dishes"][:taught]}), first, second)


def test_two_lists_of_one_build_are_told_by_their_headings():
    def squad(**parts):
        body = "".join(f"<h2>{part}</h2>" + table(*cells(people)) for part, people in parts.items())
        return body, {
            part: [{"name": name, "age": age} for name, age in parts.get(part, [])] for part in ("Crew", "Guests")
        }

    assert_converts(
        squad(Crew=[("Ann Roe", "41"), ("Bo Lund", "29")], Guests=[("Cy Moss", "63"), ("Di Fay", "8")]),
        squad(Crew=[("Ed Ash", "35")], Guests=[("Flo Orr", "52"), ("Gus Tey", "19"), ("Hal Ure", "77")]),
        squad(Guests=[("Ida Kerr", "24")]),
    )


def test_records_out_of_order_are_refused_with_the_way_out():
    with pytest.raises(unrender.UnrenderError, match=r"field 'items'.*page's order"):
        unrender.learn([(page(LAYOUTS["cards"](PAGES[0])), listed(PAGES[0][::-1]))])
