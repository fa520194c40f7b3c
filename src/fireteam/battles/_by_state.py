"""A short match of capture the flag, in which the play changes with the state of the flags."""

import math
from contextlib import suppress

from fireteam._flags import CAPTURES, RED, SIGNS
from fireteam.adaptation import PlaybookLearner
from fireteam.arena._codes import UPDATES_A_SECOND
from fireteam.arena._flag_game import FlagArena
from fireteam.battles._flag_evaluator import opposing_commander
from fireteam.battles._flag_scenario import FlagScenario
from fireteam.matches._commanders import GamesOwn
from fireteam.matches._matches import play_match
from fireteam.trees import Team


class MatchesByState:
    """The evaluator cannot change a team in mid-match, so these go from event to event instead."""

    def __init__(self, scenario: FlagScenario) -> None:
        self._places = [(each, FlagArena(each, each.map)) for each in scenario.environments()]

    def play(self, learner: PlaybookLearner, number: int) -> tuple[dict[str, str], float]:
        """Give the play that was called in each state, and 1 for a win or else 0."""
        environment, arena = self._places[number % len(self._places)]
        ours = _Caller(learner, environment)
        commanders = ours, opposing_commander(environment, number)
        with suppress(_MatchOverError):
            game = arena.start(environment.seed, number)
            play_match(game, commanders, RED, captures=math.inf, time_limit=math.inf)
        return ours.calls, float(ours.captures[1] > ours.captures[-1])


class _MatchOverError(Exception):
    pass


class _Caller(GamesOwn):
    """Calls a play for each state, and ends the match at its limit of captures or of time."""

    def __init__(self, learner: PlaybookLearner, rules: FlagScenario) -> None:
        super().__init__()
        self._learner, self._limit = learner, rules.capture_limit
        self.alarm = rules.max_updates / UPDATES_A_SECOND
        self.calls: dict[str, str] = {}
        # Ours are counted under 1, and theirs under -1.
        self.captures = {1: 0, -1: 0}

    def tell(self, event: str, state: str, seconds: float) -> None:
        super().tell(event, state, seconds)
        self.captures[SIGNS[event]] += event in CAPTURES
        if self._limit in self.captures.values():
            raise _MatchOverError

    def wake(self, seconds: float) -> bool:
        raise _MatchOverError

    @property
    def team(self) -> Team:
        play = self._learner.choose(self.state)
        self.calls[self.state] = play.name
        return play.team
