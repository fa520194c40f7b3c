"""Giving a level the starts and items that it lacks, so that neither side is favoured.

All distances are along paths. The sides start about as far apart as on the map `open`, around the
middle of the level, and on a large one they explore only there, so that they meet.
"""

import math
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fireteam._errors import InputError, count
from fireteam.arena._codes import MAX_AGENTS, MAX_UPDATES, NONE
from fireteam.arena._layout import Layout, Point
from fireteam.arena._navigation import Grid
from fireteam.arena._rules import Movement, Rules, Side

_Distances = NDArray[np.float64]

_SIDES = ("team", "enemy")
_TEAM_SIZE = Side().size
_BETWEEN_SIDES = 460
# Each kind's distance from either side on `open`, as a share of the distance between the sides.
_ITEM_SHARES = {"shotgun": 0.52, "rockets": 0.61, "health": 0.75, "railgun": 0.93}
# Starts and items keep this far from each other.
_APART = 24
# This much floor holds two teams and their items with room to move.
_LEAST_AREA = 40 * 40**2
# A side's home is drawn toward open ground, up to this far from the walls.
_OPEN_GROUND = 48
_TRIED = 64
# The middle of a level is found from the paths to this many places on its floor.
_SAMPLES = 32
# All of `open` lies within this walk of its middle. Agents that roam much farther seldom meet.
_EXPLORING_RANGE = 500.0
# A level is explored whole unless more than this share of it lies beyond that range.
_MOST_BEYOND = 1 / 3
# If the sides walk for more updates than this to meet, a game is made longer by that walk.
_LONGEST_APPROACH = 1000


class Site:
    """The space in which a level is played: where its starts or spawns are, or else the largest.

    `is_painted` says which points have artwork, which tells a level's floor from the void around.
    `spawns` are where the level's own game starts its characters.
    """

    def __init__(
        self,
        layout: Layout,
        is_painted: Callable[[NDArray[np.complex128]], NDArray[np.bool_]],
        spawns: Sequence[Point] = (),
    ) -> None:
        self.layout = layout
        self._grid = grid = Grid(layout, Movement().radius)
        self._starts: dict[str, list[Point]] = {
            side: [*getattr(layout, side).starts] for side in _SIDES
        }
        self._homes = {side: grid.entrance(own[0]) for side, own in self._starts.items() if own}
        labels, cell = grid.regions(), layout.node_spacing**2
        floor = grid.free & is_painted(grid.points @ (1, 1j))
        if np.bincount(labels[floor], minlength=1).max() * cell < _LEAST_AREA:
            floor = grid.free
        marked = [labels[home] for home in self._homes.values() if home != NONE]
        areas = np.bincount(labels[floor], minlength=labels.max() + 1) * cell
        spawned = [labels[it] for it in map(grid.entrance, spawns[:_TRIED]) if it != NONE]
        roomy = [label for label in spawned if areas[label] >= _LEAST_AREA]
        main = marked[0] if marked else max(roomy, key=areas.__getitem__, default=areas.argmax())
        self._where = "reach of its own spawns" if roomy else "its largest connected space"
        self._region = grid.free & (labels == main)
        on_floor = self._region & floor
        self._vacant = on_floor if on_floor.sum() * cell >= _LEAST_AREA else self._region.copy()
        self.area = float(self._vacant.sum() * cell)
        self.has_room = self.area >= _LEAST_AREA

    def completed(self) -> tuple[Layout, list[str]]:
        """Return the map with all that it lacked, and notes that say what was added or moved."""
        table, notes = self.layout.model_dump(), list[str]()
        if NONE in self._homes.values() or not self._region[[*self._homes.values()]].all():
            if len(self._homes) == len(_SIDES):
                # The checks before play say which start is at fault, and the map can be drawn.
                return self.layout, notes
            raise InputError("its first start is in or beside a wall")
        if not self._vacant.any():
            raise InputError("its walls leave no room; name other --walls, or raise the --scale")
        unmarked = [side for side in _SIDES if side not in self._homes]
        if unmarked:
            notes += self._move_stray_items(table["items"])
        for point in chain(*table["items"].values(), *self._starts.values()):
            self._occupy(point)
        if unmarked:
            self._choose_homes([points for points in table["items"].values() if points])
            for side in _SIDES:
                table[side]["flag"] = table[side]["flag"] or self._take(self._homes[side])
        from_team, from_enemy = self._grid.distances_to([self._homes[side] for side in _SIDES])
        lacks_items = not any(table["items"].values())
        needy = unmarked + (["team"] if 0 < len(self._starts["team"]) < _TEAM_SIZE else [])
        # The starts that every game needs come before the items, and the spare ones after.
        self._add_starts(needy, _TEAM_SIZE, from_team, from_enemy)
        if lacks_items:
            table["items"] = self._items(from_team, from_enemy)
        self._add_starts(needy, MAX_AGENTS - 1, from_team, from_enemy)
        for side in _SIDES:
            if not self._starts[side]:
                raise InputError("its walls leave no room for two sides; raise the --scale")
            table[side]["starts"] = self._starts[side]
        added = [f"starts for the {' and the '.join(needy)}"] if needy else []
        added += [count(sum(map(len, table["items"].values())), "item")] if lacks_items else []
        if added:
            where = self._where if len(unmarked) > 1 else "reach of its starts"
            notes.append(f"it was given {', and '.join(added)}, placed fairly in {where}")
        return Layout(**table), notes

    def for_meeting(self, layout: Layout) -> tuple[Layout, list[str]]:
        """See that the sides of a large level meet, once all their starts are placed."""
        homes = [self._grid.entrance(getattr(layout, side).starts[0]) for side in _SIDES]
        if NONE in homes or not self._region[homes].all():
            return layout, []
        walks, changes, notes = self._grid.walks_from_midway(homes), dict[str, float](), []
        beyond = (walks[self._region] > _EXPLORING_RANGE).mean()
        if beyond > _MOST_BEYOND and not layout.exploring_range:
            changes["exploring_range"] = _EXPLORING_RANGE
            notes.append(
                f"it is large, so agents explore only within a walk of {_EXPLORING_RANGE:g} from "
                "midway between the sides (its property exploring_range sets another)"
            )
        approach = math.ceil(walks[homes].max() / Movement().top_speed)
        if approach > _LONGEST_APPROACH:
            changes["max_updates"] = min(Rules().max_updates + approach, MAX_UPDATES)
            notes.append(
                f"its sides need {approach:,} updates to meet, "
                f"so max_updates is {changes['max_updates']:,} by default"
            )
        return layout.model_copy(update=changes), notes

    def _move_stray_items(self, items: dict[str, Any]) -> list[str]:
        moved = 0
        for kind, points in items.items():
            items[kind] = [*points]
            for number, point in enumerate(points):
                node = self._grid.entrance(point)
                if (node == NONE or not self._region[node]) and self._vacant.any():
                    distances = np.hypot(*(self._grid.points - point).T)
                    items[kind][number] = self._take(self._best(distances))
                    moved += 1
        return [f"{count(moved, 'item')} out of reach moved to the nearest floor"] if moved else []

    def _choose_homes(self, items: list[list[Point]]) -> None:
        """Put the homes to either side of the middle of the space, or one in line with the other.

        If the level has items, it matters more that each kind is as near to one as to the other.
        """
        openness = 2 * np.minimum(self._grid.room_around_cells(), _OPEN_GROUND)
        side, marked = next(iter(self._homes.items()), ("team", NONE))
        end = self._best(-self._from(int(self._vacant.argmax()))) if marked == NONE else marked
        start = self._from(end)
        other_end = self._best(-start)
        length = start[other_end]
        apart = min(_BETWEEN_SIDES, 0.8 * length)

        if marked == NONE:
            pair = self._around_middle(apart, openness)
            vacant = np.flatnonzero(self._vacant)
            firsts = vacant[:: len(vacant) // _TRIED + 1].tolist()
        else:
            detours = np.abs(start - apart) + np.abs(self._from(other_end) - (length - apart))
            pair, firsts = (marked, self._best(detours - openness)), [marked]
        if items:
            entrances = [[*map(self._grid.entrance, points)] for points in items]
            to_kinds = np.array([np.min([*map(self._from, each)], axis=0) for each in entrances])
            options = []
            for first in firsts:
                costs = 2 * np.abs(to_kinds - to_kinds[:, [first]]).mean(axis=0) - openness
                costs += np.abs(self._from(first) - apart) + to_kinds[:, first].mean() / 4
                second = self._best(costs)
                options.append((round(costs[second] - openness[first], 3), (first, second)))
            _, pair = min(options)
        self._homes = dict(zip((side, "enemy" if side == "team" else "team"), pair, strict=True))

    def _around_middle(self, apart: float, openness: _Distances) -> tuple[int, int]:
        """Find two homes whose path runs through the place that is nearest to all the floor."""
        vacant = np.flatnonzero(self._vacant)
        samples = vacant[np.linspace(0, len(vacant) - 1, _SAMPLES).astype(int)].tolist()
        walks = np.array([*map(self._from, samples)])
        remoteness = walks.mean(axis=0)
        from_middle = self._from(self._best(remoteness))
        costs = np.abs(from_middle - apart / 2) + remoteness / 2 - openness
        options = []
        for first in dict.fromkeys(self._best(costs + toward / 2) for toward in walks[::4]):
            together = costs + 2 * np.abs(self._from(first) - apart)
            second = self._best(together)
            options.append((round(costs[first] + together[second], 3), (first, second)))
        return min(options)[1]

    def _add_starts(
        self, sides: Sequence[str], size: int, from_team: _Distances, from_enemy: _Distances
    ) -> None:
        """Let the sides take turns at the vacant nodes nearest their homes, each in its half."""
        paths = {"team": (from_team, from_enemy), "enemy": (from_enemy, from_team)}
        for number in range(size):
            for side in sides:
                own, other = paths[side]
                if len(self._starts[side]) <= number and (self._vacant & (own < other)).any():
                    node = self._best(np.where(own < other, own, np.inf))
                    self._starts[side].append(self._take(node))

    def _items(self, from_team: _Distances, from_enemy: _Distances) -> dict[str, list[Point]]:
        """Place two of each kind. The second is to the enemy what the first is to the team."""
        apart, items = from_team[self._homes["enemy"]], {}
        ours, theirs = np.nan_to_num([from_team, from_enemy], posinf=0)

        def mismatches(node: int) -> _Distances:
            return np.asarray(np.abs(ours - theirs[node]) + np.abs(theirs - ours[node]))

        for kind, share in _ITEM_SHARES.items():
            if not self._vacant.any():
                break
            costs = np.abs(ours - theirs) + np.abs((ours + theirs) / 2 - share * apart)
            # In a maze, the best place for the first may have no match on the other side.
            order = np.argsort(np.where(self._vacant, costs.round(3), np.inf), kind="stable")
            for node in order[: min(_TRIED, self._vacant.sum())]:
                others = self._vacant & self._is_apart(self._grid.points[node])
                costs[node] += 4 * mismatches(node)[others].min(initial=apart)
            costs[order[_TRIED:]] = np.inf
            place = self._take(first := self._best(costs))
            if self._vacant.any():
                items[kind] = [place, self._take(self._best(mismatches(first)))]
        return items

    def _from(self, node: int) -> _Distances:
        return np.nan_to_num(self._grid.distances_to([node]).ravel(), posinf=0)

    def _best(self, costs: _Distances) -> int:
        """Return the vacant node of least cost. Rounding makes every machine break ties alike."""
        return int(np.where(self._vacant, costs.round(3), np.inf).argmin())

    def _take(self, node: int) -> Point:
        x, y = self._grid.points[node].round(2).tolist()
        self._occupy((x, y))
        return x, y

    def _occupy(self, point: Point) -> None:
        self._vacant &= self._is_apart(point)

    def _is_apart(self, point: Point) -> NDArray[np.bool_]:
        return np.asarray(np.hypot(*(self._grid.points - point).T) >= _APART)
