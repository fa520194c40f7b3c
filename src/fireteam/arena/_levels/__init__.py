"""Levels from the editors Tiled and LDtk, after their references for TMX and JSON.

`files` reads either into the `document`, which has Tiled's shape. `shapes` puts things where the
editor draws them, `solidity` reads what their names and properties say, `contents` decides from
that what is a wall, a start or an item, and `reader` makes the arena's map of it.
"""
