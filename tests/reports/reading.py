"""What keeps a reader from reading a report: on a phone, on paper, or in the dark theme."""

import io
from pathlib import Path

from matplotlib.image import imread

_CHECKS = Path(__file__).with_name("reading.js").read_text("utf-8")
# An A4 page is this wide and tall between its margins.
_PAPER, _SHEET = 703, 1032
_SPLIT = """([sheets, height]) => {
    const main = document.querySelector("main");
    main.style = sheets;
    const split = [...main.querySelectorAll("figure, .inspector")].filter(each => {
        const parts = [...each.getClientRects()];
        return parts.length > 1 && parts.reduce((sum, part) => sum + part.height, 0) < height - 150;
    });
    main.style = "";
    return split.map(each => each.textContent.trim().slice(0, 40));
}"""
_WAYS = {
    "on a phone": (360, "screen", "light"),
    "printed": (_PAPER, "print", "dark"),
    "in the dark theme": (1366, "screen", "dark"),
}


def pictures(page):
    """The names of the figures, each of which the browser could draw."""
    found = page.locator("img").evaluate_all("all => all.map(i => [i.alt, i.naturalWidth])")
    assert all(width > 0 for _, width in found)
    return [name for name, _ in found]


def brightness(page, media, theme):
    """How light the first figure is, from 0 to 1. The page's styles do not reach inside it."""
    page.emulate_media(media=media, color_scheme=theme)
    return imread(io.BytesIO(page.locator("img").first.screenshot()))[..., :3].mean()


def split_on_paper(page):
    """The captions of what would fit a sheet, but is printed on two. Columns stand for sheets."""
    page.emulate_media(media="print")
    sheets = f"width:{_PAPER}px;height:{_SHEET}px;column-width:{_PAPER}px;column-fill:auto"
    return page.evaluate(_SPLIT, [sheets, _SHEET])


def reading_faults(page):
    """Each fault in words. Replays are left to the tests of the viewer."""
    faults = []
    for way, (width, media, theme) in _WAYS.items():
        page.set_viewport_size({"width": width, "height": 768})
        page.emulate_media(media=media, color_scheme=theme)
        is_dark = (media, theme) == ("screen", "dark")
        faults += [f"{way}: {fault}" for fault in page.evaluate(_CHECKS, is_dark)]
    faults += [f"printed: {name} is split" for name in split_on_paper(page)]
    page.emulate_media(media="screen")
    return faults
