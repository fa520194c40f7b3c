class_name FireteamPlaybook
extends RefCounted
## A few teams, and the learner that chooses among them during play.
##
## It makes the same choices as fireteam's [code]PlaybookLearner[/code], and saves the same JSON.
## [codeblock]
## var playbook := FireteamPlaybook.new()
## playbook.load_file("res://playbook.json", squad, {"target_share": 0.5})
## squad.follow(playbook.choose())
## playbook.end_round(1.0 if won else 0.0)
## [/codeblock]
## A call that fails logs why, sets [member error_message], and changes nothing else.

const Draws := preload("draws.gd")
const Files := preload("playbook_files.gd")
const Json := preload("json.gd")
const PlayBeliefs := preload("play_beliefs.gd")
const Saving := preload("saving.gd")
# A play gets the benefit of this many standard deviations of doubt, give or take the jitter.
const _OPTIMISM := 0.9
const _JITTER := 0.2
# With no target it aims above any win rate, so that the highest is the nearest.
const _OUT_OF_REACH := 10.0
# Each win that is owed raises the aim by this much.
const _CORRECTION := 0.3
# Once it holds the most calls it forgets the older ones, which keeps a saved learner small.
const _MOST_CALLS := 1000
const _CALLS_KEPT := 500
const _NOT_READY := "call load_file or parse first"

## Each play is a dictionary with its [code]name[/code] and an [code]about[/code] for people.
var plays := []
## Why the last call failed.
var error_message := ""

var _options := {}
var _score_range: Variant
# Each play's position, by its name.
var _places := {}
# The calls so far, and the wins by which it is short of its target.
var _decisions := 0
var _owed := 0.0
# The calls of finished rounds. A call has a state, a play's name and a result.
var _calls := []
# For each state, its call in this round, and what is believed there.
var _playing := {}
var _beliefs := {}


## Reads what [code]fireteam export playbook.toml --to json[/code] wrote, and begins afresh. Each
## play must fit the words of [param squad], which is not kept. All options may be left out:
## [br]- [code]seed[/code]: fixes all of its choices.
## [br]- [code]target_share[/code]: the share of the rounds to aim for, such as 0.5.
## [br]- [code]variety[/code]: the win rate, from 0 to 1, to give up rather than repeat one play.
func load_file(path: String, squad: Node, options := {}) -> Error:
	var json := Json.new()
	var fault := _begin(json.data, squad, options) if json.read(path) else json.error_message
	return _report(fault, path)


## Reads text, as [method load_file] does a file.
func parse(text: String, squad: Node, options := {}) -> Error:
	var json := Json.new()
	return _report(_begin(json.data, squad, options) if json.parse(text) else json.error_message)


## The play for this round, for [method FireteamSquad.follow]. Asking again before the round ends
## gives the same one. [param state] is any name for a situation that may want its own play. A round
## may pass through several, and each is learned apart.
func choose(state := "") -> Dictionary:
	if not _is_ready():
		return {}
	if state not in _playing:
		_decisions += 1
		_learn({"state": state, "play": plays[_best(_beliefs_in(state))].name, "result": null})
	return plays[_places[_playing[state].play]]


## Credits the result to every play that was chosen in this round, and begins the next.
## [param result] is 1 for a win, 0 for a loss, or any grade in between. If the playbook has a
## [code]score_range[/code], give the game's score instead.
func end_round(result: float) -> Error:
	if _score_range:
		result = clampf((result - _score_range[0]) / (_score_range[1] - _score_range[0]), 0, 1)
	if not (result >= 0 and result <= 1):
		var wanted := "the game's score" if _score_range else "from 0 (a loss) to 1 (a win)"
		return _report("result: should be " + wanted)
	if not _playing:
		return _report("no play was chosen in this round; call choose first")
	for entry: Dictionary in _playing.values():
		_learn(entry.merged({"result": result}, true))
	_playing.clear()
	if _options.target_share != null:
		_owed = clampf(_owed + _options.target_share - result, -Files.MOST_OWED, Files.MOST_OWED)
	if _calls.size() >= _MOST_CALLS:
		_replay(_calls.slice(-_CALLS_KEPT))
	return OK


## The result, from 0 to 1, that it now expects of each play, by the play's name.
func win_rates(state := "") -> Dictionary:
	var rates := {}
	for name: String in _places if _is_ready() else {}:
		rates[name] = clampf(_beliefs_in(state).rates[_places[name]], 0, 1)
	return rates


## What it has learned, as JSON for a saved game of your own.
func to_json() -> String:
	var file := {"format": Files.FORMAT, "learner": "playbook", "decisions": _decisions}
	file.merge({"owed": _owed, "calls": _calls + _playing.values()})
	return JSON.stringify(file, "", false, true) + "\n" if _is_ready() else ""


## Writes that JSON to a file, such as [code]user://player.json[/code].
func save(path: String) -> Error:
	if not _is_ready():
		return ERR_UNCONFIGURED
	var status := Saving.write(path, to_json())
	_report(error_string(status) if status else "", path)
	return status


## Goes on from a file that [method save] wrote, with this playbook and its options. Rounds of a
## play that the playbook now lacks are left out.
func restore(path: String) -> Error:
	var json := Json.new()
	return _report(_restore(json.data) if json.read(path) else json.error_message, path)


## Reads text, as [method restore] does a file.
func restore_json(text: String) -> Error:
	var json := Json.new()
	return _report(_restore(json.data) if json.parse(text) else json.error_message)


func _begin(file: Variant, squad: Node, given: Dictionary) -> String:
	var options := given.merged(Files.DEFAULTS)
	var fault := Files.options_fault(options)
	fault = fault if fault else Files.playbook_fault(file, squad)
	if fault:
		return fault
	plays = file.plays
	_options = options
	_score_range = file.get("score_range")
	_places = {}
	for play: Dictionary in plays:
		_places[play.name] = _places.size()
	_decisions = 0
	_owed = 0
	_replay([])
	return ""


func _restore(file: Variant) -> String:
	var fault := Files.saved_fault(file) if plays else _NOT_READY
	if not fault:
		_decisions = int(file.decisions)
		_owed = file.owed
		_replay(file.calls.filter(func(entry: Dictionary) -> bool: return entry.play in _places))
	return fault


## The position of the play whose win rate could be the nearest to the aim.
func _best(beliefs: PlayBeliefs) -> int:
	var target: Variant = _options.target_share
	var aim: float = _OUT_OF_REACH if target == null else target + _CORRECTION * _owed
	var draws := Draws.draws(_options.seed, _decisions, plays.size())
	var ratings := []
	for at in plays.size():
		var doubt := (_OPTIMISM + _JITTER * draws[at]) * sqrt(beliefs.covariance[at][at])
		var staleness: float = _options.variety * beliefs.recent_shares[at]
		ratings.append(doubt - absf(beliefs.rates[at] - aim) - staleness)
	return ratings.find(ratings.max())


func _beliefs_in(state: String) -> PlayBeliefs:
	if state not in _beliefs:
		var wins := plays.map(func(play: Dictionary) -> Array: return play.wins)
		_beliefs[state] = PlayBeliefs.new(wins)
	return _beliefs[state]


func _learn(entry: Dictionary) -> void:
	if entry.result == null:
		_playing[entry.state] = entry
	else:
		_calls.append(entry)
		_beliefs_in(entry.state).learn(_places[entry.play], entry.result)


## Beliefs follow from the calls alone, so a saved learner outlives edits to its plays.
func _replay(calls: Array) -> void:
	_calls = []
	_playing = {}
	_beliefs = {}
	for entry: Dictionary in calls:
		_learn(entry)


func _is_ready() -> bool:
	return _report("" if plays else _NOT_READY) == OK


func _report(fault: String, path := "") -> Error:
	if not fault:
		return OK
	error_message = "%s: %s" % [path, fault] if path else fault
	push_error("fireteam: " + error_message)
	return ERR_INVALID_PARAMETER
