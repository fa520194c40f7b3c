"""The default search, with its default settings, on small games of different kinds."""

from random import Random
from statistics import median

import pytest

from fireteam.own_game import OwnGame
from fireteam.trees import Language, Team, decide

SENTRY = Language(
    "sentry", actions=["shoot", "rest", "jump"], conditions=["near"], numbers=["heat", "gold"]
)


def situations(seed):
    random = Random(seed)
    return [
        {"near": random.random() < 0.5, "heat": random.random() / 50, "gold": random.random() * 1e5}
        for _ in range(8)
    ]


def quiz(*answers, pay=lambda share, actions, seed: share):
    """A game that pays for deciding as the answers do, one for each agent."""
    text = "\n".join(f"def a{n}(): return {each}" for n, each in enumerate(answers))
    right = Team.parse(text, SENTRY).trees

    def play(team, seed):
        pairs = [
            (decide(ours, each), decide(theirs, each))
            for ours, theirs in zip(team.trees, right, strict=True)
            for each in situations(seed)
        ]
        share = sum(ours == theirs for ours, theirs in pairs) / len(pairs)
        return pay(share, [ours[0] for ours, _ in pairs], seed)

    return OwnGame(SENTRY, play, len(answers), processes=1)


def evolved(game, budget, seed=0):
    return game.evolve(seed=seed, search={"budget": budget}, validation_games=200)


@pytest.mark.parametrize(
    "answers",
    [
        ["rest if heat > 0.013 else shoot if gold > 42000 else jump"],
        ["shoot if heat * gold > 400 else rest"],
        ["shoot", "rest if near else jump", "jump"],
    ],
)
def test_it_finds_thresholds_products_and_roles(answers):
    run = evolved(quiz(*answers), 2500)
    assert run.validation.mean > 0.94
    assert run.team.nodes <= 20


RULE = "rest if heat > 0.013 else shoot if near else rest"


@pytest.mark.slow
@pytest.mark.parametrize(
    "pay",
    [
        lambda share, actions, seed: -1000 if "jump" in actions else share,
        lambda share, actions, seed: 1e12 + 1e4 * share,
        lambda share, actions, seed: 1e-30 * share,
        lambda share, actions, seed: share + Random(seed).gauss(0, 1e4),
        lambda share, actions, seed: share - 1e9 * (Random(f"{seed}{actions}").random() < 0.03),
        lambda share, actions, seed: share + 1e6 * (Random(f"luck {seed}").random() < 0.05),
    ],
    ids=["penalty", "shift", "scale", "seeds", "accidents", "jackpots"],
)
def test_no_scale_shift_or_outlier_spoils_it(pay):
    team = evolved(quiz(RULE, pay=pay), 2000).team
    assert quiz(RULE).evaluate(team, games=200).mean > 0.93


def test_a_rare_disaster_that_can_be_avoided_counts():
    def pay(share, actions, seed):
        is_unlucky = Random(f"luck {seed}").random() < 0.02
        return -1000 if is_unlucky and "jump" in actions else share + actions.count("jump") / 4

    # A team that takes the risk scores about -19, and the good team scores 1.
    game = quiz(RULE, pay=pay)
    means = [game.evaluate(evolved(game, 4000, seed).team, games=1000).mean for seed in range(3)]
    assert min(means) > 0.5
    assert median(means) > 0.9


def test_without_chance_a_team_plays_one_game():
    played = []

    def play(team, seed):
        played.append(team)
        return quiz(RULE).play(team, 0)

    run = evolved(OwnGame(SENTRY, play, processes=1), 400)
    assert len(set(played)) > 0.7 * run.games_played


def test_it_tunes_the_number_of_an_action():
    language = Language("archer", actions=["keep_distance(number)", "charge"], conditions=["hurt"])

    def play(team, seed):
        _, *distance = decide(team.trees[0], {"hurt": False})
        return -abs(distance[0] - 130) if distance else -500

    assert evolved(OwnGame(language, play, processes=1), 400).validation.mean >= -10
