"""The result of `adapt`, as a person reads it."""

from contextlib import AbstractContextManager
from pathlib import Path

from fireteam._errors import count
from fireteam._tables import table_text
from fireteam.cli._paths import shown
from fireteam.cli._stopping import advice_if_stopped
from fireteam.matches._adaptation import (
    Adaptation,
    describe_deficits,
    describe_early_ends,
    describe_learned_table,
    learned_table,
    turning_point_table,
)
from fireteam.matches._evidence import Evidence
from fireteam.matches._scenario import MatchScenario, MatchSettings
from fireteam.storage._folder import MATCHES, Folder


def describe_matches(scenario: MatchSettings) -> str:
    length = f"{count(scenario.runs, 'run')} of {count(scenario.captures, 'capture')}"
    return f"Playing {scenario.describe()}: {length}"


def adaptation_text(result: Adaptation) -> str:
    parts = [
        result.verdict,
        _shares(result),
        _learned_splits(result),
        _turning_points(result),
        "\n".join(describe_early_ends(result)),
    ]
    return "\n\n".join(filter(None, parts))


def advice_on_runs(out: Path | None) -> AbstractContextManager[None]:
    advice = f"Finished runs are kept. To go on: fireteam adapt --resume --out {shown(out)}"
    return advice_if_stopped(Folder(out, MATCHES) if out else None, advice)


def where_it_is(result: Adaptation, out: Path | None) -> str:
    is_arena = isinstance(result.scenario, MatchScenario)
    report = "a report and replays" if is_arena else "a report"
    if not out:
        return f"With --out FOLDER, the runs are kept, with {report}."
    text = f"Saved in {out}, with {report} in {out / 'report.html'}."
    if result.runs[0].learner:
        game, saved = "" if is_arena else " --game openarena", out / "run-1" / "learner.json"
        text += f"\nTo go on learning: fireteam adapt{game} --learner {shown(saved)}"
    return text


def _learned_splits(result: Adaptation) -> str:
    if not (rows := learned_table(result)):
        return ""
    title = "Agents in each role, in the split that the learner rated best at the end:"
    return "\n".join([title, table_text(rows), describe_learned_table(result)])


def _turning_points(result: Adaptation) -> str:
    return table_text(turning_point_table(result)) + (
        "\nAbsolute: the first capture with 15 of the last 20 (a fair coin's median is 188)."
        "\nRelative: the last level score before a lead that is kept."
    )


def _shares(result: Adaptation) -> str:
    if not result.share():
        return ""
    evidence = Evidence(result.scenario, result.runs)
    played = "The controls played from the same starts."
    advice = "With --control, controls are played too, and a learner takes three times as long."
    lines = [
        table_text(evidence.shares_table()),
        *evidence.describe_differences(),
        describe_deficits(result),
        evidence.describe_intervals(),
        played if evidence.controls else advice,
    ]
    return "\n".join(lines)
