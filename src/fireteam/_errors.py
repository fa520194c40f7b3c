"""The one error that bad input raises, and help in wording it."""

import difflib
from collections.abc import Iterable

_MOST_NAMES_LISTED = 16


class InputError(ValueError):
    """A file, setting or argument cannot be used. The message gives the place and the cause.

    Example:
        >>> from fireteam import InputError, Scenario
        >>> try:
        ...     Scenario(veiw=200)
        ... except InputError as error:
        ...     print(error)
        unknown key 'veiw'; did you mean 'view'?
    """


class GameFailedError(RuntimeError):
    """A user's game failed while it was being played."""


class Terminated(SystemExit):
    """A signal told the command to end. Unlike a game's own `sys.exit()`, this is no fault."""


def suggest(name: str, known: Iterable[str]) -> str:
    """Give the end of a message: the nearest known name or, if they are few, all of them."""
    names = list(known)
    if nearest := difflib.get_close_matches(name.lower()[:100], names, n=1):
        return f"; did you mean '{nearest[0]}'?"
    return f"; choose from {', '.join(names)}" if 0 < len(names) <= _MOST_NAMES_LISTED else ""


def quote(value: object) -> str:
    """Return a user's value as it appears in a message: short, and on one line."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def require_type(value: object, kind: type, loader: str) -> None:
    """Refuse a value of another type. It is often a path, so name the `loader` that reads one."""
    if not isinstance(value, kind):
        raise TypeError(f"expected a {kind.__name__}, not {quote(value)}; {loader} reads a file")


def require_within(name: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise InputError(f"{name}: should be from {least} to {most:,}, not {value}")
