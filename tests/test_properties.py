"""Seeded properties: random records come back through random templates, and bad files raise only our errors."""

import json
import pickle
from html import escape
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from markup import page

import unrender
from unrender.cli import main
from unrender.errors import ExampleError, TemplateError

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
pytestmark = pytest.mark.filterwarnings("ignore::unrender.AmbiguityWarning")

LABELS = ["Maker", "Weight (kg)", 'The "finish"', "産地", "Tom & Co's code", "型番"]
WORDS = [
    "oak",
    "Émile",
    "a<b",
    "R&D",
    "50%",
    '"so"',
    "it's",
    "[x]",
    "a|b",
    "\\d+",
    "東京",
    "ｶﾅ",
    "①",
    "😀",
    "$5",
    "C++",
]
PAIRS = [
    ("<table>{}</table>", "<tr><th>{}</th><td>{}</td></tr>"),
    ("<table>{}</table>", "<tr><td><font>{}</font><td><font>{}</font>"),
    ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
    ("<div class=facts>{}</div>", "<div><span class=k>{}</span><span class=v>{}</span></div>"),
    ("<ul>{}</ul>", "<li><b>{}:</b> {}</li>"),
    ("<p>{}</p>", "{}：{}<br>"),
]
LISTS = [
    ("<ol>{}</ol>", "<li>{}</li>"),
    ("<p class=tags>{}</p>", "<a>{}</a> "),
    ("<div id=t>{}</div>", "<p><i>{}</i></p>"),
]
ROWS = [
    ("<table id=r>{}</table>", "<tr><td>{}</td><td>{}</td></tr>"),
    ("<section>{}</section>", "<article><h4>{}</h4><em>{}</em></article>"),
    ("<div class=r>{}</div>", "<h5>{}</h5><blockquote>{}</blockquote>"),
]


@st.composite
def series(draw):
    """Pages with their records; the first shows every field."""
    random = draw(st.randoms(use_true_random=True))
    numbers = iter(random.sample(range(1000, 10_000), 400))
    labels = random.sample(LABELS, random.randint(2, 5))
    layouts = random.choice(PAIRS), random.choice(LISTS), random.choice(ROWS)

    def text():
        return " ".join([*random.sample(WORDS, random.randint(1, 3)), str(next(numbers))])

    def render(layout, items):
        return layout[0].format("".join(layout[1].format(*(escape(cell or "") for cell in item)) for item in items))

    pages = []
    for number in range(7):
        facts = {label: text() if not number or random.random() < 0.7 else None for label in labels}
        record = {
            "title": text(),
            "facts": facts,
            "tags": [text() for _ in range(random.randint(0 if number else 2, 4))],
            "rows": [{"a": text(), "b": text()} for _ in range(random.randint(0 if number else 2, 4))],
        }
        shown = random.sample([pair for pair in facts.items() if pair[1]], sum(map(bool, facts.values())))
        noise = f"<div class=notice>{escape(text())}</div>" * (random.random() < 0.5)
        parts = shown, [[tag] for tag in record["tags"]], [row.values() for row in record["rows"]]
        body = f"<h1>{escape(record['title'])}</h1>{noise}{''.join(map(render, layouts, parts))}"
        pages.append((page(f"<main class=item>{body}</main>"), record))
    return pages


@seeded
@given(series())
def test_rendered_records_come_back(pages):
    template = unrender.learn(pages[:1], [html for html, _ in pages[1:5]])
    assert [template.extract(html) for html, _ in pages] == [record for _, record in pages]


@settings(seeded, max_examples=20)
@given(pages=series())
def test_order_saving_and_pickling_change_nothing(pages, tmp_path):
    siblings = [html for html, _ in pages[2:]]
    template = unrender.learn(pages[:2], siblings)
    template.save(tmp_path / "a.json")
    unrender.learn(pages[1::-1], siblings[::-1]).save(tmp_path / "b.json")
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()
    assert unrender.load(tmp_path / "a.json") == template == pickle.loads(pickle.dumps(template))


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=6)
    | st.sampled_from(["..", "*", "td", "/"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=5,
)
KEYS = "css label xpath column above index find read attribute json cut line split item shape part start rules".split()  # noqa: SIM905


def containers(data):
    if isinstance(data, dict | list):
        yield data
        for inner in data.values() if isinstance(data, dict) else data:
            yield from containers(inner)


def test_a_damaged_template_is_refused_or_works(saved, tmp_path):
    text, html = saved
    loaded = []

    @settings(seeded, max_examples=300)
    @given(data=st.data())
    def check(data):
        damaged = json.loads(text)
        place = data.draw(st.sampled_from([each for each in containers(damaged) if each]))
        key = data.draw(st.sampled_from([*place, *KEYS] if isinstance(place, dict) else range(len(place))))
        place[key] = data.draw(JSON)
        (tmp_path / "t.json").write_text(json.dumps(damaged))
        try:
            template = unrender.load(tmp_path / "t.json")
        except TemplateError:
            return
        loaded.append(template)
        for each in html, "<p>Another page":
            assert template.explain(each).record.keys() == damaged["fields"].keys()
        template.export()

    check()
    assert len(loaded) >= 10


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    html = page("<h1>Oak</h1><p>Size: 4 m</p><table><tr><th>A<th>B<tr><td>a1<td>b1<tr><td>a2<td>b2</table>")
    path = tmp_path_factory.mktemp("saved") / "t.json"
    unrender.learn([(html, {"name": "Oak", "size": "4", "rows": [{"a": "a1", "b": "b1"}]})]).save(path)
    return path.read_text("utf-8"), html


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"unrender": 1', '"unrender": 99', "format 99.*upgrade"),
        ('"unrender": 1,', "", "not a template"),
        ('"css": "h1"', '"css": "h1["', r"fields\.name\.rules\[0\]"),
        ('"css": "h1"', '"selector": "h1"', r"`selector`.*fields\.name\.rules\[0\]"),
        ('"unrender": 1', '"unrender": "1"', "number of the format"),
        ('"name": {', '"_page": {', "another name"),
        ('"fields": {', '"fields": {{', "line 3"),
    ],
)
def test_a_mistake_in_a_template_is_named_with_its_place(old, new, message, saved, tmp_path):
    (tmp_path / "t.json").write_text(saved[0].replace(old, new, 1), "utf-8")
    with pytest.raises(unrender.UnrenderError, match=rf"t\.json.*{message}"):
        unrender.load(tmp_path / "t.json")


@settings(seeded, max_examples=150)
@given(data=st.data(), ending=st.sampled_from(["xml", "json"]))
def test_a_damaged_example_ends_in_a_message(data, ending, tmp_path):
    books = Path(__file__).parent.parent / "examples/books"
    original = (books / f"1.{ending}").read_bytes()
    start = data.draw(st.integers(0, len(original)))
    noise = st.binary(max_size=3) | st.sampled_from(
        [b"<a/>", b"[", b"{}", b' x="1"', b"&", b"null", b"\\ud800", b"1e999"]
    )
    damaged = original[:start] + data.draw(noise) + original[start + data.draw(st.integers(0, 12)) :]
    (example := tmp_path / f"e.{ending}").write_bytes(damaged)
    arguments = ["convert", str(books / "pages/1.html"), str(example), str(books / "pages/2.html")]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.stdout if result.exit_code < 2 else result.stderr.count("Error: ") == 1


TAGS = [
    "<p>",
    "</p>",
    "<b>",
    "</b>",
    "<br>",
    "<hr>",
    "<table>",
    "<tr>",
    "<td>",
    "<td rowspan=2>",
    "<th>",
    "</table>",
    "<li>",
    "<pre>",
    "\n",
    "<dt>",
    "<dd>",
    "<o:p>",
    "<svg>",
    "<a href='/x y'>",
    "<h2 class='1 a:b'>",
    "<template>",
    "<i hidden>",
]
SOUP = st.lists(st.sampled_from([*TAGS, "Name:", " ", "Ann", "Bo", "12", "7.5", ", ", "山"]), max_size=30).map("".join)
VALUE = st.sampled_from(["Ann", "Bo", "12", "山", "Ann Bo", None])
RECORD = st.fixed_dictionaries({"x": VALUE, "y": VALUE})


@pytest.mark.filterwarnings("ignore")
def test_tag_soup_is_refused_or_learned():
    learned = []
    records = RECORD | st.fixed_dictionaries({"all": st.lists(VALUE) | st.lists(RECORD)})

    @settings(seeded, max_examples=300)
    @given(st.lists(SOUP, min_size=1, max_size=4), records)
    def check(pages, record):
        pages = [f"{soup} Ann {soup[::-1][:3]}<b>Bo</b> 12{soup}" for soup in pages]
        try:
            template = unrender.learn([(pages[0], record)], pages)
        except (ExampleError, TemplateError):
            return
        learned.append(template)
        assert all(template.explain(html).record.keys() == record.keys() for html in pages)
        assert template.repair(pages[::-1]).extract(pages[0]).keys() == record.keys()

    check()
    assert len(learned) >= 60
