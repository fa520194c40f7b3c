"""The replay of a user's game, which has only its trace to go by."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from fireteam.reports._decisions import decisions, listing
from fireteam.reports._figures import Table
from fireteam.reports._replay import Replay
from fireteam.reports._tracks import Data, pack, track
from fireteam.runs._replay_traces import Mark, Place, Rank, ReplayTrace, TracedGame
from fireteam.search._trials import TracedDecision
from fireteam.trees import Language, Operation, Team, Tree
from fireteam.trees._printing import tree_lines
from fireteam.trees._team import function_names

_MOST_FRAMES, _LARGEST_BADGE = 50_000, 99
# A game whose time has no known unit plays in this many seconds, at normal speed.
_SECONDS = 40
# The map is drawn this wide, with a margin, and is no taller than it is wide.
_WIDTH, _MARGIN, _LEAST_HEIGHT = 1000, 50, 400
_TITLES = {"best": "The best game", "typical": "A typical game", "worst": "The worst game"}
_NOTICES = {
    "all": "",
    "first": "This game had too many changes of action and marks, so only its start is shown.",
    "some": "This is only a sample of the game's decisions, so brief actions may be missing. "
    "For all of them, take the game's runtime from this release of fireteam.",
}

FramesOf = Callable[[Iterable[Any]], list[int]]


class Stretch(NamedTuple):
    """From this time on an agent keeps to an action or, with None, is out of the game."""

    action: str | None
    time: float


class Lane(NamedTuple):
    """One agent, with the number that the game has `given` it, and the one on its badge."""

    given: int
    number: int
    name: str
    function: str
    tree: Tree
    decisions: Sequence[TracedDecision]
    stretches: Sequence[Stretch]


def trace_replay(team: Team, game: TracedGame, rank: Rank | None = None) -> Replay:
    title = f"{_TITLES[rank]}: seed {game.seed}" if rank else f"Seed {game.seed}"
    outcome = ", ".join(f"{name} {value:.6g}" for name, value in game.figures.items())
    outcome = outcome.replace("score", "Score", 1)
    packed, teams = pack(_scene(team, game.trace)), [("The team", "team.team", str(team))]
    return Replay(title, team.language.name, outcome, packed, _teams=teams)


def _scene(team: Team, trace: ReplayTrace) -> Data:
    entries: list[Any] = [*trace.decisions, *trace.places, *trace.marks]
    times = np.unique([float(entry.time) for entry in entries])
    step = _step(times)

    def frames_of(timed: Iterable[Any]) -> list[int]:
        return [round((entry.time - times[0]) / step) for entry in timed]

    # One more frame gives the last decisions a width in their lanes.
    frames = round((times[-1] - times[0]) / step) + 2
    lanes = _lanes(team, trace)
    functions = {lane.function: lane.tree for lane in lanes}
    size, bodies = _bodies(trace.places, frames_of)
    agents = [
        _agent(lane, team.language, [*functions], frames_of) | bodies.pop(("", lane.given), {})
        for lane in lanes
    ]
    names = {lane.given: lane.name for lane in lanes}
    marks = sorted(zip(frames_of(trace.marks), trace.marks, strict=True), key=lambda it: it[0])
    badges = {kind: _badges(n for other, n in bodies if other == kind) for kind, _ in bodies}
    return {
        "isTraced": True,
        "frames": frames,
        "update": track(np.arange(frames)),
        "updatesPerSecond": 1 / step if trace.unit == "s" else max(frames / _SECONDS, 1),
        "clock": {"start": times[0], "step": step, "unit": trace.unit},
        "map": size,
        "radius": 0,
        "sides": [{"colour": "orange"}],
        "agents": agents,
        "others": [
            {"kind": kind or "agent", "badge": str(badges[kind][number]), **body}
            for (kind, number), body in bodies.items()
        ],
        "trees": [listing(name, tree, team.language) for name, tree in functions.items()],
        "events": [
            {"update": frame, "kind": "capture", "side": 0, "text": text}
            for frame, mark in marks
            if (text := f"{names[mark.left]} leaves" if mark.left in names else mark.text)
        ],
        "notice": _NOTICES[trace.changes],
        "flags": [],
    }


def _step(times: Any) -> float:
    """Find the length of a frame, such that every time falls on one if that can be done."""
    if len(times) == 1:
        return 1
    spans, gaps = times - times[0], np.diff(times)
    steps = [max(gaps.min() / parts, spans[-1] / _MOST_FRAMES) for parts in range(1, 13)]
    fitting = (step for step in steps if np.allclose(spans, np.rint(spans / step) * step))
    return float(next(fitting, steps[-1]))


def _badges(numbers: Iterable[int]) -> dict[int, int]:
    """Keep the game's numbers if they fit on a badge, and otherwise count in order of arrival."""
    unique = [*dict.fromkeys(numbers)]
    fit = all(0 <= number <= _LARGEST_BADGE for number in unique)
    return {number: number if fit else place for place, number in enumerate(unique, 1)}


def _lanes(team: Team, trace: ReplayTrace) -> list[Lane]:
    """Give each agent a lane, and another if its number goes to a unit of another class."""
    functions, found = function_names(team), defaultdict(list)
    for decision in trace.decisions:
        index = decision.place_in(team) % len(functions)
        found[decision.agent + 1, functions.index(functions[index])].append(decision)
    badges, lanes = _badges(given for given, _ in found), []
    for (given, index), own in found.items():
        kind = functions[index].replace("_", " ").capitalize() if team.classes else "Agent"
        name, tree = f"{kind} {badges[given]}", team.trees[index]
        stretches = _stretches(tree, own, [mark for mark in trace.marks if mark.left == given])
        lanes.append(Lane(given, badges[given], name, functions[index], tree, own, stretches))
    return sorted(lanes, key=lambda lane: lane.number)


def _stretches(tree: Tree, own: Sequence[TracedDecision], exits: Sequence[Mark]) -> list[Stretch]:
    lines = tree_lines(tree)
    actions = [line.text.removeprefix("return ") for line in lines if line.action is not None]
    moments = [Stretch(actions[decision.branch], decision.time or 0) for decision in own]
    moments += [Stretch(None, mark.time or 0) for mark in exits]
    moments.sort(key=lambda moment: moment.time)
    return [next(run) for _, run in groupby(moments, lambda moment: moment.action)]


def _agent(lane: Lane, language: Language, functions: list[str], at: FramesOf) -> Data:
    own, tree, frames = lane.decisions, lane.tree, at(lane.decisions)
    acts = [index for index, node in enumerate(tree.nodes) if node.operation is Operation.ACT]
    readings, taken = [each.readings for each in own], [acts[each.branch] for each in own]
    return {
        "number": lane.number,
        "name": lane.name,
        "badge": str(lane.number),
        "colour": "blue",
        "tree": functions.index(lane.function),
        "decided": sorted({*frames}),
        "stretches": [(it.action, at([it])[0]) for it in lane.stretches],
        **decisions(tree, language, readings, taken, frames),
    }


def _bodies(places: Sequence[Place], at: FramesOf) -> tuple[Data | None, dict[Any, Data]]:
    """Fit the places into a map. Give its size, and the tracks of each thing on it."""
    if not places:
        return None, {}
    # Halving keeps the distance between any two finite numbers finite.
    points = np.array([place.at for place in places]) / 2
    extent = np.ptp(points, axis=0)
    fitted = (
        (points - points.min(axis=0) - extent / 2) / (extent.max() or 1) * (_WIDTH - 2 * _MARGIN)
    )
    height = max(np.ptp(fitted[:, 1]) + 2 * _MARGIN, _LEAST_HEIGHT)
    rows, frames = defaultdict(list), at(places)
    for frame, place, (x, y) in zip(frames, places, fitted.tolist(), strict=True):
        rows[place.kind, place.number].append((frame, x + _WIDTH / 2, y + height / 2))
    bodies = {}
    for key, own in rows.items():
        placed, xs, ys = zip(*sorted(own), strict=True)
        x, y = (track(values, frames=placed) for values in (xs, ys))
        bodies[key] = {"x": x, "y": y, "placed": sorted({*placed})}
    return {"width": _WIDTH, "height": height}, bodies


def reversals_table(team: Team, games: Mapping[Rank, TracedGame]) -> Table | None:
    """Count how often each agent goes back to the action that it has just left."""
    traces = {game.seed: game.trace for game in games.values() if game.trace.changes != "some"}
    spans: dict[str, float] = defaultdict(float)
    changes: dict[str, int] = defaultdict(int)
    waits: dict[str, list[float]] = defaultdict(list)
    for lane in (lane for trace in traces.values() for lane in _lanes(team, trace)):
        name, stretches = lane.name, lane.stretches
        spans[name] += (lane.decisions[-1].time or 0) - stretches[0].time
        changes[name] += sum(
            bool(one.action and other.action) for one, other in pairwise(stretches)
        )
        waits[name] += [
            back.time - away.time
            for (left, away), (_, back) in pairwise(pairwise(stretches))
            if away.action and back.action and back.action == left.action
        ]
    if not spans:
        return None
    unit = next(iter(traces.values())).unit
    unit = {"s": "second", "decision": "decision of the team"}.get(unit, "unit of time")
    rows = [
        [
            name,
            f"{changes[name]:,}",
            f"{len(waits[name]):,}",
            f"{len(waits[name]) / span:.2g}" if span else "",
            f"{median(waits[name]):.3g}" if waits[name] else "",
        ]
        for name, span in spans.items()
    ]
    headings = ["Agent", "Changes of action", "Goes back", f"Each {unit}", "Median time away"]
    note = (
        "An agent goes back when it returns to the action that it has just left. If it does so "
        "often and soon, it is dithering at a threshold. These counts are of the games above."
    )
    return Table.of_texts("Going back on a decision", [headings, *rows], note)
