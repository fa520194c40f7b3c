"""Typed decision trees: languages, teams, and their text form."""

from fireteam.trees._deciding import decide
from fireteam.trees._language import Language
from fireteam.trees._team import Team
from fireteam.trees._tree import Tree

__all__ = ["Language", "Team", "Tree", "decide"]
