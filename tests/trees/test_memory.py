"""The words for memory, and the squad that supplies them."""

from collections import UserDict

import pytest

from fireteam import InputError, export, simplify
from fireteam.trees import Language, Squad, Team

WORDS = {"actions": ["fight", "retreat", "go(place)"], "choices": {"place": ["home", "away"]}}
LANGUAGE = Language("fort", **WORDS, numbers=["health"], memory=True)


def team_of(body, language=LANGUAGE):
    return Team.parse(f"def a(): return {body}", language)


def actions(squad, *healths, agent=1):
    return [squad.decide(agent, {"health": health})[0] for health in healths]


def test_doing_commits_an_agent_to_its_action():
    squad = Squad(team_of("retreat if health < 30 or doing(retreat) and health < 70 else fight"))
    assert actions(squad, 50, 20, 50, 80, 50) == ["fight", "retreat", "retreat", "fight", "fight"]
    assert actions(squad, 20) + actions(squad, 50, agent=2) == ["retreat", "fight"]


def test_doing_for_counts_an_action_whatever_its_arguments():
    squad = Squad(team_of("fight if doing_for > 2 else go(home) if health > 0 else go(away)"))
    assert actions(squad, 1, 0, 1, 0, 1, 0) == ["go", "go", "go", "fight", "go", "go"]


def test_a_role_is_filled_again_when_its_holder_is_removed():
    squad = Squad(team_of("retreat if allies_doing(retreat) < 1 else fight"))
    assert [squad.decide(agent, {})[0] for agent in (9, 4, 9)] == ["retreat", "fight", "retreat"]
    for agent in (9, 9, 77):
        squad.remove(agent)
    assert [squad.decide(agent, {})[0] for agent in (4, 9)] == ["retreat", "fight"]


def test_the_games_sensors_are_neither_changed_nor_read_without_need():
    class Costly(UserDict):
        def __getitem__(self, name):
            raise AssertionError(name)

    squad, sensors = Squad(team_of("retreat if doing(fight) else fight")), {"health": 1}
    assert [squad.decide(1, each)[0] for each in (sensors, Costly(sensors))] == ["fight", "retreat"]
    assert sensors == {"health": 1}


def test_a_class_chooses_the_tree_for_any_agent():
    text = "# fireteam team 1\n# classes: tank, scout\n"
    text += "def tank(): return fight\ndef scout(): return retreat"
    squad = Squad(Team.parse(text, LANGUAGE))
    assert (squad.decide(50, {}, "scout"), squad.decide(1, {})) == (("retreat",), ("fight",))
    with pytest.raises(InputError, match="no class 'tnak'; did you mean 'tank'"):
        squad.decide(1, {}, "tnak")
    with pytest.raises(InputError, match="no agent 3; agents count from 1 to 2"):
        squad.decide(3, {})
    assert Squad(team_of("fight")).decide(50, {}, "scout") == ("fight",)


def test_text_and_data_keep_the_words():
    team = team_of("retreat if Doing(Retreat) and allies_doing(go) < doing_for else fight")
    assert "if doing(retreat) and allies_doing(go) < doing_for:" in str(team)
    assert Team.parse(str(team), Language.from_dict(LANGUAGE.to_dict())) == team
    data = team.to_dict()
    assert (data["memory"], data["conditions"], data["numbers"]) == (True, [], ["health"])
    assert data["trees"][0][2] == "doing(retreat)"


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("doing(retraet)", r"did you mean 'doing\(retreat\)'"),
        ("doing", "takes the name of one action"),
        ("doing(go(home))", "takes the name of one action"),
        ("allies_doing(go)", "is a number"),
    ],
)
def test_a_misuse_is_explained(test, message):
    with pytest.raises(InputError, match=message):
        team_of(f"fight if {test} else retreat")


def test_the_words_need_memory_and_are_otherwise_free():
    plain = Language("fort", **WORDS, numbers=["doing_for"])
    with pytest.raises(InputError, match="'doing' needs a language with memory = true"):
        team_of("fight if doing(fight) else retreat", plain)
    with pytest.raises(InputError, match="'doing_for' is already taken"):
        Language("fort", **WORDS, numbers=["doing_for"], memory=True)
    assert "memory" not in plain.to_dict()


def test_leaving_out_a_family_or_an_action_leaves_out_their_words():
    language = LANGUAGE.without(["allies_doing", "go"])
    left = [node.name for node in language.nodes if node.is_memory]
    assert left == ["doing(fight)", "doing(retreat)", "doing_for"]
    assert Language.from_dict(language.to_dict()) == language


@pytest.mark.parametrize(
    ("long", "short"),
    [
        ("retreat if doing(go) and doing(fight) else fight", "fight"),
        ("retreat if doing_for < 0 or allies_doing(go) < 0 else fight", "fight"),
        ("(fight if doing(fight) else retreat) if doing(go) else fight", None),
        ("go(home) if doing(go) else retreat if doing(fight) else fight", ""),
    ],
)
def test_the_simplifier_knows_what_memory_can_read(long, short):
    short = "retreat if doing(go) else fight" if short is None else short or long
    assert simplify(team_of(long)) == team_of(short)


@pytest.mark.parametrize("target", ["c", "csharp", "gdscript", "py-trees", "btcpp", "json", "dot"])
def test_an_export_says_the_words_or_refuses_them_by_name(target):
    body, team = "retreat if health < 3 else fight", team_of("fight if doing(go) else retreat")
    plain = Language("fort", **WORDS, numbers=["health"])
    assert export(team_of(body), target) == export(team_of(body, plain), target)
    if target in ("json", "dot"):
        assert "doing(go)" in export(team, target)
    else:
        with pytest.raises(InputError, match=rf"'doing\(go\)', and an export to {target} has no"):
            export(team, target)
