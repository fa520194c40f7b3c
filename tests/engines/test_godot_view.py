"""The live view, in Godot with no Python beside it."""

import json
import subprocess
from random import Random

import pytest

from fireteam import export
from fireteam.engines._projects import write_project
from fireteam.search.paper._growing import Grower
from fireteam.trees import Language, Team
from fireteam.trees._printing import tree_lines
from tests.engines.programs import require

LANGUAGE = Language("case", actions=["go(number)", "wait"], conditions=["ready"], numbers=["tick"])
FIRST, SECOND = (
    Team.parse(f"def every_agent(): return {action}", LANGUAGE)
    for action in ("wait if not ready else go(tick / 2) if tick > 4 else wait", "go(7)")
)
SCRIPT = """extends SceneTree
const Squad := preload("addons/fireteam/squad.gd")
const TreeText := preload("addons/fireteam/view_text.gd")

class View extends "addons/fireteam/view.gd":
	var shown := []
	func _has_window() -> bool:
		return true
	func _draw_all() -> void:
		shown = []
		super()
	func _draw_plate(rows: Array, point: Vector2, anchor: Vector2) -> Rect2:
		var lit := rows.filter(func(row): return row[1] == _LIT)
		lit = lit.map(func(row): return row[0].strip_edges())
		shown.insert(0 if anchor.x == 1 else shown.size(), [rows[0][0], lit, point.x, point.y])
		return super(rows, point, anchor)

var squad := Squad.new()
var view := View.new()
var found := {}

func look(name: String) -> void:
	for agent in [1, 2, 3]:
		squad.decide(agent, {"ready": agent < 3, "tick": 5.0})
	await process_frame
	await process_frame
	found[name] = view.shown

func replace_team(text: String) -> void:
	FileAccess.open("team.json", FileAccess.WRITE).store_string(text)
	view._next_check = 0
	await process_frame
	await process_frame

func _initialize() -> void:
	await process_frame
	root.size = Vector2i(800, 600)
	squad.actions = ["go(number)", "wait"]
	squad.conditions = ["ready"]
	squad.numbers = ["tick"]
	squad.team_file = "team.json"
	var flat := Node2D.new()
	var solid := Node3D.new()
	for node in [squad, view, flat, solid, Camera3D.new()]:
		root.add_child(node)
	flat.position = Vector2(100, 80)
	solid.position = Vector3(0, 0, -5)
	root.canvas_transform = Transform2D(0, Vector2(2, 2), 0, Vector2.ZERO)
	squad.place(1, flat)
	squad.place(2, solid)
	await look("first")
	flat.free()
	var press := InputEventKey.new()
	press.keycode = KEY_F3
	press.pressed = true
	root.push_input(press)
	await replace_team(FileAccess.get_file_as_string("second.json"))
	await look("second")
	await replace_team("{")
	await look("damaged")
	found.message = squad.error_message
	root.content_scale_size = Vector2i(200, 150)
	root.content_scale_mode = Window.CONTENT_SCALE_MODE_VIEWPORT
	var box := SubViewportContainer.new()
	box.position = Vector2(10, 20)
	box.add_child(SubViewport.new())
	var inner := Node2D.new()
	inner.position = Vector2(30, 40)
	box.get_child(0).add_child(inner)
	view.free()
	view = View.new()
	for node in [box, view]:
		root.add_child(node)
	squad.place(1, inner)
	await look("enlarged")
	squad._trees = []
	await replace_team("[")
	await replace_team(FileAccess.get_file_as_string("second.json"))
	found.late = squad.decide(1, {})
	squad.load_team("random.json")
	found.texts = squad._trees.map(
		func(tree): return TreeText.lines(tree, 0, {}).map(func(line): return line[0].strip_edges())
	)
	print("found ", JSON.stringify(found))
	quit()
"""
RANDOM = Team(LANGUAGE, tuple(Grower(LANGUAGE, 3, 6).ramped_tree(Random(n)) for n in range(40)))


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    require("godot")
    folder = tmp_path_factory.mktemp("view")
    (folder / "project.godot").write_text("config_version=5\n")
    (folder / "look.gd").write_text(SCRIPT)
    for name, team in {"team": FIRST, "second": SECOND, "random": RANDOM}.items():
        (folder / f"{name}.json").write_text(export(team, "json"))
    write_project("godot", folder)
    command = ["godot", "--headless", "--script", "look.gd", "--quit-after", "100"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert "SCRIPT ERROR" not in done.stderr, done.stderr
    return json.loads(done.stdout.partition("found ")[2])


def test_actions_stand_above_their_units_and_the_tree_is_lit(found):
    tree, flat, solid, unplaced = found["first"]
    assert flat == ["1 go(2.5)", ["1 go(2.5)"], 200, 160 - 24]
    assert solid == ["2 go(2.5)", [], 400, 300 - 24]
    assert unplaced == ["3 wait", [], 6, 594]
    assert tree[1] == ["if not ready [true]:", "elif tick [5] > 4:", "return go(tick / 2)"]


def test_a_team_that_is_exported_again_plays_at_once_unless_it_is_damaged(found):
    words = ["Agent 2 go(7)    (F3: next)", "2 go(7)", "3 go(7)"]
    for look in ("second", "damaged"):
        assert [plate[0] for plate in found[look] if plate[0] != "1 go(7)"] == words
    assert found["message"].startswith("team.json: ")


def test_a_squad_that_had_no_team_gets_one_once_its_file_is_mended(found):
    assert found["late"] == ["go", 7]


def test_a_game_that_is_enlarged_has_its_text_in_the_windows_own_pixels(found):
    tree, inner, solid, _ = found["enlarged"]
    assert (tree[2:], inner[2:], solid[2:]) == ([794, 6], [320, 480 - 24], [400, 300 - 24])


def test_trees_read_as_in_their_file(found):
    assert found["texts"] == [[line.text for line in tree_lines(tree)] for tree in RANDOM.trees]
