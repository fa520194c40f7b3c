"""What fireteam knows of Godot: its errors, its imports, and the calls that spoil a score."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fireteam._errors import count

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# An error is its text, of a few lines at most, then "at:" and its place, then indented backtraces.
_HEADING = r"(?:USER |SCRIPT |SHADER )*(?:ERROR|WARNING): "
_ERROR = re.compile(
    rf"(?<!SHADER )(?:USER )?(?:SCRIPT )?ERROR: (?P<text>.*(?:\n(?!{_HEADING}).*){{0,20}}?)"
    r"\n +at: .*(?:\n[ \t]+\S.*)*\n"
)
# These parts of the engine only draw and sound, and fail on a machine that lacks the devices.
_DEVICE = re.compile(
    r" at: .*\((?:\./)?(?:servers/(?:audio|rendering)|drivers/(?!unix|windows|png)|platform/)"
)
_SCRIPT_PLACE = re.compile(r"\(((?:res://|/).*:\d+)\)$", re.MULTILINE)
_KEPT_CHARACTERS = 8000
_CLASS_NAME = re.compile(r"^(?:@\w+(?:\(.*?\))? +|extends +\S+ +)*class_name +(\w+)", re.MULTILINE)
_CACHED_CLASS = re.compile(r'"class": &"(\w+)",.*?"path": "res://([^"]*)"', re.DOTALL)
_IMPORTED_FILE = re.compile(
    r'^path(?:\.\w+)?="res://(\.godot/imported/.*-\w{32})(.*)"', re.MULTILINE
)
_COMMENT_OR_TEXT = re.compile(r'"(?:[^"\\]|\\.)*"|#.*|//.*')
# Repeating a seed does not always show these calls, since a clock may be wrong alike each time.
_RISKY_CALLS = {
    r"\bTime\.(?:get_ticks_[mu]sec|GetTicks[MU]sec|get_unix_time_from_system)\b": (
        "The game reads the real clock, in {}. Games run far faster than that, so a cooldown or a "
        "pause that is timed by it is not as players have it. Use FireteamSquad.ticks_msec(), "
        "which is the same clock in your shipped game."
    ),
    r"(?<!func )\b(?:randomize|GD\.Randomize)\(\)": (
        "The game calls randomize(), in {}, which throws its seed away. Remove the call or, for a "
        "generator of your own, set rng.seed = randi()."
    ),
}
_PLACES_NAMED = 3


class PrintedError(NamedTuple):
    """An error in one line, with its file and line if it has them, and all that Godot printed."""

    summary: str
    printed: str


class ErrorReader:
    """Finds errors in Godot's output.

    Unlike a `Logger` in the add-on, the output also has the errors of scripts that fail before the
    add-on is loaded, and it is the same in every version of Godot 4 and of the add-on.
    """

    def __init__(self) -> None:
        self._unread = ""

    def add(self, output: bytes) -> None:
        self._unread += output.decode(errors="replace").replace("\r", "")

    def errors(self, *, is_complete: bool) -> Iterator[PrintedError]:
        """Yield the new errors. One at the very end may go on, unless the output `is_complete`."""
        self._unread = _COLOUR.sub("", self._unread)
        while found := _ERROR.search(self._unread):
            if not is_complete and not self._unread[found.end() :][:1].strip():
                return
            self._unread = self._unread[found.end() :]
            if _DEVICE.search(found[0].replace("\\", "/")):
                continue
            places = [each for each in _SCRIPT_PLACE.findall(found[0]) if "/fireteam/" not in each]
            text = " ".join(found["text"].split())
            yield PrintedError(f"{places[0]}: {text}" if places else text, found[0].strip())
        self._unread = self._unread[-_KEPT_CHARACTERS:]


def find_project(folder: Path, command: Sequence[str]) -> Path | None:
    """Return the folder of the Godot project that this command would run, if there is one."""
    if "--path" in command[:-1]:
        folder = folder / command[command.index("--path") + 1]
    return folder if (folder / "project.godot").is_file() else None


def is_godot(folder: Path, command: Sequence[str]) -> bool:
    """Tell whether the command runs a Godot project, or a game that was exported from one."""
    return "--fixed-fps" in command or find_project(folder, command) is not None


def import_command(command: Sequence[str]) -> list[str]:
    """Return the command that imports the project. Words after `--` or `++` are the game's own."""
    end = next((at for at, word in enumerate(command) if at and word in ("--", "++")), len(command))
    return [*command[:end], "--headless", "--import"]


def needs_import(project: Path) -> bool:
    """Tell whether the `.godot` folder lacks a class or an asset as the project now has it."""
    cache = project / ".godot" / "global_script_class_cache.cfg"
    if not cache.is_file():
        return True
    cached = {entry for entry in _CACHED_CLASS.findall(_text(cache)) if entry[1].endswith(".gd")}
    declared = set()
    for path in _project_files(project):
        if path.suffix == ".gd" and (found := _CLASS_NAME.search(_text(path))):
            declared.add((found[1], path.relative_to(project).as_posix()))
        elif path.suffix == ".import" and _is_stale(project, path):
            return True
    return declared != cached


def risky_calls(project: Path) -> list[str]:
    """Say where the project's own scripts read the real clock, or throw the seed away."""
    lines = {
        f"res://{path.relative_to(project).as_posix()}:{number}": _COMMENT_OR_TEXT.sub("", line)
        for path in sorted(_project_files(project))
        if path.suffix in (".gd", ".cs") and not path.is_relative_to(project / "addons")
        if path.is_file()
        for number, line in enumerate(_text(path).split("\n"), 1)
        if "Time." in line or "andomize" in line
    }
    findings = []
    for call, finding in _RISKY_CALLS.items():
        if places := [place for place, line in lines.items() if re.search(call, line)]:
            more = len(places[_PLACES_NAMED:])
            rest = f" and {count(more, 'other line')}" if more else ""
            findings.append(finding.format(", ".join(places[:_PLACES_NAMED]) + rest))
    return findings


def _project_files(project: Path) -> Iterator[Path]:
    """Yield the files that Godot sees. It skips hidden and ignored folders, and other projects."""
    for folder, inner, files in os.walk(project, followlinks=True):
        if ".gdignore" in files or ("project.godot" in files and Path(folder) != project):
            inner.clear()
        else:
            inner[:] = [name for name in inner if not name.startswith(".")]
            yield from (Path(folder, name) for name in files if not name.startswith("."))


def _is_stale(project: Path, settings: Path) -> bool:
    """Tell whether the asset with this `.import` file has changed since it was imported."""
    source, found = settings.with_suffix(""), _IMPORTED_FILE.search(_text(settings))
    if not found or not source.is_file():
        return False
    digests = project / f"{found[1]}.md5"
    if not digests.is_file() or not (project / (found[1] + found[2])).is_file():
        return True
    if source.stat().st_mtime <= digests.stat().st_mtime:
        return False
    return hashlib.md5(source.read_bytes(), usedforsecurity=False).hexdigest() not in _text(digests)


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace")
