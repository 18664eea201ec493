"""`python -m benchmarks` runs every topic; `python -m benchmarks TOPIC [OPTIONS]` runs one."""

import subprocess
import sys
from pathlib import Path


def main() -> int:
    folder = Path(__file__).parent
    topics = sorted(path.stem for path in folder.glob("[!_]*.py") if "\ndef main(" in path.read_text("utf-8"))
    chosen, options = sys.argv[1:2] or topics, sys.argv[2:]
    if chosen[0] not in topics:
        print(__doc__, f"Topics: {', '.join(topics)}", sep="\n")
        return 0 if chosen[0] in ("-h", "--help") else 2
    failed = []
    for topic in chosen:
        print(f"\n== {topic}", flush=True)
        # Each has a process to itself, so that none gains by another's imports and caches.
        code = f"from benchmarks.{topic} import main; main()"
        if subprocess.run([sys.executable, "-c", code, *options], check=False).returncode:
            failed.append(topic)
    if failed:
        print(f"\nFailed: {', '.join(failed)}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
