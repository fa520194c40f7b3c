"""The best fixed table against an opponent that an offline search finds, for each map named.

It starts from the best split for all states alike, or from the opponent's table if that is better.
It then improves one state at a time, weeding out candidates by ever longer matches. Its seed is
used for nothing else. The `veteran` of each map is its result against `stock`.
"""

import argparse
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from tables import heading, row

from fireteam import MatchScenario
from fireteam._flags import ROLES, STATES
from fireteam._threads import check_threads
from fireteam.adaptation._shares import Shares, all_splits, whole_agents
from fireteam.arena._flag_game import FlagArena
from fireteam.matches._commander_kinds import make_commander
from fireteam.matches._commanders import Commander, Fixed
from fireteam.matches._matches import play_match

SEED = 1_000_000
# A policy that lets a match stand still this long is of no use, whatever its share.
TIME_LIMIT = 1200

Table = dict[str, Shares]


class Effort(NamedTuple):
    # These are the candidates kept, and the matches that each then plays.
    rounds: Sequence[tuple[int, int]]
    captures: int
    sweeps: int


FULL = Effort(((36, 1), (10, 4), (3, 12)), captures=50, sweeps=2)
QUICK = Effort(((36, 2), (9, 4), (3, 10)), captures=20, sweeps=1)
TINY = Effort(((2, 1),), captures=1, sweeps=1)


class Search:
    def __init__(self, name: str, opponent: str, effort: Effort, threads: int | None) -> None:
        self._rounds, self._captures, self.sweeps = effort
        self._threads = check_threads(threads)
        self.scenario = scenario = MatchScenario().replace(map=name, opponent=opponent)
        self.arena = FlagArena(scenario, scenario.map)
        self.arena.prepare()
        self.next_match = 0

    def best_of(self, tables: list[Table]) -> Table:
        for kept, matches in self._rounds:
            tables = tables[:kept]
            numbers = range(self.next_match, self.next_match + matches)
            self.next_match += matches
            with ThreadPoolExecutor(self._threads) as pool:
                shares = list(pool.map(self.share, tables, [numbers] * len(tables)))
            ranking = sorted(range(len(tables)), key=shares.__getitem__, reverse=True)
            tables = [tables[index] for index in ranking]
        return tables[0]

    def opponent(self, number: int) -> Commander:
        return make_commander(self.scenario.opponent, self.scenario, SEED + number, None)

    def share(self, table: Table, numbers: range) -> float:
        """Captures that a stalled match never reached count as lost."""
        taken = 0
        for number in numbers:
            commanders = [self.opponent(number)]
            commanders.insert(number % 2, Fixed(table))
            game = self.arena.start(SEED, number)
            match = play_match(
                game, commanders, number % 2, captures=self._captures, time_limit=TIME_LIMIT
            )
            taken += sum(match.scorers)
        return taken / (len(numbers) * self._captures)


def find(search: Search) -> Table:
    splits = all_splits(len(ROLES), 4)
    starts = [dict.fromkeys(STATES, split) for split in splits]
    if isinstance(opponent := search.opponent(0), Fixed):
        starts.append(dict(opponent._table))
    best = search.best_of(starts)
    for state in STATES * search.sweeps:
        best = search.best_of([best | {state: split} for split in splits])
    return best


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="only check that it runs")
    parser.add_argument("--quick", action="store_true", help="play a quarter as many captures")
    parser.add_argument("--opponent", default="stock")
    parser.add_argument("--threads", type=int)
    parser.add_argument("maps", nargs="*", default=["canyon"])
    arguments = parser.parse_args()
    effort = TINY if arguments.tiny else QUICK if arguments.quick else FULL
    heading("Map", "State", *ROLES)
    for map_name in arguments.maps:
        found = find(Search(map_name, arguments.opponent, effort, arguments.threads))
        for each_state, shares in found.items():
            row(f"`{map_name}`", f"`{each_state}`", *whole_agents(shares, 4))
