from dataclasses import replace
from random import Random

import pytest

from fireteam import StopSearch
from fireteam.own_game import OwnGame
from fireteam.search._search import Generation
from fireteam.search._settings import SearchSettings
from fireteam.search.race import _restarts
from fireteam.search.race._archive import Archive
from fireteam.search.race._outliers import MOST_HAZARDS, Hazard, with_new
from fireteam.search.race._race import RaceSearch
from fireteam.search.race._restarts import RestartingRace
from fireteam.trees import Language, Team, decide
from tests.search.driving import Driven

GUARD = Language(
    "guard", actions=["fight", "hide", "run"], conditions=["armed"], numbers=["health"]
)


@pytest.fixture(autouse=True)
def short_lives(monkeypatch):
    monkeypatch.setattr(_restarts, "_LIFE", 150)
    monkeypatch.setattr(_restarts, "_STALL", 0)


def play(team, seed):
    random = Random(seed)
    sensors = {"armed": random.random() < 0.6, "health": random.uniform(0, 20)}
    right = "fight" if sensors["armed"] and sensors["health"] > 7 else "hide"
    return decide(team.trees[0], sensors) == (right,)


def mistakes(trials):
    return [-sum(play(team, n) for n in games) / len(games) for team, games, _ in trials]


def test_a_young_race_has_no_islands():
    old, new = (Driven(kind, GUARD, 1, mistakes, seed=0) for kind in (RaceSearch, RestartingRace))
    assert old.step(old.step()) == new.step(new.step())


def test_the_islands_games_count_toward_the_budget():
    log, settings = [], SearchSettings(budget=1500)
    score = lambda trials: log.extend(trials) or mistakes(trials)  # noqa: E731
    games = Driven(RestartingRace, GUARD, 1, score, seed=0, settings=settings).run().games_played
    assert games == sum(len(trial.seeds) for trial in log) <= 1500
    # Each island begins again at game 0.
    assert sum(trial.seeds == range(2) for trial in log) > 2 * 12


@pytest.mark.parametrize("noise", [0, 0.01])
def test_an_islands_team_can_take_the_lead(noise):
    needle = Team.parse("def a(): return run if health * health > 12345 else fight", GUARD)

    def score(trials):
        return [(t.team != needle) + noise * Random(f"{t}").random() for t in trials]

    search = Driven(RestartingRace, GUARD, 1, score, seed=0)
    young = search.step(search.step())
    island = replace(young, games_played=150, teams=(needle,), fitness=(0,), tries=(1,))
    after = search.step(replace(young, games_played=200, inner=(island,)))
    assert (after.best, after.inner) == (needle, ())


def test_no_games_go_to_islands_while_they_could_not_help(monkeypatch):
    monkeypatch.setattr(_restarts, "_STALL", 4)

    def share(last_gain=20, **archive):
        generation = Generation(20, 1000, (), (), last_gain=last_gain, archive=Archive(**archive))
        return _restarts._share(1000, generation)

    assert share(noise=5) == share(noise=0.1, last_gain=10) > 0.5
    danger = Hazard(3, -1000, 0.01, is_confirmed=True)
    assert share(noise=100) == share(noise=0.1) == share(noise=5, hazards=(danger,)) == 0


def test_a_run_resumes_in_the_middle_of_an_islands_life(tmp_path, monkeypatch):
    monkeypatch.setattr(_restarts, "_LIFE", 400)
    monkeypatch.setattr("fireteam.reports._run_report.run_report", lambda *_, **__: "")
    game = OwnGame(GUARD, play, processes=1)
    whole = game.evolve(search={"budget": 1400}, validation_games=1)

    def stop_on_an_island(_):
        if '"inner":[{' in (tmp_path / "checkpoint.json").read_text():
            raise StopSearch

    stopped = game.evolve(
        search={"budget": 1400}, validation_games=1, out=tmp_path, on_generation=stop_on_an_island
    )
    assert len(stopped.history) < len(whole.history)
    resumed = game.evolve(search={"budget": 1400}, validation_games=1, out=tmp_path, resume=True)
    assert (resumed.team, resumed.history) == (whole.team, whole.history)


def test_a_known_danger_brings_in_several_of_its_games_at_once():
    scores = {game: -1000 if game % 20 == 0 else game % 3 for game in range(200)}
    first = with_new((), scores, 0, 1)
    assert [each.game for each in first] == [0]
    assert [each.game for each in with_new(first, scores, 100, 1)] == [0, 100, 120, 140]
    assert len(with_new(first * MOST_HAZARDS, scores, 100, 1)) == MOST_HAZARDS
