extends RefCounted
## An even sample of one game's decisions, in order and of bounded size.
##
## One decision is kept from each stretch (stratified sampling). Which one varies, so that agents
## who take turns all get into the sample. The game's own generator is left alone.

## How many decisions there have been, and those that are kept.
var decisions := 0
var kept := []

var _limit: int
var _stretch := 1


func _init(limit: int) -> void:
	_limit = limit


## Counts a decision, and tells whether it should be added to [member kept].
func wants_next() -> bool:
	if decisions >= _limit * _stretch:
		_thin()
	decisions += 1
	return decisions > kept.size() * _stretch + hash([kept.size(), _stretch]) % _stretch


## Drops one of each two, which makes every stretch twice as long.
func _thin() -> void:
	var thinned := []
	for first in range(0, kept.size(), 2):
		thinned.append(kept[mini(first + hash([_stretch, first]) % 2, kept.size() - 1)])
	kept = thinned
	_stretch *= 2
