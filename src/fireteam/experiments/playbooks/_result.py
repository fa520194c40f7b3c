"""The settings and the result of `adapt_playbook`, with the tables that show its runs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from statistics import fmean
from typing import Any, NamedTuple

from fireteam._errors import count
from fireteam.adaptation._playbook_learner import PlaybookSettings
from fireteam.statistics._estimates import estimate
from fireteam.statistics._intervals import (
    Count,
    Interval,
    paired_share_difference,
    rate_interval,
    share_over_runs,
)
from fireteam.statistics._targets import TOLERANCE, target_verdict
from fireteam.storage._settings import Integer, setting

# A learner with a target is judged after this many rounds, in which it sizes up its opponent.
SETTLING_ROUNDS = 10


class RoundSettings(PlaybookSettings):
    rounds: Integer = setting(120, "the rounds in a run", 1, 100_000)
    runs: Integer = setting(10, "the number of runs, each with a new learner", 1, 10_000)
    change_every: Integer = setting(
        30, "the rounds before the next opponent takes over", 1, 100_000
    )
    by_state: bool = setting(False, "whether to choose again whenever a flag changes hands")


@dataclass(frozen=True)
class PlaybookRun:
    """One learner's rounds. Each list has an entry for each round, and a result is from 0 to 1."""

    opponents: Sequence[str]
    # The play that it called in each state of the round. Without states, the one key is "".
    calls: Sequence[Mapping[str, str]]
    results: Sequence[float]
    # What each play did on its own in the same games, which the learner was not told.
    alone: Mapping[str, Sequence[float]]

    @property
    def control(self) -> list[float]:
        """What a play that is chosen at random gets in each round, on average."""
        return [fmean(results) for results in zip(*self.alone.values(), strict=True)]


# A part gives the results of one way to choose the plays.
Part = Callable[[PlaybookRun], Sequence[float]]
learner: Part = attrgetter("results")
control: Part = attrgetter("control")


@dataclass(frozen=True)
class PlaybookAdaptation:
    """The result of `adapt_playbook`. `str(result)` is its verdict.

    Attributes:
        runs: For each run, lists with an entry for each round: its `opponents`, the learner's
            `calls` and `results`, the `control`'s results, and by name those of each play `alone`.
        settings: The number of rounds and the other settings that were played.
        seed: The scenario's.

    Example:
        >>> run = PlaybookRun(["sniper"] * 2, [{"": "rush"}] * 2, [1, 1], {"rush": [1, 1]})
        >>> PlaybookAdaptation((run,)).summary()["share"]["mean"]
        1.0
    """

    runs: tuple[PlaybookRun, ...] = field(repr=False)
    settings: RoundSettings = field(default_factory=RoundSettings)
    seed: int = 0

    @property
    def best_play(self) -> str:
        """The play that did best on its own, in hindsight."""
        return max(self.runs[0].alone, key=lambda name: share_of(self, alone(name)).mean)

    @property
    def verdict(self) -> str:
        """A sentence on how near the learner came to its target, or else on how much it won."""
        ours, random = share_of(self, learner), share_of(self, control)
        if (target := self.settings.target_share) is not None:
            return target_verdict("The playbook", ours, target, random) + _uneven(self, target)
        best = self.best_play
        if not share_of(self, alone(best)).mean and not ours.mean:
            return "No play won a round, so the learner had nothing to choose between."
        if len(self.runs) < 2:
            return f"The playbook took {ours:.0%}, but one run is too few to compare it."
        return (
            f"The playbook took {ours.mean:.0%}: {_beside(lead_over(self, control))} a random "
            f"choice of plays, and {_beside(lead_over(self, alone(best)))} its best play, {best}."
        )

    def summary(self) -> dict[str, Any]:
        """Return the result as plain data, as `fireteam adapt --playbook FILE --json` prints it."""
        best, called = self.best_play, shares_of_calls(self.runs)
        return {
            "seed": self.seed,
            "verdict": self.verdict,
            "first_round": first_round(self) + 1,
            "share": estimate([won / total for won, total in _counts(self, learner)])._asdict(),
            "control": share_of(self, control)._asdict(),
            "lead_over_control": lead_over(self, control)._asdict(),
            "best_play": best,
            "lead_over_best_play": lead_over(self, alone(best))._asdict(),
            "plays": [
                {"name": name, "share": share_of(self, alone(name)).mean, "called": called[name]}
                for name in self.runs[0].alone
            ],
            "runs": [
                {"scorers": run.results, "opponents": run.opponents, "calls": run.calls}
                for run in self.runs
            ],
        }

    def __str__(self) -> str:
        return self.verdict


def alone(name: str) -> Part:
    return lambda run: run.alone[name]


def first_round(result: PlaybookAdaptation) -> int:
    """Return the first round that counts in the shares, from 0."""
    is_aiming, rounds = result.settings.target_share is not None, len(result.runs[0].results)
    return SETTLING_ROUNDS if is_aiming and rounds > SETTLING_ROUNDS else 0


def share_of(result: PlaybookAdaptation, part: Part) -> Interval:
    return share_over_runs(_counts(result, part))


def lead_over(result: PlaybookAdaptation, part: Part) -> Interval:
    return paired_share_difference(_counts(result, part), _counts(result, learner))


def miss_of(result: PlaybookAdaptation, part: Part, target: float) -> float:
    """Return how far the share against an opponent is from the target, as a mean over rounds.

    Winning all against one opponent and nothing against another is not an even match.
    """
    met = _rounds_by_opponent(result).values()
    return fmean([abs(_mean_in(its, part) - target) for its in met], [*map(len, met)])


def rival_play(result: PlaybookAdaptation) -> str:
    """Name the single play that did best by the learner's own aim."""
    if (target := result.settings.target_share) is None:
        return result.best_play
    return min(result.runs[0].alone, key=lambda name: miss_of(result, alone(name), target))


def _uneven(result: PlaybookAdaptation, target: float) -> str:
    """Name the opponents against whom the learner was clearly off, which a mean would hide."""
    met, off = _rounds_by_opponent(result), []
    for opponent, rounds in met.items() if len(met) > 1 else ():
        share = rate_interval(_mean_in(rounds, learner) * len(rounds), len(rounds))
        if abs(share.mean - target) > TOLERANCE + (share.margin or 0):
            off.append(f"{opponent} ({share.mean:.0%})")
    return f" It was clearly off that target against {', '.join(off)}." if off else ""


_Rounds = list[tuple[PlaybookRun, int]]


def _rounds_by_opponent(result: PlaybookAdaptation) -> dict[str, _Rounds]:
    met: dict[str, _Rounds] = defaultdict(list)
    for run in result.runs:
        for at, opponent in [*enumerate(run.opponents)][first_round(result) :]:
            met[opponent].append((run, at))
    return met


def _mean_in(rounds: _Rounds, part: Part) -> float:
    runs = {id(run): run for run, _ in rounds}
    results = {key: part(run) for key, run in runs.items()}
    return fmean(results[id(run)][at] for run, at in rounds)


def shares_of_calls(runs: Sequence[PlaybookRun]) -> dict[str, float]:
    calls = Counter(name for run in runs for each in run.calls for name in each.values())
    return {name: calls[name] / calls.total() for name in runs[0].alone}


def _counts(result: PlaybookAdaptation, part: Part) -> list[Count]:
    counted = (part(run)[first_round(result) :] for run in result.runs)
    return [(sum(each), len(each)) for each in counted]


def _beside(lead: Interval) -> str:
    points = count(abs(round(100 * lead.mean)), "point")
    return {1: f"{points} more than", 0: "not clearly apart from", -1: f"{points} less than"}[
        lead.sign
    ]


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
    target = result.settings.target_share

    def judged(part: Part) -> str:
        if target is not None:
            return f"{100 * miss_of(result, part, target):.1f}"
        return "" if part is learner else f"{lead_over(result, part).scaled(100):+.1f}"

    rows = [
        [label, f"{share_of(result, part):.1%}", judged(part), use]
        for label, part, use in [("The learner", learner, ""), *others]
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
    measure = "The learner's lead, in points"
    if target is not None:
        measure = f"Points from {target:.0%}"
        notes.insert(1, f"{measure} is a mean over the opponents. Fewer is better.")
    heading = ["Who chose", "Share", measure, "Its calls"]
    return TextTable("Beside other ways to choose", [heading, *rows], "\n".join(notes))


def _by_opponent(result: PlaybookAdaptation) -> TextTable:
    target = result.settings.target_share
    ideal = "The best play" if target is None else f"The play nearest to {target:.0%}"
    rows = [["Opponent", "Rounds", "The learner", "Its usual call", ideal]]
    for opponent, rounds in _rounds_by_opponent(result).items():
        shares = {name: _mean_in(rounds, alone(name)) for name in result.runs[0].alone}
        misses = {name: abs(it - (1 if target is None else target)) for name, it in shares.items()}
        calls = Counter(name for run, at in rounds for name in run.calls[at].values())
        best = min(misses, key=misses.__getitem__)
        figures = f"{len(rounds):,}", f"{_mean_in(rounds, learner):.0%}", _usual(calls)
        rows.append([opponent, *figures, f"{best}, which took {shares[best]:.0%}"])
    note = f"The learner is not told who its opponent is. {ideal} is picked in hindsight."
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
