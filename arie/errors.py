"""The failures that users can mend. Each message is one line: place, cause, remedy."""


class ArieError(Exception):
    """Bad usage, bad input or a failed write. Commands print it and exit with 2."""


class RecordError(ArieError):
    """One record is bad; the records around it can still be processed."""


class ModelError(ArieError):
    """A model is missing, corrupt or cannot run here."""


def first_line(error: BaseException) -> str:
    """Another library's error, cut down to fit in one of our messages."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0]
