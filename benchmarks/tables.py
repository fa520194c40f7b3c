"""Markdown tables, printed a row at a time."""

from fireteam.matches._turning_points import TurningPoints


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*columns: str) -> None:
    print()
    row(*columns)
    print("|---" * len(columns) + "|")


def turning(points: TurningPoints) -> str:
    median = "never" if points.median is None else f"{points.median:.0f}"
    return median + (f" ({points.never} never)" if points.never else "")
