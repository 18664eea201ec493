"""Kinds of value and of list that tempt a learner into a wrong answer. The first page of each case is taught."""

import pytest
from markup import assert_converts, page, rows, table

import unrender

TITLES = ["Glass Harbour", "The Slow Tram", "Pepper Field", "Ten Bells", "Summer Forge", "Low Orbit"]


def box(name, value):
    return f"<div class=panel><table><thead><tr><th>{name}<tbody><tr><td class=wide>{value or '&nbsp;'}</table></div>"


def links(items):
    return ", ".join(f'<a href="/n/{item}">{item}</a>' for item in items)


CASES = {
    "an empty cell is not filled from the next box": [
        (f"<h1>{title}</h1><div class=grid>{box('天候', sky)}</div>{box('備考', note)}", {"sky": sky})
        for title, sky, note in zip(TITLES, ["晴れ", "小雨", None, "曇り"], [None, "順延", "順延", None], strict=False)
    ],
    "labels that differ by a letter": [
        (rows(*[(name, port) for name, port in (("HTTP", plain), ("HTTPS", safe)) if port]), {"plain": plain})
        for plain, safe in [("80", "443"), ("8080", "8443"), (None, "9443"), ("81", None)]
    ],
    "a minus sign stays": [
        (f"<p class=sum>{shown}</p><p class=sky>{words}</p>", {"sum": amount, "low": low})
        for shown, amount, words, low in [
            ("€41.20", "41.20", "Low 6°C by noon", "6"),
            ("-€2.75", "-2.75", "Low -4°C, gusty", "-4"),
            ("€8.00", "8.00", "Around 1°C", "1"),
            ("€19.10", "19.10", "Falling to -12°C", "-12"),
        ]
    ],
    "a range has no minus sign": [
        (f"<p class=age>Ages {low}-{high} only</p>", {"high": high})
        for low, high in [("3", "7"), ("10", "14"), ("6", "9")]
    ],
    "a number is not cut at its comma": [
        (f"<p class=n>{count}, {word}</p>", {"count": count})
        for count, word in [("740", "rising"), ("1,260", "steady"), ("85", "falling"), ("12,400", "rising")]
    ],
    "a word that is spaced out": [
        (f"<h1>{title}</h1><h3 class=r>{name}\u3000\u3000{metres}m</h3>", {"round": name})
        for title, name, metres in zip(
            TITLES, ["準決勝", "決 勝", "一 般", "特別選抜"], [1600, 1600, 1200, 2000], strict=False
        )
    ],
    "a value without its wrapper": [
        (
            f"<div class=at>所在地：〒{code}<br>{shown.format(street)}</div><div class=at>FAX：{code}</div>",
            {"street": street},
        )
        for code, street, shown in [
            ("901-1", "見本県青町9-8", "<p>{}</p>"),
            ("902-2", "見本県赤町7", "{}"),
            ("903-3", "見本県白町6-5-4", "<p>{}</p>"),
            ("904-4", "見本県黒町3-2", "<p>{}</p>"),
        ]
    ],
    "a link to more is no item": [
        (f"<p class=tags>{''.join(f'<a>{tag}</a> ' for tag in tags)}<a class=all>All tags</a></p>", {"tags": tags})
        for tags in (["reed", "moss"], ["fern"], ["sedge", "rush", "peat"])
    ],
    "a text before a link that only other pages have": [
        (rows(("Released", day + more), ("Label", title)), {"day": day})
        for title, day, more in zip(
            TITLES,
            ["4 May 2031", "9 June 2030", "1 July 2029", "2 May 2028"],
            ["", "<a>Fair 9</a>", "", ""],
            strict=False,
        )
    ],
}


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    assert_converts(*CASES[name])


def test_the_item_after_the_taught_ones_is_no_stop_word():
    lists = [
        ["Ash", "Bay Mill", "Cole", "Dunn Films", "Eyre"],
        ["Fay", "Cole", "Gale"],
        ["Hart", "Cole"],
        ["Ives", "Jay"],
    ]
    cases = [
        (f"<h1>{t}</h1>" + rows(("Kind", "Film"), ("Makers", links(each))), {"makers": each})
        for t, each in zip(TITLES, lists, strict=False)
    ]
    assert_converts((cases[0][0], {"makers": lists[0][:2]}), *cases)


def test_a_list_takes_no_second_mention():
    def book(title, names):
        def person(name):
            return f"<a class=person><span class=person-name>{name}</span></a>"

        about = f"<div class=bio><h3>The writer</h3><h4>{person(names[0])}</h4><p>{names[0]} keeps bees.</p></div>"
        return f"<h1>{title}</h1><div class=by>{', '.join(map(person, names))}</div>{about}", {"by": names}

    lists = [["Una Pike", "Vic Rudd", "Wyn Sole"], ["Xia Tench"], ["Yul Wrasse", "Zoe Bream"], ["Abe Carp"]]
    cases = list(map(book, TITLES, lists))
    assert_converts((cases[0][0], {"by": lists[0][:2]}), *cases)


def test_a_number_is_not_found_inside_an_unrelated_address():
    html = page(rows(("Length", "1 hr. 20 min.")) + '<img src="/thumb/60x95/a.jpg">')
    with pytest.raises(unrender.UnrenderError, match="'95' is not on the page"):
        unrender.learn([(html, {"minutes": "95"})])


def test_the_order_of_keys_decides_nothing():
    pages = [page(rows(("Depth", depth), ("Span", span))) for depth, span in [(7, 7), (1, 6), (2, 9), (3, 4)]]
    for record in {"across": "7", "depth": "7"}, {"depth": "7", "across": "7"}:
        assert unrender.learn([(pages[0], record)], pages).extract(pages[1]) == {"depth": "1", "across": "6"}


def stock(number, count=6):
    return [(f"Crate {number}{n}", f"${number}{n}.50") for n in range(count)]


def listed(items):
    return {"items": [{"name": name, "price": price} for name, price in items]}


def card(name, price, classes="hit"):
    return f'<li class="{classes}"><b>{name}</b> <i>{price}</i></li>'


LISTS = {
    "a padding class marks no advertisement": lambda items: (
        "<ul>" + "".join(card(*item, "hit pr-4" if n == 4 else "hit") for n, item in enumerate(items)) + "</ul>"
    ),
    "a promoted row is built otherwise": lambda items: (
        "<ul>"
        + "".join(card(*item) for item in items[:4])
        + "".join(f'<li class="hit top"><u>Top</u><div><b>{n}</b> <i>{p}</i></div></li>' for n, p in items[4:])
        + "</ul>"
    ),
    "a menu is built like the list": lambda items: (
        "<div class=side><ul><li><b>Crates</b><li><b>Barrels</b><li><b>Sacks</b></ul></div>"
        + f"<div class=found><ul>{''.join(f'<li><b>{n}</b> <i>{p}</i>' for n, p in items)}</ul></div>"
    ),
    "rows that the example skips stay out": lambda items: (
        f"<ul>{card(*items[0])}{card('Old ' + items[0][0], '$1.00', 'hit gone')}"
        + "".join(card(*item) for item in items[1:])
        + "</ul>"
    ),
}


@pytest.mark.parametrize("name", LISTS)
def test_list(name):
    cases = [(LISTS[name](stock(number)), listed(stock(number))) for number in range(1, 5)]
    assert_converts((cases[0][0], listed(stock(1, 3))), *cases)


def test_one_record_over_two_rows_is_not_the_whole_table():
    def board(*posts):
        lines = "".join(f"<tr><td><a>{title}</a><tr><td><i>{replies} replies</i>" for title, replies in posts)
        return f"<table>{lines}</table>", {"posts": [{"title": title, "replies": count} for title, count in posts]}

    body, record = board(("Kilns", "3"), ("Reeds", "8"))
    assert_converts((body, {"posts": record["posts"][:1]}), board(("Slate", "27"), ("Peat", "5")))


def test_a_two_row_header_tells_groups_of_columns_apart():
    def league(groups, teams):
        top = ["<th rowspan=2>Team</th>", *(f"<th colspan=2>{group}</th>" for group in groups)]
        lines = [[name, *(cell for group in groups for cell in scores[group])] for name, scores in teams.items()]
        record = [{"team": name, "won away": scores["Away"][0]} for name, scores in teams.items()]
        return table(top, ["#Won", "#Lost"] * 2, *lines), {"teams": record}

    first = {"Otters": {"Home": ["5", "1"], "Away": ["3", "2"]}, "Herons": {"Home": ["4", "0"], "Away": ["6", "7"]}}
    second = {"Voles": {"Home": ["9", "8"], "Away": ["2", "1"]}, "Newts": {"Home": ["1", "3"], "Away": ["7", "4"]}}
    assert_converts(league(["Home", "Away"], first), league(["Away", "Home"], second))


def test_a_blank_cell_does_not_repeat_its_neighbour_and_a_list_ends_with_its_record():
    def gigs(*shows):
        lines = [[day, "<br>".join(acts) + f"<br><br><b>{hall}</b><br>{town or ''}"] for day, acts, hall, town in shows]
        records = [{"day": day, "acts": acts, "hall": hall, "town": town} for day, acts, hall, town in shows]
        return table(["#Day", "#Show"], *lines), {"gigs": records}

    assert_converts(
        gigs(
            ("1 May", ["Ida Loam", "Jo Marl"], "Corn Hall", "Ely"),
            ("2 May", ["Kit Noon", "Lu Oak", "Mo Pell"], "Old Mill", "Rye"),
        ),
        gigs(("3 May", ["Ned Quay"], "The Shed", "Wick"), ("4 May", ["Oz Reed", "Pat Silt"], "Dock Two", None)),
    )
