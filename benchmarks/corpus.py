"""Labelled series on disk: a folder or a .tar.xz a site, with site.json, truth.jsonl and pages/."""

import json
import tarfile
import unicodedata
from dataclasses import dataclass
from pathlib import Path

SIBLINGS = 30


@dataclass
class Site:
    name: str
    lists: list[str]
    ordered: bool
    pages: list[bytes]
    truth: list[dict]
    """For each page, its `fields` (each a list of texts) or its `records`."""

    def examples(self) -> list[int]:
        """The first and the last of the pages that show the most."""
        shown = [
            min(len(row["records"]), 3) if "records" in row else sum(map(bool, row["fields"].values()))
            for row in self.truth
        ]
        best = [number for number, count in enumerate(shown) if count == max(shown)]
        return sorted({best[0], best[-1]})

    def lesson(self, example: int) -> tuple[list, list[bytes]]:
        """The arguments of `learn`. A third of a longer series stays unseen."""
        row = self.truth[example]
        if "records" in row:
            record = {"records": row["records"][:3]}
        else:
            record = {name: texts if name in self.lists else texts[0] for name, texts in row["fields"].items() if texts}
        others = self.pages[:example] + self.pages[example + 1 :]
        return [(self.pages[example], record)], others[: min(SIBLINGS, max(3, len(others) * 2 // 3))]

    def is_right(self, number: int, name: str, value: object) -> bool | None:
        """Whether a value is the field's on a page; None where that is not labelled."""
        wanted = self.truth[number]["fields"].get(name)
        if wanted is None:
            return None
        got = [key(text) for text in (value if isinstance(value, list) else [value]) if text]
        wanted = list(map(key, wanted))
        if name not in self.lists:
            return got[0] in wanted if got else not wanted
        return got == wanted if self.ordered else set(got) == set(wanted)


def key(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split()).strip(":|,;・")


def sites(folder: Path) -> list[Site]:
    found = []
    for path in sorted(folder.iterdir()):
        if path.name.endswith(".tar.xz"):
            with tarfile.open(path) as archive:
                files = {m.name.split("/", 1)[1]: archive.extractfile(m).read() for m in archive if m.isfile()}
        elif (path / "site.json").exists():
            files = {file.relative_to(path).as_posix(): file.read_bytes() for file in path.rglob("*") if file.is_file()}
        else:
            continue
        about = json.loads(files["site.json"])
        truth = [json.loads(line) for line in files["truth.jsonl"].splitlines()][:51]
        pages = [files[f"pages/{row['page']}"] for row in truth]
        found.append(Site(path.name.removesuffix(".tar.xz"), about["lists"], about.get("ordered", True), pages, truth))
    return found
