"""A team of trees, and its `.team` file."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from fireteam._errors import InputError, count, quote
from fireteam.storage._files import PathLike, read_text, require_format, write_text
from fireteam.trees._classes import (
    OneForAll,
    check_classes,
    classes_text,
    parse_classes,
    trees_of_classes,
)
from fireteam.trees._colouring import as_html
from fireteam.trees._compiler import compile_team
from fireteam.trees._deciding import Decision, Sensors
from fireteam.trees._declaration import plain_number
from fireteam.trees._language import Language
from fireteam.trees._memory import memory_in
from fireteam.trees._nodes import CONDITION, NUMBER, Node, Operation
from fireteam.trees._parsing import parse_functions
from fireteam.trees._printing import agent_names, function_text
from fireteam.trees._tree import Tree

_FORMAT = 1
_DATA_FORMAT = 1
_HEADER = re.compile(r"\s*#\s*fireteam\s+team\s+([0-9]{1,9})(?:\s*,\s*language\s+(\w+))?", re.I)
# Without this line, a file cut off after its first function would pass as one tree for all.
_TREE_COUNT = re.compile(r"[^\r\n]*\s*# ([0-9]{1,9}) trees, one for each agent")
_CLASSES = re.compile(r"[^\r\n]*\s*#\s*classes\s*:([^\r\n]*)", re.I)


@dataclass(frozen=True)
class Team:
    """One tree for each agent, in order, or a single tree that every agent follows.

    `str(team)` is the text of its `.team` file.

    Args:
        language: The words that the trees use.
        trees: The trees. If one tree serves all, any agent's index gives it. A team that a search
            hands back also repeats that tree for each agent; for a loaded team, see `trees_for`.
        source: Where the team was read from, for error messages.
        classes: Each agent's class, if they have classes. The agents of one class have the same
            tree, which the team's file and its exports hold once, under the name of the class.
        function_names: What the functions were called in the text that the team was read from.
            A scenario finds the trees of its classes by these, if the text listed no classes.

    Raises:
        InputError: The classes do not fit the trees, or one has a name that code could not have.

    Example:
        >>> language = Language("door", actions=["open", "shut"], conditions=["knock"])
        >>> team = Team.parse("def a(): return open if knock else shut", language)
        >>> print(team, end="")
        # fireteam team 1, language door
        <BLANKLINE>
        def every_agent():
            if knock:
                return open
            else:
                return shut
        >>> team.nodes, len(team.trees_for(3))
        (4, 3)
        >>> team.save("door.team")
        >>> Team.load("door.team", language) == team
        True
    """

    language: Language
    trees: tuple[Tree, ...] = field(repr=False, compare=False)
    source: str = field(default="team", compare=False)
    classes: tuple[str, ...] = field(default=(), repr=False, kw_only=True)
    function_names: tuple[str, ...] = field(default=(), compare=False, repr=False, kw_only=True)
    # These are the trees as the file has them. Teams are compared by them, so a team equals the
    # one that is loaded from its file.
    _written: tuple[Tree, ...] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if len(self.trees) == 1:
            object.__setattr__(self, "trees", OneForAll(self.trees))
        is_one_for_all = isinstance(self.trees, OneForAll)
        object.__setattr__(self, "_written", self.trees[:1] if is_one_for_all else self.trees)
        if self.classes:
            check_classes(self.classes, self.trees)

    @classmethod
    def parse(cls, text: str, language: Language, source: str = "team") -> Self:
        """Read a team from the text of a `.team` file. The text is never executed.

        Args:
            text: One function for each agent or each class, or one for all.
            language: The words that the text may use.
            source: What error messages call the text.

        Returns:
            The team.

        Raises:
            InputError: The text is not a team in this language. The message gives the line.
        """
        header = _HEADER.match(text)
        if header:
            require_format(int(header[1]), _FORMAT, f"{source}, line 1")
            if header[2] and not _is_part_of(header[2].lower(), language.name):
                raise InputError(
                    f"{source}, line 1: the team is in the language '{header[2]}', "
                    f"not '{language.name}'; name its game too, which show, simplify and export "
                    "take as --language"
                )
        names, trees = zip(*parse_functions(text, language, source), strict=True)
        if listed := header and _CLASSES.match(text, header.end()):
            try:
                classes = parse_classes(listed[1])
                trees = trees_of_classes(classes, names, trees)
                if spare := [name for name in names if name not in classes]:
                    raise InputError(f"the function {quote(spare[0])} is not among the classes")
            except InputError as error:
                raise InputError(f"{source}, line 2: {error}") from None
            return cls(language, trees, source, classes=classes)
        promised = header and _TREE_COUNT.match(text, header.end())
        if promised and len(trees) < int(promised[1]):
            raise InputError(
                f"{source}, line 2: this line promises {promised[1]} trees, but the file has "
                f"{len(trees)}; it is cut off, or else delete the line"
            )
        return cls(language, trees, source, function_names=names)

    @classmethod
    def load(cls, path: PathLike, language: Language) -> Self:
        """Read a `.team` file.

        Args:
            path: The file.
            language: The words that the file may use.

        Returns:
            The team.

        Raises:
            InputError: The file cannot be read, or is not a team in this language.
        """
        return cls.parse(read_text(Path(path)), language, str(path))

    def save(self, path: PathLike) -> None:
        """Write a `.team` file.

        Args:
            path: The file. One that is there is replaced in a single step.

        Raises:
            OSError: The file cannot be written.
        """
        write_text(Path(path), str(self))

    @property
    def nodes(self) -> int:
        """How many nodes the trees have in all. The tree of a class counts once."""
        return sum(map(len, named_trees(self).values() if self.classes else self._written))

    def trees_for(self, agents: int) -> tuple[Tree, ...]:
        """Give each agent its tree.

        Args:
            agents: The number of agents.

        Returns:
            A tree for each agent. A team of one tree repeats it.

        Raises:
            InputError: The team has several trees, but not that many.
        """
        if len(self._written) not in (1, agents):
            raise InputError(
                f"{self.source}: there are {len(self.trees)} trees for a team of "
                f"{count(agents, 'agent')}; give one function for each agent, or one for all"
            )
        return self._written * (agents // len(self._written))

    def compile(self) -> Callable[[int, Sensors], Decision]:
        """Turn the team into a plain Python function, which is the fastest way to run it.

        Returns:
            A function of an agent's number and its sensors, which answers as `decide` does. Agents
            count from 1, as in a team file. It raises `InputError` for an agent that has no tree.
            It cannot be pickled, so send the team to another process and compile it there.

        Example:
            >>> language = Language("door", actions=["open", "shut"], conditions=["knock"])
            >>> text = "def agent_1(): return shut\\ndef agent_2(): return open if knock else shut"
            >>> act = Team.parse(text, language).compile()
            >>> act(2, {"knock": True})
            ('open',)
        """
        return compile_team(self._written)

    def to_dict(self) -> dict[str, Any]:
        """The team as plain data for a game to load, which `export` writes as JSON.

        Returns:
            The format's number, the language's words, and each tree as a list of names and
            numbers in prefix order. docs/reference/exports.md describes the keys.

        Example:
            >>> language = Language("guard", actions=["rest", "back_off(number)"], numbers=["gap"])
            >>> team = Team.parse("def a(): return back_off(9) if gap < 2.5 else rest", language)
            >>> team.to_dict()["trees"]
            [['if', 'smaller', 'gap', 2.5, 'back_off', 9, 'rest']]
        """

        def words(operation: Operation) -> list[Node]:
            return [n for n in self.language.nodes if n.operation is operation and not n.is_memory]

        def entry(node: Node) -> float | str:
            return plain_number(node.operand) if node.operation is Operation.CONSTANT else node.name

        choices: dict[str, list[str]] = {}
        for node in words(Operation.CHOICE):
            choices.setdefault(node.type, []).append(node.name)
        return {
            "format": _DATA_FORMAT,
            "language": self.language.name,
            "actions": [
                {"name": node.name, "arguments": list(node.arguments)}
                for node in words(Operation.ACT)
            ],
            "conditions": [node.name for node in words(Operation.SENSE) if node.type == CONDITION],
            "numbers": [node.name for node in words(Operation.SENSE) if node.type == NUMBER],
            "choices": choices,
            "trees": [[entry(node) for node in tree.nodes] for tree in self._written],
            **({"classes": list(self.classes)} if self.classes else {}),
            **({"memory": True} if memory_in(self._written) else {}),
        }

    def __str__(self) -> str:
        header = f"# fireteam team {_FORMAT}, language {self.language.name}\n"
        if self.classes:
            header += f"# classes: {classes_text(self.classes)}\n"
        elif len(self._written) > 1:
            header += f"# {len(self.trees)} trees, one for each agent\n"
        functions = [function_text(*named) for named in named_trees(self).items()]
        return "\n".join([header, *functions])

    def _repr_html_(self) -> str:
        return as_html(str(self), self.language)


def for_agents(team: Team, agents: int) -> Team:
    """Return an equal team, with the same text, whose `trees` holds a tree for each agent."""
    trees = team.trees_for(agents)
    is_one_for_all = isinstance(team.trees, OneForAll) and not team.classes
    return replace(team, trees=OneForAll(trees)) if is_one_for_all else team


def with_classes(team: Team, classes: tuple[str, ...], size: int) -> Team:
    """Give each agent the tree that has the name of its class, if the team names its trees so."""
    if classes and team.classes == classes:
        return team
    if len(team._written) == 1:
        return Team(team.language, team.trees[:1], team.source)
    if team.classes and not classes and len(team.trees) != size:
        raise InputError(
            f"{team.source}: the team is for the classes {classes_text(team.classes)}, but the "
            f"side has {count(size, 'agent')} and no classes; name a scenario that has them"
        )
    names = team.classes or team.function_names
    is_by_agent = not team.classes and set(names) <= set(agent_names(len(names)))
    if not classes or is_by_agent or len(names) != len(team.trees):
        return team
    try:
        trees = trees_of_classes(classes, names, team.trees)
    except InputError as error:
        raise InputError(f"{team.source}: {error}") from None
    return Team(team.language, trees, team.source, classes=classes)


def function_names(team: Team) -> list[str]:
    """Name the function of each of the written trees. The agents of a class share one."""
    if team.classes:
        return [*team.classes]
    return ["every_agent"] if isinstance(team.trees, OneForAll) else agent_names(len(team.trees))


def named_trees(team: Team) -> dict[str, Tree]:
    return dict(zip(function_names(team), team._written, strict=True))


def named_language(text: str) -> str | None:
    """Return the name of the language that a team's first line gives, if it gives one."""
    header = _HEADER.match(text)
    return header[2].lower() if header and header[2] else None


def _is_part_of(name: str, whole: str) -> bool:
    """Say whether the language `whole` extends `name`, as `arena_teamwork` extends `arena`."""
    parts, whole_parts = name.split("_"), whole.split("_")
    return parts[0] == whole_parts[0] and set(parts) <= set(whole_parts)
