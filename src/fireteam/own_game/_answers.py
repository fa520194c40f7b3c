"""Checking the scores and measures that a user's game gives."""

import math
from collections.abc import Mapping, Sequence
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from fireteam._errors import GameFailedError, InputError, count, quote
from fireteam.runs._game import FIGURE_NAMES
from fireteam.runs._replay_traces import (
    Mark,
    Place,
    Ranked,
    Replayed,
    ReplayTrace,
    most_entries,
    ranked,
)
from fireteam.search._trials import (
    AGENT,
    TRACE_LIMIT,
    OpponentProbe,
    Probe,
    Results,
    Traced,
    TracedDecision,
    Trial,
)
from fireteam.trees import Operation, Team
from fireteam.trees._listening import TIME, Heard, decisions_of, listening, numbers_in
from fireteam.trees._tracing import Tracer, traced

# Squares and sums of such numbers stay finite.
_LARGEST = 1e100
_MOST_MEASURES = 100


class Game(NamedTuple):
    """Only a game of two teams has an opponent. `kind` is the class of the game's trial."""

    team: Team
    seed: int
    opponent: Team | None = None
    kind: type[Trial] = Trial

    def error(self, cause: str) -> "PlayError":
        return PlayError(cause, self.team, self.seed, self.opponent)


class Call:
    """The `arguments` of `play` for one game. The team that the trial asks about is listening."""

    def __init__(self, game: Game) -> None:
        self._trace = TRACE_LIMIT if game.kind is Traced else None
        self._listener = self._tracer = None
        team, seed, opponent, kind = game
        if issubclass(kind, Replayed):
            self._tracer = Tracer(most_entries(team.language))
            team = traced(team, self._tracer)
            opponent = opponent and traced(opponent, self._tracer, "opponent")
        elif kind in (Probe, Traced):
            team = self._listener = listening(team, self._trace)
        elif kind is OpponentProbe and opponent:
            opponent = self._listener = listening(opponent)
        self.team = team
        self.arguments = (team, opponent, seed) if opponent else (team, seed)

    def completed(self, answer: "Answer") -> "Answer":
        """Add the decisions that were made in the game."""
        if self._tracer:
            return answer._replace(trace=_replay_trace(self._tracer, self.team))
        heard = decisions_of(self._listener, self._trace) if self._listener else []
        return Answer(answer.score, answer.measures, heard)


def _replay_trace(tracer: Tracer, team: Team) -> ReplayTrace:
    names = [node.name for node in team.language.nodes if node.operation is Operation.SENSE]
    sections: dict[str, list[tuple[int, Any]]] = {"trace": [], "places": [], "marks": []}
    for _, section, order, given, content in tracer.kept:
        time = numbers_in({TIME: given}, [TIME]).get(TIME)
        if section == "trace":
            agent, branch, sensors, tree = content
            entry: Any = TracedDecision(agent, branch, numbers_in(sensors, names), time, tree)
        else:
            entry = (Place if section == "places" else Mark)._make((*content, time))
        sections[section].append((order, entry))
    return ReplayTrace.of([*sections.values()], "first" if tracer.is_cut else "all")


Games = Sequence[Game]


class PlayError(GameFailedError):
    """A game failed, ran past its time limit, or gave something that is no score.

    Args:
        cause: What went wrong, in words that follow "play".
        team: The team that was playing.
        seed: The game's seed. `play(error.team, error.seed)` repeats the fault.
        opponent: In a game of two teams, the other one.

    Example:
        >>> from fireteam.own_game import OwnGame, PlayError
        >>> from fireteam.trees import Language, Team
        >>> language = Language("guard", actions=["hide"], conditions=["armed"])
        >>> team = Team.parse("def every_agent(): return hide", language)
        >>> try:
        ...     OwnGame(language, lambda team, seed: 1 / (seed - 7), processes=1).evaluate(team)
        ... except PlayError as error:
        ...     print(error.seed)
        7
    """

    team: Team
    seed: int
    opponent: Team | None

    def __init__(self, cause: str, team: Team, seed: int, opponent: Team | None = None) -> None:
        super().__init__(cause, team, seed, opponent)
        self.team, self.seed, self.opponent = team, seed, opponent

    def __str__(self) -> str:
        return f"play {self.args[0]}, {self._circumstances()}"

    def _circumstances(self) -> str:
        against = f"\nand this opponent:\n\n{self.opponent}" if self.opponent else ""
        return f"with the seed {self.seed} and this team:\n\n{self.team}{against}"


class BatchError(PlayError):
    """A call for several games gave no answer. The team and seed are those of the first."""

    def __init__(self, cause: str, games: Games) -> None:
        team, seed, opponent, _ = games[0]
        began = f"{cause}, in a batch of {len(games):,} games that began"
        super().__init__(began, team, seed, opponent)
        self.games, self._cause = games, cause

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._cause, self.games)

    def __str__(self) -> str:
        return f"play {self.args[0]} {self._circumstances()}"


def failure(cause: str, games: Games) -> PlayError:
    """Return the error for one call of `play`, which was for these games."""
    return games[0].error(cause) if len(games) == 1 else BatchError(cause, games)


class Answer(NamedTuple):
    """What one game gave."""

    score: float
    measures: dict[str, float]
    decisions: Sequence[Heard] = ()
    trace: ReplayTrace | None = None


def completed(calls: Sequence[Call], answers: Sequence[Answer], games: Games) -> list[Answer]:
    """Add each game's decisions. That is slow, so it is skipped where no replay can need them."""
    rivals = [at for at, game in enumerate(games) if game.kind is Ranked]
    chosen = ranked(rivals, [answers[at].score for at in rivals]).values() if rivals else ()
    skipped = {*rivals} - {*chosen}
    return [it if at in skipped else calls[at].completed(it) for at, it in enumerate(answers)]


def games_of(trials: Sequence[Trial], agents: int, opponent: Team | None = None) -> Games:
    """List the trials' games. The `opponent` plays unless a trial brings its own."""

    def whole(team: Team) -> Team:
        classes = team.classes if len(team.classes) == agents else ()
        return Team(team.language, team.trees_for(agents), team.source, classes=classes)

    games = []
    for trial in trials:
        ours, rival = whole(trial.team), trial.opponent or opponent
        theirs = rival and whole(rival)
        games += [Game(ours, seed, theirs, type(trial)) for seed in trial.seeds]
    return games


def results_of(trials: Sequence[Trial], answers: Sequence[Answer]) -> list[Results]:
    """Return the answers to `games_of(trials)`, trial by trial."""
    rest, found = iter(answers), []
    for trial in trials:
        own = list(islice(rest, len(trial.seeds)))
        names = sorted({name for answer in own for name in answer.measures})
        measures = {n: np.array([each.measures.get(n, np.nan) for each in own]) for n in names}
        scores = np.array([answer.score for answer in own])
        if isinstance(trial, Traced):
            found.append(Results(scores, measures, traces=[*map(_trace_of, own)]))
        else:
            readings = [
                heard.readings | {AGENT: heard.tree} if trial.team.classes else heard.readings
                for answer in own
                for heard in answer.decisions
            ]
            found.append(Results(scores, measures, readings=readings))
    return found


def _trace_of(answer: Answer) -> Sequence[TracedDecision]:
    return answer.trace or [
        TracedDecision(
            it.agent, it.branch, it.readings, it.time, None if it.tree == it.agent else it.tree
        )
        for it in sorted(answer.decisions)
    ]


def checked_answer(given: object, game: Game) -> Answer:
    """Check one game's answer, which is a score or a pair of a score and its measures."""
    score, measures = _split(given)
    if (number := _number(score)) is None:
        raise game.error(f"returned {_shown(score)}, not a number within ±{_LARGEST:g}")
    if len(measures) > _MOST_MEASURES:
        raise game.error(f"returned more than {_MOST_MEASURES} measures")
    checked = {}
    for name, value in measures.items():
        if not (isinstance(name, str) and name.isprintable()) or name in ("", *FIGURE_NAMES):
            cause = f"named a measure {_shown(name)}; use any line of text but 'score' or 'nodes'"
            raise game.error(cause)
        if (measure := _number(value)) is not None:
            checked[name] = measure
        # None and NaN both say that this game has no such figure.
        elif value is not None and not _is_nan(value):
            cause = f"gave {_shown(value)} for {quote(name)}, not a number within ±{_LARGEST:g}"
            raise game.error(cause)
    return Answer(number, checked)


def checked_answers(given: object, games: Games) -> list[Answer]:
    """Check a batch's answer, which is its scores or a pair of them and each measure's values."""
    scores, measures = _split(given)
    columns = {
        name: _column(its, f"values of {_shown(name)}", games) for name, its in measures.items()
    }
    return [
        checked_answer((score, {name: its[index] for name, its in columns.items()}), games[index])
        for index, score in enumerate(_column(scores, "scores", games))
    ]


def _split(given: object) -> tuple[Any, Mapping[Any, Any]]:
    match given:
        case [first, Mapping() as measures]:
            return first, measures
    return given, {}


def _column(values: Any, what: str, games: Games) -> list[Any]:
    """This takes lists, and the arrays of NumPy, JAX and PyTorch."""
    column = _plain(values)
    if not isinstance(column, Sequence) or len(column) != len(games):
        found = f"{len(column):,}" if isinstance(column, Sequence) else _shown(values)
        raise InputError(
            f"a batch of {count(len(games), 'game')} needs as many {what}, not {found}"
        )
    return list(column)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _is_nan(value: Any) -> bool:
    return isinstance(plain := _plain(value), float) and math.isnan(plain)


def _number(value: Any) -> float | None:
    plain = _plain(value)
    is_number: bool = isinstance(plain, Real)
    return float(plain) if is_number and abs(plain) <= _LARGEST else None


def _shown(value: object) -> str:
    if isinstance(value, int) and abs(value) > _LARGEST:
        return "a huge integer"
    try:
        return quote(value)
    except Exception:
        # Python refuses to write out an integer of thousands of digits, wherever it is held.
        return f"a {type(value).__name__}"
