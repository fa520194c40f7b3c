"""Small Tiled levels, as JSON and as TMX. In a picture, each digit is a tile's global ID."""

import json

import numpy as np

ROOMS = """
    11111111111111111111
    1.......1..........1
    1.......1..........1
    1..11..............1
    1..11...1.....1....1
    1.......1.....1....1
    111.11111.....1....1
    1.......1..........1
    1..................1
    11111111111111111111
"""
# A wall of 4 by 2 tiles, whose top left corner is at (448, 192).
BLOCK = np.pad(np.ones((2, 4), int), ((6, 7), (14, 2)))
STARTS = [
    {"type": kind, "x": x, "y": y, "point": True}
    for kind, y in [("team_start", 440), ("enemy_start", 40)]
    for x in range(240, 401, 40)
]
HEALTH = {"type": "health", "x": 160, "y": 240, "point": True}


def cells(picture):
    return np.array([[*map(int, row.replace(".", "0"))] for row in picture.split()])


def tile_layer(name, ids, **more):
    ids = cells(ids) if isinstance(ids, str) else ids
    shape = {"height": len(ids), "width": len(ids[0])}
    return {"type": "tilelayer", "name": name, "data": ids.ravel().tolist(), **shape, **more}


def object_layer(name, *objects, **more):
    return {"type": "objectgroup", "name": name, "objects": objects, **more}


def box(x, y, width, height, **more):
    return {"x": x, "y": y, "width": width, "height": height, **more}


def level(*layers, tile=32, tiles=(), **more):
    """The size is that of the first layer, or else 20 by 15."""
    size = {"width": layers[0].get("width", 20), "height": layers[0].get("height", 15)}
    tilesets = [{"firstgid": 1, "tilewidth": tile, "tileheight": tile, "tiles": tiles}]
    grid = {"tilewidth": tile, "tileheight": tile}
    return json.dumps({**size, **grid, "tilesets": tilesets, "layers": layers, **more})


def tmx(inside):
    """A map of 20 by 15 tiles with both sides' starts, and no optional attribute."""
    starts = "".join('<object type="{type}" x="{x}" y="{y}"/>'.format(**each) for each in STARTS)
    head = '<map width="20" height="15" tilewidth="32" tileheight="32">'
    return f"{head}{inside}<objectgroup>{starts}</objectgroup></map>"


def maze(rooms, seed=0):
    """A perfect maze with corridors of one tile."""
    random, walls = np.random.default_rng(seed), np.ones((2 * rooms + 1,) * 2, int)
    path, walls[1, 1] = [(1, 1)], 0
    while path:
        y, x = path[-1]
        around = [(y + down, x + across) for down, across in [(0, 2), (2, 0), (0, -2), (-2, 0)]]
        fresh = [at for at in around if min(at) > 0 and max(at) < len(walls) and walls[at]]
        if fresh:
            path.append(fresh[random.integers(len(fresh))])
            walls[path[-1]] = walls[(y + path[-1][0]) // 2, (x + path[-1][1]) // 2] = 0
        else:
            path.pop()
    return walls


def int_grid(name, values, names=("wall",), grid=32):
    """An IntGrid layer of LDtk, with its definition under the key `definition`."""
    listed = [{"value": at, "identifier": each} for at, each in enumerate(names, 1)]
    layer = ldtk_layer(name, "IntGrid", grid, intGridCsv=values.ravel().tolist())
    return layer | {"definition": {"intGridValues": listed[::-1]}}


def ldtk_layer(name, kind, grid=32, **more):
    size = {"__cWid": 640 // grid, "__cHei": 480 // grid, "__gridSize": grid}
    return {"__identifier": name, "__type": kind, "layerDefUid": sum(name.encode()), **size, **more}


def ldtk_level(name, *layers):
    return {"identifier": name, "pxWid": 640, "pxHei": 480, "layerInstances": layers}


def ldtk_project(*levels, tilesets=(), **more):
    layers = [layer for each in levels for layer in each["layerInstances"]]
    defined = {it["layerDefUid"]: it.get("definition", {}) for it in layers}
    defs = {"layers": [{"uid": uid, **it} for uid, it in defined.items()], "tilesets": tilesets}
    return json.dumps({"jsonVersion": "1.5.3", "defs": defs, "levels": levels, **more})
