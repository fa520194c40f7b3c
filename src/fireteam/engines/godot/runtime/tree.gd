extends RefCounted
## One agent's tree, as arrays of its nodes in prefix order, and what each node means.

enum Operation {
	IF,
	NOT,
	AND,
	OR,
	GREATER,
	SMALLER,
	ADD,
	SUBTRACT,
	MULTIPLY,
	DIVIDE,
	MODULUS,
	POWER,
	ABS,
	MIN,
	MAX,
	ACT,
	CHOICE,
	SENSE,
	CONSTANT,
}

const MAX_DEPTH := 90
const _LARGEST := 1.7976931348623157e308
## For each type, its operators and the types of their arguments.
const _OPERATORS := {
	"action": {"if": ["condition", "action", "action"]},
	"condition":
	{
		"not": ["condition"],
		"and": ["condition", "condition"],
		"or": ["condition", "condition"],
		"greater": ["number", "number"],
		"smaller": ["number", "number"],
	},
	"number":
	{
		"add": ["number", "number"],
		"subtract": ["number", "number"],
		"multiply": ["number", "number"],
		"divide": ["number", "number"],
		"modulus": ["number", "number"],
		"power": ["number", "number"],
		"abs": ["number"],
		"min": ["number", "number"],
		"max": ["number", "number"],
	},
}

## The names of the sensors that this tree reads, as keys.
var sensors_read := {}

var _entries: Array
var _operations := PackedInt32Array()
# Where each node's subtree ends, which is where its next sibling begins.
var _ends := PackedInt32Array()
# How often each action has been chosen, by its position.
var _fired := {}
var _last_fired := 0


## For each type in a game, its words. Each has its operation and the types of its arguments.
static func words_of(
	actions: Array, choices: Array, conditions: Array, numbers: Array
) -> Dictionary:
	var words := {"action": {}, "condition": {}, "number": {}}
	for type: String in _OPERATORS:
		for word: String in _OPERATORS[type]:
			words[type][word] = [Operation[word.to_upper()], _OPERATORS[type][word]]
	# The game's own words replace those, since one of them may be called "min".
	for signature: Array in actions.map(split_signature):
		words.action[signature[0]] = [Operation.ACT, signature.slice(1)]
	for signature: Array in choices.map(split_signature):
		words[signature[0]] = {}
		for word: String in signature.slice(1):
			words[signature[0]][word] = [Operation.CHOICE, []]
	for word: String in conditions:
		words.condition[word] = [Operation.SENSE, []]
	for word: String in numbers:
		words.number[word] = [Operation.SENSE, []]
	return words


## The words of a signature: "go(place)" gives "go" and "place".
static func split_signature(signature: String) -> Array:
	return Array(signature.replace(" ", "").replace("(", ",").trim_suffix(")").split(",", false))


## Takes a list of words and numbers. Gives what is wrong with it, or "".
func read(entries: Variant, words: Dictionary) -> String:
	if entries is not Array:
		return "it should be a list"
	_entries = entries
	_ends.resize(_entries.size())
	var fault := _read_subtree("action", words, 1)
	if not fault and _operations.size() < _entries.size():
		return "it goes on after its last action"
	return fault


## The action that the tree takes, followed by its arguments.
func decide(sensors: Dictionary) -> Array:
	var at := 0
	while _operations[at] == Operation.IF:
		var then := _ends[at + 1]
		at = then if _value(at + 1, sensors) else _ends[then]
	_fired[at] += 1
	_last_fired = at
	var decision := [_entries[at]]
	var argument := at + 1
	while argument < _ends[at]:
		if _operations[argument] == Operation.CHOICE:
			decision.append(_entries[argument])
		else:
			decision.append(_value(argument, sensors))
		argument = _ends[argument]
	return decision


## How often each action has been chosen, in the order of the tree.
func branch_counts() -> Array:
	return _fired.values()


## The place of the last decision's action among the tree's actions, counting from 0.
func last_branch() -> int:
	return _fired.keys().find(_last_fired)


## Every value is finite: an overflow is the largest double, and NaN is 0.
static func finite(value: float) -> float:
	return 0.0 if is_nan(value) else clampf(value, -_LARGEST, _LARGEST)


func _read_subtree(type: String, words: Dictionary, depth: int) -> String:
	var at := _operations.size()
	if at == _entries.size():
		return "it ends where a word of type '%s' is due" % type
	if depth > MAX_DEPTH:
		return "it is over the limit of %d levels deep" % MAX_DEPTH
	var entry: Variant = _entries[at]
	var word: Array = words.get(type, {}).get(entry, [])
	if entry is float and type == "number":
		word = [Operation.CONSTANT, []]
	if not word:
		return "the game has no %s '%s'" % [type, str(entry).trim_suffix(".0")]
	_operations.append(word[0])
	if word[0] == Operation.ACT:
		_fired[at] = 0
	elif word[0] == Operation.SENSE:
		sensors_read[entry] = true
	for argument: String in word[1]:
		var fault := _read_subtree(argument, words, depth + 1)
		if fault:
			return fault
	_ends[at] = _operations.size()
	return ""


## The value of a number, or of a condition as 1 or 0.
func _value(at: int, sensors: Dictionary) -> float:
	var value: float
	if _operations[at] == Operation.CONSTANT:
		return _entries[at]
	if _operations[at] == Operation.SENSE:
		value = float(sensors[_entries[at]])
	else:
		var second := _ends[at + 1]
		var right := _value(second, sensors) if second < _ends[at] else 0.0
		value = _calculate(_operations[at], _value(at + 1, sensors), right)
	return value if is_finite(value) else finite(value)


static func _calculate(operation: int, left: float, right: float) -> float:
	var value := 0.0
	match operation:
		Operation.GREATER:
			value = float(left > right)
		Operation.SMALLER:
			value = float(left < right)
		Operation.NOT:
			value = float(left == 0.0)
		Operation.AND:
			value = float(left != 0.0 and right != 0.0)
		Operation.OR:
			value = float(left != 0.0 or right != 0.0)
		Operation.ADD:
			value = left + right
		Operation.SUBTRACT:
			value = left - right
		Operation.MULTIPLY:
			value = left * right
		Operation.DIVIDE:
			value = 1.0 if right == 0.0 else left / right
		Operation.MODULUS:
			value = 1.0 if right == 0.0 else fmod(left, right)
		Operation.POWER:
			value = pow(absf(left), right)
		Operation.ABS:
			value = absf(left)
		Operation.MIN:
			value = minf(left, right)
		Operation.MAX:
			value = maxf(left, right)
	return value
