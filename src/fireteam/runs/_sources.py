"""The user's own modules, as opposed to installed libraries, and what their source says."""

import ast
import os
import sys
import sysconfig
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from fireteam.runs._bytecode import instructions, nested

# Windows keeps the compiled modules apart, and spells a folder in either case.
_STANDARD_LIBRARY = tuple(
    os.path.normcase(folder) + os.sep
    for folder in (sysconfig.get_path("stdlib"), Path(sys.base_exec_prefix, "DLLs"))
)

Namespace = Mapping[str, Any]
# The statements that assign each name, by the qualified name of its class, or by "" if a global.
Assignments = dict[tuple[str, str], list[CodeType]]


def package_of(play: object) -> str:
    """Name the package that defines `play`. It counts as the user's, even if it is installed."""
    function = play.func if isinstance(play, partial) else play
    return str(getattr(function, "__module__", "")).partition(".")[0]


def is_users(name: str, file: object, own_package: str = "") -> bool:
    """Tell whether the module of this name and file is the user's. A notebook has no file."""
    package = name.partition(".")[0]
    if package == "fireteam" or package in sys.builtin_module_names:
        return False
    if package == own_package and package not in sys.stdlib_module_names:
        return True
    path = os.path.normcase(str(file))
    is_installed = "site-packages" in path or "dist-packages" in path
    return not (is_installed or path.startswith(_STANDARD_LIBRARY))


def user_modules(own_package: str = "") -> dict[str, str]:
    """Return the file of each of the user's loaded modules, apart from the main script."""
    found = {}
    for name, module in list(sys.modules.items()):
        if not issubclass(type(module), ModuleType):
            continue
        # Asking a lazy module for an attribute would load it.
        file = str(object.__getattribute__(module, "__dict__").get("__file__"))
        if file.endswith(".py") and not name.startswith("__") and is_users(name, file, own_package):
            found[name] = file
    return found


def imported_files(code: CodeType, file: Path, roots: Sequence[str]) -> Iterator[Path]:
    """Yield the user's files that the imports in this code would load. None of them is run."""
    for steps in map(instructions, nested(code)):
        for index, step in enumerate(steps):
            if step.opname != "IMPORT_NAME":
                continue
            level, members = steps[index - 2].argval, steps[index - 1].argval or ()
            parts = step.argval.split(".") if step.argval else []
            names = [parts[: end + 1] for end in range(len(parts))]
            names += [[*parts, member] for member in members]
            for name in names:
                stems = [
                    Path(root, *name).absolute()
                    for root in (file.parents[level - 1 : level] if level else roots)
                ]
                paths = [it for s in stems for it in (s / "__init__.py", s.with_suffix(".py"))]
                found = next(filter(Path.is_file, paths), None)
                if found and is_users(name[0], found):
                    yield found


def code_on_import(file: Path) -> CodeType:
    """Return a file's code, without the part that runs only if it is the main script."""
    statements = [
        statement
        for statement in _statements(file.read_bytes())
        if not ast.unparse(getattr(statement, "test", ast.Pass())).startswith("__name__ ==")
    ]
    return _compiled(statements)


def assignments(namespace: Namespace) -> Assignments:
    """Find the assignments outside any function, in a module's file or a notebook's cells."""
    with suppress(KeyError, TypeError, OSError):
        return _assignments_in(Path(namespace["__file__"]).read_bytes())
    # IPython keeps each cell that it has run, and a later one overrules an earlier.
    cells = namespace.get("_ih", ())
    return {key: codes for cell in cells for key, codes in _assignments_in(cell).items()}


@lru_cache(maxsize=256)
def _assignments_in(source: str | bytes) -> Assignments:
    found: Assignments = {}

    def search(node: ast.AST, owner: str) -> None:
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                for name in (each.id for each in ast.walk(target) if isinstance(each, ast.Name)):
                    found.setdefault((owner, name), []).append(_compiled([node]))
        elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.expr):
            inner = f"{owner}.{node.name}".lstrip(".") if isinstance(node, ast.ClassDef) else owner
            for child in ast.iter_child_nodes(node):
                search(child, inner)

    for statement in _statements(source):
        search(statement, "")
    return found


def _statements(source: str | bytes) -> list[ast.stmt]:
    """Broken source has none. Whatever imports it says what is wrong."""
    try:
        return ast.parse(source).body
    except (SyntaxError, ValueError):
        return []


def _compiled(statements: list[ast.stmt]) -> CodeType:
    try:
        # A notebook's cell may await.
        module, flags = ast.Module(statements, []), ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        code: CodeType = compile(module, "", "exec", flags, dont_inherit=True)
    except SyntaxError:
        return _compiled([])
    return code
