"""The claims of Doherty and O'Riordan, each as differences that should all be above 0."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from fireteam.experiments.studies._doherty import GAMES, PAPER_GRID, Place
from fireteam.statistics._inference import SIGNIFICANT, Sample, holm, p_clause, welch

Verdict = Literal["holds", "fails", "unclear", "not tested"]


class Claim(NamedTuple):
    """`among` gives the other settings, if the study varies more than the paper did."""

    claim: str
    among: str
    verdict: Verdict
    evidence: str


class _Grid(NamedTuple):
    """Environments that differ only in field of view and distance."""

    wins: dict[Place, Sample]
    # By the team's home, and then by where it played.
    tours: dict[Place, dict[Place, Sample]]

    @property
    def fovs(self) -> list[float]:
        return sorted({fov for fov, _ in self.wins})

    @property
    def views(self) -> list[float]:
        return sorted({view for _, view in self.wins})


class _Lead(NamedTuple):
    """A sum that a claim says is above 0. Of leads with one `either`, any one is enough."""

    words: str
    terms: list[tuple[float, Sample]]
    either: Place | None = None


def judge_claims(
    environments: Sequence[tuple[Place, Mapping[str, str]]],
    wins: Sequence[Sample],
    generality: Sequence[Sequence[int | None]],
) -> list[Claim]:
    """Judge each claim. An environment is its field of view and distance, and its settings."""
    groups: dict[str, dict[Place, int]] = defaultdict(dict)
    for index, (place, settings) in enumerate(environments):
        others = [f"{key} {word}" for key, word in settings.items() if key not in PAPER_GRID]
        groups[", ".join(others)][place] = index
    claims = []
    for among, group in groups.items():
        tours = {
            home: {
                away: Sample.of_wins(generality[row][column] or 0, GAMES)
                for away, column in group.items()
            }
            for home, row in (group.items() if generality else ())
        }
        grid = _Grid({place: wins[index] for place, index in group.items()}, tours)
        claims += [Claim(text, among, *_verdict([*leads(grid)])) for text, leads in _CLAIMS.items()]
    return claims


def _verdict(leads: Sequence[_Lead]) -> tuple[Verdict, str]:
    if not leads:
        return "not tested", "the study lacks the environments or games for it"
    if any(sample.size < 2 for lead in leads for _, sample in lead.terms):
        return "not tested", "it needs two runs or more in each environment"
    tests = [welch(lead.terms) for lead in leads]
    parts: dict[object, list[tuple[int, float, float, str]]] = defaultdict(list)
    for lead, test, p in zip(leads, tests, holm([test.p for test in tests]), strict=True):
        sign = 0 if p >= SIGNIFICANT else 1 if test.difference > 0 else -1
        parts[lead.either or lead.words].append((sign, test.difference, p, lead.words))
    strongest = [*map(max, parts.values())]
    sign, difference, p, words = min(strongest)
    shown = sum(part[0] > 0 for part in strongest)
    verdicts: dict[int, Verdict] = {1: "holds", 0: "unclear", -1: "fails"}
    return verdicts[sign], (
        f"{shown} of {len(parts)} shown; the weakest is {words}: {difference:+z,.0f} wins, "
        + p_clause(p)
    )


def _name(place: Place) -> str:
    return f"{place[0]:g}°/{place[1]:g}"


def _over(grid: _Grid, higher: Place, lower: Place) -> _Lead:
    terms = [(1.0, grid.wins[higher]), (-1.0, grid.wins[lower])]
    return _Lead(f"{_name(higher)} over {_name(lower)}", terms)


def _team_over(grid: _Grid, higher: Place, lower: Place, away: Place) -> _Lead:
    terms = [(1.0, grid.tours[higher][away]), (-1.0, grid.tours[lower][away])]
    return _Lead(f"team {_name(higher)} over team {_name(lower)} at {_name(away)}", terms)


def _wins_rise(grid: _Grid) -> Iterator[_Lead]:
    for fov in grid.fovs:
        yield from (_over(grid, (fov, far), (fov, near)) for near, far in pairwise(grid.views))


def _fov_matters_less(grid: _Grid) -> Iterator[_Lead]:
    """The mean gain from the least distance to the greatest exceeds each gap between the fovs."""
    fovs, views = grid.fovs, grid.views
    for view in views if len(fovs) > 1 and len(views) > 1 else ():
        weights: dict[Place, float] = defaultdict(float)
        for fov in fovs:
            weights[fov, views[-1]] += 1 / len(fovs)
            weights[fov, views[0]] -= 1 / len(fovs)
        worst, *_, best = sorted(((fov, view) for fov in fovs), key=lambda at: grid.wins[at].mean)
        weights[best] -= 1
        weights[worst] += 1
        terms = [(weight, grid.wins[place]) for place, weight in weights.items()]
        yield _Lead(f"the gain from distance over the gap between fovs at {view:g}", terms)


def _wide_beats_narrow(grid: _Grid) -> Iterator[_Lead]:
    for view in grid.views if {90, 180} <= set(grid.fovs) else ():
        better, worse = (90, 180) if view == 50 else (180, 90)
        yield _over(grid, (better, view), (worse, view))


def _hardest(grid: _Grid) -> Iterator[_Lead]:
    if (hardest := (180, 50)) in grid.wins:
        yield from (_over(grid, place, hardest) for place in grid.wins if place != hardest)


def _best_at_home(grid: _Grid) -> Iterator[_Lead]:
    for home in grid.tours:
        yield from (_team_over(grid, home, other, home) for other in grid.tours if other != home)


def _none_best_everywhere(grid: _Grid) -> Iterator[_Lead]:
    for team in grid.tours:
        for other in (other for other in grid.tours if other != team):
            yield from (
                _team_over(grid, other, team, away)._replace(either=team) for away in grid.wins
            )


def _most_general(grid: _Grid) -> Iterator[_Lead]:
    for team in (home for home in grid.tours if home[1] == 200):
        for other in (home for home in grid.tours if home[1] != 200):
            terms = [(1.0, each) for each in grid.tours[team].values()]
            terms += [(-1.0, each) for each in grid.tours[other].values()]
            yield _Lead(f"team {_name(team)} over team {_name(other)} in all", terms)


_CLAIMS: dict[str, Callable[[_Grid], Iterator[_Lead]]] = {
    "Wins rise with distance": _wins_rise,
    "Field of view matters less": _fov_matters_less,
    "180° beats 90°, except at distance 50": _wide_beats_narrow,
    "180° at distance 50 is the hardest": _hardest,
    "Each team is the best at home": _best_at_home,
    "No team is the best everywhere": _none_best_everywhere,
    "The distance-200 teams are the most general": _most_general,
}
