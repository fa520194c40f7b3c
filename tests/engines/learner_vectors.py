"""Test vectors for the learner, in the form that `team_vectors` describes.

Python plays each history, and every runtime must then make the same choices. The answer to `save`
is the file's JSON, which is compared to nine decimal places.
"""

import itertools
import json
import tempfile
from pathlib import Path
from random import Random

from fireteam.adaptation import BayesLearner, Game, TeamLearner, load_learner

PROMISES = Path(__file__).parent.parent / "promises"
FORMAT_1 = PROMISES / "format_1" / "bayes.json"
POOLED = PROMISES.parent.parent / "examples" / "openarena" / "start.json"
SAVES = itertools.count()
ROUNDS = {"states": ["round"], "events": {"win": 1, "loss": -1}, "scoring": ["win", "loss"]}
SIEGE = {
    "roles": ["ram", "archer", "gu\u00e4rd \U0001f6e1"],
    "states": ["shut", "open", 'in "the" keep'],
    "events": {"breach": 1, "repair": -1, "taken": 1, "burnt": -1},
    "scoring": ["taken", "burnt"],
    "order_delay": 0.5,
    "team_size": 6,
}


def roles(count):
    return [f"role_{number}" for number in range(count)]


def through_file(learner, **options):
    """The text that a learner saves, and the learner that Python makes of it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "learner.json")
        learner.save(path)
        return path.read_text("utf-8"), load_learner(path, **options)


class History:
    """Does each thing to a learner in Python, and notes it as a step."""

    def __init__(self, **options):
        settings = ROUNDS | {"order_delay": 0} | options
        game = Game(**{key: settings.pop(key) for key in [*ROUNDS, "roles", "order_delay"]})
        self.learner, self.random, self.time = BayesLearner(game, **settings), Random(0), 0.0
        self.steps = [{"do": "new_learner", "options": options, "expect": None}]
        self.split()

    def note(self, verb, expect=None, **details):
        self.steps.append({"do": verb, **details, "expect": expect})

    def call(self, verb, **arguments):
        getattr(self.learner, verb)(**arguments)
        self.note(verb, **arguments)
        self.split()

    def refuse(self, verb, error, **details):
        self.note(verb, {"error": error}, **details)

    def split(self, agents=None):
        agents = self.learner.team_size if agents is None else agents
        self.note("split", list(self.learner.split(agents).values()), agents=agents)

    def resize(self, agents):
        self.learner.team_size = agents
        self.note("set_team_size", agents=agents)
        self.split()

    def chance(self, favourite):
        """The game rewards one role, so that there is something to learn."""
        counts = list(self.learner.split().values())
        return 0.1 + 0.85 * counts[favourite % len(counts)] / max(sum(counts), 1)

    def play_rounds(self, count, favourite=1):
        for number in range(count):
            chance = self.chance(favourite)
            result = chance if number % 4 == 0 else float(self.random.random() < chance)
            self.call(
                "end_round", result=result, state=self.random.choice(self.learner.game.states)
            )
        return self.check_beliefs()

    def play_events(self, count):
        game = self.learner.game
        for _ in range(count):
            self.time += self.random.expovariate(0.3)
            is_good = self.random.random() < self.chance(game.states.index(self.learner.state))
            event = self.random.choice(
                [e for e, sign in game.events.items() if (sign > 0) == is_good]
            )
            if self.random.random() < 0.1:
                self.call("give_up", time=self.time)
            else:
                self.call(
                    "tell", event=event, state=self.random.choice(game.states), time=self.time
                )
        return self.check_beliefs()

    def check_beliefs(self):
        for state, split in self.learner.best_splits().items():
            self.note("best_split", list(split.values()), state=state)
        self.note(
            "save", json.loads(through_file(self.learner)[0]), path=f"saved-{next(SAVES)}.json"
        )
        return self.steps


def changing_opponent():
    history = History(roles=roles(4), team_size=5, seed=2**52 + 1)
    history.play_rounds(120)
    return history.play_rounds(80, favourite=2)


def limits_and_sizes():
    limits = {"least": {"role_0": 2, "role_3": 1}, "most": {"role_1": 20, "role_2": 1}}
    first = {"role_0": 1, "role_2": 2.5, "role_4": 1}
    history = History(roles=roles(5), team_size=7, first_split=first, **limits)
    for agents in [3, 32, 33, 100, 10_000, 8]:
        history.play_rounds(12)
        history.resize(agents)
        for fewer in [0, 1, 2, 5, 41]:
            history.split(fewer)
    return history.play_rounds(5)


def new_matches():
    settings = {"memory": 30, "credit": 0.5, "exploration": 3, "variety": 1, "curvature": 0.3}
    history = History(**SIEGE, **settings, sign_weight=2, target_share=0.4, seed=7)
    for agents in [6, 0, 1, 4]:
        history.resize(agents)
        history.play_events(25)
        history.time = -3.0
        history.call("start", state="open", time=history.time)
    return history.check_beliefs()


def saved_and_loaded():
    """A runtime goes on from Python's file, from its own, and under new options."""
    history = History(**SIEGE, least={"ram": 1}, first_split={"ram": 2}, target_share=0.6, seed=3)
    text, _ = through_file(history.learner)
    history.play_events(30)
    # Going back to the start first shows that the next file is really read.
    history.note("load_learner", file=text)
    history.note("load_learner", file="\ufeff" + through_file(history.learner)[0])
    history.play_events(20)
    history.note("load_learner", path=history.steps[-1]["path"])
    history.play_events(20)
    changes = {"seed": 9, "most": {"archer": 1}, "target_share": None, "first_split": None}
    text, history.learner = through_file(history.learner, **changes, least={})
    history.note("load_learner", file=text, options=SIEGE | changes)
    history.split()
    return history.play_events(20)


def stored_earlier(path, **changes):
    """A file of an earlier release opens with what it knew, is saved anew, and goes on."""
    history, text = History(roles=roles(1), team_size=1), path.read_text()
    text = json.dumps(json.loads(text) | changes) if changes else text
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "learner.json").write_text(text)
        history.learner = load_learner(Path(folder, "learner.json"))
    history.time = json.loads(text)["since"]
    history.note("load_learner", file=text)
    history.note("load_learner", path=history.check_beliefs()[-1]["path"])
    history.check_beliefs()
    return history.play_events(30)


def largest_seeds():
    steps = []
    for seed in [2**53 + 1, 2**63 - 1, 2**64 - 1, 2**64]:
        history = History(roles=roles(3), team_size=9, seed=seed)
        history.steps = [
            {"do": "load_learner", "file": through_file(history.learner)[0], "expect": None}
        ]
        # A runtime may save a smaller seed that gives the same draws.
        steps += history.play_rounds(10)[: None if seed < 2**63 else -1]
    return steps


def refusals():
    """Nothing is lost by a call that is refused."""
    history = History(**SIEGE, least={"ram": 2}, most=dict.fromkeys(SIEGE["roles"], 3))
    history.play_events(10)
    history.refuse("tell", "unknown event 'won'", event="won", state="open", time=1e6)
    history.refuse("tell", "unknown state 'ajar'", event="taken", state="ajar", time=1e6)
    history.refuse("tell", "time ran backwards", event="taken", state="open", time=0)
    history.refuse("give_up", "time ran backwards", time=0)
    history.refuse("start", "unknown state 'ajar'", state="ajar", time=0)
    history.refuse("end_round", "result: should be from 0", result=1.5, state="open")
    history.refuse("best_split", "unknown state 'ajar'", state="ajar")
    history.refuse("set_team_size", "least: the roles need 2, and the team has 1", agents=1)
    history.refuse("set_team_size", "most: the roles have room for 9, not 10", agents=10)
    history.refuse("split", "should be a whole number from 0 to 10,000", agents=-1)
    history.refuse("save", "no/folder.json: ", path="no/folder.json")
    for change, error in [
        ({"roles": roles(13)}, "roles: there should be from 1 to 12, not 13"),
        ({"states": ["a", "b", "a"]}, "states: 'a' is there twice"),
        ({"scoring": ["goal"]}, "unknown event 'goal'"),
        ({"order_delay": -1}, "order_delay: should be 0 or more"),
        ({"credit": 1}, "credit: should be from 0 to 0"),
        ({"target_share": 50}, "target_share: should be from 0 to 1"),
        ({"least": {"ram": 3}, "most": {"ram": 2}}, "least: 'ram' needs 3, but its most is 2"),
        ({"least": {"ram": 4, "archer": 4}}, "least: the roles need 8, and the team has 6"),
        ({"first_split": {"ram": 0}}, "first_split: "),
        ({"first_split": {"ram": -1, "archer": 3}}, "first_split: "),
    ]:
        history.refuse("new_learner", error, options=SIEGE | change)
    return history.play_events(10)


def damaged_copies(value):
    """Copies in which one part is missing, of the wrong kind or too short."""
    if isinstance(value, dict):
        for key, item in value.items():
            for damaged in ["?", *damaged_copies(item)]:
                yield value | {key: damaged}
    elif isinstance(value, list):
        yield from ([damaged, *value[1:]] for damaged in [None, *damaged_copies(value[0])])


def damaged_files():
    history = History(**SIEGE | {"roles": roles(2), "states": ["shut", "open"]}, target_share=0.5)
    history.play_events(12)
    text = through_file(history.learner)[0]
    file, options = json.loads(text), history.steps[0]["options"]

    def refuse(content, error, **details):
        history.refuse("load_learner", error, file=json.dumps(content), **details)

    for damaged in damaged_copies(file):
        refuse(damaged, "learner")
    learned, first = file["learned"], file["learned"]["regressions"][0]
    negative = [[-value for value in row] for row in first["covariance"]]
    for change in [
        {"regressions": [first]},
        {"regressions": [first, first | {"covariance": negative}]},
        {"regressions": [first, first | {"results": first["results"][1:]}]},
        {"waiting": learned["waiting"] * 3},
        {"waiting": [learned["waiting"][0] | {"state": 2}]},
        {"values": [0.5, 7]},
    ]:
        refuse(file | {"learned": learned | change}, "it is damaged")
    for content in [[], {}, file | {"shares": [0.2, 0.2]}, file | {"team_size": 1e30}]:
        refuse(content, "this is not a saved learner")
    refuse(file | {"format": 3}, "this is format 3")
    old = json.loads(FORMAT_1.read_text())
    for key in ["chain", "products", "credits", "stalls", "owed"]:
        for damaged in ["?", *damaged_copies(old["learned"][key])]:
            refuse(old | {"learned": old["learned"] | {key: damaged}}, "it is damaged")
    unsound = [[[-1e3] * 7] * 7] * 2
    refuse(old | {"learned": old["learned"] | {"products": unsound}}, "it is damaged")
    refuse(json.loads(through_file(TeamLearner(history.learner.game, 3))[0]), "a 'team' learner")
    refuse(file, "saved with other roles", options=options | {"roles": roles(2)[::-1]})
    refuse(file, "saved with other states", options=options | {"states": ["shut"]})
    refuse(file, "memory: should be from 2", options=options | {"memory": 0})
    history.refuse("load_learner", "damaged or cut off", file=text[: len(text) // 2])
    history.refuse("load_learner", "missing.json: ", path="missing.json")
    return history.play_events(5)


def cases():
    return {
        "one role": History(roles=roles(1), team_size=3).play_rounds(5),
        "plain rounds": History(roles=roles(3), team_size=6, seed=1).play_rounds(150),
        "the largest team": History(roles=roles(12), team_size=32, states=["a", "b"]).play_rounds(
            60
        ),
        "a changing opponent": changing_opponent(),
        "a low target": History(roles=roles(3), team_size=4, target_share=0.2).play_rounds(150),
        "events and states": History(**SIEGE).play_events(300),
        "events that all score": History(roles=roles(2), team_size=3).play_events(40),
        "orders that work at once": History(**SIEGE | {"order_delay": 0}).play_events(100),
        "slow orders, and events that all score": History(
            roles=roles(2), team_size=3, order_delay=2
        ).play_events(60),
        "format 1": stored_earlier(FORMAT_1),
        "format 1, with a large team": stored_earlier(FORMAT_1, team_size=500),
        "format 2": stored_earlier(PROMISES / "format_2" / "bayes.json"),
        "a pooled start": stored_earlier(POOLED),
        "limits and sizes": limits_and_sizes(),
        "new matches": new_matches(),
        "saved and loaded": saved_and_loaded(),
        "the largest seeds": largest_seeds(),
        "refused calls": refusals(),
        "damaged learners": damaged_files(),
    }
