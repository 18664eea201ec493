"""Work that goes wrong on cue. Worker processes import it, so it is no part of a test module."""

import os
import re
import signal
import time
from pathlib import Path


def obey(page):
    """Does what the page's text says, and otherwise gives it back."""
    order, _, detail = page.html.decode().partition(" ")
    if order == "hang":
        re.match(r"(a+)+b", "a" * 99)  # in C, with the interpreter's lock held
    if order == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if order == "raise":
        raise KeyError("slip")
    if order == "die-once" and not Path(detail).exists():
        Path(detail).touch()
        os.kill(os.getpid(), signal.SIGKILL)
    if order == "wait-for":
        Path(detail + ".reached").write_text(str(os.getppid()))
        while not Path(detail).exists():
            time.sleep(0.01)
    if order == "pid":
        return {"pid": os.getpid()}, True
    return {"order": order}, True
