"""Keeping the garbage collector and the allocator from work that gains nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_LARGE_BLOCK = 16 * 2**20


@contextmanager
def uncollected() -> Iterator[None]:
    """Pause the garbage collector while many objects are made that stay. It would search them again and again."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@cache
def keep_freed_memory() -> None:
    """glibc hands free memory back once it has twice the largest block that was ever freed; see mallopt(3).

    It would do so after every large page, and to get it again costs as much as the parse. This block is never touched.
    """
    bytes(_LARGE_BLOCK)
