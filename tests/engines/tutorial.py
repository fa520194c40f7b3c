"""Following the Godot tutorial: each of its `diff` blocks is applied to a copy of the example."""

import re
import shutil
from pathlib import Path

from fireteam.engines._projects import write_project

ROOT = Path(__file__).parent.parent.parent
DIFFS = re.findall(
    r"```diff\n--- (\S+)\n(.*?)```", (ROOT / "docs/tutorials/godot.md").read_text("utf-8"), re.S
)


def apply(folder, name, diff):
    text = (folder / name).read_text()
    for hunk in diff.split("@@\n"):
        lines = hunk.splitlines(keepends=True)
        before, after = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
        assert text.count(before) == 1, before
        text = text.replace(before, after)
    (folder / name).write_text(text)


def follow_until_evolving(folder):
    shutil.copytree(ROOT / "examples" / "yard", folder)
    write_project("godot", folder)
    for name, diff in DIFFS[:-1]:
        apply(folder, name, diff)
