"""The tables that give an agent its next step from any node toward any other.

A small map stores a shortest path for every pair of nodes. That grows with the square of its area,
so a large map uses landmark routing, after Cowen, "Compact routing with minimum stretch" (2001).
Each destination has exact routes from the nodes near it, and one of those nodes is its landmark.
From farther off, an agent heads for the landmark until it is near. That lengthens a path by at
most twice `LOCAL_REACH` cells.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from fireteam._errors import InputError, quote
from fireteam.arena._codes import COLUMN_STEPS, NONE, ROW_STEPS
from fireteam.arena._layout import Layout
from fireteam.arena._world import LOCAL_REACH, LOCAL_WIDTH, MAX_ROUTES, NO_STEP, World

MAX_EXACT_NODES = 2500
_SOURCES_AT_ONCE = 64
# Local routes are found for a square of destinations at a time, which is this many cells wide.
_PATCH = 16

_Nodes = NDArray[np.intp]
_Steps = NDArray[np.uint8]


def set_routes(
    world: World, layout: Layout, graph: "csr_array[np.float64]", reachable: NDArray[np.bool_]
) -> None:
    size, goals = len(reachable), np.flatnonzero(reachable)
    rows = np.asarray(world.route_rows[:size])
    world.has_landmarks = len(goals) > MAX_EXACT_NODES
    if world.has_landmarks:
        local = np.asarray(world.local_routes[: size * LOCAL_WIDTH**2])
        local = local.reshape(size, LOCAL_WIDTH, LOCAL_WIDTH)
        _fill_local(local, layout, graph, reachable)
        goals = _choose_landmarks(rows, local, goals, layout.columns)
    else:
        rows[goals] = range(len(goals))
    if len(goals) * size > MAX_ROUTES:
        raise InputError(
            f"map {quote(layout.name)}: it has too many winding paths; raise its node_spacing"
        )
    routes = np.asarray(world.routes[: len(goals) * size]).reshape(len(goals), size)
    nodes = np.arange(size)
    for first in range(0, len(goals), _SOURCES_AT_ONCE):
        batch = slice(first, first + _SOURCES_AT_ONCE)
        _, previous = dijkstra(graph, indices=goals[batch], return_predecessors=True)
        routes[batch] = _steps(nodes, np.where(previous < 0, nodes, previous), layout.columns)


def _fill_local(
    local: _Steps, layout: Layout, graph: "csr_array[np.float64]", reachable: NDArray[np.bool_]
) -> None:
    """Give each destination a first step from every node with a short enough path to it."""
    local[:] = NO_STEP
    rows, columns = np.divmod(np.arange(len(reachable)), layout.columns)

    def square(top: int, left: int, margin: int) -> _Nodes:
        inside = (rows >= top - margin) & (rows < top + _PATCH + margin)
        inside &= (columns >= left - margin) & (columns < left + _PATCH + margin)
        return np.flatnonzero(inside & reachable)

    for top, left in product(range(0, layout.rows, _PATCH), range(0, layout.columns, _PATCH)):
        goals, around = square(top, left, 0), square(top, left, LOCAL_REACH)
        if not len(goals):
            continue
        _, previous = dijkstra(
            graph[around][:, around],
            indices=np.searchsorted(around, goals),
            return_predecessors=True,
            limit=(LOCAL_REACH + 0.01) * layout.node_spacing,
        )
        found = np.nonzero(previous >= 0)
        goal, node, onward = goals[found[0]], around[found[1]], around[previous[found]]
        down, across = rows[node] - rows[goal], columns[node] - columns[goal]
        local[goal, down + LOCAL_REACH, across + LOCAL_REACH] = _steps(node, onward, layout.columns)


def _choose_landmarks(rows: _Nodes, local: _Steps, goals: _Nodes, columns: int) -> _Nodes:
    """Pick landmarks greedily until each goal is near one, and note which in `rows`."""
    rows[goals] = NONE
    landmarks: list[int] = []
    for goal in goals.tolist():
        if rows[goal] == NONE:
            # Paths are as long either way, so the landmark is local to all that are local to it.
            down, across = np.nonzero(local[goal] != NO_STEP)
            rows[goal + (down - LOCAL_REACH) * columns + across - LOCAL_REACH] = len(landmarks)
            rows[goal] = len(landmarks)
            landmarks.append(goal)
    return np.array(landmarks)


def _steps(nodes: _Nodes, onward: _Nodes, columns: int) -> _Steps:
    """Return the step from each node to its neighbour in `onward`."""
    index = np.zeros((3, 3), np.uint8)
    index[ROW_STEPS, COLUMN_STEPS] = range(len(ROW_STEPS))
    down, across = onward // columns - nodes // columns, onward % columns - nodes % columns
    return np.asarray(index[down, across])
