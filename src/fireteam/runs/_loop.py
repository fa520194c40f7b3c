"""The run loop: a search to its end, a checkpoint after each generation, and a validation."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Any

from fireteam.runs._agreement import check_agreement, check_traces
from fireteam.runs._checkpoint import Checkpoint
from fireteam.runs._cross_table import cross_table
from fireteam.runs._finished import Conclusion, Run, stored_summary
from fireteam.runs._game import Game
from fireteam.runs._identity import Edit
from fireteam.runs._playing import playing
from fireteam.runs._progress import GenerationSummary, Observer, Row
from fireteam.runs._replay_traces import files_of, with_ranked_games
from fireteam.runs._run_folder import RunWriter
from fireteam.runs._stops import Stop, Stops, StopSearch
from fireteam.runs._stored_identity import forget_fault, had_failed, keeping_faults
from fireteam.runs._witness import Witness
from fireteam.search._search import Generation, Search, Winner
from fireteam.search._trials import (
    Ahead,
    Asking,
    Later,
    Played,
    Results,
    Traced,
    Trial,
    answered,
    relayed,
)
from fireteam.search.coevolution._coevolution import Coevolution
from fireteam.storage._folder import Folder
from fireteam.storage._versions import current
from fireteam.trees import Team
from fireteam.trees._team import for_agents

# It is given the search, the run so far and the search's final state. It asks for games by their
# own seeds.
LastStage = Callable[[Any, Run, Generation], Asking[Conclusion]]
# It is given the search, its choice and its final state, and asks likewise. It returns the team.
PlayOff = Callable[[Any, Team, Generation], Asking[Team]]

_GENERATIONS_TO_A_FINDING = 3
_EDITED = (
    "%s: the game has changed since this run was stored: %s. The run goes on with its teams, and "
    "without their old scores, which are kept in %s."
)


class RunLoop:
    """One run of a game. Making it refuses a search or a folder that cannot be used.

    `make_search` takes the place of the scenario's own search. A `last_stage` follows the
    validation and, like that, is played again when a run is resumed. A `play_off` has the last word
    on the run's team, and is played once.
    """

    def __init__(
        self,
        game: Game,
        folder: Folder | None,
        resume: bool,
        observer: Observer,
        make_search: Callable[..., Search] | None = None,
        last_stage: LastStage | None = None,
        play_off: PlayOff | None = None,
    ) -> None:
        self._game, self._observer, self._last_stage = game, observer, last_stage
        self._make_search, self._play_off = partial(game.search, make_search), play_off
        self._search = self._make_search()
        if isinstance(self._search, Coevolution):
            self._last_stage = partial(cross_table, game, observer)
        self._writer = RunWriter(folder, game, self._search, resume) if folder else None
        self._folder, self.witness = folder, Witness(game, keeps_identity=True)

    def played(self, threads: int | None, scheduler: str | None, *, measured: bool = False) -> Run:
        game, observer, witness = self._game, self._observer, self.witness
        opened = playing(game, threads, observer, scheduler, measured=measured, witness=witness)
        with keeping_faults(self._folder), opened as evaluator:

            def play(trials: Sequence[Trial]) -> Sequence[Results]:
                wait = evaluator.start(trials)
                return Later(wait) if isinstance(trials, Ahead) else wait()

            return answered(self.work(keeps_traces=True), play)

    def work(self, *, keeps_traces: bool = False) -> Asking[Run]:
        """Ask for every game of the run. The witness must see them."""
        game, observer, writer = self._game, self._observer, self._writer
        with writer.claim() if writer else nullcontext() as stored:
            checkpoint = (yield from self._checked(stored)) if game.needs_checks else stored
            if checkpoint:
                game.resume(checkpoint.history)
            done = checkpoint.generation.games_played if checkpoint else 0
            observer.stage_began("evolving", done, self._search.planned_games)
            stop = None
            if not checkpoint or checkpoint.games_at_end is None:
                checkpoint, stop = yield from self._searched(checkpoint, stored)
            # A run that is made longer drops its ending, so no game of that serves as a probe.
            self.witness.keeps_probes = False
            if stop:
                checkpoint = yield from self._finished(checkpoint, stop)
            run = yield from self._judged(checkpoint, keeps_traces and bool(writer))
            if writer:
                writer.save_files(self._with_evidence(checkpoint), run._conclusion.files)
                forget_fault(writer.folder)
                writer.folder.save_result(current(game.rules).model_dump() | stored_summary(run))
        return run

    def _checked(self, stored: Checkpoint | None) -> Asking[Checkpoint | None]:
        """Return the checkpoint, unless the game has been edited. Only its teams go on then."""
        self._observer.stage_began("checking", 0, None)
        evidence = stored.evidence if stored else None
        cause = yield from self.witness.take_up(evidence, had_failed(self._folder))
        yield from check_agreement(self._game)
        if not (cause and stored and self._writer):
            return stored
        edits = self.witness.evidence.edits
        edits.append(Edit(cause=cause, generations=len(stored.history), games=stored.games_played))
        kept = self._writer.set_aside(stored, len(edits))
        logging.getLogger("fireteam").warning(_EDITED, kept.parent, cause, kept.name)
        survivors = self._search.survivors(stored.final or stored.generation)
        self._search = self._make_search(inherited=[stored.best, *survivors])
        return None

    def _searched(
        self, checkpoint: Checkpoint | None, stored: Checkpoint | None
    ) -> Asking[tuple[Checkpoint, Stop]]:
        """Go on until there is a reason to stop. `stored` is what the folder held."""
        last_best = str(stored.best) if stored else ""
        game, search = self._game, self._search
        stops = Stops(game, search)
        stop = checkpoint and (checkpoint.stopped_by or stops.reason(checkpoint.generation))
        while not (checkpoint and stop):
            step = search.step(checkpoint.generation if checkpoint else None)
            generation, played = yield from relayed(step, game.seeds, game.note)
            row = _row(game, generation, played)
            generation, has_reached = yield from stops.confirm(generation, row)
            checkpoint = Checkpoint(
                generation,
                (
                    *(checkpoint.history if checkpoint else ()),
                    {**row, "games_played": generation.games_played},
                ),
                best=search.leader(generation),
                previous_best=str(checkpoint.best) if checkpoint else last_best,
                stopped_by="score" if has_reached else None,
            )
            self._save(checkpoint)
            try:
                leader = for_agents(checkpoint.best, game.scenario.team_size)
                self._observer.generation_ended(_summary(game, checkpoint.history[-1], leader))
                stop = checkpoint.stopped_by or stops.reason(generation)
            except StopSearch:
                stop = checkpoint.stopped_by or "callback"
        return checkpoint, stop

    def _finished(self, checkpoint: Checkpoint, stop: Stop) -> Asking[Checkpoint]:
        """Choose the final team."""
        game, search = self._game, self._search
        winner = Winner(checkpoint.best, checkpoint.generation.games_played)
        if stop != "score" or search.always_finishes:
            finish = search.finish(checkpoint.generation)
            winner, _ = yield from relayed(finish, game.seeds, game.note)
        if self._play_off and stop != "score":
            final = winner.generation or checkpoint.generation
            winner = winner._replace(team=(yield from self._play_off(search, winner.team, final)))
        checkpoint = replace(
            checkpoint,
            best=checkpoint.best if stop == "score" else winner.team,
            previous_best=str(checkpoint.best),
            games_at_end=winner.games_played,
            stopped_by=stop,
            final=winner.generation,
            baseline=winner.baseline or search.baseline(checkpoint.generation),
        )
        self._save(checkpoint)
        return checkpoint

    def _judged(self, checkpoint: Checkpoint, keeps_traces: bool) -> Asking[Run]:
        game, size = self._game, self._game.scenario.team_size
        is_judged = self._search.is_judged_by_baseline
        seeds = range(game.judging_games if is_judged else game.validation_games)
        team = for_agents(checkpoint.best, size)
        obvious = checkpoint.baseline if is_judged else None
        baseline = obvious and for_agents(obvious, size)
        plays_baseline = baseline not in (None, team)
        self._observer.stage_began("evaluating", 0, len(seeds) * (1 + plays_baseline))
        began = time.perf_counter()
        # The trace of the first game shows that the runtime plays this very team as Python does.
        parts = [Traced(team, seeds[:1]), Trial(team, seeds[1:])]
        trials = [it for it in parts if it.seeds] if game.needs_checks else [Trial(team, seeds)]
        if keeps_traces and not game.is_drawn:
            is_noisy = self.witness.evidence.identity.is_noisy
            batch, kept = yield from with_ranked_games(team, seeds, is_noisy=is_noisy)
        else:
            batch, kept = (yield trials), {}
        check_traces(team, batch[0], size)
        validation = replace(game.evaluation(team, batch), seconds=time.perf_counter() - began)
        control = validation
        if baseline and plays_baseline:
            control = game.evaluation(baseline, (yield [Trial(baseline, seeds)]))
        run = Run(
            game.scenario,
            team,
            validation,
            checkpoint.games_played,
            tuple(_summary(game, row) for row in checkpoint.history),
            checkpoint.stopped_by or "limit",
            baseline=baseline,
            gain=validation - control if baseline else None,
        )
        conclusion, final = Conclusion(), checkpoint.final or checkpoint.generation
        if self._last_stage:
            conclusion = yield from self._last_stage(self._search, run, final)
        yield from self.witness.look_for_an_edit()
        conclusion = conclusion._replace(files={**conclusion.files, **files_of(team, kept)})
        self.witness.tell_findings()
        findings, evidence = tuple(self.witness.findings()), self.witness.evidence
        return replace(run, findings=findings, _conclusion=conclusion, _evidence=evidence)

    def _save(self, checkpoint: Checkpoint) -> None:
        # The first teams have one action each, and may make a sound game look dead.
        if checkpoint.generation.number >= _GENERATIONS_TO_A_FINDING:
            self.witness.tell_findings()
        if self._writer:
            self._writer.save(self._with_evidence(checkpoint))
            forget_fault(self._writer.folder)

    def _with_evidence(self, checkpoint: Checkpoint) -> Checkpoint:
        evidence = self.witness.evidence if self._game.needs_checks else None
        return replace(checkpoint, evidence=evidence)


def _row(game: Game, generation: Generation, played: Played) -> Row:
    figures = {key: game.figures(team, Results.joined(its)) for key, (team, its) in played.items()}
    columns: dict[str, list[float]] = defaultdict(list)
    for of_team in figures.values():
        for name, value in of_team.items():
            columns[name].append(value)
    row: dict[str, float] = {
        "generation": generation.number,
        "games_played": generation.games_played,
    }
    for name, values in columns.items():
        if name in (best := figures[id(generation.best)]):
            row[f"best_{name}"] = best[name]
        row[f"mean_{name}"] = fmean(values)
    return row | game.state()


def _summary(game: Game, row: Row, leader: Team | None = None) -> GenerationSummary:
    fields: dict[str, Any] = {"best_measures": {}, "mean_measures": {}, "team": leader}
    for column, value in row.items():
        which, _, name = column.partition("_")
        if which in ("best", "mean") and name not in game.figure_names:
            fields[f"{which}_measures"][name] = value
        else:
            fields[column] = value
    fields |= {f"{which}_score": row[f"{which}_{game.headline}"] for which in ("best", "mean")}
    return GenerationSummary(**fields)
