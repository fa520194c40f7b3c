extends RefCounted
## What a split does when it is held through every state, and when to go by that.
##
## Where states are quick and orders slow, a split bears its fruit in the states after its own. One
## cautious regression over all visits then forecasts better than those of the states. The two
## forecasts are weighed by stacking (Wolpert, 1992).

const Regression := preload("regression.gd")
## A visit's error is taken to have this many times its variance, since the effects are small.
const CAUTION := 20.0
## For the same reason, the prior's pull toward the first split is this much as strong.
const PULL := 0.07
## A cautious regression needs this many times as long a memory.
const PATIENCE := 100.0
## A state's usual result reaches back over about this many visits.
const SPAN := 400

var prior := PackedFloat64Array()
## This relates a split, in any state, to how far its result lies from that state's usual one.
var regression: Regression
var usual: Array[float] = []
var visits: Array[int] = []
## A faded sum that tells how far the states' forecasts have departed from this one's.
var claimed := 0.0
## A faded sum that tells how far the results bore that out.
var confirmed := 0.0


func _init(states: int, full_prior: PackedFloat64Array) -> void:
	for mean in full_prior:
		prior.append(PULL * mean)
	regression = Regression.new(prior.size())
	usual.resize(states)
	visits.resize(states)


## The weight, from 0 to 1, that the states' own regressions have earned.
func trust_in_states(are_orders_slow: bool) -> float:
	var imagined := 6.0 if are_orders_slow else 20.0  # Their first, full trust rests on this.
	# Their weights are much the larger, so a small share of them would still drown these.
	return pow(clampf((imagined + confirmed) / (imagined + claimed), 0, 1), 2)


func forecast(state: int, terms: PackedFloat64Array) -> float:
	return usual[state] + regression.predict(terms, prior)


func learn(
	state: int, terms: PackedFloat64Array, result: float, variance: float, memory: float
) -> void:
	var error := result - usual[state]
	regression.observe(terms, error, 0, CAUTION * variance)
	regression.fade(1 - 1 / (PATIENCE * memory))
	visits[state] += 1
	usual[state] += error / mini(visits[state] + 2, SPAN)


## Notes how a result bore out its two forecasts: that of its state, and that if held.
func compare(forecasts: Array, result: float, variance: float, memory: float) -> void:
	var kept := 1 - 1 / memory
	var claim: float = forecasts[0] - forecasts[1]
	claimed = kept * claimed + claim * claim / variance
	confirmed = kept * confirmed + claim * (result - forecasts[1]) / variance
