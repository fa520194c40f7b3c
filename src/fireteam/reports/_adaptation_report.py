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
from fireteam.matches._evidence import CONTROL_TITLES, IN_WORDS, Evidence, share_in
from fireteam.matches._folder import read_match, recorded_scenario
from fireteam.matches._games import GAMES
from fireteam.matches._matches import FROZEN, RANDOM, Match
from fireteam.matches._recording import CAPTURES_IN_A_REPLAY
from fireteam.matches._scenario import MatchScenario
from fireteam.matches._turning_points import WINDOW, WINS
from fireteam.reports._adaptation_figures import course_figures, shares_figure, split_figures
from fireteam.reports._figures import BLUE, GREEN, ORANGE, Cell, Table
from fireteam.reports._match_replay import watch_saved_match
from fireteam.reports._opening import Headline, Opening, Verdict, files_in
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
_COLOURS = {FROZEN: GREEN, RANDOM: ORANGE}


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
    length = f"{count(len(numbers), 'run')} of {count(scenario.captures, 'capture')}"
    median = folder.run_path(numbers[typical]).name
    files = {
        f"{median}/learner.json": "the median run's learner",
        f"{median}/captures.csv": "its captures",
        f"{median}/decisions.csv": "its orders",
        folder.result_path.name: "every run's figures",
        folder.scenario_path.name: "the settings",
    }
    return render(
        "adaptation.html",
        opening=Opening(
            "Capture the flag",
            f"{scenario.describe()}: {length}",
            _verdict(evidence),
            [_deficit(result)],
            warnings,
            files_in(folder.path, files),
        ),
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
    names = [FROZEN, RANDOM] if any(run.learner for run in evidence.runs) else [RANDOM]
    if lacking := [name for name in names if len(evidence.controls.get(name, ())) < ended]:
        some = "some" if any(name in evidence.controls for name in lacking) else "these"
        kind = "" if lacking == names else f" with {IN_WORDS[lacking[0]]}"
        notes.append(
            f"No control{kind} was played for {some} runs. "
            "To add it: fireteam adapt --resume --control --out FOLDER"
        )
    return notes


def _verdict(evidence: Evidence) -> Verdict:
    late, name = share_in(evidence.late, evidence.runs), short_name(evidence.scenario.learner)
    label = f"of the last {count(evidence.late_captures, 'capture')}, for {name}"
    controls = [
        Headline.of(share, f"for {words}", ".1%")
        for control, words in IN_WORDS.items()
        if (share := evidence.late_share(control))
    ]
    return Verdict(evidence.verdict(), late and Headline.of(late, label, ".1%"), controls)


def _deficit(result: Adaptation) -> Headline:
    worst = max(run.worst_deficit for run in result.runs)
    mean = f"each run's worst averages {result.worst_deficit.mean:.1f}"
    label = f"capture{'s' * (worst != 1)} behind, at worst"
    return Headline(f"{worst:,}", label, mean if len(result.runs) > 1 else "")


def _course(result: Adaptation, evidence: Evidence, typical: int) -> dict[str, Any]:
    """Return the figures and tables of how the captures fell."""
    controls = evidence.controls.get(RANDOM)
    sides = [(short_name(result.scenario.learner), [run.scorers for run in result.runs], BLUE)]
    sides += [
        (CONTROL_TITLES[name].lower(), [run.scorers for run in matches], _COLOURS[name])
        for name, matches in evidence.controls.items()
    ]
    turning = turning_point_table(result)
    cites_paper = any("paper" in name for name, *_ in turning)
    return {
        "shares_figure": shares_figure(sides, target=result.scenario.target_share),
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
