"""Measuring a gallery's teams: the measures of its map, words for them, and fresh games."""

from collections.abc import Collection, Mapping, Sequence
from statistics import fmean, median

import numpy as np

from fireteam._errors import InputError, quote, suggest
from fireteam.runs._evaluation import given_measures, means_of
from fireteam.runs._game import OPPONENT, Game, Style
from fireteam.runs._outcomes import HOW_TO_TELL_WINS, WIN_MEASURES, Outcomes
from fireteam.search._trials import Asking, Results, Trial, Values
from fireteam.search.map_elites._archive import Axis
from fireteam.search.map_elites._settings import MOST_MEASURES
from fireteam.trees import Team

# A team is called low or high in the outer thirds of the map. In another measure it must be further
# from the median, and the teams must differ by a good share of that measure's size.
_NOTABLE_ON_THE_MAP, _NOTABLE_OFF_IT, _LEAST_WIDTH = 1 / 6, 1 / 3, 0.25


def choose_measures(game: Game, batch: Sequence[Results]) -> Sequence[str]:
    """Name the map's measures. What a game gives is known only now, so this checks the settings."""
    settings, every = game.scenario.gallery, Results.joined(batch)
    given = [*dict.fromkeys([*game.styles, *given_measures(every)])]
    usable = [name for name in given if name.lower() not in (*WIN_MEASURES, OPPONENT)]
    if not (usable or settings.measures):
        raise InputError(
            "a gallery sorts teams by how they play, and this game gives no measure of that; "
            "return one or two beside the score, such as the shots fired or the distance kept"
        )
    for key, names in [("measures", settings.measures), ("effort", settings.effort)]:
        for name in names:
            if name not in given:
                cause = f"the game gave no measure {quote(name)}{suggest(name, given)}"
                raise InputError(f"gallery.{key}: {cause}")
    if settings.tiers and not Outcomes.of(every, settings.win_score).has_wins:
        raise InputError(f"gallery.tiers: {HOW_TO_TELL_WINS}")
    # Strong teams all make an effort, so they differ little in it.
    usable = [name for name in usable if name not in settings.effort] or usable
    return settings.measures or [*game.styles][:MOST_MEASURES] or _most_telling(usable, batch)


def style_of(game: Game, measure: str) -> Style:
    return game.styles.get(measure) or Style(measure, f"low {measure}", f"high {measure}")


class Describer:
    """It says in words how a team differs from others, of which it has the mean measures."""

    def __init__(
        self, game: Game, axes: Mapping[str, Axis], others: Collection[Mapping[str, float]]
    ) -> None:
        self._game, self._on_the_map = game, axes
        # For each measure in which the teams differ, these are its middle and its width.
        self._scales = {
            name: (axis.low + axis.cells * axis.step / 2, axis.cells * axis.step)
            for name, axis in axes.items()
            if axis.cells > 1
        }
        for name in (name for name in game.styles if name not in axes):
            values = [means[name] for means in others if name in means] or [0]
            if (width := max(values) - min(values)) > _LEAST_WIDTH * max(map(abs, values)):
                self._scales[name] = median(values), width

    def places(self, means: Mapping[str, float]) -> dict[str, float]:
        """Give a team's distance from the middle of each measure, as a share of its width."""
        return {
            name: (means.get(name, middle) - middle) / width
            for name, (middle, width) in self._scales.items()
        }

    def phrases(self, means: Mapping[str, float]) -> list[str]:
        found = []
        for name, place in self.places(means).items():
            style = style_of(self._game, name)
            if abs(place) > (_NOTABLE_ON_THE_MAP if name in self._on_the_map else _NOTABLE_OFF_IT):
                found.append(style.high if place > 0 else style.low)
        return found

    def about(self, means: Mapping[str, float]) -> str:
        return ", ".join(self.phrases(means)) or f"middling {' and '.join(self._on_the_map)}"


def _most_telling(names: Sequence[str], batch: Sequence[Results]) -> list[str]:
    """Prefer measures in which teams differ, and which follow neither the score nor each other."""
    if len(names) <= MOST_MEASURES:
        return [*names]
    means, every = [*map(means_of, batch)], given_measures(Results.joined(batch))
    columns = {name: _centred([each.get(name, np.nan) for each in means]) for name in names}
    worth = {name: np.var(columns[name]) / (np.var(every[name]) or np.inf) for name in names}
    chosen: list[str] = []
    latest = _centred([fmean(results.scores) for results in batch])
    while len(chosen) < MOST_MEASURES:
        for name in worth:
            # Even a copy of the score tells more than a constant does.
            worth[name] *= 1.01 - _cosine(columns[name], latest) ** 2
        chosen.append(max(worth, key=worth.__getitem__))
        latest = columns[chosen[-1]]
        del worth[chosen[-1]]
    return chosen


def _centred(values: Sequence[float]) -> Values:
    centred: Values = np.nan_to_num(np.array(values) - np.nanmean(values))
    return centred


def _cosine(first: Values, second: Values) -> float:
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) or 1))


class FreshGames:
    """It numbers its games on from the search's own, of which there were `played`."""

    def __init__(self, game: Game, played: int) -> None:
        self._game, self._next = game, played

    def seeds(self, games: int) -> Sequence[int]:
        self._next += games
        return self._game.seeds(range(self._next - games, self._next))

    def play(self, teams: Sequence[Team], games: int) -> Asking[Sequence[Results]]:
        """Play all the teams on the same new games."""
        seeds = self.seeds(games)
        return (yield [Trial(team, seeds) for team in teams]) if teams else []
