"""Many pages: workers, a cluster, and runs that are cut short."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner
from troubles import obey

import unrender
from unrender.batch import run, worker
from unrender.batch.sources import Sources
from unrender.cli import main

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
COUNT = 1500


def book(number):
    return f"<h1>Book {number}</h1><table><tr><th>Price</th><td>{number * 7}.50</td></tr></table>"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "pages").mkdir()
    for number in range(COUNT):
        (folder / f"pages/{number:04}.html").write_text(book(number))
    unrender.learn([(book(3), {"title": "Book 3", "price": "21.50"})], map(book, range(4, 9))).save(folder / "t.json")
    return folder


@pytest.fixture
def extract(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return ["extract", str(site / "t.json"), str(site / "pages")]


def finish(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def start(*arguments, **options):
    return subprocess.Popen([sys.executable, "-m", "unrender", *arguments], stderr=subprocess.PIPE, **options)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def size(path):
    return Path(path).stat().st_size if Path(path).exists() else 0


def stalled(extract, out):
    """A run that has done most pages and is stuck on the last, a pipe that nobody writes to."""
    Path("more").mkdir()
    os.mkfifo("more/last.html")
    process = start(*extract, "more", "-o", out)
    wait_until(lambda: size(f"{out}.unfinished") > 20_000)
    return process


def unstall():
    with Path("more/last.html").open("r+b", buffering=0):  # lets a reader that is still waiting go
        Path("more/last.html").unlink()
    Path("more/last.html").write_text(book(0))


@pytest.mark.parametrize("jobs", [None, 1, 3])
def test_records_come_in_order(site, jobs):
    records = list(unrender.load(site / "t.json").extract_all(site / "pages", jobs=jobs))
    assert [record["price"] for record in records] == [f"{number * 7}.50" for number in range(COUNT)]
    assert records[9]["_page"] == str(site / "pages/0009.html")


def test_the_library_reads_only_a_little_ahead(site):
    numbers = iter(range(10**9))
    records = unrender.load(site / "t.json").extract_all(map(book, numbers), jobs=2)
    assert next(records)["title"] == "Book 0"
    records.close()
    assert next(numbers) < 12 * run.CHUNK_PAGES


def test_the_library_warns_of_a_bad_page_and_goes_on(site):
    with pytest.warns(unrender.SkippedPageWarning, match="<page 1>: the page is empty"):
        assert [record["title"] for record in unrender.load(site / "t.json").extract_all([b"", book(2)])] == ["Book 2"]


def test_a_20_mb_page(site):
    [record] = unrender.load(site / "t.json").extract_all([book(2) + ("<p>" + "word " * 200) * 21_000])
    assert record["price"] == "14.50"


def test_small_jobs_start_no_worker_and_large_ones_leave_none():
    def pids(count):
        return {outcome.record["pid"] for outcome in run.outcomes(obey, Sources([b"pid"] * count), jobs=2)}

    assert pids(100) == {os.getpid()}
    workers = pids(5000)
    assert len(workers - {os.getpid()}) == 2
    for pid in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def troubled(tmp_path, **options):
    pages = [b"fine"] * 1500
    pages[5], pages[300], pages[600], pages[900] = b"hang", b"crash", b"raise", f"die-once {tmp_path}/died".encode()
    outcomes = list(run.outcomes(obey, Sources(pages), **options))
    assert [outcome.name for outcome in outcomes] == [f"<page {n}>" for n in range(1, 1501)]
    assert [outcome.error for outcome in outcomes if outcome.error] == [
        "<page 6>: the page took too long and was given up",
        "<page 301>: the page crashes its worker (exit status -9)",
        "<page 601>: KeyError: 'slip'",
    ]


def test_a_page_that_hangs_or_crashes_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "PAGE_SECONDS", 1)
    troubled(tmp_path, jobs=2)


@pytest.mark.parametrize(
    ("out", "how"), [("o.jsonl", signal.SIGKILL), ("o.csv", signal.SIGINT), ("o.xml", signal.SIGTERM)]
)
def test_resume_after_a_signal(extract, out, how):
    Path(out).write_text("earlier")
    process = stalled(extract, out)
    assert "another run" in finish(*extract, "-o", out, status=2).stderr
    process.send_signal(how)
    process.wait()
    unstall()
    message = process.communicate()[1].decode()
    assert "Traceback" not in message
    assert ("--resume" in message) == (how == signal.SIGINT)
    assert Path(out).read_text() == "earlier"
    assert f"{COUNT + 1:,} pages written" in finish(*extract, "more", "-o", out, "--resume").stderr
    finish(*extract, "more", "-o", f"whole-{out}")
    assert Path(out).read_bytes() == Path(f"whole-{out}").read_bytes()
    assert {path.name for path in Path().iterdir()} == {"more", out, f"whole-{out}"}


def test_resume_from_any_byte_redoes_only_the_rest_and_notices_changes(extract, site):
    shutil.copytree(site / "pages", "pages")
    extract[2] = "pages"
    process = stalled(extract, "o.jsonl")
    process.kill()
    process.wait()
    unstall()
    process.communicate()
    journal = Path("o.jsonl.unfinished").read_bytes()
    whole = finish(*extract, "more").stdout_bytes
    for length in [0, 30, journal.index(b"\n", 900), *Random(1).sample(range(len(journal)), 2)]:
        Path("o.jsonl.unfinished").write_bytes(journal[:length])
        finish(*extract, "more", "-o", "o.jsonl", "--resume")
        assert Path("o.jsonl").read_bytes() == whole

    Path("o.jsonl.unfinished").write_bytes(journal)
    assert "pages have changed" in finish(*extract[:2], "more", "-o", "o.jsonl", "--resume", status=2).stderr
    unrender.learn([(book(3), {"title": "Book 3"})]).save("other.json")
    assert "another template" in finish("extract", "other.json", "pages", "-o", "o.jsonl", "--resume", status=2).stderr
    Path("pages/0001.html").write_text(book(77))
    finish(*extract, "more", "-o", "o.jsonl", "--resume")
    assert Path("o.jsonl").read_bytes() == whole


@pytest.mark.parametrize("share", [0.2, 0.98], ids=["while pages are read", "while the output is written"])
def test_resume_after_a_full_disk(extract, share):
    import resource

    whole = finish(*extract, "--format", "xml").stdout_bytes
    room = int(share * len(whole))
    process = start(*extract, "-o", "o.xml", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    message = process.communicate()[1].decode()
    assert process.returncode == 2
    assert "o.xml: cannot write" in message
    assert "--resume" in message
    assert [path.name for path in Path().iterdir()] == ["o.xml.unfinished"]
    finish(*extract, "-o", "o.xml", "--resume")
    assert Path("o.xml").read_bytes() == whole


def test_a_folder_that_is_not_whole_says_so(extract):
    Path("out/0700.xml").mkdir(parents=True)
    assert "--resume" in finish(*extract, "-o", "out/", status=2).stderr
    assert Path("out/run.unfinished").exists()
    Path("out/0700.xml").rmdir()
    finish(*extract, "-o", "out/", "--resume")
    assert sorted(path.name for path in Path("out").iterdir()) == [f"{number:04}.xml" for number in range(COUNT)]


def test_a_closed_pipe_ends_quietly(extract):
    with start(*extract, stdout=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["title"] == "Book 0"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed", reason="needs the cluster extra")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **local) as cluster:
        yield cluster.scheduler_address


def test_a_cluster_gives_the_same_bytes(cluster, extract, site):
    extract += [shutil.make_archive("s", kind, site / "pages") for kind in ("zip", "gztar")]
    assert finish(*extract, "--cluster", cluster).stdout_bytes == finish(*extract).stdout_bytes


def test_troubled_pages_on_a_cluster(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "PAGE_SECONDS", 1)
    troubled(tmp_path, cluster=cluster)


def test_a_cluster_worker_killed_midway_loses_nothing(cluster, tmp_path):
    pages = [f"page-{n}".encode() for n in range(10_000)]
    pages[5000] = f"wait-for {tmp_path}/killed".encode()
    outcomes = run.outcomes(obey, Sources(pages), cluster=cluster)
    seen = [next(outcomes)]
    wait_until(lambda: size(tmp_path / "killed.reached"))
    os.kill(int((tmp_path / "killed.reached").read_text()), signal.SIGKILL)
    (tmp_path / "killed").touch()
    assert [*seen, *outcomes] == list(run.outcomes(obey, Sources(pages)))
