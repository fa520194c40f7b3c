"""`check`, which tells a user whether their game is ready to evolve in."""

import math
import time
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from itertools import cycle
from statistics import fmean
from typing import Any

from fireteam._errors import GameFailedError, count
from fireteam.runs._agreement import DisagreementError, SampleTeams, check_agreement
from fireteam.runs._game import Evaluator, Game
from fireteam.runs._kinds import game_for
from fireteam.runs._playing import playing
from fireteam.runs._progress import Observer
from fireteam.runs._scenario import Playable
from fireteam.runs._witness import Witness
from fireteam.search._trials import Asking, Probe, Results, Trial, answered

# No further round of games begins after this time, so that the check takes under a minute.
_SECONDS = 20
_MOST_ROUNDS, _SEEDS_IN_A_ROUND = 12, 4


@dataclass(frozen=True)
class Checkup:
    """What `check` found. `print` says it, with the likeliest cause and cure of each finding.

    Attributes:
        faults: Whatever would make scores wrong, and so stops a search.
        findings: Whatever else is amiss. A search states these, and goes on.
        games: How many were played.
        noise: The standard deviation of one team's scores from seed to seed.
        games_a_minute: How many this machine plays, on all the threads.
        minutes: How long a run with the game's budget would take, with its validation.

    Example:
        >>> from fireteam import check
        >>> from fireteam.own_game import OwnGame
        >>> from fireteam.trees import Language
        >>> language = Language("guard", actions=["fight", "hide"], conditions=["armed"])
        >>> found = check(OwnGame(language, lambda team, seed: 1 / 0, processes=1))
        >>> found.is_fit, found.faults[0][:29]
        (False, 'play raised ZeroDivisionError')
    """

    faults: tuple[str, ...]
    findings: tuple[str, ...]
    games: int = 0
    noise: float | None = None
    games_a_minute: float | None = None
    minutes: float | None = None

    @property
    def is_fit(self) -> bool:
        """Whether a search can trust the game's scores."""
        return not self.faults

    def summary(self) -> dict[str, Any]:
        """Return the result as plain data, as `fireteam check --json` prints it."""
        return {"fit": self.is_fit, **asdict(self)}

    def __str__(self) -> str:
        if self.faults:
            return "\n\n".join(["The game is not fit to evolve in.", *self.faults, *self.findings])
        verdict = "The game is fit to evolve in"
        if self.findings:
            verdict += f", but see {count(len(self.findings), 'finding')}."
        else:
            verdict += (
                f". In {count(self.games, 'game')} it gave no error, and every seed repeated."
            )
        minutes = self.minutes or 0
        wait = (
            f"{minutes:,.0f} minutes" if minutes >= 2 else count(math.ceil(60 * minutes), "second")
        )
        pace = (
            f"One team's score varies by {self.noise:.3g} from seed to seed (standard deviation).\n"
            f"It plays {self.games_a_minute:,.0f} games a minute here, "
            f"so a run's games take about {wait}."
        )
        return "\n\n".join([verdict, *self.findings, pace])


def check(
    scenario: Playable, *, threads: int | None = None, observer: Observer | None = None
) -> Checkup:
    """Try a game out for under a minute, and say whether it is fit to evolve in.

    Args:
        scenario: Any game.
        threads: How many games are played at once; by default, one for each core.
        observer: An `Observer` to tell of progress.

    Returns:
        The faults and other findings, with the game's noise and speed.

    Raises:
        InputError: A setting is wrong, or the game cannot be started.

    Example:
        >>> from fireteam import check
        >>> from fireteam.own_game import OwnGame
        >>> from fireteam.trees import Language, decide
        >>> language = Language("guard", actions=["fight", "hide"], conditions=["armed"])
        >>> def play(team, seed):
        ...     return seed % 3 + (decide(team.trees[0], {"armed": 1}) == ("fight",))
        >>> check(OwnGame(language, play, processes=1)).findings
        ('The sensor armed has always read 1. Either no team has yet done what changes it...',)
    """
    game, observer = game_for(scenario, []).for_checking(), observer or Observer()
    planned = game.search().planned_games + game.validation_games
    witness = Witness(game, keeps_identity=True, is_quiet=True)
    try:
        with playing(game, threads, observer, witness=witness) as evaluator:
            observer.stage_began("checking", 0, None)
            deadline = time.perf_counter() + _SECONDS
            answered(_in_time(check_agreement(game, thorough=True), deadline), evaluator.play)
            rounds, seconds = _survey(game, evaluator, deadline)
            trial, results = rounds[0]
            later = evaluator.play([trial] * min(len(rounds), 2))
        # A new copy of the game has played nothing else.
        with game.open(1, Observer()) as fresh:
            (alone,) = fresh.play([trial._replace(seeds=trial.seeds[:1])])
    except (GameFailedError, DisagreementError) as error:
        text = "\n".join([str(error), *getattr(error, "__notes__", ())])
        # What is amiss in the code may be the cause of the fault.
        return Checkup((text,), tuple(witness.evidence.in_code))

    for again in (*later, alone):
        for first, second, seed in zip(results.scores, again.scores, trial.seeds, strict=False):
            witness.note_repeat(float(first), float(second), seed)
    noise = math.sqrt(fmean(float(results.scores.var(ddof=1)) for _, results in rounds))
    pace = 60 * sum(len(results) for _, results in rounds) / seconds
    return Checkup((), tuple(witness.findings()), witness.games, noise, pace, planned / pace)


def _survey(
    game: Game, evaluator: Evaluator, deadline: float
) -> tuple[list[tuple[Trial, Results]], float]:
    """Play one-action teams beside random ones, and return their results and the time taken."""
    teams, began = SampleTeams(game), time.perf_counter()
    played: list[tuple[Trial, Results]] = []
    plain = cycle(filter(None, map(teams.of, teams.actions())))
    for number in range(_MOST_ROUNDS):
        # A slow game gets only the two seeds that its noise needs.
        first, size = number * _SEEDS_IN_A_ROUND, _SEEDS_IN_A_ROUND if began < deadline else 2
        seeds = game.spare_seeds("check", range(first, first + size))
        trials = [Probe(teams.random(), seeds), Probe(next(plain), seeds)]
        played += zip(trials, evaluator.play(trials), strict=True)
        if time.perf_counter() > deadline:
            break
    return played, time.perf_counter() - began


def _in_time(work: Asking[None], deadline: float) -> Asking[None]:
    """Give the work up once the time has passed, which only a very slow game makes it do."""
    with suppress(StopIteration), closing(work):
        trials = next(work)
        while time.perf_counter() < deadline:
            trials = work.send((yield trials))
