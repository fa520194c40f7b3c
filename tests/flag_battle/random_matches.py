"""Short matches between random trees, for the test that has bounds checks on."""

from fireteam import FlagScenario
from fireteam.battles._flag_game import BEST_SCORE, FlagEvaluator
from fireteam.battles._flag_opponents import COMMANDERS
from fireteam.search._trials import Trial
from fireteam.search.paper._growing import Grower
from fireteam.trees import Team


def play_short_matches(random, **rules):
    """A random team plays a commander, and then another random team."""
    opponent, limit = random.choice(COMMANDERS), random.choice([1, 1000])
    scenario = FlagScenario(
        opponent=opponent, words="teamwork", capture_limit=limit, max_updates=1500, **rules
    )
    grower = Grower(scenario.language, 2, 5)
    ours, theirs = (
        Team(
            scenario.language, tuple(grower.ramped_tree(random) for _ in range(scenario.team_size))
        )
        for _ in range(2)
    )
    evaluator = FlagEvaluator(scenario, 1, measured=True)
    for results in evaluator.play([Trial(ours, [0]), Trial(ours, [1], theirs)]):
        assert abs(results.scores[0]) <= BEST_SCORE, rules
        assert all(0 <= results.measures[name][0] <= 1 for name in ("forward", "possession")), rules
