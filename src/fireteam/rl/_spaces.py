"""Observations, actions and the state: their bounds, and the way to the engine's own numbers."""

import math
import sys

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fireteam._errors import InputError, quote
from fireteam.arena import _codes
from fireteam.arena._codes import ENEMY, GOALS, PAPER_SENSORS, TEAM, Goal, Sensor, Weapon
from fireteam.arena._outside import Snapshot
from fireteam.arena._rules import members
from fireteam.battles._scenario import Scenario

ACTIONS = tuple(GOALS[: Goal.GO_TO_POST])
SENSORS = tuple(_codes.PAPER_SENSORS)
# A tree reads the largest double for what is not known, which no network could take in.
UNKNOWN = -1.0
Bounds = tuple[NDArray[np.float32], NDArray[np.float32]]

_PICKED_UP = [Weapon.SHOTGUN, Weapon.RAILGUN, Weapon.ROCKETS]


def to_observations(readings: NDArray[np.float64], alive: NDArray[np.bool_]) -> NDArray[np.float32]:
    observations = np.where(readings == sys.float_info.max, UNKNOWN, readings).astype(np.float32)
    observations[~alive] = 0
    return observations


def to_readings(observations: ArrayLike) -> NDArray[np.float64]:
    readings = np.array(observations, np.float64, order="C", ndmin=1)
    if readings.shape[-1] != len(SENSORS):
        raise InputError(f"an observation has {len(SENSORS)} numbers, not {readings.shape[-1]}")
    readings[readings == UNKNOWN] = sys.float_info.max
    return readings


def check_actions(actions: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.integer]:
    array = np.asarray(actions)
    if array.shape != shape:
        raise InputError(f"actions: should have the shape {shape}, not {array.shape}")
    wanted = f"actions: should be whole numbers from 0 to {len(ACTIONS) - 1}"
    if array.dtype.kind not in "iu":
        raise InputError(f"{wanted}, not of the type {array.dtype}")
    if len(wrong := array[(array < 0) | (array >= len(ACTIONS))]):
        raise InputError(f"{wanted}, not {quote(wrong[0].item())}")
    return array


def observation_bounds(scenario: Scenario) -> Bounds:
    low, high = np.zeros(len(PAPER_SENSORS), np.float32), np.ones(len(PAPER_SENSORS), np.float32)
    layout, items = scenario.map, scenario.items
    distances = [Sensor.DISTANCE_ENEMY, Sensor.DISTANCE_ALLY]
    low[[*distances, Sensor.ENEMY_HEALTH]] = UNKNOWN
    high[distances] = math.hypot(layout.width, layout.height)
    team, window = members(scenario, TEAM), scenario.senses.damage_window
    high[Sensor.HEALTH] = health = max(member.health for member in team)
    high[Sensor.ENEMY_HEALTH] = max(member.health for member in members(scenario, ENEMY))
    high[[Sensor.SHOTGUN_AMMO, Sensor.RAILGUN_AMMO, Sensor.ROCKET_AMMO]] = items.max_rounds
    # Within the window, an agent can lose the health that it had, and all that it gains.
    packs = len(layout.items.health) * (1 + window // items.health_respawn)
    healing = sum(member.heals for member in team) * (1 + window // scenario.healing.period)
    high[Sensor.RECENT_DAMAGE_INFLICTED] = health + packs * items.health + healing
    return low, high


def state_of(snapshot: Snapshot) -> NDArray[np.float32]:
    """Lay out eight numbers for each agent, then one for each item, and then the update."""
    places, facings = snapshot.positions, snapshot.facings
    # Rounding may leave a direction slightly longer than 1.
    directions = np.clip([facings.real, facings.imag], -1, 1)
    rounds = snapshot.rounds[:, _PICKED_UP]
    agents = np.column_stack([snapshot.health, places.real, places.imag, *directions, rounds])
    agents[snapshot.health == 0] = 0
    return np.concatenate([agents.ravel(), snapshot.items_there, [snapshot.update]], dtype="f4")


def state_bounds(scenario: Scenario) -> Bounds:
    layout, rounds = scenario.map, [scenario.items.max_rounds] * len(_PICKED_UP)
    low, high = list[float](), list[float]()
    for member in (*members(scenario, TEAM), *members(scenario, ENEMY)):
        low += [0, 0, 0, -1, -1, *[0] * len(rounds)]
        high += [member.health, layout.width, layout.height, 1, 1, *rounds]
    items = len(layout.items.listed())
    low += [0] * (items + 1)
    high += [*[1] * items, scenario.max_updates]
    return np.array(low, np.float32), np.array(high, np.float32)
