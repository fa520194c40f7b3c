"""The report says what each role contributes, and shows a co-evolution's cross-table."""

import numpy as np

import fireteam
from fireteam import Scenario
from fireteam.arena import LANGUAGE
from fireteam.reports._contributions import contributions, wins_lost
from fireteam.search._trials import Results
from fireteam.trees import Team
from tests.reports.reading import reading_faults

HEAL, FIGHT, WAIT = (
    Team.parse(f"def a(): return {action}", LANGUAGE).trees[0]
    for action in ("get_health", "attack_target", "wait")
)


class NeedsAHealer:
    """The team wins every other game while its first agent heals, and none otherwise."""

    def play(self, trials):
        wins = [np.array(each.seeds) % 2 * (each.team.trees[0] == HEAL) for each in trials]
        return [Results(each, {"wins": each}) for each in wins]


def test_only_the_role_that_matters_loses_wins():
    team = Team(LANGUAGE, (HEAL, FIGHT, FIGHT), classes=("medic", "gunner", "gunner"))
    losses, games = wins_lost(team, NeedsAHealer())
    found = {pair: (lost.mean, lost.sign) for pair, lost in losses.items()}
    assert (found, games) == ({("medic", "gunner"): (50, 1), ("gunner", "medic"): (0, 0)}, 1000)


def test_without_classes_a_role_is_the_agents_who_share_a_tree():
    table = contributions(Team(LANGUAGE, (HEAL, WAIT, FIGHT, WAIT)), NeedsAHealer())
    assert [name for name, _ in table.rows] == ["agent 1", "agents 2, 4", "agent 3"]
    assert contributions(Team(LANGUAGE, (HEAL,)), NeedsAHealer()) is None


def test_both_tables_can_be_read_anywhere(tmp_path, visit):
    start = Team(LANGUAGE, (HEAL, WAIT, FIGHT, FIGHT, FIGHT))
    search = {"coevolve": True, "budget": 400, "start": start, "fixed": [1, 2]}
    fireteam.evolve(Scenario(max_updates=20, search=search), out=tmp_path / "run")
    page = visit(tmp_path / "run" / "report.html")
    captions = page.locator("figcaption").all_inner_texts()
    assert "Cross-table of generations" in captions
    assert "Wins lost when a role takes a team mate's tree" in captions
    assert reading_faults(page) == []
    # The cross-table is read down as well as along, so it stays a table.
    for width, media in [(360, "screen"), (703, "print")]:
        page.set_viewport_size({"width": width, "height": 768})
        page.emulate_media(media=media)
        assert page.locator("table.grid thead").is_visible()
