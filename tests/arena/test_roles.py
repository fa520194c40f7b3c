import pytest
from pytest import approx

from fireteam._flags import Role
from fireteam.arena._codes import Goal, Weapon
from tests.arena.flag_stage import BLUE_STAND, RED_STAND, FlagStage

MIDDLE = 410 + 260j


def lined_up(**rules):
    """Red's agents 2, 0, 3 and 1 are in that order from their stand."""
    stage = FlagStage(**rules)
    for agent, distance in zip(stage.red, (100, 400, 50, 200), strict=True):
        agent.position = RED_STAND + distance
    return stage


def test_orders_come_after_3_seconds_and_go_by_distance_from_home():
    stage = lined_up()
    stage.match.order(0, lambda _: {"attack": 1, "escort": 1, "roam": 1, "defend": 1})
    stage.run(179)
    assert set(stage.roles()) == {"defend"}
    stage.run()
    assert stage.roles() == ["roam", "attack", "defend", "escort"]


def test_distance_is_by_path_and_the_dead_count_their_wait():
    stage = lined_up(walls={"lines": [[(130, 0), (130, 240)]]}, order_delay=0)
    stage.red[0].position, stage.red[3].position = 140 + 30j, 345 + 260j
    stage.kill(stage.red[2])
    stage.match.order(0, lambda _: {"attack": 1, "escort": 1, "roam": 1, "defend": 1})
    stage.run()
    assert stage.roles() == ["roam", "escort", "attack", "defend"]


def test_a_later_change_puts_the_orders_off():
    stage = lined_up()
    stage.match.order(0, lambda agents: {"roam": agents})
    stage.run(100)
    stage.match.order(0, lambda agents: {"attack": agents})
    stage.run(179)
    assert set(stage.roles()) == {"defend"}
    stage.run()
    assert set(stage.roles()) == {"attack"}


def test_the_carrier_is_skipped_and_an_agent_with_no_order_keeps_its_last():
    stage = lined_up()
    for agent in stage.red:
        agent.role = Role.ROAM
    stage.carry(stage.red[2], RED_STAND + 50)
    stage.match.order(0, lambda agents: {"defend": 1, "attack": 1} if agents == 3 else {})
    stage.run(180)
    assert stage.roles() == ["defend", "attack", "roam", "roam"]


def acting(role, **rules):
    stage = FlagStage(moving=True, **rules)
    stage.red[0].role = role
    return stage, stage.red[0]


@pytest.mark.parametrize("role", [Role.ATTACK, Role.ESCORT])
def test_an_attacker_or_an_escort_with_no_carrier_fetches_their_flag_and_runs_home(role):
    stage, _ = acting(role)
    assert stage.run(1500) == ["we_take", "we_capture"]


def test_a_carrier_waits_at_home_for_its_own_flag():
    stage, agent = acting(Role.ATTACK)
    stage.carry(stage.blue[0], BLUE_STAND - 100)
    stage.carry(agent, MIDDLE)
    assert stage.run(1000) == []
    assert abs(agent.position - RED_STAND) < 70


def test_an_attacker_fights_at_their_base_while_we_hold_their_flag():
    stage, agent = acting(Role.ATTACK)
    stage.carry(stage.red[1], BLUE_STAND - 100)
    agent.position = BLUE_STAND - 250
    stage.run(400)
    assert abs(agent.position - BLUE_STAND) < 165
    assert agent.goal == Goal.ATTACK_TARGET


@pytest.mark.parametrize("role", [Role.ATTACK, Role.DEFEND])
def test_a_sensed_carrier_is_chased(role):
    stage, agent = acting(role)
    stage.carry(stage.red[1], BLUE_STAND - 100)
    stage.carry(stage.blue[0], 300 + 60j)
    stage.run(40)
    assert agent.destination == approx(stage.blue[0].position, abs=31)


def test_an_escort_keeps_close_to_our_carrier():
    stage, agent = acting(Role.ESCORT)
    stage.carry(stage.red[1], BLUE_STAND - 50)
    agent.position = 400 + 400j
    stage.run(450)
    assert abs(agent.position - stage.red[1].position) < 90


def test_a_defender_stays_by_the_stand_and_takes_only_what_is_near_it():
    pickups = {"shotgun": [(200, 200)], "railgun": [(300, 260)], "health": [(100, 360)]}
    stage, agent = acting(Role.DEFEND, pickups=pickups, team={"size": 1})
    stage.run(600)
    for _ in range(30):
        stage.run(50)
        assert abs(agent.position - RED_STAND) < 150
    assert agent.rounds[Weapon.SHOTGUN] > agent.rounds[Weapon.RAILGUN] == 0
    assert stage.game.items[0].returns_at == 0  # It had no use for the health.


def test_a_roamer_collects_weapons():
    stage, agent = acting(Role.ROAM, pickups={"shotgun": [(300, 60)], "railgun": [(400, 100)]})
    stage.run(800)
    assert min(agent.rounds[Weapon.SHOTGUN], agent.rounds[Weapon.RAILGUN]) > 0


@pytest.mark.parametrize("role", list(Role))
def test_everyone_goes_for_a_dropped_flag_in_view(role):
    stage, _ = acting(role)
    stage.carry(stage.blue[0], 250 + 30j)
    stage.kill(stage.blue[0])
    assert stage.run(300) == ["ours_returns"]
