"""A Python function that a game file names."""

import hashlib
import importlib.util
import sys
import threading
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

from fireteam._errors import InputError, quote, suggest
from fireteam.own_game._calls import FileFunction

_importing = threading.Lock()


class NamedFunction(FileFunction):
    """It travels to other processes as its two names, and each of them imports the file itself."""

    def __call__(self, *arguments: object) -> object:
        # What the game prints must not get into a command's own output, such as its JSON.
        with redirect_stdout(sys.stderr):
            return self.load()(*arguments)

    def load(self) -> Callable[..., object]:
        with _importing:
            names = _imported(self.path)
        function: Callable[..., object] | None = names.get(self.name)
        if not callable(function):
            known = [name for name, value in names.items() if callable(value)]
            raise InputError(
                f"play: {self.path} has no function {quote(self.name)}{suggest(self.name, known)}"
            )
        return function


@cache
def _imported(path: Path) -> dict[str, Any]:
    # Two games may both have a game.py, so the module's name comes from its whole path.
    name = f"_game_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
    spec = importlib.util.spec_from_file_location(name, path)
    if not (spec and spec.loader and path.is_file()):
        raise InputError(f"play: there is no file {path}")
    # As Python does for a script, so that the file finds its neighbours.
    sys.path.insert(0, str(path.parent))
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        with redirect_stdout(sys.stderr):
            spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise InputError(f"play: {path}: {type(error).__name__}: {error}") from None
    return vars(module)
