"""Trees for a class of agent that lacks some of its language's words."""

from collections.abc import Collection, Mapping, Sequence

from fireteam._errors import InputError, quote, suggest
from fireteam.trees._language import Language
from fireteam.trees._memory import DOING, word_for
from fireteam.trees._nodes import AND, IF, OR, Operation
from fireteam.trees._parts import Part, part_of
from fireteam.trees._tree import Tree

# For each class that lacks some words, those words.
Lacks = Mapping[str, frozenset[str]]

_OWN_WORDS = (Operation.ACT, Operation.SENSE, Operation.CHOICE)


def lacked_words(language: Language, names: Sequence[str]) -> frozenset[str]:
    """Check the words that a class lacks. One that lacks an action is never `doing` it."""
    own = (node for node in language.nodes if node.operation in _OWN_WORDS)
    known = [node.name for node in own if not node.is_memory]
    for name in names:
        if name not in known:
            cause = f"the language has no action, sensor or choice {quote(name)}"
            raise InputError(cause + suggest(name, known))
    first_action(language, names)
    return frozenset([*names, *(word_for(DOING, name) for name in names)])


def first_action(language: Language, lacked: Collection[str]) -> Tree:
    """Return the first action that is left, with the first of the arguments that it can take."""
    left = [node for node in language.nodes if node.name not in lacked]
    leaves = {node.type: node for node in reversed(left) if not node.arguments}
    for node in left:
        if node.operation is Operation.ACT and leaves.keys() >= {*node.arguments}:
            return Tree((node, *(leaves[kind] for kind in node.arguments)))
    raise InputError("that leaves no action")


def without_words(tree: Tree, lacked: Collection[str], language: Language) -> Tree:
    """Cut each test and rule that needs a word which is lacked. Some action is always left."""
    if not any(node.name in lacked for node in tree.nodes):
        return tree
    part = _kept(part_of(tree), lacked)
    return Tree(tuple(part.nodes())) if part else first_action(language, lacked)


def _kept(part: Part, lacked: Collection[str]) -> Part | None:
    arguments = [_kept(argument, lacked) for argument in part.arguments]
    kept = tuple(filter(None, arguments))
    if len(kept) == len(arguments):
        return None if part.node.name in lacked else Part(part.node, kept)
    return (arguments[-1] or arguments[-2]) if part.node in (IF, AND, OR) else None
