"""What a user asks to compare: its names, and what each file or folder holds."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from fireteam._errors import InputError, quote
from fireteam.battles._flag_scenario import FlagScenario
from fireteam.battles._named_teams import load_team
from fireteam.battles._scenario import Scenario
from fireteam.experiments.playbooks._folder import RoundsFolder
from fireteam.experiments.playbooks._result import PlaybookAdaptation
from fireteam.games._kinds import ArenaGame, kind_for_team
from fireteam.games._loading import AnyScenario, game_file, load_scenario
from fireteam.games._run import Run
from fireteam.matches._adaptation import Adaptation
from fireteam.matches._commander_names import short_name
from fireteam.matches._folder import MatchFolder
from fireteam.own_game import OwnRun
from fireteam.reports._folders import is_battle, open_folder
from fireteam.runs._folder import RunFolder
from fireteam.storage._files import PathLike, checked_path
from fireteam.trees import Team

Given = PathLike | Team | Run | OwnRun | Adaptation | PlaybookAdaptation
# A path here is that of a team file.
TeamEntry = Path | RunFolder | Team | Run | OwnRun
AdaptEntry = MatchFolder | RoundsFolder | Adaptation | PlaybookAdaptation

MAX_ENTRIES = 20


def read_entries(given: Iterable[Given] | Mapping[str, Given]) -> dict[str, TeamEntry | AdaptEntry]:
    """Give each entry a name of its own, and open those that are folders."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TypeError(f"expected a list of what to compare, not {quote(given)}")
    if isinstance(given, Mapping):
        names, values = [*map(str, given)], [*given.values()]
    else:
        values = [*given]
        names = [*map(_name, values)]
    if not 2 <= len(values) <= MAX_ENTRIES:
        raise InputError(
            f"compare needs from 2 to {MAX_ENTRIES} teams, runs or folders of adapt, "
            f"not {len(values):,}"
        )
    if max(Counter(names).values()) > 1:
        names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    return dict(zip(names, map(_opened, values), strict=True))


def scenario_of(entry: TeamEntry) -> AnyScenario | None:
    """None for a team that is not a run's, or whose game only a Python program has."""
    if isinstance(entry, RunFolder) and (is_battle(entry) or game_file(entry.path)):
        return load_scenario(entry.path)
    return entry.scenario if isinstance(entry, Run) else None


def kind_of_arena(entries: Iterable[object]) -> type[ArenaGame]:
    """The game for teams that come with none. A team of flags can play no battle."""
    teams = (load_team(each) if isinstance(each, Path) else each for each in entries)
    kinds = {kind_for_team(each) for each in teams if isinstance(each, Team)}
    return FlagScenario if FlagScenario in kinds else Scenario


def _name(value: Given) -> str:
    if isinstance(value, Adaptation):
        return short_name(value.scenario.learner)
    if isinstance(value, Run | OwnRun | PlaybookAdaptation):
        return "playbook" if isinstance(value, PlaybookAdaptation) else "run"
    path = Path(value.source if isinstance(value, Team) else str(value))
    # A page that is shared should not give away the folders above.
    return (Path(*path.parts[1:][-2:]) if path.is_absolute() else path).as_posix()


def _opened(value: Given) -> TeamEntry | AdaptEntry:
    if isinstance(value, Team | Run | OwnRun | Adaptation | PlaybookAdaptation):
        return value
    if not (path := checked_path(value)).exists():
        raise InputError(f"{path}: there is no such file or folder")
    if (rounds := RoundsFolder(path)).holds_rounds():
        return rounds
    return open_folder(path) if path.is_dir() else path
