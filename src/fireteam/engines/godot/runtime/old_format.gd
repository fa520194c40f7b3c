extends RefCounted
## Converts the beliefs of format 1, as fireteam itself does.
##
## They were faded sums over the visits to each state, for a regression with other terms: a
## constant, the roles' shares, and their curves. "chain" counts how the visits ended: in each
## state, in our point, or in theirs. "products", "credits" and "stalls" add up the products of
## their terms, their terms times their credit, and the terms of those given up.

const Beliefs := preload("beliefs.gd")
const Options := preload("options.gd")
const Regression := preload("regression.gd")
const Terms := preload("terms.gd")
const MOST_SPLITS := 300


## Fills new beliefs from sums of the right shapes, and gives whether they were sound.
static func fill(sums: Dictionary, beliefs: Beliefs, options: Dictionary) -> bool:
	var roles: int = options.roles.size()
	var overall := [0.1]
	var credits := []
	for at in 2 * roles:
		overall.append(1.0 if at < roles else pow(options.curvature, -2))
	for at in overall.size():
		credits.append(_total(sums.credits.map(func(each: Array) -> float: return each[at])))
	var in_all := _fit(sums.products, overall, credits)
	if not in_all or not _fill_values(sums, beliefs):
		return false
	var precision := overall.map(func(each: float) -> float: return each / options.variety ** 2)
	var is_blank: bool = sums.credits.all(func(each: Array) -> bool: return not each.any(_is_some))
	var splits := _splits(roles, options.team_size)
	for state in beliefs.regressions.size():
		# An event's credit was its change in the chance of scoring next, plus its weighted sign.
		var evidence := []
		for at in precision.size():
			var credit: float = sums.credits[state][at] + precision[at] * in_all[at]
			evidence.append(credit / (1 + 2 * options.sign_weight))
		var weights := _fit([sums.products[state]], precision, evidence)
		var stalls := _fit([sums.products[state]], precision, sums.stalls[state])
		if not weights:
			return false
		if beliefs.visits[state]:
			_teach_stalls(beliefs.regressions[state], beliefs.visits[state], splits, stalls)
			_adopt(beliefs, state, weights, sums.products[state][0])
		var best := Options.first_shares(options) if is_blank else _best(splits, weights, stalls)
		beliefs.stated_best.append(best)
	return true


## Each state had half an imagined point for each side, so that the chain always ended.
static func _fill_values(sums: Dictionary, beliefs: Beliefs) -> bool:
	var states := beliefs.values.size()
	var rows := []
	for chain: Array in sums.chain:
		var row := chain.slice(0, states).map(func(count: float) -> float: return -count)
		row[rows.size()] += _total(chain) + 1
		rows.append(row + [chain[states] + 0.5])
	var chances := _solve(rows)
	for state in chances.size():
		beliefs.values[state] = clampf(chances[state], 0, 1)
		beliefs.visits[state] = ceili(maxf(sums.products[state][0][0], 0))
		beliefs.judged += beliefs.visits[state]
	beliefs.form = _total(beliefs.values) / states
	return not chances.is_empty()


## This also makes the new regression as certain as the old evidence warrants.
static func _teach_stalls(
	regression: Regression, visits: int, splits: Array, stalls: Array
) -> void:
	# The old evidence was noisier, so an old visit counts as 0.3 of a new one.
	var noise := 0.25 * splits.size() / (0.3 * mini(visits, 1000))
	for shares: Array in splits:
		regression.observe(Terms.of(shares), 0, clampf(_worth(shares, stalls), 0, 1), noise)


## Has a state's new regression hold the saved weights.
static func _adopt(beliefs: Beliefs, state: int, saved: Array, summed_terms: Array) -> void:
	var regression := beliefs.regressions[state]
	var visits := beliefs.visits[state]
	var roles := saved.size() >> 1
	var even := range(roles).map(func(_role: int) -> float: return 1.0 / roles)
	var usual := Regression.dot(summed_terms, saved) / visits
	var level := beliefs.values[state] - 0.5 + _worth(even, saved) - usual
	var weights := [level / Terms.LEVEL_SCALE, 0.0, 0.0]
	for role in roles:
		var slope: float = saved[1 + role] * roles / Terms.SHARE_SCALE
		weights.append_array([slope, 2 * saved[1 + roles + role] / Terms.CURVE_SCALE, 0.0])
	var spread := regression.spread_of(beliefs.prior)
	for at in weights.size():
		# Today's prior keeps a say where the evidence is thin.
		var weight: float = weights[at] + beliefs.prior[at] * 10 / (10 + visits)
		regression.results[at] = clampf(weight, -1e3, 1e3) - spread[at]


## The split that the saved learner held to be best. It passed over those that stalled more.
static func _best(splits: Array, weights: Array, stalls: Array) -> Array:
	var limit: float = splits.map(_worth.bind(stalls)).min() + 0.15
	var safe := splits.filter(func(each: Array) -> bool: return _worth(each, stalls) <= limit)
	var worths := safe.map(_worth.bind(weights))
	return safe[worths.find(worths.max())]


static func _worth(shares: Array, weights: Array) -> float:
	var worth: float = weights[0]
	for role in shares.size():
		var curve: float = 2 * shares[role] * (1 - shares[role])
		worth += shares[role] * weights[1 + role] + curve * weights[1 + shares.size() + role]
	return worth


## Every split of the team or, if there are many, of a smaller one.
static func _splits(roles: int, team_size: int) -> Array:
	var agents := 1
	var count := float(roles)
	while agents < team_size and count * (agents + roles) / (agents + 1) <= MOST_SPLITS:
		count = count * (agents + roles) / (agents + 1)
		agents += 1
	return _deals(roles, agents, agents)


static func _deals(roles: int, left: int, agents: float) -> Array:
	if roles == 1:
		return [[left / agents]]
	var deals := []
	for given in range(left, -1, -1):
		for rest: Array in _deals(roles - 1, left - given, agents):
			deals.append([given / agents] + rest)
	return deals


## Solves a regression on the summed products of some states, with this prior precision.
static func _fit(products: Array, precision: Array, evidence: Array) -> Array:
	var rows := []
	for row in precision.size():
		rows.append([])
		for at in precision.size():
			var sum := _total(products.map(func(each: Array) -> float: return each[row][at]))
			rows[row].append(sum + (precision[row] if at == row else 0.0))
		rows[row].append(evidence[row])
	return _solve(rows)


## Gauss-Jordan elimination, on rows that end with their right side. Unsound sums give no solution.
static func _solve(rows: Array) -> Array:
	for pivot in rows.size():
		if not rows[pivot][pivot] > 1e-30:
			return []
		for row in rows.size():
			var factor: float = 0.0 if row == pivot else rows[row][pivot] / rows[pivot][pivot]
			for at in range(pivot, rows.size() + 1):
				rows[row][at] -= factor * rows[pivot][at]
	return range(rows.size()).map(func(row: int) -> float: return rows[row][-1] / rows[row][row])


static func _total(numbers: Array) -> float:
	return numbers.reduce(func(sum: float, each: float) -> float: return sum + each, 0.0)


static func _is_some(number: float) -> bool:
	return number != 0
