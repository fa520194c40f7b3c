from collections import Counter
from random import Random

from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import chisquare

from fireteam.arena import LANGUAGE
from fireteam.search.paper._growing import Grower
from fireteam.search.paper._operators import (
    intra_team_mutation,
    roulette,
    swap_mutation,
    team_crossover,
)
from tests.teams import random_trees, team_of

GROWER = Grower(LANGUAGE, 2, 10)
teams = st.tuples(*[random_trees(LANGUAGE)] * 5)
seeds = st.integers(0, 2**32).map(Random)


def nodes(*trees):
    return Counter(node for tree in trees for node in tree.nodes)


def shares(fitness):
    draws = Counter(roulette(Random(0), fitness, 30_000))
    return [draws[index] / 30_000 for index in range(len(fitness))]


def test_roulette_favours_low_fitness():
    weights = [1 / 1.1, 1 / 2, 1 / 6]
    assert shares([0.1, 1, 5]) == approx([weight / sum(weights) for weight in weights], abs=0.01)
    assert shares([2, 2, 2]) == approx([1 / 3] * 3, abs=0.01)


@given(teams, teams, seeds)
def test_operators_keep_trees_typed_and_within_depth(mother, father, random):
    """A `Tree` that is not well typed cannot be made."""
    for _ in range(10):
        mother, father = team_crossover(random, mother, father, 6)
        mother = intra_team_mutation(random, mother, 6)
        father = swap_mutation(random, father, GROWER, 6)
        assert len(mother) == len(father) == 5
        assert max(tree.depth for tree in mother + father) <= 6


@given(teams, teams, seeds)
def test_crossover_trades_only_between_opposite_numbers(mother, father, random):
    daughter, son = team_crossover(random, mother, father, 50)
    for agent in range(5):
        assert nodes(daughter[agent], son[agent]) == nodes(mother[agent], father[agent])


def test_every_bit_mask_is_drawn_evenly():
    waiting, fleeing, random = team_of("wait").trees * 5, team_of("flee").trees * 5, Random(0)
    children = Counter(team_crossover(random, waiting, fleeing, 17)[0] for _ in range(6400))
    assert len(children) == 32
    assert chisquare(list(children.values())).pvalue > 0.001


@given(teams, seeds)
def test_intra_team_mutation_trades_between_two_team_mates(team, random):
    mutant = intra_team_mutation(random, team, 50)
    assert nodes(*mutant) == nodes(*team)
    assert sum(old is not new for old, new in zip(team, mutant, strict=True)) == 2


def test_swaps_stay_within_a_node_set():
    team, random = team_of("wait if health > 100 else flee").trees * 2, Random(0)
    mutants = [swap_mutation(random, team, GROWER, 17) for _ in range(300)]
    mutants += [intra_team_mutation(random, team, 17) for _ in range(300)]
    mutants += [team_crossover(random, team, team, 17)[0] for _ in range(300)]
    trees = [tree for mutant in mutants for tree in mutant if tree.nodes[:2] == team[0].nodes[:2]]
    # A few have had the whole comparison replaced by another `greater`.
    sets = Counter((tree.nodes[2].node_set, tree.nodes[tree.ends[2]].node_set) for tree in trees)
    assert sets["environment", "number"] > 0.99 * len(trees)
    assert len({tree.nodes[2] for tree in trees if len(tree) == 6}) >= 8


def test_a_team_of_one_has_nobody_to_trade_with():
    team = team_of("wait").trees
    assert intra_team_mutation(Random(0), team, 17) == team
