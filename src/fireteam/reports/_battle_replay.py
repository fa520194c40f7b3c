"""The replay of a team against the enemy."""

from fireteam._errors import count
from fireteam.arena._codes import UPDATES_A_SECOND
from fireteam.arena._recording import Recording
from fireteam.battles._evaluator import BattleEvaluator, totals_of
from fireteam.battles._game_choice import outcome_of
from fireteam.battles._scenario import opposing_team
from fireteam.reports._cast import battle_cast
from fireteam.reports._events import events
from fireteam.reports._replay import MOST_PACKED_BYTES, Replay, packed_to_fit
from fireteam.reports._scene import scene
from fireteam.reports._tracks import Data
from fireteam.search._trials import Results
from fireteam.trees import Team


def battle_replay(
    team: Team,
    evaluator: BattleEvaluator,
    number: int,
    result: Results,
    most_bytes: int = MOST_PACKED_BYTES,
) -> Replay:
    """Play game `number` again, and record it. `result` is how it is known to end."""
    scenario, arena = evaluator.of_game(number)
    cast = battle_cast(scenario, team, opposing_team(scenario))
    whole = arena.record(team, scenario.seed, number, totals_of(result).updates)
    marks = events(whole, scenario, scenario.map, cast)
    outcome = _outcome(result, whole, scenario.team.size)

    def describe(recording: Recording) -> Data:
        return scene(recording, scenario, scenario.map, cast) | {"events": marks, "ending": outcome}

    packed = packed_to_fit(whole, describe, most_bytes)
    return Replay(f"Game {number}", scenario.describe(), outcome, packed)


def _outcome(game: Results, recording: Recording, team_size: int) -> str:
    result = totals_of(game)
    time = f"{result.updates / UPDATES_A_SECOND:.1f} s"
    survivors = count(int(recording["alive"][-1, :team_size].sum()), "agent")
    return {
        "win": f"Won in {time}, with {survivors} left",
        "loss": f"Lost in {time}; the enemy has {result.enemy_health:,} health left",
        "draw": f"Drawn after {time}, with {survivors} left",
    }[outcome_of(game)]
