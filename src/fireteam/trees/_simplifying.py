"""Making trees shorter without changing any decision."""

from dataclasses import replace

from fireteam._errors import require_type
from fireteam.trees._facts import Facts, facts_of
from fireteam.trees._language import Language
from fireteam.trees._nodes import AND, GREATER, IF, NOT, OR, SMALLER, Operation, constant
from fireteam.trees._parts import Part, part_of
from fireteam.trees._team import Team, for_agents
from fireteam.trees._tree import MAX_DEPTH, Tree

_ZERO, _ONE = Part(constant(0)), Part(constant(1))
# With these right-hand sides, an operation gives its left-hand side unchanged.
_NEUTRAL = {
    Operation.ADD: _ZERO,
    Operation.SUBTRACT: _ZERO,
    Operation.MULTIPLY: _ONE,
    Operation.DIVIDE: _ONE,
}


def simplify(team: Team) -> Team:
    """Remove a team's dead code, and work out what is constant.

    Args:
        team: A team in any language.

    Returns:
        A team that is no larger. It decides alike on all readings that keep to the `ranges` and
        `implications` of its language.

    Raises:
        TypeError: `team` is not a `Team`.

    Example:
        >>> language = Language("guard", actions=["rest", "flee"], numbers=["gap"])
        >>> text = "def a(): return (flee if gap < 20 else rest) if gap < 2 * 5 else rest"
        >>> print(simplify(Team.parse(text, language)), end="")
        # fireteam team 1, language guard
        <BLANKLINE>
        def every_agent():
            if gap < 10:
                return flee
            else:
                return rest
    """
    require_type(team, Team, "load_team")
    trees = tuple(simplify_tree(tree, team.language) for tree in team.trees)
    return for_agents(folded(replace(team, trees=trees)), len(trees))


def folded(team: Team) -> Team:
    """Return the team with a single tree for all its agents, if their trees are all the same."""
    if len(set(team.trees)) > 1:
        return team
    return Team(team.language, team.trees[:1], team.source)


def simplify_tree(tree: Tree, language: Language) -> Tree:
    """Apply the rules until none changes the tree. They add no operator that the language lacks."""
    facts, part = facts_of(language), part_of(tree)
    while (shorter := _action(part, facts)) != part:
        part = shorter
        simpler = Tree(tuple(part.nodes()))
        # Joining two tests can put one of them a level lower.
        tree = simpler if simpler.depth <= MAX_DEPTH else tree
    return tree


def _action(part: Part, facts: Facts) -> Part:
    if part.operation is not Operation.IF:
        return _with_simple_numbers(part, facts) if part.arguments else part
    test, then, otherwise = _test(part.arguments[0], facts), *part.arguments[1:]
    if isinstance(test, bool):
        return _action(then if test else otherwise, facts)
    if test.operation is Operation.NOT:
        test, then, otherwise = test.arguments[0], otherwise, then
    passed, failed = facts.assuming(test, True), facts.assuming(test, False)
    then, otherwise = _action(then, passed), _action(otherwise, failed)
    # The test is needless if one branch would decide as the other does wherever the other runs.
    for branch, other, known in [(otherwise, then, passed), (then, otherwise, failed)]:
        if other.key in (branch.key, _past_decided_tests(branch, known).key):
            return branch
    return _joined(test, then, otherwise, facts.language)


def _past_decided_tests(part: Part, facts: Facts) -> Part:
    while part.operation is Operation.IF and (holds := facts.truth(part.arguments[0])) is not None:
        part = part.arguments[1 if holds else 2]
    return part


def _joined(test: Part, then: Part, otherwise: Part, language: Language) -> Part:
    """Make an `if`, and merge it with an `if` directly below that shares one of its branches."""
    if then.operation is Operation.IF and then.arguments[2] == otherwise and AND in language:
        test, then = Part(AND, (test, then.arguments[0])), then.arguments[1]
    elif otherwise.operation is Operation.IF and otherwise.arguments[1] == then and OR in language:
        test, otherwise = Part(OR, (test, otherwise.arguments[0])), otherwise.arguments[2]
    return Part(IF, (test, then, otherwise))


def _test(part: Part, facts: Facts) -> Part | bool:
    if part.operation is Operation.NOT:
        inner = _test(part.arguments[0], facts)
        if isinstance(inner, bool):
            return not inner
        return inner.arguments[0] if inner.operation is Operation.NOT else Part(NOT, (inner,))
    if part.operation in (Operation.AND, Operation.OR):
        return _pair(part, facts)
    if part.arguments:
        left, right = _number(part.arguments[0], facts), _number(part.arguments[1], facts)
        mirrored = SMALLER if part.node == GREATER else GREATER
        # People say `health < 10`, not `10 > health`.
        is_backward = left.operation is Operation.CONSTANT and mirrored in facts.language
        part = Part(mirrored, (right, left)) if is_backward else Part(part.node, (left, right))
    holds = facts.truth(part)
    return part if holds is None else holds


def _pair(part: Part, facts: Facts) -> Part | bool:
    """Simplify each side of `and` as if the other is true, and of `or` as if it is false."""
    if part.key in facts.truths:
        return facts.truths[part.key]
    goes_on = part.operation is Operation.AND
    left = _test(part.arguments[0], facts)
    if isinstance(left, bool):
        return _test(part.arguments[1], facts) if left == goes_on else left
    right = _test(part.arguments[1], facts.assuming(left, goes_on))
    if isinstance(right, bool):
        return left if right == goes_on else right
    holds = facts.assuming(right, goes_on).truth(left)
    if holds is None:
        return Part(part.node, (left, right))
    return right if holds == goes_on else holds


def _with_simple_numbers(part: Part, facts: Facts) -> Part:
    return Part(part.node, tuple([_number(argument, facts) for argument in part.arguments]))


def _number(part: Part, facts: Facts) -> Part:
    if not part.arguments:
        return part
    part = _with_simple_numbers(part, facts)
    operation, (low, high) = part.operation, facts.range(part)
    if low == high:
        return Part(constant(low))
    if operation is Operation.ABS:
        return part.arguments[0] if facts.range(part.arguments[0])[0] >= 0 else part
    left, right = part.arguments
    if operation in (Operation.MIN, Operation.MAX):
        for lesser, greater in [(left, right), (right, left)]:
            if facts.exceeds(lesser, greater) is False:
                return lesser if operation is Operation.MIN else greater
        return part
    if left == right and operation in (Operation.SUBTRACT, Operation.DIVIDE):
        return _NEUTRAL[operation]
    if right == _NEUTRAL.get(operation):
        return left
    is_symmetric = operation in (Operation.ADD, Operation.MULTIPLY)
    return right if is_symmetric and left == _NEUTRAL[operation] else part
