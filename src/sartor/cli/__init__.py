"""The `sartor` command. However it ends, the user gets one line and no traceback."""

import atexit
import gc
import os
import sys

from sartor.cli.stopping import ctrl_c_stops
from sartor.errors import SartorError, lack_of_room

GARBAGE_AFTER = 50_000  # new objects
BRIEF = {"try", "measure", "demo"}
RESUMABLE = {"batch", "prepare", "label", "synth", "train"}


def main() -> None:
    resumes = RESUMABLE.intersection(sys.argv[1:2])
    # Importing torch makes a million lasting objects. Searching them for garbage, then and on leaving, takes seconds.
    atexit.register(gc.freeze)
    if BRIEF.intersection(sys.argv[1:2]):
        gc.set_threshold(GARBAGE_AFTER)
    with ctrl_c_stops("Stopped; run the same command again to go on." if resumes else "Stopped."):
        try:
            from sartor.cli.app import app

            try:
                app()
            finally:
                sys.stdout.flush()
        except BrokenPipeError:  # as into `head`
            _drop_unwritable_output()
            sys.exit(1)
        except Exception as error:
            if (message := _explained(error)) is None:
                raise
            _drop_unwritable_output()
            print(message, file=sys.stderr)
            sys.exit(1)


def _explained(error: Exception) -> str | None:
    if isinstance(error, SartorError):
        return str(error)
    if type(error).__name__ == "OutOfMemoryError":  # torch's, which is not imported here
        return "The GPU ran out of memory; use a smaller size, batch or number of workers."
    return str(full) if (full := lack_of_room(error)) else None


def _drop_unwritable_output() -> None:
    """Python would try it again on leaving, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
