from fireteam import Adaptation, Match, MatchScenario, compare
from fireteam.own_game import OwnGame
from fireteam.trees import Team
from tests.bridge.games import HIDER, LANGUAGE
from tests.reports.pages import selected, taken, texts
from tests.reports.reading import brightness, pictures, reading_faults, split_on_paper

NAME = "<img src=x onerror=alert(1)> $x^$ " + "long" * 30
TEST = " and ".join(f"health > {number}" for number in range(12))
# This tree is both wider and longer than a page.
LARGE = "def every_agent():\n" + f"    if {TEST}:\n        return fight\n" * 12 + "    return hide"


def test_the_page_on_teams(visit, tmp_path):
    game = OwnGame(LANGUAGE, lambda team, seed: (team.nodes + seed, {NAME: seed}), processes=1)
    teams = {"old": HIDER, NAME: Team.parse(LARGE, LANGUAGE), "same": HIDER}
    result = compare(teams, game, games=5, out=tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert texts(page, "header p")[0] == result.verdict
    assert pictures(page) == ["Difference from old", "Mean score"]
    assert {f"{NAME} less old", "same less old", f"same less {NAME}"} < set(texts(page, "th"))
    assert Team.parse(texts(page, "pre")[1], LANGUAGE) == teams[NAME]
    assert reading_faults(page) == []


def test_a_team_whose_agents_share_trees_loads_however_it_is_taken(visit, tmp_path):
    game = OwnGame(LANGUAGE, lambda team, seed: team.nodes + seed, processes=1, team_size=3)
    bodies = ["return hide", "return fight if health > 5 else hide", "return hide"]
    mixed = Team.parse("\n".join(f"def a{n}(): {it}" for n, it in enumerate(bodies)), LANGUAGE)
    compare({"old": HIDER, "../50% <new>": mixed}, game, games=2, out=tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    shown = page.locator(".team-file").last
    assert taken(page, shown) == ("50-new.team", str(mixed))
    assert Team.parse(selected(page, shown.locator("pre")), LANGUAGE) == mixed
    assert page.title().startswith("page.html · ")
    assert "old, ../50% <new>" in page.title()


def test_no_table_or_team_is_split_on_paper(visit, tmp_path):
    game = OwnGame(LANGUAGE, lambda team, seed: seed, processes=1)
    compare(
        dict.fromkeys("abcdefg", Team.parse(LARGE, LANGUAGE)),
        game,
        games=2,
        out=tmp_path / "page.html",
    )
    page = visit(tmp_path / "page.html")
    assert split_on_paper(page) == []
    page.add_style_tag(content="figure { break-inside: auto !important }")
    assert split_on_paper(page) != []


def test_the_page_on_adapt(visit, tmp_path):
    results = {
        name: Adaptation(MatchScenario(captures=30), (Match("red", scorers * 10),) * 2)
        for name, scorers in [("old", [0, 0, 1]), (NAME, [0, 1, 1])]
    }
    compare(results, out=tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert pictures(page)[-1] == "Our share as the match goes on"
    assert reading_faults(page) == []
    assert brightness(page, "screen", "dark") < 0.3 < 0.8 < brightness(page, "print", "dark")
