"""The best fixed policy against `stock` that a long offline search finds, for each map named.

It starts from the best split for all states alike, then improves one state at a time, weeding
out candidates by ever longer matches. Its seed is used for nothing else. The `veteran` of each map
is one of its results.
"""

import argparse
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from tables import heading, row

from fireteam import MatchScenario
from fireteam._flags import ROLES, STATES
from fireteam.adaptation._shares import Shares, all_splits
from fireteam.arena._flag_game import FlagArena
from fireteam.matches._commanders import Commander, Fixed, Stock
from fireteam.matches._matches import play_match

SEED = 1_000_000
SWEEPS = 2
# These are the candidates kept, and the matches that each then plays.
ROUNDS = ((35, 1), (10, 4), (3, 12))
CAPTURES = 50
# A policy that lets a match stand still this long is of no use, whatever its share.
TIME_LIMIT = 1200

Table = dict[str, Shares]


class Search:
    def __init__(self, name: str, rounds: Sequence[tuple[int, int]], captures: int) -> None:
        self._rounds, self._captures = rounds, captures
        scenario = MatchScenario().replace(map=name)
        self.arena = FlagArena(scenario, scenario.map)
        self.arena.prepare()
        self.next_match = 0

    def best_of(self, tables: list[Table]) -> Table:
        for kept, matches in self._rounds:
            tables = tables[:kept]
            numbers = range(self.next_match, self.next_match + matches)
            self.next_match += matches
            with ThreadPoolExecutor(2) as pool:
                shares = list(pool.map(self.share, tables, [numbers] * len(tables)))
            ranking = sorted(range(len(tables)), key=shares.__getitem__, reverse=True)
            tables = [tables[index] for index in ranking]
        return tables[0]

    def share(self, table: Table, numbers: range) -> float:
        """Captures that a stalled match never reached count as lost."""
        taken = 0
        for number in numbers:
            commanders: list[Commander] = [Stock(4, SEED + number)]
            commanders.insert(number % 2, Fixed(table))
            game = self.arena.start(SEED, number)
            match = play_match(
                game, commanders, number % 2, captures=self._captures, time_limit=TIME_LIMIT
            )
            taken += sum(match.scorers)
        return taken / (len(numbers) * self._captures)


def find(search: Search) -> Table:
    splits = all_splits(len(ROLES), 4)
    best = search.best_of([dict.fromkeys(STATES, split) for split in splits])
    for state in STATES * SWEEPS:
        best = search.best_of([best | {state: split} for split in splits])
    return best


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="only check that it runs")
    parser.add_argument("maps", nargs="*", default=["canyon"])
    arguments = parser.parse_args()
    effort = (((2, 1),), 1) if arguments.tiny else (ROUNDS, CAPTURES)
    heading("Map", "State", *ROLES)
    for map_name in arguments.maps:
        for each_state, shares in find(Search(map_name, *effort)).items():
            row(f"`{map_name}`", f"`{each_state}`", *(f"{4 * part:.0f}" for part in shares))
