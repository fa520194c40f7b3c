"""For each frame, the way that an agent's latest decision took through its tree."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fireteam.arena import LANGUAGE
from fireteam.arena._codes import SENSORS, Sensor
from fireteam.reports._tracks import Data, track
from fireteam.trees import Tree
from fireteam.trees._colouring import tokens
from fireteam.trees._deciding import find_action, value_of
from fireteam.trees._printing import tree_lines

# No true reading comes near this. The engine gives the greatest number for what is not known.
_UNKNOWN = 1e18


def listing(tree: Tree) -> list[Data]:
    return [
        {"indent": line.indent, "parent": line.parent, "tokens": tokens(line.text, LANGUAGE)}
        for line in tree_lines(tree)
    ]


def decisions(tree: Tree, sensors: NDArray[np.float64], deciding: NDArray[Any]) -> Data:
    """`sensors` are the engine's own readings at each frame's latest decision.

    `fires` is the line of the action, or -1 in frames where the agent is not `deciding`.
    """
    rows, row_of_frame = np.unique(sensors, axis=0, return_inverse=True)
    readings = [dict(zip(SENSORS, row, strict=True)) for row in rows.tolist()]
    lines = tree_lines(tree)
    line_of_action = {line.action: number for number, line in enumerate(lines)}
    fires = np.array([line_of_action[find_action(tree, reading)] for reading in readings])
    used = {node.name for node in tree.nodes}
    return {
        "fires": track(np.where(deciding, fires[row_of_frame], -1)),
        "tests": {
            number: track(np.take([value_of(tree, line.test, r) for r in readings], row_of_frame))
            for number, line in enumerate(lines)
            if line.test is not None
        },
        "sensors": {
            name: _sensor_track(sensor, sensors[:, sensor])
            for sensor, name in enumerate(SENSORS)
            if name in used
        },
    }


def _sensor_track(sensor: int, values: NDArray[np.float64]) -> Data:
    if sensor < Sensor.DISTANCE_ENEMY:
        return track(values, labels=("no", "yes"))
    return track(np.where(values > _UNKNOWN, -1, values), scale=10)
