"""Workers that load their models once, on this machine or on a Ray cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from sartor.extras import require

Worker = TypeVar("Worker", bound=Callable[..., Any])


class Crew(Generic[Worker]):
    def __init__(self, workers: Sequence[Worker]) -> None:
        self.size = len(workers)
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        for worker in workers:
            self._idle.put(worker)

    @contextmanager
    def worker(self) -> Iterator[Worker]:
        """One that is idle. It remembers its recent photos, so keep it for all the work on one of them."""
        worker = self._idle.get()
        try:
            yield worker
        finally:
            self._idle.put(worker)


@contextmanager
def hired(
    make: Callable[[], Worker], threads: int, ray: str | None, most: int | None, device: str | None
) -> Iterator[Crew[Worker]]:
    """One worker that `threads` share or, with a Ray address, up to `most` of them on that cluster."""
    if ray is None:
        yield Crew([make()] * threads)
        return
    require("ray", "Working on a Ray cluster")
    from sartor.cluster import remote_workers

    with remote_workers(make, ray, most, device) as workers:
        yield Crew(workers)
