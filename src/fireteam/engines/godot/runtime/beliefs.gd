extends RefCounted
## What the learner believes, and how it chooses: a Bayesian bandit over splits.
##
## For each state, a regression relates the terms of a split to its result, which is the
## lambda-return of temporal-difference learning (Sutton, 1988). It explores by randomised priors
## (Osband, Aslanides and Cassirer, 2018). This follows BayesLearner in fireteam, step for step.

const Draws := preload("draws.gd")
const Holding := preload("holding.gd")
const Options := preload("options.gd")
const Regression := preload("regression.gd")
const RoleLimits := preload("role_limits.gd")
const Terms := preload("terms.gd")
## A visit waits for at most this many events before it is judged.
const HORIZON := 4
## An experiment with a held split lasts for this many decisions, so that its orders can work.
const SPELL := 12
## Running means of values and of errors reach back over about this many visits.
const SPAN := 50
## A lead of this many points over the target calls for the weakest play, and a lag for the best.
const FULL_CORRECTION := 2.0
## More than this is written off, so a spell out of reach of the target is not repaid in full.
const MOST_OWED := 6.0

## There is one for each state. With several states, [member shared] learns what holds in all.
var regressions: Array[Regression] = []
var shared: Regression
var holding: Holding
## For each state, the chance that we score next.
var values: Array[float] = []
## For each state, how many visits have ended there.
var visits: Array[int] = []
## The visits whose results are still adding up. Each has a claim on the next surprise.
var waiting: Array[Dictionary] = []
## How many visits have been judged.
var judged := 0
## The mean square of the errors in foreseeing them.
var variance := 0.25
## How far the last few have fallen short, in deviations.
var slump := 0.0
## Our share of the last few points.
var form := 0.5
## The points by which we are behind the target.
var owed := 0.0
## A loaded file may give the best split for each state, which holds until the next decision.
var stated_best := []
var prior: PackedFloat64Array

var _options: Dictionary


func _init(options: Dictionary) -> void:
	_options = options
	prior = Terms.prior(Options.first_shares(options), options.curvature)
	holding = Holding.new(options.states.size(), prior)
	for _state: String in options.states:
		regressions.append(Regression.new(prior.size()))
		values.append(0.5)
		visits.append(0)
	if regressions.size() > 1:
		shared = Regression.new(prior.size())


## Takes in a visit, during which the roles had these counts.
func learn(visit: Visit, counts: Array) -> void:
	var agents: float = RoleLimits.sum(counts)
	var expected := values[visit.state]
	var surprise := 0.0 if is_nan(visit.result) else _surprise(visit)
	# Where every event scores and orders work at once, each visit is a round of its own.
	var all_score: bool = _options.scoring.size() == _options.events.size()
	var is_round: bool = visit.is_graded or all_score and _options.order_delay == 0
	# If the new orders never arrived, the split before them was still in force.
	if waiting and not visit.took_effect:
		waiting[-1].result += surprise / 2
	for entry in waiting:
		entry.result += entry.claim * surprise
		entry.claim *= _options.credit
	if visit.took_effect and agents:
		# Later events are mostly the doing of later splits, so they count for half.
		var entry := {"state": visit.state, "claim": _options.credit / 2.0}
		entry.result = expected + surprise
		entry.shares = counts.map(func(count: int) -> float: return count / agents)
		entry.stalled = is_nan(visit.result)
		if not is_round:
			var terms := Terms.of(entry.shares)
			var by_state := regressions[visit.state].predict(terms, _prior_now())
			entry.forecasts = [by_state, holding.forecast(visit.state, terms)]
		waiting.append(entry)
	while waiting.size() > (0 if is_round else HORIZON - 1):
		_judge(waiting.pop_front(), is_round)


## The weights to choose by in a state. Decision 0 gives those with no experiment and no target.
func weigh(state: int, decision: int) -> PackedFloat64Array:
	var regression := regressions[state]
	var is_aiming := decision > 0 and _options.target_share != null
	# What is owed settles at whatever effort holds the target, against any opponent.
	var effort := clampf(owed / FULL_CORRECTION, -1, 1) if is_aiming else 1.0
	# A team that is getting what it wants has little to gain by experiments.
	var need := pow(2 * (1 - form if effort >= 0 else form), 3)
	need += 0.5 if is_aiming else judged / (judged + 100.0)
	var is_slow: bool = _options.order_delay > 0
	var spell := floori(decision / float(SPELL))
	# A target may call for a split unlike any that was tried, so it is sought more boldly.
	var draw := spell if is_slow and not is_aiming else decision
	var shift := _experiment(draw, need if decision else 0.0, 0.7)
	var weights := _aim(regression, _prior_now(), prior, effort, shift)
	var trust := holding.trust_in_states(is_slow)
	if trust < 1:
		shift = _experiment(spell, need if is_aiming else minf(decision, 1), 1.2)
		var if_held := _aim(holding.regression, holding.prior, holding.prior, effort, shift)
		for at in weights.size():
			weights[at] = trust * weights[at] + (1 - trust) * if_held[at]
	for at in weights.size():
		# A split that is sure to be given up counts as half a point worse than its results.
		weights[at] -= 0.5 * regression.stalls[at]
	return weights


## Draws a shift of the prior mean. It leans to plainer splits, which tell more.
func _experiment(draw: int, need: float, lean: float) -> PackedFloat64Array:
	var width: float = 0.4 * _options.exploration * need / sqrt(_options.roles.size())
	var shift := Draws.draws(_options.seed, draw, prior.size())
	shift[Terms.MIXING] -= lean
	for at in shift.size():
		shift[at] *= width
	return shift


## An effort of 1 seeks the best split, -1 the worst, and 0 the best under [param first].
static func _aim(
	regression: Regression,
	mean: PackedFloat64Array,
	first: PackedFloat64Array,
	effort: float,
	shift: PackedFloat64Array
) -> PackedFloat64Array:
	var shifted := shift.duplicate()
	for at in shifted.size():
		shifted[at] += effort * mean[at]
	var weights := regression.spread_of(shifted)
	for at in weights.size():
		weights[at] += effort * regression.results[at] + (1 - absf(effort)) * first[at]
	return weights


## Notes how the visit ended, and gives how much better that was than expected.
func _surprise(visit: Visit) -> float:
	var after := visit.result
	var bonus := 0.0
	if visit.scores:
		form += 0.2 * (visit.result - form)
		if _options.target_share != null:
			owed = clampf(owed + _options.target_share - visit.result, -MOST_OWED, MOST_OWED)
	else:
		after = values[visit.next_state]
		bonus = _options.sign_weight * (visit.result - 0.5)
	var change := after - values[visit.state]
	visits[visit.state] += 1
	values[visit.state] += change / mini(visits[visit.state] + 2, SPAN)
	return change + bonus


func _judge(entry: Dictionary, is_round: bool) -> void:
	var regression := regressions[entry.state]
	var terms := Terms.of(entry.shares)
	var noise := variance + 0.008
	var result: float = entry.result - 0.5
	var error := result - regression.predict(terms, _prior_now())
	var kept: float = 1 - 1.0 / _options.memory
	# A run of poor rounds suggests that the opponent has changed, so more is forgotten. Results
	# that share their events err together, so they cannot raise this alarm.
	if is_round:
		slump += (clampf(-error / sqrt(noise), -2, 2) - slump) / 8
		kept /= 1 + 4 * maxf(slump - 0.55, 0)
	else:
		if "forecasts" in entry:
			holding.compare(entry.forecasts, result, noise, _options.memory)
		holding.learn(entry.state, terms, result, noise, _options.memory)
		# A visit that shares its events with others tells less than a round does.
		noise *= 1 if entry.stalled else 2
	regression.observe(terms, result, float(entry.stalled), 0.65 * noise)
	regression.fade(kept)
	if shared:
		shared.observe(terms, result, 0, 0.4 * noise)
		shared.fade(kept)
	judged += 1
	variance += (error * error - variance) / mini(judged + 3, SPAN)


## The prior mean of any one state, which includes what holds in all of them.
func _prior_now() -> PackedFloat64Array:
	var mean := prior.duplicate()
	if shared:
		var share: float = 1.0 / (1 + 1.5 * _options.variety)
		for at in mean.size():
			mean[at] += shared.results[at] * share
	return mean


## A stay in a state under one split.
class Visit:
	var state: int
	var next_state: int
	## This is from 0 for a bad event to 1 for a good one, or NAN if the visit was given up.
	var result := NAN
	var scores := false
	var is_graded := false
	var took_effect := true
