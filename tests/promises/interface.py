"""What the user docs show of the interface, as a line for each thing that a program may rely on.

To record additions: python -m tests.promises.interface
"""

import dataclasses
import importlib
import inspect
import pkgutil
import re
import typing
from functools import cached_property
from pathlib import Path

import numpy as np
import pydantic
import typer
from numpy.typing import NDArray

import fireteam
from fireteam.bridge import ExternalGame
from fireteam.cli._app import app
from fireteam.experiments.studies._study_file import study_file
from fireteam.storage._settings import Settings
from tests.test_docs import PAGES

RECORD = Path(__file__).with_name("interface.txt")


def public_names():
    """Each package's `__all__`, as full names and what they stand for."""
    below = [
        each.name for each in pkgutil.walk_packages(fireteam.__path__, "fireteam.") if each.ispkg
    ]
    packages = [importlib.import_module(name) for name in ["fireteam", *below] if "._" not in name]
    return {
        f"{package.__name__}.{name}": getattr(package, name)
        for package in packages
        for name in getattr(package, "__all__", ())
    }


def lines():
    found = [*commands(), *_Python().lines()]
    for name in ("Scenario", "FlagScenario", "MatchScenario", "OpenArenaScenario"):
        found += _settings(name, getattr(fireteam, name))
    found += [
        line
        for line in _settings("ExternalGame", ExternalGame)
        # Only a run's own copy has `file`, and the two tables are recorded with `Scenario`.
        if not re.match(r"file |search\.|gallery\.", line.split(" ", 2)[2])
    ]
    found += _settings("Map", fireteam.arena.Map)
    found += [
        f"setting Study {key}"
        for key in study_file(fireteam.Scenario).model_fields.keys()
        - fireteam.Scenario.model_fields
    ]
    found += [f"node {node.name}" for node in fireteam.arena.LANGUAGE.nodes]
    shown = words_in_the_docs()
    return sorted({line for line in found if _subject_of(line) in shown})


def words_in_the_docs():
    """Only a whole word that is set as code counts, so "Runs" does not document `Run`."""
    text = "".join(page.read_text("utf-8") for page in PAGES if page.name != "architecture.md")
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", text, re.DOTALL))
    return set(re.findall(r"--[\w-]+|\w+", code))


def _subject_of(line):
    """The parameter, flag, setting or name that a line is about."""
    kind, owner, *rest = line.split(" ")
    if kind == "python":
        name, _, parameter = owner.partition("(")
        return re.findall(r"\w+", parameter.partition("=")[0] or name.partition("[")[0])[-1]
    is_flag_or_setting = rest and rest[0] != "argument"
    return rest[0].rpartition(".")[2] if is_flag_or_setting else owner


def commands():
    root = typer.main.get_command(app)
    for name, command in {"fireteam": root, **root.commands}.items():
        yield f"command {name}"
        for place, each in enumerate(command.params, 1):
            is_flag = each.opts[0].startswith("-")
            words = each.opts + each.secondary_opts if is_flag else [f"argument {place}"]
            yield from (f"command {name} {word}" + " (required)" * each.required for word in words)


def _settings(owner, kind, group=None, prefix=""):
    for name, field in kind.model_fields.items():
        default = getattr(group, name) if group else field.default
        if (
            inspect.isclass(field.annotation)
            and issubclass(field.annotation, Settings)
            and name != "map"
        ):
            inner = default if isinstance(default, Settings) else None
            yield from _settings(owner, field.annotation, inner, f"{prefix}{name}.")
        else:
            value = "" if field.is_required() else f" = {default!r}".removesuffix(".0")
            yield f"setting {owner} {prefix}{name}{value}"


class _Python:
    """It follows annotations too, since a result's class is relied on without being imported.

    Of such a class, only those members count that the docstrings which lead to it name as code.
    """

    def __init__(self):
        self._public = {id(thing) for thing in public_names().values()}

    def lines(self):
        for name, thing in public_names().items():
            self._reached, self._named = [], _named_in(thing)
            yield f"python {name}"
            if inspect.isclass(thing):
                yield from self._members(name, thing)
            elif inspect.isfunction(thing):
                yield from self._parameters(name, thing)
            elif isinstance(thing, tuple):
                yield from (f"python {name}[{place}] = {item}" for place, item in enumerate(thing))
            # This list grows as it is read.
            for kind in self._reached:
                yield from self._members(f"<{kind.__name__}>", kind)

    def _members(self, name, kind):
        ours = [base for base in kind.mro() if base.__module__.startswith("fireteam")]
        if name.startswith("fireteam") and not issubclass(kind, pydantic.BaseModel):
            is_result = dataclasses.is_dataclass(kind) and not _is_built_by_users(kind)
            if not is_result and not inspect.isabstract(kind) and inspect.isfunction(kind.__init__):
                yield from self._parameters(name, kind.__init__)
        fields = {} if issubclass(kind, Settings) else _hints(kind)
        for base in ours:
            own = [*vars(base), *(key for key in inspect.get_annotations(base) if key in fields)]
            for member in (key for key in own if not key.startswith(("_", "model_"))):
                value = inspect.getattr_static(kind, member, None)
                is_named = name.startswith("fireteam") or member in self._named
                if not is_named or (inspect.getdoc(value) or "").startswith("Internal:"):
                    continue
                yield f"python {name}.{member}"
                function = (
                    value.func
                    if isinstance(value, cached_property)
                    else getattr(value, "fget", None)
                )
                function = function or getattr(value, "__func__", value)
                if inspect.isfunction(function):
                    yield from self._parameters(f"{name}.{member}", function)
                self._follow(fields.get(member))

    def _parameters(self, name, function):
        self._follow(_hints(function).get("return"))
        parameters = [
            each
            for each in inspect.signature(function).parameters.values()
            if each.name not in ("self", "cls")
        ]
        for place, each in enumerate(parameters, 1):
            bare = re.sub("<function.*>", "...", str(each.replace(annotation=each.empty)))
            by_place = (
                f", also as number {place}" if each.kind is each.POSITIONAL_OR_KEYWORD else ""
            )
            yield f"python {name}({bare}){by_place}"

    def _follow(self, hint):
        for inner in typing.get_args(hint):
            self._follow(inner)
        is_ours = inspect.isclass(hint) and hint.__module__.startswith("fireteam")
        is_new = id(hint) not in self._public and hint not in self._reached
        # Settings are recorded as settings.
        if is_ours and is_new and not issubclass(hint, Settings):
            self._reached.append(hint)


def _named_in(thing):
    """The names that a public name's docstrings set as code, or use as attributes in examples."""
    members = vars(thing).values() if inspect.isclass(thing) else ()
    text = "\n".join(inspect.getdoc(each) or "" for each in (thing, *members))
    examples = " ".join(re.findall(r">>> .*", text))
    return {*re.findall(r"`(\w+)[`(]", text), *re.findall(r"\.(\w+)", examples)}


def _is_built_by_users(kind):
    return kind.__name__ in ("Game", "Language", "OwnGame", "Play", "Playbook", "Team")


def _hints(thing):
    environment = importlib.import_module("fireteam.rl._parallel").ArenaEnvironment
    # These are imported only for type checking, so that importing a package stays quick.
    names = {"ArenaEnvironment": environment, "NDArray": NDArray, "np": np}
    return typing.get_type_hints(thing, localns=names)


if __name__ == "__main__":
    RECORD.write_text("\n".join(sorted({*RECORD.read_text().splitlines(), *lines()})) + "\n")
