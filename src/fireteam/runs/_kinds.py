"""Finding the game that a caller, a file, a folder or a team stands for."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from fireteam._errors import InputError, quote
from fireteam.runs._game import CodeGame, Game
from fireteam.runs._scenario import CodeScenario, Playable, RunScenario
from fireteam.storage._files import PathLike, checked_path, read_text
from fireteam.storage._folder import STUDY, Folder
from fireteam.storage._scenario import OF_OWN_GAME
from fireteam.storage._settings import validate
from fireteam.storage._toml import parse_table
from fireteam.trees import Language, Team

# A game's folder stands for this file in it.
GAME_FILE = "game.toml"

# The kinds of game that a file can hold, in the order in which they are asked to claim one. Each
# is imported only when its turn comes, so a user's game does not wait for the arena to load.
_KINDS = (
    "fireteam.runs._scenario:CodeScenario",
    "fireteam.bridge._scenario:ExternalGame",
    "fireteam.battles._flag_scenario:FlagScenario",
    "fireteam.battles._scenario:Scenario",
)


@dataclass(frozen=True)
class ScenarioSource:
    """A kind of scenario, and the text of a file that holds one. Without a file, it is default."""

    kind: type[RunScenario]
    path: Path | None = None
    # A pipe can be read only once, so the text is kept.
    text: str = ""

    def load(self, **changes: Any) -> RunScenario:
        if self.kind is CodeScenario:
            raise InputError(f"{self.path}: {OF_OWN_GAME}")
        if self.path:
            return self.kind._parse(self.text, self.path, changes)
        return validate(self.kind, changes, None)


def find_scenario(path: PathLike | None, teams: Iterable[Team] = ()) -> ScenarioSource:
    """Read a scenario's file, or the one in a game's folder or a folder of results.

    With no path, the game is the one that the teams are for, or else the paper's. Nothing is run.
    """
    if path is None:
        homes = (kind for team in teams for kind in _kinds() if kind._is_home_of(team))
        return ScenarioSource(next(homes, None) or _default_kind())
    file = Path(path)
    if folder := Folder.find(file):
        file = folder.scenario_path
    elif is_game_folder(file):
        file /= GAME_FILE
    # The arena can tell an editor's map, which is sometimes given in place of a scenario.
    text = read_text(file) if file.suffix.lower() == ".toml" else _default_kind()._read(file)
    return ScenarioSource(kind_of(parse_table(text, file), file), file, text)


def scenario_of(
    given: Playable | None, teams: Iterable[object] = (), resumed: Folder | None = None
) -> RunScenario:
    """Return the scenario that a verb was given, or else that of its folder or of its teams."""
    if given is None and resumed:
        if not (resumed.was_begun() and resumed.scenario_path.is_file()):
            raise resumed.nothing_to_resume()
        return find_scenario(resumed.scenario_path).load()
    if given is None:
        return find_scenario(None, [each for each in teams if isinstance(each, Team)]).load()
    if not hasattr(given, "_scenario"):
        raise TypeError(f"expected a Scenario, not {quote(given)}; Scenario.load reads a file")
    return given._scenario()


def game_for(given: Playable | None, teams: Iterable[Team], seed: int | None = None) -> Game:
    """Return the game in which a verb plays these teams."""
    scenario = scenario_of(given, teams)
    return (scenario if seed is None else scenario.replace(seed=seed))._game()


def stored_scenario(folder: Folder, table: Mapping[str, Any] | None = None) -> RunScenario:
    """Return the scenario that a folder's results were made with, or a table that was in it.

    If only a program holds the game, the scenario can be read but not played.
    """
    table, source = folder.settings() if table is None else table, folder.record_path
    if (kind := kind_of(table, source)) is not CodeScenario:
        kind._resolve_paths(table := dict(table), folder.path)
        return validate(kind, table, source)
    # Format 1 did not store the language, and so cannot give more than its name.
    language = stored_language(folder) or Language(
        table["language"], actions=["act"], conditions=["sense"]
    )
    return CodeScenario.of(language, 1, CodeGame)._with_table(table, source)


def stored_language(folder: Folder) -> Language | None:
    definition = folder.record().definition
    try:
        return Language._of_any_size(definition) if definition else None
    except InputError:
        raise InputError(f"{folder.record_path}: this is damaged or cut off") from None


def open_results(path: Path) -> Folder:
    """Return the folder of one run, or of `adapt`."""
    if (folder := Folder.open(path)).layout is STUDY:
        raise InputError(f"{path}: this is a study; name one of the files in {path / 'teams'}")
    return folder


def read_lone_team(path: Path) -> Team:
    """Read a team that comes with no game, which must then be for one of the default games."""
    return scenario_of(None)._game().parse_team(read_text(path), str(path))


def kind_of(table: Mapping[str, Any], path: Path) -> type[RunScenario]:
    return next((kind for kind in _kinds() if kind._claims(table, path)), None) or _default_kind()


def is_game_folder(path: Path) -> bool:
    return (checked_path(path) / GAME_FILE).is_file()


def _kinds() -> Iterator[type[RunScenario]]:
    return map(resolve_name, _KINDS)


def _default_kind() -> type[RunScenario]:
    kind: type[RunScenario] = resolve_name(_KINDS[-1])
    return kind
