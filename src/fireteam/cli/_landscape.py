"""`fireteam landscape`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from fireteam._errors import InputError
from fireteam._tables import table_text
from fireteam.battles._scenario import Scenario
from fireteam.bridge._settings import find_game_file
from fireteam.cli import _options as options
from fireteam.cli import _paths as paths
from fireteam.cli._battle_flags import BattleFlags
from fireteam.cli._display import open_page
from fireteam.cli._progress import progress_display
from fireteam.experiments.studies._folder import StudyFolder
from fireteam.experiments.studies._survey import Site, sites_of, survey
from fireteam.games._loading import game_file
from fireteam.reports._folders import is_study
from fireteam.reports._landscape_report import (
    how_to_read,
    landscape_report,
    measure_texts,
    prediction_text,
)
from fireteam.reports._templates import check_page_path, save_page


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
    samples: Annotated[int, typer.Option(help="Teams to sample.")] = 500,
    mutants: Annotated[int, typer.Option(help="Of each team.")] = 4,
    out: Annotated[Path, typer.Option(help="The page to write.")] = Path("landscape.html"),
    no_open: options.NoOpen = False,
    *,
    battle_flags: BattleFlags,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Measure how hard an environment is to search, from random teams and their mutants."""
    check_page_path(out)
    changes = battle_flags.changes()
    if subject and (game_file(subject) or find_game_file(subject / "study.toml")):
        raise InputError(f"{subject}: landscapes are measured only in the arena")
    if subject and is_study(subject):
        if changes or best:
            raise InputError(f"{subject}: a study is measured with its own settings and teams")
        sites = sites_of(StudyFolder(subject).findings())
    else:
        if subject and subject.is_dir():
            team, scenario = paths.read_team(subject, None, changes)
        else:
            team, scenario = None, paths.read_scenario(Scenario, subject, changes)
        team = paths.read_team(best, None, {})[0] if best else team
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
