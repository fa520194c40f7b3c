"""Comparing the stored runs of `adapt`, a commander's or a playbook's. Nothing is played."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from fireteam._errors import InputError, count
from fireteam.experiments.comparing._comparison import Comparison, Contrast, of_runs
from fireteam.experiments.comparing._entries import Entry
from fireteam.experiments.playbooks._folder import read_plan, read_rounds
from fireteam.experiments.playbooks._result import PlaybookAdaptation
from fireteam.matches._adaptation import Adaptation
from fireteam.matches._commander_names import with_files_as
from fireteam.matches._evidence import early_and_late
from fireteam.matches._folder import read_match, recorded_scenario
from fireteam.matches._games import GAMES
from fireteam.matches._matches import Match
from fireteam.matches._scenario import MatchSettings
from fireteam.runs._evidence import Evidence
from fireteam.runs._stored_identity import read_evidence
from fireteam.storage._differences import differences
from fireteam.storage._folder import MATCHES, Folder

# These settings are our side's own, or are made equal before the runs are compared.
_NOT_OF_THE_GAME = {
    *("learner", "learners", "target_share", "runs", "captures"),
    *("seed", "search", "gallery", "folder", "file", "rules_version"),
}


class Series(NamedTuple):
    """By each name, what each capture or round of each run was worth to us, from 0 to 1."""

    unit: str
    runs: Mapping[str, Sequence[Sequence[float]]]


class _Stored(NamedTuple):
    unit: str
    length: int
    runs: Mapping[int, Sequence[float]]
    description: str
    # This is empty if the result does not hold its game.
    game: Mapping[str, Any]
    evidence: Evidence | None = None


def compare_adaptations(entries: Mapping[str, Entry]) -> tuple[Comparison, Series]:
    """Also give the runs that were compared."""
    stored = {name: _read(entry) for name, entry in entries.items()}
    _require_one_version(stored)
    length = min(each.length for each in stored.values())
    early, late = early_and_late(length)
    unit, runs = series = _paired(stored, length, early)

    def contrast(title: str, start: int, stop: int, last: int = length) -> Contrast:
        parts = {name: [run[start:stop][-last:] for run in its] for name, its in runs.items()}
        return of_runs(title, {n: [(sum(it), len(it)) for it in its] for n, its in parts.items()})

    contrasts = {
        "late_share": contrast("Late share", early, length, late),
        "early_share": contrast("Early share", 0, early),
        "share": contrast("Whole share", 0, length),
    }
    # Each has the headline of its own report. A playbook's opponents take turns.
    measure = "share" if unit == "round" else "late_share"
    main, number = contrasts.pop(measure), len(next(iter(runs.values())))
    setting = (
        f"Each has {count(number, 'run')} of {count(length, unit)}. "
        f"Early is the first {early}, and late the last {late}"
    )
    notes = tuple(_notes(stored, number, length))
    return Comparison(measure, setting, notes, main, (*contrasts.values(),)), series


def _require_one_version(stored: Mapping[str, _Stored]) -> None:
    """Runs with the same settings seem to be of one game, so an edit between them would mislead."""
    for (first, one), (second, other) in combinations(stored.items(), 2):
        if not (one.evidence and other.evidence) or _changes(one.game, other.game):
            continue
        if cause := one.evidence.identity.contradiction(other.evidence.identity):
            raise InputError(
                f"the game was edited between {first} and {second}: {cause}. Their scores "
                "cannot be compared, so play the earlier one again"
            )


def _paired(stored: Mapping[str, _Stored], length: int, early: int) -> Series:
    """Runs pair by their number, which fixes their side or their order of opponents."""
    unit, *others = {each.unit for each in stored.values()}
    if others:
        raise InputError("a playbook's rounds cannot be compared with a commander's captures")
    # A run that ended within its early part has no late share.
    usable = (
        {number for number, run in each.runs.items() if len(run[:length]) > early}
        for each in stored.values()
    )
    if not (numbers := sorted(set.intersection(*usable))):
        raise InputError(f"there is no run that has ended with enough {unit}s in all of them")
    runs = {name: [each.runs[n][:length] for n in numbers] for name, each in stored.items()}
    return Series(unit, runs)


def _read(entry: Entry) -> _Stored:
    if isinstance(entry, Adaptation):
        return _of_matches(entry.scenario, dict(enumerate(entry.runs, 1)))
    if isinstance(entry, Folder) and entry.layout is MATCHES:
        scenario = recorded_scenario(entry)
        entry.note_other_rules(GAMES[scenario.game].rules)
        return _of_matches(
            scenario, {n: read_match(entry, n, scenario) for n in entry.run_numbers()}
        )
    if isinstance(entry, Folder):
        stored, plan = _read(read_rounds(entry)), read_plan(entry)
        return stored._replace(
            runs=dict(zip(entry.run_numbers(), stored.runs.values(), strict=True)),
            description=f"a playbook's rounds in {plan.description}",
            game=entry.settings() | {"change_every": plan.settings.change_every},
            evidence=read_evidence(entry.path),
        )
    assert isinstance(entry, PlaybookAdaptation)
    runs = {number: run.results for number, run in enumerate(entry.runs, 1)}
    return _Stored("round", entry.settings.rounds, runs, "a playbook's rounds", {})


def _of_matches(scenario: MatchSettings, matches: Mapping[int, Match]) -> _Stored:
    # Each folder has its own copy of an opponent's file, under a path that tells its content.
    opponent = with_files_as(scenario.opponent, lambda path: path.parts[-2:])
    runs = {number: match.scorers for number, match in matches.items()}
    game = scenario.model_dump() | {"opponent": opponent}
    return _Stored("capture", scenario.captures, runs, scenario.describe(), game)


def _notes(stored: Mapping[str, _Stored], runs: int, length: int) -> Iterator[str]:
    first_name, first = next(iter(stored.items()))
    for name, each in stored.items():
        yield f"{name} holds {each.description}."
        if changes := _changes(each.game, first.game):
            yield f"{name} did not play the game of {first_name}: {'; '.join(changes[:3])}."
        if len(each.runs) > runs:
            yield f"Only {runs} of the {len(each.runs)} runs of {name} have a partner in the rest."
        if each.length > length:
            yield f"Only the first {length} of the {each.length} {each.unit}s of {name} count."


def _changes(own: Mapping[str, Any], first: Mapping[str, Any]) -> list[str]:
    if not (own and first):
        return []
    own, first = ({k: its[k] for k in its if k not in _NOT_OF_THE_GAME} for its in (own, first))
    return differences(own, first) if own.keys() == first.keys() else ["the game is another one"]
