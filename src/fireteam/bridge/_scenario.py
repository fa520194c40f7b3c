"""The settings of a game file, `game.toml`."""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

import pydantic

from fireteam._errors import InputError, quote
from fireteam.reports._reporting import reported
from fireteam.runs._evaluating import evaluate
from fireteam.runs._evaluation import Evaluation
from fireteam.runs._evolving import evolve
from fireteam.runs._finished import Run
from fireteam.runs._game import Game
from fireteam.runs._kinds import GAME_FILE
from fireteam.runs._scenario import RunScenario, TeamSettings
from fireteam.search._settings import MAX_GAMES, SearchSettings
from fireteam.storage._files import PathLike, checked_path, read_text
from fireteam.storage._folder import BEST_TEAM, Folder
from fireteam.storage._settings import Integer, Number, Settings, setting
from fireteam.storage._toml import read_table
from fireteam.trees import Language, Team
from fireteam.trees._declaration import require_few_words

_LEAST_SECONDS, _MOST_SECONDS = 0.01, 1_000_000


def _split_command(given: object) -> object:
    if isinstance(given, str):
        # A backslash is left alone, since it may be part of a path on Windows.
        words = shlex.shlex(given, posix=True)
        words.whitespace_split, words.commenters, words.escape = True, "", ""
        given = [*words]
    if isinstance(given, list | tuple):
        given = [str(word) if type(word) in (int, float) else word for word in given]
        if not given or not given[0] or any("\0" in str(word) for word in given):
            raise ValueError('should be a program and its arguments, such as ["./game", "--fast"]')
    return given


def _check_function(reference: str) -> str:
    file, _, name = reference.rpartition(":")
    if not (file.endswith(".py") and name.isidentifier()):
        raise ValueError(f'should be FILE.py:NAME, such as "game.py:play", not {quote(reference)}')
    return reference


def _read_language(given: Any) -> Language:
    return given if isinstance(given, Language) else Language._of_any_size(given)


def _read_team(given: object) -> object:
    if isinstance(given, Team):
        return {"name": given.source, "trees": str(given)}
    if given and isinstance(given, str | os.PathLike):
        path = Path(given) / BEST_TEAM if checked_path(given).is_dir() else Path(given)
        return {"name": str(path), "trees": read_text(path)}
    return given


_Command = Annotated[tuple[str, ...], pydantic.BeforeValidator(_split_command)]
_Function = Annotated[str, pydantic.AfterValidator(_check_function)]
_Text = Annotated[str, pydantic.StringConstraints(strip_whitespace=True, min_length=1)]
_Folder = Annotated[str, pydantic.BeforeValidator(lambda given: _absolute(given))]
_Language = Annotated[
    Language, pydantic.PlainValidator(_read_language), pydantic.PlainSerializer(Language.to_dict)
]


def _holds_game(folder: Path, table: Mapping[str, Any]) -> bool:
    """Tell whether the folder has the game's file, or one that its command or play names."""
    command = table.get("command")
    words = [table.get("file") or GAME_FILE, str(table.get("play")).rpartition(":")[0]]
    words += command if isinstance(command, list) else []
    names = (word for word in words if isinstance(word, str) and not Path(word).anchor)
    return any(os.path.isfile(folder / name) for name in names)  # noqa: PTH113 (It never raises.)


def _present_settings(folder: Path, copy: Mapping[str, Any]) -> dict[str, Any]:
    """A user raises the version and lists errors in the game's own file, not in a run's copy."""
    file = copy.get("file")
    if not (isinstance(file, str) and checked_path(folder / file).is_file()):
        return {}
    own = read_table(folder / file)
    kept, errors = (table.get("known_errors", []) for table in (copy, own))
    # Anything but a list is passed on, and is refused with the other settings.
    if isinstance(kept, list) and isinstance(errors, list):
        errors = kept + [text for text in errors if text not in kept]
    return {"rules_version": own.get("rules_version", 1), "known_errors": errors}


def _absolute(given: object) -> object:
    # A record lists the places to look for the game, and the last is where it was.
    given = given[-1] if isinstance(given, list | tuple) and given else given
    return str(Path(given).resolve()) if isinstance(given, str | os.PathLike) else given


class _StoredTeam(Settings):
    """A stored run holds the team's text, so that it needs the file no longer."""

    name: str
    trees: str


_Team = Annotated[_StoredTeam, pydantic.BeforeValidator(_read_team)]


class _SearchSettings(SearchSettings):
    start: _Team | None = setting(None, "a .team file to start from")


class ExternalGame(RunScenario):
    """A game in any language: its words, its team's size, and the command that starts it.

    Every verb of `fireteam` takes one. Making or loading one runs nothing.

    Args:
        **settings: The settings of a game file. Groups of them take dictionaries, and `language`
            also takes a `Language`.

    Raises:
        InputError: A setting is missing, unknown or out of range.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("guard.py").write_text('''
        ... from fireteam.trees import decide
        ... def play(team, seed):
        ...     return decide(team.trees[0], {"armed": True}) == ("fight",)
        ... ''')
        >>> _ = Path("game.toml").write_text('''
        ... play = "guard.py:play"
        ... language = {name = "guard", actions = ["hide", "fight"], conditions = ["armed"]}
        ... ''')
        >>> game = ExternalGame.load("game.toml", search={"generations": 1})
        >>> game.describe()
        'guard, 1 tree, seed 0'
        >>> team = game.evolve(threads=1).team
        >>> game.evaluate(team, games=10, threads=1).mean
        1.0
    """

    _STARTS_A_PROGRAM: ClassVar[bool] = True
    _FREE: ClassVar[set[str]] = {
        "file",
        "folder",
        "rules_version",
        "watch_command",
        "time_limit",
        "start_limit",
        "known_errors",
    }

    command: _Command | None = setting(None, "the command that starts the game without a window")
    watch_command: _Command | None = setting(
        None, "the command that starts the game for a person to watch"
    )
    play: _Function | None = setting(
        None, "a Python function, as FILE.py:NAME, in place of a command"
    )
    opponent: _Team | None = setting(None, "the other side's .team file, in a game of two teams")
    folder: _Folder = setting(".", "the game's folder")
    file: str | None = setting(None, "the game file's name, which only a run's copy needs")
    time_limit: Number = setting(
        60, "the most seconds that one game may take", _LEAST_SECONDS, _MOST_SECONDS
    )
    start_limit: Number = setting(
        30, "the most seconds that the game may take to start", _LEAST_SECONDS, _MOST_SECONDS
    )
    known_errors: tuple[_Text, ...] = setting((), "the harmless errors, each as a part of its text")
    validation_games: Integer | None = setting(
        None,
        "the games that judge a team; by default 1000 or, after a search, a fifth of its budget",
        1,
        MAX_GAMES,
    )
    rules_version: Integer | str = setting(
        1, "a number to raise after an edit that fireteam cannot see"
    )
    team: TeamSettings = TeamSettings()
    language: _Language = setting(..., "the words of the game")
    search: _SearchSettings = _SearchSettings()

    @property
    def team_size(self) -> int:
        """How many agents the team has."""
        return self.team.size

    def _file_digests(self) -> Mapping[str, str]:
        """Return a digest of each of the game's files, which a cluster's workers must share."""
        game = self._game()
        return {**game.code(), **game.data()}

    @classmethod
    def load(cls, path: PathLike, **changes: Any) -> Self:
        """Read a game file.

        Args:
            path: The TOML file, or a folder that holds a `game.toml`.
            **changes: Settings that take the place of the file's own.

        Returns:
            The game.

        Raises:
            InputError: The file cannot be read, or a setting is wrong.
        """
        is_folder = checked_path(path).is_dir()
        return super().load(Path(path, GAME_FILE) if is_folder else path, **changes)

    def describe(self) -> str:
        """Return the language's name, the team's size and the seed, in a line."""
        return f"{self.language.name}, {self.team.describe()}, seed {self.seed}"

    def evolve(self, **options: Any) -> Run:
        """Evolve a team, and judge it on seeds that the search never saw.

        Args:
            **options: Those of `fireteam.evolve`, such as `out`, `resume` and `threads`.

        Returns:
            The finished run.
        """
        return reported(evolve)(self, **options)

    def evaluate(self, team: Team, **options: Any) -> Evaluation:
        """Play the seeds 0, 1, 2 and so on, which no search uses.

        Args:
            team: A team in the game's language.
            **options: Those of `fireteam.evaluate`, such as `games` and `threads`.

        Returns:
            Each game's score, and the means of the measures.
        """
        return evaluate(team, self, **options)

    def _game(self) -> Game:
        # The game's module imports this one.
        from fireteam.bridge._game import FileGame

        return FileGame(self)

    @classmethod
    def _parse(cls, text: str, path: PathLike, changes: dict[str, Any]) -> Self:
        game, file = super()._parse(text, path, changes), Path(path).resolve()
        if not Folder.find(file.parent):
            try:
                require_few_words(game.language.to_dict())
            except InputError as error:
                raise InputError(f"{path}: {error}") from None
        is_at_home = not game.file and file.is_file() and str(file.parent) == game.folder
        return game.model_copy(update={"file": file.name}) if is_at_home else game

    def _paths_from(self, folder: Path) -> dict[str, object]:
        """List a relative path, for a project that moves, and a full one, for a run that moves."""
        here, there = folder.resolve(), Path(self.folder)
        if here.anchor != there.anchor:
            return {"folder": (self.folder,)}
        return {"folder": (Path(os.path.relpath(there, here)).as_posix(), self.folder)}

    @classmethod
    def _claims(cls, table: Mapping[str, Any], path: Path) -> bool:
        has_words = isinstance(table.get("language"), Mapping)
        return path.name == GAME_FILE or "command" in table or "play" in table or has_words

    @classmethod
    def _resolve_paths(cls, table: dict[str, Any], folder: Path) -> None:
        # A game file may also plan a study, which only `study` reads.
        for key in {"runs", "vary"} - cls.model_fields.keys():
            table.pop(key, None)
        own = table.get("folder", ".")
        if isinstance(own, list) and own and all(isinstance(each, str) for each in own):
            own = next((it for it in own if _holds_game(folder / it, table)), own[-1])
            table |= _present_settings(folder / own, table)
        if isinstance(own, str):
            table["folder"] = folder / own
        if isinstance(table.get("opponent"), str):
            table["opponent"] = folder / table["opponent"]
        search = table.get("search")
        if isinstance(search, dict) and isinstance(search.get("start"), str):
            search["start"] = folder / search["start"]

    @pydantic.model_validator(mode="after")
    def _check_together(self) -> Self:
        if (self.command is None) == (self.play is None):
            raise ValueError(
                "give either command, which starts the game, or play, which names a Python "
                "function; it goes at the top, before any table"
            )
        self._game()  # This checks the teams to start from and to play against.
        return self
