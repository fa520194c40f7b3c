extends RefCounted
## Reads JSON and keeps every digit.
##
## Godot's own parser rounds long numbers wrongly, and reads the smallest as 0. That could move a
## tree's threshold or a learner's beliefs, so such numbers are hidden from it and converted here.

const Saving := preload("saving.gd")
const MAX_FILE_BYTES := 20_000_000
# This begins a string that stands for a long number. Unicode reserves it for such private use.
const _MARK := "\uFDD0"
# Multiplying by this splits a double into two halves whose products are exact.
const _SPLITTER := 134217729.0

# This skips strings, and matches a number that has an exponent or over 15 characters.
static var _long_number := RegEx.create_from_string(
	'"(?:[^"\\\\]++|\\\\.)*+"(*SKIP)(*FAIL)|-?(?:[\\d.]++[eE][-+]?\\d++|[\\d.]{16,}+)'
)

## What was read.
var data: Variant
## Why the last call failed.
var error_message := ""
## For each key whose value was a long number, that number as it was written.
var digits := {}


## Reads a file into [member data], and gives whether that worked.
func read(path: String) -> bool:
	var file := FileAccess.open(Saving.source_of(path), FileAccess.READ)
	if not file:
		error_message = error_string(FileAccess.get_open_error())
	elif file.get_length() > MAX_FILE_BYTES:
		error_message = "the file is over the limit of 20 MB"
	else:
		return parse(file.get_as_text())
	return false


## Reads text into [member data], and gives whether that worked.
func parse(text: String) -> bool:
	var marked := _long_number.sub(text.trim_prefix("\uFEFF"), '"%s$0"' % _MARK, true)
	var parser := JSON.new()
	error_message = ""
	if parser.parse(marked) != OK:
		var line := parser.get_error_line() + 1
		error_message = "line %d: this is not JSON, or it is damaged or cut off" % line
	else:
		data = _unmarked(parser.data) if _MARK in marked else parser.data
	return not error_message


## Says so if a later release wrote this file, before its contents can be misread.
static func format_fault(file: Dictionary, supported: int) -> String:
	if file.get("format") is not float or file.format <= supported:
		return ""
	return (
		"this is format %d, and this runtime reads up to format %d; " % [file.format, supported]
		+ "take the runtime of a later fireteam"
	)


func _unmarked(value: Variant, key: Variant = null) -> Variant:
	if value is Array:
		return value.map(_unmarked)
	if value is Dictionary:
		for name: String in value:
			value[name] = _unmarked(value[name], name)
	elif value is String and value.begins_with(_MARK):
		digits[key] = value.substr(1)
		value = _to_float(digits[key])
		if not is_finite(value):
			error_message = "the number %s is damaged" % digits[key].left(30)
	return value


## The double that is nearest to a decimal of up to 18 significant digits.
static func _to_float(text: String) -> float:
	var parts := text.trim_prefix("-").to_lower().split("e")
	if parts[0].count(".") > 1:
		return NAN
	var power := parts[1].to_int() if parts.size() > 1 else 0
	var figures := parts[0].replace(".", "").lstrip("0")
	if "." in parts[0]:
		power -= parts[0].get_slice(".", 1).length()
	power = clampi(power + maxi(figures.length() - 18, 0), -400, 400)
	var whole := figures.left(18).to_int()
	# The value is kept as the sum of two doubles (Dekker, 1971), which holds about 32 digits.
	var high := float(whole)
	var low := float(whole - int(high))
	# Ten is five times two. The twos are exact, and come last so that nothing overflows early.
	var left := absi(power)
	while left > 0:
		var fives := pow(5.0, mini(left, 22))  # Up to this power, a double holds it exactly.
		var next := high * fives if power > 0 else high / fives
		if power > 0:
			low = low * fives + _product_error(high, fives)
		else:
			low = (high - next * fives - _product_error(next, fives) + low) / fives
		high = next
		left -= 22
	return (-1.0 if text.begins_with("-") else 1.0) * (high + low) * pow(2.0, power)


## What rounding loses from the product of two doubles.
static func _product_error(a: float, b: float) -> float:
	var a_high := a * _SPLITTER - (a * _SPLITTER - a)
	var b_high := b * _SPLITTER - (b * _SPLITTER - b)
	var a_low := a - a_high
	var b_low := b - b_high
	return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low
