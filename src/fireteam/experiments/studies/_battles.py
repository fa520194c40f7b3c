"""The arena's battles as the subject of a study."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pydantic

from fireteam._errors import InputError
from fireteam.arena._arena import RULES_VERSION
from fireteam.arena._codes import GOALS, WEAPONS
from fireteam.arena._teams import parse_team, playable_trees
from fireteam.battles._evaluator import BattleEvaluator
from fireteam.battles._scenario import Scenario
from fireteam.battles._task import BattleTask
from fireteam.experiments.studies._subject import RunOutcome, Stored, Subject
from fireteam.games._evaluating import evaluate
from fireteam.games._run import evolve
from fireteam.runs._progress import Observer
from fireteam.runs._task import VALIDATION_GAMES
from fireteam.storage._settings import validate
from fireteam.storage._toml import parse_table
from fireteam.trees import Team

GAMES_OBSERVED = 100


class Habits(pydantic.BaseModel, frozen=True, allow_inf_nan=False):
    """One agent's share of time by goal, its damage in a game by weapon, and its spacing."""

    goals: dict[str, float]
    damage: dict[str, float]
    spacing: float | None


class Outcome(RunOutcome, frozen=True):
    """A run's team, as text, and how it did in games that its search never saw."""

    wins: int
    losses: int
    draws: int
    fitness: float
    team: str
    agents: tuple[Habits, ...] = pydantic.Field(min_length=1)

    def figures(self) -> dict[str, float]:
        return self.model_dump(include={"wins", "losses", "draws", "fitness"})


class Tour(Stored, frozen=True):
    """A team's wins in each environment, or None where it does not fit the side."""

    team: str
    wins: tuple[int | None, ...]


def _play_run(scenario_text: str, *, threads: int, observer: Observer) -> str:
    scenario = _scenario(scenario_text)
    run = evolve(scenario, threads=threads, observer=observer)
    return Outcome(
        seed=scenario.seed,
        games_played=run.games_played,
        nodes=run.team.nodes,
        wins=run.validation.wins,
        losses=run.validation.losses,
        draws=run.validation.draws,
        fitness=run.validation.fitness,
        team=str(run.team),
        agents=_habits(run.team, scenario),
    ).model_dump_json()


def _play_tour(
    team_text: str, scenario_texts: Sequence[str], *, threads: int, observer: Observer
) -> str:
    team = parse_team(team_text)
    wins = [
        evaluate(team, each, games=VALIDATION_GAMES, threads=threads, observer=observer).wins
        if _fits(team, each)
        else None
        for each in map(_scenario, scenario_texts)
    ]
    return Tour(team=team_text, wins=tuple(wins)).model_dump_json()


def _fits(team: Team, scenario: Scenario) -> bool:
    try:
        return bool(playable_trees(team, scenario.team))
    except InputError:
        return False


def _scenario(text: str) -> Scenario:
    return validate(Scenario, parse_table(text, "study"), "study")


def _habits(team: Team, scenario: Scenario) -> tuple[Habits, ...]:
    evaluator = BattleEvaluator(scenario, 1)
    places = range(len(evaluator.environments))
    games = math.ceil(GAMES_OBSERVED / len(places))
    seen = [
        evaluator.of_game(place)[1].observe(team, scenario.seed, evaluator.games_like(place, games))
        for place in places
    ]
    goals, damage, spacing = (
        np.mean([getattr(each, name) for each in seen], axis=0).round(4).tolist()
        for name in ("time_by_goal", "damage_by_weapon", "spacing")
    )
    return tuple(
        Habits(
            goals={name: share for name, share in zip(GOALS, goals[agent], strict=True) if share},
            damage=dict(zip(WEAPONS, damage[agent], strict=True)),
            spacing=None if math.isnan(spacing[agent]) else spacing[agent],
        )
        for agent in range(scenario.team.size)
    )


def _check(scenario: Scenario, observer: Observer | None) -> Callable[[], object]:
    evaluator = BattleEvaluator(scenario, 1)
    BattleTask(scenario).search()
    return partial(evaluator.compile, observer) if observer else lambda: None


BATTLES = Subject(
    outcome=Outcome,
    tour=Tour,
    play_run=_play_run,
    play_tour=_play_tour,
    rank=lambda outcome: (-outcome.wins, outcome.fitness),
    headline="wins",
    tested=("fitness", "wins"),
    rules=lambda _: RULES_VERSION,
    check=_check,
)
