class SartorError(Exception):
    """Something the user can put right. The message names the file or value, the cause and what to do."""


class WriteError(SartorError):
    """A full disk, say. It ends a long run, where a bad input is only skipped."""
