"""Finding out whether a game's runtime decides as Python does. If not, every score is wrong."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from fireteam._errors import InputError
from fireteam.runs._game import Game, unseen_seeds
from fireteam.runs._identity import figures_of
from fireteam.search._space import Space
from fireteam.search._trials import Asking, Results, Traced, TracedDecision, Trial
from fireteam.search.paper._growing import Grower
from fireteam.trees import Team, Tree
from fireteam.trees._deciding import calculate, find_action
from fireteam.trees._nodes import (
    AND,
    CONDITION,
    GREATER,
    IF,
    NOT,
    NUMBER,
    OR,
    SMALLER,
    Node,
    Operation,
    constant,
)
from fireteam.trees._team import for_agents

_CURE = (
    "Every score would be wrong. Take the runtime from this release of fireteam or, if it is your "
    "own, check it against the meaning of each node in docs/reference/language.md."
)
# A runtime may hold a reading in single precision, which is this much coarser than the trace.
_ROUNDING = 1e-6
_TRIES = 20
# A suspect test is played both ways round once, and then ten times more. A game that is won by the
# toss of a coin, and does not repeat, passes all that for a fault once in four million times.
_CONFIRMATIONS = (1, 10)

Nodes = tuple[Node, ...]


class DisagreementError(InputError):
    """The game's runtime does not run trees as Python does."""


class SampleTeams:
    """Teams for trying a game out. They keep to the search's limits, on which a game may rely."""

    def __init__(self, game: Game) -> None:
        scenario = game.scenario
        self._space = Space(
            game.language,
            scenario.team_size,
            scenario.search,
            game.start,
            game.classes,
            lacks=game.lacks,
        )
        self.language, self._random = self._space.language, Random("sample teams")
        self._grower = Grower(self.language, 3, 5)
        self.lacked = {word for words in game.lacks.values() for word in words}

    def of(self, nodes: Nodes) -> Team | None:
        """Give every agent this tree, if the limits allow that."""
        trees = (Tree(nodes),) * self._space.size
        return self._space.team(trees) if self._space.allows(trees) else None

    def actions(self) -> list[Nodes]:
        """List each action, with the first of the words or numbers that it can take."""
        leaves = {node.type: node for node in reversed(self.language.nodes) if not node.arguments}
        acts = (node for node in self.language.nodes if node.operation is Operation.ACT)
        return [(node, *(leaves[kind] for kind in node.arguments)) for node in acts]

    def random(self) -> Team:
        for _ in range(_TRIES):
            trees = tuple(self._grower.ramped_tree(self._random) for _ in range(self._space.size))
            if self._space.allows(trees):
                return self._space.team(trees)
        return self._space.team(self._space.smallest(self._random))


def check_agreement(game: Game, *, thorough: bool = False) -> Asking[None]:
    """Raise `DisagreementError` if the runtime is shown to be wrong. It takes about six games."""
    teams, seeds = SampleTeams(game), unseen_seeds("checks", range(12 if thorough else 3))
    # Small batches let `check` give up on a slow game in time.
    for first in range(0, len(seeds), 3):
        trials = [Traced(teams.random(), [seed]) for seed in seeds[first : first + 3]]
        for trial, results in zip(trials, (yield trials), strict=True):
            check_traces(trial.team, results, game.scenario.team_size)
    yield from _check_operators(teams, seeds[:1], thorough)


def check_traces(team: Team, results: Results, agents: int) -> None:
    # A tree for all serves any agent, even in a game that has more of them than its file says.
    trees = for_agents(team, agents).trees
    for decision in (each for trace in results.traces for each in trace):
        tree = trees[decision.place_in(team)]
        if (branches := _branches(tree, decision)) and decision.branch not in branches:
            raise DisagreementError(
                f"the game's runtime does not decide as Python does. Agent {decision.agent + 1} "
                f"took action number {decision.branch + 1} of its tree, where the readings "
                f"{dict(decision.readings)} lead to number {branches[0] + 1}, in this team:\n\n"
                f"{team}\n{_CURE}"
            )


def _branches(tree: Tree, decision: TracedDecision) -> list[int]:
    """List the branches that the readings could lead to. It is empty if one of them is missing."""
    actions = [at for at, node in enumerate(tree.nodes) if node.operation is Operation.ACT]
    try:
        return [actions.index(find_action(tree, it)) for it in _roundings(decision.readings)]
    except KeyError:
        return []


def _roundings(readings: Mapping[str, float]) -> Iterator[Mapping[str, float]]:
    yield readings
    for name, value in readings.items():
        for factor in () if float(value).is_integer() else (1 - _ROUNDING, 1 + _ROUNDING):
            yield {**readings, name: value * factor}


def _check_operators(teams: SampleTeams, seeds: Sequence[int], thorough: bool) -> Asking[None]:
    """Check each operator by scores alone, which needs no trace.

    A tree whose tests are on constants must play just as the action that they lead to. If it plays
    as the other action instead, and does so again when the two are swapped, a test was misjudged.
    """

    unsteady: set[str] = set()

    def results_of(trees: Sequence[Nodes]) -> Asking[list[dict[str, float]]]:
        trials = [Trial(team, seeds) for team in map(teams.of, trees) if team]
        return [steady(figures_of(results, 0)) for results in (yield trials)] if trials else []

    def steady(figures: Mapping[str, float]) -> dict[str, float]:
        return {name: value for name, value in figures.items() if name not in unsteady}

    first, *others = teams.actions()
    if not (twice := (yield from results_of([first, first]))):
        return
    # A figure that does not repeat, such as the time taken, would hide every match.
    unsteady |= {name for name, _ in twice[0].items() ^ twice[1].items()}
    plain = [steady(twice[0])]
    for second in others[: None if thorough else 2]:
        if (other := (yield from results_of([second]))) != plain:
            break
    else:
        return
    every = [*_true_tests(teams, thorough)]
    for tests in _in_groups(every, teams, first, second)[: None if thorough else 1]:
        if (yield from results_of([_behind(tests, first, second)])) != other:
            continue
        for test in tests:
            both_ways = [_behind([test], first, second), _behind([test], second, first)]
            for times in _CONFIRMATIONS:
                if (yield from results_of(both_ways * times)) != (other + plain) * times:
                    break
            else:
                team = teams.of(_behind([test], first, second))
                raise DisagreementError(
                    "the game's runtime does not decide as Python does. It takes the wrong branch "
                    f"in this team:\n\n{team}\n{_CURE}"
                )


def _true_tests(teams: SampleTeams, thorough: bool) -> Iterator[tuple[Nodes, bool]]:
    """Yield conditions that try each operator of the language, each with its truth."""
    words, (seven, two) = {*teams.language.nodes}, map(constant, (7, 2))
    yes: Nodes
    no: Nodes
    comparisons = [node for node in (GREATER, SMALLER) if node in words]
    shared = (node for node in teams.language.nodes if node.name not in teams.lacked)
    sensors = (node for node in shared if node.type == CONDITION and not node.arguments)
    for node in comparisons:
        for left, right in [(seven, two), (two, seven), (two, two)]:
            yield _with_truth((node, left, right))
    if comparisons:
        no, yes = sorted([(comparisons[0], seven, two), (comparisons[0], two, seven)], key=_value)
    elif NOT in words and (sensor := next(sensors, None)):
        # Of a sensor and its negation, just one is true.
        yes, no = (sensor,), (NOT, sensor)
    else:
        return
    yield from (((node, *yes, *no), node is OR) for node in (AND, OR) if node in words)
    if comparisons and NOT in words:
        yield (NOT, *yes), False
    # A search never writes the functions, such as `abs`, so its runtime need not know them.
    functions = teams.language.functions if thorough else ()
    for node in (*teams.language.nodes, *functions) if comparisons else ():
        if node.type == NUMBER and node.arguments:
            number = (node, seven, two)[: 1 + len(node.arguments)]
            for step in (-0.25, 0.25):
                yield _with_truth((comparisons[0], *number, constant(_value(number) + step)))


def _value(expression: Nodes) -> float:
    """Evaluate an expression of constants, whose nodes are in prefix order."""
    stack: list[float] = []
    for node in reversed(expression):
        arguments = [stack.pop() for _ in node.arguments]
        stack.append(calculate(node.operation, *arguments) if arguments else node.operand)
    return stack[0]


def _with_truth(condition: Nodes) -> tuple[Nodes, bool]:
    return condition, bool(_value(condition))


def _behind(tests: Sequence[tuple[Nodes, bool]], right: Nodes, wrong: Nodes) -> Nodes:
    """Build a tree that leads to the right action only if every test is judged truly."""
    for condition, truth in reversed(tests):
        right = (IF, *condition, *right, *wrong) if truth else (IF, *condition, *wrong, *right)
    return right


def _in_groups(
    tests: Sequence[tuple[Nodes, bool]], teams: SampleTeams, *actions: Nodes
) -> list[list[tuple[Nodes, bool]]]:
    """Put as many tests in each tree as the search's limits allow."""
    groups: list[list[tuple[Nodes, bool]]] = []
    for test in tests:
        if groups and teams.of(_behind([*groups[-1], test], *actions)):
            groups[-1].append(test)
        elif teams.of(_behind([test], *actions)):
            groups.append([test])
    return groups
