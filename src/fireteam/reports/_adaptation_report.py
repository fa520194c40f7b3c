"""The report on the runs of `adapt`."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from fireteam._errors import InputError, count
from fireteam.matches._adaptation import (
    Adaptation,
    describe_early_ends,
    describe_learned_table,
    learned_table,
    turning_point_table,
)
from fireteam.matches._commander_names import short_name
from fireteam.matches._decisions import read_decisions
from fireteam.matches._evidence import Evidence, share_in
from fireteam.matches._folder import read_match, recorded_scenario
from fireteam.matches._games import GAMES
from fireteam.matches._matches import Match
from fireteam.matches._recording import CAPTURES_IN_A_REPLAY
from fireteam.matches._scenario import MatchScenario
from fireteam.matches._turning_points import WINDOW, WINS
from fireteam.reports._adaptation_figures import course_figures, shares_figure, split_figures
from fireteam.reports._figures import BLUE, ORANGE, Cell, Table
from fireteam.reports._match_replay import watch_saved_match
from fireteam.reports._replay import Replay
from fireteam.reports._templates import render
from fireteam.runs._progress import Observer
from fireteam.storage._folder import Folder

_TURNING_POINTS = (
    f"Absolute: the first capture with {WINS} of the last {WINDOW}. Relative: the last level score "
    'before a lead that is kept. "Never" counts the runs without one. Turning points are no sign '
    "of learning: a fair coin has an absolute one at a median of 188, and whoever is the stronger "
    "from the start has both at once."
)
_OTHER_GAME = " The paper's are from Quake III, against another opponent."


def adaptation_report(folder: Folder, _threads: int | None, observer: Observer) -> str:
    scenario, numbers = recorded_scenario(folder), folder.run_numbers()
    if not numbers:
        raise InputError(f"{folder.path}: no run has ended yet, so there is nothing to report")
    result = Adaptation(scenario, tuple(read_match(folder, number, scenario) for number in numbers))
    evidence, typical = Evidence(scenario, result.runs), _median(result.runs)
    observer.stage_began("reporting", 0, None)
    warnings = [
        *_missing(evidence),
        *describe_early_ends(result),
        folder.note_other_rules(GAMES[scenario.game].rules),
    ]
    warnings.append(folder.note_edit())
    replays: list[Replay] = []
    try:
        if isinstance(scenario, MatchScenario):
            # The early replay is kept even if the late one fails.
            replays += _replays(folder, scenario, numbers[typical], result.runs[typical])
    except InputError:
        later = "later " * len(replays)
        warnings.append(f"There are no {later}replays: the rules or a file in the folder changed.")
    return render(
        "adaptation.html",
        result=result,
        description=scenario.describe(),
        length=f"{count(len(numbers), 'run')} of {count(scenario.captures, 'capture')}",
        warnings=warnings,
        headlines=_headlines(result, evidence),
        typical=numbers[typical],
        learned=_learned(result),
        splits=split_figures(
            (read_decisions(folder.run_path(number)) for number in numbers), result
        ),
        replays=replays,
        **(_course(result, evidence, typical) if result.share() else {"course": None}),
    )


def _median(runs: Sequence[Match]) -> int:
    """Return the index of the run whose share is the median."""
    order = sorted(range(len(runs)), key=lambda index: fmean(runs[index].scorers or [0]))
    return order[len(runs) // 2]


def _missing(evidence: Evidence) -> list[str]:
    scenario, ended, notes = evidence.scenario, len(evidence.runs), []
    if ended < scenario.runs:
        notes.append(f"This is unfinished: {ended} of {count(scenario.runs, 'run')} ended.")
    if lacking := ended - len(evidence.controls):
        notes.append(
            f"No control was played for {'these runs' if lacking == ended else 'some runs'}. "
            "To add it: fireteam adapt --resume --control --out FOLDER"
        )
    return notes


def _headlines(result: Adaptation, evidence: Evidence) -> list[tuple[str, str, str]]:
    early, late = evidence.early_captures, evidence.late_captures
    shares = {
        f"of the first {count(early, 'capture')}": share_in(evidence.early, result.runs),
        f"of the last {late}": share_in(evidence.late, result.runs),
        f"of the control's last {late}": share_in(evidence.late, evidence.controls),
    }
    found = [
        (f"{each.mean:.1%}", label, each.describe_ends(".1%"))
        for label, each in shares.items()
        if each
    ]
    worst = max(run.worst_deficit for run in result.runs)
    mean = f"each run's worst averages {result.worst_deficit.mean:.1f}"
    label = f"capture{'s' * (worst != 1)} behind, at worst"
    return [*found, (f"{worst:,}", label, mean if len(result.runs) > 1 else "")]


def _course(result: Adaptation, evidence: Evidence, typical: int) -> dict[str, Any]:
    """Return the figures and tables of how the captures fell."""
    controls = evidence.controls
    sides = [(short_name(result.scenario.learner), [run.scorers for run in result.runs], BLUE)]
    if controls:
        sides.append(("control (random)", [run.scorers for run in controls], ORANGE))
    turning = turning_point_table(result)
    cites_paper = any("paper" in name for name, *_ in turning)
    return {
        "has_control": bool(controls),
        "shares_figure": shares_figure(sides),
        "shares": Table.of_texts(
            "Early and late",
            evidence.shares_table(),
            " ".join([evidence.describe_intervals(), *evidence.describe_differences()]),
        ),
        "course": course_figures(
            result.runs[typical], result.runs, controls[_median(controls)] if controls else None
        ),
        "turning_points": Table.of_texts(
            "Turning points, in captures", turning, _TURNING_POINTS + _OTHER_GAME * cites_paper
        ),
    }


def _replays(folder: Folder, scenario: MatchScenario, run: int, match: Match) -> Iterator[Replay]:
    """Replay the first captures and, in a long enough match, the last."""
    late = len(match.scorers) + 1 - CAPTURES_IN_A_REPLAY
    captures = [1, late] if late > 1 else [1]
    return (watch_saved_match(folder, scenario, run, capture, Observer()) for capture in captures)


def _learned(result: Adaptation) -> Table | None:
    if not (texts := learned_table(result)):
        return None
    (columns, *rows), size = texts, result.scenario.team_size
    shaded = [
        (state, [*(Cell(text, float(text) / size) for text in agents), Cell(runs), Cell(visits)])
        for state, *agents, runs, visits in rows
    ]
    title = "Agents in each role, in the split that the learner rated best at the end"
    note = " A row with few visits says little. A stronger shade is more agents."
    return Table(title, columns, shaded, describe_learned_table(result) + note)
