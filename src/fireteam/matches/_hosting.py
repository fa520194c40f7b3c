"""A server for people, on which one side's bots keep learning."""

import math
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue

from fireteam._errors import InputError, quote
from fireteam._flags import RED
from fireteam.adaptation import Learner, load_learner
from fireteam.matches._commander_kinds import commanders_for
from fireteam.matches._commander_names import halves
from fireteam.matches._commanders import Commander, Learning
from fireteam.matches._matches import Match, play_match
from fireteam.matches._scenario import OpenArenaScenario
from fireteam.openarena._environment import OpenArena
from fireteam.openarena._rules import Address
from fireteam.openarena._server import QUIT
from fireteam.storage._folder import Folder, Layout

LIVE = Layout("live match", "learner.json")


def saved_learner(out: Path) -> Learner | None:
    path = out / LIVE.record
    return load_learner(path) if path.is_file() else None


def host(
    scenario: OpenArenaScenario,
    out: Path,
    address: Address,
    typed: SimpleQueue[str],
    show: Callable[[str], None],
) -> None:
    """Host a match with our bots as red, until `quit` is `typed`. Raise if the server fails."""
    folder = Folder(out, LIVE)
    for name in (scenario.learner, scenario.opponent):
        if len(halves(name)) > 1:
            raise InputError(f"{quote(name)}: a live match has no halfway point to change at")
    commanders_for(scenario, 0)
    environment = OpenArena(scenario)
    with folder.locked():
        commanders = _commanders(scenario, folder)

        def save(seconds: float, whose: int, cause: str) -> None:
            if whose == RED and (learner := commanders[RED].learner):
                learner.save(folder.record_path)

        def announce(match: Match) -> None:
            red, scorer = sum(match.scorers), "Red" if match.scorers[-1] else "Blue"
            show(f"{scorer} captures. Since the start: red {red}, blue {len(match.scorers) - red}.")

        with environment.live_match(address, typed, show) as (game, in_use):
            show(f"Listening. To play against the learning bots: openarena +connect {in_use}")
            match = play_match(
                game,
                commanders,
                RED,
                captures=math.inf,
                time_limit=math.inf,
                on_order=save,
                on_capture=announce,
            )
    if match.fault != QUIT:
        raise OSError(match.fault)


def _commanders(scenario: OpenArenaScenario, folder: Folder) -> list[Commander]:
    """Make both commanders. Ours starts from the folder's learner, under today's settings."""
    commanders, saved = commanders_for(scenario, 0), saved_learner(folder.path)
    if not saved:
        return commanders
    ours = commanders[RED].learner
    if not ours or ours.name != saved.name:
        raise InputError(
            f"{folder.record_path}: this is what {saved.name} has learned, "
            f"which {scenario.learner} cannot use; choose another folder"
        )
    if saved.game.roles != ours.game.roles:
        raise InputError(f"{folder.record_path}: this learner is for other roles")
    resumed = load_learner(folder.record_path, **dict(ours.settings))
    resumed.game, resumed.team_size = ours.game, ours.team_size
    resumed.start()
    return [Learning(resumed, scenario.patience), commanders[1 - RED]]
