"""Let threads hand work to other processes, where the interpreter's lock would keep them waiting."""

import operator
import os
import signal
import sys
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

        def call(*work: Any) -> Any:
            with ctrl_c_held():  # a process starts here, and takes a while to get to `_start`
                future = pool.submit(*work)
            return future.result()

        yield call


@contextmanager
def ctrl_c_held() -> Iterator[None]:
    """Processes that start within it inherit that, and leave Ctrl-C to their parent."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start() -> None:
    """Each keeps to one core, and leaves Ctrl-C to its parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"))
