extends RefCounted
## A learner as the same JSON that Python saves and loads.

const Beliefs := preload("beliefs.gd")
const Draws := preload("draws.gd")
const Holding := preload("holding.gd")
const Json := preload("json.gd")
const OldFormat := preload("old_format.gd")
const Options := preload("options.gd")
const Regression := preload("regression.gd")
const RoleLimits := preload("role_limits.gd")
const FORMAT := 2
const DAMAGED := "this is not a saved learner, or it is damaged"
const GAME_KEYS := ["states", "events", "scoring", "roles", "order_delay"]
const TEAM_KEYS := ["first_split", "least", "most", "team_size", "seed"]
## Each single number of the beliefs, and its range.
const NUMBERS := {
	"judged": [0, 1e15],
	"variance": [0, 1e12],
	"slump": [-1e6, 1e6],
	"form": [0, 1],
	"owed": [-1e6, 1e6],
}


static func text_of(options: Dictionary, now: Dictionary, beliefs: Beliefs) -> String:
	var file := {"format": FORMAT, "learner": "bayes", "game": _picked(options, GAME_KEYS)}
	file.settings = _picked(options, Options.SETTINGS.keys())
	file.merge(_picked(options, TEAM_KEYS))
	# Godot reads every number of a file as a float, and would write these back with a ".0".
	file.seed = int(file.seed)
	file.team_size = int(file.team_size)
	file.merge(now)
	file.learned = _picked(beliefs, ["values", "visits", "waiting"] + NUMBERS.keys())
	var parts := ["results", "stalls", "covariance"]
	file.learned.regressions = beliefs.regressions.map(_picked.bind(parts))
	file.learned.shared = _picked(beliefs.shared, parts) if beliefs.shared else null
	if beliefs.holding.visits.max():
		file.learned.holding = _picked(beliefs.holding, ["usual", "visits", "claimed", "confirmed"])
		file.learned.holding.regression = _picked(beliefs.holding.regression, parts)
	if beliefs.stated_best:
		file.learned.best = beliefs.stated_best
	return JSON.stringify(file, "", false, true) + "\n"


## Why this is not a file for this learner, or "".
static func kind_fault(file: Variant) -> String:
	if file is not Dictionary or file.get("learner") is not String:
		return DAMAGED
	if Json.format_fault(file, FORMAT):
		return Json.format_fault(file, FORMAT)
	if file.learner != "bayes":
		return "this is a '%s' learner, and only a 'bayes' one fits here" % file.learner
	for key: String in ["game", "settings", "learned"]:
		if file.get(key) is not Dictionary:
			return DAMAGED
	return ""


## The saved options, not yet checked.
static func options_of(json: Json) -> Dictionary:
	var options := _picked(json.data.game, GAME_KEYS)
	options.merge(_picked(json.data.settings, Options.SETTINGS.keys()))
	options.merge(_picked(json.data.merged({"least": {}, "most": {}}), TEAM_KEYS))
	# A double loses the last digits of a long seed.
	var digits: String = json.digits.get("seed", "")
	if digits.is_valid_int() and options.seed is float and options.seed > 0:
		options.seed = _seed_of(digits)
	return options


## Whether a file has every number that a learner with these options needs, and each in its range.
static func is_sound(file: Dictionary, options: Dictionary) -> bool:
	var are_beliefs := _are_old_sums if "chain" in file.learned else _are_beliefs
	return (
		Options.is_between(file.get("format"), 1, FORMAT)
		and Options.is_whole(file.get("decisions"), 1e15)
		and file.get("state") in options.states
		and file.get("since") is float
		and _are_shares(file.get("shares"), options.roles.size())
		and are_beliefs.call(file.learned, options.states.size(), options.roles.size())
	)


## Where the match stands, in a sound file.
static func now_of(file: Dictionary) -> Dictionary:
	return {"decisions": int(file.decisions)}.merged(_picked(file, ["state", "since", "shares"]))


## Fills new beliefs from a sound file, and gives whether its regressions were sound too.
static func restore(learned: Dictionary, beliefs: Beliefs, options: Dictionary) -> bool:
	if "chain" in learned:
		beliefs.owed = clampf(learned.owed, -Beliefs.MOST_OWED, Beliefs.MOST_OWED)
		return OldFormat.fill(learned, beliefs, options)
	if "holding" in learned and not _restore_holding(learned.holding, beliefs.holding):
		return false
	beliefs.stated_best = learned.get("best", [])
	for key: String in NUMBERS:
		beliefs.set(key, learned[key])
	beliefs.values.assign(learned["values"])
	beliefs.visits.assign(learned.visits)
	for entry: Dictionary in learned.waiting:
		beliefs.waiting.append(entry.merged({"state": int(entry.state)}, true))
	for state in beliefs.regressions.size():
		if not _restore_regression(learned.regressions[state], beliefs.regressions[state]):
			return false
	return not beliefs.shared or _restore_regression(learned.get("shared"), beliefs.shared)


static func _restore_holding(stored: Variant, holding: Holding) -> bool:
	if not (
		stored is Dictionary
		and _are_numbers(stored.get("usual"), holding.usual.size(), -1e6, 1e6)
		and _are_numbers(stored.get("visits"), holding.usual.size(), 0, 1e15)
		and Options.is_between(stored.get("claimed"), 0, 1e15)
		and Options.is_between(stored.get("confirmed"), -1e15, 1e15)
	):
		return false
	holding.usual.assign(stored.usual)
	holding.visits.assign(stored.visits)
	holding.claimed = stored.claimed
	holding.confirmed = stored.confirmed
	return _restore_regression(stored.get("regression"), holding.regression)


static func _restore_regression(stored: Variant, regression: Regression) -> bool:
	if stored is not Dictionary or stored.get("covariance") is not Array:
		return false
	var size := regression.results.size()
	var rows: Array = stored.covariance + [stored.get("results"), stored.get("stalls")]
	if rows.size() != size + 2 or not rows.all(_are_numbers.bind(size, -1e6, 1e6)):
		return false
	regression.results = stored.results
	regression.stalls = stored.stalls
	regression.covariance.assign(stored.covariance)
	return regression.is_sound()


static func _are_beliefs(learned: Dictionary, states: int, roles: int) -> bool:
	for key: String in NUMBERS:
		if not Options.is_between(learned.get(key), NUMBERS[key][0], NUMBERS[key][1]):
			return false
	return (
		_are_numbers(learned.get("values"), states, 0, 1)
		and _are_numbers(learned.get("visits"), states, 0, 1e15)
		and learned.get("regressions") is Array
		and learned.regressions.size() == states
		and learned.get("waiting") is Array
		and learned.waiting.size() < Beliefs.HORIZON
		and learned.waiting.all(_is_waiting.bind(states, roles))
		and ("best" not in learned or _is_list(learned.best, states, _are_shares.bind(roles)))
	)


static func _are_old_sums(sums: Dictionary, states: int, roles: int) -> bool:
	var is_row := _are_numbers.bind(1 + 2 * roles, -1e15, 1e15)
	return (
		_is_list(sums.chain, states, _are_numbers.bind(states + 2, 0, 1e15))
		and _is_list(sums.get("products"), states, _is_list.bind(1 + 2 * roles, is_row))
		and _is_list(sums.get("credits"), states, is_row)
		and _is_list(sums.get("stalls"), states, is_row)
		and Options.is_between(sums.get("owed"), -1e15, 1e15)
	)


static func _is_waiting(entry: Variant, states: int, roles: int) -> bool:
	return (
		entry is Dictionary
		and entry.get("stalled") is bool
		and Options.is_whole(entry.get("state"), states - 1)
		and Options.is_between(entry.get("result"), -1e6, 1e6)
		and Options.is_between(entry.get("claim"), 0, 1)
		and _are_shares(entry.get("shares"), roles)
		and ("forecasts" not in entry or _are_numbers(entry.forecasts, 2, -1e6, 1e6))
	)


static func _are_shares(list: Variant, roles: int) -> bool:
	return _are_numbers(list, roles, 0, 1) and absf(RoleLimits.sum(list) - 1) < 1e-9


static func _are_numbers(list: Variant, count: int, low: float, high: float) -> bool:
	return _is_list(list, count, Options.is_between.bind(low, high))


static func _is_list(list: Variant, count: int, is_item: Callable) -> bool:
	return list is Array and list.size() == count and list.all(is_item)


## A seed too large for an int becomes a smaller one that gives the same draws.
static func _seed_of(digits: String) -> int:
	if digits.length() < 19 or digits.length() == 19 and digits <= "9223372036854775807":
		return digits.to_int()
	var rest := 0
	for digit in digits:
		rest = (rest * 10 + digit.to_int()) % Draws.MODULUS
	return rest


## Some entries of a dictionary, or some properties of an object.
static func _picked(source: Variant, keys: Array) -> Dictionary:
	var picked := {}
	for key: String in keys:
		picked[key] = source.get(key)
	return picked
