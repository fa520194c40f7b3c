"""Small squad games that only judge the search. Do not tune on them."""

from random import Random

from squad_games import Act, squad_game


def lifeboat(act: Act, random: Random) -> float:
    """The crew shares a boat, which slows as it fills and can sink. It is won or lost."""
    water, shore = random.uniform(0, 120), random.gauss(290, 45)
    for _ in range(11):
        breaker = random.random() < 0.25
        crew = [act(agent, breaker=breaker, water=water, shore=shore) for agent in range(4)]
        pull = {"row long": 11, "row short": 8, "row back": -5, "paddle": 5, "sail": 7}
        shore -= sum(pull.get(action, 0) for action in crew) * (1 - (water / 430) ** 2)
        if shore <= 0:
            return True
        splash = {"row long": 7, "row short": 4, "sail": 9, "bail": -32, "pump": -18}
        water += sum(splash.get(action, 0) for action in crew) + random.uniform(0, 16)
        water += breaker * random.uniform(20, 90) * 0.7 ** crew.count("steady")
        water = max(water, 0)
        if water > 400:
            break
    return False


def kitchen(act: Act, random: Random) -> float:
    """Dishes use up what anyone has chopped, and dirty pans spoil them."""
    chopped, pans, tips = random.randint(0, 4), random.randint(0, 3), 0.0
    menu = {"stew": (2, 9), "pie": (3, 10), "soup": (1, 4), "salad": (1, 3), "toast": (0, 1.7)}
    for _ in range(14):
        guests = sum(random.random() < 0.4 for _ in range(8))
        for agent in range(3):
            action = act(agent, chopped=chopped, pans=pans, guests=guests)
            verb, _, dish = action.partition(" ")
            if dish and guests and chopped >= menu[dish][0]:
                needs, price = menu[dish]
                chopped, guests = chopped - needs, guests - 1
                if random.random() > min(pans / 14, 0.7) or dish == "toast":
                    tips += price * (1 if verb == "cook" else 0.6) * random.uniform(0.4, 1.6)
                pans += verb == "cook"
            chopped = min(chopped + {"chop": random.randint(2, 4), "peel": 1}.get(verb, 0), 12)
            pans = max(pans - {"wash": 6, "wipe": 1}.get(verb, 0), 0)
            tips += verb == "greet" and random.random() < 0.4
    return tips


def trawlers(act: Act, random: Random) -> float:
    """Boats thin out the shoal below them. Shoals vary widely, and echoes are rough."""
    shoals, catch = [random.lognormvariate(3, 1.1) for _ in range(5)], 0.0
    for _ in range(9):
        gulls = random.randint(0, 12)
        for agent in range(5):
            echo = 40 * shoals[agent] * random.lognormvariate(0, 0.3)
            action = act(agent, echo=echo, gulls=gulls, swell=random.random() < 0.4, catch=catch)
            share = {"cast seine": 0.45, "cast trawl": 0.3, "cast line": 0.12, "cast pot": 0.06}
            haul = min(shoals[agent] * share.get(action, 0) * random.uniform(0.5, 1.5), 30)
            catch += haul
            shoals[agent] += 0.6 - haul
            if action.startswith("steam"):
                richness = {"offshore": 3.2, "north": 2.6, "south": 2.6, "inshore": 2}
                shoals[agent] = random.lognormvariate(richness[action.split()[1]], 1.1)
                catch -= 1
            if action == "chum":
                shoals = [shoal + 0.5 for shoal in shoals]
    return catch


def peloton(act: Act, random: Random) -> float:
    """Riders rest behind one who pulls, and the best finish counts. It is won or lost."""
    legs, leads = [random.uniform(60, 100) for _ in range(4)], [0.0] * 4
    for to_go in range(50, 0, -5):
        slope = random.gauss(0, 4)
        moves = [
            act(agent, to_go=to_go, slope=slope, legs=legs[agent], lead=leads[agent])
            for agent in range(4)
        ]
        towed = any(move == "pull" and left > 0 for move, left in zip(moves, legs, strict=True))
        for agent, move in enumerate(moves):
            gain, cost = {
                "pull": (3, 7),
                "draft": (3, 1) if towed else (0, 1),
                "attack": (6 + 1.8 * slope, 18),
                "sprint": (9 if to_go <= 5 else 4, 28),
                "spin": (1.5, 4),
                "eat": (-3, -10),
            }.get(move, (-2, 0))
            paid = min(legs[agent] / cost, 1) if cost > 0 else 1
            leads[agent] += paid * gain - 2 * (1 - paid) + random.gauss(0, 1)
            legs[agent] = min(max(legs[agent] - cost, 0), 100)
    return max(leads) > random.gauss(46, 7)


def auction(act: Act, random: Random) -> float:
    """Dealers bid from one purse. The asking price hints at a lot's worth, and some are fakes."""
    purse, profit = 9000.0, 0.0
    for _ in range(12):
        for agent in range(3):
            worth, fake = random.lognormvariate(5, 0.6), random.random() < 0.3
            asking = worth * random.uniform(0.3, 0.7)
            stamped = random.random() < (0.15 if fake else 0.9)
            rivals = min(int(random.expovariate(0.35)), 12)
            action = act(agent, asking=asking, stamped=stamped, rivals=rivals, purse=purse)
            verb, _, step = action.partition(" ")
            price = asking * (1 + 0.3 * rivals * random.uniform(0.5, 1.5))
            limit = asking * {"token": 1.05, "low": 1.3, "fair": 2, "high": 3}.get(step, 6)
            if verb in ("bid", "phone") and price <= min(limit, purse):
                purse -= price
                profit += worth * (0.1 if fake else 1) - price * (1 if verb == "bid" else 1.25)
            profit += {"broker": 5 * rivals, "appraise": 9}.get(verb, 0) * random.uniform(0, 2)
            profit -= 4 * (verb == "bluff")
    return profit


UNSEEN = {
    "lifeboat": squad_game(
        lifeboat,
        "row(stroke) paddle sail bail pump steady flare pray | breaker | water shore",
        ["bail if water > 150 and shore > 40 else row(long)"] * 4,
        stroke=["long", "short", "back"],
    ),
    "kitchen": squad_game(
        kitchen,
        "cook(dish) reheat(dish) chop peel wash wipe greet taste | | chopped pans guests",
        ["chop if chopped < 2 else wash if pans > 3 else cook(stew)"] * 3,
        dish=["stew", "pie", "soup", "salad", "toast"],
    ),
    "trawlers": squad_game(
        trawlers,
        "cast(gear) steam(ground) chum mend drift anchor radio | swell | echo gulls catch",
        ["steam(offshore) if echo < 900 else cast(seine)"] * 5,
        gear=["seine", "trawl", "line", "pot"],
        ground=["inshore", "offshore", "north", "south"],
    ),
    "peloton": squad_game(
        peloton,
        "pull draft attack sprint spin eat coast wave | | to_go slope legs lead",
        ["pull", *["attack if slope > 0 and legs > 18 else draft"] * 3],
    ),
    "auction": squad_game(
        auction,
        "bid(step) phone(step) bluff(step) broker appraise browse nod chat leave"
        " | stamped | asking rivals purse",
        ["broker if rivals > 2 else bid(fair) if stamped else appraise"] * 3,
        step=["token", "low", "fair", "high", "wild"],
    ),
}
