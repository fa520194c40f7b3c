"""The figures that are written straight to SVG."""

import base64
import io
import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from fireteam.arena import Map
from fireteam.reports._figures import BLUE
from fireteam.reports._heat_map import heat_map
from fireteam.reports._line_chart import Line, line_chart


def chart(values, unit="score", is_share=False):
    lines = [Line("leader", BLUE, False, values)]
    return ElementTree.fromstring(line_chart("", range(len(values)), lines, unit, is_share).svg)


def levels(drawing):
    """The y axis's labels, each with its height."""
    texts = drawing.iterfind(".//{*}text[@text-anchor='end']")
    return {text.text: float(text.get("y")) for text in texts}


def moves(drawing):
    path = drawing.find(".//{*}path[@class='line']").get("d")
    return [(move, float(y)) for move, y in re.findall(r"([ML])[\d.]+ ([\d.]+)", path)]


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([0, 10], ["0", "2", "4", "6", "8", "10"]),
        ([-0.1, 0.1], ["-0.10", "-0.05", "0.00", "0.05", "0.10"]),
        ([1e6 + 1, 1e6 + 4], ["1,000,001", "1,000,002", "1,000,003", "1,000,004"]),
        ([-1e308, 1e308], ["-1.0e+308", "-5e+307", "0", "5e+307", "1.0e+308"]),
    ],
)
def test_a_line_runs_between_the_labels_of_its_values(values, labels):
    drawing = chart(values)
    heights = levels(drawing)
    assert [*heights] == labels
    assert moves(drawing) == [("M", heights[labels[0]]), ("L", heights[labels[-1]])]


@pytest.mark.parametrize("values", [[0], [7, 7], [0.3, 0.1 + 0.2], [5e-324], [math.nan]])
def test_values_that_do_not_differ_still_get_an_axis(values):
    drawing = chart(values)
    assert len(levels(drawing)) >= 2
    assert len({y for _, y in moves(drawing)}) <= 1


def test_a_share_has_the_whole_scale_and_a_missing_value_leaves_a_gap():
    drawing = chart([0.2, math.nan, 0.4, 0.6], is_share=True)
    at = levels(drawing)
    assert [*at] == ["0%", "20%", "40%", "60%", "80%", "100%"]
    assert moves(drawing) == [("M", at["20%"]), ("M", at["40%"]), ("L", at["60%"])]


def test_a_measures_name_stays_text():
    assert "<b>&$x$ 得点" in [*chart([1, 2], "<b>&$x$ 得点").itertext()]


def test_a_heat_map_shades_the_squares_that_were_visited_and_shows_each_wall():
    layout, visits = Map.load("pillars"), np.zeros((52, 82), int)
    visits[3, 70] = 9
    drawing = ElementTree.fromstring(heat_map("", visits, BLUE, layout).svg)
    content = base64.b64decode(drawing.find("{*}image").get("href").partition(",")[2])
    assert np.array_equal(Image.open(io.BytesIO(content)).getchannel("A"), 255 * (visits > 0))
    assert len(drawing.findall(".//{*}polygon")) == len([*layout.walls.solids()]) > 0
