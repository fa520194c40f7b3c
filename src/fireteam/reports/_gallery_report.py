"""What the arena adds to the report on a gallery: a replay of each play."""

from dataclasses import replace
from itertools import islice

from fireteam.battles._game_choice import find_game
from fireteam.experiments.galleries._record import GalleryRecord
from fireteam.games._kinds import arena_evaluator, arena_task
from fireteam.games._loading import stored_arena_scenario
from fireteam.reports._folders import is_battle
from fireteam.reports._gallery_page import gallery_report
from fireteam.reports._run_report import Chart
from fireteam.reports._watching import game_replay
from fireteam.runs._folder import RunFolder
from fireteam.runs._progress import Observer
from fireteam.trees import Team

# These keep the page small enough to mail.
_MOST_REPLAYS, _BYTES_FOR_A_REPLAY = 10, 100_000


def any_gallery_report(folder: RunFolder, threads: int, observer: Observer) -> str:
    if not is_battle(folder):
        return gallery_report(folder)
    scenario = stored_arena_scenario(folder)
    task, evaluator = arena_task(scenario), arena_evaluator(scenario, threads)
    evaluator.compile(observer)
    observer.stage_began("reporting", 0, None)
    replays = {}
    for name, play in islice(GalleryRecord.read(folder).plays.items(), _MOST_REPLAYS):
        team = Team.parse(play.text, task.language, name)
        # A win shows best what a play is after, unless it hardly ever has one.
        found = find_game(evaluator, team, 0, "win" if (play.win_rate or 0) > 0.1 else None)
        if found:
            replay = game_replay(team, evaluator, *found, _BYTES_FOR_A_REPLAY)
            replays[name] = replace(replay, title=f"The play {name}. {replay.title}")
    return gallery_report(
        folder,
        replays,
        charts={"fitness": Chart("Fitness (0 is the best)"), "win_rate": Chart("Wins", True)},
        setting=scenario.describe(),
        notice=folder.note_other_rules(task.rules),
    )
