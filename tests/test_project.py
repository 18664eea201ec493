"""The public names, the direction of imports, and the examples in the manual."""

import ast
import os
import re
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import find_spec
from pathlib import Path

import pytest

import unrender

ROOT = Path(__file__).parent.parent
SOURCE = ROOT / "src/unrender"
LAYERS = [
    {"errors", "heap", "keys", "sampling"},
    {"page", "values"},
    {"files"},
    {"template"},
    {"layout", "series"},
    {"induction"},
    {"tasks"},
    {"trust"},
    {"crawler"},
    {"formats"},
    {"batch", "querying"},
    {"api"},
    {"studio"},
    {"cli"},
    {"__init__", "__main__"},
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_the_public_names():
    verbs = {"learn", "discover", "load", "similar", "cluster", "crawl", "collect", "query", "typed"}
    troubles = {"UnrenderError", "MisfitWarning", "AmbiguityWarning", "SkippedPageWarning", "DataWarning"}
    troubles |= {"CrawlWarning"}
    assert set(unrender.__all__) == verbs | troubles | {"Page", "Template"}
    assert all(callable(getattr(unrender, name)) and getattr(unrender, name).__doc__ for name in unrender.__all__)


def test_imports_run_downward():
    level = {name: number for number, layer in enumerate(LAYERS) for name in layer}
    upward = {
        (own, name)
        for path in SOURCE.rglob("*.py")
        for name in imports(path)
        if name.startswith("unrender.")
        and (part := name.split(".")[1]) != (own := path.relative_to(SOURCE).parts[0].removesuffix(".py"))
        and level.get(part, len(LAYERS)) >= level[own]
    }
    assert upward == set()


def test_no_modules_import_each_other():
    paths = {".".join(path.relative_to(SOURCE.parent).with_suffix("").parts): path for path in SOURCE.rglob("*.py")}
    graph = {
        module: {part for name in imports(path) for part in (name, name.rpartition(".")[0]) if part in paths}
        for module, path in paths.items()
    }
    assert "unrender.errors" in graph["unrender.api"]
    TopologicalSorter(graph).prepare()  # raises CycleError


def test_one_module_knows_the_html_library():
    users = [path for path in SOURCE.rglob("*.py") if any(name.startswith("turbohtml") for name in imports(path))]
    assert users == [SOURCE / "page/tree.py"]


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are for a POSIX shell")
@pytest.mark.parametrize(
    "name", ["README.md", "README.ja.md", *(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]
)
def test_the_manual(name, tmp_path):
    """Its `sh` and `python` blocks run in their order, and its links lead somewhere."""
    text = (ROOT / name).read_text("utf-8")
    links = re.findall(r"\]\((?!http)([^)#]+)", text)
    assert [link for link in links if not ((ROOT / name).parent / link).exists()] == []
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    program = ""
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL):
        needs = {"duckdb": "query|parquet|duckdb", "scrapy": "scrapy", "pandas": "pandas", "polars": "polars"}
        if "pip install" in code or any(
            re.search(word, code) and not find_spec(module) for module, word in needs.items()
        ):
            continue
        program += code * (language == "python")
        command = ["bash", "-ec", code] if language == "sh" else [sys.executable, "-c", program]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, f"{code}\n{done.stderr}"
