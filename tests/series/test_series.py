import gc
import json
import pickle
import random
import shutil
import tracemalloc

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from websites import framed, listing, product, story

import unrender
from unrender import Page
from unrender.cli import main
from unrender.series import compare
from unrender.series.shell import is_shell
from unrender.template.reading.reader import Reader

MISSING = framed("<h1>Not found</h1><p>That page is gone.</p>")
SHELL = '<body><noscript>Enable JavaScript.</noscript><div id="root"></div><script src="/app.js"></script>'
KINDS = {"product": product, "story": story, "list": lambda n: listing(range(n * 5, n * 5 + 3 + n % 4))}


def pages(kind, count):
    return [Page(KINDS[kind](n), name=f"{kind}-{n}") for n in range(count)]


def names(found):
    return {page.name for page in found}


def test_similar_tells_templates_apart_within_one_frame():
    first, *others = pages("product", 6)
    found = unrender.similar(first, pages("story", 5) + others + pages("list", 3))
    assert [one.page.name for one in found if one.match] == [page.name for page in others]
    assert min(one.score for one in found if one.match) > max(one.score for one in found if not one.match)


@pytest.mark.parametrize("candidates", [[story(1)], [MISSING], pages("story", 9) + pages("list", 4)])
def test_with_no_sibling_nothing_matches(candidates):
    assert [one.match for one in unrender.similar(product(1), candidates)] == [False] * len(candidates)


def test_a_copy_of_the_page_does_not_raise_the_bar():
    first = product(1, more="".join(f'<p class="note{c}">Note {c}</p><h5>On {c}</h5>' for c in "abc"))
    assert [one.match for one in unrender.similar(first, [first, product(2)])] == [True, True]


def test_the_pages_that_come_back_wait_on_disk_and_outlive_their_files(tmp_path):
    padding = f"<!--{'x' * 200_000}-->"
    for number in range(40):
        (tmp_path / f"{number:02}.html").write_text(product(number) + padding)
    unrender.similar(product(0), [product(1)])  # for the imports
    tracemalloc.start()
    found, groups = unrender.similar(product(50), [tmp_path]), unrender.cluster([tmp_path])
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 10 * len(padding)
    shutil.rmtree(tmp_path)
    for page in found[7].page, groups[0][7], pickle.loads(pickle.dumps(found))[7].page:
        assert (page.name, page.text) == (str(tmp_path / "07.html"), product(7) + padding)


def test_the_tag_measure_can_be_chosen():
    found = unrender.similar(product(0), [product(1), story(1), listing([1, 2])], measure="tags")
    assert [(round(one.score, 1), one.match) for one in found] == [(1, True), (0, False), (0, False)]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.tuples(*[st.integers(0, 12)] * 3), st.randoms(use_true_random=False))
def test_cluster_finds_the_templates_in_any_order_and_proportion(counts, chance):
    series = [pages(kind, count) for kind, count in zip(KINDS, counts, strict=True) if count]
    mixed = [page for group in series for page in group]
    chance.shuffle(mixed)
    groups = unrender.cluster(mixed)
    assert sorted(map(sorted, map(names, groups))) == sorted(map(sorted, map(names, series)))
    assert [len(group) for group in groups] == sorted(map(len, series), reverse=True)


def test_plain_tables_of_two_sites_are_told_apart_by_their_labels():
    def table(labels, n):
        rows = "".join(f"<tr><td>{label}<td>{label}{n}" for label in labels)
        return Page(f"<table>{rows}</table>", name=labels[0])

    groups = unrender.cluster([table(labels, n) for n in range(4) for labels in ("abcdefghijklm", "nopqrstuvwxyz")])
    assert [names(group) for group in groups] == [{"a"}, {"n"}]


def references(offered, like=()):
    return [reader.page for reader in compare.references(offered, list(map(Reader, like)))]


@pytest.mark.parametrize("taught", [0, 1])
def test_references_drop_strays(taught):
    series = pages("product", 6)
    strays = [Page(html) for html in (MISSING, listing(range(6)), "<h1>404</h1>", "", b"%PDF-1.7")]
    assert references(strays + series[taught:], series[:taught]) == series[taught:]


def test_references_follow_the_example_even_into_the_minority():
    stories = pages("story", 3)
    assert references(pages("product", 9) + stories[1:], stories[:1]) == stories[1:]


def test_copies_of_an_error_page_are_not_the_main_series():
    series = pages("product", 3)
    assert references([Page(MISSING) for _ in range(5)] + series) == series


def test_references_keep_variants():
    reviews = "".join(f'<div class="review"><h4>Buyer {n}</h4><p>Fine, {n} stars</p></div>' for n in range(40))
    as_definitions = product(8)
    for old, new in ("table>", "dl>"), ("<tr>", ""), ("th>", "dt>"), ("td>", "dd>"):
        as_definitions = as_definitions.replace(old, new)
    variants = [
        product(7, more=reviews),
        as_definitions,
        product(9).replace("<main>", '<main><div id="sale" class="wide">'),
        framed('<div class="product"><h1>Plank 10</h1><table><tr><th>Code<td>TY-0010</table></div>'),
    ]
    offered = pages("product", 6) + [Page(html) for html in variants]
    assert references(offered) == offered
    assert references(offered[1:], offered[:1]) == offered[1:]


def test_names_made_anew_for_each_page_are_no_difference():
    def generated(n):
        a, b, c = ("".join(random.Random(f"{n}{i}").choices("abcdefgh", k=6)) for i in range(3))
        return Page(f"<body id={a}><div class={a}><h2 class={b}>Pot {n}</h2><i id={c}>{n} kg</i></div>", name=str(n))

    offered = [generated(n) for n in range(3)]
    assert references(offered[1:], offered[:1]) == offered[1:]
    assert list(map(names, unrender.cluster(offered))) == [names(offered)]


def test_commands_print_a_line_a_page_and_name_what_they_cannot_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, html in {"a": story(1), "b": product(1), "c": product(2), "d": ""}.items():
        (tmp_path / f"{name}.html").write_text(html)
    result = CliRunner().invoke(main, ["cluster", "*.html"])
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        {"_page": "a.html", "cluster": 2},
        {"_page": "b.html", "cluster": 1},
        {"_page": "c.html", "cluster": 1},
    ]
    assert (result.exit_code, result.stderr) == (1, "d.html: the page is empty\n")
    result = CliRunner().invoke(main, ["similar", "b.html", "a.html", "c.html"])
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        {"_page": "a.html", "score": 0, "match": False},
        {"_page": "c.html", "score": 1, "match": True},
    ]
    assert result.exit_code == 0


@pytest.mark.parametrize(
    ("html", "shell"),
    [
        (SHELL, True),
        ("<nav><a href=/>Home</a></nav><div id=app>読み込み中…</div><script>go()</script>", True),
        ("<h1>Pot</h1><script>count()</script>", False),
        ("<div id=root><h1>Pot</h1></div><script>hydrate()</script>", False),
        ("<a href=/in><img src=door.png></a><script>count()</script>", False),
        ("<div id=root></div>", False),
    ],
)
def test_script_shells_are_recognised(html, shell):
    assert is_shell(Page(html)) == shell


def test_learn_and_discover_say_that_a_page_is_a_shell():
    with pytest.raises(unrender.UnrenderError, match=r"empty shell .* --render"):
        unrender.discover([SHELL, SHELL])
    with pytest.raises(unrender.UnrenderError, match=r"empty shell .* --render"):
        unrender.learn([(SHELL, {"name": "Pot"})])
