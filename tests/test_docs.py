"""The examples in the README and the docs work."""

import doctest
import re
import runpy
import shutil
from pathlib import Path

import pytest

from fireteam import MatchScenario, OpenArenaScenario, Scenario, Study, adapt, evaluate, export
from fireteam.adaptation import Playbook
from fireteam.arena import LANGUAGE
from fireteam.arena._teams import parse_team
from fireteam.bridge import ExternalGame
from fireteam.trees import Team
from tests.exports import runtimes
from tests.teams import SQUAD

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# A tutorial's examples build on each other, so tests/test_tutorials.py follows them in order.
STANDALONE = [page for page in PAGES if page.parent.name != "tutorials"]


def examples(language):
    return [
        pytest.param(text, id=page.name)
        for page in STANDALONE
        for text in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    ]


def examples_with_output(language):
    """Each example, and the `text` block that shows its output, at most one paragraph later."""
    pattern = rf"```{language}\n(.*?)```\n(?:\n(?:[^`#\n][^\n]*\n)+)?(?:\n```text\n(.*?)```)?"
    return [
        pytest.param(text, shown, id=page.name)
        for page in STANDALONE
        for text, shown in re.findall(pattern, page.read_text("utf-8"), re.DOTALL)
    ]


def is_shown_by(output, shown):
    """On a page, `...` stands for any text, such as a figure that depends on the search."""
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    has_words = re.search(r"\w", shown)
    return bool(has_words and doctest.OutputChecker().check_output(shown, output, flags))


def test_other_output_is_noticed():
    assert is_shown_by("wins 83% of 1000\n", "wins ...% of 1000\n")
    assert not is_shown_by("wins 83% of 200\n", "wins ...% of 1000\n")
    assert not is_shown_by("anything\n", "...\n")


@pytest.mark.parametrize(("text", "shown"), examples_with_output("python"))
def test_python_examples_print_what_their_page_shows(
    text, shown, tmp_path, monkeypatch, capsys, blank_figures
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    exec(text, {})
    output = capsys.readouterr().out
    assert is_shown_by(output, shown), f"the page should show, in a text block:\n{output}"


@pytest.mark.parametrize("text", examples("c"))
def test_c_examples_run(text, tmp_path):
    (tmp_path / "squad.h").write_text(export(SQUAD, "c", name="squad"))
    (tmp_path / "main.c").write_text(text)
    runtimes.run("gcc", "-std=c99", "-Wall", "-Werror", "main.c", "-lm", cwd=tmp_path)
    assert runtimes.run("./a.out", cwd=tmp_path) == "Flank!\n"


@pytest.mark.skipif(not shutil.which("godot3-server"), reason="needs godot3-server")
@pytest.mark.parametrize("text", examples("gdscript"))
def test_gdscript_examples_run(text, tmp_path):
    (tmp_path / "squad.gd").write_text(export(SQUAD, "gdscript"))
    (tmp_path / "main.gd").write_text(text)
    assert "Flank!" in runtimes.run_godot(tmp_path)


@pytest.mark.parametrize("text", examples("team"))
def test_team_examples_play(text):
    assert evaluate(parse_team(text), games=2).updates > 0


@pytest.mark.parametrize(
    ("name", "settings", "least"),
    [
        ("open", {}, 0.7),
        ("pillars", {"map": "pillars"}, 0.5),
        ("generalist", {"view": 350}, 0.7),
        ("short-sight", {"view": 50}, 0.02),
    ],
)
def test_the_evolved_examples_win(name, settings, least):
    team = Team.load(ROOT / "examples" / f"{name}.team", LANGUAGE)
    assert evaluate(team, Scenario(seed=100, **settings), games=500).win_rate > least


@pytest.mark.parametrize("text", examples("toml"))
def test_scenario_and_map_examples_play(text, tmp_path):
    path = tmp_path / "example.toml"
    path.write_text(text)
    if text.startswith(("learner", "both_home")):
        match = MatchScenario.load(path) if "learner" in text else MatchScenario(learner=str(path))
        assert adapt(match.replace(runs=1, captures=2)).runs[0].scorers
    elif 'game = "openarena"' in text:
        assert OpenArenaScenario.load(path) != OpenArenaScenario()
    elif "[[plays]]" in text:
        assert len(Playbook.load(path, LANGUAGE).plays) > 1
    elif "[vary]" in text:
        assert len(Study.load(path).environments) > 1
    elif "[language]" in text:
        assert ExternalGame.load(path).command
    else:
        scenario = Scenario(map=path) if text.startswith("width") else Scenario.load(path)
        assert evaluate(SQUAD, scenario, games=2).updates > 0


def prose_of(page):
    return re.sub("```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def leads_somewhere(page, target):
    file, _, anchor = target.partition("#")
    path = page.parent / (file or page.name)
    if not (anchor and path.exists()):
        return path.exists()
    headings = re.findall("^#+ (.*)", prose_of(path), re.MULTILINE)
    return anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    targets = re.findall(r"\]\(([^):]+)\)", prose_of(page))
    assert [target for target in targets if not leads_somewhere(page, target)] == []


def test_the_generated_reference_is_up_to_date():
    pages = runpy.run_path(str(ROOT / "scripts" / "reference.py"))["pages"]()
    stale = [path.name for path, text in pages.items() if path.read_text("utf-8") != text]
    assert stale == [], "run: make docs"


def test_every_node_is_documented():
    page = (ROOT / "docs/reference/language.md").read_text("utf-8")
    words = [node.name for node in LANGUAGE.nodes if not node.arguments and node.name[0].isalpha()]
    assert [word for word in words if f"`{word}`" not in page] == []


def test_each_setting_is_described():
    page = (ROOT / "docs/reference/settings.md").read_text("utf-8")
    meanings = re.findall(r"^\| `(\w+)` .*\| (.*) \|$", page, re.MULTILINE)
    assert len(meanings) > 100
    assert [name for name, meaning in meanings if len(meaning.split()) < 3] == []
