"""Runs over many pages: cores, memory, inputs, formats, a cluster, and kills. Linux only.

Each line has the wall-clock time, the CPU time, and how much of the machine other programs took meanwhile.
"""

import argparse
import filecmp
import os
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Timer
from typing import Any, NamedTuple

import unrender
from unrender.formats import FORMATS

UNRENDER = [sys.executable, "-m", "unrender"]
LOOP = """
import os, sys, warnings, pathlib, unrender
warnings.simplefilter("ignore")
template = unrender.load(sys.argv[1])
for name in sorted(os.listdir(sys.argv[2])):
    template.extract(pathlib.Path(sys.argv[2], name))
"""
NEEDS = {"parquet": "duckdb", "duckdb": "duckdb"}


class Cost(NamedTuple):
    seconds: float
    main_mb: float
    worker_mb: float


def made_up_page(number: int) -> str:
    random = Random(number)
    menu = "".join(f'<li class="m{n}"><a href="/c/{n}"><span>Section {n}</span></a></li>' for n in range(600))
    rows = "".join(f"<tr><th>Measure {n}</th><td>{random.randrange(10**6)} mm</td></tr>" for n in range(8))
    return f"<title>Shop</title><ul>{menu}</ul><main><h1>Part {number}</h1><table>{rows}</table></main>"


def made_up_series(folder: Path) -> tuple[Path, Path]:
    (pages := folder / "series").mkdir()
    for number in range(50):
        (pages / f"{number}.html").write_text(made_up_page(number))
    random = Random(0)
    record = {"name": "Part 0"} | {f"measure {n}": f"{random.randrange(10**6)} mm" for n in range(8)}
    unrender.learn([(made_up_page(0), record)], map(made_up_page, range(1, 9))).save(folder / "template.json")
    return folder / "template.json", pages


def repeated(series: Path, count: int, folder: Path) -> Path:
    originals = sorted(shutil.copytree(series, folder / f"originals-{count}", copy_function=shutil.copy).iterdir())
    (pages := folder / str(count)).mkdir()
    for number, original in enumerate(islice(cycle(originals), count)):
        (pages / f"{number:07}.html").hardlink_to(original)
    return pages


def family(pid: int) -> list[int]:
    with suppress(OSError):
        children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
        return [pid, *(inner for child in children.split() for inner in family(int(child)))]
    return []


def busy_seconds() -> tuple[float, float]:
    """The processor time spent so far by the whole machine, and by the descendants of this process."""
    user, nice, system, _, _, irq, soft, stolen = map(int, Path("/proc/stat").read_text().split()[1:9])
    ours = 0
    for pid in family(os.getpid()):
        with suppress(OSError):
            ours += sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
    tick = os.sysconf("SC_CLK_TCK")
    return (user + nice + system + irq + soft + stolen) / tick, ours / tick


def timed(label: str, count: int, *command: object, cores: int = 2) -> Cost:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    peaks: dict[int, float] = {}
    (machine, ours), began = busy_seconds(), time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stderr=subprocess.DEVNULL, preexec_fn=lambda: os.sched_setaffinity(0, allowed)
    )
    while process.returncode is None:
        for pid in family(process.pid):
            with suppress(OSError, IndexError):
                peaks[pid] = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.1)
    seconds, (machine_now, ours_now) = time.perf_counter() - began, busy_seconds()
    if process.returncode not in (0, 1):
        sys.exit(f"{label}: exit status {process.returncode}")
    others = max(machine_now - machine - (ours_now - ours), 0) / seconds
    cost = Cost(seconds, peaks.pop(process.pid), max(peaks.values(), default=0))
    print(
        f"{label:<26}{count:>8,} pages{seconds:7.2f} s{count / seconds:8,.0f} a second  main {cost.main_mb:4.0f} MB"
        f"  worker {cost.worker_mb:3.0f} MB  CPU {ours_now - ours:6.1f} s, others {others:.2f} cores",
        flush=True,
    )
    return cost


def cores(template: Path, few: Path, many: Path, count: int) -> None:
    extract = [*UNRENDER, "extract", template, "-o", many.with_name("out.jsonl")]
    loop = timed("library loop, 1 core", count, sys.executable, "-c", LOOP, template, many, cores=1)
    one = timed("command, 1 core", count, *extract, many, cores=1)
    two = timed("command, 2 cores", count, *extract, many)
    tenth = timed("command, 2 cores", count // 10, *extract, few)
    print(f"2 cores are {one.seconds / two.seconds:.2f} times as fast as one")
    print(f"the command on one core takes {one.seconds / loop.seconds:.2f} times as long as the loop")
    print(
        f"ten times the pages take {two.main_mb / tenth.main_mb:.2f} times the memory in the main process"
        f" and {two.worker_mb / (tenth.worker_mb or two.worker_mb or 1):.2f} in a worker"
    )


def formats() -> dict[str, str]:
    return {name: kind.endings[0] for name, kind in FORMATS.items() if find_spec(NEEDS.get(name, "json"))}


def kinds(template: Path, few: Path, _: Path, count: int) -> None:
    count //= 10
    extract, out = [*UNRENDER, "extract", template], few.with_name("out.jsonl")
    timed("one page", 1, *extract, min(few.iterdir()), "-o", out)
    for name, ending in formats().items():
        timed(f"folder to {name}", count, *extract, few, "-o", out.with_suffix(ending))
    with tarfile.open(packed := few.with_suffix(".tar.gz"), "w:gz", compresslevel=1, dereference=True) as archive:
        archive.add(few, "pages")
    timed("tar.gz to jsonl", count, *extract, packed, "-o", out)
    timed("zip to jsonl", count, *extract, shutil.make_archive(str(few), "zip", few), "-o", out)
    timed("discover, folder to jsonl", count, *UNRENDER, "discover", few, "-o", out)


@contextmanager
def two_workers() -> Iterator[Any]:
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=True, silence_logs=50, **local) as started:
        yield started


def cluster(template: Path, _: Path, many: Path, count: int) -> None:
    if not find_spec("distributed"):
        print("the cluster is not timed: it needs the cluster extra")
        return
    extract, here, there = [*UNRENDER, "extract", template, many, "-o"], many / "../a.jsonl", many / "../b.jsonl"
    local = timed("local", count, *extract, here)
    with two_workers() as started:
        for label in "cluster", "cluster, a worker killed":
            if "killed" in label:
                Timer(local.seconds / 2, os.kill, [started.workers[0].pid, 9]).start()
            cost = timed(label, count, *extract, there, "--cluster", started.scheduler_address)
            same = filecmp.cmp(here, there, shallow=False)
            print(f"{local.seconds / cost.seconds:.0%} of the local speed, {'the same' if same else 'OTHER'} bytes")


def contents(path: Path) -> object:
    """The bytes of a text format; the rows of any other."""
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as book:
            return [book.read(name) for name in book.namelist() if "docProps" not in name]
    if path.suffix == ".sqlite":
        with closing(sqlite3.connect(path)) as database:
            return list(database.iterdump())
    if path.suffix in (".parquet", ".duckdb"):
        import duckdb

        with duckdb.connect(path if path.suffix == ".duckdb" else ":memory:") as database:
            tables = [name for (name,) in database.sql("SHOW TABLES").fetchall()] or [str(path)]
            return [database.sql(f'FROM "{table}"').fetchall() for table in tables]
    return path.read_bytes()


def kills(template: Path, few: Path, _: Path, count: int) -> None:
    random = Random(0)
    pages = sorted(few.iterdir())[:1500]
    for name, ending in formats().items():
        (folder := few.with_name(f"kills-{name}")).mkdir()
        command = [*UNRENDER, "extract", template, *pages, "-o", out := folder / f"out{ending}"]
        began = time.perf_counter()
        subprocess.run(command, stderr=subprocess.DEVNULL, check=False)
        seconds, whole, killed, right = time.perf_counter() - began, contents(out), 0, 0
        while killed < 20:
            out.unlink()
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
                time.sleep(random.uniform(0, seconds))
                process.kill()
            if process.returncode == -9:
                killed += 1
                never_half = not out.exists() or contents(out) == whole
                subprocess.run([*command, "--resume"], stderr=subprocess.DEVNULL, check=False)
                right += never_half and contents(out) == whole and list(folder.iterdir()) == [out]
        print(f"{name}: {right} of {killed} killed runs were resumed to the result of an unbroken one", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (cores, kinds, cluster, kills)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks batch", description=__doc__)
    parser.add_argument("--pages", type=int, default=100_000, help="how many pages the large runs get")
    parser.add_argument("--series", nargs=2, type=Path, metavar=("T.json", "FOLDER"), help="instead of made-up pages")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        template, series = options.series or made_up_series(Path(scratch))
        few, many = (repeated(series, count, Path(scratch)) for count in (options.pages // 10, options.pages))
        sizes = [path.stat().st_size for path in series.iterdir()]
        print(f"{len(sizes)} pages of {sum(sizes) / len(sizes) / 1000:.0f} kB on average, repeated")
        for name in options.only:
            print(f"\n{name}")
            parts[name](template, few, many, options.pages)
