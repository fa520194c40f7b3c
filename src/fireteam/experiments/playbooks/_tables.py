"""The tables of a playbook's rounds, which the command prints and the report shows."""

from collections import Counter, defaultdict
from statistics import fmean
from typing import NamedTuple

from fireteam._errors import count
from fireteam.experiments.playbooks._result import (
    Part,
    PlaybookAdaptation,
    PlaybookRun,
    alone,
    control,
    first_round,
    lead_over,
    learner,
    share_of,
    shares_of_calls,
)


class TextTable(NamedTuple):
    title: str
    # The first row holds the headings.
    rows: list[list[str]]
    note: str


def tables_of(result: PlaybookAdaptation) -> list[TextTable]:
    tables = [_shares(result), _by_opponent(result)]
    return [*tables, _by_state(result)] if result.settings.by_state else tables


def _shares(result: PlaybookAdaptation) -> TextTable:
    called = shares_of_calls(result.runs)
    others: list[tuple[str, Part, str]] = [("A random play (the control)", control, "")]
    others += [(f"Always {name}", alone(name), f"{share:.0%}") for name, share in called.items()]
    rows = [
        [label, f"{share_of(result, part):.1%}", f"{lead_over(result, part).scaled(100):+.1f}", use]
        for label, part, use in others
    ]
    is_won = all(each in (0, 1) for run in result.runs for each in run.results)
    notes = [
        f"A share is {'that of the rounds won' if is_won else 'the mean result, from 0 to 100%'}"
        + f", after the first {first_round(result)} rounds" * bool(first_round(result))
        + ".",
        "Each play also played every round alone, and the learner saw only its own result.",
        "One run is too few for an interval."
        if len(result.runs) < 2
        else f"Means over {count(len(result.runs), 'run')}, with 95% intervals in brackets.",
    ]
    heading = ["Who chose", "Share", "The learner's lead, in points", "Its calls"]
    ours = ["The learner", f"{share_of(result, learner):.1%}", "", ""]
    return TextTable("Beside other ways to choose", [heading, ours, *rows], "\n".join(notes))


def _by_opponent(result: PlaybookAdaptation) -> TextTable:
    met: dict[str, list[tuple[PlaybookRun, int]]] = defaultdict(list)
    for run in result.runs:
        for at, opponent in [*enumerate(run.opponents)][first_round(result) :]:
            met[opponent].append((run, at))
    rows = [["Opponent", "Rounds", "The learner", "Its usual call", "The best play"]]
    for opponent, rounds in met.items():
        plays = result.runs[0].alone
        shares = {name: fmean(run.alone[name][at] for run, at in rounds) for name in plays}
        calls = Counter(name for run, at in rounds for name in run.calls[at].values())
        best, ours = max(shares, key=shares.__getitem__), [run.results[at] for run, at in rounds]
        figures = f"{len(rounds):,}", f"{fmean(ours):.0%}", _usual(calls)
        rows.append([opponent, *figures, f"{best}, which took {shares[best]:.0%}"])
    note = "The learner is not told who its opponent is. The best play is picked in hindsight."
    return TextTable("Against each opponent", rows, note)


def _by_state(result: PlaybookAdaptation) -> TextTable:
    calls: dict[str, Counter[str]] = defaultdict(Counter)
    for state, name in (call for run in result.runs for it in run.calls for call in it.items()):
        calls[state][name] += 1
    rows = [[state, f"{its.total():,}", _usual(its)] for state, its in calls.items()]
    note = "Each play that was called in a round gets the credit for its result."
    return TextTable("In each state", [["State", "Rounds", "Its usual call"], *rows], note)


def _usual(calls: Counter[str]) -> str:
    ((name, times),) = calls.most_common(1)
    return f"{name}, {times / calls.total():.0%} of the time"
