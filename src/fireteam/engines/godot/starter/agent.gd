extends "unit.gd"
## One of the squad. To add a word, put it in game.toml and in the Squad node's Inspector, and then
## give it a meaning in `sensors` or `step`.

# Distances are in pixels, and rates are for each second.
const SPEED := 110.0
const REACH := 90.0
const DAMAGE := 40.0
const HEALING := 30.0
const SECONDS_DOWN := 6.0
const FAR := 1000.0

## Which tree it follows. Agents count from 1.
@export var number := 1

## An action's name, and then its arguments.
var order := ["guard"]
var carrying := false

var _seconds_left_down := 0.0

@onready var _home := position
# Each agent keeps to its own side of the road.
@onready var _lane := Vector2(0, 22 * (number - 2))


func _init() -> void:
	color = Color.CORNFLOWER_BLUE


func _draw() -> void:
	super()
	if carrying:
		draw_circle(Vector2.ZERO, 4, Color.GOLD, true, -1, true)
	# The View node shows the orders that come from trees.
	if game.follows_trees:
		return
	var caption := "%d %s" % [number, " ".join(order)]
	draw_string(
		ThemeDB.fallback_font, Vector2(-50, 20), caption, HORIZONTAL_ALIGNMENT_CENTER, 100, 9
	)


## All that its tree may ask about.
func sensors() -> Dictionary:
	var raider: Node2D = game.nearest(game.raiders, position)
	return {
		"carrying": carrying,
		"raid": raider != null,
		"closest_to_base": game.nearest(game.agents, game.base.position) == self,
		"health": health,
		"raiders": game.raiders.size(),
		"raider_distance": position.distance_to(raider.position) if raider else FAR,
		"base_distance": position.distance_to(game.base.position),
	}


## Carries out its order for one tick.
func step(delta: float) -> void:
	shot = Vector2.ZERO
	if health <= 0:
		_recover(delta)
		return
	var at_base: bool = game.base.overlaps_body(self)
	match order:
		["mine"]:
			carrying = carrying or game.mine.overlaps_body(self)
			walk((game.base.position if carrying else game.mine.position) + _lane, SPEED)
		["attack", var target]:
			var near: Vector2 = game.base.position if target == "leading" else position
			var raider: Node2D = game.nearest(game.raiders, near)
			if raider and not shoot(raider, REACH, DAMAGE * delta):
				walk(raider.position, SPEED)
		["guard"]:
			if (
				not shoot(game.nearest(game.raiders, position), REACH, DAMAGE * delta)
				and not at_base
			):
				walk(game.base.position, SPEED)
		["flee"] when game.raiders:
			walk(game.nearest(game.raiders, position).position, -SPEED)
	if at_base:
		health = minf(health + HEALING * delta, 100)
		if carrying:
			carrying = false
			game.record("delivered")


func hurt(damage: float) -> void:
	health -= damage
	if health <= 0:
		carrying = false
		position = _home
		_seconds_left_down = SECONDS_DOWN
		hide()
		game.squad.remove(number)  # Its allies no longer count on it.
		game.record("downed")


func _recover(delta: float) -> void:
	_seconds_left_down -= delta
	if _seconds_left_down <= 0:
		health = 100
		show()
