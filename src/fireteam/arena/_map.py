"""The public `Map`: a layout that can be loaded by name or from a file."""

from collections.abc import Sequence
from typing import Self

from fireteam.arena._layout import Layout
from fireteam.arena._map_files import built_in_names, read_map
from fireteam.storage._files import PathLike


class Map(Layout):
    """A walled rectangle, with its origin at the top left and y pointing down.

    Args:
        **settings: The keys of a TOML map: `width`, `height`, `team` and `enemy`, and optionally
            `items`, `walls`, `node_spacing` and `name`. Tables are dictionaries.

    Raises:
        InputError: A setting is unknown, missing or out of range.

    Example:
        >>> from fireteam.arena import Map
        >>> hall = Map(
        ...     width=400,
        ...     height=200,
        ...     team={"starts": [(50, 100)]},
        ...     enemy={"starts": [(350, 100)]},
        ...     walls={"rectangles": [(180, 60, 40, 80)]},
        ... )
        >>> hall.width, hall.enemy.starts
        (400.0, ((350.0, 100.0),))
    """

    @staticmethod
    def built_in() -> list[str]:
        """List the maps that come with fireteam.

        Returns:
            Their names, which `load` takes.

        Example:
            >>> Map.built_in()
            ['canyon', 'forts', 'open', 'pillars', 'rooms', 'yard']
        """
        return built_in_names()

    @classmethod
    def load(
        cls,
        name_or_path: PathLike,
        folder: PathLike = "",
        *,
        walls: Sequence[str] = (),
        scale: float | None = None,
    ) -> Self:
        """Read a built-in map, or a TOML, Tiled, LDtk or Raven file.

        What is guessed or added for a level is logged as a warning of the logger `fireteam`.

        Args:
            name_or_path: A built-in map's name, or a file. Its ending says what kind it is.
                `world.ldtk#Cave` names one level of an LDtk project.
            folder: The folder that a relative path starts from.
            walls: For Tiled and LDtk, the solid layers, or kinds in them as `"Layer/kind"`. By
                default, whatever the level marks as solid.
            scale: For those too, the arena's pixels to one of the map's. By default it is chosen
                so that agents fit the corridors.

        Returns:
            The map, which no longer depends on the file.

        Raises:
            InputError: The file cannot be read, or it is not clear where its walls are.

        Example:
            >>> rooms = Map.load("rooms")
            >>> rooms.width, len(rooms.walls.lines), rooms.items.railgun
            (820.0, 12, ((50.0, 260.0), (770.0, 260.0)))
        """
        reading = read_map(name_or_path, folder, walls, scale)
        if reading.fault:
            raise reading.fault
        return cls(**dict(reading.layout))
