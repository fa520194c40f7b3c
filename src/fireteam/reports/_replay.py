"""A replay: a recording with its captions, ready for a page of its own or a part of a report."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

from fireteam.arena._behaviour import Behaviour
from fireteam.arena._codes import ITEM_LABELS
from fireteam.arena._map import Map
from fireteam.arena._recording import Recording
from fireteam.arena._rules import Rules
from fireteam.reports._cast import Cast
from fireteam.reports._events import events
from fireteam.reports._scene import flag_scene, scene
from fireteam.reports._templates import render, save_page
from fireteam.reports._tracks import Data, pack
from fireteam.runs._game import Evaluator
from fireteam.search._trials import Results
from fireteam.storage._files import PathLike
from fireteam.trees import Team

# With the scripts and styles, a page of one game then stays under 2 MB.
MOST_PACKED_BYTES = 1_800_000


@dataclass(frozen=True)
class Replay:
    """One game, or part of a match. In a notebook it shows as the viewer.

    Attributes:
        title: Which game this is.
        setting: Its map and main settings, in words.
        outcome: How it ended, in words.
        packed: The recording, compressed for the viewer. It is empty for a game that is not drawn.

    Example:
        >>> from fireteam import Scenario, watch
        >>> from fireteam.arena import LANGUAGE
        >>> from fireteam.trees import Team
        >>> team = Team.parse("def every_agent(): return attack_target", LANGUAGE)
        >>> replay = watch(team, Scenario(max_updates=10))
        >>> replay.save("battle.html")
        >>> replay.title, replay.html().splitlines()[0]
        ('Game 0', '<!doctype html>')
    """

    title: str
    setting: str
    outcome: str
    packed: str = field(repr=False)
    # The viewer's key explains these.
    _item_labels = ITEM_LABELS

    def html(self) -> str:
        """Make a whole page, which needs no network and no server.

        Returns:
            The page's HTML.
        """
        return render("replay.html", replay=self)

    def save(self, path: PathLike) -> None:
        """Write the page to a file.

        Args:
            path: Its name, which ends in `.html`.

        Raises:
            InputError: A file that fireteam did not write is already there.
        """
        save_page(Path(path), self.html())

    def _repr_html_(self) -> str:
        # A frame keeps the notebook's styles and keys apart from the viewer's.
        size = "width:100%;height:720px;border:0"
        return (
            f'<iframe title="Replay" style="{size}" srcdoc="{html.escape(self.html())}"></iframe>'
        )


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
    while True:
        packed = pack(describe(recording, rules, layout, cast) | captions)
        if len(packed) <= most_bytes or len(recording) <= 2:
            return Replay(title, setting, outcome, packed)
        recording = recording.thinned()
