"""A search with a state of its own, and a last stage, go through the same loop and folder."""

import json
from dataclasses import replace

import pytest

from fireteam import InputError
from fireteam.own_game._evaluator import open_evaluator
from fireteam.runs._finished import Conclusion
from fireteam.runs._game import CodeGame
from fireteam.runs._loop import RunLoop
from fireteam.runs._progress import Observer
from fireteam.runs._scenario import CodeScenario
from fireteam.search._trials import Trial, answered
from fireteam.search.race._race import RaceSearch
from fireteam.storage._folder import RUN, Folder
from tests.folders import contents
from tests.own_game.guard import LANGUAGE, play


class Remembering(RaceSearch):
    kind = "remember"

    def _step(self, random, number, previous):
        inner = yield from super()._step(random, number, previous and previous.inner[0])
        leaders = (*(previous.groups["leaders"] if previous else ()), inner.best)
        return replace(inner, inner=(inner,), groups={"leaders": leaders}, notes={"n": [number]})

    def finish(self, generation):
        winner = yield from super().finish(generation)
        return winner._replace(generation=replace(generation, notes={"n": "finished"}))


def last_stage(search, finished, generation):
    leaders = generation.groups["leaders"]
    batch = yield [Trial(team, range(3)) for team in leaders]
    files = {f"of/{len(leaders)}-{n}.team": str(team) for n, team in enumerate(leaders)}
    return Conclusion({"trials": len(batch), **generation.notes}, files)


def remember(out, generations, make=Remembering):
    out.mkdir(exist_ok=True)
    search = {"generations": generations, "race": {"population": 12}}
    game = CodeScenario.of(LANGUAGE, 1, CodeGame, search=search, validation_games=5)._game()
    work = RunLoop(game, Folder(out, RUN), True, Observer(), make, last_stage).work()
    with open_evaluator(play, 1, 1) as evaluator:
        return answered(work, evaluator.play)


def test_a_resumed_run_keeps_the_state_and_replaces_the_last_stages_files(tmp_path):
    remember(tmp_path / "whole", 3)
    for generations in (2, 3, 3):
        remember(tmp_path / "parts", generations)
    files = contents(tmp_path / "parts")
    assert files == contents(tmp_path / "whole")
    assert json.loads(files["result.json"]).items() >= {"trials": 3, "n": "finished"}.items()
    assert sum(name.startswith("of/") for name in files) == 3


def test_an_edited_file_is_never_overwritten(tmp_path):
    remember(tmp_path, 1)
    (tmp_path / "of/1-0.team").write_text("mine")
    before = contents(tmp_path)
    remember(tmp_path, 1)
    with pytest.raises(InputError, match=r"1-0.team: this has been edited"):
        remember(tmp_path, 2)
    assert contents(tmp_path) == before


def test_only_its_own_command_resumes_a_run(tmp_path):
    remember(tmp_path, 1)
    with pytest.raises(InputError, match="only 'fireteam remember' can go on"):
        remember(tmp_path, 2, RaceSearch)


@pytest.mark.parametrize("name", ["../notes", "/notes", "C:notes", "..\\\\notes"])
def test_a_checkpoint_cannot_name_a_file_outside_its_folder(tmp_path, name):
    remember(tmp_path, 1)
    path = tmp_path / "checkpoint.json"
    path.write_text(path.read_text().replace("of/1-0.team", name))
    with pytest.raises(InputError, match="damaged"):
        remember(tmp_path, 2)
