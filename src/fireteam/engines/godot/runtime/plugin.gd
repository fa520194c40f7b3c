@tool
extends EditorPlugin
## Puts what a squad needs into exported games, and keeps the bridge out of them. In the editor, the
## add-on works without this plugin.

var _exporter := Exporter.new()


func _enter_tree() -> void:
	_exporter.folder = get_script().resource_path.get_base_dir()
	add_export_plugin(_exporter)


func _exit_tree() -> void:
	remove_export_plugin(_exporter)


## A preset of selected scenes or resources takes only their dependencies, among which Godot counts
## neither a script's preloads nor a file that a string names. This adds those that are fireteam's.
class Exporter:
	extends EditorExportPlugin

	var folder := ""

	var _is_selection := false
	# The paths that are in the export so far, so that none goes in twice.
	var _exported := {}
	var _quoted := RegEx.create_from_string("[\"']((?:res|uid)://[^\"\\n]+?)[\"'](?!\\w)")

	func _get_name() -> String:
		# Exporters run in the order of their names, and this one must come before "GDScript".
		return "Fireteam"

	func _export_begin(
		features: PackedStringArray, _is_debug: bool, _path: String, _flags: int
	) -> void:
		_exported = {}
		_is_selection = get_export_preset().get_export_filter() in [
			EditorExportPreset.EXPORT_SELECTED_SCENES, EditorExportPreset.EXPORT_SELECTED_RESOURCES
		]
		if not _is_selection:
			return
		for file in DirAccess.get_files_at(folder):
			var path := folder.path_join(file)
			if file.ends_with(".gd") and not _stays_behind(path, features):
				_add(path)

	func _export_file(path: String, type: String, features: PackedStringArray) -> void:
		if path in _exported or _stays_behind(path, features):
			skip()
			return
		_exported[path] = true
		if not _is_selection:
			return
		for found in _quoted.search_all(_text_of(path, type)):
			var named := _path_of(found.get_string(1))
			if _is_fireteams(named):
				_add(named)

	func _stays_behind(path: String, features: PackedStringArray) -> bool:
		var is_bridge := path.begins_with(folder.path_join("bridge"))
		return path == folder.path_join("plugin.gd") or is_bridge and "fireteam" not in features

	## Adds a file, unless it is there already or the preset's filter excludes it.
	func _add(path: String) -> void:
		for filter in get_export_preset().get_exclude_filter().split(",", false):
			var pattern := filter.strip_edges()
			if path.matchn(pattern) or path.trim_prefix("res://").matchn(pattern):
				return
		if path not in _exported:
			_exported[path] = true
			add_file(path, FileAccess.get_file_as_bytes(path), false)

	## Text that quotes each string of a scene, a resource or a script.
	static func _text_of(path: String, type: String) -> String:
		if path.get_extension() in ["tscn", "tres", "gd", "cs"]:
			return FileAccess.get_file_as_string(path)
		if path.get_extension() == "scn" and type == "PackedScene":
			return JSON.stringify(load(path)._bundled.variants)
		return ""

	static func _path_of(named: String) -> String:
		var id := ResourceUID.text_to_id(named)
		return ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else named

	## Whether this is a team, a playbook or a saved learner.
	static func _is_fireteams(path: String) -> bool:
		if path.get_extension().to_lower() != "json" or not FileAccess.file_exists(path):
			return false
		var json := JSON.new()
		if json.parse(FileAccess.get_file_as_string(path)) != OK or json.data is not Dictionary:
			return false
		var keys: Array = json.data.keys()
		return "format" in keys and ("trees" in keys or "plays" in keys or "learner" in keys)
