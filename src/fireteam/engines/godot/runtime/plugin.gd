@tool
extends EditorPlugin
## Keeps the bridge out of exported games. The rest of the add-on works without this plugin.

var _exporter := Exporter.new()


func _enter_tree() -> void:
	_exporter.folder = get_script().resource_path.get_base_dir()
	add_export_plugin(_exporter)


func _exit_tree() -> void:
	remove_export_plugin(_exporter)


class Exporter:
	extends EditorExportPlugin

	var folder := ""

	func _get_name() -> String:
		# Exporters run in the order of their names, and this one must come before "GDScript".
		return "Fireteam"

	func _export_file(path: String, _type: String, features: PackedStringArray) -> void:
		var is_bridge := path.begins_with(folder.path_join("bridge"))
		if path == folder.path_join("plugin.gd") or is_bridge and "fireteam" not in features:
			skip()
