"""Run one function over many items, on threads, with a progress bar and flat memory."""

from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from threading import Event
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

Item = TypeVar("Item")


@contextmanager
def progress(title: str, total: int, done: int = 0) -> Iterator[Callable[[], None]]:
    """Gives the function to call after each item."""
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True)) as bar:
        task = bar.add_task(title, total=total, completed=done)
        yield lambda: bar.advance(task)


def for_each(do: Callable[[Item], object], items: Collection[Item], title: str, workers: int) -> None:
    """After an error or Ctrl-C no item starts, and those under way finish."""
    in_steps((map(do, [item]) for item in items), len(items), title, workers)


def in_steps(tasks: Iterable[Iterable[object]], steps: int, title: str, workers: int) -> None:
    """As `for_each`, for tasks that yield after each of their steps. They are stopped between steps."""
    waiting, stopped = iter(tasks), Event()
    running: set[Future[None]] = set()

    def run(task: Iterable[object]) -> None:
        for _ in task:
            advance()
            if stopped.is_set():
                return

    with progress(title, steps) as advance, ThreadPoolExecutor(workers) as pool:
        try:
            while running := running | {pool.submit(run, task) for task in islice(waiting, workers - len(running))}:
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                for future in finished:
                    future.result()
        finally:
            stopped.set()
