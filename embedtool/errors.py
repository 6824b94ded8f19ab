"""The failures that a user can cause, and how text is made safe to show in them."""

import difflib
import re
from collections.abc import Iterable

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class EmbedtoolError(Exception):
    """Bad data or a failed run. The message names the cause and the cure."""

    exit_status = 1


class UsageError(EmbedtoolError):
    """Options that cannot work together."""

    exit_status = 2


class SettingError(UsageError, ValueError):
    """A setting's value is of the wrong type or out of its range."""


class UnknownSettingError(UsageError, TypeError):
    """A keyword that names no setting."""


class Interrupted(BaseException):
    """SIGINT, SIGTERM or SIGHUP arrived. The only argument is the signal's number."""


def printable(text: str) -> str:
    """Spell out control characters, so that the text stays on one line and cannot drive a terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """The end of a message that offers close spellings, or nothing if there are none."""
    close = difflib.get_close_matches(wrong, list(known))
    return f"; did you mean {', '.join(close)}?" if close else ""


def amount(size: float) -> str:
    """A number of bytes, rounded up, in the notation of --memory."""
    megabytes = -int(-size // 2**20)
    return f"{megabytes}M" if megabytes < 10 * 1024 else f"{-(-megabytes // 1024)}G"
