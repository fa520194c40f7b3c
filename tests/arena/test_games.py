from random import Random

import numpy as np
import pytest

from fireteam import Scenario
from fireteam.arena import LANGUAGE, Map
from fireteam.arena._arena import Arena, Series, Totals, advance
from fireteam.arena._batches import Sample
from fireteam.arena._building import build_world
from fireteam.arena._codes import Control, Goal, Phase, Sensor
from fireteam.arena._game import Game, new_games
from fireteam.arena._program import flatten
from fireteam.search.paper._growing import Grower
from fireteam.trees import Team, decide
from tests.arena.records import view
from tests.arena.stage import BATTLE_MAPS, Stage
from tests.teams import CLASSES, SQUAD, team_of


def play(scenario, team, games, threads=1):
    arena = Arena(scenario, scenario.map)
    (endings,) = arena.play([Series(team, games)], seed=scenario.seed, threads=threads)
    return Totals(len(games), *endings.sum(axis=1).tolist())


def duel(ours, theirs):
    """Two railguns that fire in the same updates."""
    stage = Stage(
        enemy=[(400, 300)],
        ours={"weapon": "railgun", "health": ours},
        theirs={"health": theirs},
        enemy_view_factor=1,
    )
    return play(stage.scenario.replace(movement={"max_force": 0}), team_of("wait"), range(1))


def test_a_win_a_loss_and_a_draw_in_which_both_fall():
    assert duel(20, 10) == Totals(games=1, wins=1, updates=15, team_health=10, winning_health=10)
    assert duel(10, 15) == Totals(games=1, losses=1, updates=15, enemy_health=5)
    assert duel(5, 5) == Totals(games=1, updates=15)
    assert duel(5, 5).draws == 1


def test_the_time_limit_is_a_draw():
    totals = play(Scenario(max_updates=40), team_of("wait"), range(3))
    assert totals == Totals(games=3, updates=120, team_health=750, enemy_health=750)


def test_the_dead_vanish():
    stage = Stage(team=[(400, 400), (400, 350)], enemy=[(400, 250)], ours={"health": 1})
    stage.run_until(lambda: not stage.agents[1].alive)
    stage.agents[1].position = 400 + 390j
    health = stage.run(100).enemy.health
    assert stage.run(100).enemy.health == health - 5
    assert (stage.me.velocity, stage.sensors()["distance_ally"] > 1e300) == (0, True)


def test_the_open_map_is_laid_out_as_documented():
    stage = Stage(team=[None] * 5, layout=Map.load("open"), view=500).run()
    starts = [(agent.position, agent.facing) for agent in stage.agents]
    expected = [(x + 490j, -1j) for x in (330, 370, 410, 450, 490)] + [(410 + 30j, 1j)]
    assert np.allclose(starts, expected)
    assert stage.world.reachable_count == 41 * 26
    # At 500 the team sees the enemy and the items at once.
    assert all(stage.memory(agent).in_view for agent in stage.agents[:5])
    assert all(agent.items.known[:8].all() for agent in stage.agents[:5])


def test_timers_start_at_phases_drawn_from_the_seed():
    stage = Stage(periods={})
    phases = [(stage.restart(n).me.next_look, stage.enemy.next_look) for n in range(300)]
    assert {ours for ours, _ in phases} == set(range(1, 16))
    assert len(set(phases)) > 100


def test_no_side_gains_from_its_numbers():
    """Sixteen scripted agents, alike but for their order, on a symmetrical map."""
    side = {"size": 8, "health": 30, "weapon": "railgun"}
    columns = range(130, 691, 80)
    layout = Map.load("open").model_dump() | {
        "team": {"starts": [(x, 490) for x in columns]},
        "enemy": {"starts": [(x, 30) for x in columns]},
    }
    scenario = Scenario(team=side, enemy=side, enemy_view_factor=1, map=layout)
    worlds, lead = build_world(scenario, scenario.map), []
    for first in range(0, 2000, 100):
        games = new_games(worlds, 0, range(first, first + 100))
        advance(worlds, games, flatten([]).instructions)
        lead += list(np.sign(games["living"][:, 0] - games["living"][:, 1]))
    assert np.count_nonzero(lead) > 1500
    assert abs(np.mean(lead)) < 3 / np.sqrt(len(lead))


@pytest.mark.parametrize("name", BATTLE_MAPS)
def test_results_depend_on_neither_threads_nor_batches(name):
    scenario = Scenario(map=name, seed=5)
    whole = play(scenario, SQUAD, range(100, 150))
    assert play(scenario, SQUAD, range(100, 150), threads=3) == whole
    parts = [range(100, 137), range(137, 138), range(138, 150)]
    assert sum((play(scenario, SQUAD, part) for part in parts), Totals()) == whole
    assert play(scenario.replace(seed=6), SQUAD, range(100, 150)) != whole


def test_teams_that_share_a_batch_play_the_games_that_each_plays_alone():
    arena, random = Arena(CLASSES, CLASSES.map), Random(0)

    def team(language):
        return Team(language, (Grower(language, 2, 5).ramped_tree(random),))

    # Some have the words for teamwork, some have an opponent, and they ask for different games.
    trials = [
        Series(team([LANGUAGE, CLASSES.language][n % 2]), range(n, n + n % 5), opponent)
        for n, opponent in enumerate([None, None, team(LANGUAGE), team(CLASSES.language), None] * 5)
    ]
    together = arena.play(trials, seed=3, threads=2)
    alone = [arena.play([trial], seed=3, threads=1)[0] for trial in trials]
    assert [each.tolist() for each in together] == [each.tolist() for each in alone]
    assert len(set(np.hstack(alone)[2].tolist())) > 20


def test_a_policy_from_outside_plays_the_very_game_that_its_tree_does():
    scenario = Scenario(map="pillars", view=350, periods={"appraisal": 1})
    worlds, program = build_world(scenario, scenario.map), flatten(SQUAD.trees_for(5))
    inside, outside = new_games(worlds, 1, range(1), program.roots), new_games(worlds, 1, range(1))
    advance(worlds, inside, program.instructions)
    outside["agents"]["control"][:, :5] = Control.OUTSIDE
    game, pauses = view(outside, Game), 0
    while advance(worlds, outside, program.instructions) or game.phase == Phase.PAUSED:
        pauses += 1
        for agent in (game.agents[number] for number in range(5)):
            if agent.deciding:
                sensors = {sensor.name.lower(): agent.sensors[sensor] for sensor in Sensor}
                agent.choice = Goal[decide(SQUAD.trees[0], sensors)[-1].upper()]
    assert pauses > 100
    assert outside["now"] == inside["now"]
    for field in ("position", "health", "rounds"):
        assert outside["agents"][field].tobytes() == inside["agents"][field].tobytes()


def test_each_agent_follows_its_own_tree():
    text = "".join(
        f"def agent_{n}(): return {'explore' if n == 4 else 'wait'}\n" for n in range(1, 6)
    )
    scenario, program = Scenario(), flatten(Team.parse(text, LANGUAGE).trees)
    worlds = build_world(scenario, scenario.map)
    games = new_games(worlds, 0, range(1), program.roots)
    advance(worlds, games, program.instructions, until=1)
    assert [Goal(goal).name for goal in games["agents"]["goal"][0, :5]] == [
        *["WAIT"] * 3,
        "EXPLORE",
        "WAIT",
    ]


def test_an_interrupt_stops_a_million_games_after_those_in_hand():
    scenario, batches, told = Scenario(), [], []
    arena = Arena(scenario, scenario.map)
    play_batch = arena._play_batch
    arena._play_batch = lambda *given: batches.append(given[0]) or play_batch(*given)

    def interrupt(games):
        told.append(games)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        arena.play([Series(SQUAD, range(1_000_000))], seed=0, threads=2, on_games=interrupt)
    (batch,), (games,) = batches, told
    assert 0 < games <= np.count_nonzero(batch.fixtures["updates"]) < 1500


@pytest.mark.parametrize("threads", [1, 3])
def test_every_game_is_told_of_once_and_played_alike_across_batches(threads):
    scenario, told = Scenario(max_updates=130, view=500), []
    arena, samples = Arena(scenario, scenario.map), [Sample(0, []), Sample(0, [])]
    trials = [Series(team_of("wait"), range(4090)), Series(SQUAD, range(12), None, samples[0])]
    together = arena.play(trials, seed=0, threads=threads, on_games=told.append)[1]
    (alone,) = arena.play([trials[1]._replace(sample=samples[1])], seed=0, threads=1)
    assert sum(told) == 4102
    assert together.tolist() == alone.tolist()
    # Four of the games are sampled six times, and all five agents are alive.
    assert np.vstack(samples[0].tables)[:, -1].tolist() == [0, 1, 2, 3, 4] * 24
    assert np.array_equal(*(np.vstack(each.tables) for each in samples))
