"""What the arena's two games have in common, as a `Game` and as its evaluator."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, pairwise
from random import Random
from typing import Any, Generic, Self

import numpy as np

from fireteam._errors import require_type
from fireteam._threads import check_threads
from fireteam.arena._arena import RULES_VERSION, Arena, Crew, Series
from fireteam.arena._batches import Sample
from fireteam.arena._codes import ENEMY, SENSORS, TEAM
from fireteam.arena._recording import Recording
from fireteam.arena._rules import Side
from fireteam.arena._teams import fitted, in_language, load_playbook, parse_team, playable_trees
from fireteam.battles._arena_scenario import (
    Mixed,
    MixedScenario,
    environment_names,
    opponent_names,
    short_environment_names,
)
from fireteam.reports._footage import Footage, Observation
from fireteam.runs._evaluation import Evaluation, Tally
from fireteam.runs._game import Ending, Evaluator, Game, GameFigure
from fireteam.runs._progress import Observer
from fireteam.search._trials import AGENT, OpponentProbe, Probe, Results, Trial, Values, Waiting
from fireteam.search.coevolution._coevolution import Opposition
from fireteam.storage._files import PathLike
from fireteam.trees import Team
from fireteam.trees._playbook import Playbook

_SAMPLED_SIDES: dict[type[Trial], int] = {Probe: TEAM, OpponentProbe: ENEMY}
# Evaluations count their games from 0, and can never reach as far as these.
_FIRST_PRUNING_GAME, FIRST_SEARCH_GAME = 2**61, 2**62


class ArenaEvaluator(Evaluator, ABC, Generic[Mixed]):
    """Building it checks that the scenario can be played, and entering it compiles the engine.

    A seed is the number of a game, and the measures are its arena's `rows`. If the games are
    `measured`, those include measures of how the team played.
    """

    # The colours of the team and of its opponent in a replay.
    colours: tuple[str, str]

    def __init__(
        self,
        scenario: Mixed,
        threads: int | None,
        observer: Observer | None = None,
        *,
        measured: bool = False,
    ) -> None:
        self.scenario, self._crew = scenario, Crew(check_threads(threads))
        self.observer, self.measured = observer or Observer(), measured
        self.environments = scenario.environments()
        self._arenas = [*map(self._arena_for, self.environments)]
        self._rows = self._arenas[0].rows
        self._sensors = [name for name in SENSORS if name in scenario.language.by_name]
        rules = self._arenas[0].rules
        self._sensors += [AGENT] * bool(rules.team.classes or rules.enemy.classes)
        self._columns = np.array([*map([*SENSORS, AGENT].index, self._sensors)], int)

    @abstractmethod
    def _arena_for(self, environment: Mixed) -> Arena: ...

    @abstractmethod
    def _scores(self, measures: Mapping[str, Values]) -> Values: ...

    @abstractmethod
    def _footage(
        self, recording: Recording, team: Team, environment: Mixed, result: Results
    ) -> Footage: ...

    def start(self, trials: Sequence[Trial]) -> Waiting:
        ends = [*accumulate((len(trial.seeds) for trial in trials), initial=0)]
        numbers = np.fromiter(chain(*(trial.seeds for trial in trials)), np.int64, ends[-1])
        sides = [_SAMPLED_SIDES.get(type(trial)) for trial in trials]
        samples = [None if side is None else Sample(side, []) for side in sides]
        started = []
        for index, arena in enumerate(self._arenas):
            (here,) = (numbers % len(self._arenas) == index).nonzero()
            own, spans = numbers[here].tolist(), pairwise(here.searchsorted(ends).tolist())
            series = [
                Series(trial.team, own[first:end], trial.opponent, sample)
                for trial, sample, (first, end) in zip(trials, samples, spans, strict=True)
            ]
            wait = arena.start(series, self.scenario.seed, self._crew, self.observer.steps_ended)
            started.append((here, wait))

        def results() -> list[Results]:
            table = np.empty((len(self._rows), len(numbers)))
            for here, wait in started:
                table[:, here] = np.concatenate([table[:, :0], *wait()], axis=1)
            scores = self._scores(dict(zip(self._rows, table, strict=True)))
            return [
                Results(
                    scores[first:end],
                    dict(zip(self._rows, table[:, first:end], strict=True)),
                    readings=self._readings(sample.tables) if sample else [],
                )
                for sample, (first, end) in zip(samples, pairwise(ends), strict=True)
            ]

        return results

    def __enter__(self) -> Self:
        self.observer.stage_began("compiling", 0, None)
        self._arenas[0].compile()
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def footage(self, team: Team, number: int, result: Results) -> Footage:
        """Play a game again, and record it. `result` is how it is known to end."""
        place, updates = number % len(self._arenas), int(result.measures["updates"][0])
        recording = self._arenas[place].record(team, self.scenario.seed, number, updates)
        return self._footage(recording, team, self.environments[place], result)

    def observe(self, team: Team, place: int, games: int) -> Observation:
        """Watch the first games in one of the environments."""
        step = len(self._arenas)
        numbers = range(place, games * step, step)
        behaviour = self._arenas[place].observe(team, self.scenario.seed, numbers)
        return Observation(behaviour, self.environments[place].map, self.colours)

    def _readings(self, tables: Iterable[Values]) -> list[dict[str, float]]:
        rows = (row for table in tables for row in table[:, self._columns].tolist())
        return [dict(zip(self._sensors, row, strict=True)) for row in rows]


def endings_of(results: Results) -> list[Ending]:
    pairs = zip(results.measures["wins"], results.measures["losses"], strict=True)
    return ["win" if is_won else "loss" if is_lost else "draw" for is_won, is_lost in pairs]


class ArenaGame(Game, ABC):
    """A game that is won, lost or drawn, in the environments of a mix."""

    scenario: MixedScenario
    figure_names = ("fitness", "win_rate", "nodes")
    headline, objective = "win_rate", "wins"
    efforts = ("fought", "moving")
    needs_checks, is_thread_safe, is_drawn, numbers_games = False, True, True, True
    most_games, is_quick = 10**9, True
    # This is in the units of the objective `wins`, and is worth about one win in a hundred.
    pruning_tolerance = 0.02
    # The sets of words that its engine can play.
    word_sets: Collection[str]
    evaluator_kind: Callable[..., ArenaEvaluator[Any]]

    def __init__(self, scenario: MixedScenario, start: Team | None, their_side: Side) -> None:
        super().__init__(
            scenario,
            scenario.language,
            start=start and in_language(start, scenario.language),
            opposition=Opposition(their_side.size, their_side.class_names),
            rules=RULES_VERSION,
        )
        self.classes, self.fresh_games = scenario.team.class_names, 5000
        self._environments = short_environment_names(scenario)

    def open(
        self, threads: int | None, observer: Observer, *, measured: bool = False
    ) -> ArenaEvaluator[Any]:
        return self.evaluator_kind(self.scenario, threads, observer, measured=measured)

    def parse_team(self, text: str, source: str = "team") -> Team:
        return parse_team(text, source)

    def read_playbook(self, path: PathLike) -> Playbook:
        return load_playbook(path)

    def fitted(self, team: Team) -> Team:
        require_type(team, Team, "load_team")
        playable_trees(team, self.scenario.team, self.word_sets)
        return fitted(team, self.scenario.team)

    def in_own_language(self, team: Team) -> Team:
        return in_language(self.fitted(team), self.language)

    def seeds(self, games: Sequence[int]) -> Sequence[int]:
        """Start in any environment. A search's own numbers step evenly, and would miss some."""
        count = len(self._environments)
        first = FIRST_SEARCH_GAME + games[0] * count + Random(games[0]).randrange(count)
        return range(first, first + len(games))

    def spare_seeds(self, purpose: str, games: range) -> Sequence[int]:
        first = _FIRST_PRUNING_GAME if purpose == "pruning" else FIRST_SEARCH_GAME
        return range(first + games.start, first + games.stop)

    def describe_games(self, seeds: range) -> str:
        return self.scenario.describe()

    def state(self) -> dict[str, float]:
        return {}

    def figures(self, team: Team, results: Results) -> dict[str, float]:
        return {
            "fitness": self._reported_fitness(_sums(results), team.nodes),
            "win_rate": float(results.measures["wins"].mean()),
            "nodes": team.nodes,
        }

    def headlines(self, results: Results) -> Values:
        return results.measures["wins"]

    def evaluation(self, team: Team, batches: Iterable[Results]) -> Evaluation:
        """Sum up the games. Each batch must go round the environments, starting with the first."""
        sums, outcomes = Counter[str](), list[int]()
        for results in batches:
            sums.update(_sums(results))
            outcomes += results.measures["wins"].astype(int).tolist()
        names, team = environment_names(self.scenario), self.fitted(team)
        parts = {name: outcomes[first :: len(names)] for first, name in enumerate(names)}
        wins, losses = int(sums["wins"]), int(sums["losses"])
        every_tree = sum(map(len, team.trees_for(self.scenario.team_size)))
        return Evaluation(
            tuple(outcomes),
            wins=wins,
            losses=losses,
            draws=len(outcomes) - wins - losses,
            fitness=self._reported_fitness(sums, team.nodes if team.classes else every_tree),
            updates=int(sums["updates"]),
            environments=tuple(
                Tally(name, len(part), sum(part)) for name, part in parts.items() if len(names) > 1
            ),
        )

    def compared(self, results: Results) -> Iterator[GameFigure]:
        wins, places = results.measures["wins"], self._environments
        yield GameFigure("Win rate", wins, is_share=True)
        for first, place in enumerate(places if len(places) > 1 else ()):
            yield GameFigure(f"Win rate with {place}", wins[first :: len(places)], is_share=True)
        yield GameFigure("Loss rate", results.measures["losses"], is_share=True)
        for name, style in self.styles.items():
            yield GameFigure(style.title, results.measures[name])

    def endings(self, results: Results) -> list[Ending]:
        return endings_of(results)

    def environment_names(self) -> list[str]:
        return self._environments

    def opponents(self, seeds: Sequence[int], results: Results) -> list[str]:
        names = opponent_names(self.scenario)
        return [names[seed % len(names)] for seed in seeds]

    @abstractmethod
    def _reported_fitness(self, sums: Mapping[str, float], nodes: int) -> float:
        """Return the fitness that results show, from the `_sums` of a team's games."""


def _sums(results: Results) -> dict[str, float]:
    sums = {name: float(values.sum()) for name, values in results.measures.items()}
    return sums | {"games": len(results), "score": float(results.scores.sum())}
