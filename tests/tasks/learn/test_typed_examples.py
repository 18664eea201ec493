"""Examples as people type them: in their own spelling, shortened, as objects, or as rows of a table."""

import csv
import json
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from markup import assert_converts, page, rows, table

import unrender
from unrender.cli import main

DAYS = [date(2024, 3, 5), date(2023, 11, 28), date(2021, 1, 17), date(2022, 7, 9)]
FRENCH = dict(zip((3, 11, 1, 7), ("mars", "novembre", "janv.", "juillet"), strict=True))
SPELLINGS = [
    lambda day: f"{day.day} {day:%B %Y}",
    lambda day: f"Posted on {day:%A, %b} {day.day}, {day.year} at 9:30 am by Ada",
    lambda day: f"{day:%d/%m/%Y}",
    lambda day: f"{day:%m/%d/%Y}",
    lambda day: f"{day:%Y年%m月%d日}（火）発売",
    lambda day: f"令和{day.year - 2018}年{day.month}月{day.day}日",
    lambda day: f"le {day.day} {FRENCH[day.month]} {day.year}",
    lambda day: f'<time datetime="{day}T10:00:00+09:00">last week</time>',
]


def labelled(text):
    return rows(("Kind", "Book"), ("When", text), name="th")


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_date_taught_as_iso_comes_back_so(spelling):
    cases = [(labelled(spelling(day)), {"when": day.isoformat()}) for day in DAYS]
    assert_converts((cases[0][0], {"when": DAYS[0]}), *cases)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.dates(date(1950, 1, 1), date(2099, 1, 1)), st.sampled_from(SPELLINGS[:5]))
def test_any_date_is_read_as_the_examples_was(day, spelling):
    template = unrender.learn([(labelled(spelling(DAYS[1])), {"when": "2023-11-28"})])
    assert template.extract(labelled(spelling(day))) == {"when": day.isoformat()}


def test_what_is_no_date_is_blank_and_months_and_times_keep_their_precision():
    def case(text, when):
        return f"<h1>{text}!</h1>" + labelled(text), {"kind": "Book", "when": when}

    assert_converts(case("5 March 2024", "2024-03-05"), case("To be announced", None), case("May 2024", None))
    assert_converts(case("March 2024", "2024-03"), case("9 May 2021", "2021-05"))
    assert_converts(
        case("5 March 2024, 2:30 pm", datetime(2024, 3, 5, 14, 30)), case("9 May 2021, 9:05 am", "2021-05-09T09:05:00")
    )


def test_day_and_month_that_nothing_tells_apart():
    pages = [labelled(text) for text in ("03/03/2024", "04/05/2024", "25/06/2024")]
    assert unrender.learn([(pages[0], {"when": "2024-03-03"})], pages).extract(pages[1]) == {"when": "2024-05-04"}
    with pytest.warns(unrender.AmbiguityWarning, match="the day or the month"):
        unrender.learn([(pages[0], {"when": "2024-03-03"})], pages[:2])


@pytest.mark.parametrize(
    ("typed", "shown", "other"),
    [("3月5日", "03月05日", "11月08日"), ("March 5, 2024", "05.03.2024", "17.01.2021"), ("9:05", "09:05", "18:30")],
)
def test_other_spellings_give_the_pages_own(typed, shown, other):
    assert_converts((labelled(shown), {"when": typed}), (labelled(other), {"when": other}))


@pytest.mark.parametrize(
    "pairs",
    [
        {"2h 15m": "135", "45m": "45", "3h": "180", "1h 2m": "62"},
        {"2時間15分": "135", "98分": "98", "1時間": "60"},
        {"2 Std. 15 Min.": "135", "50 Min.": "50", "1 Std.": "60"},
        {"2h15": "135", "1 hr and 5 mins": "65", "50min": "50"},
        {"3:45": "225", "0:59": "59", "1:02:03": "3723"},
        {'<meta itemprop=duration content="PT1H30M">': "90", '<meta itemprop=duration content="PT45M">': "45"},
        {"19万8000円(税込)": "198000", "9,800円(税込)": "9800", "1.5万円(税込)": "15000"},
        {"12.4M views": "12400000", "870K views": "870000", "312 views": "312"},
        {"1 299,50 €": "1299.5", "12,00 €": "12", "2 000,25 €": "2000.25"},
        {"$1,240<sup>99</sup>": "1240.99", "$3<sup>50</sup>": "3.5"},
    ],
)
def test_amounts_and_durations_as_plain_numbers(pairs):
    assert_converts(*[(labelled(text), {"n": number}) for text, number in pairs.items()])


def test_what_is_commented_out_is_not_read_for_a_value_that_is_shown():
    old = "<div><!-- <p>135</p> --></div>"
    assert_converts((old + labelled("2h 15m"), {"n": "135"}), (old + labelled("45m"), {"n": "45"}))


def test_a_number_that_is_on_the_page_keeps_the_pages_spelling():
    assert_converts((labelled("1,200 yen"), {"n": 1200}), (labelled("13,500 yen"), {"n": "13,500"}))


def test_respelled_cells_of_records():
    def case(start, lengths):
        days = [start + timedelta(9 * n) for n in range(len(lengths))]
        lines = [
            [f"Film {n}", f"{day:%d %b %Y}", f"{n // 60}h {n % 60}m"] for day, n in zip(days, lengths, strict=True)
        ]
        films = [{"day": day.isoformat(), "minutes": str(n)} for day, n in zip(days, lengths, strict=True)]
        return table(["#Film", "#Day", "#Length"], *lines).replace("Film ", "Film no"), {"films": films}

    assert_converts(case(DAYS[0], [135, 45, 62]), case(DAYS[1], [90, 181]), case(DAYS[2], [77]))


@pytest.mark.parametrize("dots", [" ... ", "…", " [...] ", "（中略）"])
def test_a_shortened_text(dots):
    def case(name):
        teaser = f"<p class=teaser>{name}の町議会は月曜日</p>"
        figure = "<figure><figcaption>議場</figcaption></figure>"
        first, last = f"{name}の町議会は月曜日に開かれた。", "渡し船の試験運航が決まった。"
        return f"{teaser}<div class=body><p>{first}</p>{figure}<p>{last}</p></div>", {"body": f"{first} {last}"}

    assert_converts((case("青葉")[0], {"body": f"青葉の町議会{dots}決まった。"}), *map(case, ("楓", "紅葉", "杉")))


def test_dataclasses_and_models_are_records():
    pydantic = pytest.importorskip("pydantic")

    @dataclass
    class Offer:
        price: Decimal
        until: date

    class Book(pydantic.BaseModel):
        title: str
        offers: list[Offer]

    def html(title, price, day):
        return page(f"<h1>{title}</h1><ul><li><b>£{price}</b> <i>{day} May 2024</i></li></ul>")

    book = Book(title="Moths", offers=[Offer(Decimal("9.50"), date(2024, 5, 3))])
    template = unrender.learn([(html("Moths", "9.50", 3), book)], [html("Kilns", "12.00", 21)])
    assert Book(**template.extract(html("Ferry", "7.25", 30))).offers == [Offer(Decimal("7.25"), date(2024, 5, 30))]


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("2024-03-06", "the nearest dates are '5 March 2024', '1 May 2019'"),
        (1290, r"the nearest numbers are '£1,299'"),
        ("Ada Quill, Bo Tern", "each of its parts is; give them as a list"),
        ("Salt Orchard", r"is not on the page, but on 2\.html"),
        ("The council met on Monday to discuss the ferry, and refused a trial.", "up to '.*ferry, and ', but"),
    ],
)
def test_a_value_that_is_not_found_gets_a_hint(value, message):
    body = "<p>1 May 2019</p><p>5 March 2024</p><p>£1,299</p><ul><li>Ada Quill<li>Bo Tern</ul>"
    body += "<p>The council met on Monday to discuss the ferry, and agreed to a trial.</p>"
    with pytest.raises(unrender.UnrenderError, match=message):
        unrender.learn([(page(body), {"x": value})], [unrender.Page(page("<h1>Salt Orchard</h1>"), name="2.html")])


def book(number):
    authors = ["Ada Quill", "Bo Tern", "Cy Marsh"][: 1 + (number + 1) % 3]
    copies = [{"shop": f"Shop {shop}{number}", "price": f"{number + 3}.{n}5"} for n, shop in enumerate("AB")]
    return {"title": f"Tide; part {number}", "out": f"2024-03-1{number}", "authors": authors, "copies": copies}


@pytest.fixture
def books(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pages").mkdir()
    for number, record in enumerate(map(book, range(5))):
        authors = "".join(f"<li>{name}</li>" for name in record["authors"])
        copies = table(["#Shop", "#Price"], *([each["shop"], each["price"]] for each in record["copies"]))
        body = f"<h1>{record['title']}</h1><h2>Vol. {number}</h2><p>1{number} March 2024</p><ul>{authors}</ul>{copies}"
        Path(f"pages/{number}.html").write_text(page(body))
    Path("0.json").write_text(json.dumps(book(0)))


def run(*words):
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_an_output_teaches_the_template_that_wrote_it(books, ending):
    run("convert", "pages/0.html", "0.json", "pages", "-o", f"out.{ending}")
    run("learn", f"out.{ending}", "pages", "-o", "t.json")
    for template in unrender.load("t.json"), unrender.learn(Path(f"out.{ending}")):
        assert [template.extract(Path(f"pages/{n}.html")) for n in range(5)] == list(map(book, range(5)))


def test_a_corrected_output_refines_and_adds_a_column(books):
    run("convert", "pages/0.html", "0.json", "pages", "-o", "out.csv", "--save", "t.json")
    with Path("out.csv").open(encoding="utf-8-sig") as file:
        lines = [line | {"No. of volume": f"Vol. {line['title'][-1]}"} for line in csv.DictReader(file)]
    with Path("out.csv").open("w", encoding="utf-16") as file:
        writer = csv.DictWriter(file, list(lines[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(lines[:4])
    run("refine", "t.json", "out.csv", "pages", "-o", "t.json")
    assert unrender.load("t.json").extract(Path("pages/4.html")) == book(4) | {"No. of volume": "Vol. 4"}


@pytest.mark.parametrize("text", ["name;price;\nMoths;12,5;\nFerry;18;\n", "name,price\nMoths,12.5\nFerry,18\n"])
def test_numbers_as_a_spreadsheet_saves_them(tmp_path, text):
    prices = {"Moths": "12.50", "Ferry": "18.00", "Kilns": "7.25"}
    html = page("<ul>" + "".join(f"<li><h3>{name}</h3><b>{price}</b></li>" for name, price in prices.items()))
    (tmp_path / "rows.csv").write_text(text)
    items = unrender.learn([(html, tmp_path / "rows.csv")]).extract(html)["items"]
    assert items == [{"name": name, "price": price} for name, price in prices.items()]


def test_rows_under_a_header_are_an_example(books):
    workbook = openpyxl.Workbook()
    for line in ["My example"], [], ["title", "out", "price"], ["Tide; part 0", date(2024, 3, 10), 3.05]:
        workbook.active.append(line)
    workbook.save("row.xlsx")
    last = run("convert", "pages/0.html", "row.xlsx", "pages").stdout.splitlines()[-1]
    assert json.loads(last) == {"_page": "pages/4.html", "title": "Tide; part 4", "out": "2024-03-14", "price": "7.05"}
    Path("rows.csv").write_text("shop,price\nShop A0,3.05\nShop B0,3.15\n")
    template = unrender.learn([("pages/0.html", Path("rows.csv"))], "pages")
    assert template.extract(Path("pages/3.html")) == {"items": book(3)["copies"]}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "title\n", "there is no example in it"),
        ("a.csv", "title\nTide\n", "give the example's page before the file"),
        ("a.csv", "_page,title\ngone.html,Tide\n", "gone.html is not found"),
        ("a.csv", "_page,title,c.x\n0.html,A,1\n0.html,B,2\n", "differ in 'title'"),
        ("a.csv", "_page,c,c.x\n0.html,A,1\n", "makes it a part of the column 'c'"),
        ("a.xlsx", "title\n", "this workbook cannot be read"),
    ],
)
def test_a_faulty_table_is_named(books, name, text, message):
    Path(name).write_text(text)
    with pytest.raises(unrender.UnrenderError, match=f"{name}: .*{message}"):
        unrender.learn(name, "pages")


def test_a_correction_far_down_a_list_is_taught():
    cells = [f"<b>{n}.50</b>" if n < 25 else f"<em class=sale>{n}.25</em>" for n in range(30)]
    html = page("<ul>" + "".join(f"<li><h3>Lot {n}</h3>{cell} <b>each</b></li>" for n, cell in enumerate(cells)))
    lots = [{"name": f"Lot {n}", "price": f"{n}.50" if n < 25 else f"{n}.25"} for n in range(30)]
    assert unrender.learn([(html, {"lots": lots})]).extract(html) == {"lots": lots}
    rough = unrender.learn([(html.replace("em", "b"), {"lots": lots[:2]})])
    assert rough.refine([(html, {"lots": lots})]).extract(html) == {"lots": lots}


def notice(number, suffix=""):
    text = f"<p>Stall {number} is open. Come early.</p><div class=ad>Ad</div><p>It shuts at {number}.</p>"
    facts = f"<p class=day{suffix}>{number + 3} March 2024</p><p class=length{suffix}>1h {number + 11}m</p>"
    return page(f"<main class=m{suffix}><h1>Market {number}</h1>{facts}<div class=text{suffix}>{text}</div></main>")


NOTICE = {
    "title": "Market 0",
    "day": "2024-03-03",
    "minutes": "71",
    "text": "Stall 0 is open. Come early.\n\nIt shuts at 0.",
}


def test_repair_keeps_the_spelling_of_the_example():
    template = unrender.learn([(notice(0), NOTICE)], list(map(notice, range(6))))
    repaired = template.repair([notice(number, "-new") for number in range(6)])
    assert repaired.extract(notice(9, "-new")) == template.extract(notice(9))


def test_rules_say_how_they_spell_and_a_wrong_unit_is_named(tmp_path):
    template = unrender.learn([(notice(0), NOTICE)], list(map(notice, range(6))))
    notes = [json.loads(line)["note"] for line in template.export().splitlines()]
    for words in "as an ISO date", "as a plain number of min", "all joined; with its line breaks":
        assert any(words in finding.rule for finding in template.explain(notice(1)).fields.values())
        assert any(words in note for note in notes)
    template.save(path := tmp_path / "t.json")
    path.write_text(path.read_text().replace('"min"', '"jiffy"'))
    with pytest.raises(unrender.UnrenderError, match=r"fields\.minutes.*'jiffy' is no unit"):
        unrender.load(path)


@pytest.mark.parametrize(
    ("number", "first", "others"),
    [
        (1980, "1,980円", {"2万円": "20000", "1万2,000円": "12000", "▲500円": "-500"}),
        (45, "45 min", {"1 hr 20 min": "80", "2 hours": "120"}),
        (135, "2時間15分", {"1時間半": "90", "45分": "45"}),
    ],
)
def test_a_number_is_never_a_part_of_an_amount(number, first, others):
    assert_converts((labelled(first), {"n": number}), *[(labelled(text), {"n": n}) for text, n in others.items()])


@pytest.mark.parametrize(
    ("number", "first", "others"),
    [
        (1980, "1,980円", {"2万円": "2万", "1万2,000円": "1万2,000", "2,500円": "2,500"}),
        (980, "980 views", {"1.2K views": "1.2K", "3M views": "3M", "5 views": "5"}),
        (45, "45 min", {"1 hr 20 min": "80", "5 min": "5"}),
        (2019, "2019年の大会", {"2025万博記念大会": "2025"}),
        (2, "2LDK", {"1K": "1"}),
        (3.5, "3.5万円", {"8万円": "8"}),
    ],
)
def test_nor_is_it_on_pages_that_learning_has_not_seen(number, first, others):
    template = unrender.learn([(page(labelled(first)), {"n": number})])
    assert {text: template.extract(page(labelled(text)))["n"] for text in others} == others


def test_a_duration_may_lack_its_unit_on_other_pages():
    assert_converts(*[(labelled(text), {"n": n}) for text, n in [("45 min", 45), ("30", "30"), ("20 min", "20")]])


@pytest.mark.parametrize("days", ["3-7 April 2024", "1 to 3 May 2020", "3.–7. April 2024"])
def test_a_range_of_days_is_not_its_last(days):
    assert_converts((labelled("5 March 2024"), {"day": "2024-03-05"}), unseen=[(labelled(days), {"day": None})])


@pytest.mark.parametrize(("shown", "time"), [("午後2時30分", "14:30"), ("9時", "09:00"), ("午前9時5分", "09:05")])
def test_japanese_times_of_day(shown, time):
    example = labelled("2024年3月5日 10:15"), {"at": "2024-03-05T10:15"}
    assert_converts(example, unseen=[(labelled(f"2024年3月6日 {shown}"), {"at": f"2024-03-06T{time}:00"})])


@pytest.mark.filterwarnings("error::DeprecationWarning")
def test_a_workbook_with_a_hidden_sheet_and_a_percentage(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["settings"])
    workbook.active.sheet_state = "hidden"
    sheet = workbook.create_sheet()
    sheet.append(["率"])
    sheet.append([0.12])
    workbook.save(path := tmp_path / "例.xlsx")
    assert unrender.learn([(page(labelled("12%")), path)]).extract(page(labelled("8.5%"))) == {"率": "8.5%"}


@pytest.mark.parametrize("saved", ["2024/3/11", "11.03.2024", "3/11/2024", "11/03/2024"])
def test_an_iso_date_that_a_spreadsheet_has_respelled_stays_iso(books, saved):
    template = unrender.learn([("pages/0.html", book(0))], "pages")
    Path("checked.csv").write_text(f"_page,out\npages/1.html,{saved}\n")
    assert template.refine("checked.csv", "pages").extract(Path("pages/3.html")) == book(3)


def test_a_slip_in_an_article_is_not_put_down_to_the_advertisement_that_it_leaves_out():
    first, second = "The footbridge opened again on Monday morning.", "Repairs took nine weeks."
    html = page(f"<div><p>{first}</p><div class=ad>Advertisement</div><p>{second}</p></div>")
    with pytest.raises(unrender.UnrenderError, match=f"took ten weeks.' is not on the page; .* are '{second}'"):
        unrender.learn([(html, {"body": f"{first}\n\n{second.replace('nine', 'ten')}"})])
