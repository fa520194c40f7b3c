"""A study's two jobs, what its folder keeps of each, and doing many of them at once."""

import math
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue
from typing import Any, Self

import numpy as np
import pydantic

from fireteam._errors import InputError
from fireteam._threads import next_from
from fireteam.arena._codes import GOALS, WEAPONS
from fireteam.runs._cluster import Cluster
from fireteam.runs._evaluating import evaluation_of
from fireteam.runs._evidence import Evidence
from fireteam.runs._evolving import evolve
from fireteam.runs._game import Game
from fireteam.runs._playing import playing
from fireteam.runs._progress import Observer
from fireteam.runs._scenario import RunScenario
from fireteam.trees import Team

FORMAT = 2
GAMES_OBSERVED = 100

# A job takes the keywords `threads` and `observer`.
Jobs = Sequence[Callable[..., Any]]
# This gives each job's index and result, as that job ends. Closing it drops the other jobs.
Ended = Generator[tuple[int, Any], None, None]


class _Stored(pydantic.BaseModel, frozen=True, allow_inf_nan=False):
    format: int

    def text(self) -> str:
        return self.model_dump_json(exclude_unset=True)


class Habits(pydantic.BaseModel, frozen=True, allow_inf_nan=False):
    """One agent's share of time by goal, its damage in a game by weapon, and its spacing."""

    goals: dict[str, float]
    damage: dict[str, float]
    spacing: float | None


class Outcome(_Stored, frozen=True):
    """A run's team, as text, and how it did in games that its search never saw.

    It has either the wins and what follows them, or else the score and the measures.
    """

    seed: int
    games_played: int
    nodes: int
    wins: int | None = None
    losses: int | None = None
    draws: int | None = None
    fitness: float | None = None
    score: float | None = None
    measures: dict[str, float] = {}
    team: str
    # A game that is drawn also tells what each agent does.
    agents: tuple[Habits, ...] = ()
    findings: tuple[str, ...] = ()

    @pydantic.model_validator(mode="after")
    def _check_figures(self) -> Self:
        if self.score is None and None in (self.wins, self.losses, self.draws, self.fitness):
            raise ValueError("an outcome lacks its figures")
        return self

    def figures(self) -> dict[str, float]:
        names = {"wins", "losses", "draws", "fitness", "score"}
        return self.model_dump(include=names, exclude_none=True) | self.measures

    @property
    def rank(self) -> tuple[float, ...]:
        """The best outcome has the lowest."""
        if self.score is None:
            return -self.figures()["wins"], self.figures()["fitness"]
        return -self.score, self.nodes


class Tour(_Stored, frozen=True):
    """A team's wins or mean score in each environment, with None where it does not fit."""

    team: str
    figures: tuple[int | float | None, ...] = pydantic.Field(
        validation_alias=pydantic.AliasChoices("figures", "wins", "score")
    )


def play_run(
    scenario: RunScenario, *, threads: int, observer: Observer
) -> tuple[Outcome, Evidence]:
    run, game = evolve(scenario, threads=threads, observer=observer), scenario._game()
    found: dict[str, Any] = {"score": run.validation.mean, "measures": run.validation.measures}
    if run.validation.wins is not None:
        found = {
            name: getattr(run.validation, name) for name in ("wins", "losses", "draws", "fitness")
        }
    if run.findings:
        found["findings"] = run.findings
    if game.is_drawn:
        found["agents"] = _habits(run.team, game)
    found |= {"games_played": run.games_played, "nodes": run.team.nodes}
    return Outcome(format=FORMAT, seed=scenario.seed, team=str(run.team), **found), run._evidence


def play_tour(
    team_text: str, scenarios: Sequence[RunScenario], *, threads: int, observer: Observer
) -> Tour:
    games = [scenario._game() for scenario in scenarios]
    # Each scenario has a seed that chose no team. Where a game's seeds do not depend on that, they
    # follow those of the validation, whose luck helped to choose this team.
    first = max(game.validation_games for game in games)

    def figure(game: Game) -> float | None:
        try:
            team = game.fitted(game.parse_team(team_text))
        except InputError:
            return None
        with playing(game, threads, observer) as evaluator:
            seeds = game.evaluation_seeds(None, first)
            found = evaluation_of(team, game, evaluator, seeds, observer)
        return found.mean if found.wins is None else found.wins

    return Tour(format=FORMAT, team=team_text, figures=tuple(map(figure, games)))


def _habits(team: Team, game: Game) -> tuple[Habits, ...]:
    places = range(len(game.environment_names()))
    with game.open(1, Observer()) as evaluator:
        recorder: Any = evaluator
        games = math.ceil(GAMES_OBSERVED / len(places))
        seen = [recorder.observe(team, place, games).behaviour for place in places]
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
        for agent in range(game.scenario.team_size)
    )


def do_on_cores(threads: int, side_by_side: int, jobs: Jobs) -> Ended:
    """Do up to `side_by_side` jobs at once, and share the threads among them."""
    pool, brake = ThreadPoolExecutor(side_by_side), _Brake()
    each = max(threads // max(min(len(jobs), side_by_side), 1), 1)
    try:
        places = {pool.submit(job, threads=each, observer=brake): at for at, job in enumerate(jobs)}
        ended: SimpleQueue[Future[Any]] = SimpleQueue()
        for future in places:
            future.add_done_callback(ended.put)
        for _ in places:
            future = next_from(ended)
            yield places[future], future.result()
    finally:
        brake.pulled.set()
        pool.shutdown(cancel_futures=True)


def do_on_cluster(cluster: Cluster, jobs: Jobs) -> Ended:
    return cluster.do([partial(job, threads=1, observer=Observer()) for job in jobs])


class _Brake(Observer):
    """Ends a job after its batch of games in hand, so that Ctrl-C need not wait for a whole run."""

    def __init__(self) -> None:
        self.pulled = threading.Event()

    def steps_ended(self, steps: int) -> None:
        if self.pulled.is_set():
            raise CancelledError
