"""The settings that every game for trees has. Each kind of game adds its own."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Protocol, Self

import pydantic

from fireteam._errors import InputError, count, quote, require_type
from fireteam.search._settings import MAX_GAMES, SearchSettings
from fireteam.search.map_elites._settings import GallerySettings
from fireteam.storage._scenario import BaseScenario
from fireteam.storage._settings import AnyCase, Integer, Settings, setting, validate
from fireteam.trees import Language, Team
from fireteam.trees._classes import checked_name
from fireteam.trees._lacking import Lacks, lacked_words

if TYPE_CHECKING:
    from fireteam.runs._game import Game

VALIDATION_GAMES, MAX_AGENTS = 1000, 1000


class Playable(Protocol):
    """Whatever a verb takes as its game: a scenario, or something that can make one."""

    def _scenario(self) -> "RunScenario": ...


class RunScenario(BaseScenario):
    """The part of a game that is stored with its results. `_game` gives the part that plays."""

    # A run may be resumed with other values of these settings.
    _FREE: ClassVar[set[str]] = set()
    # These settings, and this `vary`, are the defaults of a study.
    _STUDY: ClassVar[Mapping[str, Any]] = {}
    # A stored scenario of this kind is played only if the user named its file or folder.
    _STARTS_A_PROGRAM: ClassVar[bool] = False

    search: SearchSettings
    gallery: GallerySettings = GallerySettings()

    @property
    @abstractmethod
    def team_size(self) -> int: ...

    @abstractmethod
    def describe(self) -> str: ...

    @abstractmethod
    def _game(self) -> "Game": ...

    def _scenario(self) -> Self:
        return self

    @classmethod
    def _claims(cls, table: Mapping[str, Any], path: Path) -> bool:
        """Tell whether the settings in a file are of this kind."""
        return False

    @classmethod
    def _is_home_of(cls, team: Team) -> bool:
        """Tell whether this kind's default scenario is where the team plays if none is named."""
        return False


# A program gives each class as a table of its settings, or as just its name.
Classes = Sequence[str | Mapping[str, Any]]


class ClassSettings(Settings):
    name: Annotated[str, AnyCase, pydantic.AfterValidator(checked_name)] = setting(
        ..., "the class's name, which its tree has too"
    )
    count: Integer = setting(
        1, "the agents in the class, for a game that only numbers them", 1, MAX_AGENTS
    )
    without: tuple[str, ...] = setting((), "the actions, sensors and choices that the class lacks")


class TeamSettings(Settings):
    classes: tuple[ClassSettings, ...] = setting(
        (), 'the kinds of agent, such as [{name = "tank"}], with a tree each'
    )
    size: Integer = setting(
        1, "the number of trees; a single one serves any number of agents", 1, MAX_AGENTS
    )

    @pydantic.field_validator("classes", mode="before")
    @classmethod
    def _read_names(cls, given: object) -> object:
        if not isinstance(given, list | tuple):
            raise ValueError("should be a list: begin each class as in [[team.classes]]")
        return [{"name": each} if isinstance(each, str) else each for each in given]

    @pydantic.field_validator("classes")
    @classmethod
    def _check_classes(cls, classes: tuple[ClassSettings, ...]) -> tuple[ClassSettings, ...]:
        for name, times in Counter(each.name for each in classes).items():
            if times > 1:
                raise ValueError(f"'{name}' is there twice")
        if sum(each.count for each in classes) > MAX_AGENTS:
            raise ValueError(f"they come to over the limit of {MAX_AGENTS:,} agents")
        return classes

    @pydantic.field_validator("size")
    @classmethod
    def _count_agents(cls, size: int, info: pydantic.ValidationInfo) -> int:
        """Classes set the size. A size that is neither theirs nor the default is a mistake."""
        total: int = sum(each.count for each in info.data.get("classes", ()))
        if total and size not in (1, total):
            raise ValueError(f"it is {size}, but the classes come to {total}; leave it out")
        return total or size

    @property
    def class_names(self) -> tuple[str, ...]:
        """Each agent's class, or nothing if the team has none."""
        return tuple(each.name for each in self.classes for _ in range(each.count))

    def describe(self) -> str:
        """With classes or with one tree, the number of agents is the game's to choose."""
        kinds = len(self.classes)
        if kinds:
            return f"{kinds:,} class{'es' * (kinds > 1)}"
        return count(self.size, "agent" if self.size > 1 else "tree")

    def lacks(self, language: Language) -> Lacks:
        """Return the words that each class lacks, once they are known to be the language's."""
        lacks = {}
        for each in (each for each in self.classes if each.without):
            try:
                lacks[each.name] = lacked_words(language, each.without)
            except InputError as error:
                raise InputError(f"the class '{each.name}': without: {error}") from None
        return lacks


def _team_text(given: object) -> str:
    # Only a stored scenario gives text, and that has the heading of a team's file.
    if not (isinstance(given, str) and "\n" in given):
        require_type(given, Team, "Team.load")
    return str(given)


_TeamText = Annotated[str, pydantic.BeforeValidator(_team_text)]


class CodeScenario(RunScenario):
    """The settings of a game that only a program holds, so that no file can bring it back."""

    _FREE: ClassVar[set[str]] = {"validation_games"}

    language: str = setting(..., "the name of the game's language")
    words: str = setting(..., "the words of that language")
    team: TeamSettings
    start: _TeamText | None = setting(None, "the team to start from")
    opponent: _TeamText | None = setting(None, "the other team, in a game of two")
    validation_games: Integer | None = setting(
        None,
        "the games that judge a team; by default 1000 or, after a search, a fifth of its budget",
        1,
        MAX_GAMES,
    )
    search: SearchSettings = SearchSettings()

    _language: Language
    _make_game: Callable[["CodeScenario"], "Game"]

    @classmethod
    def of(
        cls,
        language: Language,
        team_size: int,
        make_game: Callable[["CodeScenario"], "Game"],
        classes: Classes = (),
        **settings: Any,
    ) -> Self:
        """Make the scenario of the game that `make_game` builds from it."""
        if not isinstance(team_size, int) or not 1 <= team_size <= MAX_AGENTS:
            cause = f"should be from 1 to {MAX_AGENTS:,}, not {quote(team_size)}"
            raise InputError(f"team_size: {cause}")
        words = " ".join(node.name for node in language.nodes)
        team = {"size": team_size, "classes": classes}
        scenario = validate(cls, {"language": language.name, "words": words, "team": team}, None)
        scenario._language, scenario._make_game = language, make_game
        return scenario.replace(**settings)

    @property
    def team_size(self) -> int:
        return self.team.size

    def describe(self) -> str:
        return f"{self.language}, {self.team.describe()}, seed {self.seed}"

    def _game(self) -> "Game":
        return self._make_game(self)

    def replace(self, **changes: Any) -> Self:
        if isinstance(start := changes.get("start"), Team):
            self._game().fitted(start)
        return super().replace(**changes | {"search": changes.get("search") or {}})

    def _with_table(self, table: Mapping[str, Any], source: object) -> Self:
        scenario = super()._with_table(table, source)
        scenario._language, scenario._make_game = self._language, self._make_game
        return scenario

    @classmethod
    def _claims(cls, table: Mapping[str, Any], path: Path) -> bool:
        return isinstance(table.get("language"), str) and "words" in table
