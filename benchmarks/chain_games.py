"""Squad games in which nothing scores until three actions follow each other."""

import math
from random import Random

from squad_games import Act, squad_game


def mine(act: Act, random: Random) -> float:
    """Miners walk to a seam, dig, and carry the ore home. Those who rest are safe from wolves."""
    score, seam = 0.0, random.randint(4, 8)
    for agent in range(3):
        place, ore, health = 0, 0, 10.0
        for _ in range(45):
            action = act(agent, at_seam=place == seam, ore=ore, health=health)
            place = min(max(place + {"go seam": 1, "go home": -1}.get(action, 0), 0), seam)
            ore = min(ore + (action == "dig" and place == seam), 5)
            health -= place > 0 and action != "hide" and random.random() < 0.3
            if health <= 0:
                break
            if not place:
                score, ore = score + ore, 0
        score += health > 0
    return score


def vault(act: Act, random: Random) -> float:
    """Thieves find a key, open the vault with it, and then loot. Begging earns a little."""
    gold = 0.0
    for agent in range(3):
        has_key = is_open = False
        for _ in range(12):
            action = act(agent, has_key=has_key, is_open=is_open, gold=gold)
            gold += random.expovariate(1) * {"loot": is_open, "beg": 0.08}.get(action, 0)
            is_open |= action == "use key" and has_key and random.random() < 0.7
            has_key |= action == "search desk" and random.random() < 0.4
    return gold


def forge(act: Act, random: Random) -> float:
    """Smiths stoke a fire, and make blades while it is hot, to sell. It is won or lost."""
    coins = 0.0
    for agent in range(2):
        heat, blades = random.uniform(0, 10), 0
        for _ in range(30):
            action = act(agent, heat=heat, blades=blades, crowded=random.random() < 0.5)
            blades += action == "hammer" and heat > 50
            heat = min(max(heat + (random.uniform(20, 40) if action == "stoke" else -8), 0), 100)
            coins += 0.15 * (action == "sweep")
            if action == "sell":
                coins, blades = coins + blades, 0
    return random.random() < 1 - math.exp(-((coins / 22) ** 2))


# The search was tuned on the first of these.
CHAINS = {
    "mine": squad_game(
        mine,
        "go(place) dig hide rest sing | at_seam | ore health",
        ["go(home) if ore > 4 else dig if at_seam else go(seam)"] * 3,
        place=["home", "seam", "inn"],
    ),
    "vault": squad_game(
        vault,
        "search(spot) use(tool) loot beg hide | has_key is_open | gold",
        ["loot if is_open else use(key) if has_key else search(desk)"] * 3,
        spot=["desk", "bin", "shelf"],
        tool=["key", "rope", "lamp"],
    ),
    "forge": squad_game(
        forge,
        "stoke hammer sell sweep quench rest shout | crowded | heat blades",
        ["sell if blades > 4 else hammer if heat > 50 else stoke"] * 2,
    ),
}
