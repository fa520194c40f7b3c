extends RefCounted
## What is kept of one game's decisions, in order and of bounded size.
##
## Each entry has a rank, and is kept if that is under the ceiling. The ranks step by the golden
## ratio, so the sample is even, and never falls in step with agents who take turns. For a replay,
## every change of branch and every mark is kept too, until those fill half of the trace.

const _GOLDEN_STEP := 0.6180339887498949

var is_for_replay: bool
## For each agent, the tree and the node of its latest action.
var branches := {}

var _most: int
var _room: int
var _decisions := 0
var _rank := 0.0
var _ceiling := 1.0
# Each of these has a rank, the key of its list in the result, and the entry.
var _kept := []


func _init(most: int, for_replay: bool) -> void:
	_most = most
	_room = most >> 1
	is_for_replay = for_replay


## [param make_entry] is called only if the decision is kept.
func decided(agent: int, branch: Array, make_entry: Callable) -> void:
	var is_change: bool = is_for_replay and branches.get(agent, []) != branch
	branches[agent] = branch
	add("trace", make_entry, is_change)
	_decisions += 1


func add(section: String, make_entry: Callable, is_needed := false) -> void:
	_room -= int(is_needed)
	_rank = fmod(_rank + _GOLDEN_STEP, 1.0)
	var rank := 0.0 if is_needed else _rank
	if _room < 0 or rank > _ceiling:
		return
	_kept.append([rank, section, make_entry.call().merged({"order": _decisions})])
	while _kept.size() > _most:
		_ceiling /= 2
		_kept = _kept.filter(func(each: Array) -> bool: return each[0] <= _ceiling)


## The keys that it adds to the result.
func to_result() -> Dictionary:
	var result := {"decisions": _decisions, "trace": [], "places": [], "marks": [], "unit": "s"}
	for each: Array in _kept:
		result[each[1]].append(each[2])
	if is_for_replay:
		result.changes = "first" if _room < 0 else "all"
	return result
