"""Playing several teams on the same unseen games, with notes on the runs that made them."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from fireteam._errors import InputError, count, require_within
from fireteam.experiments.comparing._comparison import Comparison, Contrast, of_games
from fireteam.experiments.comparing._entries import Entry, scenario_of_run
from fireteam.runs._checkpoint import is_best_team, read_stored
from fireteam.runs._finished import Run
from fireteam.runs._game import Game
from fireteam.runs._kinds import game_for, read_lone_team, scenario_of
from fireteam.runs._playing import playing
from fireteam.runs._progress import Observer
from fireteam.runs._scenario import Playable, RunScenario
from fireteam.search._trials import Results, Trial, Values
from fireteam.storage._differences import differences
from fireteam.storage._folder import Folder
from fireteam.trees import Team

MAX_GAMES = 100_000
# These settings belong to the making of a team, and change no game that it plays.
_OF_THE_SEARCH = {
    *("seed", "search", "start", "gallery"),
    *("objective", "fitness", "words", "validation_games"),
}
_ONE_RUN_EACH = (
    "This compares teams, not the settings that made them: another seed gives another team. "
    "To judge a setting, vary it in a study."
)


def compare_teams(
    entries: Mapping[str, Entry],
    scenario: Playable | None,
    games: int | None,
    seed: int | None,
    threads: int | None,
    observer: Observer,
) -> tuple[Comparison, dict[str, Team]]:
    """Also return the teams that played."""
    game = game_for(scenario or _scenario_of_first_run(entries), [], seed)
    games = min(game.validation_games, MAX_GAMES) if games is None else games
    require_within("games", games, 1, MAX_GAMES)
    seeds = game.evaluation_seeds(games, seed)
    teams = {name: _team(entry, game) for name, entry in entries.items()}
    notes = [*notes_on_runs(entries, teams, game)]
    with playing(game, threads, observer, measured=True) as evaluator:
        observer.stage_began("evaluating", 0, len(teams) * len(seeds))
        played = evaluator.play([Trial(team, seeds) for team in teams.values()])

    if len(teams) == 2:
        changes = game.headlines(played[1]) - game.headlines(played[0])
        noun = "game" if game.numbers_games else "seed"
        notes.insert(0, _where_they_differ([*teams][1], changes, noun, seeds))
    main, *details = filter(None, _contrasts(game, dict(zip(teams, played, strict=True))))
    same = f"Each played the same {count(len(seeds), 'unseen game')}: {game.describe_games(seeds)}"
    return Comparison(game.headline, same, tuple(notes), main, tuple(details)), teams


def _scenario_of_first_run(entries: Mapping[str, Entry]) -> RunScenario:
    for name, entry in entries.items():
        if isinstance(entry, Folder | Run):
            if scenario := scenario_of_run(entry):
                return scenario
            raise InputError(
                f"{name}: this run does not hold its game; name a game file too or, in Python, "
                "pass the game"
            )
    teams = (read_lone_team(each) if isinstance(each, Path) else each for each in entries.values())
    return scenario_of(None, teams)


def _team(entry: Entry, game: Game) -> Team:
    if isinstance(entry, Path | Folder):
        return game.read_team(entry.team_path if isinstance(entry, Folder) else entry)
    assert isinstance(entry, Team | Run)
    return game.fitted(entry if isinstance(entry, Team) else entry.team)


def _contrasts(game: Game, results: Mapping[str, Results]) -> Iterator[Contrast | None]:
    """Contrast each figure that every team gave."""
    figures = {name: {it.title: it for it in game.compared(its)} for name, its in results.items()}
    for title, first in next(iter(figures.values())).items():
        if all(title in each for each in figures.values()):
            values = {name: each[title].values for name, each in figures.items()}
            yield of_games(title, values, is_share=first.is_share)


def _where_they_differ(second: str, changes: Values, noun: str, seeds: range) -> str:
    """Name a game of each kind, which the user can then watch."""
    parts = [
        f"{word} in {count(len(found), 'game')} (such as {noun} {seeds[found[0]]})"
        for word, found in [
            ("better", np.flatnonzero(changes > 0)),
            ("worse", np.flatnonzero(changes < 0)),
        ]
        if len(found)
    ]
    return f"{second} did {' and '.join(parts)}." if parts else "They did alike in every game."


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
