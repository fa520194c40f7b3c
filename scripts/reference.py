"""Writes the manual's pages on commands, settings and the Python API from the source: make docs"""

import importlib
import inspect
import json
import re
import textwrap
import typing
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Any

import typer
from pydantic.fields import FieldInfo

import fireteam
from fireteam.arena import Map
from fireteam.bridge import ExternalGame
from fireteam.cli._app import app
from fireteam.experiments.studies._study_file import Plan
from fireteam.storage._settings import Settings, plain_number

FOLDER = Path(__file__).parent.parent / "docs" / "reference"
NOTICE = "<!-- `make docs` writes this page. To change it, edit the source that it describes. -->"
PACKAGES = ["", ".trees", ".own_game", ".bridge", ".adaptation", ".rl", ".arena"]
SETTINGS: dict[str, tuple[type[Settings], str]] = {
    "Game file": (ExternalGame, "These describe [a game of your own](game-files.md)."),
    "Battle": (fireteam.Scenario, "`fireteam init` writes this [scenario](scenarios.md)."),
    "Trees at flags": (fireteam.FlagScenario, "`fireteam init --game flags` writes this one."),
    "Commanders at flags": (fireteam.MatchScenario, "`fireteam init --adapt` writes this one."),
    "OpenArena": (fireteam.OpenArenaScenario, "`fireteam init --game openarena` writes this one."),
    "Study": (Plan, "A [study](../how-to/study.md) adds these to a scenario or a game file."),
    "Map": (Map, "These make up a [map's file](maps.md#toml)."),
}


def pages() -> dict[Path, str]:
    parts = {"commands": commands(), "settings": settings(), "python": python()}
    return {
        FOLDER / f"{name}.md": "\n\n".join([NOTICE, *filter(None, blocks)]) + "\n"
        for name, blocks in parts.items()
    }


def prose(text: str) -> str:
    """Keep Markdown from reading the text's own brackets and stars, except in its code."""
    return re.sub(r"(`[^`]*`)|([\[*<])", lambda it: it[1] or f"\\{it[2]}", " ".join(text.split()))


def table(heading: list[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines
    )


def commands() -> Iterator[str]:
    yield "# Commands"
    yield (
        "`fireteam COMMAND --help` prints the same text, and `fireteam --version` gives the "
        "release. [Folders and output](folders.md) describes what the commands write."
    )
    root: Any = typer.main.get_command(app)
    yield table(
        ["Command", "What it does"],
        (
            [f"[`{name}`](#{name})", prose(command.help.split("\n\n")[0])]
            for name, command in root.commands.items()
        ),
    )
    for name, command in root.commands.items():
        context = command.context_class(command, info_name=name)
        yield f"## {name}"
        yield from map(prose, command.help.split("\n\n"))
        arguments = [each.metavar for each in command.params if not each.opts[0].startswith("-")]
        usage = " ".join(["fireteam", name, *arguments, "[FLAGS]"])
        yield f"```text\n{usage}\n```"
        records = filter(None, (each.get_help_record(context) for each in command.params))
        yield table(["Argument or flag", "Meaning"], ([f"`{a}`", prose(b)] for a, b in records))
        yield re.sub("fireteam .*", r"`\g<0>`", command.epilog)


def settings() -> Iterator[str]:
    yield "# Settings"
    yield (
        "Settings go in a TOML file, or are keyword arguments in Python, where a table is a "
        "dictionary. A setting that you leave out keeps its default. The arena's units are "
        "pixels, radians and updates, except that `fov` is in degrees."
    )
    first_seen: dict[tuple[str, str], str] = {}
    for title, (kind, about) in SETTINGS.items():
        yield from (f"## {title}", about)
        repeated: dict[str, list[str]] = {}
        for name, text in tables_of(kind, None, ""):
            home = first_seen.setdefault((name, text), title)
            if home == title:
                yield from (f"### `[{name}]`" if name else "", text)
            else:
                repeated.setdefault(home, []).append(f"`[{name}]`")
        for home, names in repeated.items():
            link = f"[{home}](#{home.lower().replace(' ', '-')})"
            yield f"It also has these tables, just as under {link}: {', '.join(names)}."


def tables_of(kind: type[Settings], given: Settings | None, name: str) -> Iterator[tuple[str, str]]:
    """Give a group's own table, and then those of the groups in it, each after its name."""
    rows, inner = [], list[tuple[str, str]]()
    for key, field in kind.model_fields.items():
        default = getattr(given, key) if given else field.default
        path, group = f"{name}.{key}".lstrip("."), field.annotation
        if inspect.isclass(group) and issubclass(group, Settings) and key != "map":
            inner += tables_of(group, default if isinstance(default, Settings) else None, path)
            continue
        if key == "classes":
            inner += tables_of(typing.get_args(group)[0], None, f"[{path}]")
        shown = "required" if field.is_required() else as_toml(default)
        about = prose(field.description or "")
        rows.append([f"`{key}`", shown, range_of(field), f"{about[:1].upper()}{about[1:]}."])
    if rows:
        yield name, table(["Setting", "Default", "Range", "Meaning"], rows)
    yield from inner


def as_toml(value: Any) -> str:
    if value is None:
        return "not set"
    if isinstance(value, float):
        return f"`{value:.6g}`"
    return f"`{json.dumps(value, default=lambda each: each.name)}`"


def range_of(field: FieldInfo) -> str:
    ends = [getattr(it, end) for end in ("ge", "le") for it in field.metadata if hasattr(it, end)]
    words = [f"{end:.3g}" if abs(end) > 1e9 else f"{plain_number(round(end, 6)):,}" for end in ends]
    return f"from {words[0]}" if len(words) == 1 else " to ".join(words)


def python() -> Iterator[str]:
    yield "# Python API"
    yield (
        "`help()` shows the same text. Its examples leave out some imports.\n\n"
        "Wherever a function takes a `scenario` for trees, it takes "
        "a `Scenario`, a `FlagScenario`, an `OwnGame` or an `ExternalGame`. With `out`, it writes "
        "the folder that its command would. It never prints progress, for which you can pass an "
        "`Observer`. Warnings go to the logger named `fireteam`."
    )
    for ending in PACKAGES:
        package = importlib.import_module(f"fireteam{ending}")
        yield f"## `{package.__name__}`"
        for name in sorted(package.__all__, key=str.lower):
            yield f"### `{name}`"
            yield from described(name, getattr(package, name))


def described(name: str, thing: Any) -> Iterator[str]:
    if not callable(thing):
        is_plain = isinstance(thing, tuple | float | int)
        yield f"It is `{thing}`." if is_plain else f"It is a `{type(thing).__name__}`."
        return
    is_built = inspect.isfunction(thing) or "Args:" in (thing.__doc__ or "")
    if is_built:
        function = thing if inspect.isfunction(thing) else thing.__init__
        yield f"```py\n{name}{signature(function)}\n```"
    yield from docstring(thing.__doc__ or "")
    if inspect.isclass(thing) and issubclass(thing, Enum):
        yield ", ".join(f"`{each.name}` = {each.value}" for each in thing)
    elif inspect.isclass(thing):
        yield from members(name, thing)


def members(owner: str, kind: type) -> Iterator[str]:
    ours = [base for base in kind.mro() if base.__module__.startswith("fireteam")]
    names = {key for base in ours for key in vars(base) if not key.startswith(("_", "model_"))}
    for name in sorted(names):
        value = inspect.getattr_static(kind, name)
        if (inspect.getdoc(value) or "").startswith("Internal:"):
            continue
        if isinstance(value, property | cached_property):
            yield f"**`{owner}.{name}`**"
            yield from docstring(inspect.getdoc(value) or "")
        elif hasattr(getattr(kind, name, None), "__code__"):
            yield f"**`{owner}.{name}{signature(getattr(kind, name))}`**"
            yield from docstring(inspect.getdoc(getattr(kind, name)) or "")


def signature(function: Any) -> str:
    given = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in given if each.name != "self"]
    return re.sub(r"<(?:function|factory).*?>(?=[,)])", "...", str(inspect.Signature(bare)))


def docstring(text: str) -> Iterator[str]:
    """Turn a docstring in Google's style into Markdown."""
    for part in re.split(r"\n\n(?=\S)", inspect.cleandoc(text)):
        heading, _, body = part.partition(":\n")
        body = textwrap.dedent(body)
        if heading in ("Example", "Examples"):
            yield f"```pycon\n{body}\n```"
        elif heading in ("Args", "Attributes", "Raises"):
            yield {"Args": "Arguments:"}.get(heading, f"{heading}:")
            entries = (entry.partition(": ") for entry in re.split(r"\n(?=\S)", body))
            yield "\n".join(f"- `{key}`: {prose(about)}" for key, _, about in entries)
        else:
            yield prose(part)


if __name__ == "__main__":
    for path, page in pages().items():
        path.write_text(page, "utf-8")
