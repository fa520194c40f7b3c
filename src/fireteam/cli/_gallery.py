"""`fireteam gallery`."""

import json
from dataclasses import dataclass
from typing import Annotated, Any

import typer

import fireteam
from fireteam.cli import _options as options
from fireteam.cli._battle_flags import BattleFlags
from fireteam.cli._progress import progress_display
from fireteam.cli._runs import RunFlags, opened_run
from fireteam.cli._search_flags import SearchFlags
from fireteam.storage._folder import PLAYBOOK_FILE


@dataclass(frozen=True)
class GalleryFlags:
    measure: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A measure that is an axis of the map. Give one or two. "
            "[default in a battle: range, spread]",
        ),
    ] = None
    cells: Annotated[
        int | None, typer.Option(help="The most cells along a measure. [default: 8]")
    ] = None
    tier: Annotated[
        list[float] | None,
        typer.Option(
            metavar="RATE", help="Also find a team with this win rate. Repeat it for several."
        ),
    ] = None
    plays: Annotated[
        int | None, typer.Option(help="The most strong teams in the playbook. [default: 4]")
    ] = None
    win_score: Annotated[
        float | None,
        typer.Option(
            metavar="SCORE", help="The least score that is a win, if the game does not say."
        ),
    ] = None
    effort: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A measure that is low for an idle team, so that no tier is one. "
            "Repeat it for several.",
        ),
    ] = None

    def changes(self) -> dict[str, Any]:
        return options.given(
            measures=self.measure,
            cells=self.cells,
            tiers=self.tier,
            plays=self.plays,
            win_score=self.win_score,
            effort=self.effort,
        )


def gallery(
    *,
    run_flags: RunFlags,
    gallery_flags: GalleryFlags,
    search_flags: SearchFlags,
    battle_flags: BattleFlags,
    as_json: options.Json = False,
) -> None:
    """Find strong teams that play differently, and propose a playbook of them."""
    with (
        opened_run("gallery", run_flags, battle_flags, search_flags) as (scenario, folder, how),
        progress_display(f"Making a gallery in {folder.path}: {scenario.describe()}") as display,
    ):
        how |= gallery_flags.changes()
        found = fireteam.gallery(scenario, observer=display, **how)
    if as_json:
        print(json.dumps(found.summary() | {"folder": str(folder.path)}))
        return
    print(found)
    print(f"\nSaved as {folder.path / PLAYBOOK_FILE}, with every team in {folder.report_path}.")
