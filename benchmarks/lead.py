"""The search for a lasting lead over OpenArena's stock leader. It takes over an hour of one core.

Every attempt is tried briefly, and the best is judged on new matches. The server takes no seed, so
the scores are kept in benchmarks/openarena/lead.json, and a match there is not played again.
"""

import argparse
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

from scipy.stats import binomtest
from tables import heading, row
from tactics import Tactic, TacticalMatch, newest_defend, waves_of

from fireteam import OpenArenaScenario
from fireteam.matches._commander_kinds import commanders_for
from fireteam.matches._matches import play_match
from fireteam.openarena._environment import OpenArena
from fireteam.storage._files import write_text

KEPT = Path(__file__).with_name("openarena") / "lead.json"
CAPTURES_IN_A_MATCH = 100


class Attempt(NamedTuple):
    tactic: Tactic
    settings: dict[str, Any] = {}  # noqa: RUF012 - never changed


ONE_GUARD = newest_defend(both_home=1, theirs_away=1)
TACTICS = {
    "All attack": Attempt(newest_defend()),
    "The newest defends": Attempt(ONE_GUARD),
    "The newest defends, or two while we hold their flag": Attempt(
        newest_defend(both_home=1, theirs_away=2)
    ),
    "The two newest defend, only while we hold their flag": Attempt(newest_defend(theirs_away=2)),
    "Waves of two": Attempt(waves_of(2)),
    "Waves of three": Attempt(waves_of(3)),
}
SETTINGS = {
    "The newest defends, at skill 2": Attempt(ONE_GUARD, {"team": {"skill": 2}}),
    "The newest defends, at skill 5": Attempt(ONE_GUARD, {"team": {"skill": 5}}),
    "The newest defends, three a side": Attempt(ONE_GUARD, {"team": {"size": 3}}),
    "The newest defends, six a side": Attempt(ONE_GUARD, {"team": {"size": 6}}),
    "The newest defends, on oasago2": Attempt(ONE_GUARD, {"map": "oasago2"}),
}


def play(attempt: Attempt, side: int, captures: int = CAPTURES_IN_A_MATCH) -> list[int]:
    """Our captures and theirs."""
    # Any fixed split would do: it silences our own leader, and the tactic gives the orders.
    scenario = OpenArenaScenario(learner="rush", **attempt.settings)
    commanders = commanders_for(scenario, 0)[:: -1 if side else 1]
    with OpenArena(scenario).lock_step(Event()) as clock:
        game = TacticalMatch(clock, scenario, side, attempt.tactic)
        scorers = play_match(
            game, commanders, side, captures=captures, time_limit=scenario.time_limit
        ).scorers
    return [scorers.count(1), scorers.count(0)]


def table(stage: str, attempts: dict[str, Attempt], matches: int) -> dict[str, float]:
    """Each attempt's share. Sides alternate."""
    heading(stage, "Captures", "Share", "95% interval")
    kept, shares = json.loads(KEPT.read_text()) if KEPT.exists() else {}, {}
    for name, attempt in attempts.items():
        scores = kept.setdefault(stage, {}).setdefault(name, [])
        sides = [number % 2 for number in range(len(scores), matches)]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for score in pool.map(play, [attempt] * len(sides), sides):
                scores.append(score)
                write_text(KEPT, json.dumps(kept) + "\n")
        ours, theirs = map(sum, zip(*scores, strict=True))
        low, high = binomtest(ours, ours + theirs).proportion_ci(method="wilson")
        shares[name] = ours / (ours + theirs)
        row(name, f"{ours:,} : {theirs:,}", f"{shares[name]:.1%}", f"{low:.1%} to {high:.1%}")
    return shares


def try_then_judge(stage: str, attempts: dict[str, Attempt], matches: int) -> None:
    shares = table(stage, attempts, matches)
    # The best of several brief tries is flattered by luck, so only these new matches count.
    best = max(shares, key=shares.__getitem__)
    table("On new matches", {best: attempts[best]}, matches=20)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="only check that it runs")
    if parser.parse_args().tiny:
        heading("Tactic", "Our captures", "Theirs")
        row("Waves of two", *play(TACTICS["Waves of two"], side=0, captures=1))
        raise SystemExit
    try_then_judge("Tactic", TACTICS, matches=4)
    try_then_judge("Setting", SETTINGS, matches=2)
