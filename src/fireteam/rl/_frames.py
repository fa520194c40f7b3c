"""Drawing a game as an image, from above."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from fireteam.arena._codes import ENEMY, ITEM_LABELS, TEAM
from fireteam.arena._outside import Snapshot
from fireteam.arena._rules import members
from fireteam.battles._scenario import Scenario

_LONGEST_SIDE = 1000
_FLOOR, _WALL, _INK, _ITEM = "#ffffff", "#8a94a3", "#1c2430", "#009e73"
_TEAM, _ENEMY = "#0072b2", "#e69f00"


class Painter:
    """The painter of the frames of one scenario. It shrinks a large map."""

    def __init__(self, scenario: Scenario) -> None:
        layout = scenario.map
        self._scenario = scenario
        self._members = [*members(scenario, TEAM), *members(scenario, ENEMY)]
        self._zoom = min(1, _LONGEST_SIDE / max(layout.width, layout.height))
        width, height = (max(round(side * self._zoom), 1) for side in (layout.width, layout.height))
        self._scenery = Image.new("RGB", (width, height), _FLOOR)
        pen = ImageDraw.Draw(self._scenery)
        for corners in layout.walls.solids():
            pen.polygon([self._pixel(complex(*corner)) for corner in corners], _WALL)
        for points in layout.walls.lines:
            pen.line([self._pixel(complex(*point)) for point in points], _WALL, 3)

    def frame(self, snapshot: Snapshot) -> NDArray[np.uint8]:
        image, scenario = self._scenery.copy(), self._scenario
        pen = ImageDraw.Draw(image)
        for (kind, at), there in zip(
            scenario.map.items.listed(), snapshot.items_there, strict=True
        ):
            if there:
                pen.text(self._pixel(complex(*at)), ITEM_LABELS[kind], _ITEM, anchor="mm")
        for place in snapshot.projectiles:
            pen.circle(self._pixel(place), 2, _INK)
        radius = max(scenario.movement.radius * self._zoom, 3)
        for number in np.flatnonzero(snapshot.health):
            colour = _TEAM if number < scenario.team.size else _ENEMY
            x, y = self._pixel(snapshot.positions[number])
            ahead = 2 * radius * complex(snapshot.facings[number])
            pen.line([x, y, x + ahead.real, y + ahead.imag], _INK)
            pen.circle((x, y), radius, colour)
            # A bar above the agent shows its share of full health.
            left, top = x - radius, y - radius - 4
            length = 2 * radius * float(snapshot.health[number]) / self._members[number].health
            pen.line([left, top, left + length, top], colour, 2)
        return np.array(image)

    def _pixel(self, point: complex) -> tuple[float, float]:
        return float(point.real) * self._zoom, float(point.imag) * self._zoom
