class_name FireteamSquad
extends Node
## Tells a squad's agents what to do, by the trees that fireteam has evolved.
##
## Add it to a scene, and list your game's words in the Inspector as they are in
## [code]game.toml[/code]. Then ask it for each agent's action, and tell it when the game is over:
## [codeblock]
## match squad.decide(1, {"armed": true, "health": 80}):
##     ["go", var place]:
##         walk_to(place)
##     ["wait"]:
##         stop()
##
## squad.finish(score)
## [/codeblock]
## When fireteam has started the game, the scene is loaded afresh for each game that it wants, with
## Godot's global generator seeded, and this node plays the team that it sent. Otherwise this node
## plays [member team_file].

## An agent has decided. [param decision] is what [method decide] gives for these [param sensors].
signal decided(agent: int, decision: Array, sensors: Dictionary)
## An agent was given to [method remove].
signal removed(agent: int)

const Json := preload("json.gd")
const Memory := preload("memory.gd")
const TeamTree := preload("tree.gd")
const _FORMAT := 1
const _BRIDGE_KEY := "fireteam_bridge"

## A team that [code]fireteam export --to json[/code] wrote. It may be empty while you evolve one.
@export_file("*.json") var team_file := ""
## How many agents there are, or 0 if that varies. While fireteam plays, 0 becomes the size in
## [code]game.toml[/code].
@export_range(0, 100, 1, "or_greater") var team_size := 0
## Turn this off for all squads but one, such as an enemy that keeps to its [member team_file].
@export var evolves := true
## Turn this on for the squad that plays the [code]opponent[/code] of [code]game.toml[/code], or the
## other side of a co-evolution. In a game without one, it plays its [member team_file].
@export var is_opponent := false

@export_group("Language")
## What an agent can do, such as "wait", "go(place)" and "back_off(number)".
@export var actions := PackedStringArray()
## Each kind of choice with its names, such as "place(home, away)".
@export var choices := PackedStringArray()
## The sensors that are true or false.
@export var conditions := PackedStringArray()
## The sensors that are numbers.
@export var numbers := PackedStringArray()

## Why the last call failed.
var error_message := ""

var _trees: Array[TeamTree] = []
var _classes := []
# It is null if the trees have no words for memory.
var _memory: Memory
var _bridge: Node
# The file that the trees came from, and the node or point of each kind and number.
var _team_path := ""
var _places := {}
var _last_tree: TeamTree


## Use this in place of [method Time.get_ticks_msec], which it is unless fireteam is playing. Then
## it gives the game's own time, since games run far faster than the clock.
## [codeblock]
## var may_fire := FireteamSquad.ticks_msec() > last_shot + 500
## [/codeblock]
static func ticks_msec() -> int:
	var bridge := _find_bridge()
	return int(bridge.seconds() * 1000) if bridge else Time.get_ticks_msec()


func _init() -> void:
	var tree := Engine.get_main_loop() as SceneTree
	if tree and not tree.root.is_inside_tree() and OS.has_environment("FIRETEAM_BRIDGE"):
		tree.root.child_order_changed.connect(_on_first_scene_added.bind(tree))


func _enter_tree() -> void:
	if _trees:
		return
	_bridge = _find_bridge() if evolves or is_opponent else null
	if _bridge and not _bridge.join(self):
		_bridge = null
	if not _bridge and team_file:
		load_team(team_file)


## Plays the team in this file from now on. If the file is damaged, or uses a word that the game
## lacks, this logs why, sets [member error_message] and keeps the team that it had. While fireteam
## is playing, this does nothing, so that the team which is scored is the one that it sent.
func load_team(path: String) -> Error:
	if _bridge:
		return OK
	var json := Json.new()
	var fault := _read_team(json.data) if json.read(path) else json.error_message
	if fault:
		_fail("%s: %s" % [path, fault])
		return ERR_INVALID_DATA
	_team_path = path
	return OK


## Plays a play from now on, as [method load_team] does a file. [param play] is what
## [method FireteamPlaybook.choose] gave.
func follow(play: Dictionary) -> Error:
	var fault := "" if _bridge else _read_team(play.get("team"))
	if fault:
		_fail("play '%s': %s" % [play.get("name", ""), fault])
		return ERR_INVALID_DATA
	return OK


## What an agent should do: an action's name and then its arguments, such as
## [code]["go", "home"][/code]. Agents count from 1. [param sensors] has each sensor's reading by
## its name. With a class, the agent follows that class's tree, and may have any number, such as its
## instance ID. If there is no team, no such agent or class, or a sensor is missing, this logs why
## and gives an empty array.
func decide(agent: int, sensors: Dictionary, of_class := "") -> Array:
	if not _trees:
		# A scene that only lends its words to the bridge has no team.
		return [] if _bridge else _fail("there is no team; set team_file")
	var size := _trees.size() if _trees.size() > 1 else team_size
	if agent < 1 or size > 1 and agent > size and not of_class:
		var last := " to %d" % size if size > 1 else ""
		return _fail("there is no agent %d; agents count from 1%s" % [agent, last])
	var index := agent - 1 if _trees.size() > 1 else 0
	if of_class and (_classes or _trees.size() > 1):
		index = _classes.find(of_class)
		if index < 0:
			var cure := "give a name from [[team.classes]], in lower case"
			return _fail("the team has no class '%s'; %s" % [of_class, cure])
	var tree := _trees[index]
	if _memory:
		sensors = _memory.recall(agent, sensors)
	for sensor: String in tree.sensors_read:
		if typeof(sensors.get(sensor)) not in [TYPE_BOOL, TYPE_INT, TYPE_FLOAT]:
			return _fail("the sensor '%s' should be given, as a number or a bool" % sensor)
	var decision := tree.decide(sensors)
	if _memory:
		_memory.remember(agent, decision[0])
	if _bridge:
		_bridge.record(self, agent, tree, sensors)
	_last_tree = tree
	decided.emit(agent, decision, sensors)
	return decision


## Forgets an agent that has died or left, so that [code]allies_doing[/code] no longer counts it.
func remove(agent: int) -> void:
	if _memory:
		_memory.forget(agent)
	if _bridge:
		_bridge.remove(self, agent)
	removed.emit(agent)


## Forgets every agent, for a new game with the same squad. Loading a team does so too.
func clear() -> void:
	if _memory:
		_memory.clear()


## Says where an agent is, for a replay's map and for [FireteamView]. [param where] is a [Node2D] or
## a [Node3D], which is followed until it leaves the scene, or a [Vector2] or a [Vector3]. Anything
## that is not one of this squad has a [param kind], such as "enemy" or "ball".
## [codeblock]
## squad.place(1, self)
## squad.place(1, $Ball, "ball")
## [/codeblock]
func place(number: int, where: Variant, kind := "") -> void:
	if not (where is Node2D or where is Node3D or where is Vector2 or where is Vector3):
		_fail("place takes a Node2D, a Node3D, a Vector2 or a Vector3, not %s" % [where])
		return
	_places[[kind, number]] = where
	_note_place([kind, number])


## Notes an event, such as "Tank 2 is destroyed", for a replay's timeline.
func mark(text: String) -> void:
	if _bridge:
		_bridge.note("marks", {"text": text})


## Ends the game, if fireteam is playing it, and otherwise does nothing. A higher [param score] is
## better. [param measures] are other numbers to report, with the same names in every game.
func finish(score: float, measures := {}) -> void:
	if _bridge:
		_bridge.finish(self, score, measures)


## Whether fireteam is playing this game, in which case it should start without a menu or a key.
## For a squad that [member is_opponent], this tells whether fireteam has sent it a team.
func is_driven() -> bool:
	return _bridge != null


## The tree's one bridge, which is made on demand, or null unless fireteam has started the game.
static func _find_bridge() -> Node:
	var tree := Engine.get_main_loop() as SceneTree
	if not tree or OS.get_environment("FIRETEAM_BRIDGE") != "1":
		return null
	if not tree.has_meta(_BRIDGE_KEY):
		# The bridge is loaded by its path, so that an exported game can do without the file.
		var path := (Json as Script).resource_path.get_base_dir().path_join("bridge.gd")
		if not ResourceLoader.exists(path):
			return null
		tree.set_meta(_BRIDGE_KEY, load(path).new())
	return tree.get_meta(_BRIDGE_KEY)


func _on_first_scene_added(tree: SceneTree) -> void:
	var top := tree.current_scene
	var is_first := top and top.is_ancestor_of(self) and not tree.root.is_inside_tree()
	if is_first and evolves and not is_opponent and actions and _find_bridge():
		_find_bridge().replace_first_scene(self)


## The point of something that was placed, or null if it is not in the scene.
func _point(key: Array) -> Variant:
	var where: Variant = _places.get(key)
	if typeof(where) != TYPE_OBJECT:
		return where
	if not is_instance_valid(where):
		_places.erase(key)
		return null
	return where.global_position if where.is_inside_tree() else null


func _note_place(key: Array) -> void:
	var point: Variant = _point(key) if _bridge else null
	if point != null and point.is_finite():
		var kind: String = "opponent" if is_opponent and not key[0] else key[0]
		var at := [point.x, point.z if point is Vector3 else point.y]
		_bridge.note("places", {"number": key[1], "kind": kind, "at": at})


## Takes a team's data. Gives what is wrong with it, or "".
func _read_team(file: Variant) -> String:
	var trees: Array[TeamTree] = []
	var fault := _read_trees(file, trees)
	if not fault:
		_trees = trees
		_classes = file.classes.slice(0, trees.size()) if file.get("classes") is Array else []
		_memory = _memory_for(file)
		_team_path = ""
	return fault


## Fills [param trees] from a team's data. Gives what is wrong with that, or "".
func _read_trees(file: Variant, trees: Array[TeamTree] = []) -> String:
	var lists: Variant = file.get("trees") if file is Dictionary else null
	if lists is not Array or not lists or file.get("format") is not float or file.format < 1:
		return "this is not a team; write one with fireteam export --to json"
	if file.format > _FORMAT:
		return Json.format_fault(file, _FORMAT)
	if team_size > 0 and lists.size() not in [1, team_size]:
		return (
			"there are %d trees for a team of %d; " % [lists.size(), team_size]
			+ "give one for each agent, or one for all"
		)
	var words := TeamTree.words_of(actions, choices, conditions, numbers)
	var memory := _memory_for(file)
	if memory:
		words = TeamTree.words_of(
			actions, choices, conditions + memory.conditions, numbers + memory.numbers
		)
	for entries: Variant in lists:
		trees.append(TeamTree.new())
		var fault := trees[-1].read(entries, words)
		if fault:
			return "tree %d: %s" % [trees.size(), fault]
	return ""


func _memory_for(file: Dictionary) -> Memory:
	return Memory.new(actions) if is_same(file.get("memory"), true) else null


## The names of all that a decision may read.
func _sensor_names() -> PackedStringArray:
	var own := conditions + numbers
	return own + _memory.conditions + _memory.numbers if _memory else own


func _fail(message: String) -> Array:
	error_message = message
	push_error("fireteam: " + message)
	if _bridge:
		_bridge.fail(message)
	return []
