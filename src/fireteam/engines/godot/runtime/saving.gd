extends RefCounted
## Replaces a file so that no failure or crash loses what it held.

const _PARTIAL := ".partial"
const _PREVIOUS := ".previous"

## On Windows, Godot's rename first deletes the file that is in its way, and may then fail. So the
## old file is moved aside there, until the new one is in its place.
static var moves_aside := OS.get_name() == "Windows"


## The file to read for this path. That is the old one if a crash left it aside.
static func source_of(path: String) -> String:
	var is_aside := not FileAccess.file_exists(path) and FileAccess.file_exists(path + _PREVIOUS)
	return path + _PREVIOUS if is_aside else path


## Writes beside the file, and replaces it once all the text is there.
static func write(path: String, text: String) -> Error:
	var status := _store(path + _PARTIAL, text.to_utf8_buffer())
	if status == OK:
		status = _replace(path + _PARTIAL, path)
	var leftover := path + (_PREVIOUS if status == OK else _PARTIAL)
	if FileAccess.file_exists(leftover):
		DirAccess.remove_absolute(leftover)
	return status


static func _store(path: String, bytes: PackedByteArray) -> Error:
	var file := FileAccess.open(path, FileAccess.WRITE)
	if not file:
		return FileAccess.get_open_error()
	file.store_buffer(bytes)
	file.close()
	# Godot reports no failure to flush or close a file, so only reading it shows a full disk.
	return OK if FileAccess.get_file_as_bytes(path) == bytes else ERR_FILE_CANT_WRITE


static func _replace(partial: String, path: String) -> Error:
	var status := OK
	if moves_aside and FileAccess.file_exists(path):
		status = DirAccess.rename_absolute(path, path + _PREVIOUS)
	if status == OK:
		status = DirAccess.rename_absolute(partial, path)
	if status != OK and source_of(path) != path:
		DirAccess.rename_absolute(path + _PREVIOUS, path)
	# A rename says only that it failed.
	return OK if status == OK else ERR_FILE_CANT_WRITE
