import copy
import pickle
import subprocess
import sys
from random import Random

import numpy as np
import pytest
import supersuit
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec
from scipy.stats import fisher_exact

from fireteam import InputError, Scenario, evaluate
from fireteam.arena import LANGUAGE
from fireteam.rl import ACTIONS, SENSORS, UNKNOWN, ArenaBatch, TeamPolicy, parallel_env
from fireteam.search.paper._growing import Grower
from fireteam.trees import Team, decide
from tests.teams import SQUAD, team_of

WAIT = ACTIONS.index("wait")


def episode(environment, policy, seed=None):
    observations, _ = environment.reset(seed=seed)
    steps = []
    while environment.agents:
        steps.append(environment.step(policy(observations)))
        observations = steps[-1][0]
    return steps


def first_games(batch, policy):
    """For each row, whether its first game was won, and the sum of its rewards."""
    step, playing = batch.reset(), np.ones(batch.games, bool)
    won, returns = np.zeros(batch.games, bool), np.zeros(batch.games)
    while playing.any():
        step = batch.step(policy(step.observations))
        won |= playing & step.won
        returns += playing * step.rewards
        playing &= ~(step.terminated | step.truncated)
    return won, returns


def test_pettingzoos_own_tests_pass():
    parallel_api_test(parallel_env(), num_cycles=1000)
    parallel_seed_test(parallel_env, num_cycles=500)


# It advises against observations of zeros, which the dead have.
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
def test_it_passes_as_a_turn_based_environment_too():
    api_test(parallel_to_aec(parallel_env()), num_cycles=200)


def test_two_whole_episodes_from_one_seed_are_equal():
    environment, policy = parallel_env(), TeamPolicy(SQUAD)
    first, second = episode(environment, policy, 7), episode(environment, policy)
    np.testing.assert_equal(episode(parallel_env(), policy, np.int64(7)), first)
    np.testing.assert_equal(episode(environment, policy, 7), first)
    np.testing.assert_equal(episode(environment, policy), second)
    assert len(first) > 20
    assert repr(first) != repr(second) != repr(episode(environment, policy, 8))


def test_the_dead_are_terminated_once_and_survivors_are_truncated_at_the_limit():
    environment = parallel_env(Scenario(max_updates=900, enemy={"health": 100_000}))
    steps = episode(environment, TeamPolicy(team_of("explore")), 0)
    ends = [
        (number, name, "terminated" if terminated[name] else "truncated")
        for number, (_, _, terminated, truncated, _) in enumerate(steps, 1)
        for name in terminated
        if terminated[name] or truncated[name]
    ]
    assert sorted(name for _, name, _ in ends) == environment.possible_agents
    assert len(steps) == 900 // 15
    assert {number for number, _, kind in ends if kind == "truncated"} == {60}
    died, name, kind = ends[0]
    assert (died < 60, kind) == (True, "terminated")
    assert not steps[died - 1][0][name].any()
    assert name not in steps[died][0]
    assert environment.step({}) == ({},) * 5
    with pytest.raises(RuntimeError, match="call reset"):
        environment.step({name: WAIT})


def test_a_won_game_pays_2_to_survivors_and_to_the_dead_what_came_while_they_lived():
    environment, policy = parallel_env(Scenario(view=350, seed=0)), TeamPolicy(SQUAD)
    games = [episode(environment, policy) for _ in range(10)]
    won = [steps for steps in games if any(info["won"] for info in steps[-1][4].values())]
    assert any(len(steps[-1][1]) < 5 for steps in won)
    for steps in won:
        for name in environment.possible_agents:
            paid = sum(step[1].get(name, 0) for step in steps)
            assert paid == pytest.approx(2) if name in steps[-1][1] else paid < 1


@pytest.mark.filterwarnings("ignore:No agents left:UserWarning:supersuit")
def test_supersuits_recipe_goes_past_the_end_of_a_game_and_its_copies_differ():
    def steps(scenario, seed):
        lasting = supersuit.black_death_v3(supersuit.frame_skip_v0(parallel_env(scenario), (1, 2)))
        copies = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(lasting), 2)
        copies.reset(seed=seed)
        return [copies.step(np.full(10, ACTIONS.index("explore")))[:3] for _ in range(40)]

    for scenario in (None, Scenario(seed=3)):
        assert any((seen[:5] != seen[5:]).any() for seen, _, _ in steps(scenario, None))
    short = Scenario(max_updates=300)
    assert sum(ended[:5].all() for _, _, ended in steps(short, 1)) == 2
    np.testing.assert_equal(steps(short, 1), steps(short, 1))


def test_only_an_environment_that_nobody_seeded_plays_games_of_its_own():
    policy = TeamPolicy(SQUAD)
    first, second = (repr(episode(parallel_env(), policy)) for _ in range(2))
    assert first != second
    seeded = episode(parallel_env(Scenario(seed=0)), policy)
    np.testing.assert_equal(seeded, episode(parallel_env(), policy, 0))


@pytest.mark.parametrize(
    "settings", [{}, {"map": "rooms", "view": 999, "items": {"health_respawn": 9, "range": 999}}]
)
def test_observations_and_the_state_stay_within_finite_bounds(settings):
    environment, random = parallel_env(Scenario(**settings, seed=1)), np.random.default_rng(0)
    space = environment.observation_space("agent_1")
    assert space.is_bounded() & environment.state_space.is_bounded()
    for _ in range(3):
        environment.reset()
        while environment.agents:
            seen, *_ = environment.step({name: random.integers(15) for name in environment.agents})
            assert all(map(space.contains, seen.values()))
            assert environment.state_space.contains(environment.state())


def test_the_state_and_the_image_show_the_whole_game():
    environment = parallel_env(Scenario(map="pillars"), render_mode="rgb_array")
    environment.reset(seed=1)
    state = environment.state()
    assert state[:8].tolist() == pytest.approx([50, 330, 490, 0, -1, 0, 0, 0], abs=1e-6)
    assert state[40:].tolist() == pytest.approx([250, 410, 30, 0, 1, 0, 50, 0, *[1] * 9], abs=1e-6)
    first = environment.render()
    assert (first.shape, first.dtype) == ((520, 820, 3), np.uint8)
    team, enemy, wall, floor = (first[y, x] for x, y in [(330, 490), (410, 30), (130, 150), (5, 5)])
    assert len({tuple(colour) for colour in (team, enemy, wall, floor)}) == 4
    for _ in range(8):
        environment.step(dict.fromkeys(environment.agents, ACTIONS.index("explore")))
    x, y = environment.state()[1:3].astype(int)
    assert np.hypot(x - 330, y - 490) > 20
    assert (environment.render()[y, x] == team).all()


def test_the_environments_version_rises_with_that_of_the_rules():
    metadata = parallel_env().metadata
    assert (metadata["name"], metadata["rules_version"]) == ("fireteam_arena_v1", 2)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        pytest.param({"view": 350, "map": "pillars"}, marks=pytest.mark.slow),
        {"opponent": SQUAD, "enemy": {"size": 2, "health": 50}},
    ],
)
def test_a_team_wins_as_often_as_in_evaluate(settings):
    scenario, games = Scenario(**settings), 1000
    won, returns = first_games(ArenaBatch(scenario, games=games), TeamPolicy(SQUAD))
    wins = evaluate(SQUAD, scenario, games=games).wins
    assert 0 < wins < games
    assert fisher_exact([[won.sum(), games - won.sum()], [wins, games - wins]]).pvalue > 0.01
    assert returns[won] == pytest.approx(2, abs=1e-4)
    assert (returns[~won] <= 1 + 1e-4).all()


def test_with_an_appraisal_in_every_update_the_games_are_the_very_same():
    scenario = Scenario(view=350, periods={"appraisal": 1})
    won, _ = first_games(ArenaBatch(scenario, games=60), TeamPolicy(SQUAD))
    assert won.sum() == evaluate(SQUAD, scenario, games=60).wins
    assert won[:20].sum() == evaluate(SQUAD, scenario, games=20).wins


def test_a_batch_plays_the_environments_games_and_starts_new_ones_by_itself():
    environment = parallel_env(Scenario(seed=0))
    policy, batch = TeamPolicy(SQUAD), ArenaBatch(games=2)
    games = [episode(environment, policy) for _ in range(4)]
    rewards = [[next(iter(step[1].values())) for step in game] for game in games]
    expected = [*rewards[1], 0, *rewards[3]]
    step, found = batch.reset(), []
    for _ in expected:
        step = batch.step(policy(step.observations))
        found.append(step.rewards[1])
    assert found == expected
    assert step.terminated[1] or step.truncated[1]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda given: pickle.loads(pickle.dumps(given))])
def test_a_copy_plays_the_same_games_after_a_reset(clone):
    scenario = Scenario(view=350, opponent=SQUAD, enemy={"health": 100})
    environment, policy = parallel_env(scenario), TeamPolicy(SQUAD)
    original = episode(environment, policy, 7)
    np.testing.assert_equal(episode(clone(environment), clone(policy)), original)


def test_what_is_not_known_has_a_mark_of_its_own():
    seen = dict(zip(SENSORS, ArenaBatch(games=1).reset().observations[0, 0], strict=True))
    assert (seen["health"], seen["distance_enemy"], seen["enemy_health"]) == (50, UNKNOWN, UNKNOWN)


def test_a_policy_takes_each_agents_own_decision():
    grower, batch, random = Grower(LANGUAGE, 3, 7), ArenaBatch(games=8), np.random.default_rng(0)
    step = batch.reset()
    for number in range(40):
        team = Team(LANGUAGE, tuple(grower.ramped_tree(Random(5 * number + n)) for n in range(5)))
        step = batch.step(random.integers(len(ACTIONS), size=(8, 5)))
        actions = TeamPolicy(team)(step.observations)
        for (game, agent), action in np.ndenumerate(actions):
            seen = step.observations[game, agent].tolist()
            readings = [sys.float_info.max if value == UNKNOWN else value for value in seen]
            *_, word = decide(team.trees[agent], dict(zip(SENSORS, readings, strict=True)))
            assert ACTIONS[action] in (word, f"move_to({word})")
        assert TeamPolicy(team)({"agent_4": step.observations[0, 3]}) == {"agent_4": actions[0, 3]}


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([[0] * 4], r"shape \(1, 5\), not \(1, 4\)"),
        ([[0, 0, 0, 0, 15]], "from 0 to 14, not 15"),
        ([[0, 0, -1, 0, 0]], "from 0 to 14, not -1"),
        ([[0.5] * 5], "not of the type float64"),
    ],
)
def test_bad_actions_never_reach_the_engine(actions, cause):
    batch = ArenaBatch(games=1)
    with pytest.raises(RuntimeError, match="call reset"):
        batch.step(actions)
    batch.reset()
    with pytest.raises(InputError, match=cause):
        batch.step(actions)


def test_other_mistakes_are_named():
    environment = parallel_env()
    environment.reset()
    five = Team(LANGUAGE, SQUAD.trees_for(5))
    for mistake, cause in [
        (lambda: environment.step({"agent_1": WAIT}), "none for 'agent_2'"),
        (lambda: environment.reset(seed=-1), "seed: should be at least 0"),
        (lambda: parallel_env(render_mode="human"), "should be 'rgb_array' or None"),
        (lambda: ArenaBatch(games=0), "games: should be from 1 to 10,000"),
        (lambda: parallel_env(Scenario(mix={"view": [50, 200]})), "an environment for each"),
        (lambda: TeamPolicy(five)(np.zeros((2, 5, 12))), "13 numbers, not 12"),
        (lambda: TeamPolicy(five)(np.zeros((2, 4, 13))), "5 trees"),
        (lambda: TeamPolicy(five)({"agent_6": np.zeros(13)}), "no tree for 'agent_6'"),
        (lambda: TeamPolicy(five)({"agent_1": np.zeros((2, 13))}), "one row"),
    ]:
        with pytest.raises(InputError, match=cause):
            mistake()


def test_only_the_environment_needs_pettingzoo():
    program = "import sys; sys.modules['pettingzoo'] = None; from fireteam import rl\n"
    program += "print(rl.ArenaBatch(games=2).team_size); rl.parallel_env()"
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout == "5\n"
    assert "pip install 'fireteam[rl]'" in result.stderr
