"""Choosing a gallery's best team, by successive halving on games that none of them has seen.

The search ranks teams by few games each, and by their scores. A gallery shows their wins.
"""

import math

from fireteam.experiments.galleries._measures import FreshGames
from fireteam.runs._game import Game
from fireteam.runs._outcomes import Outcomes
from fireteam.runs._progress import Observer
from fireteam.search._search import Generation
from fireteam.search._trials import Asking, Results
from fireteam.search.map_elites._search import GallerySearch
from fireteam.trees import Team

# The play-off takes this share of the search's games again, or those of 4 validations if more.
_SHARE, _VALIDATIONS = 0.2, 4
# Its games are numbered from this far past the search's, which the last stage never reaches.
_AFTER_THE_LAST_STAGE = 10**9
# These are the teams that the search ranks highest. One further down is next to never the best.
_MOST_ENTRANTS = 16


def play_off(
    game: Game, observer: Observer, search: GallerySearch, favourite: Team, generation: Generation
) -> Asking[Team]:
    """`favourite` is the search's own choice, which wins any tie."""
    space, elites = search.space, search.archive(generation).elites.values()
    mapped = (space.simplified(space.team(each.trees)) for each in elites)
    field = [*dict.fromkeys([favourite, *mapped])][:_MOST_ENTRANTS]
    rounds = math.ceil(math.log2(len(field)))
    total = max(int(generation.games_played * _SHARE), _VALIDATIONS * game.validation_games)
    if not search.archive(generation).is_noisy:
        total = 0
    games = FreshGames(game, generation.games_played + _AFTER_THE_LAST_STAGE)
    played: dict[Team, list[Results]] = {team: [] for team in field}
    observer.stage_began("evaluating", 0, max(total, 2 * len(field) * rounds))
    outcomes = None
    for _ in range(rounds):
        batch = yield from games.play(field, max(total // rounds // len(field), 1))
        outcomes = outcomes or Outcomes.of(Results.joined(batch), game.scenario.gallery.win_score)
        merits = {}
        for team, results in zip(field, batch, strict=True):
            played[team].append(results)
            every = Results.joined(played[team])
            merits[team] = outcomes.figures(every).mean(), every.scores.mean()
        field = sorted(field, key=merits.__getitem__, reverse=True)[: math.ceil(len(field) / 2)]
    return field[0]
