"""Finding out whether a game's result depends on what its process played before.

A game is played both in a fresh process and in a used one. If the results differ, the game may
leak state, or may just not repeat. It leaks if some figure of the result is the same in several
fresh processes, and is otherwise twice in the used one.
"""

from collections.abc import Sequence
from contextlib import closing

from fireteam.bridge._copy import Copy, Played
from fireteam.bridge._protocol import Request, Result

# Checks grow rarer by this factor, which makes about five extra games in the first thousand.
_SPACING, _LEAST_SECOND_CHECK = 5, 50
# A game that is won or lost by the toss of a coin passes for a leak in under 1% of checks.
_FRESH_GAMES = 6


class LeakCheck:
    """It is told of each batch of games, and now and then plays one or two of them again."""

    def __init__(self, copies: Sequence[Copy]) -> None:
        self._copies = copies
        self._games = self._checks = self._next_check = 0

    def is_due_after(self, games: int) -> bool:
        self._games += games
        return self._games >= self._next_check

    def finds_leak(self) -> bool:
        copy = max(self._copies, key=lambda each: each.games)
        if copy.games < 2:
            return False
        self._checks += 1
        self._next_check = max(_SPACING * self._games, _LEAST_SECOND_CHECK)
        first, (before, last) = copy.first, copy.latest
        assert first
        # A process's first game was a fresh one, so this costs no new process.
        again = Played(first.request, copy.play(first.request))
        if _figures(again.result) != _figures(first.result):
            return _leaks(copy, last.request, again, first.result)
        # The first team may not touch what leaks, so every other check also takes the latest.
        if self._checks % 2 == 0:
            return False
        return _leaks(copy, before.request, last, _fresh(copy, last.request))


def _leaks(copy: Copy, before: Request, used: Played, fresh: Result) -> bool:
    """Tell whether a game that the copy played after `before` shows a leak."""
    expected = _figures(fresh)

    def differing(result: Result) -> set[str]:
        figures = _figures(result)
        return {name for name in {*figures, *expected} if figures.get(name) != expected.get(name)}

    suspects = differing(used.result)
    for fresh_games in range(1, _FRESH_GAMES):
        if suspects:
            suspects -= differing(_fresh(copy, used.request))
        if suspects and fresh_games == 1:
            # One odd result in the used process may have been chance.
            copy.play(before)
            suspects &= differing(copy.play(used.request))
    return bool(suspects)


def _fresh(like: Copy, request: Request) -> Result:
    with closing(Copy(like.program)) as copy:
        return copy.play(request)


def _figures(result: Result) -> dict[str, object]:
    # No measure can have either of these names.
    return {**result.measures, "score": result.score, "": result.branches}
