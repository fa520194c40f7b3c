"""Figures of the scores of matches, and of their splits of roles over time."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fireteam._errors import count
from fireteam._flags import CAPTURES, ROLES, STATES
from fireteam.matches._adaptation import Adaptation
from fireteam.matches._decisions import Decision
from fireteam.matches._matches import Match
from fireteam.matches._turning_points import WINDOW, WINS, leads, recent_points
from fireteam.reports._figures import (
    BLUE,
    GREEN,
    INK,
    ORANGE,
    PURPLE,
    SKY,
    SOFT,
    Figure,
    count_along,
    figure,
    fitted,
    legend_above,
)
from fireteam.statistics._intervals import Interval, share_over_runs

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# What each capture or round of one run was worth to us, from 0 to 1.
Results = Sequence[float]

_MOST_RUNS_DRAWN = 40
_STRETCHES_OF_SHARES, _STRETCHES_OF_SPLITS = 10, 20
_INCHES = 4.8, 2.9
_CAPTURES = "captures by both sides"


def shares_figure(
    sides: Sequence[tuple[str, Sequence[Results], str]],
    unit: str = "capture",
    stretches: int = _STRETCHES_OF_SHARES,
    target: float | None = None,
) -> Figure:
    """Draw the mean share in each stretch of a run. Each side is a name, its runs and a colour."""
    edges = _edges([run for _, runs, _ in sides for run in runs], stretches)

    def draw(axes: "Axes") -> None:
        for index, (name, runs, colour) in enumerate(sides):
            shares = [_share([run[start:stop] for run in runs]) for start, stop in pairwise(edges)]
            mean, low, high = np.array([each or [None] * 3 for each in shares], float).T
            middles, dashes = (edges[:-1] + edges[1:]) / 2, ["-", "--", ":", "-."][index % 4]
            axes.fill_between(middles, low, high, color=colour, alpha=0.2, linewidth=0)
            axes.plot(middles, mean, f"o{dashes}", color=colour, ms=3, label=fitted(name))
        level, label = (0.5, "half") if target is None else (target, "the target")
        axes.axhline(level, color=SOFT, linestyle=":", linewidth=1, label=label)
        axes.set(xlim=(0, edges[-1]), ylim=(0, 1.02), ylabel="our share")
        axes.yaxis.set_major_formatter("{x:.0%}")
        count_along(axes, _CAPTURES if unit == "capture" else unit)
        legend_above(axes)

    note = f"Each point is a mean over the runs, in a stretch of {count(edges[1], unit)}."
    if any(len(runs) > 1 for _, runs, _ in sides):
        note += " A band is its 95% interval."
    return figure("Our share as the match goes on", draw, _INCHES, note)


def _edges(runs: Sequence[Results], stretches: int) -> NDArray[np.int64]:
    captures = max(*map(len, runs), 1)
    return np.array([*range(0, captures, math.ceil(captures / stretches)), captures])


def _share(stretches: Sequence[Results]) -> Interval | None:
    """Return the mean share, over the runs that reached this stretch."""
    counts = [(sum(each), len(each)) for each in stretches if each]
    return share_over_runs(counts) if counts else None


def course_figures(typical: Match, runs: Sequence[Match], control: Match | None) -> list[Figure]:
    """`typical` is one of the runs, and `control` is the typical one of their controls."""
    others = [run for run in runs if run is not typical][:_MOST_RUNS_DRAWN]

    def draw_runs(axes: "Axes", first: int, line_of: Callable[[list[int]], list[int]]) -> None:
        groups: list[tuple[str, list[Match], dict[str, Any]]] = [
            ("median run", [typical], {"color": BLUE, "zorder": 3}),
            ("other runs", others, {"color": SKY, "alpha": 0.5, "linewidth": 0.7}),
            ("random orders' median", [control] if control else [], {"color": ORANGE, "ls": "--"}),
        ]
        for label, matches, style in groups:
            for index, line in enumerate(line_of(match.scorers) for match in matches):
                along = range(first, first + len(line))
                axes.plot(along, line, label=None if index else label, **style)
        count_along(axes, _CAPTURES)

    def draw_points(axes: "Axes") -> None:
        draw_runs(axes, WINDOW, recent_points)
        axes.axhline(WINS, color=SOFT, linestyle=":", linewidth=1, label=f"{WINS} of {WINDOW}")
        axes.set(ylim=(0, WINDOW + 0.5), yticks=range(0, WINDOW + 1, 5), ylabel="our captures")
        _mark(axes, "absolute", typical.absolute_turning_point)

    def draw_lead(axes: "Axes") -> None:
        draw_runs(axes, 0, leads)
        axes.axhline(0, color=SOFT, linestyle=":", linewidth=1)
        axes.locator_params(axis="y", integer=True)
        axes.set_ylabel("our captures less theirs")
        _mark(axes, "relative", typical.relative_turning_point)

    lead = figure("Our lead", draw_lead, _INCHES)
    if len(typical.scorers) <= WINDOW:
        return [lead]
    return [figure(f"Our captures among the last {WINDOW}", draw_points, _INCHES), lead]


def _mark(axes: "Axes", kind: str, point: int | None) -> None:
    if point is None:
        axes.plot([], [], " ", label=f"no {kind} turning point")
    else:
        label = f"{kind} turning point: {point}"
        axes.axvline(point, color=INK, linestyle="-.", linewidth=1, label=label, clip_on=False)
    legend_above(axes)


def split_figures(runs: Iterable[Sequence[Decision]], result: Adaptation) -> list[Figure]:
    """Draw a chart for each state that arose."""
    edges = _edges([run.scorers for run in result.runs], _STRETCHES_OF_SPLITS)
    size = result.scenario.team_size
    return [
        figure(state, partial(_draw_split, edges, agents, size), (3.3, 2.4))
        for state, agents in zip(STATES, mean_splits(runs, edges), strict=True)
        if agents.any()
    ]


def mean_splits(
    runs: Iterable[Sequence[Decision]], edges: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Return the agents by state, stretch and role: a mean in each run, and then over the runs."""
    sums = np.zeros((len(STATES), len(edges) - 1, len(ROLES)))
    runs_counted = np.zeros((*sums.shape[:2], 1))
    for decisions in runs:
        agents, orders, scored = np.zeros_like(sums), np.zeros_like(runs_counted), 0
        for decision in filter(lambda decision: decision.ours, decisions):
            scored += decision.event in CAPTURES
            if scored < edges[-1]:
                place = STATES.index(decision.state), scored // edges[1]
                agents[place] += [decision.split[role] for role in ROLES]
                orders[place] += 1
        sums += agents / np.maximum(orders, 1)
        runs_counted += orders > 0
    return sums / np.maximum(runs_counted, 1)


def _draw_split(
    edges: NDArray[np.int64], agents: NDArray[np.float64], size: int, axes: "Axes"
) -> None:
    below = np.zeros(len(agents))
    for role, part, colour in zip(ROLES, agents.T, (BLUE, GREEN, PURPLE, ORANGE), strict=True):
        axes.stairs(below + part, edges, baseline=below, fill=True, color=colour, label=role)
        below = below + part
        # A line separates the roles, for readers to whom two of the colours look alike.
        axes.stairs(below, edges, baseline=None, color=INK, linewidth=0.4)
    axes.set(ylim=(0, size), yticks=range(size + 1), ylabel="agents")
    count_along(axes, _CAPTURES)
    legend_above(axes, len(ROLES))
