"""A Python function that a game file names."""

import importlib.util
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from fireteam._errors import InputError, quote, suggest
from fireteam.own_game._calls import FileFunction, Play
from fireteam.runs._sources import user_modules

_MODULE_NAME = "_game"
# A process has one `sys.modules` and one `sys.stdout`, so its games take turns.
_turn = threading.RLock()


class NamedFunction(FileFunction):
    """It travels to other processes as its two names, and each of them imports the file once.

    In the calling process, each call imports it afresh and leaves nothing behind.
    """

    def __call__(self, *arguments: object) -> object:
        with self.imported() as function:
            return function(*arguments)

    @contextmanager
    def imported(self) -> Iterator[Play]:
        # What the game prints must not get into a command's own output, such as its JSON.
        with _turn, _own_modules(self.path.parent), redirect_stdout(sys.stderr):
            names = _run(self.existing_path())
            if not callable(names.get(self.name)):
                known = [name for name, value in names.items() if callable(value)]
                hint = suggest(self.name, known)
                raise InputError(f"play: {self.path} has no function {quote(self.name)}{hint}")
            yield names[self.name]


@contextmanager
def _own_modules(folder: Path) -> Iterator[None]:
    """A game finds its neighbours first, as a script does, and they are forgotten afterwards."""
    neighbours = {path.stem for path in folder.glob("*")}
    hidden = {it: sys.modules.pop(it) for it in user_modules() if it.split(".")[0] in neighbours}
    before, path = set(sys.modules), sys.path[:]
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        for name in user_modules().keys() - before:
            del sys.modules[name]
        sys.modules.update(hidden)
        sys.path[:] = path


def _run(path: Path) -> dict[str, Any]:
    spec = importlib.util.spec_from_file_location(_MODULE_NAME, path)
    assert spec
    module = sys.modules[_MODULE_NAME] = importlib.util.module_from_spec(spec)
    try:
        # Python's cache of compiled files misses an edit that is made within the same second.
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"play: {path}: {type(error).__name__}: {error}") from None
    return vars(module)
