extends SceneTree
## Answers each step of steps.json with the Godot add-on.

const Embedded := preload("embedded.gd")
const Json := preload("addons/fireteam/json.gd")
const Learner := preload("addons/fireteam/learner.gd")
const Playbook := preload("addons/fireteam/playbook.gd")
const Squad := preload("addons/fireteam/squad.gd")

var squad := Squad.new()
var learner := Learner.new()
var playbook := Playbook.new()


func _initialize() -> void:
	var json := Json.new()
	json.read("steps.json")
	for step: Dictionary in json.data:
		print("= ", JSON.stringify(call("_" + step.do, step), "", false, true))
	squad.free()
	quit()


func _language(step: Dictionary) -> Variant:
	for key: String in ["actions", "choices", "conditions", "numbers", "team_size"]:
		squad.set(key, step[key])
	return null


func _load_team(step: Dictionary) -> Variant:
	return {"error": squad.error_message} if squad.load_team(step.path) != OK else null


func _decide(step: Dictionary) -> Variant:
	var sensors := {}
	for sensor in squad.conditions + squad.numbers:
		sensors[sensor] = step.sensors[sensors.size()].hex_decode().decode_double(0)
	var decision := squad.decide(step.agent, sensors, step.get("class", ""))
	return decision if decision else {"error": squad.error_message}


func _remove(step: Dictionary) -> Variant:
	squad.remove(step.agent)
	return null


func _clear(_step: Dictionary) -> Variant:
	squad.clear()
	return null


func _outcome(status: Error) -> Variant:
	return {"error": learner.error_message} if status != OK else null


func _counts(split: Dictionary) -> Variant:
	return split.values() if split else _outcome(FAILED)


func _new_learner(step: Dictionary) -> Variant:
	return _outcome(learner.setup(step.options))


func _load_learner(step: Dictionary) -> Variant:
	return _outcome(learner.load_file(step.path, step.get("options", {})))


func _save(step: Dictionary) -> Variant:
	return _outcome(learner.save(step.path))


func _start(step: Dictionary) -> Variant:
	return _outcome(learner.start(step.state, step.time))


func _end_round(step: Dictionary) -> Variant:
	return _outcome(learner.end_round(step.result, step.state))


func _tell(step: Dictionary) -> Variant:
	return _outcome(learner.tell(step.event, step.state, step.time))


func _give_up(step: Dictionary) -> Variant:
	return _outcome(learner.give_up(step.time))


func _set_team_size(step: Dictionary) -> Variant:
	return _outcome(learner.set_team_size(step.agents))


func _split(step: Dictionary) -> Variant:
	return _counts(learner.split(step.agents))


func _best_split(step: Dictionary) -> Variant:
	return _counts(learner.best_split(step.state))


func _of_playbook(status: Error) -> Variant:
	return {"error": playbook.error_message} if status != OK else null


func _load_playbook(step: Dictionary) -> Variant:
	return _of_playbook(playbook.load_file(step.path, squad, step.options))


func _parse_playbook(step: Dictionary) -> Variant:
	return _of_playbook(playbook.parse(Embedded.text(), squad, step.options))


func _choose(step: Dictionary) -> Variant:
	var play := playbook.choose(step.state)
	squad.follow(play)
	return play.name


func _end_play(step: Dictionary) -> Variant:
	return _of_playbook(playbook.end_round(step.result))


func _win_rates(step: Dictionary) -> Variant:
	return {"rates": playbook.win_rates(step.state).values()}


func _save_playbook(step: Dictionary) -> Variant:
	return _of_playbook(playbook.save(step.path))


func _restore(step: Dictionary) -> Variant:
	return _of_playbook(playbook.restore(step.path))
