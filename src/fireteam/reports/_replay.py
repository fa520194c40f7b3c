"""A replay: a recording with its captions, ready for a page of its own or a part of a report."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fireteam.reports._templates import render, save_page
from fireteam.storage._files import PathLike


@dataclass(frozen=True)
class Replay:
    """One game, or part of a match. In a notebook it shows as the viewer.

    Attributes:
        title: Which game this is.
        setting: Its map and main settings, in words.
        outcome: How it ended, in words.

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
    # The recording, compressed for the viewer.
    _packed: str = field(repr=False)
    # The viewer's key explains these. Only the arena has items.
    _item_labels: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    # For each team whose trees are shown: its title, and the name and text of its file.
    _teams: Sequence[tuple[str, str, str]] = field(default=(), repr=False, compare=False)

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
