class_name FireteamLearner
extends RefCounted
## Learns during play how to split a team among roles.
##
## This is fireteam's [code]bayes[/code] learner. It makes the same choices as in Python, and saves
## the same JSON.
## [codeblock]
## var learner := FireteamLearner.new()
## learner.setup({"roles": ["tank", "healer", "archer"], "team_size": 6})
## var split := learner.split()  # {"tank": 2, "healer": 2, "archer": 2}
## learner.end_round(1.0 if won else 0.0)
## [/codeblock]
## A call that fails logs why, sets [member error_message], and changes nothing else.

const Beliefs := preload("beliefs.gd")
const Json := preload("json.gd")
const LearnerFile := preload("learner_file.gd")
const Options := preload("options.gd")
const RoleLimits := preload("role_limits.gd")
const Saving := preload("saving.gd")
const Terms := preload("terms.gd")
const _NOT_READY := "call setup or load_file first"

## Why the last call failed.
var error_message := ""

var _options := {}
var _limits: RoleLimits
var _beliefs: Beliefs
# The number of decisions so far, the state, when it was entered, and the split in force.
var _now := {}


## Begins afresh, in the first state at time 0. A game of plain rounds needs only the first two:
## [br]- [code]roles[/code]: what an agent can be told to be.
## [br]- [code]team_size[/code]: how many agents there are.
## [br]- [code]seed[/code]: fixes all of its choices.
## [br]- [code]first_split[/code], [code]least[/code], [code]most[/code]: agents, by role.
## [br]- [code]target_share[/code]: the share of the points to aim for, such as 0.5.
## [br]- [code]states[/code]: the situations that may want different splits.
## [br]- [code]events[/code]: each event's sign, 1 if it is good for us and -1 if it is bad.
## [br]- [code]scoring[/code]: the events that score a point.
## [br]- [code]order_delay[/code]: how many seconds a split takes to reach the agents.
## [br]- Any setting of [code]bayes[/code], such as [code]memory[/code].
func setup(options: Dictionary) -> Error:
	var completed := Options.completed(options)
	if _report(_options_fault(completed)):
		return ERR_INVALID_PARAMETER
	_options = completed
	_limits = RoleLimits.new(completed)
	_beliefs = Beliefs.new(completed)
	_now = {"decisions": 0}
	return start()


## Begins a new match with its own clock, and keeps what was learned. By default it begins in the
## first state.
func start(state := "", time := 0.0) -> Error:
	if _report(_fault_of(state, time, time)):
		return ERR_INVALID_PARAMETER
	_beliefs.waiting.clear()
	_beliefs.owed = 0
	_enter(state if state else _options.states[0], time)
	return OK


## Learns from a round, and chooses the next split. [param result] is 1 for a win, 0 for a loss, or
## any grade in between. [param state] is that of the next round, and by default stays the same.
func end_round(result: float, state := "") -> Error:
	if not (result >= 0 and result <= 1):
		return _report("result: should be from 0 (a loss) to 1 (a win)")
	var visit := Beliefs.Visit.new()
	visit.result = result
	visit.scores = true
	visit.is_graded = true
	return _end_visit(visit, state, _now.get("since", 0.0))


## Learns from an event, after which the game is in [param state], and chooses a new split.
## [param time] is in seconds of the game.
func tell(event: String, state: String, time: float) -> Error:
	if not _options or event not in _options.events:
		return _report("unknown event '%s'" % event if _options else _NOT_READY)
	var visit := Beliefs.Visit.new()
	visit.result = float(_options.events[event] > 0)
	visit.scores = event in _options.scoring
	visit.took_effect = time - _now.since >= _options.order_delay
	return _end_visit(visit, state, time)


## Nothing has happened for too long. This counts that against the split, and chooses again.
func give_up(time: float) -> Error:
	return _end_visit(Beliefs.Visit.new(), "", time)


## Call this when agents join or leave. It fails if the roles' limits cannot be met.
func set_team_size(agents: int) -> Error:
	if _report(_limits.size_fault(agents) if _limits else _NOT_READY):
		return ERR_INVALID_PARAMETER
	_options.team_size = agents
	return OK


## How many should take each role now: of the whole team, or of so many agents.
func split(agents: Variant = null) -> Dictionary:
	if agents == null:
		agents = _options.get("team_size")
	if _report(_limits.room_fault(agents) if _limits else _NOT_READY):
		return {}
	return _named(_now.shares, agents)


## The best split known for a state, with no experimenting. By default it is the present one.
func best_split(state := "") -> Dictionary:
	if _report(_fault_of(state, 0, 0)):
		return {}
	return _named(_choose(state if state else _now.state, 0), _options.team_size)


## The learner as JSON, for a saved game of your own.
func to_json() -> String:
	return "" if _report(_fault_of("", 0, 0)) else LearnerFile.text_of(_options, _now, _beliefs)


## Writes that JSON to a file, such as [code]user://learner.json[/code].
func save(path: String) -> Error:
	var text := to_json()
	if not text:
		return ERR_UNCONFIGURED
	var status := Saving.write(path, text)
	if status:
		_report("%s: %s" % [path, error_string(status)])
	return status


## Becomes the learner in this JSON, in the middle of its match. If [param options] are given, they
## replace the saved ones, and must have the same roles and states.
func parse(text: String, options := {}) -> Error:
	var json := Json.new()
	return _report(_restore(json, options) if json.parse(text) else json.error_message)


## Reads a file, as [method parse] does text.
func load_file(path: String, options := {}) -> Error:
	var json := Json.new()
	var fault := _restore(json, options) if json.read(path) else json.error_message
	return _report("%s: %s" % [path, fault] if fault else "")


func _restore(json: Json, given: Dictionary) -> String:
	var fault := LearnerFile.kind_fault(json.data)
	if fault:
		return fault
	var saved := LearnerFile.options_of(json)
	if _options_fault(saved) or not LearnerFile.is_sound(json.data, saved):
		return LearnerFile.DAMAGED
	# The file is sound, so a fault from here on lies in the options.
	var options := Options.completed(given) if given else saved
	fault = _options_fault(options)
	if fault:
		return fault
	for key: String in ["roles", "states"]:
		if options[key] != saved[key]:
			return "it was saved with other %s, or with them in another order" % key
	var beliefs := Beliefs.new(options)
	if not LearnerFile.restore(json.data.learned, beliefs, options):
		return LearnerFile.DAMAGED
	_options = options
	_limits = RoleLimits.new(options)
	_beliefs = beliefs
	_now = LearnerFile.now_of(json.data)
	return ""


func _end_visit(visit: Beliefs.Visit, state: String, time: float) -> Error:
	if _report(_fault_of(state, time, _now.get("since", 0.0))):
		return ERR_INVALID_PARAMETER
	var next: String = state if state else _now.state
	visit.state = _options.states.find(_now.state)
	visit.next_state = _options.states.find(next)
	_beliefs.learn(visit, _limits.deal(_now.shares, _options.team_size))
	# An experiment under which nothing happens is held no longer.
	if is_nan(visit.result):
		_now.decisions += Beliefs.SPELL
	_enter(next, time)
	return OK


func _enter(state: String, time: float) -> void:
	_beliefs.stated_best = []
	var count: int = _now.decisions + 1
	_now = {"decisions": count, "state": state, "since": time, "shares": _choose(state, count)}


func _choose(state: String, decision: int) -> Array:
	if _beliefs.stated_best:
		return _beliefs.stated_best[_options.states.find(state)]
	if not _beliefs.judged:
		return Options.first_shares(_options)
	var weights := _beliefs.weigh(_options.states.find(state), decision)
	return Terms.best_shares(weights, _limits, _options.team_size)


func _named(shares: Array, agents: int) -> Dictionary:
	var named := {}
	for count in _limits.deal(shares, agents):
		named[_options.roles[named.size()]] = count
	return named


static func _options_fault(options: Dictionary) -> String:
	var fault := Options.fault_of(options)
	return fault if fault else RoleLimits.new(options).size_fault(options.team_size)


## Why the game cannot be in this state at this time, or "".
func _fault_of(state: String, time: float, since: float) -> String:
	if not _options:
		return _NOT_READY
	if state and state not in _options.states:
		return "unknown state '%s'" % state
	if not is_finite(time):
		return "time: should be a finite number of seconds"
	if time < since:
		return "time ran backwards, from %s to %s; for a new match, call start" % [since, time]
	return ""


func _report(fault: String) -> Error:
	if not fault:
		return OK
	error_message = fault
	push_error("fireteam: " + fault)
	return ERR_INVALID_PARAMETER
