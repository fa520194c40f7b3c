"""A name that no file could have is refused as any other bad input is, wherever a path is taken."""

import pytest

import fireteam
from fireteam import FlagScenario, InputError, MatchScenario, Scenario
from fireteam.adaptation import load_learner
from fireteam.arena import LANGUAGE
from fireteam.bridge import ExternalGame
from fireteam.trees import Team

TEAM = Team.parse("def every_agent(): return explore", LANGUAGE)
CALLS = {
    "opponent": lambda name: Scenario(opponent=name),
    "flag opponent": lambda name: FlagScenario(opponent=name),
    "map": lambda name: Scenario(map=name),
    "Tiled map": lambda name: Scenario(map=f"{name}.tmx"),
    "start": lambda name: Scenario(search={"start": name}),
    "commander": lambda name: fireteam.adapt(MatchScenario(learner=f"rush-then-{name}.toml")),
    "scenario": Scenario.load,
    "study": fireteam.Study.load,
    "game": ExternalGame.load,
    "team": fireteam.load_team,
    "learner": load_learner,
    "save": TEAM.save,
    "compare": lambda name: fireteam.compare([name, TEAM]),
    "report": fireteam.report,
    "out of evolve": lambda name: fireteam.evolve(Scenario(), out=name),
    "out of adapt": lambda name: fireteam.adapt(out=name),
    "resume": lambda name: fireteam.evolve(out=name, resume=True),
}
NAMES = {
    "long": "x" * 300,
    "long, in a missing folder": "missing/" + "x" * 300,
    "deep": "a/" * 3000 + "b",
    "null": "a\0b",
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("name", NAMES)
def test_it_is_refused_in_a_short_message(call, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"too long to name a file|no path can have") as refusal:
        CALLS[call](NAMES[name])
    assert len(str(refusal.value)) < 200
    assert not any(tmp_path.iterdir())
