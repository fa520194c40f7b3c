"""Everything that fixes the result of an evaluation or a run at capture the flag."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from fireteam._errors import InputError
from fireteam.arena._flag_rules import ShortMatchRules
from fireteam.arena._language import Words, language_of, sets_of
from fireteam.arena._scenario import NamedMap
from fireteam.battles._arena_scenario import ArenaSearchSettings, BaseMix, MixedScenario
from fireteam.battles._flag_opponents import COMMANDERS, FlagOpponent, is_commander
from fireteam.matches._games import FLAGS, GAMES
from fireteam.runs._game import Game
from fireteam.storage._settings import AnyCase, setting
from fireteam.trees import Language, Team


class FlagMix(BaseMix):
    opponent: tuple[FlagOpponent, ...] = setting((), "the opponents to play")


class FlagScenario(MixedScenario, ShortMatchRules):
    """The rules, the map, the opponent, the search and the seed of capture the flag for trees.

    A game is a short match, in which the team plays red. `fireteam init --game flags` writes every
    setting, with a comment on it.

    Args:
        **settings: Groups of settings take dictionaries. `map` takes a built-in map's name, a
            path or a `Map`, and `opponent` takes a commander's name, a path or a `Team`.

    Raises:
        InputError: A setting is unknown or out of range.

    Example:
        >>> from fireteam import FlagScenario
        >>> FlagScenario(map="yard", mix={"opponent": ["rush", "veteran"]}).describe()
        'flags against rush/veteran on yard, 4 a side, view 350, fov 180, seed 0'
    """

    _THEIR_SIDE: ClassVar[str] = "team"

    game: Annotated[Literal["flags"], AnyCase] = setting(
        FLAGS, "the game to play; without it, this is a battle"
    )
    map: NamedMap = setting("canyon", "a built-in map's name, or a map's file")
    opponent: FlagOpponent = setting(
        "stock", f"the other side: {', '.join(COMMANDERS)}, or a .team, .toml or .json file"
    )
    words: Words = setting((), "the further sets of words that a search may use, such as teamwork")
    mix: FlagMix = FlagMix()
    search: ArenaSearchSettings = ArenaSearchSettings()

    @property
    def language(self) -> Language:
        """The words that a search writes trees in: the paper's, the flags' and those in `words`."""
        return language_of([FLAGS, *self.words])

    def describe(self) -> str:
        """Return the settings that are changed most often, in a line."""
        maps, fovs, opponents = map(self._words, ("map", "fov", "opponent"))
        return (
            f"flags against {opponents} on {maps}, {self.team.size} a side, "
            f"{self._describe_views()}, fov {fovs}, seed {self.seed}"
        )

    def _game(self) -> Game:
        # The game's module imports this one.
        from fireteam.battles._flag_game import FlagBattle

        return FlagBattle(self)

    @classmethod
    def _claims(cls, table: Mapping[str, Any], path: Path) -> bool:
        if str(table.get("game")).lower() in GAMES:
            cause = f'this scenario is for adapt; one for trees has game = "{FLAGS}"'
            raise InputError(f"{path}: {cause}")
        return "game" in table

    @classmethod
    def _is_home_of(cls, team: Team) -> bool:
        return FLAGS in (sets_of(team.language) or ())

    @classmethod
    def _opponent_in(cls, folder: Path, name: str) -> object:
        return name if is_commander(name) else folder / name
