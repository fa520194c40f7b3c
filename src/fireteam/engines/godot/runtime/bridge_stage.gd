extends Node
## Puts the engine back as it was before the first game, so that no game depends on another.
##
## Whatever this misses, fireteam notices by playing a game again in a fresh process.

## This comes after every other node has processed a frame.
signal _frame_ended

const Snapshot := preload("bridge_snapshot.gd")
## With any of these on, navigation gives its answers on a tick that depends on other threads.
const _THREAD_SETTINGS: Array[String] = [
	"navigation/world/map_use_async_iterations",
	"navigation/world/region_use_async_iterations",
	"navigation/avoidance/thread_model/avoidance_use_multiple_threads",
]
const _ENGINE_PROPERTIES := [
	"time_scale", "physics_ticks_per_second", "max_physics_steps_per_frame", "max_fps"
]
## One frame between games lasts about this long, so that the last game's timers run out in it.
const _SKIPPED_SECONDS := 600.0
const _MAX_BAKE_MSEC := 10_000

var _snapshot: Snapshot
# What there was before the first game.
var _nodes := []
var _tweens := []
var _maps := []
# The navigation regions of the present game, as keys.
var _regions := {}
# Godot still uses the old 3D world while it changes to a new one, so that is held here.
var _old_world: World3D


func _init() -> void:
	process_priority = 2147483647
	for setting in _THREAD_SETTINGS:
		ProjectSettings.set_setting(setting, false)
	for server: Object in [NavigationServer2D, NavigationServer3D]:
		for map: RID in server.get_maps():
			server.map_set_use_async_iterations(map, false)


func _ready() -> void:
	get_tree().node_added.connect(_on_node_added)


func _process(_delta: float) -> void:
	_frame_ended.emit()
	if _regions:
		_finish_baking.call_deferred()


## Frees the last game and undoes what it did. This ends at the same point of a frame each time.
func clear(scene: PackedScene) -> void:
	var tree := get_tree()
	await _frame_ended
	tree.unload_current_scene()
	_old_world = null
	_regions.clear()
	_free_leftovers()
	await _run_out_timers()
	_free_leftovers()
	_free_leaked_maps()
	# The servers free things on their next tick.
	await _next_tick()
	if not _snapshot:
		_remember(scene)
	_free_leftovers()
	_snapshot.restore()
	tree.paused = false
	for action in InputMap.get_actions():
		Input.action_release(action)


## Starts a game in new worlds, with all that is random taken from its seed.
func start(scene: PackedScene, game_seed: int) -> void:
	var tree := get_tree()
	# A physics space remembers the order of its old bodies, which could change the next game.
	_old_world = tree.root.world_3d
	tree.root.world_2d = World2D.new()
	tree.root.world_3d = World3D.new()
	for place in _snapshot.generators.size():
		_snapshot.generators[place].seed = hash([game_seed, place])
	seed(game_seed)
	var top := scene.instantiate()
	# The scene's own _ready may ask the tree for its current scene.
	top.tree_entered.connect(tree.set_current_scene.bind(top), CONNECT_ONE_SHOT)
	tree.root.add_child(top)


func _remember(scene: PackedScene) -> void:
	var tree := get_tree()
	_snapshot = Snapshot.new()
	_snapshot.add_properties(Engine, _ENGINE_PROPERTIES)
	_snapshot.add_properties(tree, ["physics_interpolation"])
	_snapshot.add_properties(tree.root, ["process_mode"])
	# The bridge's own state must last from one game to the next.
	_snapshot.add_properties(get_parent(), [])
	_nodes = tree.root.get_children()
	for object: Object in _nodes + [scene] + _scripts_with_static_variables("res://"):
		_snapshot.add(object)
	_tweens = tree.get_processed_tweens()
	_maps = NavigationServer2D.get_maps() + NavigationServer3D.get_maps()


func _free_leftovers() -> void:
	if not _snapshot:
		return
	Snapshot.free_children(get_tree().root, _nodes)
	for tween in get_tree().get_processed_tweens():
		if tween not in _tweens:
			tween.kill()


## Godot cannot list the timers of [method SceneTree.create_timer], so they are left to expire.
func _run_out_timers() -> void:
	var root := get_tree().root
	var modes := {}
	for node: Node in [root] + root.find_children("*", "", true, false):
		if node.process_mode != PROCESS_MODE_INHERIT and node != get_parent():
			modes[node] = node.process_mode
			node.process_mode = PROCESS_MODE_DISABLED
	var time_scale := Engine.time_scale
	get_tree().paused = false
	Engine.time_scale = _SKIPPED_SECONDS * Engine.physics_ticks_per_second
	await _next_tick()
	Engine.time_scale = time_scale
	for node: Variant in modes:
		if is_instance_valid(node):
			node.process_mode = modes[node]


func _free_leaked_maps() -> void:
	var root := get_tree().root
	var kept := _maps + [root.world_2d.navigation_map, root.world_3d.navigation_map]
	for server: Object in [NavigationServer2D, NavigationServer3D] if _snapshot else []:
		for map: RID in server.get_maps():
			if map not in kept:
				server.free_rid(map)


func _next_tick() -> void:
	await get_tree().physics_frame
	await _frame_ended


func _on_node_added(node: Node) -> void:
	if node is NavigationRegion2D or node is NavigationRegion3D:
		_regions[node] = true


func _finish_baking() -> void:
	if _regions.keys().any(_is_baking):
		_wait_for_worker_threads()


static func _is_baking(region: Variant) -> bool:
	return is_instance_valid(region) and region.is_baking()


## Godot reads its setting for baking on threads only at startup, so a bake is waited for instead.
## It has ended once every thread of the pool has been free to take one of these tasks.
static func _wait_for_worker_threads() -> void:
	var threads: int = ProjectSettings.get_setting("threading/worker_pool/max_threads", -1)
	threads = threads if threads > 0 else OS.get_processor_count()
	var arrived := Semaphore.new()
	var released := Semaphore.new()
	var meet := func(_index: int) -> void:
		arrived.post()
		released.wait()
	var tasks := WorkerThreadPool.add_group_task(meet, threads, threads, true)
	var deadline := Time.get_ticks_msec() + _MAX_BAKE_MSEC
	for _thread in threads:
		while not arrived.try_wait() and Time.get_ticks_msec() < deadline:
			OS.delay_usec(100)
	released.post(threads)
	WorkerThreadPool.wait_for_group_task_completion(tasks)


## Godot never unloads such a script, so it is loaded now, while its variables are untouched.
static func _scripts_with_static_variables(folder: String) -> Array:
	var scripts := []
	if folder == "res://addons" or FileAccess.file_exists(folder.path_join(".gdignore")):
		return scripts
	for file in DirAccess.get_files_at(folder):
		var path := folder.path_join(file)
		if file.ends_with(".gd") and "static var " in FileAccess.get_file_as_string(path):
			scripts.append(load(path))
	for inner in DirAccess.get_directories_at(folder):
		scripts += _scripts_with_static_variables(folder.path_join(inner))
	return scripts.filter(is_instance_valid)
