"""Failures that a user can cause. Their messages are shown as they are, with no traceback."""


class WvError(Exception):
    """Bad input, or a job that cannot be done. The message names the place, cause and remedy."""


class UsageError(WvError):
    """Options that are out of range or contradict each other."""


class ArgumentError(UsageError, TypeError):
    """A call from Python with an unknown keyword, or a value of the wrong type."""


class UnstorableKeyError(WvError):
    """A format has no way to spell one of the keys."""


class ReaderLeft(Exception):  # noqa: N818
    """The program reading our text has seen enough, as `head` does. That is no failure."""


def describe_failure(error: OSError | MemoryError) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; use less input, fewer words (--min-count) or a lower --dim"
    place = "" if error.filename is None else f"{error.filename}: "
    return place + (error.strerror or str(error))


def quoted(text: str, limit: int = 40) -> str:
    """A user's text, cut to a length that suits a message."""
    return f"'{text}'" if len(text) <= limit else f"'{text[:limit]}...'"


def first_line(error: BaseException) -> str:
    """Of what a library says, which may run on for a page."""
    lines = (line.strip() for line in str(error).splitlines() if any(map(str.isalpha, line)))
    return next(lines, type(error).__name__).rstrip(".")
