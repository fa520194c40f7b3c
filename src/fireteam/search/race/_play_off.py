"""Choosing a search's result, which must beat the obvious teams on fresh games."""

from collections.abc import Sequence

import numpy as np

from fireteam.search._space import Space, Trees, size_of
from fireteam.search._trials import Asking
from fireteam.search.race._archive import drawn_in, with_medians
from fireteam.search.race._contest import Contest

# The challengers in each heat. The baseline plays beside them in all.
_HEATS = (5, 3, 2)
# Without noise each team plays once in a heat, which takes this many games in all.
EXACT_GAMES = sum(_HEATS) + len(_HEATS)
# First, the best few obvious teams play for this share of the games, to settle the baseline.
_BASELINE_SHARE, _BASELINE_PLACES = 0.12, 4
# A challenger must be ahead by this many deviations, which is 95% on one side.
_SURE = 1.65
# Challengers are chosen by their forecasts plus this many deviations.
_OPTIMISM = 0.5
# A team is about as good as the best if its lower bound is at most this far behind, in the model's
# unit. Among such teams, a node costs this much.
_EQUAL, _NODE_COST = 0.5, 0.015


def baseline_of(contest: Contest, space: Space, obvious: Sequence[Trees]) -> Trees:
    """Choose the start, unless there is none or the best team of one action is surely better."""
    best = contest.ranked([trees for trees in obvious if trees != space.start] or obvious)[0]
    return space.start if space.start and not contest.beats(best, space.start, _SURE) else best


def play_off(
    contest: Contest, space: Space, obvious: Sequence[Trees], games: int
) -> Asking[tuple[Trees, Trees]]:
    """Play at most these games, and give the winner and the baseline."""
    end, extra = contest.played + games, len(contest.archive.hazards)
    if (each := int(games * _BASELINE_SHARE / _BASELINE_PLACES) - extra) > 1:
        rivals = dict.fromkeys([baseline_of(contest, space, obvious), *contest.ranked(obvious)])
        yield from contest.play([*rivals][:_BASELINE_PLACES], each)
    baseline = baseline_of(contest, space, obvious)

    # Each challenger's lead on the baseline, in these fresh games alone.
    leads: dict[Trees, float] = {}
    for heat, places in enumerate(_HEATS):
        share = (end - contest.played) // (len(_HEATS) - heat)
        places = min(places, share // (1 + extra) - 1)
        if places < 1:
            continue
        field = [*dict.fromkeys([baseline, *contest.contenders(places, _OPTIMISM)])]
        each = share // len(field) - extra if contest.archive.is_noisy else 1
        scores = yield from contest.play(field, each)
        totals = drawn_in(*with_medians([scores])).reshape(scores.shape).sum(axis=1)
        for trees, total in zip(field, totals, strict=True):
            leads[trees] = leads.get(trees, 0) + total - totals[0]
    ahead = [it for it in leads if leads[it] > 1e-9 and contest.beats(it, baseline, _SURE)]
    return (_best(contest, ahead) if ahead else baseline), baseline


def _best(contest: Contest, teams: Sequence[Trees]) -> Trees:
    """Size only chooses among those that are shown to be about as good as the best."""
    best = teams[int(contest.forecast(teams[0], teams).gains.argmax())]
    forecast = contest.forecast(best, teams)
    merits = forecast.gains - _NODE_COST * np.array([*map(size_of, teams)])
    is_equal = forecast.deviations - forecast.gains < _EQUAL
    return teams[int(np.where(is_equal, merits, -np.inf).argmax())]
