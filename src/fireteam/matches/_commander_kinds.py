"""From a commander's name, as a user gives it, to the commander."""

from pathlib import Path
from random import Random
from typing import Annotated, Any, Self

import pydantic

from fireteam._errors import InputError, quote, suggest
from fireteam._flags import CAPTURES, ROLES, SIGNS, STATES
from fireteam.adaptation import Game, Learner, load_learner
from fireteam.adaptation._loading import AIMING, LEARNERS
from fireteam.arena._language import WORD_SETS
from fireteam.arena._teams import fitted, parse_team, playable_trees
from fireteam.matches._commander_names import halves, is_file
from fireteam.matches._commanders import (
    Commander,
    Fixed,
    Haphazard,
    Learning,
    Switching,
    Trees,
)
from fireteam.matches._games import GAMES
from fireteam.matches._scenario import MatchScenario, MatchSettings
from fireteam.storage._files import read_text
from fireteam.storage._settings import Number, Settings, validate
from fireteam.storage._toml import read_table
from fireteam.trees import Team

_Weight = Annotated[Number, pydantic.Field(ge=0, le=1e6)]
_ALL_IN_ONE_ROLE = {"rush": "attack", "turtle": "defend"}
NAMES = (*LEARNERS, "stock", "veteran", "random", *_ALL_IN_ONE_ROLE)
VETERANS = Path(__file__).with_name("veterans")


class _Row(Settings):
    defend: _Weight = 0
    roam: _Weight = 0
    escort: _Weight = 0
    attack: _Weight = 0

    @pydantic.model_validator(mode="after")
    def _check_some(self) -> Self:
        if sum(weight for _, weight in self) < 1e-6:
            raise ValueError(f"give a number for at least one of {', '.join(ROLES)}")
        return self


class SplitTable(Settings):
    both_home: _Row
    theirs_away: _Row
    ours_away: _Row
    both_away: _Row

    def commander(self) -> Fixed:
        rows = {state: getattr(self, state) for state in STATES}
        return Fixed({state: tuple(getattr(rows[state], role) for role in ROLES) for state in rows})


def read_split_table(path: Path) -> SplitTable:
    return validate(SplitTable, read_table(path), path)


def commanders_for(scenario: MatchSettings, run: int) -> list[Commander]:
    """Make our commander and theirs, in that order, with the seeds of this run."""
    random, commanders = Random(f"{scenario.seed} {run}"), []
    for key, target_share in [("learner", scenario.target_share), ("opponent", None)]:
        try:
            name = getattr(scenario, key)
            commanders.append(make_commander(name, scenario, random.getrandbits(63), target_share))
        except InputError as error:
            raise InputError(f"{key}: {error}") from None
    return commanders


def make_commander(
    name: str, scenario: MatchSettings, seed: int, target_share: float | None
) -> Commander:
    size, known = scenario.team_size, name.lower()
    if halves(name) != [name]:
        first, second = halves(name)
        return Switching(
            make_commander(first, scenario, seed, target_share),
            make_commander(second, scenario, seed + 1, target_share),
            scenario._halfway,
        )
    if known in LEARNERS or known.endswith(".json"):
        return Learning(_learner(name, scenario, seed, target_share), scenario.patience)
    if not is_file(name) and known not in NAMES:
        hint = suggest(name, NAMES)
        raise InputError(
            f"{quote(name)} is not a commander, nor a .toml, .json or .team file{hint}"
        )
    if target_share is not None:
        raise _cannot_aim(name)
    if known == "stock":
        return GAMES[scenario.game].stock_leader(size, seed)
    if known == "random":
        return Haphazard(scenario.roles, size, seed, scenario.patience)
    if known in _ALL_IN_ONE_ROLE:
        shares = tuple(float(role == _ALL_IN_ONE_ROLE[known]) for role in ROLES)
        return Fixed(dict.fromkeys(STATES, shares))
    if known.endswith(".team"):
        return Trees(read_team(name, scenario))
    return read_split_table(_veteran(scenario) if known == "veteran" else Path(name)).commander()


def read_team(name: str, scenario: MatchSettings) -> Team:
    if not isinstance(scenario, MatchScenario):
        raise InputError(f"{name}: trees play only in the arena; OpenArena's bots take orders")
    team = parse_team(read_text(Path(name)), name)
    playable_trees(team, scenario.team, WORD_SETS)
    return fitted(team, scenario.team)


def _veteran(scenario: MatchSettings) -> Path:
    """Return the file of the veteran's table for this map, or else of the game's default table."""
    if not isinstance(scenario, MatchScenario):
        return VETERANS / "openarena.toml"
    tables = {path.stem: path for path in VETERANS.glob("*.toml") if path.stem != "openarena"}
    return tables.get(scenario.map.name, tables["canyon"])


def _learner(name: str, scenario: MatchSettings, seed: int, target_share: float | None) -> Learner:
    delay = scenario.order_delay
    game = Game(
        states=STATES, events=SIGNS, scoring=CAPTURES, roles=scenario.roles, order_delay=delay
    )
    aim = {} if target_share is None else {"target_share": target_share}
    kind = name.lower() if name.lower() in LEARNERS else load_learner(name).name
    if aim and kind not in AIMING:
        raise _cannot_aim(kind)
    if name.lower() in LEARNERS:
        settings: dict[str, Any] = dict(getattr(scenario.learners, kind)) | aim
        return LEARNERS[kind](game, scenario.team_size, seed=seed, **settings)
    learner = load_learner(name, seed=seed, **aim)
    if vars(learner.game) | {"order_delay": delay} != vars(game):
        raise InputError(f"{name}: this learner is for other states, events or roles")
    learner.game, learner.team_size = game, scenario.team_size
    learner.start()
    return learner


def _cannot_aim(name: str) -> InputError:
    able = " or ".join(map(quote, AIMING))
    return InputError(f"target_share needs the learner {able}, not {quote(name)}")
