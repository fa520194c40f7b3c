"""Five more of the small squad games on which the search was tuned."""

from random import Random

from squad_games import Act, squad_game


def bridge(act: Act, random: Random) -> float:
    """Raiders walk up to a bridge. Far ones are for bows, and near ones must be pushed back."""
    score = 0.0
    for agent in range(4):
        gap = random.uniform(2, 14)
        for _ in range(10):
            action = act(agent, gap=gap, raining=random.random() < 0.3)
            score += random.random() < {"shoot": 0.55 * (gap > 4), "stab": 0.4}.get(action, 0)
            gap += random.uniform(5, 11) if action == "push" and gap < 6 else -random.uniform(0, 3)
            score -= 0.3 * (gap < 1)
            gap = max(gap, 0)
    return score


def heist(act: Act, random: Random) -> float:
    """Whoever works while a guard looks raises the alarm. It is won or lost."""
    loot = alarm = 0.0
    for _ in range(8):
        for agent in range(3):
            watched = random.random() < 0.3
            action = act(agent, watched=watched, alarm=alarm, loot=loot)
            loot += {"drill": 1.0, "pick": 0.55, "search": 0.3}.get(action, 0)
            noise = {"drill": 1.0, "pick": 0.45, "search": 0.25, "run": 0.4}.get(action, 0.1)
            alarm += watched * noise * (action != "hide") * random.uniform(0, 2)
    return loot - 2 * alarm > random.gauss(12, 4)


def wildfire(act: Act, random: Random) -> float:
    """Hoses run dry and must be filled, and water does little against oil."""
    saved = 0.0
    for agent in range(5):
        tank = random.uniform(0, 100)
        for _ in range(8):
            oil = random.random() < 0.3
            action = act(agent, tank=tank, oil=oil, smoke=random.uniform(0, 5))
            power = {"beat": 0.45, "sand": 1.3 if oil else 0.25, "dig": 0.3}.get(action, 0)
            if action == "spray" and tank >= 25:
                power, tank = 0.2 if oil else 1.5, tank - 25
            tank = 100 if action == "fill" else tank
            saved += power * random.uniform(0, 2)
    return saved


def dogfight(act: Act, random: Random) -> float:
    """Of 14 actions, one shakes off a pursuer and one suits the range. It is won or lost."""
    edge = 0.0
    for _ in range(6):
        for agent in range(4):
            tailed, gap = random.random() < 0.3, random.uniform(100, 3000)
            action = act(agent, tailed=tailed, gap=gap, fuel=random.random())
            hits = {"fire cannon": 1 - gap / 3000, "fire missile": 0.25 + gap / 4000}
            safety = {"turn roll": 1, "turn dive": 0.6, "turn loop": 0.4, "flares": 0.5}
            edge += hits.get(action, 0.2 * action.startswith("fire"))
            edge -= 1.5 * tailed * (1 - safety.get(action, 0))
    return edge > random.gauss(7, 4)


def market(act: Act, random: Random) -> float:
    """Of 24 actions, the best depends on whether there is a feast, and on the size of the crowd."""
    coins = 0.0
    for _ in range(6):
        feast, crowd = random.random() < 0.35, random.uniform(0, 500)
        for agent in range(3):
            verb, _, ware = act(agent, feast=feast, crowd=crowd, purse=coins).partition(" ")
            price = {"wine": 0.3 + 1.5 * feast, "bread": 0.8, "cloth": 0.5}.get(ware, 0.25)
            takings = {"sell": price, "barter": price / 2, "juggle": (crowd / 400) ** 2}
            coins += takings.get(verb, 0) * random.expovariate(1)
    return coins


MORE = {
    "bridge": squad_game(
        bridge,
        "shoot stab push brace wait | raining | gap",
        ["shoot if gap > 4 else push"] * 4,
    ),
    "heist": squad_game(
        heist,
        "drill pick search hide run whistle wait | watched | alarm loot",
        ["hide if watched else drill"] * 3,
    ),
    "wildfire": squad_game(
        wildfire,
        "spray fill beat sand dig call rest watch | oil | tank smoke",
        ["sand if oil else fill if tank < 25 else spray"] * 5,
    ),
    "dogfight": squad_game(
        dogfight,
        "fire(weapon) turn(way) flares climb cruise radio | tailed | gap fuel",
        ["turn(roll) if tailed else fire(cannon) if gap < 1300 else fire(missile)"] * 4,
        weapon=["cannon", "missile", "rocket", "bomb"],
        way=["roll", "dive", "loop", "left", "right", "spin"],
    ),
    "market": squad_game(
        market,
        "sell(ware) barter(ware) store(ware) juggle sweep nap | feast | crowd purse",
        ["sell(wine) if feast else juggle if crowd > 360 else sell(bread)"] * 3,
        ware=["wine", "bread", "cloth", "salt", "rope", "pots", "wool"],
    ),
}
