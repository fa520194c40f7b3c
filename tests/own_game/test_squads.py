"""Classes, memory and units that come and go, in a game that a Python function plays."""

from collections import Counter
from random import Random

import pytest

import fireteam
from fireteam import InputError
from fireteam.bridge import ExternalGame
from fireteam.cli._paths import read_any_team
from fireteam.own_game import OwnGame, PlayError
from fireteam.runs._finished import BaselineRecord
from fireteam.runs._progress import Observer
from fireteam.search._trials import AGENT, Probe, Traced
from fireteam.trees import Language, Squad, Team, decide

LANGUAGE = Language("army", actions=["shell", "fly", "wait"], numbers=["fuel"], memory=True)
BEST = {"tank": "shell", "helicopter": "fly"}
BY_CLASS = "def helicopter(): return fly\ndef tank(): return shell"


def play(team, seed, turns=3):
    """From two to six units take part, by the seed."""
    random, squad = Random(seed), Squad(team)
    units = {10 * unit + 10: [*BEST][unit % 2] for unit in range(2 + seed % 5)}
    right = [
        squad.decide(unit, {"fuel": random.random()}, name) == (BEST[name],)
        for _ in range(turns)
        for unit, name in units.items()
    ]
    return sum(right) / len(right)


def played(game, trial):
    with game._scenario()._game().open(1, Observer()) as evaluator:
        return evaluator.play([trial])[0]


GAME = OwnGame(LANGUAGE, play, processes=1, classes=[*BEST])


def test_each_class_gets_a_tree_that_is_stored_under_its_name(tmp_path):
    search = {"stop_at": 1, "budget": 3000}
    run = GAME.evolve(search=search, out=tmp_path / "run", validation_games=20)
    assert (run.team.classes, run.validation.mean) == (("tank", "helicopter"), 1)
    assert "def helicopter():" in (tmp_path / "run" / "best.team").read_text()
    again = GAME.evolve(search=search, out=tmp_path / "run", validation_games=20, resume=True)
    assert again.team == run.team


def test_a_written_team_is_matched_to_the_classes_by_name():
    assert GAME.evaluate(Team.parse(BY_CLASS, LANGUAGE), games=5).mean == 1
    assert GAME.evaluate(Team.parse("def a(): return fly", LANGUAGE), games=1).mean == 0.5
    with pytest.raises(InputError, match=r"there is no 'def tank\(\):'"):
        GAME.evaluate(Team.parse(BY_CLASS.replace("tank", "ship"), LANGUAGE))


def test_a_game_files_classes_name_the_trees_of_a_team_that_is_exported(tmp_path):
    (file := tmp_path / "game.toml").write_text(
        'command = "game"\nlanguage = {name = "army", actions = ["shell", "fly"], memory = true}\n'
        '[[team.classes]]\nname = "tank"\ncount = 2\n[[team.classes]]\nname = "helicopter"\n'
    )
    (tmp_path / "mine.team").write_text(BY_CLASS)
    data = read_any_team(tmp_path / "mine.team", str(file)).to_dict()
    assert data["classes"] == ["tank", "tank", "helicopter"]
    assert data["trees"] == [["shell"], ["shell"], ["fly"]]


def test_a_trace_names_each_unit_and_its_tree_and_misses_none():
    game = OwnGame(LANGUAGE, lambda *given: play(*given, 3000), processes=1, classes=[*BEST])
    team = game._scenario()._game().fitted(Team.parse(BY_CLASS, LANGUAGE))
    (trace,) = played(game, Traced(team, [2])).traces
    shares = Counter((each.agent + 1, each.place_in(team)) for each in trace)
    assert shares.keys() == {(10, 0), (20, 1), (30, 0), (40, 1)}
    assert min(shares.values()) > 0.2 * len(trace) > 100
    for reading in played(GAME, Probe(team, [0])).readings[1:3]:
        assert reading[AGENT] == 0
        assert (reading["doing(shell)"], reading["allies_doing(fly)"]) == (1, 1)


def test_the_checks_ask_nothing_of_the_words_for_memory():
    language = Language("army", actions=["shell", "fly"], numbers=["fuel"], memory=True)

    def alone(team, seed):
        return seed % 3 + (Squad(team).decide(1, {"fuel": seed}) == ("fly",))

    found = fireteam.check(OwnGame(language, alone, processes=1))
    assert (found.faults, found.findings) == ((), ())


def test_a_game_with_memory_and_no_squad_is_told_to_make_one():
    game = OwnGame(LANGUAGE, lambda team, seed: len(decide(team.trees[0], {})), processes=1)
    with pytest.raises(PlayError, match=r"only a fireteam\.trees\.Squad supplies"):
        game.evaluate(Team.parse("def a(): return fly if doing(fly) else wait", LANGUAGE))


@pytest.mark.parametrize(
    ("team", "message"),
    [
        ({"classes": ["tank", "tank"]}, "'tank' is there twice"),
        ({"classes": {"name": "tank"}}, r"\[\[team.classes\]\]"),
        ({"classes": ["agent_1"]}, "cannot name a class"),
        ({"classes": ["tank", "ship"], "size": 3}, "the classes come to 2"),
        ({"classes": [{"name": "tank", "count": 0}]}, "count"),
    ],
)
def test_faulty_classes_are_refused(team, message):
    with pytest.raises(InputError, match=message):
        ExternalGame(command=["game"], language=LANGUAGE, team=team)


LACKS = {"tank": ["fly", "fuel"], "helicopter": ["shell"]}
LACKING = [{"name": name, "without": words} for name, words in LACKS.items()]


def play_strictly(team, seed):
    """Every word that a class lacks would pay, and a tree that has one is an error."""
    for name, tree in zip(LACKS, team.trees_for(2), strict=True):
        assert not {node.name for node in tree.nodes} & {*LACKS[name]}
    squad, fuel = Squad(team), Random(seed).random()
    return (
        (squad.decide(1, {}, "tank") == ("fly",))
        + (squad.decide(2, {"fuel": fuel}, "helicopter") == ("shell" if fuel < 0.5 else "fly",))
        + fuel
    )


@pytest.mark.parametrize(
    "search",
    [
        {},
        {"one_tree": True},
        {"method": "paper", "paper": {"population": 20, "games": 1}},
    ],
)
def test_no_search_gives_a_class_a_word_that_it_lacks(search):
    game = OwnGame(LANGUAGE, play_strictly, processes=1, classes=LACKING)
    run = game.evolve(search={"budget": 150} | search, validation_games=4)
    assert play_strictly(run.team, 0) > 0


def test_neither_a_gallery_nor_the_other_side_gets_a_word_that_its_class_lacks():
    def measured(team, seed):
        return play_strictly(team, seed), {"length": team.nodes}

    def duel(team, opponent, seed):
        return play_strictly(team, seed) - play_strictly(opponent, seed) / 2

    game = OwnGame(LANGUAGE, measured, processes=1, classes=LACKING)
    game.gallery(search={"budget": 300}, validation_games=4, measures=["length"])
    rival = Team.parse("def every_agent(): return wait", LANGUAGE)
    game = OwnGame(LANGUAGE, duel, processes=1, classes=LACKING, opponent=rival)
    run = game.evolve(search={"budget": 200, "coevolve": True}, validation_games=4)
    assert play_strictly(run.team, 0) > 0


def test_a_baseline_names_the_action_of_each_class():
    text = "def tank():\n    return shell\ndef helicopter():\n    return fly\n"
    record = BaselineRecord(team=text, gain=2, margin=1, is_start=False, is_kept=False)
    assert "one action (shell, fly): 2 ± 1" in record.describe(in_wins=False)


def test_a_written_team_may_not_use_a_word_that_its_class_lacks():
    game = OwnGame(LANGUAGE, play_strictly, processes=1, classes=LACKING)
    with pytest.raises(InputError, match="the class 'tank' lacks 'fly'"):
        game.evaluate(Team.parse("def every_agent(): return fly", LANGUAGE))


@pytest.mark.parametrize(
    ("without", "message"),
    [
        (["fli"], "did you mean 'fly'"),
        (["doing_for"], "no action, sensor"),
        (["shell", "fly", "wait"], "leaves no action"),
    ],
)
def test_faulty_lacks_are_refused(without, message):
    with pytest.raises(InputError, match=f"the class 'tank'.*{message}"):
        OwnGame(LANGUAGE, play, classes=[{"name": "tank", "without": without}])


def test_a_search_finds_that_one_tree_can_share_out_a_role():
    def one_flies(team, seed):
        squad, random = Squad(team), Random(seed)
        actions = [squad.decide(unit, {"fuel": random.random()})[0] for unit in [*range(1, 6)] * 3]
        return ("fly" in actions[-5:]) * actions[-5:].count("shell") + random.random()

    run = OwnGame(LANGUAGE, one_flies, processes=1).evolve(
        search={"budget": 400}, validation_games=50
    )
    assert "allies_doing" in str(run.team)
    assert run.validation.mean > 4.3
