"""Small Godot games with the faults of real ones, which must score truly or be stopped."""

import shutil
from collections import Counter
from itertools import groupby

import pytest

from fireteam import InputError
from fireteam.bridge import GameError
from fireteam.bridge._copy import Program
from fireteam.bridge._evaluator import running_copies
from fireteam.bridge._godot import ErrorReader, needs_import
from fireteam.engines._projects import write_project
from fireteam.runs._progress import Observer
from fireteam.runs._replay_traces import Mark, Replayed
from fireteam.search._trials import TRACE_LIMIT, OpponentProbe, Probe, Traced, Trial
from fireteam.trees import Language, Team
from tests.engines.programs import require

LANGUAGE = Language("case", actions=["go", "wait"], conditions=["ready"], numbers=["tick"])
GO, WAIT, EITHER = (
    Team.parse(f"def every_agent(): return {action}", LANGUAGE)
    for action in ("go", "wait", "go if ready else wait")
)
COMMAND = ("godot", "--headless", "--fixed-fps", "60")
PROJECT = 'config_version=5\n[application]\nrun/main_scene="res://level.tscn"\n'
AUTOLOAD = f'{PROJECT}[autoload]\nState="*res://state.gd"\n'
SQUAD = """script = ExtResource("squad")
actions = PackedStringArray("go", "wait")
conditions = PackedStringArray("ready")
numbers = PackedStringArray("tick")
"""
SCENE = f"""[gd_scene format=3]
[ext_resource type="Script" path="res://level.gd" id="level"]
[ext_resource type="Script" path="res://addons/fireteam/squad.gd" id="squad"]
[sub_resource type="CircleShape2D" id="shape"]
[node name="Level" type="Node2D"]
script = ExtResource("level")
metadata/shape = SubResource("shape")
[node name="Squad" type="Node" parent="."]
{SQUAD}"""
ICON = '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="2"/>'


def level(each_tick, more="", ticks=10):
    """A level's script, which runs `each_tick` and in the end scores its `points`."""
    body = "".join(f"\t{line}\n" for line in each_tick.splitlines())
    return (
        "extends Node2D\nvar points := 0.0\nvar measures := {}\nvar ticks := 0\n"
        f"func _physics_process(_delta):\n\tticks += 1\n{body}"
        f"\tif ticks == {ticks}:\n\t\t$Squad.finish(points, measures)\n{more}"
    )


def write(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)


def play(folder, *trials, agents=1, time_limit=60, **more):
    program = Program(folder, COMMAND, LANGUAGE, agents, time_limit, 60, **more)
    with running_copies(program, 1, Observer()) as evaluator:
        return evaluator.play(trials)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A project that had no .godot folder, and its first scores. It needs a class and an asset."""
    require("godot")
    folder = tmp_path_factory.mktemp("clone")
    files = {
        "project.godot": PROJECT,
        "level.tscn": SCENE,
        "level.gd": level('points = Stats.new().damage * preload("icon.svg").get_width()'),
        "stats.gd": "class_name Stats\nvar damage := 3\n",
        "icon.svg": ICON.format(4),
    }
    write(folder, files)
    write_project("godot", folder)
    return folder, play(folder, Trial(GO, [0]))[0].scores


@pytest.fixture
def game(clone, tmp_path):
    """Gives a copy of that project, with this script for its level and any other files."""

    def make(script, files=()):
        shutil.copytree(clone[0], tmp_path, dirs_exist_ok=True)
        write(tmp_path, {"level.gd": script, **dict(files)})
        return tmp_path

    return make


def test_a_fresh_clone_is_imported_first(clone):
    assert [*clone[1]] == [12]


@pytest.mark.parametrize(
    ("files", "is_stale"),
    [
        ({}, False),
        ({"icon.svg": ICON.format(4), "stats.gd": "@tool class_name Stats\n"}, False),
        ({"icon.svg": ICON.format(5)}, True),
        ({"stats.gd": "class_name Figures\n"}, True),
        ({"unit.gd": "extends Node\nclass_name Unit\n"}, True),
    ],
)
def test_a_project_is_imported_again_only_for_a_changed_class_or_asset(game, files, is_stale):
    assert needs_import(game(level("pass"), files)) == is_stale


def test_the_first_error_stops_the_run_and_no_second_try_hides_it(game):
    once = 'if ticks == 2 and not FileAccess.file_exists("res://seen"):\n'
    once += '\tFileAccess.open("res://seen", FileAccess.WRITE)\n\tpoints = $Squad.helth'
    with pytest.raises(GameError, match=r"error: res://level.gd:9: .*'helth'") as caught:
        play(game(level(once)), Trial(GO, [7, 8]))
    assert (caught.value.team, caught.value.seed) == (GO, 7)


def test_an_error_while_starting_stops_the_run(game):
    state = 'extends Node\nfunc _ready():\n\tget_node("Missing")\n'
    folder = game(level("pass"), {"project.godot": AUTOLOAD, "state.gd": state})
    with pytest.raises(InputError, match=r'on starting.*Node not found: "Missing"'):
        play(folder, Trial(GO, [0]))


def test_known_errors_are_counted_and_others_still_stop_the_run(game):
    script = 'push_warning("odd")\nprint("ERROR: only a print")\npush_error("no sound")\n'
    script += 'if $Squad.decide(1, {}) == ["wait"]:\n\tpush_error("no path")'
    folder = game(level(script, 'func _exit_tree():\n\tpush_error("between games")\n'))
    (results,) = play(folder, Trial(GO, range(3)), known_errors=("no sound",))
    assert results.notes == {"The game printed the known error “no sound”.": 30}
    with pytest.raises(GameError, match="no path"):
        play(folder, Trial(WAIT, [0]), known_errors=("no sound",))


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_errors_are_found_however_the_output_is_cut(size):
    output = (
        b"WARNING: odd\n   at: f (a.cpp:1)\nERROR: a print\n"
        b"\x1b[1;31mUSER ERROR:\x1b[0m two\r\nlines\r\n   at: push_error (b.cpp:2)\r\n"
        b"   GDScript backtrace:\n       [0] _fail (res://addons/fireteam/squad.gd:3)\n"
        b"       [1] run (res://unit.gd:4)\nSHADER ERROR: dull\n   at: (null) (:1)\n"
        b"ERROR: no sound card\n   at: init (drivers/alsa/audio_driver_alsa.cpp:90)\n"
        b"SCRIPT ERROR: last\n          at: g (res://level.gd:5)\n"
    )
    reader, found = ErrorReader(), []
    for start in range(0, len(output), size):
        reader.add(output[start : start + size])
        found += reader.errors(is_complete=False)
    found += reader.errors(is_complete=True)
    summaries = [error.summary for error in found]
    assert summaries == ["res://unit.gd:4: two lines", "res://level.gd:5: last"]


@pytest.mark.parametrize(
    ("each_tick", "time_limit", "cause"),
    [
        ("get_tree().paused = true", 600, "paused its scene tree"),
        ("get_tree().unload_current_scene.call_deferred()", 600, "freed before finish"),
        ("ticks = 0", 3, "never ends"),
    ],
)
def test_a_game_that_does_not_finish_is_named(game, each_tick, time_limit, cause):
    with pytest.raises(GameError, match=cause):
        play(game(level(each_tick)), Trial(GO, [0]), time_limit=time_limit)


STATE = """extends Node
signal scored
var count := 0
var nested := {"list": []}
var packed := PackedInt32Array()
var stats := Stats.new()
var chance := RandomNumberGenerator.new()
func add():
	count += 1
"""
# Each of these would find something else if the last game had left its mark.
MESSY = """const Rules := preload("rules.tres")
static var games := 0
func _enter_tree():
	State.count += 1
func _ready():
	var late = load("res://late.gd")
	measures = {
		"root": get_tree().get_nodes_in_group("bullets").size(),
		"children": State.get_child_count(),
		"list": State.nested.list.size(),
		"packed": State.packed.size(),
		"object": State.stats.damage - 3,
		"signal": State.scored.get_connections().size(),
		"metadata": State.has_meta("seen"),
		"static": games + late.games,
		"preloaded": Rules.radius - 10,
		"scene": get_meta("shape").radius - 10,
		"maps": NavigationServer3D.get_maps().size() > 1,
		"speed": Engine.time_scale - 1,
		"input": Input.is_action_pressed("ui_up"),
		"clock": FireteamSquad.ticks_msec(),
		"gravity": PhysicsServer2D.area_get_param(get_world_2d().space, 1) - 980,
	}
	var bullet := Node.new()
	bullet.add_to_group("bullets")
	get_tree().root.add_child.call_deferred(bullet)
	State.add_child(Node.new())
	State.nested.list.append(self)
	State.packed.append(1)
	State.stats.damage += 1
	State.scored.connect(State.add)
	State.set_meta("seen", true)
	games += 1
	late.games += 1
	Rules.set_radius(11)
	get_meta("shape").radius += 1
	NavigationServer3D.map_set_active(NavigationServer3D.map_create(), true)
	Engine.time_scale = 2
	Input.action_press("ui_up")
	PhysicsServer2D.area_set_param(get_world_2d().space, 1, 5)
	get_tree().create_timer(0.6).timeout.connect(State.add)
	get_tree().create_tween().tween_callback(State.add).set_delay(0.6)
	points = randf() + State.chance.randf()
"""


def test_each_game_starts_clean_without_a_fresh_process(game):
    files = {
        "project.godot": AUTOLOAD,
        "state.gd": STATE,
        "late.gd": "static var games := 0\n",
        "rules.tres": '[gd_resource type="CircleShape2D" format=3]\n[resource]\n',
    }
    each_tick = "measures.count = State.count - 1\nget_tree().paused = ticks == 10"
    (results,) = play(game(level(each_tick, MESSY), files), Trial(GO, [1, 2, 1, 1]))
    assert results.notes == {}
    assert [name for name, values in results.measures.items() if values.any()] == []
    assert results.scores[0] == results.scores[2] == results.scores[3] != results.scores[1]


def test_a_game_may_free_an_autoloads_node_and_change_scene_when_it_ends(game):
    state = "extends Node\nvar a := Node.new()\nvar b := Node.new()\nvar count := 0\n"
    state += "func _ready():\n\tadd_child(a)\n\tadd_child(b)\n"
    script = "State.count += 1\npoints = State.count\nfor child in State.get_children():\n"
    script += '\tchild.queue_free()\nget_tree().change_scene_to_file.call_deferred("level.tscn")'
    folder = game(level(script, ticks=1), {"project.godot": AUTOLOAD, "state.gd": state})
    (results,) = play(folder, Trial(GO, range(3)))
    assert ([*results.scores], results.notes) == ([1, 1, 1], {})


def test_what_the_add_on_cannot_undo_gets_fresh_processes(game):
    script = 'points = ProjectSettings.get_setting("games", 0)\n'
    script += 'ProjectSettings.set_setting("games", points + 1)'
    (results,) = play(game(level(script, ticks=1)), Trial(GO, range(2)))
    assert ([*results.scores], "fresh process" in str(results.notes)) == ([0, 0], True)


NAVIGATION = """var unit := Node2D.new()
var agent := NavigationAgent2D.new()
func _ready():
	var region := NavigationRegion2D.new()
	region.navigation_polygon = NavigationPolygon.new()
	region.navigation_polygon.add_outline([Vector2(), Vector2(900, 0), Vector2(0, 900)])
	add_child(region)
	region.bake_navigation_polygon(true)
	unit.position = Vector2(25, 25)
	add_child(unit)
	unit.add_child(agent)
"""


def test_navigation_that_is_baked_and_built_on_threads_is_ready_on_the_same_tick(game):
    walk = "agent.target_position = Vector2(500, 25)\n"
    walk += "unit.position = unit.position.move_toward(agent.get_next_path_position(), 1)\n"
    walk += "points = unit.position.x - 25"
    (results,) = play(game(level(walk, NAVIGATION, ticks=30)), Trial(GO, range(30)))
    assert (results.notes, len({*results.scores})) == ({}, 1)
    assert results.scores[0] > 20


@pytest.mark.parametrize("agents", [2, 3, 7])
def test_a_trace_is_an_even_sample_of_every_agent_and_changes_nothing(game, agents):
    script = "for agent in $Squad.team_size:\n"
    script += '\tvar sensors := {"ready": randf() < 0.5, "tick": ticks, "other": 1}\n'
    script += '\tpoints += int($Squad.decide(agent + 1, sensors) == ["go"])'
    trials = [kind(EITHER, [5]) for kind in (Trial, Traced, Probe)]
    plain, traced, probed = play(game(level(script, ticks=3000)), *trials, agents=agents)
    (trace,) = traced.traces
    assert plain.scores == traced.scores
    assert TRACE_LIMIT / 2 <= len(trace) <= TRACE_LIMIT
    for _, branch, readings, time, *_ in trace:
        assert readings == {"ready": 1 - branch, "tick": pytest.approx(time * 60)}
    times = [decision.time for decision in trace]
    assert times == sorted(times)
    assert 20 < times[len(times) // 2] < 30
    shares = Counter(decision.agent for decision in trace)
    assert min(shares[agent] for agent in range(agents)) > 0.7 * len(trace) / agents
    assert 24 <= len(probed.readings) <= 48


def test_units_of_any_number_follow_their_classes_and_their_memory_is_traced(game):
    language = Language.from_dict(LANGUAGE.to_dict() | {"memory": True})
    text = "# fireteam team 1\n# classes: tank, scout\ndef tank(): return wait\n"
    team = Team.parse(f"{text}def scout(): return go if allies_doing(go) < 1 else wait", language)
    script = '$Squad.decide(get_instance_id(), {}, "tank")\n'
    script += 'points += int($Squad.decide(ticks, {}, "scout") == ["go"])\n'
    script += "if ticks == 3:\n\t$Squad.remove(1)"
    program = Program(game(level(script, ticks=5)), COMMAND, language, 2, 60, 60)
    with running_copies(program, 1, Observer()) as evaluator:
        (results,) = evaluator.play([Traced(team, [0, 1])])
    assert results.scores.tolist() == [2, 2]
    trace = results.traces[1]
    assert [decision.place_in(team) for decision in trace] == [0, 1] * 5
    assert [decision.readings["doing_for"] for decision in trace[::2]] == [0, 1, 2, 3, 4]
    assert [decision.readings["allies_doing(go)"] for decision in trace[1::2]] == [0, 1, 1, 0, 1]


def test_a_replay_has_every_change_and_follows_a_node_until_it_is_freed(game):
    script = """for agent in [1, 2, 3, 4]:
	points += int($Squad.decide(agent, {"ready": ticks % 1000 == 0}) == ["go"])
if ticks == 1:
	add_child(unit)
	$Squad.place(1, unit)
	$Squad.place(7, Vector2(1, 2), "ball")
if ticks < 600:
	unit.position = Vector3(ticks, 5, -3)
elif ticks == 600:
	unit.free()
	$Squad.mark("Gone")
	$Squad.remove(4)
	$Squad.remove(4)"""
    folder = game(level(script, "var unit := Node3D.new()", ticks=3500))
    plain, replayed = play(folder, Trial(EITHER, [5]), Replayed(EITHER, [5]), agents=4)
    (trace,) = replayed.traces
    assert (plain.scores, trace.changes, trace.unit) == (replayed.scores, "all", "s")
    assert 5000 < len(trace) + len(trace.places) < 10_000
    own = groupby((each for each in trace if each.agent == 2), lambda each: each.branch)
    changes = [round(next(run).time * 60) for _, run in own]
    assert changes == [1, 1000, 1001, 2000, 2001, 3000, 3001]
    assert trace.marks == [Mark("Gone", None, 10), Mark("", 4, 10)]
    followed = [place for place in trace.places if (place.kind, place.number) == ("", 1)][1:]
    assert 40 < len(followed) <= 100
    assert all(at == pytest.approx((time * 60, -3), abs=1.1) for _, _, at, time in followed)


def test_a_second_squad_plays_the_opponent_if_there_is_one(game):
    script = 'points = int($Squad.decide(1, {"tick": 1}) == ["go"])\n'
    script += 'if $Enemy.is_driven():\n\tpoints -= 2 * int($Enemy.decide(1, {"tick": 2}) == ["go"])'
    folder = game(level(script))
    with pytest.raises(InputError, match="lacks the feature 'opponent'"):
        play(folder, Trial(GO, [0]), opponent=GO)
    enemy = f'[node name="Enemy" type="Node" parent="."]\n{SQUAD}is_opponent = true\n'
    write(folder, {"level.tscn": SCENE + enemy})
    alone, waits, goes = play(
        folder, Trial(GO, [0]), Trial(GO, [0], WAIT), OpponentProbe(GO, [0], GO)
    )
    assert [results.scores[0] for results in (alone, waits, goes)] == [1, 1, -1]
    assert [reading["tick"] for reading in goes.readings] == [2] * 10


def test_a_squad_that_a_script_makes_in_a_scene_behind_a_menu_is_played(game):
    menu = "extends Node\nfunc _ready():\n"
    menu += '\tget_tree().change_scene_to_file.call_deferred("level.tscn")'
    scene = '[gd_scene format=3]\n[ext_resource type="Script" path="res://{}.gd" id="1"]\n'
    scene += '[node name="Top" type="Node2D"]\nscript = ExtResource("1")\n'
    ready = 'func _ready():\n\tvar squad := FireteamSquad.new()\n\tsquad.name = "Squad"\n'
    ready += '\tsquad.actions = ["go", "wait"]\n\tsquad.conditions = ["ready"]\n'
    ready += '\tsquad.numbers = ["tick"]\n\tadd_child(squad)\n\tsquad.decide(1, {})[0]\n'
    files = {"project.godot": PROJECT.replace("level", "menu"), "menu.gd": menu}
    files |= {f"{name}.tscn": scene.format(name) for name in ("menu", "level")}
    folder = game(level('points += int($Squad.decide(1, {}) == ["go"])', ready), files)
    assert [*play(folder, Trial(GO, range(2)))[0].scores] == [10, 10]
