"""Two knights and an archer hold a gate, which wants exactly one guard."""

from random import Random

from fireteam.trees import Squad

UNITS = {1: "knight", 2: "knight", 3: "archer"}


def play(team, seed):
    random, squad, score = Random(seed), Squad(team), 0
    for _ in range(4):
        threat = random.randrange(100)
        chosen = [squad.decide(unit, {"threat": threat}, kind)[0] for unit, kind in UNITS.items()]
        score += 2 * (chosen.count("guard") == 1) + chosen.count("shoot") * (threat > 40)
        score += chosen.count("rest") * (threat <= 40)
    return score / 20, {"guards": chosen.count("guard"), "rests": chosen.count("rest")}
