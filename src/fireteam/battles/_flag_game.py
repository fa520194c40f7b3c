"""Short matches of capture the flag, as a `Game`, and the two ways to play them."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import ClassVar

import numpy as np

from fireteam._flags import CAPTURES, RED, SIGNS
from fireteam.adaptation import PlaybookLearner
from fireteam.arena._codes import UPDATES_A_SECOND
from fireteam.arena._flag_game import FlagArena
from fireteam.arena._flag_rules import FlagRules, for_two_sides
from fireteam.arena._language import WORD_SETS
from fireteam.arena._recording import Recording
from fireteam.arena._short_matches import ShortMatchArena
from fireteam.battles._arena_game import ArenaEvaluator, ArenaGame, endings_of
from fireteam.battles._flag_opponents import NamedTable
from fireteam.battles._flag_scenario import FlagScenario
from fireteam.matches._commander_kinds import make_commander
from fireteam.matches._commanders import Commander, Trees
from fireteam.matches._matches import play_match
from fireteam.matches._scenario import MatchScenario
from fireteam.reports._cast import flag_cast
from fireteam.reports._footage import Footage
from fireteam.reports._scene import score_text
from fireteam.runs._game import Style
from fireteam.search._trials import Results, Values
from fireteam.storage._differences import word
from fireteam.trees import Team

# The two margins rank games that end alike. They are too small to put a draw above a win.
_FOR_CAPTURES, _FOR_DAMAGE = 0.5, 0.25
BEST_SCORE = 1 + _FOR_CAPTURES + _FOR_DAMAGE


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


class _Caller(Commander):
    """Calls a play for each state, and ends the match at its limit of captures or of time."""

    def __init__(self, learner: PlaybookLearner, rules: FlagScenario) -> None:
        super().__init__()
        self._learner, self._limit = learner, rules.capture_limit
        self.alarm = rules.max_updates / UPDATES_A_SECOND
        self.calls: dict[str, str] = {}
        # Ours are counted under 1, and theirs under -1.
        self.captures = {1: 0, -1: 0}
        self._call_play()

    def tell(self, event: str, state: str, seconds: float) -> None:
        super().tell(event, state, seconds)
        self.captures[SIGNS[event]] += event in CAPTURES
        if self._limit in self.captures.values():
            raise _MatchOverError
        self._call_play()

    def wake(self, seconds: float) -> bool:
        raise _MatchOverError

    def _call_play(self) -> None:
        play = self._learner.choose(self.state)
        self.calls[self.state], self.team = play.name, play.team


class FlagEvaluator(ArenaEvaluator[FlagScenario]):
    """A win scores 1 and a loss -1, before the margins. The opponent's score is the negative."""

    colours = "red", "blue"

    def _arena_for(self, environment: FlagScenario) -> ShortMatchArena:
        commander = opposing_commander(environment)
        blue = commander.team or commander.routine()
        assert blue, "a scenario refuses the commanders that learn"
        return ShortMatchArena(environment, environment.map, blue, self.measured)

    def _scores(self, measures: Mapping[str, Values]) -> Values:
        lead = measures["captures"] - measures["conceded"]
        done, taken = measures["damage"], measures["damage_taken"]
        return np.asarray(
            np.sign(lead)
            + _FOR_CAPTURES * lead / self.scenario.capture_limit
            + _FOR_DAMAGE * (done - taken) / np.maximum(done + taken, 1)
        )

    def _footage(
        self, recording: Recording, team: Team, environment: FlagScenario, result: Results
    ) -> Footage:
        opponent, rules = environment.opponent, for_two_sides(environment)
        cast = flag_cast(rules, [team, opponent if isinstance(opponent, Team) else None], RED)
        verb = {"win": "Won", "loss": "Lost", "draw": "Drawn"}[endings_of(result)[0]]
        seconds = result.measures["updates"][0] / UPDATES_A_SECOND
        outcome = f"{verb} {score_text(recording, -1, RED)} in {seconds:.1f} s"
        # A page that is shared should not give folders away.
        leaders = [PurePath(word(leader)).name for leader in (team, opponent)]
        setting = environment.describe()
        return Footage(recording, rules, environment.map, cast, setting, outcome, leaders)


def opposing_commander(environment: FlagScenario, seed: int = 0) -> Commander:
    """Make the very commander that `adapt` would make for the opponent under these rules."""
    opponent = environment.opponent
    if isinstance(opponent, Team):
        return Trees(opponent)
    if isinstance(opponent, NamedTable):
        return opponent.commander()
    rules = {name: getattr(environment, name) for name in FlagRules.model_fields}
    return make_commander(opponent, MatchScenario(map=environment.map, **rules), seed, None)


class FlagBattle(ArenaGame):
    """The fitness is how far the mean score falls short of the best possible."""

    scenario: FlagScenario
    word_sets, evaluator_kind = WORD_SETS, FlagEvaluator
    worst_fitness = 2 * BEST_SCORE
    styles: ClassVar[Mapping[str, Style]] = {
        "forward": Style("Share of time in their half", "stays at home", "pushes forward"),
        "armed": Style("Share of time with a fetched weapon", "travels light", "arms itself"),
        "possession": Style("Share of time with their flag", "seldom raids", "holds their flag"),
        "spread": Style("Spread of the squad, in pixels", "stays together", "spreads out"),
        "range": Style("Range of fighting, in pixels", "fights close up", "keeps far away"),
    }

    def __init__(self, scenario: FlagScenario) -> None:
        super().__init__(scenario, scenario.search.start, scenario.team)

    def matches_by_state(self) -> MatchesByState:
        return MatchesByState(self.scenario)

    def fitness(self, batch: Sequence[Results]) -> list[float]:
        return [BEST_SCORE - float(results.scores.mean()) for results in batch]

    def _reported_fitness(self, sums: Mapping[str, float], nodes: int) -> float:
        return BEST_SCORE - sums["score"] / sums["games"]
