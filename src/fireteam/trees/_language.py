"""A language: the words that one game's trees may use."""

import copy
import keyword
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fireteam._errors import InputError, quote, suggest
from fireteam.trees._declaration import checked_declaration, plain_number, require_few_words
from fireteam.trees._memory import ALLIES_DOING, DOING, MEMORY_WORDS, memory_nodes, parts_of
from fireteam.trees._nodes import (
    ACTION,
    ARITHMETIC,
    CONDITION,
    ENVIRONMENT,
    FUNCTIONS,
    GREATER,
    IF,
    LOGIC,
    NUMBER,
    SMALLER,
    Node,
    Operation,
    constant,
)

_CONSTANTS = (1, 2, 3, 5, 10, 100, 200, 500, 1000)
_NAME = re.compile(r"[a-z][a-z0-9_]*")


@dataclass(frozen=True, init=False, repr=False)
class Language:
    """The actions and sensors of a game, with `if`, logic, comparisons and arithmetic added.

    Trees are typed as in Montana's strongly typed genetic programming (1995), so a search can
    only make trees that run. Every name is a lower-case Python name.

    Args:
        name: The language's name, which team files record.
        actions: What an agent can do. An action may take numbers, as `"keep_distance(number)"`
            does, and named choices, as `"move_to(place)"` does.
        conditions: The sensors that read true or false.
        numbers: The sensors that read a number.
        choices: The names of each kind of choice, such as `{"place": ["home", "base"]}`.
        constants: The numbers that a search starts from. A person may write any number.
        ranges: The least and greatest reading of some of the `numbers`. Simplifying relies on it.
        implications: Pairs of conditions: whenever the first is true, so is the second.
            Simplifying relies on these too.
        memory: Adds `doing(action)`, `doing_for` and `allies_doing(action)`, whose readings a
            `Squad` supplies.

    Attributes:
        nodes: The language's own words, then the operators and constants.
        functions: The nodes `abs`, `min` and `max`, which trees may use besides `nodes`. One is
            missing if the language has a word of its own by that name, or was made `without` it.

    Raises:
        InputError: A name is malformed or used twice, no tree could be completed, or there are
            over 2,000 actions, sensors, choices and constants together.

    Example:
        >>> language = Language(
        ...     "guard", actions=["rest", "keep_distance(number)"], numbers=["gap"], constants=[50]
        ... )
        >>> [node.name for node in language.nodes[:4]], language.nodes[2].type
        (['rest', 'keep_distance', 'gap', 'if'], 'number')
        >>> [node.name for node in language.without(["min"]).functions]
        ['abs', 'max']
        >>> Language.from_dict(language.to_dict()) == language
        True
    """

    name: str
    nodes: tuple[Node, ...]
    ranges: tuple[tuple[str, float, float], ...]
    implications: tuple[tuple[str, str], ...]
    # These are kept out of `nodes`, since the paper's search draws from those by position.
    functions: tuple[Node, ...] = ()
    memory: bool = False

    def __init__(
        self,
        name: str,
        *,
        actions: Sequence[str],
        conditions: Sequence[str] = (),
        numbers: Sequence[str] = (),
        choices: Mapping[str, Sequence[str]] | None = None,
        constants: Sequence[float] = _CONSTANTS,
        ranges: Mapping[str, tuple[float, float]] | None = None,
        implications: Sequence[tuple[str, str]] = (),
        memory: bool = False,
    ) -> None:
        self._declare(
            name, actions, conditions, numbers, choices, constants, ranges, implications, memory
        )
        require_few_words(self.to_dict())

    def _declare(
        self,
        name: str,
        actions: Sequence[str],
        conditions: Sequence[str] = (),
        numbers: Sequence[str] = (),
        choices: Mapping[str, Sequence[str]] | None = None,
        constants: Sequence[float] = _CONSTANTS,
        ranges: Mapping[str, tuple[float, float]] | None = None,
        implications: Sequence[tuple[str, str]] = (),
        memory: bool = False,
    ) -> None:
        vars(self).update(name=name, memory=bool(memory))
        choices = choices or {}
        for words in (actions, conditions, numbers, *choices.values()):
            if isinstance(words, str):
                raise self._error(f"{quote(words)} should be a list of names")
        sensors = [(word, CONDITION) for word in conditions] + [(word, NUMBER) for word in numbers]
        own = [_action(signature, index) for index, signature in enumerate(actions)]
        recalled = memory_nodes([node.name for node in own], len(sensors)) if memory else []
        own += [
            Node(word, Operation.SENSE, kind, operand=index)
            for index, (word, kind) in enumerate(sensors)
        ]
        own += [
            Node(word, Operation.CHOICE, kind, operand=index)
            for kind, words in choices.items()
            for index, word in enumerate(words)
        ]
        # With no number to sense, a comparison could only ever give one answer.
        operators = ARITHMETIC if numbers or memory else ()
        has_numbers = bool(operators) or any(NUMBER in node.arguments for node in own)
        literals = [*map(constant, dict.fromkeys(constants))] if has_numbers else []
        object.__setattr__(self, "nodes", (*own, *recalled, *LOGIC, *operators, *literals))
        taken = {node.name for node in own}
        object.__setattr__(self, "functions", tuple(f for f in FUNCTIONS if f.name not in taken))
        bounds = tuple((word, low, high) for word, (low, high) in (ranges or {}).items())
        object.__setattr__(self, "ranges", bounds)
        object.__setattr__(self, "implications", tuple(map(tuple, implications)))
        self._check_names([node.name for node in own], list(choices))
        self._check_types(own)
        self._check_promises(conditions, numbers)
        vars(self)["_declaration"] = {
            "name": name,
            "actions": [_signature(node) for node in own if node.operation is Operation.ACT],
            "conditions": [word for word, kind in sensors if kind == CONDITION],
            "numbers": [word for word, kind in sensors if kind == NUMBER],
            "choices": {kind: list(words) for kind, words in choices.items()},
            "constants": [plain_number(node.operand) for node in literals],
            "ranges": {word: [plain_number(low), plain_number(high)] for word, low, high in bounds},
            "implications": [list(pair) for pair in self.implications],
            **({"memory": True} if memory else {}),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Language":
        """Make a language from plain data, as read from JSON or TOML.

        Args:
            data: The constructor's arguments by name. An open end of a range may be the text
                `"inf"` or `"-inf"`. The key `without` may list nodes to leave out.

        Returns:
            The language.

        Raises:
            InputError: A key is unknown or missing, or its value cannot be used.
        """
        language = cls._of_any_size(data)
        require_few_words(language.to_dict())
        return language

    @classmethod
    def _of_any_size(cls, data: object) -> "Language":
        arguments = checked_declaration(data)
        left_out = arguments.pop("without", ())
        language = object.__new__(cls)
        language._declare(**arguments)
        return language.without(left_out) if left_out else language

    def to_dict(self) -> dict[str, Any]:
        """The language as plain data, which JSON and TOML can hold.

        Returns:
            A new dictionary, from which `from_dict` makes an equal language.
        """
        declaration: dict[str, Any] = vars(self)["_declaration"]
        return copy.deepcopy(declaration)

    def __repr__(self) -> str:
        return f"<Language {self.name}: {len(self.nodes)} nodes>"

    def __hash__(self) -> int:
        # A team's hash includes its language's, so this must not look at every node.
        return hash((self.name, len(self.nodes)))

    def __contains__(self, node: Node) -> bool:
        return self.by_name.get(node.name) == node

    def without(self, names: Sequence[str]) -> "Language":
        """Leave some nodes out, so that a search does not use them.

        Args:
            names: The names of nodes or functions, such as `"power"`, `"abs"` or `"1000"`.
                `"doing"` and `"allies_doing"` stand for those words with every action.

        Returns:
            A language without them, and without any node that could then not be completed.

        Raises:
            InputError: A name is unknown, or no tree could decide anything with what is left.
        """
        known = [*self.by_name, *(DOING, ALLIES_DOING) * self.memory]
        for name in names:
            if name not in known:
                raise InputError(f"there is no node {quote(name)}{suggest(name, known)}")
        nodes = [node for node in self.nodes if {node.name, *parts_of(node.name)}.isdisjoint(names)]
        depths = _least_depths(nodes)
        senses = {node.type for node in nodes if node.operation is Operation.SENSE}
        can_test = CONDITION in senses or (senses and (GREATER in nodes or SMALLER in nodes))
        for is_there, what in [
            (IF in nodes, "`if`"),
            (ACTION in depths, "action"),
            (can_test, "test"),
        ]:
            if not is_there:
                raise InputError(f"that leaves no {what}, so no tree could decide anything")
        kept = tuple(node for node in nodes if all(kind in depths for kind in node.arguments))
        left = {node.name for node in kept}
        declaration = self.to_dict()
        declaration["without"] = [*dict.fromkeys([*declaration.get("without", []), *names])]
        narrower = object.__new__(Language)
        vars(narrower).update(
            name=self.name,
            memory=self.memory,
            nodes=kept,
            functions=tuple(node for node in self.functions if node.name not in names),
            _declaration=declaration,
            ranges=tuple(entry for entry in self.ranges if entry[0] in left),
            implications=tuple(pair for pair in self.implications if left.issuperset(pair)),
        )
        return narrower

    @cached_property
    def by_name(self) -> Mapping[str, Node]:
        """Internal: each of `nodes` and `functions`, by its name."""
        return {node.name: node for node in (*self.nodes, *self.functions)}

    @cached_property
    def least_depth(self) -> Mapping[str, int]:
        """Internal: for each type that can be completed, the depth of its shallowest tree."""
        return _least_depths(self.nodes)

    def _check_names(self, words: list[str], kinds: list[str]) -> None:
        for word in [self.name, *words, *kinds]:
            if not _NAME.fullmatch(word) or keyword.iskeyword(word):
                raise self._error(f"{quote(word)} should be a lower-case Python name")
        taken = Counter([node.name for node in (*LOGIC, *ARITHMETIC)] + words)
        taken.update(MEMORY_WORDS * self.memory)
        for word in words:
            if taken[word] > 1:
                raise self._error(f"the name '{word}' is already taken")
        for kind in kinds:
            if kind in (ACTION, CONDITION, NUMBER, ENVIRONMENT):
                raise self._error(f"'{kind}' is a built-in type, so it cannot name choices")
        if not all(math.isfinite(node.operand) for node in self.nodes):
            raise self._error("constants must be finite")

    def _check_types(self, own: list[Node]) -> None:
        taken_by_actions = [kind for node in own for kind in node.arguments]
        for kind in taken_by_actions:
            if kind in (ACTION, CONDITION):
                raise self._error(
                    f"an action can take numbers and choices, but not the type '{kind}'"
                )
        for kind in [*taken_by_actions, ACTION, CONDITION]:
            if kind not in self.least_depth:
                raise self._error(f"there is no leaf of type '{kind}', so no tree could end")

    def _check_promises(self, conditions: Sequence[str], numbers: Sequence[str]) -> None:
        tested, measured = set(conditions), set(numbers)
        for word, low, high in self.ranges:
            if word not in measured or not low <= high:
                raise self._error(f"ranges: {quote(word)} should be a number, with its least first")
        for pair in self.implications:
            if len(pair) != 2 or not set(pair) <= tested:
                raise self._error(f"implications: {quote(pair)} should be a pair of conditions")

    def _error(self, cause: str) -> InputError:
        return InputError(f"language {quote(self.name)}: {cause}")


def _least_depths(nodes: Sequence[Node]) -> dict[str, int]:
    depths: dict[str, int] = {}
    for depth in range(1, len(nodes) + 1):
        ready = [node for node in nodes if all(kind in depths for kind in node.arguments)]
        if not (new := {node.type: depth for node in ready if node.type not in depths}):
            break
        depths = new | depths
    return depths


def _signature(action: Node) -> str:
    return f"{action.name}({', '.join(action.arguments)})" if action.arguments else action.name


def _action(signature: str, index: int) -> Node:
    name, _, arguments = signature.removesuffix(")").partition("(")
    kinds = tuple(kind.strip() for kind in arguments.split(",") if kind.strip())
    return Node(name, Operation.ACT, ACTION, kinds, index)
