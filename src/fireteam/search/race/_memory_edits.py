"""The edits that bring in the words for memory, which no single new test would make useful."""

from fireteam.search.race._parts import Parts
from fireteam.search.race._places import Edit, Places
from fireteam.search.race._situations import Piece
from fireteam.trees._memory import ALLIES_DOING, DOING, DOING_FOR, word_for
from fireteam.trees._nodes import AND, IF, SMALLER, Operation, constant


def remember(parts: Parts, places: Places) -> Edit | None:
    """Share out a role, commit to an action, or change a limit of either."""
    if places.counts and parts.random.random() < 0.25:
        return _recount(parts, places)
    return parts.random.choice([_share_role, _commit])(parts, places)


def _share_role(parts: Parts, places: Places) -> Edit | None:
    """Let only a few agents take an action: a new one, or that of a rule which is there."""
    place, action = places.one_of(places.branches), parts.action()
    is_a_limit = place.piece.node.operation is Operation.ACT and parts.random.random() < 0.3
    action, rest = (place.piece, action) if is_a_limit else (action, place.piece)
    allies = _memory(parts, word_for(ALLIES_DOING, action.node.name))
    most = 1 + int(max(parts.situations.agents - 1, 1) * parts.random.random() ** 2)
    test = allies and _under(parts, allies, most)
    return (place, parts.piece(IF, test, action, rest)) if test else None


def _commit(parts: Parts, places: Places) -> Edit | None:
    """Keep to an action once it is begun, for a time or until a test fails (hysteresis)."""
    random, root, action = parts.random, places.root.piece, places.one_of(places.actions).piece
    if root is action or random.random() < 0.3:
        # A rule that begins an action may do only harm until the action is kept to.
        root = parts.piece(IF, parts.test(places.root.here), other := parts.action(), root)
        action = random.choice([action, other])
    doing = _memory(parts, word_for(DOING, action.node.name))
    if not doing or AND not in parts.language:
        return None
    # The test that ends an action is most often on the sensor that began it.
    used = {*root.nodes()}
    alike = [sensor for sensor in parts.comparisons.sensors if sensor.node in used]
    if alike and random.random() < 0.6:
        test: Piece | None = parts.test(places.root.here, random.choice(alike))
    else:
        test = _time_limit(parts) if random.random() < 0.7 else None
    test = parts.piece(AND, doing, test or parts.test(places.root.here))
    return places.root, parts.piece(IF, test, action, root)


def _recount(parts: Parts, places: Places) -> Edit | None:
    """Move a limit on allies or on decisions by a whole number, or give `doing` a limit."""
    place = parts.random.choice(places.counts)
    if not place.piece.arguments:
        test = _time_limit(parts) if AND in parts.language else None
        return (place, parts.piece(AND, place.piece, test)) if test else None
    count, limit = place.piece.arguments
    step = parts.random.choice([-1, 1]) * max(round(limit.node.operand / 4), 1)
    moved = parts.piece(constant(limit.node.operand + step))
    return place, parts.piece(place.piece.node, count, moved)


def _time_limit(parts: Parts) -> Piece | None:
    spell = _memory(parts, DOING_FOR)
    return spell and _under(parts, spell, int(parts.random.choice(spell.values)) + 1)


def _memory(parts: Parts, word: str) -> Piece | None:
    node = parts.language.by_name.get(word)
    return parts.piece(node) if node else None


def _under(parts: Parts, number: Piece, limit: int) -> Piece | None:
    if SMALLER not in parts.language:
        return None
    return parts.piece(SMALLER, number, parts.piece(constant(limit)))
