"""The learners beside their controls in OpenArena. From nothing, it takes about three hours.

The server takes no seed, so each run's captures are kept in benchmarks/openarena/captures.json,
and a run that is there is not played again. Learners are saved in runs/openarena.
"""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean
from threading import Event
from typing import Any, NamedTuple

from tables import heading, row

from fireteam import Adaptation, Match, OpenArenaScenario
from fireteam._flags import SIDES
from fireteam._threads import check_threads
from fireteam.matches._adapting import play_run
from fireteam.matches._turning_points import TurningPoints
from fireteam.openarena._environment import OpenArena
from fireteam.statistics._estimates import estimate
from fireteam.storage._files import write_text

KEPT = Path(__file__).with_name("openarena") / "captures.json"
LEARNERS = Path("runs", "openarena")
# This is Table 1 of Bakkes, Spronck and Postma.
PAPER = {
    "absolute": TurningPoints(0, 99, 108, 62, 19, 38, 263),
    "relative": TurningPoints(0, 50, 71, 45, 14, 20, 158),
}
OPEN_FIELD = OpenArenaScenario.load(Path(__file__).parents[1] / "examples/openarena/paper.toml")
TWO_ROLES = OPEN_FIELD.replace(roles=["defend", "attack"])
FOUR = OpenArenaScenario(seed=1, captures=200)
THREE = FOUR.replace(team={"size": 3})
WAVES = THREE.replace(respawn_wave=20)


class Row(NamedTuple):
    label: str
    scenario: OpenArenaScenario


def commander(name: str, base: OpenArenaScenario, runs: int, note: str = "", **more: Any) -> Row:
    return Row(f"`{name}`{note}", base.replace(learner=name, runs=runs, **more))


ON_THE_OPEN_FIELD = [
    commander("rush", OPEN_FIELD, 6, seed=1),
    commander("bayes", OPEN_FIELD, 12, seed=2),
    commander("team", OPEN_FIELD, 6, seed=1),
    commander("team", TWO_ROLES, 4, ", with only `defend` and `attack`", seed=1),
    commander("random", OPEN_FIELD, 6, seed=1),
]
ON_ITS_OWN_MAP = [
    *(commander(name, FOUR, 10) for name in ("stock", "team", "random")),
    commander("bayes", THREE, 6),
    *(commander(name, THREE, 10) for name in ("veteran", "rush", "team", "random")),
    commander("veteran", WAVES, 8, captures=50),
]


def name_of(played: Row) -> str:
    scenario = played.scenario
    place = f"{scenario.map}, {scenario.team.size} a side, waves of {scenario.respawn_wave}"
    return f"{played.label.replace('`', '')} against stock on {place}"


def play(played: Row) -> Adaptation:
    """Return a row's runs, which alternate sides. Only those that are not kept are played."""
    scenario, kept = played.scenario, json.loads(KEPT.read_text())
    runs = kept.setdefault(name_of(played), [])

    def play_one(run: int) -> str:
        with OpenArena(scenario).match(scenario.seed, run, Event()) as game:
            match, _ = play_run(game, scenario, run, captures=scenario.captures)
        if match.learner:
            LEARNERS.mkdir(parents=True, exist_ok=True)
            match.learner.save(LEARNERS / f"{name_of(played)}, {run}.json")
        return "".join(map(str, match.scorers))

    with ThreadPoolExecutor(check_threads(None)) as pool:
        for scorers in pool.map(play_one, range(len(runs), scenario.runs)):
            runs.append(scorers)
            write_text(KEPT, json.dumps(kept, indent=1) + "\n")
    matches = (Match(SIDES[run % 2], [*map(int, runs[run])]) for run in range(scenario.runs))
    return Adaptation(scenario, tuple(matches))


def share(result: Adaptation, first: int = 0) -> str:
    """Our share from that capture on, with an interval over runs."""
    shares = [fmean(run.scorers[first:]) for run in result.runs if run.scorers[first:]]
    return f"{estimate(shares):.1%}" if shares else ""


def shares(result: Adaptation) -> list[str]:
    by_side = (fmean(fmean(run.scorers) for run in result.runs[side::2]) for side in range(2))
    return [share(result), share(result, 100), *(f"{each:.1%}" for each in by_side)]


def open_field() -> None:
    heading("Commander", "Runs", "Share", "After capture 100", "As red", "As blue")
    for played in ON_THE_OPEN_FIELD:
        row(played.label, played.scenario.runs, *shares(play(played)))


def turning_points(kind: str) -> None:
    columns = ("Never", "Median", "Mean", "Deviation", "Error", "Least", "Most")
    heading(f"{kind.title()} turning point", *columns)
    ours = {each.label: getattr(play(each), f"{kind}_turning_points") for each in ON_THE_OPEN_FIELD}
    for name, points in {"TEAM, in the paper": PAPER[kind], **ours}.items():
        row(name, *("none" if value is None else f"{value:.0f}" for value in points))


def own_map() -> None:
    columns = "Share", "After capture 100", "As red", "As blue"
    heading("A side", "`respawn_wave`", "Commander", "Runs", *columns)
    for played in ON_ITS_OWN_MAP:
        scenario = played.scenario
        runs = f"{scenario.runs} of {scenario.captures}"
        row(scenario.team.size, scenario.respawn_wave, played.label, runs, *shares(play(played)))


def tiny() -> None:
    """Play one capture, and keep nothing."""
    with OpenArena(OPEN_FIELD).match(0, 0, Event()) as game:
        match, _ = play_run(game, OPEN_FIELD, 0, captures=1)
    heading("Commander", "Our captures")
    row("`bayes`", sum(match.scorers))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="only check that it runs")
    if parser.parse_args().tiny:
        tiny()
    open_field()
    for each in PAPER:
        turning_points(each)
    own_map()
