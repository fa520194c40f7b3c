"""Progress on standard error: a live bar on a terminal, and plain lines anywhere else."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

from fireteam.runs._progress import GenerationSummary, Observer, Stage

_SECONDS_BETWEEN_LINES, _SECONDS_TO_A_FORECAST = 5, 4
_LABELS = {
    "compiling": "Starting the engine (the first time, it takes a while to compile)",
    "starting": "Starting the game",
    "checking": "Checking the game",
    "evolving": "Generation 1",
    "pruning": "Trying cuts",
    "tiering": "Looking for a team for each tier",
    "covering": "Looking for plays that cover each other's weaknesses",
    "adapting": "Playing matches",
    "evaluating": "Playing unseen games",
    "waiting": "Waiting for a worker to join the scheduler",
    "studying": "Evolving teams",
    "touring": "Playing the best teams in every environment",
    "sampling": "Playing random teams and their mutants",
    "reporting": "Writing the report",
}


@contextmanager
def progress_display(heading: str, games_after: int = 0) -> Iterator[Observer]:
    """Give an observer that shows nothing, not even the heading, until the input is accepted.

    With the games that follow a search, it says early on what the whole run will take.
    """
    console = Console(stderr=True, force_terminal=sys.stderr.isatty())
    bar = Progress(
        SpinnerColumn(),
        TextColumn("{task.description}"),
        BarColumn(bar_width=None),
        TextColumn("{task.fields[left]}"),
        console=console,
        transient=True,
        disable=not console.is_interactive,
    )
    try:
        yield Display(bar, heading, games_after)
    finally:
        if not bar.disable:
            bar.stop()


class Display(Observer):
    def __init__(self, bar: Progress, heading: str, games_after: int = 0) -> None:
        self._bar, self._games_after, self._owes_time = bar, games_after, False
        self._task = bar.add_task("", left="")
        self._heading = heading
        self._label = ""
        self._total = self._done = self._done_before = 0
        self._began = self._last_line = time.monotonic()

    def stage_began(self, stage: Stage, done: int, total: int | None) -> None:
        is_first = not self._label
        if is_first:
            print(self._heading, file=sys.stderr)
            self._bar.start()
        self._label = "Resuming" if done else _LABELS[stage]
        self._total, self._done, self._done_before = total or 0, done, done
        self._began = self._last_line = time.monotonic()
        self._bar.remove_task(self._task)
        self._task = self._bar.add_task(self._label, total=total, completed=done, left="")
        if self._bar.disable and (is_first or stage in ("waiting", "tiering", "covering")):
            print(self._label, file=sys.stderr)
        self._owes_time = stage == "evolving" and self._games_after > 0 and self._total > done
        if self._owes_time:
            search, after = self._total - done, self._games_after
            plan = f"{search:,} to search, and {after:,} to judge the result and its baseline"
            print(f"Playing up to {search + after:,} games: {plan}", file=sys.stderr)

    def steps_ended(self, steps: int) -> None:
        if not self._total:
            return
        self._done += steps
        # A few games may be played again for their replays, beyond the stage's plan.
        self._total = max(self._total, self._done)
        now = time.monotonic()
        pace = (now - self._began) / (self._done - self._done_before)
        left = f"{timedelta(seconds=round(pace * (self._total - self._done)))} left"
        if self._owes_time and now - self._began >= _SECONDS_TO_A_FORECAST:
            self._owes_time, games = False, self._total - self._done_before + self._games_after
            whole = timedelta(seconds=round(pace * games))
            print(f"At this pace they take about {whole}", file=sys.stderr)
        self._bar.update(self._task, description=self._label, completed=self._done, left=left)
        if self._bar.disable and now - self._last_line >= _SECONDS_BETWEEN_LINES:
            self._last_line = now
            print(f"{self._label}; {self._done / self._total:.0%} done, {left}", file=sys.stderr)

    def generation_ended(self, summary: GenerationSummary) -> None:
        figures = f"best score {summary.best_score:.4g}"
        if summary.best_win_rate is not None:
            figures = f"fitness {summary.best_fitness:.2f}, best wins {summary.best_win_rate:.0%}"
        self._label = f"Generation {summary.generation}: {figures}"
