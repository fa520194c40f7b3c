"""Watching the games that a verb plays anyway, for the game's identity and for signs of faults."""

import logging
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from fireteam._errors import InputError
from fireteam.runs._evidence import NOT_REPEATABLE, Evidence, findings_of, suspicions
from fireteam.runs._game import Game
from fireteam.runs._identity import (
    MOST_PROBES,
    Identity,
    ProbeGame,
    changed_files,
    figures_of,
    find_edit,
    rank_of,
    replay_probes,
)
from fireteam.search._trials import Asking, Results, Trial

_SECONDS_BETWEEN_LOOKS = 10

# It takes the results of a batch with its repeats, and gives those of the batch alone.
_Seeing = Callable[[Sequence[Results]], Asking[Sequence[Results]]]


class Witness:
    """It sees each batch of a game, and adds a few repeats to them."""

    def __init__(self, game: Game, *, keeps_identity: bool = False, is_quiet: bool = False) -> None:
        self._game, self._keeps_identity = game, keeps_identity and game.needs_checks
        self.games, self._next_repeat = 0, 1
        self._told: set[str] = set()
        self._is_quiet = is_quiet
        self.evidence = Evidence()
        if self._keeps_identity:
            code, data = dict(game.code()), dict(game.data())
            self.evidence.identity = Identity(rules=str(game.rules), code=code, data=data)
            self.evidence.in_code = game.findings_in_code()
            self.tell_findings()
        self._files_seen: dict[str, str] = {}
        self._last_look = time.monotonic()
        self.keeps_probes = True

    def with_repeats(self, trials: Sequence[Trial]) -> tuple[list[Trial], _Seeing]:
        """Add repeats of the games 1, 2, 4, 8 and so on, and give what must see the results.

        That costs little and reaches late teams too. A repeat comes at the end of its batch, so
        another copy of the game plays it, or one that has played other games since.
        """
        chosen = [] if self.evidence.not_repeatable else [*self._to_repeat(trials)]
        repeats = [
            Trial(trials[at].team, [trials[at].seeds[n]], trials[at].opponent) for at, n in chosen
        ]

        def seeing(batch: Sequence[Results]) -> Asking[Sequence[Results]]:
            for (place, game), again in zip(chosen, batch[len(trials) :], strict=True):
                scores = float(batch[place].scores[game]), float(again.scores[0])
                self.note_repeat(*scores, trials[place].seeds[game])
            if time.monotonic() - self._last_look >= _SECONDS_BETWEEN_LOOKS:
                yield from self.look_for_an_edit(is_last=False)
            self.see(trials, batch[: len(trials)])
            return batch[: len(trials)]

        return [*trials, *repeats], seeing

    def see(self, trials: Sequence[Trial], batch: Sequence[Results]) -> None:
        evidence = self.evidence
        for results in batch:
            for sentence in results.notes:
                self._tell(sentence)
            evidence.notes = dict(Counter(evidence.notes) + Counter(results.notes))
        if self._keeps_identity:
            evidence.identity.keep([*self._probes(trials, batch)] if self.keeps_probes else [])
            self._note_what_matters(trials, batch)
            self._note_readings(batch)

    def note_repeat(self, first: float, second: float, seed: int) -> None:
        if first != second and not self.evidence.not_repeatable:
            self.evidence.not_repeatable = NOT_REPEATABLE.format(first, second, seed)
            self.evidence.identity.is_noisy = True
            self._tell(self.evidence.not_repeatable)

    def take_up(self, stored: Evidence | None, had_failed: bool) -> Asking[str | None]:
        """Go on from stored evidence or, if the game has been edited since, say how."""
        if not (stored and self._keeps_identity):
            return None
        fresh = self.evidence.model_copy(deep=True)
        cause = yield from find_edit(self._game, stored.identity, fresh.identity, had_failed)
        self.evidence = fresh if cause else stored.model_copy(deep=True)
        self.evidence.edits, identity = [*stored.edits], self.evidence.identity
        identity.code, identity.data = fresh.identity.code, fresh.identity.data
        self.evidence.in_code = fresh.in_code
        return cause

    def look_for_an_edit(self, *, is_last: bool = True) -> Asking[None]:
        """Stop if the game has read an edited file, and so become another game in mid-run.

        The last look tries every edit again, since a copy may have been restarted after it.
        """
        if not self._keeps_identity:
            return
        identity, files = self.evidence.identity, {**self._game.code(), **self._game.data()}
        stored, self._last_look = identity.code | identity.data, time.monotonic()
        seen = stored if is_last else {it: self._files_seen.get(it, stored[it]) for it in stored}
        self._files_seen = files
        if changed := changed_files(seen, files):
            if (yield from replay_probes(self._game, identity))[0]:
                raise InputError(
                    f"the game was edited while it was being played: {changed} has changed. "
                    "Resume to go on with the edited game."
                )
            # A file that those games changed is the game's own, such as a log.
            for name, _ in self._game.data().items() - files.items():
                identity.data.pop(name, None)

    def findings(self) -> list[str]:
        return findings_of(self.evidence, self._game.language)

    def tell_findings(self) -> None:
        for finding in suspicions(self.evidence, self._game.language):
            self._tell(finding)

    def _tell(self, sentence: str) -> None:
        if not (self._is_quiet or sentence in self._told):
            self._told.add(sentence)
            logging.getLogger("fireteam").warning("%s", sentence)

    def _to_repeat(self, trials: Sequence[Trial]) -> Iterator[tuple[int, int]]:
        """Yield the index of a trial, and of a game in it, for each game to repeat."""
        for place, (_, seeds, _) in enumerate(trials):
            while self._next_repeat <= self.games + len(seeds):
                yield place, self._next_repeat - self.games - 1
                self._next_repeat *= 2
            self.games += len(seeds)

    def _probes(self, trials: Sequence[Trial], batch: Sequence[Results]) -> Iterator[ProbeGame]:
        kept = self.evidence.identity.probes
        last = kept[-1].key[0] if len(kept) == MOST_PROBES else 2**32
        for (team, seeds, opponent), results in zip(trials, batch, strict=True):
            text = str(team)
            for game, seed in enumerate(seeds):
                if rank_of(text, seed) <= last:
                    rival, figures = str(opponent) if opponent else None, figures_of(results, game)
                    yield ProbeGame(team=text, opponent=rival, seed=seed, figures=figures)

    def _note_what_matters(self, trials: Sequence[Trial], batch: Sequence[Results]) -> None:
        """Compare the games that differ only in their seed, and those that differ only in team."""
        matters = self.evidence.matters
        if matters.get("seed") and matters.get("team"):
            return
        groups: dict[tuple[str, object], dict[object, object]] = defaultdict(dict)
        for (team, seeds, opponent), results in zip(trials, batch, strict=True):
            for game, seed in enumerate(seeds):
                result = (*figures_of(results, game).items(),)
                groups["seed", (team, opponent)][seed] = result
                groups["team", (seed, opponent)][team] = result
        for (name, _), group in groups.items():
            if len(group) > 1:
                matters[name] = matters.get(name, False) or len({*group.values()}) > 1

    def _note_readings(self, batch: Sequence[Results]) -> None:
        traced = (each.readings for results in batch for trace in results.traces for each in trace)
        for readings in (*traced, *(each for results in batch for each in results.readings)):
            sensors = self.evidence.sensors = self.evidence.sensors or {}
            for name, value in readings.items():
                if sensors.setdefault(name, value) != value:
                    sensors[name] = None
