"""What a user asks to compare: its names, and what each file or folder holds."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from fireteam._errors import InputError, quote
from fireteam.experiments.playbooks._result import PlaybookAdaptation
from fireteam.matches._adaptation import Adaptation
from fireteam.matches._commander_names import short_name
from fireteam.runs._finished import Run
from fireteam.runs._kinds import find_scenario, open_results
from fireteam.runs._scenario import CodeScenario, RunScenario
from fireteam.storage._files import PathLike, checked_path
from fireteam.storage._folder import RUN, Folder
from fireteam.trees import Team

Given = PathLike | Team | Run | Adaptation | PlaybookAdaptation
# A path here is that of a team file.
Entry = Path | Folder | Team | Run | Adaptation | PlaybookAdaptation

MAX_ENTRIES = 20


def read_entries(given: Iterable[Given] | Mapping[str, Given]) -> dict[str, Entry]:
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


def is_of_adapt(entry: Entry) -> bool:
    if isinstance(entry, Folder):
        return entry.layout is not RUN
    return isinstance(entry, Adaptation | PlaybookAdaptation)


def scenario_of_run(entry: Entry) -> RunScenario | None:
    """Return None for a team that is not a run's, or whose game only a program holds."""
    if isinstance(entry, Folder):
        source = find_scenario(entry.path)
        return None if source.kind is CodeScenario else source.load()
    return entry.scenario if isinstance(entry, Run) else None


def _name(value: Given) -> str:
    if isinstance(value, Adaptation):
        return short_name(value.scenario.learner)
    if isinstance(value, Run | PlaybookAdaptation):
        return "playbook" if isinstance(value, PlaybookAdaptation) else "run"
    path = Path(value.source if isinstance(value, Team) else str(value))
    # A page that is shared should not give away the folders above.
    return (Path(*path.parts[1:][-2:]) if path.is_absolute() else path).as_posix()


def _opened(value: Given) -> Entry:
    if isinstance(value, Team | Run | Adaptation | PlaybookAdaptation):
        return value
    if not (path := checked_path(value)).exists():
        raise InputError(f"{path}: there is no such file or folder")
    return open_results(path) if path.is_dir() else path
