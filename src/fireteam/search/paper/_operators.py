"""Selection and variation for teams, from sections 4.2 to 4.4 of Doherty and O'Riordan."""

from collections.abc import Sequence
from random import Random

from fireteam.search._space import Trees
from fireteam.search.paper._growing import Grower
from fireteam.trees import Tree


def roulette(random: Random, fitness: Sequence[float], draws: int) -> list[int]:
    """Indices drawn with weights 1 / (1 + fitness), since a fitness of 0 is the best."""
    return random.choices(range(len(fitness)), [1 / (1 + value) for value in fitness], k=draws)


def team_crossover(
    random: Random, mother: Trees, father: Trees, max_depth: int
) -> tuple[Trees, Trees]:
    """A random bit for each agent: 1 copies it, and 0 crosses it with its opposite number."""
    daughter, son = list(mother), list(father)
    for agent in range(len(mother)):
        if random.getrandbits(1) == 0:
            first, second = _exchange_subtrees(random, mother[agent], father[agent])
            if first.depth <= max_depth:
                daughter[agent] = first
            if second.depth <= max_depth:
                son[agent] = second
    return tuple(daughter), tuple(son)


def intra_team_mutation(random: Random, team: Trees, max_depth: int) -> Trees:
    """Two team mates exchange subtrees."""
    if len(team) < 2:
        return team
    one, other = random.sample(range(len(team)), 2)
    trees = list(team)
    trees[one], trees[other] = _exchange_subtrees(random, team[one], team[other])
    return tuple(trees) if max(trees[one].depth, trees[other].depth) <= max_depth else team


def swap_mutation(random: Random, team: Trees, grower: Grower, max_depth: int) -> Trees:
    """One subtree, drawn evenly from the whole team, gives way to a new random one."""
    (agent,) = random.choices(range(len(team)), [len(tree) for tree in team])
    tree = team[agent]
    point = random.randrange(len(tree))
    mutant = tree.replace(point, grower.subtree_like(random, tree.nodes[point]))
    return (*team[:agent], mutant, *team[agent + 1 :]) if mutant.depth <= max_depth else team


def _exchange_subtrees(random: Random, first: Tree, second: Tree) -> tuple[Tree, Tree]:
    points: dict[str, list[int]] = {}
    for index, node in enumerate(second.nodes):
        points.setdefault(node.node_set, []).append(index)
    # Both roots are actions, so this ends.
    while True:
        here = random.randrange(len(first))
        if partners := points.get(first.nodes[here].node_set):
            there = random.choice(partners)
            return (
                first.replace(here, second.subtree(there)),
                second.replace(there, first.subtree(here)),
            )
