"""Teams in any of the arena's languages: reading them, and fitting them to a side."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fireteam._errors import InputError
from fireteam.arena._language import (
    LANGUAGE,
    OPTIONAL_SETS,
    SET_OF_WORD,
    WORD_SETS,
    language_of,
    sets_named,
    sets_of,
)
from fireteam.arena._program import flatten
from fireteam.arena._rules import Side
from fireteam.storage._files import PathLike
from fireteam.trees import Language, Team, Tree
from fireteam.trees._classes import can_name_classes
from fireteam.trees._playbook import Playbook
from fireteam.trees._team import named_language, with_classes
from fireteam.trees._tree import MAX_DEPTH


class ArenaProgram(NamedTuple):
    """Trees as the engine runs them. It reads the sensors of teamwork only if it is told to."""

    instructions: NDArray[np.void]
    roots: list[int]
    uses_teamwork: bool


def parse_team(text: str, source: str = "team") -> Team:
    """Read a team, in the language of its first line with any further sets whose words it uses."""
    named = sets_named(named_language(text) or LANGUAGE.name)
    # A foreign language is refused here, by the message that names the paper's.
    team = Team.parse(text, LANGUAGE if named is None else language_of(WORD_SETS), source)
    used = [SET_OF_WORD[word] for word in further_words(team)]
    team = in_language(team, language_of([*(named or ()), *used]))
    # Files in the paper's language have always had their functions renamed as agents.
    if team.language is not LANGUAGE and can_name_classes(team.function_names):
        return replace(team, classes=team.function_names)
    return team


def further_words(team: Team) -> list[str]:
    """List the words in the team's trees that the paper's language lacks."""
    names = (node.name for tree in team.trees for node in tree.nodes)
    return [*dict.fromkeys(name for name in names if name in SET_OF_WORD)]


def in_language(team: Team, language: Language) -> Team:
    """Return the same team in another of the arena's languages, which must have all its words."""
    if team.language is language:
        return team
    _check_words(team, sets_of(language) or ())
    words = language.by_name
    trees = (
        Tree(tuple(words.get(node.name, node) for node in tree.nodes)) for tree in team._written
    )
    return replace(team, language=language, trees=tuple(trees))


def fitted(team: Team, side: Side) -> Team:
    """Give each of the side's classes the tree of that name, if the team names its trees so."""
    return with_classes(team, side.class_names, side.size)


def playable_trees(
    team: Team, side: Side, sets: Collection[str] = OPTIONAL_SETS
) -> tuple[Tree, ...]:
    """Give each of the side's agents its tree. `sets` are the words that the game can play."""
    check_playable(team, sets)
    return fitted(team, side).trees_for(side.size)


def check_playable(team: Team, sets: Collection[str]) -> None:
    _check_words(team, sets)
    if any(tree.depth > MAX_DEPTH for tree in team.trees):
        raise InputError(f"{team.source}: a tree is over the limit of {MAX_DEPTH} levels deep")


def program_of(
    sides: Iterable[tuple[Team | None, Side]], sets: Collection[str] = OPTIONAL_SETS
) -> ArenaProgram:
    """Lay out the trees of each side that has a team, in order."""
    trees, uses_teamwork = trees_of(sides, sets)
    return ArenaProgram(*flatten(trees), uses_teamwork)


def trees_of(
    sides: Iterable[tuple[Team | None, Side]], sets: Collection[str]
) -> tuple[Sequence[Tree], bool]:
    """List the trees of each side that has a team, and say whether any has words for teamwork."""
    teams = [(team, side) for team, side in sides if team]
    trees = [t for team, side in teams for t in playable_trees(team, side, sets)]
    uses_teamwork = any("teamwork" in (sets_named(team.language.name) or ()) for team, _ in teams)
    return trees, uses_teamwork


def _check_words(team: Team, sets: Collection[str]) -> None:
    own = sets_of(team.language)
    if own is None:
        raise InputError(f"{team.source}: the team is not in the arena's language")
    for word in further_words(team) if set(own) - set(sets) else ():
        if (name := SET_OF_WORD[word]) not in sets:
            cure = f'words = ["{name}"]' if name in OPTIONAL_SETS else "capture the flag"
            raise InputError(f"{team.source}: it uses '{word}', which needs a scenario of {cure}")


def load_playbook(path: PathLike) -> Playbook:
    """Read a playbook, in the paper's language with each further set of words that it uses."""
    playbook = Playbook.load(path, language_of(WORD_SETS))
    words = [word for play in playbook.plays for word in further_words(play.team)]
    language = language_of([SET_OF_WORD[word] for word in words])
    plays = [replace(play, team=in_language(play.team, language)) for play in playbook.plays]
    return replace(playbook, plays=plays)
