"""The learners beside their controls in OpenArena. From nothing, it takes about four hours.

The server takes no seed, so each run's captures are kept in benchmarks/openarena/captures.json,
and a run that is there is not played again. Learners are saved in runs/openarena.
"""

import argparse
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean
from threading import Event
from typing import NamedTuple

from scipy.stats import binomtest
from tables import heading, row

from fireteam import Adaptation, Match, OpenArenaScenario
from fireteam._flags import SIDES
from fireteam._threads import check_threads
from fireteam.matches._adapting import play_run
from fireteam.matches._commander_names import with_files_as
from fireteam.matches._turning_points import TurningPoints
from fireteam.openarena._environment import OpenArena
from fireteam.storage._files import write_text

KEPT = Path(__file__).with_name("openarena") / "captures.json"
POLICIES, LEARNERS = Path(__file__).with_name("policies"), Path("runs", "openarena")
# This is Table 1 of Bakkes, Spronck and Postma.
PAPER = {
    "absolute": TurningPoints(0, 99, 108, 62, 19, 38, 263),
    "relative": TurningPoints(0, 50, 71, 45, 14, 20, 158),
}


class Setting(NamedTuple):
    map: str
    size: int
    wave: int = 0


FOUR, THREE = Setting("ctf_gate1", 4), Setting("ctf_gate1", 3)
WAVES = Setting("ctf_gate1", 3, 20)
# For each setting, the fixed tables that are screened, and the captures in each of their runs.
SCREEN = {
    Setting("ctf_gate1", 3, 10): {
        "veteran": [20, 20, 30, 30],
        "rush": [20, 20],
        "escort.toml": [20, 20],
        "home.toml": [20, 20],
    },
    WAVES: {"veteran": [20, 20, 30, 30], "rush": [20, 20], "home.toml": [20, 20]},
    Setting("ctf_gate1", 4, 10): {"veteran": [20, 20], "rush": [20, 20]},
    Setting("ctf_gate1", 4, 20): {"veteran": [20, 20]},
    Setting("oasago2", 3): {"veteran": [20, 20], "rush": [20, 20]},
    Setting("oasago2", 3, 10): {"veteran": [25, 25]},
    Setting("oasago2", 4, 10): {"veteran": [15, 15]},
    Setting("czest2ctf", 3): {"veteran": [20, 20], "rush": [20, 20]},
    Setting("czest2ctf", 4, 10): {"veteran": [15, 15]},
    Setting("delta", 3): {"veteran": [20, 20], "rush": [20, 20]},
    Setting("delta", 4, 10): {"veteran": [15, 15]},
}
# The two best of the screen are played again, since luck flatters whatever comes out on top.
CONFIRMED = {WAVES: [50] * 8, Setting("czest2ctf", 4, 10): [40] * 2}
TEN_RUNS = [200] * 10
COMPARED = {
    FOUR: {"bayes": [200] * 2, "team": TEN_RUNS, "random": TEN_RUNS, "stock": TEN_RUNS},
    THREE: {"bayes": [400] * 2} | dict.fromkeys(["team", "random", "rush", "veteran"], TEN_RUNS),
    WAVES: {"bayes": [200] * 2, "team": [200] * 2},
}


def play(
    setting: Setting,
    learner: str,
    lengths: Sequence[int],
    *,
    opponent: str = "stock",
    stage: str = "match",
) -> Adaptation:
    """Runs of these lengths, on alternate sides. Only those that are not kept are played."""
    scenario = OpenArenaScenario().replace(
        seed=1,
        map=setting.map,
        team={"size": setting.size},
        respawn_wave=setting.wave,
        learner=with_files_as(learner, POLICIES.joinpath),
        opponent=with_files_as(opponent, POLICIES.joinpath),
        captures=max(lengths),
    )
    place = f"{setting.map}, {setting.size} a side, waves of {setting.wave}"
    kept = json.loads(KEPT.read_text()) if KEPT.exists() else {}
    runs = kept.setdefault(f"{stage}: {learner} against {opponent} on {place}", [])

    def play_one(run: int) -> str:
        with OpenArena(scenario).match(scenario.seed, run, Event()) as game:
            match, _ = play_run(game, scenario, run, captures=lengths[run])
        if match.learner:
            LEARNERS.mkdir(parents=True, exist_ok=True)
            match.learner.save(LEARNERS / f"{learner} against {opponent} on {place}, {run}.json")
        return "".join(map(str, match.scorers))

    with ThreadPoolExecutor(check_threads(None)) as pool:
        for scorers in pool.map(play_one, range(len(runs), len(lengths))):
            runs.append(scorers)
            write_text(KEPT, json.dumps(kept, indent=1) + "\n")
    matches = (Match(SIDES[run % 2], [*map(int, runs[run])]) for run in range(len(lengths)))
    return Adaptation(scenario, tuple(matches))


def share(result: Adaptation, first: int = 0, last: int | None = None) -> str:
    """Our share of that span of each run's captures, with Wilson's interval over the captures."""
    scorers = [ours for run in result.runs for ours in run.scorers[first:last]]
    low, high = binomtest(sum(scorers), len(scorers)).proportion_ci(method="wilson")
    return f"{fmean(scorers):.1%} ({100 * low:.1f} to {100 * high:.1f})"


def captures(result: Adaptation) -> str:
    return f"{sum(len(run.scorers) for run in result.runs):,}"


def screen() -> None:
    heading("Map", "A side", "`respawn_wave`", "Table", "Captures", "Share")
    for setting, tables in SCREEN.items():
        for table, lengths in tables.items():
            result = play(setting, table, lengths, stage="screen")
            row(f"`{setting.map}`", *setting[1:], f"`{table}`", captures(result), share(result))
    heading("On new matches", "A side", "`respawn_wave`", "Table", "Captures", "Share")
    for setting, lengths in CONFIRMED.items():
        result = play(setting, "veteran", lengths)
        row(f"`{setting.map}`", *setting[1:], "`veteran`", captures(result), share(result))


def against_stock() -> None:
    columns = "Captures", "Share", "After capture 100", "As red", "As blue"
    heading("A side", "`respawn_wave`", "Commander", *columns)
    for setting, commanders in COMPARED.items():
        for name, lengths in commanders.items():
            result = play(setting, name, lengths)
            by_side = (
                f"{fmean(each for run in result.runs[side::2] for each in run.scorers):.1%}"
                for side in range(2)
            )
            late = share(result, 100)
            row(*setting[1:], f"`{name}`", captures(result), share(result), late, *by_side)


def turning_points(kind: str) -> None:
    columns = ("Never", "Median", "Mean", "Deviation", "Error", "Least", "Most")
    heading(f"{kind.title()} turning point", *columns)
    ours = {
        f"`{name}`": getattr(play(FOUR, name, TEN_RUNS), f"{kind}_turning_points")
        for name in ("team", "random", "stock")
    }
    for name, points in {"TEAM, in the paper": PAPER[kind], **ours}.items():
        row(name, *("none" if value is None else f"{value:.0f}" for value in points))


def against_a_change() -> None:
    heading("Opponent", "Commander", "Captures 1 to 60", "61 to 120")
    for table in ("roam.toml", "weak.toml"):
        for name in ("team", "random"):
            result = play(FOUR, name, [120] * 6, opponent=f"{table}-then-rush")
            row(f"`{table}`, then `rush`", f"`{name}`", share(result, 0, 60), share(result, 60))


def tiny() -> None:
    """Play one capture, and keep nothing."""
    scenario = OpenArenaScenario().replace(learner="veteran", team={"size": 3}, respawn_wave=20)
    with OpenArena(scenario).match(0, 0, Event()) as game:
        match, _ = play_run(game, scenario, 0, captures=1)
    heading("Commander", "Share")
    row("`veteran`", share(Adaptation(scenario, (match,))))
    screen()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="only check that it runs")
    if parser.parse_args().tiny:
        tiny()
    else:
        screen()
        against_stock()
        for each in PAPER:
            turning_points(each)
        against_a_change()
