"""The report on a study."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any

from fireteam._errors import count
from fireteam.experiments.studies import _doherty as paper
from fireteam.experiments.studies._findings import (
    Findings,
    counts_wins,
    figure_names,
)
from fireteam.experiments.studies._folder import read_findings
from fireteam.experiments.studies._jobs import GAMES_OBSERVED, Habits
from fireteam.experiments.studies._roles import (
    Role,
    damage_shares,
    find_likeness,
    find_roles,
    mean_habits,
)
from fireteam.experiments.studies._study import Study, file_name, places_in_paper, recorded_study
from fireteam.experiments.studies._tables import edited_teams, save_tables
from fireteam.reports._figures import Cell, Table
from fireteam.reports._opening import Opening, files_in
from fireteam.reports._study_figures import score_figure, study_figures
from fireteam.reports._study_verdict import study_verdict
from fireteam.reports._templates import render
from fireteam.reports._tree_listings import team_listing
from fireteam.runs._progress import Observer
from fireteam.runs._scenario import VALIDATION_GAMES
from fireteam.statistics._estimates import Estimate
from fireteam.statistics._inference import SIGNIFICANT, p_text, was_made
from fireteam.statistics._intervals import Interval, mean_interval, telling_form
from fireteam.storage._files import write_text
from fireteam.storage._folder import Folder

_LEAST_SHARE_SHOWN = 0.02
_HABITS_NOTE = (
    "A stronger shade is a greater share, and a blank is under 0.5%. A row is left out if it is "
    f"under {_LEAST_SHARE_SHOWN:.0%} everywhere. Damage in a game is in points of health."
)
_TWO_SCORES = (
    "A best team has two figures at home. It was chosen for the first, luck included. The second "
    "is from further games, so it tends to be lower, and is the one to trust."
)
_FILES = {
    "summary.csv": "each environment",
    "runs.csv": "each run",
    "tests.csv": "each pair",
    "generality.csv": "the best teams elsewhere",
    "claims.csv": "the paper's claims",
    "agents.csv": "each agent's habits",
    "study.toml": "the settings",
}


def study_report(folder: Folder, _threads: int | None, observer: Observer) -> str:
    """This also writes the figures and the tables, as files of their own."""
    findings = read_findings(folder)
    observer.stage_began("reporting", 0, None)
    has_wins = counts_wins(findings)
    figures = study_figures(findings) if has_wins else {"scores": score_figure(findings)}
    (folder.path / "figures").mkdir(exist_ok=True)
    for name, each in figures.items():
        write_text(folder.path / "figures" / f"{name}.svg", each.svg)
    save_tables(findings, folder.path)
    notices = [*_missing(findings, folder), *_edits(findings, folder), *_of_the_game(findings)]
    plan, files = recorded_study(folder).describe(), files_in(folder.path, _FILES)
    return render(
        "battle_study.html" if has_wins else "study.html",
        opening=Opening("A study", plan, study_verdict(findings), notices=notices, files=files),
        listings=[
            team_listing(each.game.parse_team(best.team), each.label, file_name(each))
            for each, best in zip(findings.study.environments, findings.best, strict=True)
        ],
        has_toured=bool(findings.generality),
        figures=list(figures.values()),
        **(_of_wins(findings) if has_wins else _of_scores(findings)),
    )


def _missing(findings: Findings, folder: Folder) -> list[str]:
    study, waiting, notes = findings.study, findings._waiting, []
    if not folder.is_finished:
        planned = count(study.runs * (len(study.environments) + len(waiting)), "run")
        ended = sum(map(len, findings.outcomes))
        notes.append(f"This study is unfinished: {ended:,} of its {planned} ended.")
    if waiting:
        notes.append(f"These environments have no run yet, and are left out: {'; '.join(waiting)}.")
    if not findings.generality:
        notes.append("The best teams have not yet played in the other environments.")
    if _fewest_runs(findings) < 2:
        notes.append("An environment with one run has no interval, and is in no test.")
    return notes


def _edits(findings: Findings, folder: Folder) -> list[str | None]:
    teams = [
        f"teams/{name} has been edited. This report is of the team that its run found."
        for name in edited_teams(findings, folder.path)
    ]
    return [folder.note_edit(), *teams]


def _of_the_game(findings: Findings) -> list[str]:
    """Give what was found to be amiss in the game, in the run that found the most."""
    every = (outcome.findings for runs in findings.outcomes for outcome in runs.values())
    return [*max(every, key=len)]


def _fewest_runs(findings: Findings) -> int:
    return min(map(len, findings.outcomes))


def _of_scores(findings: Findings) -> dict[str, Any]:
    labels, names = [each.label for each in findings.study.environments], figure_names(findings)
    columns = [findings.values(name) for name in [*names, "nodes"]]
    means = [
        (label, [Cell(f"{len(runs):,}"), *(Cell(f"{mean_interval(v)}" if v else "") for v in its)])
        for label, runs, *its in zip(labels, findings.outcomes, *columns, strict=True)
    ]
    form = telling_form((score for scores in findings.generality for score in scores), 4)
    tours = [
        (label, [_number(score, form) for score in scores])
        for label, scores in zip(labels, findings.generality, strict=False)
    ]
    headings = ["Environment", "Runs", *names, "nodes"]
    results = [Table("Means over the runs", headings, means, "95% intervals are in brackets.")]
    if tours:
        title = "Mean score of each best team in each environment"
        results.append(Table(title, ["The team's home", *labels], tours, _TWO_SCORES))
    return {"results": results, "tests": [_tests(findings, "score", "Mean score")]}


def _of_wins(findings: Findings) -> dict[str, Any]:
    roles, study = find_roles(findings), findings.study
    habits = {
        environment.label: mean_habits([agent for run in runs.values() for agent in run.agents])
        for environment, runs in zip(study.environments, findings.outcomes, strict=True)
    }
    by_role = {f"Role {number}": role.habits for number, role in enumerate(roles, 1)}
    return {
        "has_the_papers_games": any(places_in_paper(study)),
        "cites_the_paper": bool(study.environments[0].game.sight),
        "is_the_papers": _searches(study) == _searches(Study()) and study.runs >= Study().runs,
        "claims": _claims(findings),
        "results": [_results(findings)],
        "tests": [
            _tests(findings, "fitness", "Fitness (0 is the best)"),
            _tests(findings, "wins", f"Wins of {VALIDATION_GAMES:,}", VALIDATION_GAMES),
        ],
        "games_observed": GAMES_OBSERVED,
        "habits": _habits("Habits by environment", habits),
        "roles": _habits("Habits by role", by_role),
        "line_ups": _line_ups(findings, roles),
        "likeness": _likeness(findings),
    }


def _searches(study: Study) -> list[object]:
    return [*dict.fromkeys(each.scenario.search for each in study.environments)]


def _claims(findings: Findings) -> Table:
    rows = [
        (
            f"{each.claim} ({each.among})" if each.among else each.claim,
            [Cell(each.verdict, 0.5 * (each.verdict == "holds")), Cell(each.evidence)],
        )
        for each in findings.claims
        if each.verdict != "not tested"
    ]
    untested = Counter(each.evidence for each in findings.claims if each.verdict == "not tested")
    notes = [f"{count(number, 'claim')} not tested: {why}." for why, number in untested.items()]
    return Table("Verdicts", ["Claim", "Verdict", "Evidence"], rows, " ".join(notes))


def _table(
    title: str, columns: Sequence[str], rows: Sequence[tuple[str, list[Cell]]], note: str
) -> Table:
    """Make a table without its empty columns, such as the paper's in any other game."""
    kept = [at for at in range(len(columns) - 1) if any(cells[at].text for _, cells in rows)]
    return Table(
        title,
        [columns[0], *(columns[at + 1] for at in kept)],
        [(name, [cells[at] for at in kept]) for name, cells in rows],
        note,
    )


def _number(value: float | None, form: str) -> Cell:
    return Cell("" if value is None or math.isnan(value) else format(value, form))


def _share(value: float) -> Cell:
    return Cell(f"{value:.0%}", value) if value >= 0.005 else Cell("")


def _results(findings: Findings) -> Table:
    rows = []
    for index, environment in enumerate(findings.study.environments):
        wins, place = findings.values("wins")[index], places_in_paper(findings.study)[index]
        ours = findings.generality[index] if findings.generality else None
        theirs = [paper.GENERALITY.get((place, away)) for away in places_in_paper(findings.study)]
        cells = [
            Cell(f"{len(wins):,}"),
            Cell(f"{mean_interval(findings.values('fitness')[index], 0):.2f}"),
            Cell(f"{mean_interval(wins, 0, VALIDATION_GAMES):.0f}"),
            _number(paper.MEAN_WINS.get(place), "g"),
            _number(max(wins), "g"),
            _number(paper.BEST_WINS.get(place), "g"),
            _number(ours[index] if ours else None, "g"),
            _number(sum(filter(None, ours)) if ours else None, ","),
            _number(sum(filter(None, theirs)) if ours and None not in theirs else None, ","),
        ]
        rows.append((environment.label, cells))
    columns = ["Environment", "Runs", "Mean fitness", "Mean wins", "Paper's mean", "Best wins"]
    columns += ["Paper's best", "Best team again", "Its total everywhere", "Paper's total"]
    note = f"Wins are of {VALIDATION_GAMES:,} games, and a fitness of 0 is the best."
    note += " 95% intervals are in brackets." * (max(map(len, findings.outcomes)) > 1)
    note += f" {_TWO_SCORES}" * bool(findings.generality)
    return _table("By environment", columns, rows, note)


def _tests(findings: Findings, measure: str, title: str, most: float = math.inf) -> Table:
    """`most` is the greatest change that the measure can make."""
    environments, places, rows = findings.study.environments, places_in_paper(findings.study), []
    comparisons = findings.comparisons(measure)
    for each in (each for each in comparisons if was_made(each.test)):
        test, other = each.test, environments[each.second].settings[each.setting]
        published = paper.P_VALUES.get((places[each.first], places[each.second]))
        cells = [
            Cell(f"{each.setting} {other}"),
            Cell(f"{Interval.around(Estimate(test.difference, test.margin), -most, most):+}"),
            _number(each.effect, "z.1f"),
            Cell(p_text(test.p)),
            Cell(p_text(each.corrected_p), 0.4 * (each.corrected_p < SIGNIFICANT)),
            _number(published if measure == "fitness" else None, ".2g"),
        ]
        rows.append((environments[each.first].label, cells))
    columns = ["From", "To", "Change (95% interval)", "Hedges' g", "p", "Holm's p", "Paper's p"]
    untested = len(comparisons) - len(rows)
    note = f"{count(untested, 'pair')} left out, with one run or no spread to test by."
    return _table(title, columns, rows, note if untested else "")


def _habits(title: str, groups: Mapping[str, Habits]) -> Table:
    def common(shares_of: Callable[[Habits], Mapping[str, float]]) -> list[str]:
        every = [*map(shares_of, groups.values())]
        names = sorted(every[0], key=lambda name: -fmean(each[name] for each in every))
        return [name for name in names if max(each[name] for each in every) >= _LEAST_SHARE_SHOWN]

    every = groups.values()
    rows = [
        (f"Time: {goal}", [_share(each.goals[goal]) for each in every])
        for goal in common(lambda habits: habits.goals)
    ]
    rows += [
        (f"Damage: {weapon}", [_share(damage_shares(each)[weapon]) for each in every])
        for weapon in common(damage_shares)
    ]
    rows += [
        ("Damage in a game", [_number(sum(each.damage.values()), ".1f") for each in every]),
        ("Spacing, in pixels", [_number(each.spacing, ".0f") for each in every]),
    ]
    return Table(title, ["", *groups], rows, _HABITS_NOTE)


def _line_ups(findings: Findings, roles: Sequence[Role]) -> Table:
    rows = []
    for role in roles:
        counts = Counter(environment for environment, _, _ in role.members)
        cells = []
        for index, environment in enumerate(findings.study.environments):
            mean = counts[index] / len(findings.outcomes[index])
            cells.append(Cell(f"{mean:.1f}" if mean else "", mean / environment.scenario.team_size))
        rows.append((role.name, cells))
    labels = [each.label for each in findings.study.environments]
    note = "Each is a mean over the runs. A stronger shade is more of the team."
    return Table("Agents of each role in a team", ["Role", *labels], rows, note)


def _likeness(findings: Findings) -> Table:
    """Tabulate how far each setting makes teams alike. That needs several teams for each value."""
    can_tell = _fewest_runs(findings) > 1 and not findings._waiting
    rows = [
        (setting, [Cell(f"{explained:.0%}"), Cell(f"{by_chance:.0%}"), Cell(p_text(p))])
        for setting, explained, by_chance, p in (find_likeness(findings) if can_tell else [])
    ]
    columns = ["Setting", "Share of the variance in habits", "By chance", "p"]
    return Table("How far a setting makes teams alike", columns, rows)
