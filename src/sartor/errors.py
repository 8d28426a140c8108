from collections.abc import Iterator
from contextlib import contextmanager


class SartorError(Exception):
    """Something the user can put right. The message names the file or value, the cause and what to do."""


class MachineError(SartorError):
    """A full disk or a missing model, say. It ends a long run, where a bad input is only skipped."""


@contextmanager
def tolerated() -> Iterator[None]:
    """Pass over a bad input, but not a fault of the machine."""
    try:
        yield
    except MachineError:
        raise
    except SartorError:
        pass
