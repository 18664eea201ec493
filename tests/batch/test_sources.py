"""Every kind of PAGES."""

import gzip
import io
import os
import pickle
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from unrender import Page, SkippedPageWarning
from unrender.batch import archives
from unrender.batch.source import File
from unrender.batch.sources import Sources, pages

HTML = {f"{name}.html": f"<p>{name} {os.urandom(3000).hex()}".encode() for name in ("b", "a", "頁")}
FILES = {"style.css": b"p {}", "__MACOSX/._b.html": b"\0\5\26\7", **HTML}
ARCHIVES = ["s.zip", "s.tar", "s.tar.gz", "s.TGZ", "s.tar.xz", "s.tar.bz2", "s.warc", "s.warc.gz"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def put(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(f"<p>{name}", "utf-8")


def names(*given):
    return [page.name.replace(os.sep, "/") for page in pages(given)]


def pack(name, files=FILES):
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            for inner, data in files.items():
                archive.writestr(inner, data)
    elif ".warc" in name:
        with Path(name).open("wb") as file:
            writer = WARCWriter(file, gzip=name.endswith(".gz"))
            for inner, data in files.items():
                kind = "text/css" if inner.endswith("css") else "text/html; charset=euc-jp"
                head = StatusAndHeaders("404 No" if "/" in inner else "200 OK", [("Content-Type", kind)], "HTTP/1.1")
                url = f"https://site.example/{inner}"
                body = io.BytesIO(data)
                writer.write_record(writer.create_warc_record(url, "response", body, len(data), http_headers=head))
    else:
        with tarfile.open(name, "w:" + name.lower().rpartition(".")[2].replace("tar", "").lstrip("t")) as archive:
            for inner, data in files.items():
                info = tarfile.TarInfo(inner)
                info.size = len(data)
                archive.addfile(info, io.BytesIO(data))
    return name


def test_a_folder_gives_its_pages_in_order_and_nothing_else():
    put("s/b.html", "s/a/item.php?id=7", "s/a/plain", "s/c.HTM", "s/b_files/ad.html", "s/x.css?v=2", "s/.git/HEAD")
    put("s/1.xml", "s/logo.PNG")
    Path("s/a/loop").symlink_to("..")
    Path("s/d.html.gz").write_bytes(gzip.compress(b"<p>d"))
    assert names("s") == ["s/a/item.php?id=7", "s/a/plain", "s/b.html", "s/c.HTM", "s/d.html.gz"]
    assert [page.html for page in pages("s/d.html.gz")] == [b"<p>d"]


def test_globs_and_names_that_look_like_them():
    put("s/2.html", "s/1.html", "s/t/3.html", "s/[1].txt")
    assert names("s/*.html", "s/[1].txt") == ["s/1.html", "s/2.html", "s/[1].txt"]
    assert names("s/**/*.html") == ["s/1.html", "s/2.html", "s/t/3.html"]


def test_a_large_folder_is_in_order():
    Path("s").mkdir()
    for number in range(5200):
        Path(f"s/{number}.html").touch()
    found = [source.name for source in Sources("s")]
    assert found == sorted(str(path) for path in Path("s").iterdir())


def test_pages_in_memory():
    put("a.html")
    assert names(b"<p>1", "<p>2", Path("a.html"), Page("<p>4", name="four")) == [
        "<page 1>",
        "<page 2>",
        "a.html",
        "four",
    ]


@pytest.mark.parametrize("place", ["gone.html", "gone/*.html", ".", "gone.zip"])
def test_a_place_without_pages_is_reported(place):
    put("../a.html")
    with pytest.warns(SkippedPageWarning, match=place[:5]):
        assert names(place, "../a.html") == ["../a.html"]


@pytest.mark.parametrize("name", ARCHIVES)
def test_archives(name):
    found = list(pages(pack(name)))
    assert [(page.name.rpartition("/")[2], page.html) for page in found] == list(HTML.items())
    places = pickle.dumps(list(archives.members(File(name, str(Path(name).resolve())), 0, carry=False)))
    assert len(places) < 3000
    assert [source.read().html for source in pickle.loads(places)[::-1]] == list(HTML.values())[::-1]


def test_a_warc_gives_address_and_encoding():
    [page] = pages(pack("s.warc.gz", {"a": "<p>日本語".encode("euc-jp")}))
    assert (page.url, page.tree.text) == ("https://site.example/a", "日本語")


@pytest.mark.parametrize("carry", [True, False])
@pytest.mark.parametrize("name", ARCHIVES)
def test_a_cut_off_archive_never_passes_for_whole(name, carry):
    whole = Path(pack(name)).read_bytes().rstrip(b"\0")
    for number, length in enumerate([0, 10, *range(50, len(whole) - 100, 97)]):
        Path(cut := f"{number}{name}").write_bytes(whole[:length])
        read = []
        for source in archives.members(File(cut, str(Path(cut).resolve())), length, carry):
            try:
                read.append(source.read().html)
            except archives.PageError:
                read.append(None)
        assert set(read) - {None} <= set(HTML.values()), length
        assert None in read or whole[length:].lstrip().startswith((b"WARC/", b"\x1f\x8b\x08")), length


@pytest.mark.parametrize("carry", [True, False])
def test_a_warc_cut_in_the_checksum_of_a_record_is_not_whole(carry):
    whole = Path(pack("s.warc.gz", {"a.html": HTML["a.html"]})).read_bytes()
    for missing in range(1, 20):
        Path(cut := f"{missing}.warc.gz").write_bytes(whole[:-missing])
        *_, last = archives.members(File(cut, str(Path(cut).resolve())), len(whole), carry)
        with pytest.raises(archives.PageError):
            last.read()


@pytest.mark.parametrize("name", ["s.zip", "s.tar.gz", "s.warc.gz"])
def test_an_archive_that_expands_too_far_is_refused(name, monkeypatch):
    monkeypatch.setattr(archives, "ANY_ARCHIVE_MAY_HOLD", 2**20)
    with pytest.warns(SkippedPageWarning, match="expands over 500 times"):
        assert len(names(pack(name, {f"{n}.html": b"a" * 2**20 for n in range(8)}))) < 8


@pytest.mark.parametrize("name", ["s.tar.gz", "s.warc.gz"])
def test_an_endless_header_is_refused(name):
    with pytest.warns(SkippedPageWarning, match="a header is over the limit"):
        assert names(pack(name, {"a" * 2**20: b"<p>x"})) == []


def test_an_archive_inside_an_archive_is_reported():
    with pytest.warns(SkippedPageWarning, match="unpack the outer one"):
        assert names(pack("s.zip", {"in.zip": b"PK", "a.html": b"<p>x"})) == ["s.zip/a.html"]


def test_the_sample_spans_the_input_and_skips_the_unreadable():
    sources = Sources(
        [Page("" if n % 5 else "<p>x", name=str(n)) if n % 3 == 0 else Page("<p>x", name=str(n)) for n in range(2000)]
    )
    chosen = [int(page.name) for page in sources.sample(40)]
    assert chosen == sorted(chosen) == [int(page.name) for page in sources.sample(40)]
    assert len(chosen) == 40
    assert {n // 500 for n in chosen} == {0, 1, 2, 3}
    assert all(n % 3 or not n % 5 for n in chosen)


def test_a_url_is_fetched_once_for_sample_and_run():
    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    asked = []
    put("a.html")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=Path.cwd())) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        sources = Sources(url := f"http://127.0.0.1:{server.server_port}/a.html")
        assert [page.url for page in [*sources.sample(), *pages(sources)]] == [url, url]
        server.shutdown()
    assert asked.count("/a.html") == 1


def test_fsspec_addresses():
    pytest.importorskip("fsspec", reason="needs the cluster extra")
    put("s/a.html", "s/x.css")
    pack("s/z.zip")
    assert len(names(Path("s").resolve().as_uri())) == 4
    assert [page.html for page in pages("zip://a.*::s/z.zip")] == [HTML["a.html"]]
    with pytest.warns(SkippedPageWarning, match="nosuch://"):
        assert names("nosuch://x") == []
