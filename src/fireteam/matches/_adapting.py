"""Many seeded matches between two commanders, on all cores."""

import queue
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack

from fireteam._errors import require_type
from fireteam._flags import RED, FlagEnvironment, FlagGame
from fireteam._threads import check_threads
from fireteam.matches._adaptation import Adaptation
from fireteam.matches._commander_kinds import commanders_for
from fireteam.matches._decisions import Decision
from fireteam.matches._evidence import control_scenario
from fireteam.matches._folder import add_controls, claim_matches, save_match, scenario_as_edited
from fireteam.matches._games import GAMES
from fireteam.matches._matches import CONTROLS, FROZEN, RANDOM, Match, controls_of, play_match
from fireteam.matches._scenario import MatchScenario, MatchSettings
from fireteam.runs._progress import Observer
from fireteam.storage._files import PathLike
from fireteam.storage._folder import MATCHES, Folder, folder_for

# The random control takes the seeds of the run that is this much later, on the same side. No
# scenario reaches that run, so even `random` gets a control that is not a copy of itself.
_CONTROL_OFFSET = 1_000_000


def adapt(
    scenario: MatchSettings | None = None,
    *,
    out: PathLike | None = None,
    resume: bool = False,
    control: bool | None = None,
    threads: int | None = None,
    observer: Observer | None = None,
) -> Adaptation:
    """Play matches of capture the flag, in which a learner adapts its team's roles.

    Args:
        scenario: A `MatchScenario` or an `OpenArenaScenario`. The default is the arena's.
        out: A new or empty folder, in which each run is saved as it ends, and then a report.
        resume: Go on with the runs in `out`. The scenario may then be left out. If it is given,
            only the number of runs may differ.
        control: Play each run again with `random` in our commander's place and, if that is a
            learner, once more with its start, frozen. A learner then takes three times as long.
            By default, matches in the arena get controls, those in OpenArena do not, and resumed
            ones go on as they began. With `resume`, True adds them to runs that lack them.
        threads: How many runs are played at once. It does not change the result.
        observer: Is told of the progress.

    Returns:
        The runs, and what they show together.

    Raises:
        InputError: The scenario cannot be played, or the folder cannot be used.
        OSError: OpenArena's server is not installed.

    Example:
        >>> import fireteam
        >>> scenario = fireteam.MatchScenario(learner="bayes", runs=2, captures=5)
        >>> [(run.side, len(run.scorers)) for run in fireteam.adapt(scenario).runs]
        [('red', 5), ('blue', 5)]
    """
    folder = folder_for(out, MATCHES, resume)
    if resume and folder and scenario is None:
        scenario = scenario_as_edited(folder)
    scenario = scenario or MatchScenario()
    if not isinstance(scenario, MatchSettings):
        require_type(scenario, MatchScenario, "MatchScenario.load")
    threads, observer = check_threads(threads), observer or Observer()
    # A bad map, name or file is refused before anything is shown or written.
    ours, _ = commanders_for(scenario, 0)
    environment = GAMES[scenario.game].environment(scenario)
    with ExitStack() as stack:
        ended = stack.enter_context(claim_matches(folder, scenario, resume)) if folder else {}
        if isinstance(scenario, MatchScenario):
            observer.stage_began("compiling", 0, None)
        environment.prepare()
        controls = [RANDOM] if ours.frozen() is ours else [*CONTROLS]
        if control is None and ended:
            played = {name for match in ended.values() for name in controls_of(match)}
            controls = [name for name in controls if name in played]
        elif not (isinstance(scenario, MatchScenario) if control is None else control):
            controls = []
        series = _Series(scenario, environment, folder, controls)
        result = Adaptation(scenario, series.play(ended, threads, observer))
        if folder:
            folder.save_result(result.summary())
    return result


def play_run(
    game: FlagGame,
    scenario: MatchSettings,
    run: int,
    *,
    captures: int,
    on_capture: Callable[[Match], None] = lambda _: None,
    keep_decisions: bool = False,
    is_frozen: bool = False,
) -> tuple[Match, list[Decision]]:
    """Play a run up to its capture number `captures`. Runs count from 0, and alternate sides."""
    side = run % 2
    ours, theirs = commanders_for(scenario, run)
    commanders = [ours.frozen() if is_frozen else ours, theirs][:: 1 if side == RED else -1]
    decisions: list[Decision] = []

    def note_order(seconds: float, whose: int, cause: str) -> None:
        commander = commanders[whose]
        if keep_decisions and (split := commander.split(scenario.team_size)):
            state, with_carrier = commander.state, commander.split(scenario.team_size - 1)
            decisions.append(Decision(seconds, whose == side, cause, state, split, with_carrier))

    match = play_match(
        game,
        commanders,
        side,
        captures=captures,
        time_limit=scenario.time_limit,
        on_order=note_order,
        on_capture=on_capture,
    )
    return match, decisions


class _Series:
    """Worker threads play the runs, and the calling thread alone talks to the observer."""

    def __init__(
        self,
        scenario: MatchSettings,
        environment: FlagEnvironment,
        folder: Folder | None,
        controls: Sequence[str],
    ) -> None:
        self._scenario, self._environment, self._folder = scenario, environment, folder
        self._controls = controls
        self._progress: queue.SimpleQueue[int] = queue.SimpleQueue()
        self._stopping = threading.Event()

    def play(
        self, ended: Mapping[int, Match], threads: int, observer: Observer
    ) -> tuple[Match, ...]:
        numbers, matches = range(self._scenario.runs), dict(ended)
        left = {run: self._matches_left(ended.get(run)) for run in numbers}
        total, captures = len(numbers) * self._matches_left(None), self._scenario.captures
        observer.stage_began("adapting", (total - sum(left.values())) * captures, total * captures)
        pool = ThreadPoolExecutor(threads)
        try:
            playing = {
                run: pool.submit(self._complete, run, ended.get(run))
                for run in numbers
                if left[run]
            }
            for run, match in playing.items():
                while not wait([match], timeout=0.1).done:
                    self._report(observer)
                matches[run] = match.result()
                self._report(observer)
        finally:
            self._stopping.set()
            pool.shutdown(cancel_futures=True)
        return tuple(matches[run] for run in numbers)

    def _matches_left(self, ended: Match | None) -> int:
        return (not ended) + len(self._lacking(ended))

    def _lacking(self, ended: Match | None) -> list[str]:
        return [name for name in self._controls if not (ended and getattr(ended, name))]

    def _report(self, observer: Observer) -> None:
        if captures := sum(self._progress.get() for _ in range(self._progress.qsize())):
            observer.steps_ended(captures)

    def _complete(self, run: int, ended: Match | None) -> Match:
        """Play and save whatever a run lacks: itself, its controls, or both."""
        match, decisions = (ended, []) if ended else self._play(run)
        for name in self._lacking(ended):
            setattr(match, name, self._play(run, name)[0])
        if self._folder and not ended:
            save_match(self._folder, run + 1, match, decisions)
        elif self._folder:
            add_controls(self._folder, run + 1, match)
        return match

    def _play(self, run: int, control: str | None = None) -> tuple[Match, list[Decision]]:
        scenario = control_scenario(self._scenario) if control == RANDOM else self._scenario
        with self._environment.match(scenario.seed, run, self._stopping) as game:
            match, decisions = play_run(
                game,
                scenario,
                run + _CONTROL_OFFSET * (control == RANDOM),
                captures=scenario.captures,
                on_capture=lambda _: self._progress.put(1),
                keep_decisions=bool(self._folder) and not control,
                is_frozen=control == FROZEN,
            )
        self._progress.put(scenario.captures - len(match.scorers))
        return match, decisions
