import errno
from collections.abc import Iterator
from contextlib import contextmanager

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class SartorError(Exception):
    """Something the user can put right. The message names the file or value, the cause and what to do."""


class MachineError(SartorError):
    """A full disk or a missing model, say. It ends a long run, where a bad input is only skipped."""


def lack_of_room(error: BaseException | None, path: object = None) -> MachineError | None:
    """If a full disk is behind `error`. Libraries write caches of their own, and wrap what goes wrong."""
    while error:
        if isinstance(error, OSError) and (error.errno in NO_ROOM or "No usable temporary directory" in str(error)):
            what = path or error.filename or "a temporary file, a cache or the output"
            return MachineError(f"Could not write {what} ({error.strerror}); make room, and run the command again.")
        error = error.__cause__ or error.__context__
    return None


@contextmanager
def tolerated() -> Iterator[None]:
    """Pass over a bad input, but not a fault of the machine."""
    try:
        yield
    except MachineError:
        raise
    except SartorError:
        pass
