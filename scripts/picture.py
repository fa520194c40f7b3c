"""Takes the README's picture of a replay. It needs chromium on the PATH: make picture"""

import shutil
from pathlib import Path

from playwright.sync_api import FloatRect, sync_playwright

import fireteam

ROOT = Path(__file__).parent.parent
# At this moment, the scout fires from afar, and the medic heals a gunner who has closed in.
GAME, UPDATE = 11, 534
WITHOUT_THE_HELP: FloatRect = {"x": 0, "y": 0, "width": 1280, "height": 768}


def main() -> None:
    team = fireteam.load_team(ROOT / "examples" / "classes.team")
    scenario = fireteam.Scenario.load(ROOT / "examples" / "classes.toml")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(
            viewport={"width": 1280, "height": 812},
            device_scale_factor=1.5,
            reduced_motion="reduce",
        )
        page.set_content(fireteam.watch(team, scenario, game=GAME).html())
        page.locator(".ready .slider").fill(str(UPDATE))
        page.locator(".slider").blur()
        page.screenshot(path=ROOT / "docs/images/replay.png", clip=WITHOUT_THE_HELP)


if __name__ == "__main__":
    main()
