"""A query over many records, beside DuckDB reading and filtering the same file with SQL written for it.

python -m benchmarks query [RECORDS]
"""

import random
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
from msgspec.json import encode

import unrender

_SPEC = """replace(仕様.画面サイズ, 'インチ', '')::DOUBLE >= 17
    AND 仕様.メモリ[:-3]::INT * CASE WHEN ends_with(仕様.メモリ, 'GB') THEN 1024 ELSE 1 END >= 512"""
_PRICE = "replace(replace(価格, ',', ''), '円', '')::INT"
QUESTIONS = {
    "screen >= 17in and memory >= 512MB and price <= 6万円": f"{_SPEC} AND {_PRICE} <= 60000",
    "screen >= 17in and memory >= 512MB and price <= 20万円": f"{_SPEC} AND {_PRICE} <= 200000",
    "name contains 777": "contains(商品名, '777')",
    "shipping < $10": "Shipping[2:]::DOUBLE < 10",  # the hard case: 100,000 distinct texts
}


def write_records(path: Path, count: int) -> None:
    chance = random.Random(1)
    with path.open("wb") as file:
        for number in range(count):
            record = {
                "_page": f"items/{number}.html",
                "商品名": f"モデル {chance.randrange(10**6)}",
                "仕様": {
                    "画面サイズ": f"{chance.choice([12.1, 13.3, 14.1, 15, 17, 19])}インチ",
                    "メモリ": chance.choice(["128MB", "256MB", "512MB", "1GB"]),
                    "重量": f"{chance.randrange(10, 150) / 10}kg",
                },
                "価格": f"{chance.randrange(500, 5000) * 100:,}円",
                "Shipping": f"${chance.randrange(100_000) / 100:.2f}",
                "タグ": chance.sample(["新品", "中古", "送料無料", "限定"], 2),
            }
            file.write(encode(record) + b"\n")


def cpu_time(job: Callable[[], list[Any]]) -> tuple[float, list[Any]]:
    """The least of three runs, with the result."""
    times = []
    for _ in range(3):
        began = time.process_time()
        rows = job()
        times.append(time.process_time() - began)
    return min(times), rows


def by_duckdb(sql: str, path: Path) -> list[Any]:
    return duckdb.connect().execute("SET enable_progress_bar = false").execute(sql, [str(path)]).fetchall()


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    with TemporaryDirectory() as folder:
        path = Path(folder, "shop.jsonl")
        write_records(path, count)
        print(f"{count:,} records, {path.stat().st_size >> 20} MB; CPU seconds")
        print(f"{'rows':>8} {'DuckDB':>7} {'unrender':>9} {'ratio':>6}")
        for where, sql in QUESTIONS.items():
            select = f"SELECT * FROM read_json(?) WHERE {sql}"
            own, expected = cpu_time(lambda sql=select: by_duckdb(sql, path))
            ours, found = cpu_time(lambda where=where: unrender.query(path, where))
            if [row["_page"] for row in found] != [row[0] for row in expected]:
                sys.exit(f"the rows differ for: {where}")
            print(f"{len(found):8,} {own:7.2f} {ours:9.2f} {ours / own:6.2f}  {where}")


if __name__ == "__main__":
    main()
