"""Let threads hand work to other processes, where the interpreter's lock would keep them waiting."""

import operator
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from typing import Any

Call = Callable[..., Any]  # takes a function and its arguments
MOST_THREADS = 2  # so few gain less from processes than it takes to start them


@contextmanager
def processes(count: int) -> Iterator[Call]:
    if count <= MOST_THREADS:
        yield operator.call
        return
    with ProcessPoolExecutor(count, get_context("spawn"), _start) as pool:
        yield lambda *call: pool.submit(*call).result()


def _start() -> None:
    """Each keeps to one core, and leaves Ctrl-C to its parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"))
