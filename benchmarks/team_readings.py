"""TEAM under other readings of its paper, in a model of OpenArena's open field.

Two runs of the real game cannot tell readings apart, and a run there takes a hundred times as long.
The model is one of `slow_games`, with the worth of each split fitted to fixed tables in that game.
"""

import argparse
from collections.abc import Callable
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from slow_games import SlowKind, described_slow, play_slow
from small_games import one_role
from tables import heading, row

from fireteam.adaptation import BayesLearner, Learner, TeamLearner
from fireteam.adaptation._learner import Visit
from fireteam.matches._commanders import Commander, Haphazard, Learning
from fireteam.statistics._estimates import estimate

SEED = 1
ROLES = ("defend", "roam", "attack")
# These are the log odds that the next flag taken is ours, with 0 to 4 attackers.
BY_ATTACKERS = (-0.8, -0.16, 0.28, 0.47, 0.66)
FOR_EACH_ROAMER = 0.075
PATIENCE = 1e9


class DeafToReturns(TeamLearner):
    """A flag's return is no transition, so a genome waits for takes and captures alone."""

    def _learn(self, visit: Visit) -> None:
        is_take = visit.state == "both_home" or visit.next_state == "both_away"
        if visit.scores or is_take:
            super()._learn(visit)
        elif not visit.took_effect:
            self._trials.pop()


class Reading(NamedTuple):
    make: Callable[[int], Commander]
    order_delay: float = 3


def learning(
    kind: type[Learner] = TeamLearner,
    roles: tuple[str, ...] = ROLES,
    told_delay: float = 3,
    **options: Any,
) -> Callable[[int], Commander]:
    game = described_slow(roles, told_delay)
    return lambda seed: Learning(kind(game, 4, seed=seed, **options), PATIENCE)


READINGS = {
    "`random`": Reading(lambda seed: Haphazard(ROLES, 4, seed, PATIENCE)),
    "`team`": Reading(learning()),
    "Orders go out at once": Reading(learning(told_delay=0), order_delay=0),
    "A split that never arrived is judged too": Reading(learning(told_delay=0)),
    "The roles are only `defend` and `attack`": Reading(learning(roles=("defend", "attack"))),
    "The first genome is `stock`'s 2 and 2": Reading(
        learning(first_split={"defend": 2, "attack": 2})
    ),
    "Returns do not count": Reading(learning(DeafToReturns)),
    "Mutations are three times as large": Reading(learning(mutation=0.66)),
    "One population serves all states": Reading(learning(per_state=False)),
    "`bayes`": Reading(learning(BayesLearner)),
}


def log_odds(commander: Commander) -> float:
    split = commander.split(4)
    return BY_ATTACKERS[split["attack"]] + FOR_EACH_ROAMER * split.get("roam", 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="only check that it runs")
    runs, captures = (2, 6) if parser.parse_args().tiny else (30, 300)
    heading("In the model", "Share", "Last two thirds")
    for name, (make, order_delay) in READINGS.items():
        kind, random = SlowKind(one_role, taking=1, order_delay=order_delay), Random(SEED)
        matches = [
            play_slow(kind, log_odds, make(random.getrandbits(32)), captures, random)
            for _ in range(runs)
        ]
        spans = [[fmean(each.scorers[first:]) for each in matches] for first in (0, captures // 3)]
        row(name, *(f"{estimate(shares):.1%}" for shares in spans))
