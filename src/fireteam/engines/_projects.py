"""What `fireteam init --engine` writes: a runtime, a `game.toml`, and perhaps a starter game."""

import re
from pathlib import Path
from string import Template

from fireteam._errors import InputError, quote, suggest
from fireteam.engines._engines import ENGINES
from fireteam.storage._files import require_folder, write_text

GAME_FILE = "game.toml"

_UNITY_PACKAGE = "Packages/org.fireteam.runtime"
_HERE = Path(__file__).parent
_FOLDER = Path(__file__).parent / "c" / "runtime"
_LOCAL_INCLUDE = re.compile(r'^#include "(.+)"\n', re.MULTILINE)


def write_project(name: str, folder: Path) -> bool:
    """Write a starter game or, where there is a project already, only the runtime and game.toml.

    Nothing is overwritten.

    Returns:
        Whether the starter game was written.

    Raises:
        InputError: The engine is unknown, or the folder already has its runtime.
    """
    if name not in ENGINES:
        raise InputError(f"--engine: there is no engine {quote(name)}{suggest(name, ENGINES)}")
    engine = ENGINES[name]
    require_folder(folder)
    place = runtime_place(name, folder)
    for runtime in [folder / place, *_copies_in_assets(place, folder)]:
        if runtime.exists():
            raise InputError(f"{runtime}: this already exists; delete it to get a new copy")
    # A folder with nothing but hidden files, such as a new repository, holds no game yet.
    is_new = not any(folder.glob("[!.]*"))
    # The starter has ten physics ticks a second, and Godot's default is sixty.
    commands = Template(engine.commands).substitute(ticks=10 if is_new else 60)
    shared = {
        file: Template(text).substitute(engine._asdict(), commands=commands)
        for file, text in _texts(_HERE / "shared").items()
    }
    files = runtime_files(name, place)
    if is_new:
        files |= shared | _texts(_HERE / name / "starter")
    elif not (folder / GAME_FILE).exists():
        files[GAME_FILE] = shared[GAME_FILE]
    for path in files:
        require_folder((folder / path).parent)
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        write_text(folder / path, text)
    return is_new


def runtime_place(name: str, folder: Path) -> str:
    """Return the path that an engine's runtime has within this project."""
    # Unity compiles only what is in Assets and Packages.
    is_unity = name == "csharp" and (folder / "ProjectSettings" / "ProjectVersion.txt").is_file()
    return _UNITY_PACKAGE if is_unity else ENGINES[name].runtime


def _copies_in_assets(place: str, folder: Path) -> list[Path]:
    """Return the runtimes in a Unity project's Assets, whose types would clash with a package's."""
    found = folder.glob("Assets/**/FireteamException.cs") if place == _UNITY_PACKAGE else ()
    return [path.parent for path in found]


def runtime_files(name: str, place: str = "") -> dict[str, str]:
    """Return the text of each file of an engine's runtime, by its path in a project."""
    place = place or ENGINES[name].runtime
    if name == "c":
        return {place: header_text()}
    return {f"{place}/{file}": text for file, text in _texts(_HERE / name / "runtime").items()}


def _texts(folder: Path) -> dict[str, str]:
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(folder.glob("[!.]*"))}


def header_text() -> str:
    """Return `fireteam.h`, with each part in place of the first line that includes it."""
    included: set[str] = set()

    def expand(name: str) -> str:
        if name in included:
            return ""
        included.add(name)
        text = (_FOLDER / name).read_text(encoding="utf-8")
        needed = "".join(map(expand, _LOCAL_INCLUDE.findall(text)))
        return f"{needed}\n{_LOCAL_INCLUDE.sub('', text)}"

    opening = (_FOLDER / "fireteam.h").read_text(encoding="utf-8")
    joined = _LOCAL_INCLUDE.sub(lambda include: expand(include[1]), opening)
    return re.sub(r"\n{3,}", "\n\n", joined)
