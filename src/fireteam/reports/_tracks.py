"""Values that change over a replay, packed for `scripts/tracks.js` to read."""

import base64
import gzip
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Data = dict[str, Any]


def track(
    values: ArrayLike,
    *,
    scale: int = 1,
    labels: Sequence[object] | None = None,
    frames: Sequence[int] | None = None,
) -> Data:
    """Pack a value for each frame: a number, kept to 1 / `scale`, or an index into `labels`.

    If `frames` are given, each value lasts from its frame until the next. Only the changes are
    stored, each as its distance from the last, which compresses well.
    """
    whole = np.rint(np.asarray(values, float) * scale).astype(np.int64)
    changes = np.flatnonzero(np.diff(whole, prepend=whole[:1] - 1))
    return {
        "gaps": np.diff(
            changes if frames is None else np.take(frames, changes), prepend=0
        ).tolist(),
        "steps": np.diff(whole[changes], prepend=0).tolist(),
        "scale": scale,
        "labels": labels,
    }


def text_track(texts: Sequence[str], frames: Sequence[int]) -> Data:
    """Pack a text for each of these frames. Each distinct text is stored once."""
    labels = {text: index for index, text in enumerate(dict.fromkeys(texts))}
    return track([labels[text] for text in texts], labels=list(labels), frames=frames)


def point_tracks(points: NDArray[Any], scale: int = 10) -> Data:
    return {"x": track(points.real, scale=scale), "y": track(points.imag, scale=scale)}


def pack(data: Data) -> str:
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
