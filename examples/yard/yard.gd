extends Node3D
## Three hunters try to tag a faster runner. This game knows nothing of fireteam:
## docs/tutorials/godot.md adds that, step by step.

var tags := 0


func tag() -> void:
	tags += 1
	$Status.text = "Tags: %d" % tags


func _on_time_up() -> void:
	print("Tags: %d" % tags)
	get_tree().paused = true
