"""What a reader should know about the runs whose teams are compared."""

from collections.abc import Iterator, Mapping

from fireteam.bridge import ExternalGame
from fireteam.experiments.comparing._entries import TeamEntry, scenario_of
from fireteam.games._loading import AnyScenario
from fireteam.games._run import Run
from fireteam.own_game import OwnGame, OwnRun
from fireteam.runs._checkpoint import is_best_team
from fireteam.runs._folder import RunFolder
from fireteam.storage._differences import differences
from fireteam.trees import Team

# These settings belong to the making of a team, and change no game that it plays.
_OF_THE_SEARCH = {"seed", "search", "gallery", "objective", "fitness", "words", "validation_games"}
_ONE_RUN_EACH = (
    "This compares teams, not the settings that made them: another seed gives another team. "
    "To judge a setting, vary it in a study."
)


def notes_on_runs(
    entries: Mapping[str, TeamEntry], teams: Mapping[str, Team], game: AnyScenario | OwnGame
) -> Iterator[str]:
    for name, entry in entries.items():
        if isinstance(entry, RunFolder):
            yield from _on_folder(name, entry, teams[name])
        if not isinstance(game, OwnGame) and (own := scenario_of(entry)):
            yield from _on_scenario(name, own, game)
    if sum(isinstance(each, RunFolder | Run | OwnRun) for each in entries.values()) > 1:
        yield _ONE_RUN_EACH


def _on_folder(name: str, folder: RunFolder, team: Team) -> Iterator[str]:
    if not folder.is_finished:
        yield f"{name} is unfinished, so its best team so far played."
    if not is_best_team(folder.stored(), team):
        yield f"{name} played its {folder.team_path.name} as edited, not the team that it found."


def _on_scenario(name: str, own: AnyScenario, played: AnyScenario) -> Iterator[str]:
    changes = ["the game is of another kind"]
    if type(own) is type(played):
        left_out = _OF_THE_SEARCH | own._FREE
        changes = differences(*(each.model_dump(exclude=left_out) for each in (own, played)))
    if changes:
        yield f"{name} was made for other games than these: there, {'; '.join(changes[:3])}."
    elif own.seed != played.seed and not isinstance(own, ExternalGame):
        yield f"The report of {name} is on the games of seed {own.seed}, so its figure may differ."
