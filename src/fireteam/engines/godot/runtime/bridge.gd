extends Node
## Lets fireteam have this game play the teams that it wants scored.
##
## The first squad makes this node, which then outlives every scene. For each request it loads that
## squad's scene again. The plugin keeps the bridge's files out of exported games.
##
## fireteam stops at any error that Godot prints. Errors are therefore turned off between games,
## where they would be about a scene that is being taken apart, and could change no score.

const Json := preload("json.gd")
const Squad := preload("squad.gd")
const Stage := preload("bridge_stage.gd")
const TeamTree := preload("tree.gd")
const Trace := preload("bridge_trace.gd")
const _NEWLINE := 10
const _NUMERIC := [TYPE_BOOL, TYPE_INT, TYPE_FLOAT]
## A pause counts as endless after this many seconds of the game's time and of real time.
const _PAUSE_SECONDS := 60
const _PAUSE_REAL_SECONDS := 2
## A game counts as endless after this many of its own seconds, and this share of its time limit.
const _ENDLESS_SECONDS := 3600
const _ENDLESS_SHARE := 0.1
## Any game is ended at this share of its time limit, while there is still time to say why.
const _LAST_SHARE := 0.95
## For a replay, the nodes that a squad follows are placed this often.
const _PLACE_SECONDS := 0.1

var _tree: SceneTree = Engine.get_main_loop()
var _stage := Stage.new()
var _scene: PackedScene
var _hello := {"type": "hello", "protocol": 1, "choices": {}, "features": ["trace", "memory"]}
var _failed := false
# The game that is being played, and its squads by their sides. Both are empty between games.
var _request := {}
var _squads := {}
var _trace: Trace
# When that game began, and when it last was not paused or made a decision.
var _first_tick := 0
var _first_usec := 0
var _active_tick := 0
var _active_usec := 0
var _shown_usec := 0.0


## Takes the scene that Godot opens first out of the tree before it runs, so that it leaves no mark
## on autoloads and resources. An empty scene stands in for it.
func replace_first_scene(squad: Node) -> void:
	var top := _tree.current_scene
	_begin(squad, top)
	_tree.current_scene = null
	_tree.root.remove_child(top)
	var stand_in := Node.new()
	stand_in.name = top.name
	_tree.root.add_child(stand_in)
	_tree.current_scene = stand_in
	# The autoloads are ready by then, so their errors are still seen.
	stand_in.ready.connect(_hide_errors)
	stand_in.ready.connect(top.free)


## Gives a squad the team that was asked for, and tells whether fireteam now drives that squad.
func join(squad: Node) -> bool:
	var side := "opponent" if squad.is_opponent else "team"
	if not _scene and side == "team":
		# This squad was made by a script, or is in a later scene, which only lends its words.
		_hide_errors()
		var top := squad
		while top.get_parent() != _tree.root:
			top = top.get_parent()
		top.set_deferred("process_mode", Node.PROCESS_MODE_DISABLED)
		_begin(squad, top)
	if not _request:
		if side == "opponent" and side not in _hello.features:
			_hello.features.append(side)
		return true
	if side == "opponent" and side not in _request:
		return false
	if side in _squads:
		var setting := "is_opponent" if squad.is_opponent else "evolves"
		fail("two squads have '%s' on; leave it on for one, and keep that one all game" % setting)
		return true
	_squads[side] = squad
	squad.team_size = _request.team_size
	var fault: String = squad._read_team(_request.get(side))
	if fault:
		fail(fault if side == "team" else "the opponent: " + fault)
	return true


## Hears of each decision of a squad that fireteam drives.
func record(squad: Node, agent: int, tree: TeamTree, sensors: Dictionary) -> void:
	if _tree.paused:
		_mark_active()
	if _trace and not (_trace.is_for_replay and squad.is_opponent):
		_trace.decided(agent, [tree, tree._last_fired], _decision.bind(squad, agent, tree, sensors))


## Hears that an agent has left.
func remove(squad: Node, agent: int) -> void:
	if _trace and not squad.is_opponent and _trace.branches.erase(agent):
		note("marks", {"left": agent})


## Adds a place or a mark to the trace, if that is for a replay.
func note(section: String, entry: Dictionary) -> void:
	if _trace and _trace.is_for_replay:
		entry.time = seconds()
		_trace.add(section, func() -> Dictionary: return entry, section == "marks")


## Sends the result, and goes on to the next game. Only a game's first result counts.
func finish(squad: Node, score: float, measures: Dictionary) -> void:
	if squad != _squads.get("team") or _failed:
		return
	if "opponent" in _request and "opponent" not in _squads:
		fail("there is an opponent, but no squad with 'is_opponent' on took part in this game")
		return
	var reported := measures.merged({"score": score}, true)
	for key: Variant in reported:
		var value: Variant = reported[key]
		if typeof(value) not in _NUMERIC or not is_finite(float(value)):
			fail("'%s' should be a finite number, not %s" % [key, value])
			return
	var result := {"type": "result", "id": int(_request.id), "score": score, "measures": measures}
	result.branches = squad._trees.map(func(tree: TeamTree) -> Array: return tree.branch_counts())
	if _trace:
		result.merge(_trace.to_result())
	_send(result)
	_serve()


## Tells fireteam why the game cannot be played, and quits.
func fail(message: String) -> void:
	if not _failed:
		_send({"type": "error", "message": message})
	_failed = true
	_hide_errors()
	_tree.quit(1)


## The time since the present game began, by its physics ticks. Between games it is 0.
func seconds() -> float:
	return _seconds_since(_first_tick) if _request else 0.0


func _init() -> void:
	# A game may pause itself.
	process_mode = Node.PROCESS_MODE_ALWAYS
	add_child(_stage)


func _ready() -> void:
	_serve()


func _process(delta: float) -> void:
	if not _request:
		return
	if not _tree.paused:
		_mark_active()
	if _squads.has("team") and not is_instance_valid(_squads.team):
		fail("the squad was freed before finish was called; call it before the scene changes")
	elif _request.get("watch"):
		_keep_to_real_time(delta)
	else:
		_check_that_it_ends()


func _physics_process(_delta: float) -> void:
	var ticks := Engine.get_physics_frames() - _first_tick
	var ticks_between := maxi(roundi(Engine.physics_ticks_per_second * _PLACE_SECONDS), 1)
	if _trace and _trace.is_for_replay and ticks % ticks_between == 0:
		for squad: Variant in _squads.values().filter(is_instance_valid):
			for key: Array in squad._places.keys():
				if typeof(squad._places[key]) == TYPE_OBJECT:
					squad._note_place(key)


func _decision(squad: Node, agent: int, tree: TeamTree, sensors: Dictionary) -> Dictionary:
	var readings := {}
	for sensor: String in squad._sensor_names():
		var value: Variant = sensors.get(sensor)
		if typeof(value) in _NUMERIC:
			readings[sensor] = value if value is bool else TeamTree.finite(value)
	var decision := {"agent": agent, "branch": tree.last_branch(), "readings": readings}
	decision.time = seconds()
	if squad._trees.size() > 1 and squad._trees.find(tree) != agent - 1:
		decision.tree = squad._trees.find(tree)
	if squad.is_opponent:
		decision.opponent = true
	return decision


func _begin(squad: Node, top: Node) -> void:
	if top != _tree.current_scene or not top.scene_file_path:
		fail("the squad should be in the scene that is being played, not in an autoload")
		return
	if not ProjectSettings.get_setting_with_override("application/run/flush_stdout_on_print"):
		fail("turn on the project setting application/run/flush_stdout_on_print")
		return
	_scene = load(top.scene_file_path)
	_tree.root.add_child.call_deferred(self)
	for key: String in ["actions", "conditions", "numbers"]:
		_hello[key] = Array(squad.get(key))
	for signature: String in squad.choices:
		var words := TeamTree.split_signature(signature)
		_hello.choices[words[0]] = words.slice(1)
	if squad.team_size > 0:
		_hello.team_size = squad.team_size
	var nodes := top.find_children("*", "", true, false)
	if nodes.any(func(node: Node) -> bool: return node is Squad and node.is_opponent):
		_hello.features.append("opponent")


## Clears the last game away, waits for the next request, and starts that game.
func _serve() -> void:
	var is_first := not _request
	_hide_errors()
	_request = {}
	_squads = {}
	_trace = null
	await _stage.clear(_scene)
	if _failed:
		return
	if is_first:
		_send(_hello)
	var line := _read_line()
	var json := Json.new()
	if not line:
		_tree.quit()
	elif not json.parse(line):
		fail(json.error_message)
	elif not _is_request(json.data):
		fail("this is not a request to play")
	else:
		_play(json.data)


func _play(request: Dictionary) -> void:
	_request = request
	if request.get("trace") is float and request.trace >= 1:
		_trace = Trace.new(int(request.trace), bool(request.get("replay", false)))
	_mark_active()
	_first_tick = _active_tick
	_first_usec = _active_usec
	_shown_usec = 0.0
	Engine.print_error_messages = true
	_stage.start(_scene, int(request.seed))


func _check_that_it_ends() -> void:
	var now := Time.get_ticks_usec()
	var is_long_pause := now - _active_usec > _PAUSE_REAL_SECONDS * 1e6
	var share: float = (now - _first_usec) / 1e6 / _request.get("time_limit", INF)
	if is_long_pause and _seconds_since(_active_tick) > _PAUSE_SECONDS:
		fail("it paused its scene tree for good; call the squad's finish before it pauses")
	elif share > _LAST_SHARE or share > _ENDLESS_SHARE and seconds() > _ENDLESS_SECONDS:
		fail(
			"it never ends: finish was not called in %d seconds of the game's time; " % seconds()
			+ "end it after a fixed time, or raise time_limit if it needs longer"
		)


## With --fixed-fps, a watched game is the one that was scored, but nothing else slows it down.
func _keep_to_real_time(delta: float) -> void:
	if DisplayServer.get_name() != "headless" and Engine.time_scale > 0:
		_shown_usec = maxf(_shown_usec + delta / Engine.time_scale * 1e6, Time.get_ticks_usec())
		OS.delay_usec(maxi(int(_shown_usec) - Time.get_ticks_usec(), 0))


func _mark_active() -> void:
	_active_tick = Engine.get_physics_frames()
	_active_usec = Time.get_ticks_usec()


static func _seconds_since(tick: int) -> float:
	return float(Engine.get_physics_frames() - tick) / Engine.physics_ticks_per_second


static func _hide_errors() -> void:
	Engine.print_error_messages = false


static func _is_request(data: Variant) -> bool:
	if data is not Dictionary or str(data.get("type")) != "play":
		return false
	return ["id", "seed", "team_size"].all(func(key: String) -> bool: return data.get(key) is float)


## The next line of the input, or "" at its end.
static func _read_line() -> String:
	# On Windows, Godot's read of a string gives whatever has arrived, less any newline, and its
	# read of a buffer does not say how much it filled. Only single bytes show where a line ends.
	var line := PackedByteArray()
	var next := OS.read_buffer_from_stdin(1)
	while next and next[0] != _NEWLINE:
		line.append(next[0])
		next = OS.read_buffer_from_stdin(1)
	return line.get_string_from_utf8().strip_edges()


static func _send(message: Dictionary) -> void:
	# A game may have turned its own printing off.
	var was_printing := Engine.print_to_stdout
	Engine.print_to_stdout = true
	print("@fireteam " + JSON.stringify(message, "", false, true))
	Engine.print_to_stdout = was_printing
