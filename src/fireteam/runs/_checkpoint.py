"""All that a run needs in order to go on, as JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any

import pydantic

from fireteam._errors import InputError, quote
from fireteam.runs._evidence import Evidence
from fireteam.runs._progress import Row
from fireteam.runs._stops import Stop
from fireteam.search._search import Generation, Search
from fireteam.search.race._archive import Archive, Hazard, Record
from fireteam.storage._files import parse_stored
from fireteam.storage._folder import RUN
from fireteam.storage._versions import Provenance
from fireteam.trees import Language, Team, Tree
from fireteam.trees._nodes import Node, constant

# Later formats add fields, whose defaults below describe a file of format 1.
_FORMAT = RUN.format


@dataclass(frozen=True)
class Checkpoint:
    generation: Generation
    history: tuple[Row, ...]
    # The team for `best.team`, and the text of the one before, which a kill may leave there.
    best: Team
    previous_best: str
    # Set once the search has chosen its final team, which can take games of its own.
    games_at_end: int | None = None
    stopped_by: Stop | None = None
    # The state that the search ended in, if it gave one. A longer run goes on from `generation`.
    final: Generation | None = None
    # The digest of each file that the last stage wrote, by its path in the folder.
    files: Mapping[str, str] = field(default_factory=dict)
    # The arena needs none, and a run of an earlier release has none.
    evidence: Evidence | None = None
    # The obvious team that the final one had to beat.
    baseline: Team | None = None

    @property
    def games_played(self) -> int:
        return self.games_at_end or self.generation.games_played

    def wrote(self, team_file: bytes) -> bool:
        """Whether these are the bytes of a team file as the run left it."""
        return team_file in (str(self.best).encode(), self.previous_best.encode())


def _check_row(row: dict[str, float]) -> dict[str, float]:
    if not isinstance(row.get("generation"), int) or not isinstance(row.get("games_played"), int):
        raise ValueError("a row lacks its generation or its games")
    return row


def _check_inside(name: str) -> str:
    """Resuming deletes these files, so none may lie outside the folder, on any system."""
    if (path := PureWindowsPath(name)).anchor or ".." in path.parts:
        raise ValueError("a file lies outside the folder")
    return name


class _StoredArchive(pydantic.BaseModel, allow_inf_nan=False):
    trees: list[str]
    # Each is its first game, each team as indices into `trees`, and each team's scores.
    records: list[tuple[int, list[list[int]], tuple[tuple[float, ...], ...]]]
    readings: dict[str, list[float]]
    # An earlier race kept `hazards` of another form, which this one finds again for itself.
    dangers: list[tuple[int, float, float]] = []
    variances: dict[str, pydantic.PositiveFloat] = {}


class _StoredTeams(pydantic.BaseModel, allow_inf_nan=False):
    """A generation, apart from its number and its games. A tree is its nodes in prefix order."""

    fitness: tuple[float, ...]
    last_gain: int | None = None
    best_score: float | None = None
    teams: list[list[str]]
    champions: list[list[str]]
    archive: _StoredArchive | None = None
    inner: list["_StoredGeneration"] = []
    groups: dict[str, list[list[str]]] = {}
    notes: dict[str, Any] = {}

    @pydantic.model_validator(mode="before")
    @classmethod
    def _convert_earlier_race(cls, data: Any) -> Any:
        """It has `evidence` or `tries`, and keeps its teams in order, whatever their fitness.

        Its scores and readings still serve. Its island does not.
        """
        if not isinstance(data, dict) or not (tries := data.get("tries") or data.get("evidence")):
            return data
        data = data | {"fitness": [*range(len(tries))] if isinstance(tries, list) else None}
        if data.get("groups"):  # This is co-evolution, whose races are in `inner`.
            return data
        empty: dict[str, object] = {"trees": [], "records": [], "readings": {}}
        return data | {"inner": [], "archive": data.get("archive") or empty}


class _StoredGeneration(_StoredTeams):
    number: pydantic.NonNegativeInt
    games_played: pydantic.NonNegativeInt


class _Heading(pydantic.BaseModel):
    format: int = _FORMAT
    provenance: Provenance = Provenance()
    kind: str = Search.kind


class StoredRun(_StoredTeams, _Heading):
    """The contents of `checkpoint.json`, which can be read without the game."""

    language: str
    definition: dict[str, Any] | None = None
    # The text of scenario.toml, so that a later edit of that file is noticed.
    scenario: str
    history: list[Annotated[dict[str, int | float], pydantic.AfterValidator(_check_row)]] = (
        pydantic.Field(min_length=1)
    )
    games_at_end: int | None
    stopped_by: Stop | None = None
    previous_best: str
    best: list[str]
    final: _StoredGeneration | None = None
    baseline: list[str] = []
    files: dict[Annotated[str, pydantic.AfterValidator(_check_inside)], str] = {}
    game: Evidence | None = None


def checkpoint_text(
    checkpoint: Checkpoint, scenario_text: str, provenance: Provenance, kind: str
) -> str:
    language = checkpoint.best.language
    return StoredRun(
        provenance=provenance,
        kind=kind,
        scenario=scenario_text,
        language=language.name,
        definition=language.to_dict(),
        history=[*map(dict, checkpoint.history)],
        games_at_end=checkpoint.games_at_end,
        previous_best=checkpoint.previous_best,
        best=_names(checkpoint.best),
        stopped_by=checkpoint.stopped_by,
        final=_stored_generation(checkpoint.final) if checkpoint.final else None,
        files=dict(checkpoint.files),
        game=checkpoint.evidence,
        baseline=_names(checkpoint.baseline) if checkpoint.baseline else [],
        **_fields(checkpoint.generation),
    ).model_dump_json()


def is_best_team(stored: StoredRun, team: Team) -> bool:
    """Whether a team is the one that the run left in `best.team`. This needs no language."""
    return _names(team) == stored.best or str(team) == stored.previous_best


def damaged(path: Path) -> InputError:
    return InputError(f"{path}: the checkpoint is damaged or cut off")


def read_stored(path: Path) -> StoredRun:
    return parse_stored(path.read_bytes(), StoredRun, _FORMAT, path, damaged(path))


def restored(stored: StoredRun, language: Language, path: Path) -> Checkpoint:
    """The checkpoint, with its trees in the language."""
    if stored.language != language.name:
        cause = f"this run is in the language {quote(stored.language)}, not '{language.name}'"
        raise InputError(f"{path}: {cause}")
    history = tuple(stored.history)
    try:
        best = _team(stored.best, language)
        generation = _generation(stored, len(history), int(history[-1]["games_played"]), language)
        baseline = _team(stored.baseline, language) if stored.baseline else None
        final = _nested(stored.final, language) if stored.final else None
    except KeyError as error:
        cause = f"the run's trees use {quote(error.args[0])}, which the language lacks"
        raise InputError(f"{path}: {cause}; it has changed, or this file is damaged") from None
    except (ValueError, IndexError):
        raise damaged(path) from None
    return Checkpoint(
        generation,
        history,
        best,
        stored.previous_best,
        stored.games_at_end,
        stored.stopped_by,
        final,
        stored.files,
        stored.game,
        baseline,
    )


def _fields(generation: Generation) -> dict[str, Any]:
    return {
        "fitness": generation.fitness,
        "last_gain": generation.last_gain,
        "best_score": generation.best_score,
        "teams": [*map(_names, generation.teams)],
        "champions": [*map(_names, generation.champions)],
        "archive": _stored_archive(generation.archive) if generation.archive else None,
        "inner": [*map(_stored_generation, generation.inner)],
        "groups": {name: [*map(_names, teams)] for name, teams in generation.groups.items()},
        "notes": generation.notes,
    }


def _stored_generation(generation: Generation) -> _StoredGeneration:
    return _StoredGeneration(
        number=generation.number, games_played=generation.games_played, **_fields(generation)
    )


def _nested(stored: _StoredGeneration, language: Language) -> Generation:
    return _generation(stored, stored.number, stored.games_played, language)


def _generation(stored: _StoredTeams, number: int, games: int, language: Language) -> Generation:
    def teams(group: list[list[str]]) -> tuple[Team, ...]:
        return tuple(_team(names, language) for names in group)

    if not len(stored.teams) == len(stored.fitness) > 0:
        raise ValueError("each team needs its fitness")
    return Generation(
        number=number,
        games_played=games,
        teams=teams(stored.teams),
        fitness=stored.fitness,
        last_gain=stored.last_gain or number,
        best_score=stored.best_score,
        archive=_archive(stored.archive, language) if stored.archive else None,
        champions=teams(stored.champions),
        inner=tuple(_nested(each, language) for each in stored.inner),
        groups={name: teams(group) for name, group in stored.groups.items()},
        notes=stored.notes,
    )


def _stored_archive(archive: Archive) -> _StoredArchive:
    places: dict[Tree, int] = {}
    records = [
        (first, [[places.setdefault(tree, len(places)) for tree in team] for team in teams], scores)
        for first, teams, scores in archive.records
    ]
    readings = {name: list(values) for name, values in archive.readings.items()}
    return _StoredArchive(
        trees=[*map(_text, places)],
        records=records,
        readings=readings,
        dangers=[*archive.hazards],
        variances=dict(archive.variances),
    )


def _archive(stored: _StoredArchive, language: Language) -> Archive:
    trees = _team(stored.trees, language).trees if stored.trees else ()
    records = tuple(
        Record(first, tuple(tuple(trees[place] for place in team) for team in teams), scores)
        for first, teams, scores in stored.records
    )
    tables = [[*map(len, each.scores)] for each in records] + [
        [*map(len, stored.readings.values())] or [1]
    ]
    is_whole = all(len(set(lengths)) == 1 and lengths[0] for lengths in tables)
    if not is_whole or any(len(each.teams) != len(each.scores) for each in records):
        raise ValueError("a table lacks some of its values")
    hazards = tuple(Hazard(*each) for each in stored.dangers)
    return Archive(records, stored.readings, hazards, stored.variances)


def _text(tree: Tree) -> str:
    return " ".join([node.name for node in tree.nodes])


def _names(team: Team) -> list[str]:
    """The tree of an agent that has a class comes after that class and a colon."""
    labels = [f"{name}:" for name in team.classes] or [""] * len(team.trees)
    return [label + _text(tree) for label, tree in zip(labels, team.trees, strict=True)]


def _team(names: list[str], language: Language) -> Team:
    def node(name: str) -> Node:
        return language.by_name[name] if name[0].isalpha() else constant(float(name))

    parts = [text.rpartition(":") for text in names]
    trees = tuple(Tree(tuple(map(node, tree.split()))) for _, _, tree in parts)
    return Team(language, trees, classes=tuple(name for name, _, _ in parts if name))
