"""The figures of a study, after Figures 6 to 8 and Table 1 of Doherty and O'Riordan."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from fireteam.experiments.studies import _doherty as paper
from fireteam.experiments.studies._findings import Findings
from fireteam.experiments.studies._study import places_in_paper
from fireteam.reports._figures import (
    BLUE,
    INK,
    ORANGE,
    PANEL,
    RULE,
    SKY,
    Figure,
    colour_key,
    fading,
    figure,
    fitted,
    height_for_rows,
    legend_above,
    name_rows,
    plot_intervals,
)
from fireteam.runs._scenario import VALIDATION_GAMES
from fireteam.statistics._intervals import mean_interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_CELLS_LABELLED = 16
_INCHES_WIDE = 4.8
_WINS = f"wins of {VALIDATION_GAMES:,} games"


def study_figures(findings: Findings) -> dict[str, Figure]:
    """Draw the figures, and return them by the names of their files."""
    figures = {
        name: _by_environment(findings, title, draw)
        for name, title, draw in [
            ("fitness", "Fitness of the runs' teams (the paper's Figure 6)", _draw_fitness),
            ("best-wins", "Wins of the best team (Figure 7)", _draw_best_wins),
            ("outcomes", "Mean games won, drawn and lost (Figure 8)", _draw_outcomes),
        ]
    }
    if findings.generality:
        names = _names(findings)
        height = min(height_for_rows(names, least=0.36), 14)
        # The names stand both to the left and below.
        margin = 0.07 * max(len(line) for name in names for line in name.splitlines())
        figures["generality"] = figure(
            "Wins of each best team in each environment (Table 1)",
            partial(_draw_generality, findings),
            (max(height - 0.4 + margin, _INCHES_WIDE), height + margin),
            "Bold figures are at home."
            + " The paper's are in brackets." * any(places_in_paper(findings.study)),
        )
    return figures


def score_figure(findings: Findings) -> Figure:
    return _by_environment(findings, "Scores of the runs' teams", partial(_draw_runs, "score"))


def _by_environment(
    findings: Findings, title: str, draw: Callable[[Findings, "Axes"], None]
) -> Figure:
    """Give each environment a row, which has room for a long name however many there are."""
    names = _names(findings)

    def draw_named(axes: "Axes") -> None:
        draw(findings, axes)
        name_rows(axes, names)
        axes.set_ylabel(_varied(findings))
        legend_above(axes)

    return figure(title, draw_named, (_INCHES_WIDE, height_for_rows(names)))


def _names(findings: Findings) -> list[str]:
    values = [[*map(fitted, each.settings.values())] for each in findings.study.environments]
    between = ", " if max(sum(map(len, each)) for each in values) <= 16 else "\n"
    return [between.join(each) or "all runs" for each in values]


def _varied(findings: Findings) -> str:
    return fitted(", ".join(findings.study.vary))


def _mark_paper(
    findings: Findings, figures: Mapping[paper.Place | None, float], label: str, axes: "Axes"
) -> None:
    places = enumerate(places_in_paper(findings.study))
    if known := [(figures[place], row) for row, place in places if place in figures]:
        along, rows = zip(*known, strict=True)
        axes.plot(along, rows, "D", color=INK, mfc=PANEL, ms=5, label=label, clip_on=False)


def _draw_runs(measure: str, findings: Findings, axes: "Axes", least: float = -np.inf) -> None:
    runs = findings.values(measure)
    points = [(value, row - 0.15) for row, values in enumerate(runs) for value in values]
    axes.plot(*zip(*points, strict=True), "o", color=SKY, ms=3.5, label="a run")
    means = [mean_interval(values, least) for values in runs]
    plot_intervals(axes, means, np.arange(len(runs)) + 0.15, _with_interval("mean", runs))
    axes.set(xlabel=measure, xmargin=0.04)


def _with_interval(label: str, runs: Sequence[Sequence[float]]) -> str:
    return f"{label} (95% interval)" if max(map(len, runs)) > 1 else label


def _draw_fitness(findings: Findings, axes: "Axes") -> None:
    _draw_runs("fitness", findings, axes, least=0)
    axes.set(xlabel="fitness (0 is the best)", xlim=(0, 1.04 * axes.get_xlim()[1]))


def _draw_best_wins(findings: Findings, axes: "Axes") -> None:
    wins = [each.figures()["wins"] for each in findings.best]
    axes.barh(range(len(wins)), wins, 0.6, color=BLUE, label="ours")
    _mark_paper(findings, paper.BEST_WINS, "the paper's", axes)
    axes.set(xlabel=_WINS, xlim=(0, VALIDATION_GAMES))


def _draw_outcomes(findings: Findings, axes: "Axes") -> None:
    runs, before = findings.values("wins"), np.zeros(len(findings.outcomes))
    parts = [("wins", "won", SKY), ("draws", "drawn", RULE), ("losses", "lost", ORANGE)]
    for measure, label, colour in parts:
        games = [*map(fmean, findings.values(measure))]
        axes.barh(range(len(runs)), games, 0.6, before, color=colour, label=label)
        before = before + games
    means = [mean_interval(wins, 0, VALIDATION_GAMES) for wins in runs]
    plot_intervals(axes, means, range(len(runs)), _with_interval("wins", runs), INK)
    _mark_paper(findings, paper.MEAN_WINS, "the paper's wins", axes)
    axes.set(xlabel="games", xlim=(0, VALIDATION_GAMES))


def _draw_generality(findings: Findings, axes: "Axes") -> None:
    wins, places = np.array(findings.generality, float), places_in_paper(findings.study)
    names, along = _names(findings), range(len(wins))
    shades = axes.imshow(
        wins, fading(BLUE, 0.6), vmin=0, vmax=VALIDATION_GAMES, aspect="auto", interpolation="none"
    )
    for (home, away), ours in np.ndenumerate(wins if len(wins) <= _MOST_CELLS_LABELLED else []):
        theirs = paper.GENERALITY.get((places[home], places[away]))
        axes.text(
            away,
            home,
            ("" if np.isnan(ours) else f"{ours:.0f}") + ("" if theirs is None else f"\n({theirs})"),
            weight="bold" if home == away else "normal",
            ha="center",
            va="center",
            size=8,
        )
    name_rows(axes, names)
    axes.set_xticks(along, names, rotation=90)
    axes.set(xlabel=f"where it played ({_varied(findings)})", ylabel="the team's home")
    axes.grid(False)
    colour_key(axes, shades, _WINS)
