"""Ctrl-C: the first lets the work under way be put in order, and a second does not wait for that."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer
from typing import Any

STATUS = 128 + signal.SIGINT
SHOW_CURSOR = "\x1b[?25h\n"  # which a progress bar hides
RETRY_SECONDS = 0.05


@contextmanager
def ctrl_c_stops(message: str) -> Iterator[None]:
    pressed, report_unraisable = False, sys.unraisablehook

    def stop(*_: object) -> None:
        nonlocal pressed
        if pressed:
            _leave_at_once(message)
        pressed = True
        raise KeyboardInterrupt

    def press_again(unraisable: Any) -> None:
        """In a finaliser or a callback from C, the exception goes nowhere."""
        nonlocal pressed
        if unraisable.exc_type is KeyboardInterrupt:
            pressed = False
            Timer(RETRY_SECONDS, signal.raise_signal, [signal.SIGINT]).start()
        elif not pressed:
            report_unraisable(unraisable)

    before = signal.getsignal(signal.SIGINT)
    if before is not signal.SIG_IGN:  # as a shell has it for a job in the background
        signal.signal(signal.SIGINT, stop)
    sys.unraisablehook = press_again
    try:
        yield
    except BaseException:  # a library that is stopped while it loads may raise anything
        if not pressed:
            raise
        print(message, file=sys.stderr)
        sys.exit(STATUS)
    finally:
        signal.signal(signal.SIGINT, before)
        sys.unraisablehook = report_unraisable


def _leave_at_once(message: str) -> None:
    """As safe as a kill, which every output survives."""
    from multiprocessing import active_children

    for child in active_children():
        child.terminate()
    os.write(2, f"{SHOW_CURSOR * os.isatty(2)}{message}\n".encode())
    os._exit(STATUS)
