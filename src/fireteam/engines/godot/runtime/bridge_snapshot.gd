extends RefCounted
## Remembers the state of some objects and of all that they refer to, and puts it back later.
##
## Objects and containers are restored in place, because scripts hold on to them: an autoload's
## name and a preloaded resource always mean the same object.

## These only change how a game looks or sounds, and some are slow to read.
const _SKIPPED: Array[String] = [
	"ArrayMesh",
	"AudioStream",
	"Environment",
	"Font",
	"Image",
	"Material",
	"Shader",
	"StyleBox",
	"Texture",
	"Theme",
]
## Containers may refer to each other in a circle, so only this many levels of them are followed.
const _MAX_NESTING := 8

## The random generators that were found. Their state comes from each game's seed instead.
var generators: Array[RandomNumberGenerator] = []

# For each object, its properties' values and the names of its metadata.
var _values := {}
var _metadata := {}
# For each node its children, for each timer whether it ran, and for each signal its callables.
var _children := {}
var _running := {}
var _connections := {}
# Each entry is an array or dictionary, and a copy of it.
var _containers := []
var _waiting := []


## Remembers an object, with its script's static variables and every resource that it can reach.
func add(object: Object) -> void:
	_waiting.append(object)
	while _waiting:
		var next: Object = _waiting.pop_back()
		if next not in _values:
			_remember(next)


## Remembers only these properties of an object, and the names of its metadata.
func add_properties(object: Object, names: Array) -> void:
	_metadata[object] = object.get_meta_list()
	_values[object] = {}
	for property: String in names:
		_values[object][property] = _detached(object.get(property))


func restore() -> void:
	for node: Variant in _children:
		if is_instance_valid(node):
			free_children(node, _children[node])
	for source: Signal in _connections:
		_restore_connections(source)
	for entry: Array in _containers:
		if entry[0] != entry[1]:
			entry[0].assign(entry[1])
	for object: Variant in _values:
		if is_instance_valid(object):
			_restore_properties(object)
	for timer: Variant in _running:
		if is_instance_valid(timer):
			timer.call("start" if _running[timer] else "stop")


## Frees a node's children, but for those in [param kept]. The last to come goes first.
static func free_children(node: Node, kept: Array) -> void:
	var children := node.get_children()
	children.reverse()
	for child: Variant in children:
		if is_instance_valid(child) and child not in kept:
			child.free()


func _remember(object: Object) -> void:
	add_properties(object, _property_names(object))
	_follow(_values[object].values())
	_follow(object.get_script())
	if object is Script:
		_follow([object.get_base_script(), object.get_script_constant_map().values()])
	elif object is PackedScene:
		_follow(object.get("_bundled").get("variants"))
	elif object is RandomNumberGenerator:
		generators.append(object)
	elif object is World2D or object is World3D:
		# A world makes its map when first asked, which must not look like a map that leaked.
		object.get_navigation_map()
	elif object is Node:
		_children[object] = object.get_children()
		_waiting.append_array(object.get_children())
	if object is Timer:
		_running[object] = not object.is_stopped()
	if object.get_script():
		for declared: Dictionary in object.get_script().get_script_signal_list():
			var source := Signal(object, declared.name)
			_connections[source] = _callables(source)


func _follow(value: Variant, nesting := 0) -> void:
	if typeof(value) == TYPE_OBJECT:
		# The tree and its root lead to everything, and are cleared in another way.
		if is_instance_valid(value) and value is not SceneTree and not _is_root(value):
			_waiting.append(value)
	elif (value is Array or value is Dictionary) and nesting < _MAX_NESTING:
		if nesting > 0 and not value.is_read_only():
			_containers.append([value, value.duplicate()])
		for item: Variant in value if value is Array else value.keys() + value.values():
			_follow(item, nesting + 1)


func _restore_properties(object: Object) -> void:
	for key in object.get_meta_list():
		if key not in _metadata[object]:
			object.remove_meta(key)
	var values: Dictionary = _values[object]
	for property: String in values:
		var now: Variant = object.get(property)
		if typeof(now) != typeof(values[property]) or now != values[property]:
			object.set(property, _detached(values[property]))


func _restore_connections(source: Signal) -> void:
	if not is_instance_valid(source.get_object()):
		return
	for callable: Callable in _callables(source):
		if callable not in _connections[source]:
			source.disconnect(callable)


static func _property_names(object: Object) -> Array:
	var usage := PROPERTY_USAGE_SCRIPT_VARIABLE
	if object is not Script and object is not PackedScene and not _SKIPPED.any(object.is_class):
		usage |= PROPERTY_USAGE_STORAGE
	var names := []
	for property in object.get_property_list():
		if property.usage & usage:
			names.append(property.name)
	return names


static func _is_root(object: Object) -> bool:
	return object == Engine.get_main_loop().root


static func _callables(source: Signal) -> Array:
	return source.get_connections().map(func(each: Dictionary) -> Callable: return each.callable)


## A packed array is copied, since the game could change it in place.
static func _detached(value: Variant) -> Variant:
	return value.duplicate() if typeof(value) >= TYPE_PACKED_BYTE_ARRAY else value
