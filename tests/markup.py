"""Small builders of made-up pages, and the check that most tests of learning make."""

import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import unrender


def page(body, head=""):
    frame = '<nav class="menu"><a href="/">Home</a> <a href="/help">Help</a></nav>'
    return f"<html><head>{head}<title>Shop</title></head><body>{frame}{body}<footer>Terms of use</footer></body></html>"


def rows(*pairs, name="td"):
    return "<table>" + "".join(f"<tr><{name}>{key}</{name}><td>{value}</td></tr>" for key, value in pairs) + "</table>"


def table(*lines):
    """Rows of cells. A cell that starts with "<t" stands as it is, and one that starts with "#" is a header."""

    def cell(text):
        return text if text.startswith("<t") else f"<th>{text[1:]}</th>" if text.startswith("#") else f"<td>{text}</td>"

    return "<table>" + "".join(f"<tr>{''.join(map(cell, line))}</tr>" for line in lines) + "</table>"


def assert_converts(example, *others, siblings=True, unseen=()):
    """Teach the first (body, record), offer the other bodies, and want all their records, with no misfit.

    The template must also come back whole from its file.
    """
    offered = [page(body) for body, _ in others] if siblings else []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", unrender.AmbiguityWarning)
        warnings.simplefilter("error", unrender.MisfitWarning)
        template = unrender.learn([(page(example[0]), example[1])], offered)
        for body, record in (*others, *unseen):
            assert template.extract(page(body)) == record, template.explain().fields
    with TemporaryDirectory() as folder:
        template.save(path := Path(folder, "template.json"))
        assert unrender.load(path) == template
    return template
