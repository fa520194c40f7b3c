"""The default search with memory on against off, for docs/how-to/classes-and-memory.md.

    python benchmarks/memory.py
    python benchmarks/memory.py fort duel --seeds 4

Each game is searched with the same seeds and budget both ways, and judged on fresh games.
"""

import subprocess
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import squad_games
from arguments import parser
from tables import heading, row

from fireteam import Run
from fireteam.bridge import ExternalGame
from fireteam.engines._projects import write_project
from fireteam.own_game import OwnGame
from fireteam.statistics._estimates import estimate
from fireteam.trees import Language, Squad, Team
from fireteam.trees._memory import memory_in

STARTER, _SCRATCH = "starter", TemporaryDirectory()


class Agents:
    """A squad that adds three idle sensors, and gives each decision as one string."""

    def __init__(self, team: Team, seed: int) -> None:
        self.squad, self._idle = Squad(team), Random(~seed).random

    def __call__(self, agent: int, **readings: float) -> str:
        idle = self._idle
        readings.update(windy=idle() < 0.5, luck=idle(), hour=24 * idle())
        return " ".join(self.squad.decide(agent + 1, readings))


def fort(act: Agents, random: Random) -> float:
    """Five agents have a tree each. The gate needs one guard, and guards get killed."""
    alive, gold = [*range(5)], 0.0
    for turn in range(16):
        actions = {agent: act(agent, gold=gold, turn=turn) for agent in alive}
        gold += sum(random.uniform(0, 2) for action in actions.values() if action == "mine")
        gold += sum(random.uniform(0, 1) for action in actions.values() if action == "farm")
        guards = [agent for agent in alive if actions[agent] == "guard"]
        if random.random() < 0.4:
            if not guards:
                gold *= 0.5
            elif random.random() < 0.3:
                alive.remove(killed := random.choice(guards))
                act.squad.remove(killed + 1)
    return gold


def battery(act: Agents, random: Random) -> float:
    """One tree serves a crew that comes and goes. Guns need a spotter, and a loader helps."""
    crew, hits = [*range(random.randint(4, 7))], 0.0
    for turn in range(12):
        actions = [act(agent, foes=random.randint(1, 9)) for agent in crew]
        aim = (1 if "spot" in actions else 0.3) * (1.6 if "load" in actions else 1)
        hits += aim * actions.count("fire") * random.uniform(0, 2)
        if random.random() < 0.3:
            act.squad.remove(crew.pop(random.randrange(len(crew))) + 1)
            crew.append(10 + turn)
    return hits


def duel(act: Agents, random: Random) -> float:
    """The way between the front and the healer takes two turns, so half a retreat is wasted."""
    damage = 0.0
    for agent in range(2):
        health, steps_back = random.uniform(60, 100), 0
        for _ in range(40):
            action = act(agent, health=health)
            if action == "retreat":
                health = min(health + 25 * (steps_back == 2), 100)
                steps_back = min(steps_back + 1, 2)
            elif action == "attack":
                if not steps_back:
                    damage += random.uniform(0, 2)
                    health -= random.uniform(0, 20)
                steps_back = max(steps_back - 1, 0)
            if health <= 0:
                act.squad.remove(agent + 1)
                break
    return damage


def lockpick(act: Agents, random: Random) -> float:
    """A lock opens after four turns of picking in a row. One who begins while seen is fined."""
    loot = 0.0
    for agent in range(3):
        picked = 0
        for _ in range(24):
            seen = random.random() < 0.5
            action = act(agent, seen=seen)
            loot -= 8 * (action == "pick" and seen and not picked)
            loot += 0.3 * random.random() * (action == "beg")
            picked = picked + 1 if action == "pick" else 0
            if picked == 4:
                loot, picked = loot + random.uniform(0, 10), 0
    return loot


class Game(NamedTuple):
    rules: Callable[[Agents, Random], float]
    needs: str
    agents: int
    language: Language


def _game(rules: Callable[[Agents, Random], float], needs: str, agents: int, words: str) -> Game:
    """`words` has the actions, the conditions and the numbers, with a bar between them."""
    actions, conditions, numbers = (part.split() for part in words.split("|"))
    conditions, numbers = [*conditions, "windy"], [*numbers, "luck", "hour"]
    language = Language(rules.__name__, actions=actions, conditions=conditions, numbers=numbers)
    return Game(rules, needs, agents, language)


def _borrowed(name: str) -> Game:
    """A game of the search's own benchmark, which was written with no thought of memory."""
    game = squad_games.SEEN[name]
    return Game(getattr(squad_games, name), "Neither", len(game.good), game.language)


GAMES = {
    "fort": _game(fort, "Roles", 5, "mine farm guard patrol rest | | gold turn"),
    "battery": _game(battery, "Roles", 1, "fire spot load dig hide rest | | foes"),
    "duel": _game(duel, "Commitment", 1, "attack retreat taunt wait | | health"),
    "lockpick": _game(lockpick, "Commitment", 1, "pick beg hide stroll | seen |"),
    **{name: _borrowed(name) for name in ("raid", "convoy")},
}


def play(game: Game, team: Team, seed: int) -> float:
    return float(game.rules(Agents(team, seed), Random(seed)))


def evolved(name: str, memory: bool, seed: int, budget: int) -> Run:
    options: dict[str, Any] = {"search": {"budget": budget}, "validation_games": budget // 2}
    game = starter() if name == STARTER else GAMES[name]
    language = Language.from_dict(game.language.to_dict() | {"memory": memory})
    if isinstance(game, ExternalGame):
        return game.replace(language=language, seed=seed, **options).evolve(threads=1)
    own = OwnGame(language, partial(play, game), game.agents, processes=1)
    return own.evolve(seed=seed, **options)


@cache
def starter() -> ExternalGame:
    """The game that `fireteam init --engine c` writes, just as it is."""
    folder = Path(_SCRATCH.name)
    write_project("c", folder)
    subprocess.run(["make"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return ExternalGame.load(folder)


def shown(values: list[float], sign: str = "") -> str:
    mean, margin = estimate(values)
    return f"{mean:{sign}.1f} ± {margin:.1f}"


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("games", nargs="*", default=[*GAMES, STARTER], help=", ".join(GAMES))
    flags.add_argument("--seeds", type=int, default=10)
    flags.add_argument("--budget", type=int, default=1000)
    options = flags.parse_args()
    seeds, budget = (2, 100) if options.tiny else (options.seeds, options.budget)
    heading("Game", "What matters", "Memory off", "Memory on", "Gain", "Teams that use memory")
    for name in options.games:
        needs = GAMES[name].needs if name in GAMES else "Not known"
        runs = [[evolved(name, it, seed, budget) for seed in range(seeds)] for it in (False, True)]
        off, on = ([run.validation.mean for run in each] for each in runs)
        gains = [ours - theirs for ours, theirs in zip(on, off, strict=True)]
        users = sum(bool(memory_in(run.team.trees)) for run in runs[1])
        row(name, needs, shown(off), shown(on), shown(gains, "+"), f"{users} of {seeds}")


if __name__ == "__main__":
    main()
