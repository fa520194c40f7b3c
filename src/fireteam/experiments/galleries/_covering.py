"""Choosing a playbook's strong plays, so that each is good where the others are weak."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import cycle
from statistics import fmean

from fireteam._errors import InputError
from fireteam.experiments.galleries._measures import FreshGames
from fireteam.runs._game import Game
from fireteam.runs._outcomes import Outcomes
from fireteam.search._trials import Asking, Results, Trial, relayed
from fireteam.search.race._race import RaceSearch
from fireteam.trees import Team
from fireteam.trees._playbook import MAX_OPPONENTS

# A team's share of wins against each opponent, by name.
Shares = Mapping[str, float]

# The searches for answers to single opponents get this share of the gallery's games, together.
# A tenth as many more find out which seeds bring which opponent.
_ANSWERS_SHARE, _SURVEY_SHARE, _LEAST_BUDGET = 0.4, 0.1, 500
_NO_WEAKNESS = 0.95
# A play must add this much to the mean, over the opponents, of the best play's share.
_LEAST_GAIN = 0.01
# A play that is there for variety has at least this much of the best team's share.
_LEAST_STRENGTH = 0.8


def shares_by_opponent(
    game: Game, outcomes: Outcomes, seeds: Sequence[int], results: Results
) -> Shares:
    games: dict[str, list[float]] = defaultdict(list)
    for name, share in zip(game.opponents(seeds, results), outcomes.shares(results), strict=True):
        games[name].append(share)
    # Beyond this limit, the names are not opponents that anyone could tell apart.
    if len(games) > MAX_OPPONENTS:
        return {}
    return {name: fmean(games[name]) for name in sorted(games)}


def counters(
    game: Game,
    outcomes: Outcomes,
    games: FreshGames,
    gallery: Mapping[Team, Shares],
    places: int,
    searched: int,
) -> Asking[dict[Team, str]]:
    """Find teams that cover the weaknesses of the gallery's first, each with the opponent it beats.

    A gallery's teams are bred to beat all opponents at once. So for each weakness, the one that
    does best there is evolved further against that opponent alone.
    """
    best, *_ = gallery
    weaknesses = sorted(gallery[best], key=gallery[best].__getitem__)[: places + 1]
    weaknesses = [name for name in weaknesses if gallery[best][name] < _NO_WEAKNESS]
    if len(gallery[best]) < 2 or not (places and weaknesses):
        return {}
    starts = {
        name: max(gallery, key=lambda team: gallery[team].get(name, 0)) for name in weaknesses
    }
    candidates = [best, *starts.values()]
    if (budget := int(searched * _ANSWERS_SHARE / len(starts))) >= _LEAST_BUDGET:
        seeds = games.seeds(int(searched * _ANSWERS_SHARE * _SURVEY_SHARE))
        (survey,) = yield [Trial(best, seeds)]
        met = [*zip(game.opponents(seeds, survey), seeds, strict=True)]
        for name, start in starts.items():
            if against := [seed for opponent, seed in met if opponent == name]:
                candidates.append((yield from _answer(game, start, against, budget)))
    candidates = [*dict.fromkeys(candidates)]
    seeds = games.seeds(game.validation_games)
    batch = yield [Trial(team, seeds) for team in candidates]
    shares = [shares_by_opponent(game, outcomes, seeds, results) for results in batch]
    return covering(dict(zip(candidates, shares, strict=True)), places)


def covering(candidates: Mapping[Team, Shares], places: int) -> dict[Team, str]:
    """Add to the first candidate, one by one, whichever most raises the best play's shares."""
    covered, chosen = dict(next(iter(candidates.values()))), {}
    for _ in range(places if covered else 0):
        gains = {
            team: {name: max(shares.get(name, 0) - best, 0) for name, best in covered.items()}
            for team, shares in candidates.items()
        }
        team = max(gains, key=lambda team: sum(gains[team].values()))
        if fmean(gains[team].values()) < _LEAST_GAIN:
            break
        chosen[team] = max(gains[team], key=gains[team].__getitem__)
        covered = {name: best + gains[team][name] for name, best in covered.items()}
    return chosen


def most_different(
    positions: Mapping[Team, Sequence[float]],
    strengths: Mapping[Team, float],
    taken: Sequence[Team],
    places: int,
) -> list[Team]:
    """Choose strong teams, each as far in its measures as can be from those chosen before."""
    least = _LEAST_STRENGTH * max(strengths.values())
    left = [team for team in positions if strengths[team] >= least and team not in taken]
    near = [positions[team] for team in taken if team in positions]
    chosen: list[Team] = []
    while left and len(chosen) < places:
        team = max(left, key=lambda team: min(math.dist(positions[team], each) for each in near))
        left.remove(team)
        chosen.append(team)
        near.append(positions[team])
    return chosen


def _answer(game: Game, start: Team, seeds: Sequence[int], budget: int) -> Asking[Team]:
    """Race from a team, on these seeds alone."""
    limits, supply = {"budget": budget, "generations": None}, cycle(seeds)
    settings = game.scenario.search.model_copy(update=limits)
    try:
        race = game.search(RaceSearch, settings=settings, start=start)
    except InputError:
        # The scenario's settings make one generation cost more than this budget.
        return start
    # Teams that the race gives the same number must play the same game.
    seed_of: dict[int, int] = defaultdict(lambda: next(supply))

    def work() -> Asking[Team]:
        generation = yield from race.step()
        while race.goes_on(generation):
            generation = yield from race.step(generation)
        return (yield from race.finish(generation)).team

    team, _ = yield from relayed(work(), lambda numbers: [seed_of[each] for each in numbers])
    return team
