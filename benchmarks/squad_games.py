"""Small squad games on which the search was tuned. Each has idle sensors and a known good team.

A game is given `act(agent, **readings)`, which returns that agent's decision as one string.
"""

import math
from collections.abc import Callable, Sequence
from random import Random

from tree_games import SmallGame

from fireteam.trees import Language, Team, decide

Act = Callable[..., str]
Rules = Callable[[Act, Random], float]

ELEMENTS = ["fire", "frost", "storm", "thorn", "light", "shade", "stone"]


def raid(act: Act, random: Random) -> float:
    """A boss winds up before it sweeps. Only those who dodge are spared."""
    health, damage = [100.0] * 4, 0.0
    for _ in range(12):
        winding_up = random.random() < 0.35
        for agent in range(4):
            if health[agent] > 0:
                action = act(agent, winding_up=winding_up, health=health[agent], damage=damage)
                hit = {"attack head": 3, "attack legs": 2, "attack tail": 1.5, "taunt": 0.5}
                damage += hit.get(action, 0) * random.uniform(0, 2)
                health[agent] += 6 * (action == "bandage")
                spared = {"dodge": 1, "block": 0.4}.get(action, 0)
                health[agent] -= winding_up * (1 - spared) * random.uniform(30, 80)
    return damage


def harvest(act: Act, random: Random) -> float:
    """Workers must bring home what they gather, before wolves take it. It is won or lost."""
    loads, stock = [0.0] * 3, 0.0
    for _ in range(14):
        for agent in range(3):
            action = act(agent, load=loads[agent], stock=stock, howling=random.random() < 0.3)
            finds = {"gather berries": 1.2, "gather fish": 2, "gather roots": 0.8, "hunt": 1}
            loads[agent] = min(loads[agent] + finds.get(action, 0) * random.uniform(0, 2), 8)
            stock += 0.55 * (action == "farm")
            if action == "deliver":
                stock, loads[agent] = stock + loads[agent], 0
            elif random.random() < 0.05:
                loads[agent] = 0
    return stock > random.uniform(15, 55)


def coven(act: Act, random: Random) -> float:
    """Of 25 actions, one suits a shielded foe and another a bare one. Spells cost mana."""
    mana, damage = [random.uniform(2, 9) for _ in range(4)], 0.0
    for _ in range(8):
        for agent in range(4):
            shielded = random.random() < 0.45
            verb, _, element = act(agent, shielded=shielded, mana=mana[agent]).partition(" ")
            if element and mana[agent] >= 0.4:
                power = {"bolt": 1, "wave": 0.6, "ward": 0.1}[verb]
                fit = 1 if element == ("storm" if shielded else "thorn") else 0.3
                mana[agent] -= 0.4
                damage += power * fit * random.uniform(0, 2)
            mana[agent] += verb == "meditate"
    return damage + random.gauss(0, 3)


def skirmish(act: Act, random: Random) -> float:
    """Archers must keep away from swordsmen, and reload. Three actions are needed."""
    score = 0.0
    for agent in range(4):
        gap, arrows = random.uniform(4, 12), 3
        for _ in range(14):
            action = act(agent, gap=gap, arrows=arrows, uphill=random.random() < 0.5)
            if action.startswith("shoot") and arrows:
                arrows -= 1
                score += random.random() < (0.8 if action == "shoot nearest" else 0.5)
            arrows = 3 if action == "reload" else arrows
            gap += {"retreat": 5, "advance": -2, "circle": 1}.get(action, 0) - random.uniform(0, 2)
            if gap < 0:
                break
    return score


def outpost(act: Act, random: Random) -> float:
    """Guns hit twice as often while someone spots for them. It is won or lost."""
    hits = 0.0
    for _ in range(6):
        foes = random.randint(1, 9)
        actions = [act(agent, foes=foes, night=random.random() < 0.5) for agent in range(5)]
        aim = {"fire mortar": 0.09 * foes, "fire rifle": 0.5, "fire pistol": 0.25}
        hits += sum(aim.get(action, 0) for action in actions) * (2 if "spot" in actions else 1)
    return hits > random.uniform(10, 30)


def sentry(act: Act, random: Random) -> float:
    """Each order has a worth of its own, which depends on the alarm and on the heat."""
    score = 0.0
    for _ in range(4):
        for agent in range(3):
            alarm, heat = random.random() < 0.4, random.uniform(0, 200)
            action = act(agent, alarm=alarm, heat=heat)
            score += {
                "patrol": 0.7 - 0.5 * alarm,
                "fire": 0.2 + 0.9 * alarm,
                "cool": 1.5 * (heat > 150),
                "listen": 0.3,
                "signal": 0.5 * alarm,
            }.get(action, 0)
    return score + random.gauss(0, 1.5)


def convoy(act: Act, random: Random) -> float:
    """Engines that overheat break down, and mines must be driven round."""
    distance = 0.0
    for agent in range(4):
        heat = random.uniform(0, 40)
        for _ in range(12):
            mines = random.random() < 0.2
            action = act(agent, heat=heat, mines=mines, distance=distance)
            speed = {"drive fast": 3, "drive steady": 1.4, "drive slow": 0.8, "detour": 1}
            distance += speed.get(action, 0) * random.uniform(0.5, 1.5)
            heat = max(heat + {"drive fast": 22, "vent": -70}.get(action, -2), 0)
            if heat > 100 or (mines and action == "drive fast" and random.random() < 0.1):
                break
    return distance


def ambush(act: Act, random: Random) -> float:
    """Near foes are for knives and far ones for rifles. It is won or lost."""
    merit = 0.0
    for _ in range(5):
        for agent in range(3):
            gap = random.uniform(0, 600)
            action = act(agent, gap=gap, cover=random.random() < 0.5, ammo=random.randint(1, 30))
            merit += {
                "use knife": gap < 230,
                "use rifle": min(gap / 350, 1) ** 2,
                "use pistol": 0.55,
                "use grenade": 0.4,
                "flank": 0.2,
            }.get(action, 0)
    return random.random() < math.pow(merit / 15, 2.5)


def clinic(act: Act, random: Random) -> float:
    """Fighters wear down, and do less damage as they do. Potions work only out of sight."""
    health, damage = [random.uniform(40, 100) for _ in range(5)], 0.0
    for _ in range(10):
        for agent in range(5):
            seen = random.random() < 0.5
            action = act(agent, health=health[agent], seen=seen, allies=random.randint(0, 4))
            if action.startswith("strike"):
                force = {"strike high": 1, "strike low": 0.7}.get(action, 0.5)
                damage += force * health[agent] * random.uniform(0, 2) / 100
                health[agent] = max(health[agent] - random.uniform(5, 35), 5)
            cure = {"drink red": 10 if seen else 70, "rest": 20}.get(action, 0)
            health[agent] = min(health[agent] + cure, 100)
    return damage


def miners(act: Act, random: Random) -> float:
    """Wet ground is for panning, and deep rock for blasting."""
    gold = 0.0
    for _ in range(5):
        for agent in range(4):
            wet, depth = random.random() < 0.3, random.uniform(0, 90)
            finds = {
                "dig": 1 - depth / 90,
                "blast": depth / 75,
                "pan": 0.1 + 1.3 * wet,
                "haul": 0.3,
            }
            gold += finds.get(act(agent, wet=wet, depth=depth), 0) * random.expovariate(1)
    return gold


def squad_game(rules: Rules, words: str, good: Sequence[str], **choices: list[str]) -> SmallGame:
    """`words` has the actions, the conditions and the numbers, with a bar between them."""
    actions, conditions, numbers = (part.split() for part in words.split("|"))
    language = Language(
        rules.__name__,
        actions=actions,
        conditions=[*conditions, "windy"],
        numbers=[*numbers, "luck", "hour"],
        choices=choices,
    )

    def play(team: Team, seed: int) -> float:
        idle = Random(~seed).random

        def act(agent: int, **readings: float) -> str:
            readings.update(windy=idle() < 0.5, luck=idle(), hour=24 * idle())
            return " ".join(decide(team.trees[agent], readings))

        return float(rules(act, Random(seed)))

    return SmallGame(rules.__doc__ or "", language, play, good, 3000)


SEEN = {
    "raid": squad_game(
        raid,
        "attack(part) dodge block bandage taunt wait | winding_up | health damage",
        ["dodge if winding_up and health < 75 else attack(head)"] * 4,
        part=["head", "legs", "tail"],
    ),
    "sentry": squad_game(
        sentry,
        "patrol fire cool listen signal sleep wave eat | alarm | heat",
        ["cool if heat > 150 else fire if alarm else patrol"] * 3,
    ),
    "harvest": squad_game(
        harvest,
        "gather(food) hunt farm deliver hide sing build | howling | load stock",
        ["deliver if load > 4 else gather(fish)"] * 3,
        food=["berries", "fish", "roots"],
    ),
    "coven": squad_game(
        coven,
        "bolt(element) wave(element) ward(element) meditate hide chant flee | shielded | mana",
        ["bolt(storm) if shielded else bolt(thorn)"] * 4,
        element=ELEMENTS,
    ),
    "skirmish": squad_game(
        skirmish,
        "shoot(target) reload retreat advance circle hold shout | uphill | gap arrows",
        ["retreat if gap < 2 else shoot(nearest) if arrows > 0 else reload"] * 4,
        target=["nearest", "weakest", "furthest"],
    ),
    "outpost": squad_game(
        outpost,
        "fire(gun) spot dig patrol repair sleep | night | foes",
        ["spot", *["fire(rifle)"] * 4],
        gun=["mortar", "rifle", "pistol"],
    ),
    "convoy": squad_game(
        convoy,
        "drive(pace) detour vent stop honk(tune) repair | mines | heat distance",
        ["vent if heat > 75 else detour if mines else drive(fast)"] * 4,
        pace=["fast", "steady", "slow"],
        tune=["long", "short", "twice", "march", "alarm"],
    ),
    "ambush": squad_game(
        ambush,
        "use(weapon) flank hide wait retreat | cover | gap ammo",
        ["use(knife) if gap < 230 else use(rifle)"] * 3,
        weapon=["knife", "rifle", "pistol", "grenade"],
    ),
    "miners": squad_game(
        miners,
        "dig blast pan prop haul rest sing wait | wet | depth",
        ["pan if wet else blast if depth > 40 else dig"] * 4,
    ),
    "clinic": squad_game(
        clinic,
        "strike(line) drink(potion) rest guard follow flee | seen | health allies",
        ["drink(red) if health < 60 and not seen else strike(high)"] * 5,
        line=["high", "low", "left", "right", "back"],
        potion=["red", "blue", "green", "gold", "black", "white", "pink", "grey", "clear"],
    ),
}
