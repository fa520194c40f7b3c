extends RefCounted
## A tree as the text of its team's file, with the readings that its tests went by.

const TeamTree := preload("tree.gd")
const _INDENT := "      "
## Each operator has its symbol, and how tightly it binds.
const _OPERATORS := {
	TeamTree.Operation.OR: ["or", 1],
	TeamTree.Operation.AND: ["and", 2],
	TeamTree.Operation.NOT: ["not", 3],
	TeamTree.Operation.GREATER: [">", 4],
	TeamTree.Operation.SMALLER: ["<", 4],
	TeamTree.Operation.ADD: ["+", 5],
	TeamTree.Operation.SUBTRACT: ["-", 5],
	TeamTree.Operation.MULTIPLY: ["*", 6],
	TeamTree.Operation.DIVIDE: ["/", 6],
	TeamTree.Operation.MODULUS: ["%", 6],
	TeamTree.Operation.POWER: ["**", 8],
}
const _ATOM := 9


## Each line's text, and whether it is on the way to the [param action], which is a node's place.
static func lines(tree: TeamTree, action: int, sensors: Dictionary, at := 0, indent := "") -> Array:
	var found := []
	var inner := indent
	while tree._operations[at] == TeamTree.Operation.IF:
		var then := tree._ends[at + 1]
		var is_lit := at <= action and action < tree._ends[at]
		var test := _expression(tree, at + 1, sensors if is_lit else {})
		found.append(["%s%s %s:" % [indent, "elif" if found else "if", test], is_lit])
		inner = indent + _INDENT
		found += lines(tree, action, sensors, then, inner)
		at = tree._ends[then]
	if found:
		found.append([indent + "else:", at == action])
	found.append([inner + "return " + _expression(tree, at, {}), at == action])
	return found


static func of_decision(decision: Array) -> String:
	return _call(decision[0], decision.slice(1).map(of_value))


static func of_value(value: Variant) -> String:
	return String.num(value, 3).trim_suffix(".0") if value is float else str(value)


static func _expression(tree: TeamTree, at: int, sensors: Dictionary, needed := 0) -> String:
	var word: Variant = tree._entries[at]
	var operation := tree._operations[at]
	if operation == TeamTree.Operation.SENSE and word in sensors:
		return "%s [%s]" % [word, of_value(sensors[word])]
	var operator: Array = _OPERATORS.get(operation, ["", 0])
	var parts := []
	var child := at + 1
	while child < tree._ends[at]:
		var is_enclosed := operation in [TeamTree.Operation.NOT, TeamTree.Operation.POWER]
		var binding: int = _ATOM if is_enclosed else operator[1] + parts.size()
		parts.append(_expression(tree, child, sensors, binding if operator[0] else 0))
		child = tree._ends[child]
	if not operator[0]:
		return _call(of_value(word), parts)
	parts.insert(parts.size() - 1, operator[0])
	return "(%s)" % " ".join(parts) if operator[1] < needed else " ".join(parts)


static func _call(name: String, arguments: Array) -> String:
	return "%s(%s)" % [name, ", ".join(arguments)] if arguments else name
