"""`fireteam evolve`."""

import json

import fireteam
from fireteam._errors import count
from fireteam.cli import _options as options
from fireteam.cli._battle_flags import BattleFlags
from fireteam.cli._display import print_team
from fireteam.cli._progress import progress_display
from fireteam.cli._runs import RunFlags, opened_run
from fireteam.cli._search_flags import EvolveFlags
from fireteam.runs._cross_table import CrossTable
from fireteam.runs._evaluation import in_full
from fireteam.runs._finished import baseline_record


def evolve(
    *,
    run_flags: RunFlags,
    search_flags: EvolveFlags,
    battle_flags: BattleFlags,
    as_json: options.Json = False,
) -> None:
    """Evolve the agents' decision trees, then judge the team on unseen games."""
    with opened_run("evolve", run_flags, battle_flags, search_flags) as (scenario, folder, how):
        game = scenario._game()
        setting = scenario.describe() + (f", objective {game.objective}" if game.objective else "")
        heading = f"Evolving into {folder.path}: {setting}"
        # The baseline plays the unseen games too.
        with progress_display(heading, games_after=2 * game.judging_games) as observer:
            run = fireteam.evolve(scenario, observer=observer, **how)

    if as_json:
        print(json.dumps(run.summary() | {"folder": str(folder.path)}))
        return
    print_team(run.team)
    pages = "a report and a replay" if game.is_drawn else "a report"
    print(f"\nSaved as {folder.team_path}, with {pages} in {folder.report_path}.")
    print(f"On {count(run.validation.games, 'game')} that it never saw:\n{in_full(run.validation)}")
    if baseline := baseline_record(run):
        print(baseline.describe(in_wins=run.validation.wins is not None))
    if table := run.summary().get("cross_table"):
        print(CrossTable.model_validate(table).verdict())
