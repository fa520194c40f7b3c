"""Reading a scenario of any kind, and a team for it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fireteam._errors import InputError
from fireteam.arena._language import OPTIONAL_SETS, WORD_SETS
from fireteam.arena._teams import check_playable, fitted
from fireteam.battles._flag_scenario import FlagScenario
from fireteam.battles._named_teams import load_team
from fireteam.battles._scenario import Scenario
from fireteam.bridge import ExternalGame
from fireteam.bridge._settings import find_game_file
from fireteam.games._kinds import ArenaGame, task_for
from fireteam.matches._games import FLAGS, GAMES
from fireteam.runs._folder import RunFolder
from fireteam.runs._task import RunScenario
from fireteam.storage._files import PathLike
from fireteam.storage._settings import validate
from fireteam.storage._toml import parse_table
from fireteam.trees import Team

AnyScenario = ArenaGame | ExternalGame


def load_scenario(path: PathLike | None, **changes: Any) -> AnyScenario:
    """Read a scenario file, a game file, or the one in a game's or a run's folder.

    With no path, the game is the paper's. Nothing is run.
    """
    if path is None:
        return validate(Scenario, changes, None)
    if file := game_file(Path(path)):
        return ExternalGame.load(file, **changes)
    return load_arena_scenario(_scenario_file(Path(path)), **changes)


def load_arena_scenario(path: Path, **changes: Any) -> ArenaGame:
    # The file may be a pipe, which can be read only once.
    text = Scenario._read(path)
    return _kind_of(parse_table(text, path), path)._parse(text, path, changes)


def stored_arena_scenario(folder: RunFolder) -> ArenaGame:
    """Return the settings of a run's checkpoint, which no edit of its scenario.toml changes."""
    settings, source = folder.settings(), folder.record_path
    return validate(_kind_of(settings, source), settings, source)


def game_file(path: Path | None) -> Path | None:
    """Find the game file that a path stands for: itself, a `game.toml`, or a run's copy of one."""
    return path and find_game_file(_scenario_file(path))


def read_team(path: PathLike, scenario: RunScenario) -> Team:
    """Read a `.team` file, or the team of a run's folder, and check that it fits the scenario."""
    file = RunFolder(Path(path)).team_path if Path(path).is_dir() else path
    if isinstance(scenario, ArenaGame):
        team = fitted(load_team(file), scenario.team)
        check_playable(team, WORD_SETS if isinstance(scenario, FlagScenario) else OPTIONAL_SETS)
    else:
        team = Team.load(file, task_for(scenario).language)
    team.trees_for(scenario.team_size)
    return team


def _kind_of(table: Mapping[str, Any], source: Path) -> type[ArenaGame]:
    if "game" not in table:
        return Scenario
    if str(table["game"]).lower() in GAMES:
        raise InputError(
            f'{source}: this scenario is for adapt; one for trees has game = "{FLAGS}"'
        )
    return FlagScenario


def _scenario_file(path: Path) -> Path:
    return run.scenario_path if path.is_dir() and (run := RunFolder(path)).was_begun() else path
