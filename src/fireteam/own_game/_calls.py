"""A user's `play`: calling it in whichever process is to play, and the digest of its code."""

import hashlib
import sys
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fireteam._errors import InputError, Terminated
from fireteam.own_game._answers import (
    Answer,
    Call,
    Games,
    checked_answer,
    checked_answers,
    completed,
    failure,
)
from fireteam.runs._reach import Reach
from fireteam.trees._memory import memory_in

# It takes a team, any opponent and a seed or, in the batch form, a list of each.
Play = Callable[..., Any]


@dataclass(frozen=True)
class FileFunction(ABC):
    """A `play` that is known by its file and its name."""

    path: Path
    name: str

    @abstractmethod
    def imported(self) -> AbstractContextManager[Play]:
        """Import the function from its file as that is now."""

    def existing_path(self) -> Path:
        if not self.path.is_file():
            raise InputError(f"play: there is no file {self.path}")
        return self.path


def answers_to(
    play: Play, games: Games, batched: bool, on_call: Callable[[int], object] = lambda _: None
) -> list[Answer]:
    """Play the games. Before each call, `on_call` is told the index of its first game."""
    if batched:
        on_call(0)
        calls = [*map(Call, games)]
        lists = map(list, zip(*(call.arguments for call in calls), strict=True))
        return completed(calls, checked_answers(_call(play, lists, games), games), games)
    calls, answers = [], []
    for index, game in enumerate(games):
        on_call(index)
        calls.append(call := Call(game))
        answers.append(checked_answer(_call(play, call.arguments, [game]), game))
    return completed(calls, answers, games)


def described(error: BaseException) -> str:
    """Return an exception's type and message, even if writing that message fails."""
    return "".join(traceback.format_exception_only(error)).strip()


def _call(play: Play, arguments: Iterable[object], games: Games) -> object:
    try:
        return play(*arguments)
    except (KeyboardInterrupt, Terminated):
        raise
    # Game loops often end with `sys.exit()`, which would silently end the caller too.
    except BaseException as error:
        raise failure(f"raised {described(error)}{_hint(error, games)}", games) from error


def _hint(error: BaseException, games: Games) -> str:
    is_missing = isinstance(error, KeyError) and error.args
    if is_missing and error.args[0] in memory_in(tree for it in games for tree in it.team.trees):
        return " (only a fireteam.trees.Squad supplies the words for memory, so decide with one)"
    return ""


def code_digest(play: Play) -> str:
    """A digest of the functions, classes and constants that `play` reaches in the user's modules.

    It does not depend on the process, the project's folder, comments, docstrings, layout, or state
    that playing changes. A function that is named by its file counts with that whole file and
    those that it imports, and none of them is run.

    Returns:
        Python's version and the digest, as in `cpython-311 3fa9...`. Digests from different
        versions cannot be compared.
    """
    if isinstance(play, FileFunction):
        facts = {play.name, *Reach(play.existing_path()).facts}
    else:
        facts = Reach(play, Reach(play)).facts
    digest = hashlib.sha256("\n".join(sorted(facts)).encode(errors="backslashreplace"))
    return f"{sys.implementation.cache_tag} {digest.hexdigest()[:16]}"


def code_of(play: Play, name: str) -> dict[str, str]:
    """Name the digest with Python's version, so that only those of one version are compared."""
    version, digest = code_digest(play).split()
    return {f"{name} (as {version} reads it)": digest}
