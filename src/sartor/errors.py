class SartorError(Exception):
    """Something the user can put right. The message names the file or value, the cause and what to do."""


class MachineError(SartorError):
    """A full disk or a missing model, say. It ends a long run, where a bad input is only skipped."""
