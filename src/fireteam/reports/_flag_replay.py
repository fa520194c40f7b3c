"""The replay of a short match of capture the flag, in which trees drive red."""

from pathlib import PurePath

from fireteam._flags import RED
from fireteam.arena._codes import UPDATES_A_SECOND
from fireteam.arena._flag_rules import for_two_sides
from fireteam.arena._recording import Recording
from fireteam.battles._flag_evaluator import FlagEvaluator
from fireteam.battles._game_choice import outcome_of
from fireteam.reports._cast import flag_cast
from fireteam.reports._events import events
from fireteam.reports._flag_scene import flag_scene, score_text
from fireteam.reports._replay import MOST_PACKED_BYTES, Replay, packed_to_fit
from fireteam.reports._tracks import Data
from fireteam.search._trials import Results
from fireteam.storage._differences import word
from fireteam.trees import Team

_VERBS = {"win": "Won", "loss": "Lost", "draw": "Drawn"}


def flag_replay(
    team: Team,
    evaluator: FlagEvaluator,
    number: int,
    result: Results,
    most_bytes: int = MOST_PACKED_BYTES,
) -> Replay:
    """Play game `number` again, and record it. `result` is how it is known to end."""
    scenario, arena = evaluator.of_game(number)
    opponent, rules = scenario.opponent, for_two_sides(scenario)
    cast = flag_cast(rules, [team, opponent if isinstance(opponent, Team) else None], RED)
    updates = int(result.measures["updates"][0])
    whole = arena.record(team, scenario.seed, number, updates)
    marks = events(whole, rules, scenario.map, cast)
    # A page that is shared should not give folders away.
    names = [PurePath(word(leader)).name for leader in (team, opponent)]
    verb, score = _VERBS[outcome_of(result)], score_text(whole, -1, RED)
    outcome = f"{verb} {score} in {updates / UPDATES_A_SECOND:.1f} s"

    def describe(recording: Recording) -> Data:
        data = flag_scene(recording, rules, scenario.map, cast, names)
        return data | {"events": marks, "ending": outcome}

    packed = packed_to_fit(whole, describe, most_bytes)
    return Replay(f"Game {number}", scenario.describe(), outcome, packed)
