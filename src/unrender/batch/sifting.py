"""Which of the files met in a folder or an archive are pages, and the count of the others."""

import re
from collections import Counter
from collections.abc import Callable
from typing import IO

from unrender.batch.source import FAULTS, ending, unpacked

NO_PAGE = "not HTML"
HIDDEN = "hidden"
PARTS = "saved with a page"

# Pages come with any ending or none (item.php?id=7), so it is the others that are listed.
_OTHER_ENDINGS = frozenset(
    """avif bmp cdx cdxj css csv db doc docx duckdb eot gif ico idx ini jpeg jpg js json jsonl lock log map md mjs mp3
    mp4 ndjson otf parquet pdf png ppt pptx py pyc rss sh sqlite sqlite3 svg tif tiff toml tsv ttf txt unfinished wasm
    webm webp woff woff2 xls xlsx xml xsd yaml yml""".split()  # noqa: SIM905
)
_PAGE_ENDINGS = ("html", "htm", "xhtml", "shtml")
_SNIFFED = 4096
_OPENS_AS_HTML = re.compile(
    rb"(?is)(?:\xef\xbb\xbf)?(?:\s|<\?xml.*?>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body|meta|title)[\s>]"
)
# What browsers, in their languages, add to a page's name for the folder of its pictures and frames.
_PARTS_FOLDER = re.compile(
    r"""(?isx)(.+)[-_. ](?:files?|data|dateien|fichiers|archivos|arquivos|ficheiros|bestanden|filer|tiedostot|pliki
    |soubory|súbory|elemei|fájlok|dosyalar|datoteke|fajlovi|fitxers|fitxategiak|failid|fails|bylos|fișiere|файлы
    |файли|файлове|fisiere|berkas|tệp|ملفات|קבצים|ไฟล์|αρχεία|ファイル|文件|檔案|파일)"""
)


class PassedOver:
    """For each reason why files were left out, how many were, and the first of them."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._firsts: dict[str, str] = {}

    def add(self, reason: str, name: str) -> None:
        self._counts[reason] += 1
        self._firsts.setdefault(reason, name)

    def update(self, later: "PassedOver") -> None:
        self._counts += later._counts
        self._firsts = later._firsts | self._firsts

    def lines(self) -> list[str]:
        """For a closing summary."""
        return [
            f"Passed over, as {reason}: {self._firsts[reason]}" + (f" and {count - 1:,} more" if count > 1 else "")
            for reason, count in self._counts.items()
        ]


def is_page(name: str, open_file: Callable[[], IO[bytes]]) -> bool:
    """Where its name speaks against a file, as vue.js and .NET do, its first bytes decide."""
    if name.endswith(("~", ".bak")) or name.startswith(("._", ".#")):  # editors' and macOS's shadows of a page
        return False
    if ending(name) in _PAGE_ENDINGS or not (ending(name) in _OTHER_ENDINGS or is_hidden(name)):
        return True
    try:
        with open_file() as file:
            return _OPENS_AS_HTML.match(unpacked(file, name).read(_SNIFFED)) is not None
    except FAULTS:
        return False


def is_hidden(name: str) -> bool:
    return (name.startswith(".") and name not in (".", "..")) or name == "__MACOSX"


def holds_parts(folder: str, exists: Callable[[str], bool]) -> bool:
    """A browser that saves a.html puts its frames and advertisements in a_files, a.files or a-Dateien."""
    found = _PARTS_FOLDER.fullmatch(folder)
    return found is not None and any(exists(f"{found[1]}.{end}") for end in _PAGE_ENDINGS)


def why_not(path: str, open_file: Callable[[], IO[bytes]], exists: Callable[[str], bool]) -> str:
    """Why a file in a flat listing is passed over; empty for a page. `exists` looks in that listing."""
    *folders, name = path.split("/")
    if any(map(is_hidden, folders)):
        return HIDDEN
    if any(holds_parts("/".join(folders[:depth]), exists) for depth in range(1, len(folders) + 1)):
        return PARTS
    return "" if is_page(name, open_file) else NO_PAGE
