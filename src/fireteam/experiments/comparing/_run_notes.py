"""What a reader should know about the runs whose teams are compared."""

from collections.abc import Iterator, Mapping

from fireteam.experiments.comparing._entries import Entry, scenario_of_run
from fireteam.runs._checkpoint import is_best_team, read_stored
from fireteam.runs._finished import Run
from fireteam.runs._game import Game
from fireteam.runs._scenario import RunScenario
from fireteam.storage._differences import differences
from fireteam.storage._folder import Folder
from fireteam.trees import Team

# These settings belong to the making of a team, and change no game that it plays.
_OF_THE_SEARCH = {
    *("seed", "search", "start", "gallery"),
    *("objective", "fitness", "words", "validation_games"),
}
_ONE_RUN_EACH = (
    "This compares teams, not the settings that made them: another seed gives another team. "
    "To judge a setting, vary it in a study."
)


def notes_on_runs(
    entries: Mapping[str, Entry], teams: Mapping[str, Team], game: Game
) -> Iterator[str]:
    for name, entry in entries.items():
        if isinstance(entry, Folder):
            yield from _on_folder(name, entry, teams[name])
        if own := scenario_of_run(entry):
            yield from _on_scenario(name, own, game)
    if sum(isinstance(each, Folder | Run) for each in entries.values()) > 1:
        yield _ONE_RUN_EACH


def _on_folder(name: str, folder: Folder, team: Team) -> Iterator[str]:
    if not folder.is_finished:
        yield f"{name} is unfinished, so its best team so far played."
    if not is_best_team(read_stored(folder.record_path), team):
        yield f"{name} played its {folder.team_path.name} as edited, not the team that it found."


def _on_scenario(name: str, own: RunScenario, game: Game) -> Iterator[str]:
    played, changes = game.scenario, ["the game is of another kind"]
    if type(own) is type(played):
        left_out = _OF_THE_SEARCH | own._FREE
        changes = differences(*(each.model_dump(exclude=left_out) for each in (own, played)))
    if changes:
        yield f"{name} was made for other games than these: there, {'; '.join(changes[:3])}."
    elif own.seed != played.seed and game.numbers_games:
        yield f"The report of {name} is on the games of seed {own.seed}, so its figure may differ."
