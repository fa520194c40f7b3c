"""`fireteam study`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import fireteam
from fireteam._tables import table_text
from fireteam.cli import _options as options
from fireteam.cli import _paths as paths
from fireteam.cli._battle_flags import StudyFlags
from fireteam.cli._paths import refuse_foreign_flags
from fireteam.cli._progress import progress_display
from fireteam.cli._search_flags import SearchFlags
from fireteam.cli._stopping import advice_if_stopped, quieten_dask
from fireteam.experiments.studies import _doherty as paper
from fireteam.experiments.studies._findings import Findings, counts_wins
from fireteam.experiments.studies._folder import study_as_edited
from fireteam.experiments.studies._study import QUICK, Study, places_in_paper
from fireteam.runs._kinds import GAME_FILE, is_game_folder
from fireteam.runs._scenario import VALIDATION_GAMES
from fireteam.statistics._intervals import mean_interval
from fireteam.storage._folder import STUDY, Folder
from fireteam.storage._settings import merge


def study(
    study_file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[STUDY]", help="A study file or a game.toml. Flags override its settings."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The study's folder; a study in it goes on. [default: runs/study]"),
    ] = None,
    runs: Annotated[
        int | None,
        typer.Option(help="The runs in each environment. More extend a study. [default: 20]"),
    ] = None,
    quick: Annotated[
        bool,
        typer.Option("--quick", help="Make three small runs in each environment, as a first try."),
    ] = False,
    scheduler: options.Scheduler = None,
    *,
    search_flags: SearchFlags,
    battle_flags: StudyFlags,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Evolve many teams in each of several environments, and compare them.

    The default study takes hours, so try --quick first.
    """
    changes = battle_flags.changes("vary") | search_flags.changes() | options.given(runs=runs)
    if study_file and study_file.is_dir() and not (out or is_game_folder(study_file)):
        study_file, out = None, study_file
    if not study_file and out and (begun := Folder(out, STUDY)).was_begun():
        plan = study_as_edited(begun)
    else:
        plan = Study.load(study_file) if study_file else Study()
    refuse_foreign_flags(type(plan.scenario), battle_flags.changes("vary"))
    plan = plan.replace(**merge(QUICK, changes) if quick else changes)
    name = study_file.stem if study_file else "study"
    if study_file and (study_file.name == GAME_FILE or is_game_folder(study_file)):
        name = plan.scenario.language.name
    folder = Folder(out or Path("runs", f"quick-{name}" if quick else name), STUDY)
    if scheduler:
        quieten_dask()
    heading = f"Studying into {folder.path}: {plan.describe()}"
    advice = f"Finished runs are kept. To go on: fireteam study --out {paths.shown(folder.path)}"
    with advice_if_stopped(folder, advice), progress_display(heading) as observer:
        findings = fireteam.study(
            plan, out=folder.path, scheduler=scheduler, threads=threads, observer=observer
        )
    if as_json:
        print(json.dumps(findings.summary() | {"folder": str(folder.path)}))
        return
    print(_wins_text(findings) if counts_wins(findings) else _scores_text(findings))
    print(f"\nThe report is {folder.report_path}, with its tables, figures and teams beside it.")


def _scores_text(findings: Findings) -> str:
    runs = zip(findings.study.environments, findings.values("score"), strict=True)
    rows = [[each.label, f"{mean_interval(scores)}", f"{max(scores):.6g}"] for each, scores in runs]
    return table_text([["Score", "Mean (95% interval)", "Best"], *rows])


def _wins_text(findings: Findings) -> str:
    rows = [["Wins of 1,000", "Mean (95% interval)", "Best", "Paper's mean", "Paper's best"]]
    for environment, wins, place in zip(
        findings.study.environments,
        findings.values("wins"),
        places_in_paper(findings.study),
        strict=True,
    ):
        theirs = (str(figures.get(place, "")) for figures in (paper.MEAN_WINS, paper.BEST_WINS))
        mean = mean_interval(wins, 0, VALIDATION_GAMES)
        rows.append([environment.label, f"{mean:.0f}", str(max(wins)), *theirs])
    lines = [
        table_text(rows if any(places_in_paper(findings.study)) else [row[:3] for row in rows])
    ]
    if tested := [claim for claim in findings.claims if claim.verdict != "not tested"]:
        lines += ["", "The paper's claims:"]
        lines += [
            f"  {each.verdict:8} {each.claim}{f' ({each.among})' if each.among else ''}"
            for each in tested
        ]
    return "\n".join(lines)
