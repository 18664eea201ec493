"""Pages as browsers, archivers and crawlers save them. None is changed, and none vanishes without a word."""

import gzip
import io
import lzma
import pickle
import quopri
import tarfile
import zipfile
import zlib
from base64 import encodebytes
from pathlib import Path

import brotli
import pytest
from click.testing import CliRunner
from markup import page, rows

import unrender
from unrender.batch.archives import members
from unrender.batch.source import File
from unrender.cli import main

pytestmark = pytest.mark.filterwarnings("error::unrender.SkippedPageWarning")


def shop(price):
    return "<!doctype html>" + page(rows(("Price", price), name="th"))


HTML = shop("101").encode()


@pytest.fixture(scope="module")
def template():
    return unrender.learn([(shop("5"), {"price": "5"})], [shop("7")])


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def prices(template, place):
    return {record["_page"].rpartition("/")[2]: record["price"] for record in template.extract_all(place)}


def store(place, files):
    """The files as a folder, a zip or a tar."""
    if place.endswith((".zip", ".wacz")):
        with zipfile.ZipFile(place, "w") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
    elif ".tar" in place:
        with tarfile.open(place, "w:gz") as archive:
            for name, data in files.items():
                info = tarfile.TarInfo(name)
                info.size = len(data)
                archive.addfile(info, io.BytesIO(data))
    else:
        for name, data in files.items():
            Path(place, name).parent.mkdir(parents=True, exist_ok=True)
            Path(place, name).write_bytes(data)
    return place


@pytest.mark.parametrize("place", ["s", "s.zip", "s.tar.gz"])
def test_a_page_is_known_by_its_content_and_all_else_is_counted(template, place):
    pages = ["vue.js", ".NET.html", ".profile", "notes.txt", "a.html", "b.htm", "b_items/c.html", "lone_files/d.html"]
    parts = ["a_files/x.html", "a.files/x.html", "b-Dateien/in/x.html", "b_файли/x.html"]
    files = dict.fromkeys([*parts, *pages, ".git/x.html"], HTML) | {"app.js": b"let a", "1.xml": b"<book/>"}
    assert prices(template, store(place, files)) == {name.rpartition("/")[2]: "101" for name in pages}
    template.save("t.json")
    for command in "extract", "check":
        summary = CliRunner().invoke(main, [command, "t.json", place]).stderr
        counted = dict(line.removeprefix("Passed over, as ").split(": ") for line in summary.splitlines()[-3:])
        assert counted.keys() == {"not HTML", "hidden", "saved with a page"}
        assert (counted["not HTML"][-10:], counted["saved with a page"][-10:]) == ("and 1 more", "and 3 more")


@pytest.mark.parametrize(("encoding", "name"), [("cp932", "表示.html"), ("cp437", "größe.html"), ("utf-8", "頁.html")])
def test_zip_names_in_their_makers_encoding(template, encoding, name):
    raw = name.encode(encoding)
    stand_in = "x" * len(raw)
    Path("s.zip").write_bytes(Path(store("s.zip", {stand_in: HTML})).read_bytes().replace(stand_in.encode(), raw))
    assert prices(template, "s.zip") == {name: "101"}


@pytest.mark.parametrize("mode", ["w", "w:gz"])
def test_links_in_a_tar(template, mode):
    store("s", {"a.html": HTML, "b.html": shop("7").encode()})
    Path("s/c.html").hardlink_to("s/a.html")
    Path("s/0.html").symlink_to("b.html")
    with tarfile.open("s.tar", mode) as archive:
        archive.add("s")
    assert prices(template, "s.tar") == {"0.html": "7", "a.html": "101", "b.html": "7", "c.html": "101"}


@pytest.mark.parametrize(("transfer", "encode"), [("quoted-printable", quopri.encodestring), ("base64", encodebytes)])
def test_mhtml(transfer, encode):
    def mhtml(price):
        html = shop(f'<a href="buy">{price}</a>').encode("cp1250")
        return (
            b"From: <Saved>\r\nSubject: A\r\n long title\r\nMIME-Version: 1.0\r\n"
            b'Content-Type: multipart/related; boundary="B"\r\n\r\n'
            b"--B\r\nContent-Type: text/html; charset=windows-1250\r\n"
            b"Content-Location: https://shop.example/a/1\r\nContent-Transfer-Encoding: %b\r\n\r\n%b\r\n"
            b"--B\r\nContent-Type: text/html\r\n\r\n<p>An advertisement\r\n--B--\r\n"
            % (transfer.encode(), encode(html))
        )

    learned = unrender.learn([(mhtml("5 zł"), {"price": "5 zł", "link": "buy"})], [mhtml("7 zł")])
    Path("a.mht").write_bytes(mhtml("9 zł"))
    assert learned.extract(Path("a.mht")) == {"price": "9 zł", "link": "https://shop.example/a/buy"}


def test_an_mhtml_file_that_ends_within_its_page_gives_no_cut_value(template):
    head = b'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="B"\n\n--B\nContent-Type: text/html\n\n'
    cut_in_a_picture = head + HTML + b"\n--B\nContent-Type: image/gif\n\nGIF"
    assert template.extract(cut_in_a_picture) == {"price": "101"}
    with pytest.raises(unrender.UnrenderError, match="ends within its page"):
        template.extract(head + HTML[: HTML.index(b"101") + 2])


@pytest.mark.parametrize(
    ("prolog", "origin"),
    [
        ('<?xml version="1.0"?>', {}),
        ("", {"name": "a.xhtml"}),
        ("", {"content_type": "application/xhtml+xml"}),
        ("", {}),
    ],
)
def test_xhtml(template, prolog, origin):
    html = page(rows(("Price", "<textarea/><![CDATA[1 < 2]]><br/>3"), name="th"), '<script src="a/b.js"/>')
    html = prolog + html.replace("<html>", '<html xmlns="http://www.w3.org/1999/xhtml">')
    assert template.extract(unrender.Page(html.encode(), **origin)) == {"price": "1 < 2 3"}


def record(name, block, kind="response", **headers):
    fields = {"Type": kind, "Record-ID": f"<urn:x:{name}>", "Target-URI": f"https://shop.example/{name}", **headers}
    head = "".join(f"WARC-{key.replace('_', '-')}: {value}\r\n" for key, value in fields.items())
    return f"WARC/1.1\r\n{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def answer(body, *headers, status="200 OK"):
    return "\r\n".join([f"HTTP/1.1 {status}", "Content-Type: text/html", *headers, "", ""]).encode() + body


def chunked(body, end=b"0\r\nExpires: never\r\n\r\n"):
    return (
        b"".join(b"%X;a=b\r\n%b\r\n" % (len(body[at : at + 11]), body[at : at + 11]) for at in range(0, len(body), 11))
        + end
    )


def zstd_frame(data):
    """One block, stored as it is."""
    return b"\x28\xb5\x2f\xfd\x00\x58" + (len(data) << 3 | 1).to_bytes(3, "little") + data


PACKERS = {"gzip": gzip.compress, "X-GZIP": gzip.compress, "br": brotli.compress, "zstd": zstd_frame}
PACKERS["deflate"] = zlib.compress


@pytest.mark.parametrize("coding", PACKERS)
def test_a_warc_body_in_any_coding(template, coding):
    packed, header = PACKERS[coding](HTML), f"Content-Encoding: {coding}"
    Path("s.warc").write_bytes(
        record("packed", answer(packed, header, f"Content-Length: {len(packed)}"))
        + record("chunked", answer(chunked(packed), header, "Transfer-Encoding: Chunked"))
        + record("stored-unpacked", answer(HTML, header, "Transfer-Encoding: chunked"))
    )
    assert prices(template, "s.warc") == {"packed": "101", "chunked": "101", "stored-unpacked": "101"}


PART = HTML[: HTML.index(b"101") + 2]


@pytest.mark.parametrize(
    "cut",
    [
        record("cut", answer(PART), Truncated="length"),
        record("cut", answer(PART), Segment_Number=1),
        record("cut", answer(PART, f"Content-Length: {len(HTML)}")),
        record("cut", answer(chunked(PART, b""), "Transfer-Encoding: chunked")),
        *(record("cut", answer(pack(HTML)[:-12], f"Content-Encoding: {name}")) for name, pack in PACKERS.items()),
        record("cut", answer(b""), "revisit", Payload_Digest="sha1:ELSEWHERE"),
    ],
    ids=range(10),
)
def test_a_part_of_a_page_is_reported_and_the_rest_go_on(template, cut):
    Path("s.warc").write_bytes(cut + record("whole", answer(HTML)))
    with pytest.warns(unrender.SkippedPageWarning, match="shop.example/cut: "):
        assert prices(template, "s.warc") == {"whole": "101"}


def test_segments_are_joined_and_revisits_followed(template):
    later = {"Segment_Origin_ID": "<urn:x:parted>", "Segment_Number": 2, "Segment_Total_Length": len(answer(HTML))}
    Path("s.warc").write_bytes(
        record("first", answer(shop("7").encode()), Payload_Digest="sha1:A")
        + record("parted", answer(PART), Segment_Number=1)
        + record("by-digest", answer(b""), "revisit", Payload_Digest="sha1:A")
        + record("by-id", b"", "revisit", Refers_To="<urn:x:first>")
        + record("by-url", answer(b"", status="304 Same"), "revisit", Refers_To_Target_URI="https://shop.example/first")
        + record("rest", HTML[len(PART) :], "continuation", **later)
    )
    assert prices(template, "s.warc") == {"first": "7", "parted": "101", "by-digest": "7", "by-id": "7", "by-url": "7"}


def test_a_revisit_may_refer_to_another_file_of_a_wacz(template):
    first = record("first", answer(HTML), Payload_Digest="sha1:A")
    again = record("again", answer(b""), "revisit", Payload_Digest="sha1:A")
    assert prices(template, store("s.wacz", {"a.warc": first, "b.warc": again})) == {"first": "101", "again": "101"}


@pytest.mark.parametrize("name", ["whole.warc.gz", "whole.warc.xz", "s.wacz"])
def test_a_warc_packed_as_a_whole_or_in_a_wacz(template, name):
    records = [record(str(n), answer(shop(n).encode())) for n in range(5)]
    if name == "s.wacz":
        files = {
            "archive/a.warc.gz": b"".join(map(gzip.compress, records[:3])),
            "archive/b.warc": b"".join(records[3:]),
        }
        store(name, files | {"datapackage.json": b"{}"})
    else:
        Path(name).write_bytes((gzip if name.endswith("gz") else lzma).compress(b"".join(records)))
    assert prices(template, name) == {str(n): str(n) for n in range(5)}
    # As a cluster has it: only the places travel.
    places = pickle.dumps(list(members(File(name, str(Path(name).resolve())), 0, carry=False)))
    assert b"Price" not in places
    assert [template.extract(source.read())["price"] for source in pickle.loads(places)] == list("01234")
