"""Tiled's XML, rewritten in the shape of its JSON so that one set of classes reads both."""

from typing import Any
from xml.etree.ElementTree import Element, fromstring

_LAYERS = {"layer": "tilelayer"} | {tag: tag for tag in ("objectgroup", "imagelayer", "group")}
# Each of these children is an entry in a list of its parent.
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "chunk": "chunks"}
_LISTS |= {"wangset": "wangsets", "wangcolor": "colors"}


def parse_tmx(text: str) -> dict[str, Any]:
    root = fromstring(text)
    if root.tag == "template":
        return {child.tag: _table(child) for child in root}
    return _table(root) | {"type": root.tag}


def _table(element: Element) -> dict[str, Any]:
    table: dict[str, Any] = dict(element.attrib)
    for child in element:
        match child.tag:
            case "objectgroup" if element.tag == "tile":
                table["objectgroup"] = _table(child)
            case "wangtile":
                numbers = child.get("wangid", "")
                tile = child.attrib | {"wangid": numbers.split(",") if "," in numbers else numbers}
                table.setdefault("wangtiles", []).append(tile)
            case tag if tag in _LAYERS:
                table.setdefault("layers", []).append(_table(child) | {"type": _LAYERS[tag]})
            case tag if tag in _LISTS:
                table.setdefault(_LISTS[tag], []).append(_table(child))
            case _:
                table |= _attributes(child)
    return table


def _attributes(child: Element) -> dict[str, Any]:
    """Return what JSON has in the parent in place of this child."""
    match child.tag:
        case "properties":
            return {"properties": [each.attrib | {"value": _value(each)} for each in child]}
        case "wangsets":
            return _table(child)
        case "data":
            encoding, chunks = child.get("encoding"), child.findall("chunk")
            return {
                "compression": child.get("compression", ""),
                "chunks": [chunk.attrib | {"data": _data(chunk, encoding)} for chunk in chunks],
                "data": [] if chunks else _data(child, encoding),
            }
        case "polygon" | "polyline":
            pairs = (pair.split(",") for pair in child.get("points", "").split())
            return {child.tag: [{"x": x, "y": y} for x, y in pairs]}
        case "ellipse" | "capsule" | "point" | "text":
            return {child.tag: True}
        case "image":
            return {f"image{side}": child.get(side, 0) for side in ("width", "height")}
        case "tileoffset":
            return {"tileoffset": child.attrib}
    return {}


def _value(element: Element) -> object:
    if element.get("type") == "class":
        return {each.attrib["name"]: _value(each) for each in element.findall("properties/*")}
    return None if element.get("type") == "list" else element.get("value", element.text or "")


def _data(element: Element, encoding: str | None) -> str | list[int]:
    text = (element.text or "").strip()
    if encoding == "base64":
        return text
    if encoding == "csv":
        return [int(number) for number in text.replace(",", " ").split()]
    return [int(tile.get("gid", 0)) for tile in element]
