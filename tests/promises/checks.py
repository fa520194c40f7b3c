"""Checks that the tests of every stored format share. They run in a copy of its folder."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from fireteam import InputError
from fireteam.adaptation import load_learner
from fireteam.runs._grid import dotted
from tests.adaptation.toy import Player
from tests.folders import contents


def read_json(name):
    return json.loads(Path(name).read_text())


def rows(name):
    return Path(name).read_text().splitlines()


def has_gone_on(stored, name):
    before, after = rows(stored / name / "history.csv"), rows(f"{name}/history.csv")
    assert after[: len(before)] == before != after
    now, then = (dotted(read_json(root / name / "result.json")) for root in (Path(), stored))
    assert now.keys() >= then.keys()


def part_of(read, written):
    """What was read, without the keys that were not written."""
    if isinstance(written, dict):
        return {key: part_of(read[key], value) for key, value in written.items()}
    if isinstance(written, list):
        return [part_of(*pair) for pair in zip(read, written, strict=True)]
    return read


def settings_are_read_as_written(kind, name):
    written = tomllib.loads(Path(name).read_text())
    del written["format"]
    assert part_of(json.loads(json.dumps(kind.load(name).model_dump())), written) == written


def learner_goes_on(name, splits):
    learner = load_learner(name)
    assert learner.best_splits() == splits
    learner.save("again.json")
    again = load_learner("again.json")
    assert (again.best_splits(), again._stored()) == (splits, learner._stored())
    # Only the sums that bayes kept in format 1 are converted.
    if "chain" not in read_json(name)["learned"]:
        assert read_json("again.json")["learned"] == read_json(name)["learned"]
    learner.start()
    Player(learner).play(100, needs=dict.fromkeys(learner.game.states, "rest"))
    assert learner.best_splits() != splits


def newer_format_is_refused(name, read):
    path = Path(name)
    path.write_text(
        re.sub(r'(format = |"format": ?|team )\d', r"\g<1>9", path.read_text(), count=1)
    )
    before = contents(Path())
    with pytest.raises(InputError, match=f"{name}.*format 9.*upgrade fireteam"):
        read(name)
    assert contents(Path()) == before
