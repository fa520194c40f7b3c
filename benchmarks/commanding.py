"""OpenArena's speed under a commander, over its speed when left alone, in alternate rounds."""

import argparse
import math
import time
from collections.abc import Callable
from statistics import median
from threading import Event

from tables import heading, row

from fireteam import OpenArenaScenario
from fireteam._flags import RED, FlagEvent, GameEndedError
from fireteam.matches._commander_kinds import commanders_for
from fireteam.matches._matches import play_match
from fireteam.openarena._clocks import LockStep
from fireteam.openarena._environment import OpenArena
from fireteam.openarena._match import ServerMatch

SCENARIO = OpenArenaScenario(learner="bayes")
ROUNDS, GAME_SECONDS, FRAMES_A_SECOND, SETTLING_STEPS = 8, 200, 20, 6


class TimedMatch(ServerMatch):
    def next_event(self, until: float) -> FlagEvent | None:
        if self._clock.seconds >= GAME_SECONDS:
            raise GameEndedError
        return super().next_event(min(until, GAME_SECONDS))


def alone(match: TimedMatch, clock: LockStep) -> None:
    """Both sides follow their own leaders, and the server never pauses."""
    clock._server.ask(f"wait {GAME_SECONDS * FRAMES_A_SECOND}")


def commanded(match: TimedMatch, clock: LockStep) -> None:
    play_match(match, commanders_for(SCENARIO, 0), RED, captures=math.inf, time_limit=math.inf)


def commanded_by_timedemo(match: TimedMatch, clock: LockStep) -> None:
    clock.step(["set sv_fps 20", "set timedemo 1"])
    commanded(match, clock)


def seconds_for(environment: OpenArena, play: Callable[[TimedMatch, LockStep], None]) -> float:
    with environment.lock_step(Event()) as clock:
        match = TimedMatch(clock, SCENARIO)
        for _ in range(SETTLING_STEPS):
            match.step()
        clock.seconds, began = 0, time.perf_counter()
        play(match, clock)
        return time.perf_counter() - began


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="only check that it runs")
    if parser.parse_args().tiny:
        ROUNDS, GAME_SECONDS = 1, 5
    environment = OpenArena(SCENARIO)
    ways = {"Under `bayes`": commanded, "The same, with `timedemo`": commanded_by_timedemo}
    rounds = [
        {way: seconds_for(environment, way) for way in (alone, *ways.values())}
        for _ in range(ROUNDS)
    ]
    heading("Speed, over that of a server left alone", "Median", "Range")
    for name, way in ways.items():
        ratios = [each[alone] / each[way] for each in rounds]
        row(name, f"{median(ratios):.2f}", f"{min(ratios):.2f} to {max(ratios):.2f}")
    speed = GAME_SECONDS / median(each[alone] for each in rounds)
    print(f"\nLeft alone, it plays {speed:.0f} seconds of the game in one.")
