extends Node2D
## Harvest: three agents carry crystals home from a mine, while waves of raiders come to steal them.
##
## The whole game runs in physics ticks, and takes all that is random from Godot's global generator.
## That is why a seed always gives the same game, at any speed.

const Raider := preload("raider.tscn")
const TICKS_PER_DECISION := 3

## How long a game lasts.
@export var seconds := 30.0
## Turn this off to give the agents their orders yourself, as adapt.gd does.
@export var follows_trees := true
## How often waves of raiders come, beside the usual game.
@export var wave_rate := 1.0

var counts := {"delivered": 0, "stolen": 0, "repelled": 0, "downed": 0}
var raiders: Array[Node] = []
var time := 0.0

var _tick := 0
var _raiders_sent := 0
var _next_wave := randf_range(0, 3)
var _is_seen := DisplayServer.get_name() != "headless"

@onready var squad := $Squad
@onready var base: Area2D = $Base
@onready var mine: Area2D = $Mine
@onready var agents := $Agents.get_children()


func _ready() -> void:
	for agent in agents:
		squad.place(agent.number, agent)
	squad.place(1, base, "base")
	squad.place(1, mine, "mine")


func _physics_process(delta: float) -> void:
	if time >= _next_wave:
		_send_wave()
	for agent in agents:
		if follows_trees and agent.health > 0 and _tick % TICKS_PER_DECISION == 0:
			agent.order = squad.decide(agent.number, agent.sensors())
		agent.step(delta)
	for raider in raiders.duplicate():
		raider.step(delta)
	_tick += 1
	time = _tick * delta
	if _is_seen:
		_redraw()
	if time >= seconds:
		_end()


func score() -> int:
	return counts.delivered - counts.stolen


func record(event: String) -> void:
	counts[event] += 1
	squad.mark(event)


## The living unit that is nearest to a point, or null.
func nearest(units: Array[Node], to: Vector2) -> Node2D:
	var best: Node2D
	var least := INF
	for unit in units:
		var distance := to.distance_to(unit.position)
		if distance < least and unit.health > 0:
			best = unit
			least = distance
	return best


func _send_wave() -> void:
	var from := Vector2(randf_range(200, 540), 360 * randi_range(0, 1))
	for place in randi_range(1, 4):
		var raider := Raider.instantiate()
		raider.position = from + Vector2(24 * place, 0)
		raiders.append(raider)
		$Raiders.add_child(raider)
		_raiders_sent += 1
		squad.place(_raiders_sent, raider, "raider")
	_next_wave = time + randf_range(5, 10) / wave_rate


func _redraw() -> void:
	$Status.text = "%d s    delivered %d    stolen %d" % [time, counts.delivered, counts.stolen]
	for unit in agents + raiders:
		unit.queue_redraw()


func _end() -> void:
	set_physics_process(false)
	squad.finish(score(), counts)
	if not squad.is_driven():
		print("Score %d" % score())
		if not _is_seen:
			get_tree().quit()
