"""The navigation grid of a map, and the tables that are made from it once."""

from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import shapely
from numpy.typing import NDArray

from fireteam.arena._codes import COLUMN_STEPS, NONE, ROW_STEPS
from fireteam.arena._layout import Layout, Point

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# A gap of exactly the radius is wide enough.
_ROUNDING = 1e-6


def wall_area(layout: Layout) -> float:
    """Return the area inside the outer walls that solid walls cover. Overlaps count once."""
    solids = shapely.make_valid([shapely.Polygon(corners) for corners in layout.walls.solids()])
    inside = shapely.box(0, 0, layout.width, layout.height)
    return round(shapely.union_all(solids).intersection(inside).area, 2)


class Grid:
    """Nodes in rows, joined to their eight neighbours wherever a body fits between the walls."""

    def __init__(self, layout: Layout, radius: float) -> None:
        self._layout = layout
        self._radius = radius
        self._half_diagonal: float = layout.node_spacing * 0.5**0.5
        corners = [(0, 0), (layout.width, 0), (layout.width, layout.height), (0, layout.height)]
        outer = [(corners[index - 1], corners[index]) for index in range(4)]
        inner = layout.walls.segments()
        self.has_cover = bool(inner)
        self.walls = np.array(outer + inner, dtype=float)
        self._wall_index = shapely.STRtree(np.asarray(shapely.linestrings(self.walls)))
        self._solids = np.array([shapely.Polygon(each) for each in layout.walls.solids()], object)
        self._rows, self._columns = np.divmod(
            np.arange(layout.rows * layout.columns), layout.columns
        )
        self.points = (np.column_stack([self._columns, self._rows]) + 0.5) * layout.node_spacing
        self.free = (
            (self.points < (layout.width, layout.height)).all(axis=1)
            & ~self.inside_solid(self.points)
            & self.are_clear(self.points, self.points)
        )

    def inside_solid(self, points: NDArray[np.float64]) -> NDArray[np.bool_]:
        _, inside = shapely.STRtree(np.asarray(shapely.points(points))).query(
            self._solids, "intersects"
        )
        return np.isin(np.arange(len(points)), inside)

    def are_clear(
        self, starts: NDArray[np.float64], ends: NDArray[np.float64]
    ) -> NDArray[np.bool_]:
        """Say whether each straight walk keeps a radius from every wall."""
        # The hull of two equal points is that point, where a line of no length is invalid.
        walks = shapely.convex_hull(shapely.multipoints(np.stack([starts, ends], axis=1)))
        blocked, _ = self._wall_index.query(np.asarray(walks), "dwithin", self._radius - _ROUNDING)
        return ~np.isin(np.arange(len(starts)), blocked)

    def entrance(self, point: Point) -> int:
        """Return the nearest node around the point that has a clear walk to it, or NONE."""
        distances = np.hypot(*(self.points - point).T)
        near = np.flatnonzero(self.free & (distances <= 2 * self._layout.node_spacing))
        if len(near):
            near = near[self.are_clear(self.points[near], np.tile(point, (len(near), 1)))]
        return int(near[distances[near].argmin()]) if len(near) else NONE

    def walls_near_cells(self, distance: float) -> list[tuple[int, ...]]:
        """List, for each node's cell, the walls within the distance of it, in their own order."""
        cells, walls = self._wall_index.query(
            np.asarray(shapely.points(self.points)), "dwithin", distance + self._half_diagonal
        )
        starts = np.searchsorted(cells, np.arange(len(self.points) + 1)).tolist()
        listed = walls[np.lexsort((walls, cells))].tolist()
        return [tuple(listed[start:end]) for start, end in pairwise(starts)]

    def room_around_cells(self) -> NDArray[np.float64]:
        """Return, for each node's cell, a distance that no wall comes within."""
        return self.room_around_nodes() - self._half_diagonal

    def room_around_nodes(self) -> NDArray[np.float64]:
        """Return each node's distance from the nearest wall."""
        _, distances = self._wall_index.query_nearest(
            np.asarray(shapely.points(self.points)), return_distance=True, all_matches=False
        )
        return np.asarray(distances, dtype=float)

    def regions(self) -> NDArray[np.int32]:
        """Label the nodes, so that two have the same label if a path joins them."""
        if not self.has_cover:
            return np.array(self.free, dtype=np.int32)
        # SciPy is slow to import, and a map without cover never needs it.
        from scipy.sparse.csgraph import connected_components

        labels: NDArray[np.int32] = connected_components(self.graph, directed=False)[1]
        return labels

    def distances_to(self, nodes: list[int]) -> NDArray[np.float64]:
        """Return, for each of the nodes, the length of the shortest path to it from every node."""
        from scipy.sparse.csgraph import dijkstra

        return np.asarray(dijkstra(self.graph, indices=nodes), dtype=float)

    def walks_from_midway(self, ends: list[int]) -> NDArray[np.float64]:
        """Return the length of each node's path from the middle of the path between two nodes."""
        # A grid has many paths of one length, so this takes the straightest of them.
        aside = np.hypot(*(self.points - self.points[ends].mean(axis=0)).T)
        costs = self.distances_to(ends).max(axis=0) + aside / 100
        # Rounding makes every machine break ties alike.
        return self.distances_to([int(costs.round(3).argmin())]).ravel().round(3)

    @cached_property
    def graph(self) -> "csr_array[np.float64]":
        """The length of each clear step between two neighbouring nodes."""
        from scipy.sparse import csr_array

        free = np.flatnonzero(self.free)
        rows = self._rows[free, None] + np.array(ROW_STEPS)
        columns = self._columns[free, None] + np.array(COLUMN_STEPS)
        on_grid = (rows >= 0) & (rows < self._layout.rows)
        on_grid &= (columns >= 0) & (columns < self._layout.columns)
        starts = free[np.nonzero(on_grid)[0]]
        ends = (rows * self._layout.columns + columns)[on_grid]
        # Only a step between two nodes that are both near a wall can be blocked.
        near, _ = self._wall_index.query(
            np.asarray(shapely.points(self.points)),
            "dwithin",
            self._radius + 2 * self._half_diagonal,
        )
        clear = self.free[ends]
        unsure = clear & np.isin(starts, near) & np.isin(ends, near)
        clear[unsure] = self.are_clear(self.points[starts[unsure]], self.points[ends[unsure]])
        starts, ends = starts[clear], ends[clear]
        lengths = np.hypot(*(self.points[starts] - self.points[ends]).T)
        return csr_array((lengths, (starts, ends)), shape=(len(self.points),) * 2)
