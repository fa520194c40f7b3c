"""A playbook for the runtimes: as JSON, or as code that holds it, for a game without files."""

import json
from collections.abc import Callable, Mapping

from fireteam.exports._code import MARK
from fireteam.trees._playbook import Playbook

_NOTICE = f"{MARK} To change it, edit the playbook and export it again."


def _json(playbook: Playbook, name: str) -> str:
    """Write a line for each key of a play, so that a change to one play makes a short diff."""

    def lines(table: Mapping[str, object], indent: int) -> str:
        return ",\n".join(f'{" " * indent}"{key}": {json.dumps(it)}' for key, it in table.items())

    data = {"comment": _NOTICE, **playbook.to_dict()}
    plays = ",\n".join(f"    {{\n{lines(play, 6)}\n    }}" for play in data.pop("plays"))
    return f'{{\n{lines(data, 2)},\n  "plays": [\n{plays}\n  ]\n}}\n'


def _literals(playbook: Playbook) -> list[str]:
    """Cut the JSON into short ASCII strings, which all three languages quote alike."""
    text, width = json.dumps(playbook.to_dict()), 72
    return [json.dumps(text[start : start + width]) for start in range(0, len(text), width)]


def _gdscript(playbook: Playbook, name: str) -> str:
    parts = "".join(f"\t{literal},\n" for literal in _literals(playbook))
    return (
        f"# {_NOTICE}\nextends RefCounted\n\nconst _PARTS := [\n{parts}]\n\n\n"
        "## The playbook, for FireteamPlaybook.parse.\n"
        'static func text() -> String:\n\treturn "".join(_PARTS)\n'
    )


def _csharp(playbook: Playbook, name: str) -> str:
    parts = ",\n".join(f"        {literal}" for literal in _literals(playbook))
    title = name.title().replace("_", "").removesuffix("Playbook")
    return (
        f"// {_NOTICE}\npublic static class {title or 'Exported'}Playbook\n{{\n"
        "    /// <summary>The playbook, for Fireteam.Playbook.Parse.</summary>\n"
        f"    public static readonly string Text = string.Concat(\n{parts});\n}}\n"
    )


def _c(playbook: Playbook, name: str) -> str:
    # Two question marks in a row could begin a trigraph.
    parts = "\n".join(f"    {literal}".replace("?", "\\?") for literal in _literals(playbook))
    constant = f"{name.removesuffix('playbook').rstrip('_') or 'exported'}_playbook"
    return (
        f"/* {_NOTICE} */\n#ifndef {constant.upper()}_H\n#define {constant.upper()}_H\n\n"
        "/* C99 promises only strings of 4,095 characters, but compilers take longer ones. */\n"
        "#ifdef __GNUC__\n__extension__\n#endif\n"
        "/* The playbook, for fireteam_playbook_parse. */\n"
        f"static const char {constant}[] =\n{parts};\n\n#endif\n"
    )


WRITERS: Mapping[str, Callable[[Playbook, str], str]] = {
    "c": _c,
    "csharp": _csharp,
    "gdscript": _gdscript,
    "json": _json,
}
