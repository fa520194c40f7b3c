"""The landscapes of several environments, and whether they foretell a study's results."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from fireteam.experiments.studies._findings import Findings, tested_figures
from fireteam.experiments.studies._landscape import Landscape, landscape, telling_measures
from fireteam.runs._progress import Observer
from fireteam.runs._scenario import RunScenario
from fireteam.statistics._inference import SIGNIFICANT, spearman
from fireteam.trees import Team

_FEWEST_TO_RANK = 3


class Site(NamedTuple):
    name: str
    scenario: RunScenario
    best: Team | None
    # In a game that does not count wins, this is the mean score.
    mean_wins: float | None = None


class Prediction(NamedTuple):
    """The rank correlation of a measure with the mean wins. Both should be higher where easier."""

    measure: str
    correlation: float
    p: float

    @property
    def is_borne_out(self) -> bool:
        return self.correlation > 0 and self.p < SIGNIFICANT


@dataclass(frozen=True)
class Survey:
    sites: Sequence[Site]
    landscapes: Sequence[Landscape]

    @cached_property
    def predictions(self) -> list[Prediction]:
        found = []
        for name in ("negative_slope", "fitness_distance"):
            pairs = [
                (measure.value, site.mean_wins)
                for site, each in zip(self.sites, self.landscapes, strict=True)
                if (measure := telling_measures(each)[name]) and site.mean_wins is not None
            ]
            if len(pairs) >= _FEWEST_TO_RANK:
                values, wins = zip(*pairs, strict=True)
                found.append(Prediction(name, *spearman(values, wins, self.sites[0].scenario.seed)))
        return found

    def summary(self) -> dict[str, Any]:
        return {
            "environments": [
                {"name": site.name, "mean_wins": site.mean_wins, **each.summary()}
                for site, each in zip(self.sites, self.landscapes, strict=True)
            ],
            "predictions": [each._asdict() for each in self.predictions],
        }


def sites_of(findings: Findings) -> list[Site]:
    headlines = findings.values(tested_figures(findings)[-1])
    return [
        Site(each.label, each.scenario, each.game.parse_team(best.team), fmean(values))
        for each, best, values in zip(
            findings.study.environments, findings.best, headlines, strict=True
        )
    ]


def survey(
    sites: Sequence[Site], samples: int, mutants: int, threads: int | None, observer: Observer
) -> Survey:
    effort: dict[str, Any] = {"samples": samples, "mutants": mutants, "threads": threads}
    return Survey(
        sites,
        [landscape(each.scenario, best=each.best, observer=observer, **effort) for each in sites],
    )
