"""Galleries of a user's game, from the search to the folder."""

import json
from statistics import fmean

import numpy as np
import pytest

from fireteam import InputError, StopSearch, report
from fireteam.experiments.galleries._covering import covering
from fireteam.experiments.galleries._result import GalleryRecord
from fireteam.own_game import OwnGame
from fireteam.runs._outcomes import Outcomes
from fireteam.search._trials import Results
from fireteam.trees import Team, decide
from fireteam.trees._playbook import Playbook
from tests.folders import contents
from tests.galleries.skirmish import LANGUAGE, play

GAME = OwnGame(LANGUAGE, play, processes=1)
SMALL = {"validation_games": 10, "plays": 1}
pytestmark = pytest.mark.usefixtures("blank_figures")


def changed(change):
    return OwnGame(LANGUAGE, lambda team, seed: change(*play(team, seed)), processes=1)


@pytest.fixture(scope="module")
def found():
    settings = {"measures": ["range", "moves"], "tiers": [0.62, 0.25, 0.99], "effort": "attacks"}
    return GAME.gallery(search={"budget": 3000}, validation_games=200, **settings)


def test_the_teams_differ_and_their_figures_are_those_of_unseen_games(found):
    assert len({each.file for each in found.teams}) == len(found.teams) >= 8
    ranges = {each.measures["range"]: each.about for each in found.teams}
    assert "low range" in ranges[min(ranges)]
    assert "high range" in ranges[max(ranges)]
    assert max(ranges) - min(ranges) > 200
    for each in found.teams:
        unseen = GAME.evaluate(each.team, games=each.games)
        assert (each.win_rate, each.score) == pytest.approx((unseen.measures["won"], unseen.mean))
    assert found.summary()["games_played"] <= 3000


def test_a_tier_is_near_its_target_and_only_an_idle_team_could_be_easier(found):
    again = GAME.evaluate(found.tiers[0.62].team, games=2000).measures
    assert again["won"] == pytest.approx(0.62, abs=0.06)
    assert again["attacks"] > 4
    hiding = Team.parse("def every_agent(): return hide", LANGUAGE)
    assert GAME.evaluate(hiding).measures["won"] == pytest.approx(0.25, abs=0.04)
    assert found.tiers[0.25] is found.tiers[0.99] is None
    assert found.summary()["tiers"][1] == {"target": 0.25, "file": None, "win_rate": None}
    assert "25%: not reached; the nearest team that fights won about" in str(found)


def test_the_playbook_has_an_answer_to_each_opponent(found):
    plays = found.playbook.plays
    assert found.playbook.opponents == ("opponent 0", "opponent 1")
    covered = fmean(max(each.wins[name] for each in plays) for name in found.playbook.opponents)
    assert covered > 0.1 + max(fmean(each.wins.values()) for each in plays)
    assert (plays[0].name, plays[-1].name) == ("all-round", "tier-62")
    # No team that fights is much weaker than that tier.
    assert "easy" not in [play.name for play in plays]


def test_a_play_is_chosen_for_what_it_adds_and_not_for_its_own_strength():
    shares = {"best": (0.8, 0.7), "twin": (0.79, 0.7), "specialist": (0.1, 0.9)}
    candidates = {team: dict(zip("ab", its, strict=True)) for team, its in shares.items()}
    assert covering(candidates, 2) == {"specialist": "b"}


def test_no_game_that_chose_a_team_is_among_those_that_measure_it(unchecked):
    games = []
    game = OwnGame(LANGUAGE, lambda team, seed: games.append(seed) or play(team, seed), processes=1)
    found = game.gallery(search={"budget": 600}, tiers=0.7, **SMALL)
    searched = found.summary()["games_played"]
    # The plays are judged last, with the control, which may be one of them.
    judging = set(games[-10:])
    last = sum(seed in judging for seed in games)
    assert last // 10 - len({each.team for each in found.playbook.plays}) in (0, 1)
    assert set(games[-last:]) == judging
    # The play-off comes between the search and the measuring, and has games of its own.
    measuring = next(at for at, seed in enumerate(games) if seed < 10)
    assert measuring > searched
    assert max(games[measuring : measuring + 10 * len(found.teams)]) < 10
    assert not set(games[searched:measuring]) & {*games[:searched], *games[measuring:]}


def test_the_best_team_is_the_one_that_wins_most_though_another_scores_more(tmp_path):
    def stylish(score, measures):
        return 100 * measures["attacks"] + measures["moves"] + score, measures | {
            "won": measures["moves"] < 6
        }

    found = changed(stylish).gallery(
        search={"budget": 800}, measures=["moves"], out=tmp_path, plays=1, validation_games=100
    )
    best = found.teams[0]
    assert best.win_rate == max(each.win_rate for each in found.teams) > 0.5
    assert best.score < max(each.score for each in found.teams)
    assert best.team == found.playbook.plays[0].team == Team.load(tmp_path / "best.team", LANGUAGE)
    assert str(found).startswith("The best team beats its control: it wins")


def test_a_cell_that_looks_better_than_the_best_team_is_in_the_playbook():
    def lucky(team, seed):
        """Strafing wins all the games that measure the map, and fewer of any others."""
        (action,) = decide(team.trees[0], {"gap": 50})
        won = seed < 50 or seed % 10 < 6 if action == "strafe" else seed % 10 < 9
        return won, {"moves": ["stab", "snipe", "strafe", "hide"].index(action)}

    game = OwnGame(LANGUAGE, lucky, processes=1)
    found = game.gallery(search={"budget": 600}, validation_games=50, plays=2)
    best, top = found.teams[0], max(found.teams, key=lambda each: each.win_rate)
    assert (best.win_rate, top.win_rate) == (0.9, 1)
    assert [play.team for play in found.playbook.plays[:2]] == [best.team, top.team]


@pytest.mark.parametrize(
    ("changes", "ends"),
    [
        ({"measures": {"range": 2, "moves": 1}}, ["(range 1)", "(range 2)"]),
        ({"win_rate": 0.25}, ["(wins 50.0%)", "(wins 25.0%)"]),
        ({}, ["(variant 1)", "(variant 2)"]),
    ],
)
def test_different_plays_have_different_descriptions(found, changes, ends):
    stored = found._record.model_dump() | {"tiers": []}
    first = stored["plays"]["all-round"] | {"measures": {"range": 1, "moves": 1}, "win_rate": 0.5}
    stored["plays"] = {"first": first, "second": first | {"text": "another"} | changes}
    record = GalleryRecord.model_validate(stored)
    assert [play.about for play in record.plays.values()] == [
        f"{first['about']} {it}" for it in ends
    ]
    assert GalleryRecord.model_validate(record.model_dump()) == record


def test_a_stopped_gallery_goes_on_to_the_same_folder(tmp_path):
    def stop(row):
        raise StopSearch if row.generation == 1 else KeyboardInterrupt

    whole, parts, how = tmp_path / "whole", tmp_path / "parts", {"search": {"generations": 3}}
    found = GAME.gallery(out=whole, tiers=[0.7], **how, **SMALL)
    assert GAME.gallery(out=parts, on_generation=stop, **how, **SMALL).summary()["generations"] == 1
    with pytest.raises(KeyboardInterrupt):
        GAME.gallery(out=parts, resume=True, on_generation=stop, **how, **SMALL)
    assert "unfinished, at generation 2" in report(parts).read_text("utf-8")
    GAME.gallery(out=parts, resume=True, **how, **SMALL)
    GAME.gallery(out=parts, resume=True, tiers=[0.7], **how, **SMALL)
    assert contents(parts) == contents(whole)

    assert json.loads((whole / "result.json").read_text()).items() >= found.summary().items()
    assert Playbook.load(whole / "playbook.toml", LANGUAGE) == found.playbook
    assert all(Team.load(whole / each.file, LANGUAGE) == each.team for each in found.teams)
    with pytest.raises(InputError, match=r"gallery\.cells is 8, not 4"):
        GAME.gallery(out=whole, resume=True, cells=4, **how, **SMALL)
    with pytest.raises(InputError, match="only 'fireteam gallery' can go on"):
        GAME.evolve(out=whole, resume=True, **how)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("checkpoint.json", '"record":', '"record":"none","was":'),
        ("checkpoint.json", '"measures":["', '"measures":["more","'),
        ("gallery.json", '"games"', '"g"'),
    ],
)
def test_a_damaged_file_is_named(tmp_path, file, old, new):
    how = {"out": tmp_path, "search": {"generations": 1}, **SMALL}
    GAME.gallery(**how)
    head, _, tail = (tmp_path / file).read_text().rpartition(old)
    (tmp_path / file).write_text(head + new + tail)
    with pytest.raises(InputError, match=f"{file}: .*damaged"):
        GAME.gallery(resume=True, **how)


@pytest.mark.parametrize(
    ("game", "settings", "message"),
    [
        (changed(lambda score, _: score), {}, "this game gives no measure"),
        (GAME, {"measures": ["rnage"]}, "no measure 'rnage'; did you mean 'range'"),
        (GAME, {"effort": ["shots"]}, "gallery.effort: the game gave no measure 'shots'"),
        (GAME, {"measures": ["a", "b", "c"]}, "at most 2"),
        (GAME, {"tiers": [25]}, "from 0 to 1, such as 0.25, not 25"),
        (GAME, {"search": {"budget": 20}}, "20 games are too few"),
        (changed(lambda score, _: (score, {"a": 1})), {"tiers": [0.5]}, "which games are won"),
    ],
)
def test_what_cannot_work_is_refused_and_leaves_the_folder_free(tmp_path, game, settings, message):
    with pytest.raises(InputError, match=message):
        game.gallery(out=tmp_path, **settings)
    assert contents(tmp_path) == {}


def test_a_game_without_wins_is_shown_by_its_scores():
    game = changed(lambda score, measures: (100 * score, {"moves": measures["moves"]}))
    found = game.gallery(search={"generations": 2}, **SMALL)
    assert found.summary()["teams"][0].items() >= {"win_rate": None}.items()
    assert found.summary()["teams"][0]["score"] == found.teams[0].score > 50
    low, high = found.playbook.score_range
    assert 25 <= low < 100 < high <= 195


def test_a_measure_that_no_game_gives_later_leaves_an_empty_map(tmp_path):
    seen = set()

    def measured_once(team, seed):
        is_new = team not in seen
        seen.add(team)
        return play(team, seed)[0], {"rare": 1 if is_new else None}

    game = OwnGame(LANGUAGE, measured_once, processes=1)
    found = game.gallery(out=tmp_path, search={"generations": 2}, **SMALL)
    assert (found.teams, len(found.playbook.plays)) == ((), 1)
    assert "the map is empty" in (tmp_path / "report.html").read_text("utf-8")


def test_the_papers_search_and_the_limits_on_teams_serve_too():
    search = {"method": "paper", "paper": {"population": 8, "games": 2}, "generations": 3}
    found = GAME.gallery(search=search | {"exclude": ["snipe"], "max_nodes": 7}, **SMALL)
    assert all(each.team.nodes <= 7 and "snipe" not in str(each.team) for each in found.teams)
    assert len(found.teams) > 1


@pytest.mark.parametrize(
    ("scores", "measures", "win_score", "shares"),
    [
        ([3, 5, 9], {}, 5, [0, 1, 1]),
        ([3, 5, 9], {"Won": [1, 0.5, np.nan]}, None, [1, 0, 0]),
        ([-1, 0.5, 1], {}, None, [0, 0, 1]),
        ([2] * 20 + [4], {"wins": [3] * 21}, None, [0] * 20 + [1]),
    ],
)
def test_how_a_game_tells_its_wins(scores, measures, win_score, shares):
    results = Results(np.array(scores, float), {k: np.array(v) for k, v in measures.items()})
    assert Outcomes.of(results, win_score).shares(results).tolist() == shares
