"""Typed decision trees: languages, teams, their text, and ways to run them."""

from fireteam.trees._arrays import TreeArrays, to_arrays
from fireteam.trees._compiler import decide
from fireteam.trees._language import Language
from fireteam.trees._nodes import Operation
from fireteam.trees._squad import Squad
from fireteam.trees._team import Team
from fireteam.trees._tracing import mark, place
from fireteam.trees._tree import Tree

__all__ = [
    "Language",
    "Operation",
    "Squad",
    "Team",
    "Tree",
    "TreeArrays",
    "decide",
    "mark",
    "place",
    "to_arrays",
]
