"""A study's CSV files, with a row for each observation, and its best teams."""

import math
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from fireteam.arena._codes import GOALS, WEAPONS, Goal
from fireteam.experiments.studies import _doherty as paper
from fireteam.experiments.studies._findings import Findings, figure_names, tested_figures
from fireteam.experiments.studies._roles import find_roles
from fireteam.experiments.studies._study import Environment, file_name, places_in_paper
from fireteam.runs._run_folder import holds_team
from fireteam.statistics._estimates import estimate
from fireteam.statistics._inference import was_made
from fireteam.storage._csv import write_csv
from fireteam.storage._files import read_back, write_text
from fireteam.storage._held import remove
from fireteam.trees import Team

Rows = Iterator[dict[str, Any]]


def save_tables(findings: Findings, folder: Path) -> None:
    has_paper = bool(findings.study.environments[0].game.sight)
    for table in [_runs, _summary, _tests, _generality, _claims, _agents]:
        path = folder / f"{table.__name__.removeprefix('_')}.csv"
        if rows := [*table(findings)]:
            names = dict.fromkeys(name for row in rows for name in row)
            columns = [name for name in names if has_paper or not name.startswith("paper_")]
            cells = ([_cell(row.get(name)) for name in columns] for row in rows)
            write_csv(path, columns, cells)
        else:
            # More runs may have found better teams than those that this table tells of.
            remove(path)
    _save_teams(findings, folder / "teams")


def _save_teams(findings: Findings, folder: Path) -> None:
    """A better team takes the place of the last, but no file that a user has edited is lost."""
    folder.mkdir(exist_ok=True)
    for environment, runs, best in zip(
        findings.study.environments, findings.outcomes, findings.best, strict=True
    ):
        for run, outcome in runs.items():
            path = folder / _team_name(environment, run)
            if outcome is best and not path.exists():
                write_text(path, best.team)
            is_as_written = path.exists() and read_back(path) == outcome.team.encode()
            if outcome is not best and is_as_written:
                remove(path)


def edited_teams(findings: Findings, folder: Path) -> list[str]:
    """Return the names of the files in `teams` that no longer hold their run's team."""
    edited = []
    for environment, runs in zip(findings.study.environments, findings.outcomes, strict=True):
        for run, outcome in runs.items():
            path = folder / "teams" / _team_name(environment, run)
            if path.exists() and not holds_team(
                path, Team.parse(outcome.team, environment.game.language)
            ):
                edited.append(path.name)
    return edited


def _team_name(environment: Environment, run: int) -> str:
    return f"{file_name(environment)}-run-{run}.team"


def _cell(value: object) -> object:
    return None if isinstance(value, float) and math.isnan(value) else value


def _runs(findings: Findings) -> Rows:
    for environment, runs in zip(findings.study.environments, findings.outcomes, strict=True):
        for run, outcome in runs.items():
            figures = outcome.model_dump(
                exclude={"format", "team", "agents", "findings"}, exclude_none=True
            )
            # A game may give its measures any names, such as "seed".
            figures |= {f"measure_{n}": value for n, value in figures.pop("measures", {}).items()}
            yield {**environment.settings, "run": run, **figures}


def _summary(findings: Findings) -> Rows:
    for index, environment in enumerate(findings.study.environments):
        row: dict[str, Any] = {**environment.settings, "runs": len(findings.outcomes[index])}
        for measure in figure_names(findings):
            if not (values := findings.values(measure)[index]):
                continue
            row |= {
                f"{measure}_mean": fmean(values),
                f"{measure}_margin": estimate(values).margin,
                f"{measure}_deviation": stdev(values) if len(values) > 1 else None,
                f"{measure}_min": min(values),
                f"{measure}_max": max(values),
            }
        yield row | {
            "paper_wins_mean": paper.MEAN_WINS.get(places_in_paper(findings.study)[index]),
            "paper_wins_max": paper.BEST_WINS.get(places_in_paper(findings.study)[index]),
        }


def _tests(findings: Findings) -> Rows:
    environments, places = findings.study.environments, places_in_paper(findings.study)
    for measure in tested_figures(findings):
        for each in findings.comparisons(measure):
            published = paper.P_VALUES.get((places[each.first], places[each.second]))
            yield {
                "measure": measure,
                "setting": each.setting,
                "first": environments[each.first].label,
                "second": environments[each.second].label,
                **each.test._asdict(),
                # As text, since rounding would make most of them 0.
                "p": f"{each.test.p:.4g}" if was_made(each.test) else None,
                "holm_p": f"{each.corrected_p:.4g}" if was_made(each.test) else None,
                "hedges_g": each.effect,
                "paper_p": f"{published:.4g}" if published and measure == "fitness" else None,
            }


def _generality(findings: Findings) -> Rows:
    environments, places = findings.study.environments, places_in_paper(findings.study)
    for home, row in enumerate(findings.generality):
        for away, figure in enumerate(row):
            yield {
                "team": environments[home].label,
                "environment": environments[away].label,
                tested_figures(findings)[-1]: figure,
                "paper_wins": paper.GENERALITY.get((places[home], places[away])),
            }


def _claims(findings: Findings) -> Rows:
    yield from (claim._asdict() for claim in findings.claims)


def _agents(findings: Findings) -> Rows:
    if not findings.best[0].agents:
        return
    roles = {member: role.name for role in find_roles(findings) for member in role.members}
    every = [it for runs in findings.outcomes for run in runs.values() for it in run.agents]
    used = {*GOALS[: Goal.GO_TO_POST + 1], *(goal for habits in every for goal in habits.goals)}
    goals = [goal for goal in GOALS if goal in used]
    for (index, run, agent), role in sorted(roles.items()):
        habits = findings.outcomes[index][run].agents[agent - 1]
        yield {
            **findings.study.environments[index].settings,
            "run": run,
            "agent": agent,
            "role": role,
            "spacing": habits.spacing,
            **{f"time_{goal}": habits.goals.get(goal, 0) for goal in goals},
            **{f"damage_{weapon}": habits.damage.get(weapon, 0) for weapon in WEAPONS},
        }
