"""The marks and captions of a match in which much happens at once, and its carriers."""

import re

import pytest

from fireteam import FlagScenario, watch
from fireteam.arena._teams import parse_team
from tests.reports.pages import taken, texts, update, words_on_the_map

RAIDERS = parse_team("def every_agent():\n    return escort if theirs_away else attack\n", "r.team")


@pytest.fixture(scope="module")
def html():
    return watch(RAIDERS, FlagScenario(map="yard", max_updates=3000, capture_limit=99)).html()


@pytest.mark.parametrize("width", [1366, 360])
def test_a_click_on_any_death_selects_it_and_tells_all_of_its_update(visit, html, width):
    page = visit(html, width=width)
    titles = page.locator(".marks .mark").evaluate_all("marks => marks.map(mark => mark.title)")
    deaths, most = page.locator(".marks .kill").all(), 0
    assert len(deaths) > 10
    for mark in deaths:
        box, title = mark.bounding_box(), mark.get_attribute("title")
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        assert texts(page, ".name .badge") == [mark.get_attribute("data-badge")]
        time = f"{update(page) / 60:.2f} s: "
        assert title.startswith(time)
        together = {each.removeprefix(time) for each in titles if each.startswith(time)}
        assert together <= set(texts(page, ".caption")[0].split(" · "))
        most = max(most, len(together))
    assert most > 1


def test_nobody_has_a_role_before_it_is_given_and_a_carrier_stands_out(visit, html):
    page = visit(html)
    assert texts(page, ".split") == ["", ""]
    assert "defend" not in {*texts(page, ".task"), *words_on_the_map(page, 0)}
    mark = page.locator(".marks .flag").first
    mark.dispatch_event("click")
    (number,) = re.findall(r"(\d) takes", mark.get_attribute("title"))
    assert texts(page, ".card.carrier .badge") == [number]
    assert any(text.startswith("carrier") for text in words_on_the_map(page, update(page) + 1))
    assert taken(page, page.locator(".files")) == ("team.team", str(RAIDERS))


@pytest.mark.parametrize(("width", "height"), [(360, 640), (844, 390)])
def test_on_a_phone_the_map_the_tree_and_the_controls_are_in_view_together(
    visit, html, width, height
):
    page = visit(html)
    page.set_viewport_size({"width": width, "height": height})
    page.get_by_role("button", name="Step forward").click()
    page.locator("canvas").evaluate("canvas => canvas.scrollIntoView()")
    for part in ["canvas", ".fires", ".slider", ".toggle"]:
        assert page.locator(part).evaluate(
            """part => {
                const { x, y, width, height } = part.getBoundingClientRect();
                return part.contains(document.elementFromPoint(x + width / 2, y + height / 2));
            }"""
        ), part
