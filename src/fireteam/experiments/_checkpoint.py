"""All that a run needs in order to go on, as JSON."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import pydantic

from fireteam._errors import InputError, quote
from fireteam._files import parse_stored
from fireteam._settings import validate
from fireteam._toml import parse_table
from fireteam.arena import LANGUAGE
from fireteam.evolution._methods import SEARCHES
from fireteam.evolution._search import Generation
from fireteam.experiments._base_scenario import OF_OWN_GAME, SearchScenario
from fireteam.experiments._progress import HistoryRow
from fireteam.trees import Language, Team, Tree
from fireteam.trees._nodes import Node, constant

_FORMAT = 1

Plan = TypeVar("Plan", bound=SearchScenario)
Row = TypeVar("Row", bound=HistoryRow)


@dataclass(frozen=True)
class RunKind(Generic[Plan, Row]):
    """What a run in the arena and one in a user's game do not have in common."""

    language: Language
    scenario: type[Plan]
    row: type[Row]


@dataclass(frozen=True)
class Checkpoint(Generic[Row]):
    generation: Generation
    history: tuple[Row, ...]
    # The team for `best.team`, and the text of the one before, which a kill may leave there.
    best: Team
    previous_best: str
    # Set once the search has chosen its final team, which can take games of its own.
    games_at_end: int | None = None

    @property
    def games_played(self) -> int:
        return self.games_at_end or self.generation.games_played

    def wrote(self, team_file: bytes) -> bool:
        """Whether these are the bytes of a team file as the run left it."""
        return team_file in (str(self.best).encode(), self.previous_best.encode())


class _Stored(pydantic.BaseModel, allow_inf_nan=False):
    format: int
    language: str
    # The text of scenario.toml, so that a later edit of that file is noticed.
    scenario: str
    history: list[dict[str, Any]]
    games_at_end: int | None
    previous_best: str
    # Each tree is its nodes' names in prefix order.
    best: list[str]
    fitness: tuple[float, ...]
    evidence: tuple[pydantic.PositiveInt, ...]
    islands: tuple[int, ...]
    teams: list[list[str]]
    champions: list[list[str]]


def checkpoint_text(checkpoint: Checkpoint[Row], scenario_text: str) -> str:
    generation = checkpoint.generation
    return _Stored(
        format=_FORMAT,
        scenario=scenario_text,
        language=checkpoint.best.language.name,
        history=[*map(vars, checkpoint.history)],
        games_at_end=checkpoint.games_at_end,
        previous_best=checkpoint.previous_best,
        best=_names(checkpoint.best),
        fitness=generation.fitness,
        evidence=generation.evidence,
        islands=generation.islands,
        teams=[*map(_names, generation.teams)],
        champions=[*map(_names, generation.champions)],
    ).model_dump_json()


def read_checkpoint(path: Path, kind: RunKind[Plan, Row]) -> tuple[Checkpoint[Row], Plan]:
    """The checkpoint, and the scenario that it was reached under."""
    damaged = InputError(f"{path}: the checkpoint is damaged or cut off")
    stored = parse_stored(path.read_bytes(), _Stored, _FORMAT, path, damaged)
    language = kind.language
    if stored.language != language.name:
        cause = f"this run is in the language {quote(stored.language)}, not '{language.name}'"
        raise InputError(f"{path}: {OF_OWN_GAME if language == LANGUAGE else cause}")
    try:
        scenario = validate(kind.scenario, parse_table(stored.scenario, path), path)
        history = tuple(map(pydantic.TypeAdapter(kind.row).validate_python, stored.history))
        best = _team(stored.best, language)
        teams = tuple(_team(names, language) for names in stored.teams)
        champions = tuple(_team(names, language) for names in stored.champions)
    except KeyError as error:
        cause = f"the run's trees use {quote(error.args[0])}, which the language no longer has"
        raise (damaged if language == LANGUAGE else InputError(f"{path}: {cause}")) from None
    except ValueError:
        raise damaged from None
    if not (
        history
        and len(teams) == len(stored.fitness) > 0
        and all(len(team.trees) == scenario.team_size for team in (*teams, *champions))
    ):
        raise damaged
    generation = Generation(
        number=len(history),
        games_played=history[-1].games_played,
        teams=teams,
        fitness=stored.fitness,
        evidence=stored.evidence,
        islands=stored.islands,
        champions=champions,
    )
    if not SEARCHES[scenario.search.method].can_follow(generation):
        raise damaged
    checkpoint = Checkpoint(generation, history, best, stored.previous_best, stored.games_at_end)
    return checkpoint, scenario


def _names(team: Team) -> list[str]:
    return [" ".join([node.name for node in tree.nodes]) for tree in team.trees]


def _team(names: list[str], language: Language) -> Team:
    def node(name: str) -> Node:
        return language.by_name[name] if name[0].isalpha() else constant(float(name))

    return Team(language, tuple(Tree(tuple(map(node, tree.split()))) for tree in names))
