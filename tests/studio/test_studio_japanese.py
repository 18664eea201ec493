"""Whatever the engine can say in the studio, it says in Japanese too."""

import ast
import gzip
import re
from pathlib import Path
from typing import get_args

from test_studio import NAMES, TEAS, do, encoded, running, send, written

import unrender
from unrender.studio.japanese import translated
from unrender.template.model import Clue, Cut, Extent, Model, Parting, Reading, Records, Rule, Step, Units, Value

SOURCE = Path(unrender.__file__).parent
# The modules whose errors can reach the browser, and those in which every sentence is for the user.
RAISING = (
    "studio/*.py tasks/cascade.py tasks/discover/*.py tasks/learn/*.py tasks/names/*.py induction/*.py "
    "template/*.py files.py page/source.py page/encoding.py batch/source.py batch/payload.py batch/warc.py"
)
SPEAKING = (
    "trust/explain.py tasks/learn/doubts.py tasks/learn/sample.py series/shell.py formats/xlsx.py "
    "batch/archives.py batch/walk.py"
)
# What the terminal says when the studio cannot start, and what is no message.
NOT_IN_THE_BROWSER = re.compile(r"--port|draft format|start afresh|yyyy-mm|please wait|no file in the archive")
KEPT_WORDS = {"unrender", "Excel", "Parquet", "Lite", "Java", "Script", "Python", "Path", "page", "fits", "cat"}


def english_in(text):
    unquoted = re.sub(r"“.*?”|`.*?`|'.*?'|\".*?\"|\S+\.(html|json)\S*|utf-8|cp1252|shift_jis", "", text)
    return [word for word in re.findall("[A-Z]?[a-z]{2,}", unquoted) if word not in KEPT_WORDS]


def sentences(node):
    """The texts of several words below a node, but for docstrings. An f-string gets a number in each gap."""
    if isinstance(node, ast.JoinedStr):
        text = "".join(part.value if isinstance(part, ast.Constant) else "1" for part in node.values)
        yield from sentences(ast.Constant(text))
    elif isinstance(node, ast.Constant):
        if isinstance(node.value, str) and re.search("[a-z]{2} [a-z]|[a-z] 1 [a-z]", node.value):
            yield node.value
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from sentences(child)


def modules(patterns):
    return [ast.parse(path.read_text("utf-8")) for pattern in patterns.split() for path in SOURCE.glob(pattern)]


def test_every_message_in_the_source_has_japanese_words():
    """One that fails here needs a line in studio/japanese.toml."""
    raises = [node for module in modules(RAISING) for node in ast.walk(module) if isinstance(node, ast.Raise)]
    messages = [message for node in (*raises, *modules(SPEAKING)) for message in sentences(node)]
    messages = [message for message in messages if not NOT_IN_THE_BROWSER.search(message)]
    assert len(messages) > 50
    assert [message for message in messages if english_in(translated(message))] == []


def test_every_part_of_a_rule_has_japanese_words():
    steps = [Step("p", **{part: "the text of"}) for part in ("label", "opening", "name", "above", "xpath")]
    steps += [Step("p", label="x", exact=True), Step("p", opening="x", exact=True), Step("p", name="x", exact=True)]
    steps += [Step(extent=extent) for extent in get_args(Extent)]
    steps += [Step("p", index=index, under=("p", "x")) for index in (0, -1, -2)]
    steps += [Step(column=2), Step(column=("x",)), Step(xpath="set:leading(.)")]
    steps += [
        Step(xpath=f"{side}-sibling::*[1]{tag}") for side in ("following", "preceding") for tag in ("", "[self::p]")
    ]
    cuts = [Cut(**{part: "x"}) for part in ("starts", "after", "before", "until", "trim", "split", "shape")]
    cuts += [Cut(line=place, item=place) for place in (0, -1, -2)]
    cuts += [Cut(split="\n"), Cut(shape="9", last=True), Cut(words=("x",))]
    rules = [Rule((step,)) for step in steps] + [Rule(cut=cut) for cut in cuts]
    rules += [Rule(read=reading, omit="p") for reading in get_args(Reading)] + [Rule(attribute="x"), Rule(json=("x",))]
    fields = [Value(tuple(rules)), Value(tuple(rules), gather=True), Value(), Value(clue=Clue(path="p"))]
    fields += [Value(clue=Clue("x", distance)) for distance in (0, 1)]
    fields += [Records((Units((Step("p"),), part, "p"),), {}) for part in get_args(Parting)]
    model = Model(fields={str(number): field for number, field in enumerate(fields)})
    words = " ".join(translated(finding.rule) for finding in unrender.Template(model).explain().fields.values())
    assert english_in(words) == []
    assert "“the text of”" in words


def test_reasons_and_errors_come_in_japanese(tmp_path):
    with running(TEAS, tmp_path / "t.json") as client:
        client.headers["Accept-Language"] = "ja"
        do(client, "add", name="title", value="First Light Darjeeling")
        do(client, "add", name="harvest", value="March 2026")
        details = [
            client.get(f"state/{NAMES.index(name)}").json()["detail"] for name in ("hearthside-hojicha", "winter-blend")
        ]
        texts = [details[0]["fields"][1]["why"], details[1]["reason"], details[1]["fields"][1]["why"]]
        texts += [send(client, "add", name=name, value="Coffee").text for name in ("title", "drink")]
        asked = ["horsepower", ",", "[]", "a, a[]", ",".join(map(str, range(999)))]
        texts += [send(client, "find", name=name).text for name in asked]
        texts += [send(client, "exclude", path=["title"], item=5).text, send(client, "drop", path=["gone"]).text]
    assert all(texts)
    assert english_in(" ".join(texts)) == []


def test_the_complaints_of_libraries_and_of_the_system_come_in_japanese(tmp_path):
    template = '{"unrender": 1, "fields": {"x": {"kind": "value", "rules": [%s]}}}'
    files = ["", "{", '{"a" 1}', '{"a": 1 "b"}', '"a', "{} 1", '{"unrender": 1}', '{"unrender": 1, "fields": 1}']
    files += [
        template % each
        for each in ('{"read": "x"}', '{"x": 1}', '{"find": [{"css": "["}]}', '{"find": [{"xpath": "["}]}')
    ]
    pages = written(tmp_path / "pages", ["<h1>Gong</h1>", "<h1>Bell</h1>"])
    (pages / "cut.html.gz").write_bytes(gzip.compress(b"<h1>Drum</h1>")[:-9])
    (pages / "plain.html.gz").write_text("<h1>Horn</h1>")
    (tmp_path / "t.examples").write_text("in the way")
    with running(pages, tmp_path / "t.json") as client:
        client.headers["Accept-Language"] = "ja"
        texts = do(client, "add", name="title", value="Gong")["unreadable"]
        answers = [send(client, "open", name="x.json", content=encoded(text)) for text in files]
        answers += [send(client, "save"), client.get("state/99")]
    assert (len(texts), any(answer.is_success for answer in answers)) == (2, False)
    texts += [answer.text for answer in answers]
    assert [text for text in texts if english_in(re.sub(rf"{re.escape(str(tmp_path))}\S*", "", text))] == []
