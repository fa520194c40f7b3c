"""A gallery's report, in a real browser."""

import pytest

from fireteam import Scenario, gallery, report
from fireteam.own_game import OwnGame
from fireteam.trees import decide
from tests.galleries.skirmish import LANGUAGE, play
from tests.reports.pages import fits_its_window, taken, texts
from tests.reports.reading import reading_faults

MARKUP = "<img src=x onerror=alert(1)> & a very long name for what is only a measure"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    scenario = Scenario(view=500, max_updates=1000, search={"budget": 1000})
    return folder, gallery(scenario, out=folder, plays=2)


def shown(page, selector):
    return page.locator(f"{selector}:visible")


def faults(page):
    """The teams that are not chosen are hidden on purpose, as are figures with no room."""
    return [fault for fault in reading_faults(page) if not fault.endswith("is hidden")]


def test_choosing_a_cell_shows_its_team_and_a_play_shows_its_replay(visit, made):
    folder, found = made
    page = visit(folder / "report.html")
    assert page.locator(".cell").count() == len(found.teams) > 2
    assert shown(page, ".viewer").count() == 1
    assert taken(page, page.locator(".report > .files .held").last)[1] == str(found.playbook)
    assert taken(page, shown(page, ".team"))[1] == str(found.teams[0].team)
    for number, each in enumerate(found.teams[:3]):
        cell = page.locator(f".cell[data-team='{number}']")
        cell.click()
        assert cell.inner_text() == f"{each.win_rate:.0%}"
        assert shown(page, ".team h3").inner_text().lower() == each.about
        card = shown(page, ".team").text_content()
        assert f"Wins: {each.win_rate:.1%}" in card
        assert str(each.team).splitlines()[-1] in card
        is_play = each.team in [play.team for play in found.playbook.plays]
        assert shown(page, ".viewer").count() == is_play

    page.get_by_role("button", name="all-round", exact=True).click()
    shown(page, ".toggle").click()
    last = found.playbook.plays[-1].name
    page.get_by_role("button", name=last, exact=True).click()
    assert shown(page, ".replay").get_attribute("data-play") == last
    assert shown(page, "canvas").first.bounding_box()["width"] > 300
    assert "Pause" not in texts(page, ".toggle")

    leftmost = min(page.locator(".cell").all(), key=lambda cell: cell.bounding_box()["x"])
    leftmost.press("ArrowRight")
    chosen = page.locator(".gallery [aria-pressed=true]")
    assert chosen.bounding_box()["x"] > leftmost.bounding_box()["x"]

    page.emulate_media(media="print")
    assert shown(page, ".team").count() == len(found.playbook.plays)
    assert shown(page, ".viewer").count() == 0


@pytest.mark.slow
def test_the_page_is_readable_and_small_and_is_made_again_from_the_folder(visit, made):
    folder, _ = made
    assert faults(visit(folder / "report.html")) == []
    before = (folder / "report.html").read_bytes()
    assert report(folder).read_bytes() == before
    assert len(before) < 1_000_000


def test_scores_that_are_large_and_close_get_different_labels(visit, tmp_path, blank_figures):
    def costly(team, seed):
        moves = [decide(team.trees[0], {"gap": gap})[0] for gap in (10, 90)].count("strafe")
        return -1000 - 0.5 * moves, {"moves": moves}

    game = OwnGame(LANGUAGE, costly, processes=1)
    found = game.gallery(out=tmp_path, search={"budget": 400}, validation_games=2)
    labels = texts(visit(tmp_path / "report.html"), ".cell")
    assert sorted(map(float, labels)) == sorted(each.score for each in found.teams)
    assert "scores -1000.5" in str(found)


def test_a_users_names_stay_text_on_a_dark_phone(visit, tmp_path, blank_figures):
    def renamed(team, seed):
        score, measures = play(team, seed)
        return 1e6 * score, {MARKUP: measures["range"], "opponent": measures["opponent"]}

    game = OwnGame(LANGUAGE, renamed, processes=1)
    game.gallery(out=tmp_path, search={"budget": 500}, validation_games=10, cells=20)
    page = visit(tmp_path / "report.html", width=390)
    light = page.locator(".cell").first.evaluate("cell => getComputedStyle(cell).color")
    page.emulate_media(color_scheme="dark")
    assert page.locator(".cell").first.evaluate("cell => getComputedStyle(cell).color") != light
    assert MARKUP in page.locator(".axis-name").inner_text()
    assert fits_its_window(page)
    assert faults(page) == []
