"""A team as data, for a game that loads teams without being built again."""

import json

from fireteam.exports._code import NOTICE
from fireteam.trees import Team


def write(team: Team, name: str) -> str:
    """Write a line for each key, action and tree, so that a change makes a short diff."""
    entries = []
    for key, value in {"comment": NOTICE, **team.to_dict()}.items():
        text = json.dumps(value)
        if key in ("actions", "trees"):
            text = "[\n" + ",\n".join(f"    {json.dumps(each)}" for each in value) + "\n  ]"
        entries.append(f'  "{key}": {text}')
    return "{\n" + ",\n".join(entries) + "\n}\n"
