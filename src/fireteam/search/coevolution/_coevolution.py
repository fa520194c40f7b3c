"""Competitive co-evolution: each side's search plays against the other's hall of fame."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from random import Random
from statistics import fmean, pstdev
from typing import Any, NamedTuple

import numpy as np
import pydantic

from fireteam.search._methods import SEARCHES
from fireteam.search._search import Generation, Search, Winner
from fireteam.search._settings import MAX_GENERATIONS
from fireteam.search._trials import Answer, Asking, OpponentProbe, Probe, Results, Trial
from fireteam.search.coevolution._hall_of_fame import HallOfFame, drawn
from fireteam.search.race._archive import Archive, Record
from fireteam.trees import Language, Team
from fireteam.trees._lacking import Lacks

TEAM, OPPONENT = SIDES = range(2)
_HALLS = "teams", "opponents"
# The leaders enter their halls each time that the games have grown by this share and number.
_GROWTH, _LEAST_GAMES = 0.15, 300
# The team is what the user wants, so the opponent's search has this share of its games.
_OPPONENTS_SHARE = 0.6


class Opposition(NamedTuple):
    """The other side of a game in which trees can play both."""

    size: int
    classes: tuple[str, ...] = ()
    lacks: Lacks | None = None


class _StoredHall(pydantic.BaseModel, allow_inf_nan=False):
    generations: tuple[int, ...]
    totals: tuple[float, ...]
    games: tuple[pydantic.NonNegativeFloat, ...]


class _Notes(pydantic.BaseModel):
    halls: tuple[_StoredHall, _StoredHall]
    next_admission: float


class _MovingArchive(Archive):
    """Against changing opponents no score is final, even in a game without chance."""

    is_noisy = True

    def still_holds(self, record: Record, played: int) -> bool:
        """A score from before the last few admissions was against other opponents."""
        return played - record.first_game <= 2 * _GROWTH * played + _LEAST_GAMES / 3


class Coevolution(Search):
    """A generation is the team's, and its `inner` has the latest of each side's own search.

    The game is taken to be zero-sum: the opponent's score is the negative of the team's.
    """

    def __init__(
        self,
        language: Language,
        team_size: int,
        fitness: Callable[[Sequence[Results]], list[float]],
        *,
        opposition: Opposition,
        **options: Any,
    ) -> None:
        kind = SEARCHES[options["settings"].method]
        endless = options["settings"].model_copy(
            update={"budget": None, "generations": MAX_GENERATIONS}
        )
        self._sides: tuple[Search, Search] = (
            kind(language, team_size, fitness, **options | {"settings": endless}),
            kind(
                language,
                opposition.size,
                _fitness_by_score,
                seed=~options["seed"],
                settings=endless.model_copy(update={"fixed": ()}),
                classes=opposition.classes,
                lacks=opposition.lacks,
            ),
        )
        super().__init__(language, team_size, fitness, **options)

    def can_follow(self, generation: Generation) -> bool:
        try:
            halls = self.halls(generation)
        except (ValueError, KeyError):
            return False
        return len(generation.inner) == len(SIDES) and all(
            search.can_follow(own)
            and len({*map(len, vars(hall).values())}) == 1
            and all(len(each.trees) in (1, search._team_size) for each in hall.members if each)
            for search, own, hall in zip(self._sides, generation.inner, halls, strict=True)
        )

    def finish(self, generation: Generation) -> Asking[Winner]:
        ours, theirs = map(_moving, generation.inner)
        hall = self.halls(generation)[OPPONENT]
        # The team's search may spend what the opponent's has left of the budget.
        others, search = generation.games_played - ours.games_played, copy(self._sides[TEAM])
        search._budget = self._budget - others
        winner, _ = yield from _against(hall, ours, theirs, search.finish(ours), TEAM)
        return winner._replace(games_played=winner.games_played + others)

    def baseline(self, generation: Generation) -> Team | None:
        return self._sides[TEAM].baseline(generation.inner[TEAM])

    def halls(self, generation: Generation) -> list[HallOfFame]:
        """The past leaders of the team, and those of the opponent."""
        members = generation.groups["teams"], (None, *generation.groups["opponents"])
        stored = _Notes.model_validate(generation.notes).halls
        return [HallOfFame(own, **dict(rest)) for own, rest in zip(members, stored, strict=True)]

    def opponent(self, generation: Generation) -> Team:
        """The other side's leader, simplified."""
        return self._sides[OPPONENT].leader(generation.inner[OPPONENT])

    def _default_limits(self) -> tuple[int | None, int | None]:
        return self._sides[TEAM]._default_limits()

    def _games_at_end(self, played: int) -> int:
        return self._sides[TEAM]._games_at_end(played)

    def _games_of_next(self, played: int, previous: Generation | None) -> int:
        if not previous:
            return sum(search._games_of_next(played // 2, None) for search in self._sides)
        return sum(
            self._sides[side]._games_of_next(own.games_played, _moving(own))
            for side, own in enumerate(previous.inner)
            if side in _sides_to_step(previous)
        )

    def _step(self, random: Random, number: int, previous: Generation | None) -> Asking[Generation]:
        halls = self.halls(previous) if previous else [HallOfFame(), HallOfFame().admitted(None, 0)]
        inner = dict(enumerate(map(_moving, previous.inner) if previous else ()))
        played = previous.games_played if previous else 0
        due = previous.notes["next_admission"] if previous else 0
        is_due = played >= due
        for side in _sides_to_step(previous):
            before, other, search = inner.get(side), inner.get(1 - side), self._sides[side]
            inner[side], halls[1 - side] = yield from _against(
                halls[1 - side], before, other, search.step(before), side
            )
            played += inner[side].games_played - (before.games_played if before else 0)
            if not previous:
                halls[side] = halls[side].admitted(search.leader(inner[side]), number)
        if is_due:
            due = played * (1 + _GROWTH) + _LEAST_GAMES
            halls = [halls[n].admitted(self._sides[n].leader(inner[n]), number) for n in SIDES]
        stored = [_StoredHall.model_validate(vars(hall)) for hall in halls]
        return replace(
            inner[TEAM],
            games_played=played,
            champions=(),
            archive=None,
            inner=(inner[TEAM], inner[OPPONENT]),
            groups={
                name: tuple(filter(None, hall.members))
                for name, hall in zip(_HALLS, halls, strict=True)
            },
            notes=_Notes(halls=(stored[0], stored[1]), next_admission=due).model_dump(mode="json"),
        )


def _moving(generation: Generation) -> Generation:
    """One side's generation, in which no score counts as final."""
    if not (old := generation.archive):
        return generation
    return replace(
        generation, archive=_MovingArchive(old.records, old.readings, old.hazards, old.variances)
    )


def _sides_to_step(previous: Generation | None) -> Sequence[int]:
    ours, theirs = (each.games_played for each in previous.inner) if previous else (0, 0)
    return SIDES if theirs <= _OPPONENTS_SHARE * ours else [TEAM]


def _against(
    hall: HallOfFame,
    ours: Generation | None,
    theirs: Generation | None,
    work: Asking[Answer],
    side: int,
) -> Asking[tuple[Answer, HallOfFame]]:
    """Play one side's trials against the other's hall and leader, and tell the hall the scores.

    It is told those of this side's leader, or of its first team until there is a leader.
    """
    # Copies keep these games out of the history, which knows the team's leader by its identity.
    rivals = [each and replace(each) for each in (*hall.members, theirs.best if theirs else None)]
    shares, (totals, games) = hall.shares(), np.zeros((2, len(rivals)))
    try:
        trials = next(work)
        while True:
            meetings = [drawn(shares, trial.seeds) for trial in trials]
            parts = [
                [_part(trial, met == n, rivals[n], side) for n in np.unique(met)]
                for trial, met in zip(trials, meetings, strict=True)
            ]
            answers = iter((yield [part for own in parts for part in own]))
            batch = [
                _rejoined([next(answers) for _ in own], met, side)
                for own, met in zip(parts, meetings, strict=True)
            ]
            teams = [trial.team for trial in trials]
            if (leader := ours.best if ours else teams[0]) in teams:
                place = teams.index(leader)
                np.add.at(totals, meetings[place], batch[place].scores)
                np.add.at(games, meetings[place], 1)
            trials = work.send(batch)
    except StopIteration as end:
        return end.value, hall.told(totals[:-1], games[:-1])


def _part(trial: Trial, chosen: Any, rival: Team | None, side: int) -> Trial:
    """The chosen games of a trial, as the evaluator sees them: from the team's side."""
    seeds = np.asarray(trial.seeds)[chosen].tolist()
    if side == TEAM:
        return trial._replace(seeds=seeds, opponent=rival)
    assert rival, "only the opponents include one that is no team"
    return (OpponentProbe if isinstance(trial, Probe) else Trial)(rival, seeds, trial.team)


def _rejoined(parts: Sequence[Results], meetings: Any, side: int) -> Results:
    """A trial's results in the order of its games, and from its own side."""
    whole = Results.joined(parts)
    ordered = whole[np.argsort(np.argsort(meetings, kind="stable"))]
    scores = ordered.scores if side == TEAM else -ordered.scores
    return replace(ordered, scores=scores, readings=whole.readings)


def _fitness_by_score(batch: Sequence[Results]) -> list[float]:
    means = [fmean(results.scores) for results in batch]
    best, spread = max(means), pstdev(means) or 1
    return [(best - mean) / spread for mean in means]
