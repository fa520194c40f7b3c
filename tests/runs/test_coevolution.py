"""Both sides evolve, in a game of one's own, from a game file and in the arena."""

import json
from collections import Counter
from random import Random

import numpy as np
import pytest

import fireteam
from fireteam import InputError, Scenario
from fireteam.bridge import ExternalGame
from fireteam.own_game import Evolution, OwnGame, PlayError
from fireteam.search._search import Generation
from fireteam.search._trials import Results, Trial, answered
from fireteam.search.coevolution._coevolution import TEAM, _against
from fireteam.search.coevolution._hall_of_fame import HallOfFame, drawn
from fireteam.trees import Language, Team, decide

SIGNS = ["rock", "paper", "scissors"]
HANDS = Language("hands", actions=SIGNS, conditions=[f"saw_{sign}" for sign in SIGNS])
ROCK, PAPER, SCISSORS = (Team.parse(f"def a(): return {sign}", HANDS) for sign in SIGNS)
BOTH_SIDES = {"coevolve": True, "budget": 2500}


def play(team, opponent, seed):
    """Only the team sees the other's last sign, so one tree beats every fixed opponent."""
    last, score = Random(seed).choice(SIGNS), 0
    for _ in range(4):
        (ours,) = decide(team.trees[0], {f"saw_{sign}": sign == last for sign in SIGNS})
        (last,) = decide(opponent.trees[0], {f"saw_{sign}": False for sign in SIGNS})
        score += (SIGNS.index(ours) - SIGNS.index(last) + 1) % 3 - 1
    return score


def game(opponent=ROCK, **options):
    return OwnGame(HANDS, **{"play": play, "processes": 1, "opponent": opponent} | options)


def worst_of(team):
    return min(game(each).evaluate(team, games=60).mean for each in (ROCK, PAPER, SCISSORS))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("coevolved")
    return folder, game().evolve(search=BOTH_SIDES, out=folder, validation_games=200)


def test_it_finds_what_beats_every_opponent_where_one_opponent_does_not(finished):
    alone = game().evolve(search={"budget": 500}, validation_games=1)
    assert worst_of(alone.team) < 0 < 2.5 < worst_of(finished[1].team)


def test_the_folder_holds_the_opponent_and_the_cross_table(finished):
    folder, run = finished
    table = json.loads((folder / "result.json").read_text())["cross_table"]
    assert (table["teams"][-1], table["opponents"][0]) == (len(run.history), 0)
    opponent = Team.load(folder / "opponent.team", HANDS)
    for column, rival in [(0, ROCK), (-1, opponent)]:
        assert table["means"][-1][column] == game(rival).evaluate(run.team, games=10).mean
    page = (folder / "report.html").read_text("utf-8")
    assert "Cross-table of generations" in page
    assert '<p class="verdict">Co-evolution helped' in page


def test_a_stopped_run_goes_on_to_the_same_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("fireteam.reports._run_report.run_report", lambda *_, **__: "")
    for name, generations in [("whole", 9), ("resumed", 6), ("resumed", 9)]:
        out, search = tmp_path / name, {"coevolve": True, "generations": generations}
        game().evolve(search=search, out=out, resume=out.exists(), validation_games=20)
    for name in ("best.team", "opponent.team", "history.csv", "result.json"):
        assert (tmp_path / "whole" / name).read_text() == (tmp_path / "resumed" / name).read_text()


@pytest.mark.parametrize(
    "search",
    [{"budget": 200}, {"budget": 900, "method": "paper", "paper": {"population": 8, "games": 3}}],
)
def test_every_game_of_both_sides_counts_toward_the_budget(search, unchecked):
    calls = []

    def batch(teams, opponents, seeds):
        calls.extend(seed for seed in seeds if seed >= 10**6)
        return [*map(play, teams, opponents, seeds)]

    run = game(play=batch, batched=True).evolve(search={"coevolve": True, **search})
    assert search["budget"] / 2 < run.games_played == len(calls) <= search["budget"]


def test_hard_opponents_are_met_most_and_new_ones_count_as_hardest():
    hall = HallOfFame().admitted(None, 0).admitted(ROCK, 1).admitted(PAPER, 2).admitted(ROCK, 3)
    hall = hall.told(np.array([5, 9, -3]), np.ones(3)).admitted(SCISSORS, 4)
    own, rock, paper, scissors, leader = shares = hall.shares()
    assert scissors == pytest.approx(2 * paper) == 4 * rock
    assert own > leader == pytest.approx(0.15)
    met = Counter(drawn(shares, range(1000, 1100)).tolist())
    assert [met[n] for n in range(5)] == pytest.approx(100 * shares, abs=2)


def test_an_opponent_is_as_hard_as_the_leader_finds_it_wherever_that_is_in_a_batch():
    def work():
        yield [Trial(SCISSORS, range(20)), Trial(PAPER, range(20))]
        yield [Trial(SCISSORS, range(20, 40))]

    def results(trials):
        return [Results(np.array([play(a, b, seed) for seed in seeds])) for a, seeds, b in trials]

    ours, theirs = (Generation(1, 0, (team,), (0,)) for team in (PAPER, ROCK))
    hall = HallOfFame().admitted(ROCK, 1).admitted(SCISSORS, 2)
    _, hall = answered(_against(hall, ours, theirs, work(), TEAM), results)
    assert np.divide(hall.totals, hall.games).tolist() == [4, -4]


def test_a_failed_game_names_its_opponent():
    with pytest.raises(PlayError, match=r"(?s)and this opponent.*return rock") as caught:
        game(play=lambda *_: None).evaluate(PAPER)
    assert (caught.value.team, caught.value.opponent) == (PAPER, ROCK)


def test_it_is_refused_where_there_is_no_second_team():
    with pytest.raises(InputError, match="needs a game of two teams"):
        Evolution(HANDS, search=BOTH_SIDES)
    with pytest.raises(InputError, match="only evolve and study"):
        game().gallery(search=BOTH_SIDES)


def test_a_game_file_can_name_an_opponent(tmp_path):
    ROCK.save(tmp_path / "rock.team")
    (tmp_path / "hands.py").write_text(f"from {__name__} import play")
    text = f'opponent = "rock.team"\n[language]\nname = "hands"\nactions = {SIGNS}\n'
    text += f"conditions = {[f'saw_{sign}' for sign in SIGNS]}"
    (tmp_path / "game.toml").write_text(f'play = "hands.py:play"\n{text}')
    search = {"coevolve": True, "generations": 2}
    run = ExternalGame.load(tmp_path / "game.toml", search=search).evolve(threads=1)
    assert run.team == game().evolve(search=search).team


def test_in_the_arena_the_evolved_enemy_can_be_a_scenarios_opponent(tmp_path):
    scenario = Scenario(max_updates=60, enemy={"size": 2}, search={"coevolve": True, "budget": 300})
    run = fireteam.evolve(scenario, out=tmp_path)
    table = json.loads((tmp_path / "result.json").read_text())["cross_table"]
    again = fireteam.evaluate(
        run.team, scenario.replace(opponent=tmp_path / "opponent.team"), games=table["games"]
    )
    assert (table["figure"], table["means"][-1][-1]) == ("win_rate", again.win_rate)


def test_at_flags_both_sides_evolve_and_no_stage_plays_more_than_it_announced():
    left = []

    class Counting(fireteam.Observer):
        def stage_began(self, stage, done, total):
            left.append(total or 0)

        def steps_ended(self, steps):
            left[-1] -= steps

    scenario = fireteam.FlagScenario(max_updates=30, search={"coevolve": True, "budget": 200})
    assert 100 < fireteam.evolve(scenario, observer=Counting()).games_played <= 200
    assert min(left) == left[-1] == 0
