class_name FireteamView
extends CanvasLayer
## Shows why a squad's agents act, while the game runs. Add it anywhere in the scene.
##
## Each agent that [method FireteamSquad.place] has placed gets its action above it, in 2D or 3D.
## The others are listed in a corner. Click one, or press [member next_key], to see its tree and
## readings. Whenever the team's file is exported again, the squad plays the new team.
##
## It does nothing in a release build, or where there is no window.

const Squad := preload("squad.gd")
const TreeText := preload("view_text.gd")
const _CHECK_MSEC := 500
## A greater number, such as an instance ID, is left out of an agent's words.
const _LONGEST_NUMBER := 10000
const _MARGIN := 6.0
const _PLATE := Color(0.08, 0.1, 0.14, 0.85)
const _LIT := Color(0.98, 0.91, 0.42)
const _DIM := Color(0.67, 0.71, 0.77)

## The squad to show. By default it is the scene's first that is no opponent.
@export var squad: Squad
## The agent whose tree is shown, or 0 for none. If it is not in the game, the first is shown.
@export var agent := 1
## This key shows the next agent's tree, and after the last one none.
@export var next_key := KEY_F3
@export var font_size := 13
## How far above a unit its action stands, in pixels.
@export var lift := 24.0

# The text is drawn on a page that has the window's own pixels, however the game is stretched.
var _page := SubViewport.new()
var _frame := Sprite2D.new()
var _canvas := Node2D.new()
# The project's own font may be far larger, or lack the operators.
var _font := SystemFont.new()
# For each agent, its latest decision, with its tree, readings and branch.
var _latest := {}
# For each agent, where its action was last drawn.
var _plates := {}
var _digest := ""
var _next_check := 0


func _init() -> void:
	add_child(_page, false, INTERNAL_MODE_BACK)
	add_child(_frame, false, INTERNAL_MODE_BACK)
	_page.add_child(_canvas)


func _ready() -> void:
	if not OS.is_debug_build() or not _has_window():
		process_mode = PROCESS_MODE_DISABLED
		return
	process_mode = PROCESS_MODE_ALWAYS
	layer = 128
	# A game of a few hundred pixels that is enlarged as one picture has no room for text.
	if get_window().content_scale_mode == Window.CONTENT_SCALE_MODE_VIEWPORT:
		get_window().content_scale_mode = Window.CONTENT_SCALE_MODE_CANVAS_ITEMS
	_font.font_names = ["sans-serif"]
	_page.transparent_bg = true
	_page.disable_3d = true
	_page.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	_frame.centered = false
	_frame.texture = _page.get_texture()
	_canvas.draw.connect(_draw_all)
	_fit_page()
	_find_squad()


func _process(_delta: float) -> void:
	_fit_page()
	_canvas.queue_redraw()
	if Time.get_ticks_msec() >= _next_check:
		_next_check = Time.get_ticks_msec() + _CHECK_MSEC
		_find_squad()
		_reload_if_changed()


func _input(event: InputEvent) -> void:
	if not (visible and event.is_pressed()):
		return
	if event is InputEventKey and event.keycode == next_key:
		var later := _latest.keys().filter(func(number: int) -> bool: return number > _shown())
		agent = later.min() if later else 0
	elif event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT:
		for number: int in _plates:
			if _plates[number].has_point(event.position / _frame.scale):
				agent = number


func _shown() -> int:
	return _latest.keys().min() if agent and _latest and agent not in _latest else agent


func _has_window() -> bool:
	return DisplayServer.get_name() != "headless"


func _fit_page() -> void:
	var stretch := get_viewport().get_final_transform().get_scale()
	_page.size = (get_viewport().get_visible_rect().size * stretch).round()
	_frame.scale = Vector2.ONE / stretch


## A script may make the squad at any time.
func _find_squad() -> void:
	if not is_instance_valid(squad):
		var nodes := get_tree().root.find_children("*", "", true, false)
		var ours := nodes.filter(func(it: Node) -> bool: return it is Squad and not it.is_opponent)
		squad = ours[0] if ours else null
		_latest = {}
	if squad and not squad.decided.is_connected(_on_decided):
		squad.decided.connect(_on_decided)
		squad.removed.connect(func(number: int) -> void: _latest.erase(number))


func _reload_if_changed() -> void:
	# A squad whose file could not be read at the start gets its team once that is mended.
	var path: String = (squad._team_path if squad._trees else squad.team_file) if squad else ""
	var digest := path + FileAccess.get_md5(path) if path else ""
	if _digest.begins_with(path) and digest != _digest and path:
		squad.error_message = ""
		squad.load_team(path)
	_digest = digest


func _on_decided(number: int, decision: Array, sensors: Dictionary) -> void:
	var tree := squad._last_tree
	_latest[number] = {
		"words": ("%d " % number if number < _LONGEST_NUMBER else "") + TreeText.of_decision(decision),
		"tree": tree,
		"action": tree._last_fired,
		"sensors": sensors.duplicate(),
		"was_placed": squad._places.has(["", number]),
	}


func _draw_all() -> void:
	_plates = {}
	if not is_instance_valid(squad):
		return
	var size := Vector2(_page.size)
	var corner := Vector2(_MARGIN, size.y - _MARGIN)
	for number: int in _latest.keys():
		var row := [[_latest[number].words, _LIT if number == _shown() else Color.WHITE]]
		var point: Variant = squad._point(["", number])
		if point == null and _latest[number].was_placed:
			_latest.erase(number)
		elif point == null:
			_plates[number] = _draw_plate(row, corner, Vector2(0, 1))
			corner.y = _plates[number].position.y - 2
		elif _on_screen(number, point) != null:
			var above: Vector2 = _on_screen(number, point) + Vector2(0, -lift)
			_plates[number] = _draw_plate(row, above, Vector2(0.5, 1))
	var rows := _rows_of_tree(_latest[_shown()]) if _shown() in _latest else []
	if squad.error_message:
		rows.append([squad.error_message, Color.SALMON])
	if rows:
		_draw_plate(rows, Vector2(size.x - _MARGIN, _MARGIN), Vector2(1, 0))


## Where a point of the game is on the page, or null if the camera cannot see it.
func _on_screen(number: int, point: Variant) -> Variant:
	var where: Variant = squad._places[["", number]]
	var viewport: Viewport = where.get_viewport() if where is Node else get_viewport()
	if point is Vector2:
		var to_screen: Transform2D = (
			where.get_canvas_transform() if where is Node else viewport.canvas_transform
		)
		point = to_screen * point
	else:
		var camera := viewport.get_camera_3d()
		if not camera or camera.is_position_behind(point):
			return null
		point = camera.unproject_position(point)
	if viewport != get_viewport() and viewport.get_parent() is SubViewportContainer:
		var from_screen := get_viewport().get_screen_transform().affine_inverse()
		point = from_screen * viewport.get_screen_transform() * point
	return point / _frame.scale


func _rows_of_tree(latest: Dictionary) -> Array:
	var hint := "    (%s: next)" % OS.get_keycode_string(next_key)
	var rows := [["Agent " + latest.words + hint, Color.WHITE]]
	for line: Array in TreeText.lines(latest.tree, latest.action, latest.sensors):
		rows.append([line[0], _LIT if line[1] else _DIM])
	rows.append(["", _DIM])
	for sensor: String in squad.conditions + squad.numbers:
		rows.append(["%s = %s" % [sensor, TreeText.of_value(latest.sensors.get(sensor))], _DIM])
	return rows


## Draws rows of text and colour. [param anchor] says which part of the plate is at the point.
func _draw_plate(rows: Array, point: Vector2, anchor: Vector2) -> Rect2:
	var size := Vector2(0, _font.get_height(font_size) * rows.size())
	for row: Array in rows:
		size.x = maxf(size.x, _font.get_string_size(row[0], 0, -1, font_size).x + 2 * _MARGIN)
	# A large tree is drawn smaller, so that it fits the window.
	var room := (Vector2(_page.size) - 2 * _MARGIN * Vector2.ONE) / size
	var zoom := clampf(minf(room.x, room.y), 0.1, 1.0)
	var plate := Rect2((point - anchor * size * zoom).round(), size * zoom)
	# Units that stand together have their actions one above another.
	while anchor.x == 0.5 and _plates.values().any(plate.intersects):
		plate.position.y -= plate.size.y / 2
	_canvas.draw_set_transform(plate.position, 0, Vector2(zoom, zoom))
	_canvas.draw_rect(Rect2(Vector2.ZERO, size), _PLATE)
	var pen := Vector2(_MARGIN, _font.get_ascent(font_size))
	for row: Array in rows:
		_canvas.draw_string(_font, pen, row[0], 0, -1, font_size, row[1])
		pen.y += _font.get_height(font_size)
	return plate
