"""What a field's name says of its place, and cuts that must hold on pages that were not seen."""

import re

import pytest
from markup import assert_converts, rows

NAMES = ["Ida Loam", "Jo Marl", "Kit Noon", "Lu Oak", "Mo Pell", "Ned Quay", "Oz Reed", "Pat Silt"]


@pytest.mark.parametrize("labels", [("Written by", "Directed by"), ("脚本", "監督")])
def test_the_name_picks_among_labels_with_one_value(labels):
    def film(writer, director):
        return rows(*zip(labels, (writer, director), strict=True), name="th"), {"director": director}

    assert_converts(film(NAMES[0], NAMES[0]), *(film(NAMES[n], NAMES[n + 1]) for n in range(1, 6)))


def test_the_name_picks_among_classes_with_one_value():
    def book(author, translator):
        body = f"<p class=book__author>{author}</p><p class=book__translator>{translator}</p>"
        return body, {"translator": translator}

    assert_converts(book(NAMES[0], NAMES[0]), *(book(NAMES[n], NAMES[n + 1]) for n in range(1, 6)))


def test_a_number_that_few_pages_vary_is_no_closed_set():
    def stock(count):
        return rows(("Availability", f"In stock ({count} available)"), name="th"), {"stock": str(count)}

    assert_converts(*map(stock, [22, 19, 20] * 4), unseen=[stock(7)])


def test_a_word_before_a_varying_one_ends_at_the_space():
    def course(term, day):
        return rows(("開講期", f"{term} {day}２"), name="th"), {"term": term}

    seen = zip(["後期", "前期"] * 3, "金月火水木火", strict=True)
    assert_converts(*(course(*each) for each in seen), unseen=[course("通年", "土")])


def test_several_words_in_the_middle_of_a_line():
    def shipment(number, name):
        day = f"{number + 3} {['May', 'June', 'April'][number % 3]} 203{number % 4}"
        return f"<h1>Cargo</h1><p class=log>{name.split()[1].lower()} {number * 7} {day} {name}</p>", {"day": day}

    assert_converts(*map(shipment, range(8), NAMES))


def test_names_in_one_text_that_differ_by_a_letter():
    def ports(plain, safe):
        lines = [f"{name}: {port}" for name, port in (("HTTP", plain), ("HTTPS", safe)) if port]
        return f"<p>Host: oak<br>{'<br>'.join(lines)}</p>", {"plain": plain}

    assert_converts(ports("80", "443"), ports("8080", "8443"), ports(None, "9443"), ports("81", None))


def test_a_text_of_one_paragraph_may_have_more():
    def post(name, count):
        texts = [
            f"{name} walked to the ferry on day {day}, and wrote down what the tide had left there."
            for day in range(count)
        ]
        body = f"<div class=message>{''.join(f'<p>{text}</p>' for text in texts)}</div><p class=signed>{name}</p>"
        return body, {"text": " ".join(texts)}

    assert_converts(*map(post, NAMES, [1, 3, 2, 1, 2]))


def test_records_whose_classes_change_with_each_build():
    def cards(build, names):
        found = [{"name": name, "age": str(20 + len(name) + number)} for number, name in enumerate(names)]
        card = "<div class=card><h3 class=name>{name}</h3><p class=age><b>{age}</b> years</p></div>"
        body = f"<main><h1>Crew</h1><div class=list>{''.join(card.format(**each) for each in found)}</div></main>"
        return re.sub(r"class=(\w)\w+", rf"class=sc-\1{build}", body), {"crew": found}

    assert_converts(
        cards("XqZ", NAMES[:3]), cards("kLP", NAMES[3:7]), cards("AbW", NAMES[2:5]), cards("RtE", NAMES[5:])
    )


def test_a_list_before_other_lines_is_split_though_the_first_record_has_one_item():
    def gigs(*casts):
        found = [{"day": f"{len(acts) + n} May", "acts": acts} for n, acts in enumerate(casts)]
        cells = (f"<td>{each['day']}<td>{'<br>'.join(each['acts'])}<br><b>Corn Hall</b><br>Ely" for each in found)
        return f"<table><tr><th>Day<th>Show{''.join(f'<tr>{each}' for each in cells)}</table>", {"gigs": found}

    assert_converts(gigs(NAMES[:1], NAMES[1:2]), gigs(NAMES[2:5], NAMES[5:7]), gigs(NAMES[1:3], NAMES[7:], NAMES[:2]))
