"""The add-on reads requests whole from the input as Godot gives it on Windows.

There is no Godot for Windows to run here, so a class stands in for the two functions of
`OS_Windows`. Each calls ReadFile once, which gives whatever has arrived, up to the size asked for.
"""

import re

import pytest

from fireteam.engines._projects import runtime_files
from tests.engines.programs import require, run

SCRIPT = """extends SceneTree
class Windows:
	static var arrived := []
	static func read(size: int) -> PackedByteArray:
		if not arrived:
			print("It waits for ever.")
			return PackedByteArray()
		var bytes: PackedByteArray = arrived.pop_front()
		if bytes.size() > size:
			arrived.push_front(bytes.slice(size))
		return bytes.slice(0, size)
	static func read_string_from_stdin(size: int) -> String:
		return read(size).get_string_from_utf8().rstrip("\\n")
	static func read_buffer_from_stdin(size: int) -> PackedByteArray:
		var bytes := read(size)
		while bytes and bytes.size() < size:
			bytes.append(63)
		return bytes
func _initialize():
	var whole := 0
	for length in [1, 1022, 1023, 1024, 2047, 2048]:
		var bytes := ("x".repeat(length) + "\\n").to_utf8_buffer()
		for parts in [[bytes], [bytes.slice(0, 1), bytes.slice(1)]]:
			Windows.arrived = parts
			whole += int(_read_line() == "x".repeat(length) and not Windows.arrived)
	print(whole, " lines were read whole.")
	quit()
"""


@pytest.mark.slow
def test_a_line_ends_at_its_newline_however_it_arrives(tmp_path):
    require("godot")
    bridge = runtime_files("godot")["addons/fireteam/bridge.gd"]
    parts = re.findall(r"^const \w+ := \d+\n|^static func _read_line.*\n(?:\t.*\n)+", bridge, re.M)
    (tmp_path / "reader.gd").write_text(SCRIPT + "".join(parts).replace("OS.", "Windows."))
    (tmp_path / "project.godot").touch()
    done = run("godot", "--headless", "--no-header", "--script", "reader.gd", cwd=tmp_path)
    assert (done.stdout, done.stderr) == ("12 lines were read whole.\n", "")
