"""A small game that speaks the protocol with only the standard library, and can be made to fail.

A guard should fight when armed and healthy, and else hide. Each argument names a habit, and
`name=N` gives it a number. `plays.log` and `pids.log` record what happened, in the working folder.
"""

import faulthandler
import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

HELLO = {
    "type": "hello",
    "protocol": 1,
    "actions": ["hide", "fight"],
    "conditions": ["armed"],
    "numbers": ["health"],
}
OPERATORS = {"and": min, "or": max, "greater": float.__gt__, "smaller": float.__lt__}
ROUNDS = 8


def decide(words, sensors):
    """The action that a tree in prefix order takes, and its place among the tree's actions."""
    actions = []

    def value():
        word = next(words)
        if word == "if":
            test, then, otherwise = value(), value(), value()
            return then if test else otherwise
        if word in HELLO["actions"]:
            actions.append(word)
            return word, len(actions) - 1
        if word == "not":
            return float(not value())
        if word in OPERATORS:
            return float(OPERATORS[word](value(), value()))
        return float(sensors.get(word, word))

    return value()


def play_trees(trees, seed, trace=None):
    chance, right = random.Random(seed), 0
    branches = [[0] * sum(word in HELLO["actions"] for word in tree) for tree in trees]
    for turn in range(ROUNDS):
        sensors = {"armed": chance.random() < 0.5, "health": chance.uniform(0, 40)}
        action, place = decide(iter(trees[turn % len(trees)]), sensors)
        branches[turn % len(trees)][place] += 1
        if trace is not None:
            trace.append({"agent": turn % len(trees) + 1, "branch": place, "readings": sensors})
        right += (action == "fight") == (sensors["armed"] and sensors["health"] > 10)
    return {"score": right / ROUNDS, "measures": {"perfect": right == ROUNDS}, "branches": branches}


def play(team, seed):
    return play_trees(team.to_dict()["trees"], seed)["score"]


def answer(asked):
    """With the habit `features`, the guard traces, and its opponent's score is taken off."""
    ours, theirs = [], []
    result = play_trees(asked["team"]["trees"], asked["seed"], ours)
    if "opponent" in asked:
        result["score"] -= play_trees(asked["opponent"]["trees"], asked["seed"] + 1, theirs)[
            "score"
        ]
    trace = ours + [decision | {"opponent": True} for decision in theirs]
    return result | {"trace": trace[: asked.get("trace", 0)]}


def say(message):
    print(f"@fireteam {json.dumps(message)}", flush=True)


def log(name, text):
    with Path(name).open("a") as file:
        file.write(f"{text}\n")


def misbehave(habits, seed):
    """A fault comes at the given seed, or at every seed for -1, until a file `mended` exists."""
    if Path("mended").exists() or habits.get("seed") not in (str(seed), "-1"):
        return
    if "once" in habits:
        Path("mended").touch()
    print("the bridge is on fire", end="", flush=True)
    if "crash" in habits:
        os.kill(os.getpid(), signal.SIGKILL)
    if "segfault" in habits:
        faulthandler._read_null()
    if "hang" in habits:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        log("hung.log", seed)
        time.sleep(300)
    if "say" in habits:
        print(f"@fireteam {habits['say']}", flush=True)


def main(habits):
    log("pids.log", os.getpid())
    if "children" in habits:
        sleeper = [sys.executable, "-S", "-c", "import time; time.sleep(300)"]
        for own_session in (False, True):
            log("pids.log", subprocess.Popen(sleeper, start_new_session=own_session).pid)
    features = {"features": ["trace", "opponent"]} if "features" in habits else {}
    say(HELLO | features | json.loads(habits.get("hello", "{}")))
    hoard = []
    for games, line in enumerate(sys.stdin):
        asked = json.loads(line)
        log("plays.log", f"{asked['seed']} {asked['watch']}")
        misbehave(habits, asked["seed"])
        result = answer(asked) if features else play_trees(asked["team"]["trees"], asked["seed"])
        time.sleep(float(habits.get("sleep", 0)))
        if "chatter" in habits:
            print("x" * 100_000, file=sys.stderr)
            sys.stdout.buffer.write(b'\xff\0 @fireteam folks\n{"type": "result"}\nno newline @')
        if games >= int(habits.get("leaks_from", sys.maxsize)):
            result["score"] += 1
        if "odd" in habits and len(Path("plays.log").read_text().splitlines()) == int(
            habits["odd"]
        ):
            result["score"] += 1
        if "slows" in habits and games >= 16:
            time.sleep(0.2)
        if "grows" in habits:
            hoard.append(b"x" * int(habits["grows"]))
        if "unseeded" in habits:
            result["score"] += random.random() / 100
        say({"type": "result", "id": asked["id"], **result})


if __name__ == "__main__":
    main(dict(argument.partition("=")[::2] for argument in sys.argv[1:]))
