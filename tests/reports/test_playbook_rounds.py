"""The report of `adapt --playbook`, in a real browser."""

from fireteam import Scenario, adapt_playbook
from fireteam.adaptation import Play, Playbook
from tests.reports.pages import texts
from tests.reports.reading import pictures, reading_faults
from tests.teams import SQUAD, team_of

MARKUP = "<img src=x onerror=alert(1)> & a very long name for what is only a play, $x^2$"


def test_with_a_target_the_plays_are_set_beside_it(visit, tmp_path, blank_figures):
    idle = team_of("wait")
    playbook = Playbook([Play("strong", SQUAD), Play("idle", idle)])
    adapt_playbook(playbook, Scenario(view=500), runs=2, rounds=12, target_share=0, out=tmp_path)
    page = visit(tmp_path / "report.html")
    assert "for always idle, 0.0 points from the target" in texts(page, ".control")[1]
    assert "lead" not in page.locator("main").inner_text()


def test_the_page_is_readable_and_keeps_names_as_text(visit, tmp_path):
    playbook = Playbook([Play(name, SQUAD, about=MARKUP) for name in (MARKUP, "x" * 90, "plain")])
    result = adapt_playbook(playbook, Scenario(view=500), runs=2, rounds=12, out=tmp_path)
    page = visit(tmp_path / "report.html")
    assert page.locator(".verdict").inner_text() == result.verdict
    assert pictures(page) == ["Our share as the match goes on", "The calls of the first run"]
    assert reading_faults(page) == []
