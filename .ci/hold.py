"""Fail if a mean over the sealed sites is worse than what was reached, by more than half a point."""

import json
import subprocess
import sys
from pathlib import Path

SLACK = 0.5
LOWER_IS_BETTER = {"wrong", "silent", "harmed"}
REACHED = {
    "pairs": {"f1": 87.1, "precision": 87.0},
    "lists": {"found": 92.2, "cells": 80.6},
    "names": {"f1": 70.8, "wrong": 10.5},
    "fields": {"f1": 96.7, "wrong": 2.1},
    "records": {"f1": 97.8},
    "corrected": {"after": 99.2, "harmed": 0.0},
    "fields --redesign some": {"f1": 95.9, "silent": 2.1},
    "fields --redesign": {"f1": 94.8},
    "fields --redesign --repair": {"f1": 96.6},
}


def faults(task: str, referee: Path) -> list[str]:
    command = [sys.executable, "-W", "ignore", referee / "score.py", *task.split(), "--sealed"]
    last = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()[-1]
    print(f"{task}: {last}", flush=True)
    figures = json.loads(last)
    losses = {name: reached - figures[name] for name, reached in REACHED[task].items()}
    return [
        f"{task}: {name} is {figures[name]}, and was {REACHED[task][name]}"
        for name, loss in losses.items()
        if round(-loss if name in LOWER_IS_BETTER else loss, 1) > SLACK
    ]


def main() -> None:
    referee = Path(sys.argv[1])
    subprocess.run([sys.executable, "-W", "ignore", referee / "cases.py"], check=True)
    sys.exit("\n".join(fault for task in REACHED for fault in faults(task, referee)) or None)


if __name__ == "__main__":
    main()
