"""Fail if a figure of the referee has fallen below what was reached."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CEILINGS = {"wrong", "glued"}
BOUNDS = {
    "fields --redesign --repair": {"f1": 96.0},
    "fields": {"f1": 97.3, "wrong": 1.5, "glued": 0.3},
    "fields --redesign": {"f1": 91.0, "wrong": 2.3},
    "records": {"f1": 99.3},
    "pairs": {"f1": 98.0, "precision": 97.0},
    "lists": {"found": 98.0},
}


def faults(task: str, referee: Path) -> list[str]:
    command = [sys.executable, "-W", "ignore", referee / "score.py", *task.split()]
    last = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()[-1]
    print(f"{task}: {last}", flush=True)
    figures = json.loads(last)
    return [
        f"{task}: {name} is {figures[name]}, against a bound of {bound}"
        for name, bound in BOUNDS[task].items()
        if (figures[name] > bound if name in CEILINGS else figures[name] < bound)
    ]


def main() -> None:
    referee = Path(sys.argv[1])
    subprocess.run([sys.executable, "-W", "ignore", referee / "cases.py"], check=True)
    with ThreadPoolExecutor(2) as pool:
        found = [fault for each in pool.map(faults, BOUNDS, [referee] * len(BOUNDS)) for fault in each]
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
