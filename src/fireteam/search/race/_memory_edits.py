"""The edits that bring in the words for memory, which no single new test would make useful."""

from fireteam.search.race._parts import Parts
from fireteam.search.race._situations import Piece
from fireteam.trees._memory import ALLIES_DOING, DOING, DOING_FOR, word_for
from fireteam.trees._nodes import AND, IF, SMALLER, Operation, constant


def share_role(parts: Parts, branch: Piece) -> Piece | None:
    """Let only a few agents take an action: a new one, or that of a rule which is there."""
    random, action = parts.random, parts.random.choice(parts.actions)
    is_a_limit = branch.node.operation is Operation.ACT and random.random() < 0.3
    action, rest = (branch, action) if is_a_limit else (action, branch)
    allies = _memory(parts, word_for(ALLIES_DOING, action.node.name))
    most = 1 + int(max(parts.situations.agents - 1, 1) * random.random() ** 2)
    test = allies and _under(parts, allies, most)
    return test and parts.piece(IF, test, action, rest)


def commit(parts: Parts, root: Piece) -> Piece | None:
    """Keep to an action once it is begun, for a time or until a test fails (hysteresis)."""
    random, action = parts.random, parts.situations.actions[parts.random.choice(root.values)]
    if root is action or random.random() < 0.3:
        # A rule that begins an action may do only harm until the action is kept to.
        other = random.choice(parts.actions)
        root = parts.piece(IF, parts.test(random.choice(parts.sensors)), other, root)
        action = random.choice([action, other])
    doing = _memory(parts, word_for(DOING, action.node.name))
    if not doing or AND not in parts.language:
        return None
    # The test that ends an action is most often on the sensor that began it.
    used = {*root.nodes()}
    alike = [it for it in parts.comparisons.sensors if it.node in used and random.random() < 0.6]
    test = _time_limit(parts) if not alike and random.random() < 0.7 else None
    test = parts.piece(AND, doing, test or parts.test(random.choice(alike or parts.sensors)))
    return parts.piece(IF, test, action, root)


def recount(parts: Parts, test: Piece) -> Piece | None:
    """Move a limit on allies or on decisions by a whole number, or give `doing` a limit."""
    if not test.arguments:
        limit = _time_limit(parts) if AND in parts.language else None
        return limit and parts.piece(AND, test, limit)
    count, most = test.arguments[0], float(test.arguments[1].values[0])
    step = parts.random.choice([-1, 1]) * max(round(most / 4), 1)
    return parts.piece(test.node, count, parts.piece(constant(most + step)))


def _time_limit(parts: Parts) -> Piece | None:
    spell = _memory(parts, DOING_FOR)
    return spell and _under(parts, spell, int(parts.random.choice(spell.values)) + 1)


def _memory(parts: Parts, word: str) -> Piece | None:
    node = parts.language.by_name.get(word)
    return parts.piece(node) if node else None


def _under(parts: Parts, number: Piece, limit: int) -> Piece | None:
    most = parts.piece(constant(limit))
    return parts.piece(SMALLER, number, most) if SMALLER in parts.language else None
