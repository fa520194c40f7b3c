"""The viewer can be read in either theme, worked with a finger, and printed."""

import re
from pathlib import Path

import pytest

import fireteam.reports
from fireteam import MatchScenario, Scenario, watch, watch_match
from tests.reports.pages import fits_its_window, seek
from tests.teams import SQUAD

# Each visible text, with its colour, the colour behind it, and the opacity of all around it.
TEXTS = """() => [...document.querySelectorAll(".viewer *")]
    .filter(part => part.checkVisibility())
    .filter(part => [...part.childNodes].some(node => node.nodeType === 3 && node.data.trim()))
    .map(part => {
        const styles = [];
        for (let around = part; around; around = around.parentElement)
            styles.push(getComputedStyle(around));
        const behind = styles.find(style => style.backgroundColor.startsWith("rgb("));
        const opacity = Math.min(...styles.map(style => style.opacity));
        return [part.textContent, styles[0].color, behind.backgroundColor, opacity];
    })"""
SIZES = """parts => parts.filter(part => part.checkVisibility())
    .map(part => Math.min(part.offsetWidth, part.offsetHeight))"""
# The colour of a point on the floor, near the map's corner.
FLOOR = """(() => {
    const copy = new OffscreenCanvas(1, 1).getContext("2d");
    copy.drawImage(document.querySelector("canvas"), -9, -9);
    return [...copy.getImageData(0, 0, 1, 1).data];
})()"""


@pytest.fixture(scope="module")
def battle():
    return watch(SQUAD, Scenario(view=350, map="pillars"), pick="loss").html()


@pytest.fixture(scope="module")
def match():
    return watch_match(MatchScenario(learner="rush", captures=1)).html()


def contrast(*colours):
    """Give WCAG's ratio for two colours, each as red, green and blue from 0 to 255."""

    def luminance(colour):
        shares = [value / 255 for value in colour]
        linear = [v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in shares]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("game", ["battle", pytest.param("match", marks=pytest.mark.slow)])
def test_on_a_phone_all_text_can_be_read_in_either_theme_and_all_can_be_pressed(
    visit, request, game
):
    page = visit(request.getfixturevalue(game), width=390)
    page.get_by_text("Keys and symbols").click()
    seek(page, int(page.locator(".slider").get_attribute("max")) * 3 // 4)
    backgrounds = set()
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        found = page.evaluate(TEXTS)
        assert len(found) > 50
        for text, *colours, opacity in found:
            front, behind = ([*map(int, re.findall(r"\d+", colour))] for colour in colours)
            assert (text, opacity, contrast(front, behind) >= 4.5) == (text, 1, True)
        backgrounds.add(found[0][2])
    assert len(backgrounds) == 2
    assert min(page.locator("button, select, input, summary, .marks").evaluate_all(SIZES)) >= 44
    assert fits_its_window(page)
    page.locator(".knowledge").scroll_into_view_if_needed()
    assert page.locator("canvas").bounding_box()["y"] >= 0


def test_the_words_on_the_map_can_be_read_on_its_floor():
    script = (Path(fireteam.reports.__file__).parent / "scripts" / "palettes.js").read_text("utf-8")
    _, *palettes = script.split("export const")
    for palette in palettes:
        floor, _, _, _, *inks = map(bytes.fromhex, re.findall(r'"#(\w{6})"', palette))
        assert min(contrast(ink, floor) for ink in inks) >= 4.5
    assert len(palettes) == 2


def test_a_tap_near_a_mark_goes_to_it(visit, battle):
    page = visit(battle, width=390)
    mark = page.locator(".marks .mark").first
    box = mark.bounding_box()
    page.mouse.click(box["x"] - 10, box["y"] - 20)
    assert mark.get_attribute("title").endswith(page.locator(".caption").inner_text())


def test_printing_pauses_and_draws_the_map_on_white_with_no_controls(visit, battle):
    page = visit(battle, moving=True)
    page.evaluate(f"addEventListener('beforeprint', () => {{ window.printed = {FLOOR} }})")
    assert page.pdf().count(b"/Type /Page\n") == 1
    assert min(page.evaluate("printed")) > 200 > max(page.evaluate(FLOOR)[:3])
    assert page.locator(".toggle").text_content() == "Play"
    page.emulate_media(media="print")
    assert page.locator(".controls button:visible, .slider:visible, .help:visible").count() == 0
    assert page.locator(".fires").is_visible()
