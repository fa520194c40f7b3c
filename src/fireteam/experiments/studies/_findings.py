"""What a study found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

from fireteam._errors import InputError, quote, suggest
from fireteam.experiments.studies._claims import Claim, judge_claims
from fireteam.experiments.studies._jobs import Outcome, Tour
from fireteam.experiments.studies._study import Study
from fireteam.statistics._inference import Sample, Test, hedges_g, holm, welch


class Comparison(NamedTuple):
    """Two environments, by index, that differ in one setting. Figures are second less first."""

    setting: str
    first: int
    second: int
    test: Test
    corrected_p: float
    effect: float


@dataclass(frozen=True)
class Findings:
    """What a study found. Each sequence has an entry for each of the study's environments.

    Attributes:
        study: The plan.
        outcomes: The outcome of each run, by its number. It has the `team`, as text, its `nodes`,
            and how it did on unseen games: `wins`, `losses`, `draws` and `fitness` in the arena,
            and `score` and `measures` in a game of your own.

    Example:
        >>> from fireteam import Scenario, Study, study
        >>> scenario = Scenario(max_updates=10, search={"generations": 1})
        >>> findings = study(Study(scenario, vary={"view": [50, 200]}, runs=1), out="views")
        >>> [outcome.draws for outcome in findings.best], findings.generality
        ([1000, 1000], [[0, 0], [0, 0]])
        >>> [(each.setting, each.test.difference) for each in findings.comparisons("wins")]
        [('view', 0.0)]
    """

    study: Study
    outcomes: tuple[Mapping[int, Outcome], ...] = field(repr=False)
    _tours: tuple[Tour | None, ...] = field(repr=False)
    # In an unfinished study, these environments have no run yet, and `study` leaves them out.
    _waiting: tuple[str, ...] = field(default=(), repr=False)

    @cached_property
    def best(self) -> list[Outcome]:
        """The outcome with the most wins, or the highest score, in each environment."""
        return [*map(best_of, self.outcomes)]

    @property
    def generality(self) -> list[list[Any]]:
        """For each best team, its wins or score in each environment. Empty until all are in."""
        return [[*tour.figures] for tour in self._tours if tour] if all(self._tours) else []

    @cached_property
    def claims(self) -> list[Claim]:
        """The verdicts on Doherty and O'Riordan's claims. Only a battle has any.

        Each has the `claim` in words, its `verdict`, and the `evidence` for that.
        """
        places = [(e.game.sight, e.settings) for e in self.study.environments if e.game.sight]
        if self._waiting or not places:
            return []
        wins = [*map(Sample.of, self.values("wins"))]
        return judge_claims(places, wins, self.generality)

    def values(self, measure: str) -> list[list[float]]:
        """Collect one figure of every run.

        Args:
            measure: "nodes", or a figure of the outcomes, such as "wins", "score" or the name of
                one of a game's own measures.

        Returns:
            A list for each environment, without the runs that did not give the figure.

        Raises:
            InputError: No run has such a figure.
        """
        every = [
            [
                {"nodes": each.nodes, "games_played": each.games_played} | each.figures()
                for each in runs.values()
            ]
            for runs in self.outcomes
        ]
        if measure not in (known := {name for runs in every for run in runs for name in run}):
            advice = suggest(measure, sorted(known))
            raise InputError(f"the runs have no figure {quote(measure)}{advice}")
        return [[run[measure] for run in runs if measure in run] for runs in every]

    def comparisons(self, measure: str) -> list[Comparison]:
        """Compare each two environments that differ in one setting, by Welch's t-test.

        Args:
            measure: A figure, as for `values`, that every environment has.

        Returns:
            For each pair, the `setting`, and the indices of the `first` and `second` environment.
            Its `test` has the `difference`, its `margin` and `p`. `corrected_p` is after Holm's
            correction, and `effect` is Hedges' g.
        """
        samples, pairs = [*map(Sample.of, self.values(measure))], []
        for key in reversed(self.study.vary):
            for (first, one), (second, other) in combinations(
                enumerate(each.settings for each in self.study.environments), 2
            ):
                if [name for name in one if one[name] != other[name]] == [key]:
                    pairs.append((key, first, second))
        tests = [welch([(1, samples[second]), (-1, samples[first])]) for _, first, second in pairs]
        return [
            Comparison(key, first, second, test, p, hedges_g(samples[second], samples[first]))
            for (key, first, second), test, p in zip(
                pairs, tests, holm([test.p for test in tests]), strict=True
            )
        ]

    def summary(self) -> dict[str, Any]:
        """Return the result as plain data, as `fireteam study --json` prints it."""
        return {
            "seed": self.study.scenario.seed,
            "runs": self.study.runs,
            "environments": [*map(self._environment_summary, range(len(self.outcomes)))],
            "generality": self.generality,
            "claims": [claim._asdict() for claim in self.claims],
        }

    def _environment_summary(self, index: int) -> dict[str, Any]:
        environment, tested = self.study.environments[index], tested_figures(self)
        summary: dict[str, Any] = {"name": environment.label}
        sight = dict(zip(("fov", "view"), environment.game.sight or (), strict=False))
        means = {f"mean_{name}": fmean(self.values(name)[index]) for name in reversed(tested)}
        return summary | sight | means | {f"best_{tested[-1]}": max(self.values(tested[-1])[index])}


def best_of(outcomes: Mapping[int, Outcome]) -> Outcome:
    return min(outcomes.values(), key=lambda outcome: outcome.rank)


def counts_wins(findings: Findings) -> bool:
    return findings.best[0].wins is not None


def tested_figures(findings: Findings) -> tuple[str, ...]:
    """Name the figures on which environments are compared. The last says most about a team."""
    return ("fitness", "wins") if counts_wins(findings) else ("score",)


def figure_names(findings: Findings) -> list[str]:
    """Name every figure that some run gave, with those that are tested first."""
    given = (name for runs in findings.outcomes for run in runs.values() for name in run.figures())
    return [*dict.fromkeys([*tested_figures(findings), *given])]
