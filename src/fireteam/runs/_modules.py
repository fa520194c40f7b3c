"""Having a worker, here or on a cluster, import the user's modules as the caller has them.

The worker's `Importer` asks the caller's `Origin` for each module's source, and then for the
values that have changed since it was imported.
"""

import importlib
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache, lru_cache, partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from multiprocessing import current_process
from operator import methodcaller
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from fireteam._errors import InputError
from fireteam.runs._bytecode import digest, nested
from fireteam.runs._globals import Digests, apply, changes, digests_of
from fireteam.runs._reach import Reach, fixed_parts
from fireteam.runs._sources import is_users, package_of, user_modules

# A question is a call that the caller makes on its `Origin`.
Question = Callable[["Origin"], Any]

_STARTING = threading.Lock()
# The source that each loaded module is known to have, which outlasts an edit to its file.
_known_sources: WeakKeyDictionary[ModuleType, bytes] = WeakKeyDictionary()


class Origin:
    """The calling process's side. Without a `play`, workers take nothing from its loaded modules.

    Attributes:
        files: The file of each of the user's modules that is loaded here.
    """

    def __init__(self, play: object = None) -> None:
        self.files = {} if play is None else user_modules(package_of(play))
        self._written = cache(lambda: Reach(play).written)
        self._afresh = cache(partial(_digests_in_a_new_process, self.files))

    def source(self, name: str, file: str) -> bytes | None:
        """Return a module's source, or None if neither the module nor its file is here."""
        on_disk = None
        with suppress(OSError):
            on_disk = Path(self.files.get(name, file)).read_bytes()
        if name not in self.files or (module := sys.modules.get(name)) is None:
            return on_disk
        for source in (on_disk, _known_sources.get(module)):
            if source is not None and _is_source_of(module, source):
                _known_sources[module] = source
                return source
        raise InputError(
            f"{self.files[name]} has changed since it was imported, so other processes would play "
            "different code; restart Python, or reload the module"
        )

    def changes(self, names: tuple[str, ...], theirs: Digests) -> bytes:
        return changes(theirs, partial(self._afresh, names), self._written)


class Importer:
    """A worker's side, for `sys.meta_path`. It has `ask` put its questions to the `Origin`."""

    def __init__(self, files: Mapping[str, str], ask: Callable[[Question], Any]) -> None:
        self._files, self._ask = files, ask
        self._depth = 0
        self._imported: list[str] = []

    def find_spec(self, name: str, path: Sequence[str] | None, *_: object) -> ModuleSpec | None:
        file = self._files.get(name)
        # On another machine, the module's data files lie beside that machine's own copy.
        if not (file and Path(file).exists()):
            found = getattr(PathFinder.find_spec(name, path), "origin", None) or ""
            file = found if found.endswith(".py") and is_users(name, found) else file
        if not file or (source := self._ask(methodcaller("source", name, file))) is None:
            return None
        return spec_from_file_location(name, file, loader=_Loader(name, file, source, self))

    def run(self, module: ModuleType, code: CodeType) -> None:
        self._depth += 1
        try:
            exec(code, vars(module))
        finally:
            self._depth -= 1
        self._imported.append(module.__name__)
        # Modules may import each other, so none is whole until the outermost is.
        if not self._depth:
            names, self._imported = tuple(it for it in self._imported if it in self._files), []
            if names and (changed := self._ask(methodcaller("changes", names, digests_of(names)))):
                apply(changed)


class _Loader(SourceFileLoader):
    def __init__(self, name: str, file: str, source: bytes, importer: Importer) -> None:
        super().__init__(name, file)
        self._source, self._importer = source, importer

    def exec_module(self, module: ModuleType) -> None:
        _known_sources[module] = self._source
        self._importer.run(module, _compiled(self._source, self.path))


@lru_cache(maxsize=256)
def _compiled(source: bytes, file: str) -> CodeType:
    return compile(source, file, "exec", dont_inherit=True)


def _is_source_of(module: ModuleType, source: bytes) -> bool:
    """Tell whether the module's functions are those of this source. Values are compared later."""
    # Another loader, such as pytest's, may have rewritten the code.
    if type(module.__loader__) not in (SourceFileLoader, _Loader):
        return True
    try:
        codes = {*nested(_compiled(source, str(module.__file__)))}
    except (SyntaxError, ValueError):
        return False
    names = {code.co_qualname for code in codes}
    # A function that the source no longer has stays in a module even when that is reloaded.
    unlike = {it for it in _loaded_code(module) - codes if it.co_qualname.split(".")[0] in names}
    return not unlike or {*map(_signed, unlike)} <= {*map(_signed, codes)}


def _signed(code: CodeType) -> tuple[str, str]:
    return code.co_qualname, digest(code)


def _loaded_code(module: ModuleType) -> set[CodeType]:
    found, waiting, seen = set(), [*vars(module).values()], {}
    for value in waiting:
        if id(value) in seen:
            continue
        seen[id(value)] = value
        waiting += fixed_parts(value)
        if type(value) is FunctionType:
            if value.__code__.co_filename == module.__file__:
                found.add(value.__code__)
            for cell in value.__closure__ or ():
                with suppress(ValueError):
                    waiting.append(cell.cell_contents)
        elif issubclass(type(value), type) and value.__module__ == module.__name__:
            waiting += vars(value).values()
        elif type(value) in (dict, list):
            waiting += filter(callable, value.values() if type(value) is dict else value)
    return found


@contextmanager
def allowed_children() -> Iterator[None]:
    """A daemon, such as a Dask worker, may not leave orphans. Ours end when their parent does."""
    process = current_process()
    with _STARTING:
        was_daemon, process.daemon = process.daemon, False
        try:
            yield
        finally:
            process.daemon = was_daemon


def _digests_in_a_new_process(files: Mapping[str, str], names: Sequence[str]) -> Digests:
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(1)
    try:
        with allowed_children():
            future = pool.submit(_digests_on_import, files, names)
        digests: Digests = future.result()
    finally:
        pool.shutdown(kill_workers=True)
    return digests


def _digests_on_import(files: Mapping[str, str], names: Sequence[str]) -> Digests:
    class OnlySources(Origin):
        def changes(self, *_: object) -> bytes:
            return b""

    sys.meta_path.insert(0, Importer(files, lambda question: question(OnlySources())))
    for name in reversed(names):
        importlib.import_module(name)
    return digests_of(names)
