"""A figure of lines over the generations, written straight to SVG.

Every run ends with a report, and Matplotlib would take longer to draw it than a short search takes.
"""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from fireteam.reports._figures import Figure, drawn, fitted

# These are in points, as is the text, which is 9 high.
_WIDTH, _HEIGHT = 281, 187
_TOP, _RIGHT, _BOTTOM = 21, 269, 153
_DIGIT, _LINE = 5.8, 11
_MOST_STEPS = 6
# A shorter line has a dot on each of its points.
_FEWEST_WITHOUT_DOTS = 10
_LONGEST_IN_FULL = 13


class Line(NamedTuple):
    """It has a gap wherever a value is NaN."""

    label: str
    colour: str
    is_dashed: bool
    values: Sequence[float]


def line_chart(
    title: str, generations: Sequence[float], lines: Sequence[Line], unit: str, is_share: bool
) -> Figure:
    """Draw the lines, which have a value for each generation. A share goes from 0 to 100%."""
    values = [value for line in lines for value in line.values if math.isfinite(value)]
    low, high = (Decimal(0), Decimal(1)) if is_share else _span(values or [0], Decimal("0.05"))
    first, last = _span(generations, Decimal(0))
    levels, names = _ticks(low, high), fitted(unit).splitlines()
    labels = [f"{level:.0%}" for level in levels] if is_share else _labels(levels)
    left = round(14 + _LINE * len(names) + _DIGIT * max(map(len, labels)))
    across, down = _scale(first, last, left, _RIGHT), _scale(low, high, _BOTTOM, _TOP)
    paths = [_path([*map(across, generations)], line.values, down) for line in lines]
    return drawn(
        title,
        "line_chart.svg",
        (_WIDTH, _HEIGHT),
        frame=(left, _TOP, _RIGHT, _BOTTOM),
        levels=zip(labels, map(down, levels), strict=True),
        steps=[(int(tick), across(tick)) for tick in _ticks(first, last, least_step=1)],
        unit=names,
        lines=[*zip(lines, paths, strict=True)],
        has_dots=len(generations) < _FEWEST_WITHOUT_DOTS,
    )


def _span(values: Sequence[float], margin: Decimal) -> tuple[Decimal, Decimal]:
    """Return the ends of an axis. Decimals cannot overflow, and give ticks that read exactly."""
    low, high = Decimal(min(values)), Decimal(max(values))
    # Values that differ only by rounding are drawn as equal.
    if math.isclose(low, high, rel_tol=1e-12):
        return low - (spare := abs(low) / 20 or Decimal(1)), high + spare
    return low - margin * (high - low), high + margin * (high - low)


def _ticks(low: Decimal, high: Decimal, least_step: int = 0) -> list[Decimal]:
    """Return the multiples of a round step that lie on the axis."""
    least = max((high - low) / _MOST_STEPS, Decimal(least_step))
    steps = (Decimal(digit).scaleb(least.adjusted()).normalize() for digit in (1, 2, 5, 10))
    step = next(each for each in steps if each >= least)
    return [step * times for times in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _labels(ticks: Sequence[Decimal]) -> list[str]:
    in_full = [f"{tick:,f}" for tick in ticks]
    if max(map(len, in_full)) > _LONGEST_IN_FULL:
        in_full = [f"{tick:e}" if tick else "0" for tick in ticks]
    return in_full


def _scale(low: Decimal, high: Decimal, start: int, end: int) -> Callable[[float | Decimal], float]:
    return lambda value: round(
        start + (end - start) * float((Decimal(value) - low) / (high - low)), 1
    )


def _path(xs: Sequence[float], values: Sequence[float], down: Callable[[float], float]) -> str:
    moves, is_joined = [], False
    for x, value in zip(xs, values, strict=True):
        if math.isfinite(value):
            moves.append(f"{'L' if is_joined else 'M'}{x} {down(value)}")
        is_joined = math.isfinite(value)
    return "".join(moves)
