"""Taking the results of concurrent tasks in the tasks' order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Pending(Protocol[T_co]):
    def result(self) -> T_co: ...


def in_order(tasks: Iterable[Pending[T]], most_running: Callable[[], int]) -> Iterator[T]:
    """Each task's result. A task starts as it is drawn from `tasks`, so no more are drawn than may be running."""
    running: deque[Pending[T]] = deque()
    for task in tasks:
        running.append(task)
        while running and len(running) >= most_running():
            yield running.popleft().result()
    while running:
        yield running.popleft().result()
