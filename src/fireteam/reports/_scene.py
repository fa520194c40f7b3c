"""Turning a recording of either game into what the viewer draws, so the page needs no rules."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fireteam._flags import ROLES, STATES, state_index
from fireteam.arena import Map
from fireteam.arena._codes import (
    GOALS,
    ITEM_LABELS,
    NONE,
    SENSORS,
    SIGNALS,
    UPDATES_A_SECOND,
    WEAPONS,
)
from fireteam.arena._game import FlagPlace
from fireteam.arena._recording import Recording
from fireteam.arena._rules import Member, Rules
from fireteam.reports._cast import Cast, Function
from fireteam.reports._decisions import decisions, listing
from fireteam.reports._tracks import Data, point_tracks, track
from fireteam.trees._deciding import find_action

_KNOWLEDGE = ("unknown", "heard", "remembered", "seen")
_PLACES = [place.name.lower() for place in FlagPlace]


def scene(recording: Recording, rules: Rules, layout: Map, cast: Cast) -> Data:
    """Describe all that both games have: the map, the agents with their trees, and the shots."""
    functions = list(dict.fromkeys(agent.function for agent in cast.agents if agent.function))
    agents = [_agent(recording, rules, cast, number) for number in range(len(cast.agents))]
    for number, actor in enumerate(cast.agents):
        if actor.function:
            agents[number]["tree"] = functions.index(actor.function)
            agents[number] |= _decisions(actor.function, recording["sensors"][:, number])
    return {
        "frames": len(recording),
        "update": track(recording["now"]),
        "updatesPerSecond": UPDATES_A_SECOND,
        "map": {
            "width": layout.width,
            "height": layout.height,
            "solids": layout.walls.solids(),
            "lines": layout.walls.lines,
            "segments": layout.walls.segments(),
        },
        "radius": rules.movement.radius,
        "fov": np.radians(rules.fov),
        "sides": [{"name": side.title, "colour": side.colour} for side in cast.sides],
        "ours": cast.ours,
        "agents": agents,
        "trees": [listing(name, tree, language) for _, name, tree, language in functions],
        "items": [
            {"kind": kind, "x": x, "y": y, "there": track(returns_at <= recording["now"])}
            for (kind, (x, y)), returns_at in zip(
                layout.items.listed(), recording["item_returns_at"].T, strict=True
            )
        ],
        "itemLabels": ITEM_LABELS,
        "shots": _shots(recording),
        "weapons": [
            {
                "pellets": gun.pellets,
                "instant": bool(np.isinf(gun.speed)),
                "blast": gun.blast_range + rules.movement.radius if gun.blast_damage else 0,
            }
            for gun in (getattr(rules.weapons, name) for name in WEAPONS)
        ],
        "flags": [],
    }


def _agent(recording: Recording, rules: Rules, cast: Cast, number: int) -> Data:
    actor, weapon = cast.agents[number], recording["weapon"][:, number]
    rounds = recording["rounds"][np.arange(len(recording)), number, weapon]
    return {
        "number": actor.number,
        "name": actor.name,
        "badge": actor.badge,
        "side": actor.side,
        "colour": cast.sides[actor.side].colour,
        "className": actor.body.name,
        "traits": _traits(actor.body),
        "sight": actor.body.sight,
        "fullHealth": actor.body.health,
        **point_tracks(recording["position"][:, number]),
        "facing": track(np.angle(recording["facing"][:, number]), scale=100),
        "alive": track(recording["alive"][:, number]),
        "health": track(recording["health"][:, number]),
        "weapon": track(weapon, labels=WEAPONS),
        "rounds": track(np.where(weapon == WEAPONS.index(actor.body.weapon), -1, rounds)),
        "hasDecided": track(_has_decided(recording, number)),
        "choice": track(recording["choice"][:, number], labels=GOALS),
        "goal": track(recording["goal"][:, number], labels=GOALS),
        "target": track(recording["target"][:, number]),
        **_teamwork(recording, rules, number),
        "death": _death(recording, number),
        "memories": [_memory(recording, rules, number, other) for other in range(len(cast.agents))],
        "knowsItem": [track(known) for known in recording["knows_item"][:, number].T],
    }


def _decisions(function: Function, sensors: NDArray[np.float64]) -> Data:
    """Follow the tree with the engine's own readings, from each frame in which they change."""
    used = {node.name for node in function.tree.nodes}
    names = [name for name in SENSORS if name in used]
    rows = sensors[:, [SENSORS.index(name) for name in names]]
    frames = [0, *(1 + np.flatnonzero((rows[1:] != rows[:-1]).any(axis=1))).tolist()]
    readings = [dict(zip(names, row, strict=True)) for row in rows[frames].tolist()]
    actions = [find_action(function.tree, row) for row in readings]
    return decisions(function.tree, function.language, readings, actions, frames)


def _traits(body: Member) -> str:
    traits = f"{body.health:,} health, speed {body.speed:g}, sight {body.sight:g}, {body.weapon}"
    return f"{traits}, heals {body.heals:,}" if body.heals else traits


def _has_decided(recording: Recording, number: int) -> NDArray[np.bool_]:
    """Say in which frames the agent has a decision. Its first comes an update after it appears."""
    alive = recording["alive"][:, number]
    was_alive = np.concatenate([recording["now"][:1] > 0, alive[:-1]])
    return np.asarray(was_alive | ~alive)


def _teamwork(recording: Recording, rules: Rules, number: int) -> Data:
    """Give whom the agent heals, and each signal that it ever raises."""
    alive, patient = recording["alive"], recording["patient"][:, number]
    both_live = alive[:, number] & alive[np.arange(len(recording)), patient]
    raised = recording.signals(rules.teamwork.signal_span)[:, number].T
    return {
        "patient": track(np.where(both_live, patient, NONE)),
        "signals": {
            name: track(row) for name, row in zip(SIGNALS, raised, strict=True) if row.any()
        },
    }


def _death(recording: Recording, number: int) -> Data:
    """Give the time, the killer and the weapon. They count only while the agent is dead."""
    dead = ~recording["alive"][:, number]
    update, killer, weapon = (
        recording[field][:, number] * dead for field in ("died_at", "hurt_by", "hurt_with")
    )
    return {
        "update": track(update),
        "killer": track(killer),
        "weapon": track(weapon, labels=WEAPONS),
    }


def _memory(recording: Recording, rules: Rules, number: int, other: int) -> Data:
    sensed_at = recording["memory_sensed_at"][:, number, other]
    remembered = recording["now"] - sensed_at <= rules.senses.memory
    located = remembered & recording["memory_located"][:, number, other]
    in_view = recording["memory_in_view"][:, number, other]
    return {
        "knowledge": track(np.select([in_view, located, remembered], [3, 2, 1]), labels=_KNOWLEDGE),
        "sensedAt": track(sensed_at),
        **point_tracks(recording["memory_position"][:, number, other], scale=1),
    }


def _shots(recording: Recording) -> list[list[int]]:
    shots = recording.shots
    start, end = shots["origin"], shots["position"]
    columns = [shots[name] for name in ("fired_at", "ended_at", "weapon", "shooter")]
    table = np.column_stack([*columns, start.real, start.imag, end.real, end.imag])
    return sorted(np.rint(table).astype(int).tolist())


def flag_scene(
    recording: Recording, rules: Rules, layout: Map, cast: Cast, commanders: Sequence[str]
) -> Data:
    """Describe a match. `commanders` names what leads red and blue, be it a commander or a team."""
    data = scene(recording, rules, layout, cast)
    roles = _roles(recording, cast)
    for number, agent in enumerate(data["agents"]):
        agent["role"] = track(roles[:, number], labels=ROLES)
    for side, base in enumerate((layout.team, layout.enemy)):
        data["sides"][side] |= {"commander": commanders[side], **_side(recording, side, roles)}
        data["flags"].append({"stand": base.flag, **_flag(recording, side)})
        if not cast.sides[side].team:
            data["sides"][side]["ordersDueAt"] = track(recording["orders_due_at"][:, side])
    return data


def score_text(recording: Recording, frame: int, ours: int) -> str:
    captures = recording["captures"][frame]
    return f"{captures[ours]}\N{EN DASH}{captures[1 - ours]}"


def _roles(recording: Recording, cast: Cast) -> NDArray[np.int64]:
    """Give each agent's role in each frame. It has none until its tree or an order gives it one."""
    has_role = [
        _has_decided(recording, number) if actor.function else recording["now"] > 0
        for number, actor in enumerate(cast.agents)
    ]
    return np.where(np.transpose(has_role), recording["role"], NONE)


def _side(recording: Recording, side: int, roles: NDArray[np.int64]) -> Data:
    away = recording["flag_place"] != FlagPlace.HOME
    members = np.flatnonzero(np.equal(recording.sides, side))
    # A carrier runs home, whatever its role.
    is_free = recording["flag_carrier"][:, [1 - side]] != members
    held = np.where(is_free, roles[:, members], NONE)
    return {
        "score": track(recording["captures"][:, side]),
        "state": track(state_index(away[:, side], away[:, 1 - side]), labels=STATES),
        "split": {role: track((held == code).sum(axis=1)) for code, role in enumerate(ROLES)},
    }


def _flag(recording: Recording, side: int) -> Data:
    return {
        **point_tracks(recording["flag_position"][:, side]),
        "place": track(recording["flag_place"][:, side], labels=_PLACES),
        "carrier": track(recording["flag_carrier"][:, side]),
    }
