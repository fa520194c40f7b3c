"""One set of vectors holds every runtime to what Python does.

A driver in each language reads `steps.json`, and prints a line of JSON for each step.
"""

import json
import shutil
from functools import partial
from pathlib import Path

import pytest

from fireteam import export
from fireteam.adaptation import PlaybookLearner, load_learner
from fireteam.engines import _projects
from tests.engines import learner_vectors, playbook_vectors, team_vectors
from tests.engines.programs import MINGW, STRICT, require, run, windows, write_runtime

DRIVERS = Path(__file__).parent / "drivers"
CSHARP_STARTER = Path(_projects.__file__).parent / "csharp" / "starter"
CHECKS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
FAST_MATH = ["-O2", "-ffast-math", "-march=native"]
EMBEDDING = {
    "c": ("c", "embedded.h"),
    "csharp": ("csharp", "Embedded.cs"),
    "godot": ("gdscript", "embedded.gd"),
}


@pytest.fixture(scope="module")
def cases():
    return team_vectors.cases() | learner_vectors.cases() | playbook_vectors.cases()


def run_driver(engine, folder, flags):
    write_runtime(language := "c" if engine == "windows" else engine, folder)
    shutil.copytree(DRIVERS, folder, dirs_exist_ok=True)
    target, file = EMBEDDING[language]
    (folder / file).write_text(export(playbook_vectors.EMBEDDED, target, name="embedded"))
    if engine == "c":
        run("gcc", "-std=c99", *STRICT, *flags, "driver.c", "-o", "driver", "-lm", cwd=folder)
        return run("./driver", cwd=folder)
    if engine == "windows":
        run(MINGW, "-std=c99", *STRICT, *flags, "driver.c", "-o", "driver", cwd=folder)
        return windows("driver.exe", cwd=folder)
    if engine == "csharp":
        shutil.copy(CSHARP_STARTER / "nuget.config", folder)
        run("dotnet", "build", "--disable-build-servers", "--output", "out", cwd=folder)
        return run("dotnet", "out/Driver.dll", cwd=folder)
    (folder / "project.godot").touch()
    done = run("godot", "--headless", "--script", "driver.gd", cwd=folder)
    assert "SCRIPT ERROR" not in done.stderr
    return done


def answers_of(engine, cases, folder, flags):
    """For each case, what the runtime answered to each step."""
    steps = [dict(step) for case in cases.values() for step in case]
    for number, step in enumerate(steps):
        del step["expect"]
        if "file" in step:
            step["path"] = f"{number}.json"
            (folder / step["path"]).write_bytes(step.pop("file").encode())
    (folder / "steps.json").write_text(json.dumps(steps))
    lines = run_driver(engine, folder, flags).stdout.split("\n")
    answers = [json.loads(line[2:]) for line in lines if line.startswith("= ")]
    answers = map(partial(with_saved_file, folder), steps, answers)
    return {name: [next(answers) for _ in case] for name, case in cases.items()}


def with_saved_file(folder, step, answer):
    """The answer to `save` is what the runtime wrote, which Python must be able to open."""
    if step["do"] not in ("save", "save_playbook") or answer is not None:
        return answer
    saved = json.loads((folder / step["path"]).read_bytes())
    if step["do"] == "save":
        load_learner(folder / step["path"])
        assert isinstance(saved["seed"], int)  # The other runtimes read it digit by digit.
    else:
        PlaybookLearner(playbook_vectors.EMBEDDED).restore(folder / step["path"])
    return saved


def is_close(found, expected):
    if isinstance(expected, dict):
        return found.keys() == expected.keys() and all(
            is_close(found[k], expected[k]) for k in found
        )
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(is_close, found, expected))
    return abs(found - expected) < 1e-9 if isinstance(expected, float) else found == expected


def agrees(answer, expected):
    if isinstance(expected, dict) and "error" in expected:
        return isinstance(answer, dict) and expected["error"] in answer.get("error", "")
    return is_close(answer, expected) if isinstance(expected, dict) else answer == expected


def differs_only_by_pow(answer, step):
    """MinGW's `pow` rounds otherwise than Python's, which shows in an action's last digits."""
    near = partial(pytest.approx, rel=1e-14, abs=0)
    return step["do"] == "decide" and answer == [
        near(word) if isinstance(word, float) else word for word in step["expect"]
    ]


# One test runs all the cases, so that parallel workers do not each build the driver.
@pytest.mark.parametrize(
    ("engine", "flags"),
    [
        pytest.param("c", CHECKS, id="c"),
        pytest.param("c", FAST_MATH, id="c-fast-math"),
        pytest.param("windows", [], id="c-windows", marks=pytest.mark.slow),
        pytest.param("csharp", [], id="csharp", marks=pytest.mark.slow),
        pytest.param("godot", [], id="godot"),
    ],
)
def test_a_runtime_answers_as_python_does(engine, flags, cases, tmp_path):
    require(engine)
    answers = answers_of(engine, cases, tmp_path, flags)
    wrong = {}
    for name, steps in cases.items():
        for number, (step, answer) in enumerate(zip(steps, answers[name], strict=True)):
            if not agrees(answer, step["expect"]) and not (
                engine == "windows" and differs_only_by_pow(answer, step)
            ):
                wrong.setdefault(name, f"step {number}: {answer!s:.300} for {step!s:.600}")
    assert not wrong, "\n".join(f"{name}, {fault}" for name, fault in wrong.items())


def test_the_random_teams_use_every_node_and_action(cases):
    file, *asked = cases["random teams"][1:]
    used = {word for tree in json.loads(file["file"])["trees"] for word in tree}
    assert used >= {name for name in team_vectors.LANGUAGE.by_name if name[0].isalpha()}
    assert {step["expect"][0] for step in asked} == {"wait", "go", "back_off", "throw"}


def test_the_header_is_also_cpp_and_may_be_included_twice(tmp_path):
    require("c++")
    (tmp_path / "fireteam.h").write_text(_projects.runtime_files("c")["fireteam.h"])
    (tmp_path / "main.cpp").write_text('#include "fireteam.h"\n' * 2)
    run(
        "g++", "-std=c++11", *STRICT, "-DFIRETEAM_BRIDGE", "-fsyntax-only", "main.cpp", cwd=tmp_path
    )
