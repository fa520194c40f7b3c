import pytest
from pytest import approx

from fireteam.adaptation import TeamLearner
from fireteam.adaptation._team import delayed_fitness, scaled_fitness
from tests.adaptation.toy import GAME


@pytest.mark.parametrize(
    ("seconds", "lateness"),
    # (√t - √(t/3)) / 10: √3 - 1, √12 - 2, √75 - 5 and √300 - 10, and then the cap.
    [(0, 0), (3, 0.0732051), (12, 0.1464102), (75, 0.3660254), (300, 0.7320508), (1200, 1)],
)
def test_equation_1(seconds, lateness):
    assert scaled_fitness(seconds, -1) == approx(lateness)
    assert scaled_fitness(seconds, +1) == approx(1 - lateness)


def test_equation_2():
    assert delayed_fitness([0.9, 0.4, 0.6]) == approx(0.9 + 0.2 + 0.2)


def fitness_of_children(learner, pool=0):
    return [genome.fitness for genome in learner._pools[pool][1:]]


def test_a_fitness_arrives_two_transitions_late():
    learner = TeamLearner(GAME, 4, trust=1)
    learner.tell("win", "night", 3)
    learner.tell("lose", "night", 78)
    assert fitness_of_children(learner) == []
    learner.tell("win", "night", 90)
    delayed = 0.9267949 + 0.3660254 / 2 + 0.8535898 / 3
    assert fitness_of_children(learner) == approx([delayed / (1 + 1 / 2 + 1 / 3)])
    assert fitness_of_children(learner, pool=1) == []


def test_without_delayed_evaluation_a_result_is_the_bare_sign():
    learner = TeamLearner(GAME, 4, trust=1, delayed_evaluation=False, fall_back=False)
    learner.tell("win", "day", 300)
    learner.tell("lose", "day", 600)
    assert fitness_of_children(learner) == [1, 0]


@pytest.mark.parametrize("per_state", [True, False])
def test_without_an_algorithm_for_each_state_all_states_share_one(per_state):
    learner = TeamLearner(GAME, 100, trust=1, revision=0.2, per_state=per_state)
    for second in range(3):
        learner.tell("win", "day", second)
    splits = learner.best_splits()
    assert (splits["day"] != splits["night"]) == per_state


@pytest.mark.parametrize("fall_back", [True, False])
def test_a_lucky_genome_is_abandoned_for_its_ancestor(fall_back):
    learner = TeamLearner(GAME, 1000, trust=1, revision=0.4, depth=0, fall_back=fall_back)
    ancestor, lucky = learner.best_splits()["day"], learner.split()
    learner.tell("win", "day", 0)
    assert learner.best_splits()["day"] == lucky != ancestor
    learner.tell("lose", "day", 0)  # The lucky one's child.
    assert learner.best_splits()["day"] == (ancestor if fall_back else lucky)


def test_mutation_is_larger_the_worse_the_parent_did():
    def spread(fitness):
        learner, sizes = TeamLearner(GAME, 1000, mutation=0.2), []
        learner._pools[0][0].fitness = fitness
        for _ in range(300):
            learner.start()
            sizes.append(abs(learner.split()["farm"] - 333))
        return sum(sizes)

    assert spread(0.5) == approx(5 * spread(0.9), rel=0.2)


def test_the_worst_is_replaced():
    learner = TeamLearner(GAME, 4, population=3, trust=1, depth=0, fall_back=False)
    for event, second in [("lose", 3), ("win", 6), ("win", 18)]:
        learner.tell(event, "day", second)
    assert [genome.fitness for genome in learner._pools[0]] == approx([0.5, 0.9267949, 0.8535898])
