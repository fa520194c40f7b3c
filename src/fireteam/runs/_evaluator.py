"""The protocol by which any game joins the searches, reports, studies and clusters."""

from collections.abc import Sequence
from typing import Protocol

from fireteam.search._trials import Results, Trial

# Every history has these figures, so no measure may take their names.
FIGURE_NAMES = ("score", "nodes")


class Evaluator(Protocol):
    def play(self, trials: Sequence[Trial]) -> list[Results]:
        """Play each team on each of its seeds. A team and a seed must fix a game's result."""
