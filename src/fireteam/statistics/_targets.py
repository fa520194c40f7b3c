"""Judging a commander that aims for a share, such as an even match, by how near it came."""

from fireteam.statistics._intervals import Interval

TOLERANCE = 0.05


def target_verdict(name: str, share: Interval, target: float, control: Interval | None) -> str:
    """Say whether the share was within 5 points of its target. `control` chose at random."""
    if not share.ends:
        finding = "played one run, which is too few to judge it by"
    elif abs(share.mean - target) <= TOLERANCE:
        finding = "held its target"
    elif share.ends[0] <= target <= share.ends[1]:
        finding = "is not shown to hold or to miss its target"
    else:
        finding = "missed its target"
    beside = f", where choosing at random took {control.mean:.0%}" if control else ""
    return f"{name} {finding}: it aimed for {target:.0%}, and took {share:.0%}{beside}."
