"""The viewer on a user's game, which has only a trace."""

import pytest

import fireteam
from fireteam.own_game import OwnGame
from fireteam.own_game._evaluator import open_evaluator
from fireteam.reports._trace_replay import reversals_table
from fireteam.runs._replay_traces import Replayed, traced_games
from fireteam.trees import Language, Squad, Team, decide, mark, place
from tests.reports.pages import fits_its_window, seek, texts, words_on_the_map
from tests.reports.reading import reading_faults

LANGUAGE = Language(
    "siege", actions=["fight", "flee"], conditions=["armed"], numbers=["health", "allies"]
)
TEAM = Team.parse(
    "# fireteam team 1\n# classes: 2 archer, 1 knight\n"
    "def archer(): return flee if health < 3 else fight if armed else flee\n"
    "def knight(): return fight",
    LANGUAGE,
)


def siege(team, seed):
    """Agent 1 dithers. Agent 2 falls at turn 8, and agent 3 comes at turn 10."""
    for turn in range(20):
        for agent in (1, *[2] * (turn < 8), *[3] * (turn >= 10)):
            health = 2.96 if agent == 1 and turn % 4 > 1 else 5
            armed = {} if health < 3 else {"armed": True}
            decide(team.trees[agent - 1], {"health": health, "time": turn / 2, **armed})
            if seed % 2 == 0:
                place(team, agent, (turn, agent * 4))
                place(team, 1, (20 - turn, 0), "ram")
        if turn == 8:
            mark(team, "<b>Archer 2</b> falls")
    return -seed


GAME = OwnGame(LANGUAGE, siege, team_size=3, processes=1)


def spans(page, lane):
    """Each stretch of a lane, with its first and last frame."""
    return (
        page.locator(".lane")
        .nth(lane)
        .locator(".stretch")
        .evaluate_all(
            """all => all.map(({ textContent, style }) => [textContent, ...[
            parseFloat(style.left), parseFloat(style.left) + parseFloat(style.width),
        ].map(share => Math.round(share / 5))])"""
        )
    )


@pytest.mark.parametrize("width", [360, 1366])
def test_lanes_tree_readings_map_and_marks_tell_the_game(visit, width):
    page = visit(fireteam.watch(TEAM, GAME).html(), width=width)
    assert fits_its_window(page)
    assert spans(page, 0)[:3] == [["fight", 0, 2], ["flee", 2, 4], ["fight", 4, 6]]
    assert (spans(page, 1), spans(page, 2)) == ([["fight", 0, 8]], [["fight", 10, 20]])
    assert words_on_the_map(page, 2) == {"1", "2", "flee", "fight", "ram"}

    page.keyboard.press("1")
    assert texts(page, ".inspector > .tree .way") == ["✓if health2.96 < 3:", "return flee"]
    assert texts(page, ".reason") == ["Its tree has chosen flee since time 1."]
    assert texts(page, ".knowledge li") == ["armednot given", "health2.96"]
    armed, health = (path.get_attribute("d") for path in page.locator(".readings path").all())
    assert armed.startswith("M0 0.000H1L1 0.000H2M4 0.000H5")
    assert health.startswith("M0 0.000H1L1 0.000H2L2 0.408H3")
    assert texts(page, ".key .kind") == ["ram"]
    page.keyboard.press("n")
    assert texts(page, ".clock") == ["time 2"]

    page.get_by_role("button", name="<b>Archer 2</b> falls").click()
    assert texts(page, ".clock") == ["time 4"]
    strip = page.locator(".strip").nth(1)
    strip.click(position={"x": strip.bounding_box()["width"] * 0.75, "y": 5})
    assert texts(page, ".clock") == ["time 7.5"]
    assert "Archer 2" in texts(page, ".name")[0]
    assert texts(page, ".reason") == ["It is out of the game. This was its last decision."]

    page.keyboard.press("Escape")
    assert texts(page, ".squad .function code") == ["archer", "knight"]
    assert texts(page, ".choosers .badge") == ["1", "3"]
    seek(page, 0)
    assert texts(page, ".choosers .badge") == ["1", "2"]


def test_units_with_any_numbers_leave_and_return_and_show_their_memory(visit):
    language = Language("fort", actions=["guard", "raid"], memory=True)
    text = "# fireteam team 1\n# classes: tank, scout\ndef tank(): return raid\n"
    team = Team.parse(f"{text}def scout(): return raid if doing(guard) else guard", language)

    def play(team, _):
        squad = Squad(team)
        for turn in range(20):
            squad.decide(10**12, {"time": turn}, "scout")
            if turn == 4:
                squad.remove(500)
            elif not 4 < turn < 15:
                squad.decide(500, {"time": turn}, "tank")
        return 0

    page = visit(fireteam.watch(team, OwnGame(language, play, 2, 1)).html())
    assert spans(page, 1) == [["raid", 0, 4], ["raid", 15, 20]]
    page.get_by_role("button", name="Tank 2 leaves").click()
    page.get_by_role("button", name="Scout 1").click()
    assert texts(page, ".inspector > .tree .way")[0] == "✗if doing(guard)no:"
    page.keyboard.press("Escape")
    assert texts(page, ".choosers .badge") == ["1"]


def test_a_game_with_no_places_has_no_map_and_plays_to_its_end(visit):
    page = visit(fireteam.watch(TEAM, GAME, game=1).html(), moving=True)
    assert not page.locator("canvas").is_visible()
    seek(page, 19)
    page.get_by_text("time 10", exact=True).wait_for()


def test_the_report_has_three_games_and_counts_going_back(visit, tmp_path):
    language = Language("siege", actions=["fight", "flee"], numbers=["health"])
    game = OwnGame(language, siege, team_size=3, processes=1)
    search = {"generations": 1, "race": {"population": 4}}
    game.evolve(search=search, validation_games=5, out=tmp_path / "run")
    page = visit(tmp_path / "run" / "report.html")
    assert texts(page, ".game > summary") == [
        "The best game: seed 0. Score 0",
        "A typical game: seed 2. Score -2",
        "The worst game: seed 4. Score -4",
    ]
    page.get_by_text("The worst game: seed 4.").click()
    assert page.locator("canvas").last.is_visible()
    assert len(texts(page, "figure:has-text('Going back') tbody tr")) == 3
    assert reading_faults(page) == []


def test_going_back_is_counted_for_each_agent():
    trial = Replayed(TEAM, [0, 1])
    with open_evaluator(siege, 3, 1) as evaluator:
        games = traced_games(trial.seeds, evaluator.play([trial])[0])
    table = reversals_table(TEAM, dict(zip(["best", "worst"], games, strict=True)))
    assert [[name, *(cell.text for cell in cells)] for name, cells in table.rows] == [
        ["Archer 1", "18", "16", "0.84", "1"],
        ["Archer 2", "0", "0", "0", ""],
        ["Knight 3", "0", "0", "0", ""],
    ]
