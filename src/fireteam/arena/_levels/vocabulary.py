"""The words by which games' levels say what is solid. No editor fixes them, but custom does."""

import re
from functools import lru_cache


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _nouns(words: str) -> frozenset[str]:
    return frozenset(word + ending for word in words.split() for ending in ("", "s", "es"))


# These say that a thing stops agents, wherever they stand in its name.
BLOCKING = _nouns("collision collider collide collidable collideable solid blocker") | _set(
    "colliding blocking blocked"
)
WALKABLE = _set("walkable passable traversable navigable")
# These say so only where they name the thing itself: `stone wall` does, and `wall torch` does not.
WALLS = _nouns("wall obstacle barrier fence block")
# These are solid where a level lists them beside its walls.
BULKY = _nouns("rock stone boulder tree hedge cliff mountain pillar column crate building house")
# These are open where a level lists them beside its walls.
PASSAGES = _nouns("door doorway gate exit entrance stair bridge path route")
FLOORS = _nouns("floor ground grass dirt sand road carpet empty air none")
# These are never walls by the word of their layer alone.
ZONES = _nouns("trigger sensor ladder portal teleport teleporter warp checkpoint patrol waypoint")
ACTORS = _nouns(
    "player hero character npc enemy enemie mob monster boss spawn spawner start item pickup coin "
    "ammo key gem potion powerup collectible zombie skeleton slime goblin orc ghost bat spider"
)
# An object with one of these in its name stands where the level's own game is played.
SPAWNS = _nouns("player hero spawn spawner start")
ARTWORK = _set("background back bg deco decor decorative decal art fake above over") | _nouns(
    "decoration shadow detail top"
)
# A name with one of these speaks of what stops something other than a walking agent.
OTHER_BODIES = _nouns("light sight vision view los fov camera sound bullet projectile shot")
NEGATIONS = _set("no non not un im without ignore disable disabled")
SIDES = {
    word: side
    for side, words in enumerate(["top up north", "right east", "bottom down south", "left west"])
    for word in words.split()
}
# A property with such a name says what kind of thing has it, as `terrain = wall` does.
KIND = re.compile(r"(\w+_)?(type|kind|class|tag|category|terrain|material|role|body)|name")

_FILLERS = _nouns("layer tile object map type kind shape area point") | _set("is has with enabled")
_MOVING = "walk|walking|pass|move|movement|enter"
_REWRITES = [
    (rf"\b(?:cannot|cant|no) ?(?:{_MOVING})\b", "not walkable"),
    (rf"\bcan ?(?:{_MOVING})\b", "walkable"),
    (rf"\b(?:is)?(no|non|not|un|im)?({'|'.join(sorted(BLOCKING | WALKABLE | WALLS))})\b", r"\1 \2"),
    (rf"\b(block|collide)s? (?:with )?(?:{_MOVING}|path|players?)\b", "blocking"),
]


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """Split a name into the words that matter: `isNonBlocking2` has `non` and `blocking`."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", name[:200]).lower()
    text = " ".join(re.findall(r"[^\W\d_]+", spaced))
    for pattern, plain in _REWRITES:
        text = re.sub(pattern, plain, text)
    return tuple(word for word in text.split() if word not in _FILLERS)
