"""Games that the arena has recorded, and the replays that are made of them."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Protocol

from fireteam.arena._behaviour import Behaviour
from fireteam.arena._codes import ITEM_LABELS
from fireteam.arena._map import Map
from fireteam.arena._recording import Recording
from fireteam.arena._rules import Rules
from fireteam.reports._cast import Cast
from fireteam.reports._events import events
from fireteam.reports._replay import Replay
from fireteam.reports._scene import flag_scene, scene
from fireteam.reports._tracks import Data, pack
from fireteam.runs._game import Evaluator
from fireteam.search._trials import Results
from fireteam.trees import Team

# With the scripts and styles, a page of one game then stays under 2 MB.
MOST_PACKED_BYTES = 1_800_000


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


def replay_of(
    footage: Footage, title: str, most_bytes: int = MOST_PACKED_BYTES, *, is_excerpt: bool = False
) -> Replay:
    """Pack the footage. If it is too big for a page, drop frames and shots until it fits."""
    recording, rules, layout, cast, setting, outcome, leaders = footage
    captions: Data = {"events": events(recording, rules, layout, cast)}
    if not is_excerpt:
        captions["ending"] = outcome
    describe = partial(flag_scene, commanders=leaders) if leaders else partial(scene)
    teams = [
        ("The team", "team.team", str(side.team))
        if number == cast.ours
        else ("Its opponent", "opponent.team", str(side.team))
        for number, side in enumerate(cast.sides)
        if side.team
    ]
    while True:
        packed = pack(describe(recording, rules, layout, cast) | captions)
        if len(packed) <= most_bytes or len(recording) <= 2:
            return Replay(title, setting, outcome, packed, ITEM_LABELS, teams)
        recording = recording.thinned()
