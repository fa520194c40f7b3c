extends RefCounted
## What a squad remembers of each agent's last decision. Trees read it as further sensors.

const _UNDECIDED := ["", 0]

## The names of those sensors.
var conditions := PackedStringArray()
var numbers := PackedStringArray(["doing_for"])

# For each agent, its last action and for how many decisions it has kept that.
var _last := {}
# For each action, its place in the language. Then the readings of an agent that has yet to decide.
var _places := {}
var _readings := {"doing_for": 0}


func _init(signatures: PackedStringArray) -> void:
	for signature in signatures:
		var action := signature.get_slice("(", 0).strip_edges()
		_places[action] = conditions.size()
		conditions.append("doing(%s)" % action)
		numbers.append("allies_doing(%s)" % action)
		_readings[conditions[-1]] = false
		_readings[numbers[-1]] = 0


## The game's readings, with the memory's for this agent.
func recall(agent: int, sensors: Dictionary) -> Dictionary:
	var readings := _readings.merged(sensors)
	var last: Array = _last.get(agent, _UNDECIDED)
	if last[0]:
		readings[conditions[_places[last[0]]]] = true
		readings[numbers[_places[last[0]] + 1]] -= 1
		readings.doing_for = last[1]
	return readings


func remember(agent: int, action: String) -> void:
	var last: Array = _last.get(agent, _UNDECIDED)
	if action == last[0]:
		last[1] += 1
		return
	forget(agent)
	_last[agent] = [action, 1]
	_readings[numbers[_places[action] + 1]] += 1


func forget(agent: int) -> void:
	if agent in _last:
		_readings[numbers[_places[_last[agent][0]] + 1]] -= 1
		_last.erase(agent)


func clear() -> void:
	for agent: int in _last.keys():
		forget(agent)
