from collections import Counter

import pytest

from fireteam import InputError, MatchScenario, OpenArenaScenario
from fireteam._flags import STATES
from fireteam.matches._commander_kinds import make_commander
from fireteam.matches._commanders import Stock

TABLE = "".join(f"{state} = {{ attack = 3, defend = 1 }}\n" for state in STATES)


def commander(name, **settings):
    return make_commander(str(name), MatchScenario(**settings), 0, None)


def orders(leader, state, agents):
    leader.tell("ours_returns", state, 0)
    return {role: number for role, number in leader.split(agents).items() if number}


@pytest.mark.parametrize(
    ("state", "agents", "passive", "aggressive"),
    [
        ("both_home", 4, {"defend": 2, "attack": 2}, None),
        ("theirs_away", 3, {"defend": 2, "escort": 1}, None),
        ("theirs_away", 4, {"defend": 2, "escort": 1}, None),
        ("ours_away", 4, {"defend": 1, "attack": 2}, {"defend": 1, "attack": 3}),
        ("both_away", 3, {"escort": 2, "attack": 1}, None),
    ],
)
def test_stock_follows_the_quake_leader(state, agents, passive, aggressive):
    leader = Stock(4, 0)
    assert orders(leader, state, agents) == passive
    while not leader.wake(0):
        pass
    assert orders(leader, state, agents) == (aggressive or passive)


def test_stock_keeps_its_proportions_in_other_teams():
    assert orders(Stock(8, 0), "ours_away", 8) == {"defend": 2, "attack": 4}
    assert orders(Stock(1, 0), "both_home", 1) == {"attack": 1}
    for size in range(1, 9):
        for state in STATES:
            assert sum(orders(Stock(size, 0), state, size - 1).values()) <= size - 1


def test_stock_may_change_its_mood_240_seconds_after_a_flag_was_last_taken():
    leader = Stock(4, 0)
    leader.tell("they_take", "ours_away", 100)
    leader.tell("ours_returns", "both_home", 200)
    assert leader.alarm == 340
    changes = sum(leader.wake(leader.alarm) for _ in range(2000))
    assert (changes / 2000, leader.alarm) == (pytest.approx(0.4, abs=0.03), 340 + 240 * 2000)


@pytest.mark.parametrize(("roles", "splits"), [(None, 35), (["attack", "defend", "roam"], 15)])
def test_random_draws_a_fresh_split_on_each_visit(roles, splits):
    leader = commander("random", **({"roles": roles} if roles else {}))
    drawn = Counter(str(orders(leader, "both_home", 4)) for _ in range(3000))
    assert len(drawn) == splits
    assert min(drawn.values()) > 0.6 * 3000 / splits


def test_fixed_splits(tmp_path):
    (tmp_path / "mine.toml").write_text(TABLE)
    assert orders(commander("Rush"), "ours_away", 4) == {"attack": 4}
    assert orders(commander("turtle"), "both_away", 3) == {"defend": 3}
    table = commander(tmp_path / "mine.toml")
    assert orders(table, "both_home", 8) == {"attack": 6, "defend": 2}


def test_a_commander_that_changes_halfway():
    leader = commander("rush-then-stock", captures=4)
    leader.tell("we_capture", "both_home", 500)
    assert orders(leader, "both_home", 4) == {"attack": 4}
    leader.tell("they_capture", "both_home", 1000)
    assert (orders(leader, "both_home", 4), leader.alarm) == ({"defend": 2, "attack": 2}, 1240)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE.replace("attack", "atack", 1), "both_home: unknown key 'atack'; did you mean"),
        (TABLE.replace("ours_away", "our_away"), "did you mean 'ours_away'"),
        (TABLE[: TABLE.index("both_away")], "both_away: is missing"),
        (TABLE.replace("3", "0").replace("1", "0"), "give a number for at least one"),
        (TABLE.replace("3", "-3"), "should be at least 0"),
    ],
    ids=range(5),
)
def test_a_bad_table_is_refused(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=f"mine.toml: .*{message}"):
        commander(tmp_path / "mine.toml")


def test_veteran_has_a_table_for_each_map_and_one_to_fall_back_on():
    assert orders(commander("veteran"), "ours_away", 4) == {"defend": 4}
    on_yard = commander("Veteran", map="yard")
    assert orders(on_yard, "ours_away", 4) == {"roam": 1, "escort": 2, "attack": 1}
    renamed = MatchScenario(map="yard").map.model_dump() | {"name": "openarena"}
    assert orders(commander("veteran", map=renamed), "ours_away", 4) == {"defend": 4}
    in_openarena = make_commander("veteran", OpenArenaScenario(), 0, None)
    assert orders(in_openarena, "both_home", 3) == {"defend": 1, "attack": 2}
