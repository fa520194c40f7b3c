"""What a game that can be drawn gives to the pages, and the replay that is made from it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from fireteam.arena._behaviour import Behaviour
from fireteam.arena._map import Map
from fireteam.arena._recording import Recording
from fireteam.arena._rules import Rules
from fireteam.reports._cast import Cast
from fireteam.reports._events import events
from fireteam.reports._replay import MOST_PACKED_BYTES, Replay, packed_to_fit
from fireteam.reports._scene import flag_scene, scene
from fireteam.reports._tracks import Data
from fireteam.runs._evaluator import Evaluator
from fireteam.search._trials import Results
from fireteam.trees import Team


class Footage(NamedTuple):
    """One recorded game, with its captions."""

    recording: Recording
    rules: Rules
    layout: Map
    cast: Cast
    setting: str
    outcome: str
    # In capture the flag, these name what leads red and blue.
    leaders: Sequence[str] = ()


class Observation(NamedTuple):
    """What both sides did in many games on one map, and the colours that they have in a replay."""

    behaviour: Behaviour
    layout: Map
    colours: tuple[str, str]


class Recorder(Evaluator, Protocol):
    """The evaluator of a game that `is_drawn`."""

    def footage(self, team: Team, number: int, result: Results) -> Footage: ...

    def observe(self, team: Team, place: int, games: int) -> Observation: ...


def replay_of(footage: Footage, title: str, most_bytes: int = MOST_PACKED_BYTES) -> Replay:
    whole, rules, layout, cast, setting, outcome, leaders = footage
    captions = {"events": events(whole, rules, layout, cast), "ending": outcome}

    def describe(recording: Recording) -> Data:
        if leaders:
            return flag_scene(recording, rules, layout, cast, leaders) | captions
        return scene(recording, rules, layout, cast) | captions

    return Replay(title, setting, outcome, packed_to_fit(whole, describe, most_bytes))
