"""`fireteam landscape`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from fireteam._errors import InputError
from fireteam._tables import table_text
from fireteam.cli import _options as options
from fireteam.cli._battle_flags import BattleFlags
from fireteam.cli._display import open_page
from fireteam.cli._paths import read_scenario, read_team_and_scenario
from fireteam.cli._progress import progress_display
from fireteam.experiments.studies._folder import read_findings
from fireteam.experiments.studies._landscape import Site, sites_of, survey
from fireteam.reports._landscape_report import (
    how_to_read,
    landscape_report,
    measure_texts,
    prediction_text,
)
from fireteam.reports._templates import check_page_path, save_page
from fireteam.runs._kinds import is_game_folder
from fireteam.storage._folder import STUDY, Folder


def landscape(
    subject: Annotated[
        Path | None,
        typer.Argument(metavar="[SCENARIO]", help="A scenario, or a folder of evolve or study."),
    ] = None,
    best: Annotated[
        Path | None,
        typer.Option(
            metavar="TEAM", help="The best known team. [default: the folder's, or a new run's]"
        ),
    ] = None,
    samples: Annotated[int, typer.Option(help="How many teams to sample.")] = 500,
    mutants: Annotated[int, typer.Option(help="How many mutants of each team play.")] = 4,
    out: Annotated[Path, typer.Option(help="The page to write.")] = Path("landscape.html"),
    no_open: options.NoOpen = False,
    *,
    battle_flags: BattleFlags,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Measure how hard an environment is to search, from random teams and their mutants."""
    check_page_path(out)
    if subject and (folder := Folder(subject, STUDY)).was_begun():
        if battle_flags.changes() or best:
            raise InputError(f"{subject}: a study is measured with its own settings and teams")
        sites = sites_of(read_findings(folder))
    else:
        run = subject if subject and subject.is_dir() and not is_game_folder(subject) else None
        if team_file := best or run:
            team, scenario = read_team_and_scenario(team_file, subject, battle_flags)
        else:
            team, scenario = None, read_scenario(subject, battle_flags)
        sites = [Site(scenario.describe(), scenario, team)]
    with progress_display(f"Sampling {subject or sites[0].name}") as observer:
        found = survey(sites, samples, mutants, threads, observer)
    save_page(out, landscape_report(found))
    if as_json:
        print(json.dumps(found.summary()))
        return
    rows = [["With 95% intervals", "Negative slope", "Fitness distance"]]
    rows += [
        [site.name, *measure_texts(each)]
        for site, each in zip(sites, found.landscapes, strict=True)
    ]
    print(table_text(rows), *map(prediction_text, found.predictions), sep="\n")
    print(f"\n{how_to_read(found)}\nThe fitness clouds are in {out}.")
    open_page(out, no_open)
