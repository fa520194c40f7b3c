"""The settings of a search."""

from typing import Annotated, Literal, Self

import pydantic

from fireteam.storage._settings import AnyCase, Integer, Number, Settings, setting
from fireteam.trees._printing import OPERATORS

MAX_GAMES = 1_000_000
MAX_POPULATION = 10_000
MAX_GENERATIONS = 100_000

# The settings that only say when a search ends. They alone may differ when a run is resumed.
LIMITS = {"budget", "generations", "stop_at", "seconds", "patience"}

_Count = Annotated[Integer, pydantic.Field(ge=0)]
_Agent = Annotated[Integer, pydantic.Field(ge=1)]


class PaperSettings(Settings):
    """The defaults are Table 4 of Doherty and O'Riordan."""

    population: Integer = setting(100, "the teams in a generation", 2, MAX_POPULATION)
    games: Integer = setting(20, "the games for each team in each generation", 1, MAX_GAMES)
    elites: tuple[_Count, ...] = setting(
        (3, 2), "the copies kept of the best team, the second best, and so on"
    )
    creation_rate: Number = setting(0.02, "the chance that a place goes to a new random team", 0, 1)
    crossover_rate: Number = setting(0.8, "the chance that two parents are crossed", 0, 1)
    intra_team_mutation_rate: Number = setting(
        0.1, "the chance that team mates trade subtrees", 0, 1
    )
    swap_mutation_rate: Number = setting(0.1, "the chance that a subtree is grown afresh", 0, 1)
    min_creation_depth: Integer = setting(2, "the least depth limit of a new tree", 2, 12)
    max_creation_depth: Integer = setting(10, "the greatest depth limit of a new tree", 2, 12)
    max_depth: Integer = setting(17, "the greatest depth that a change may give a tree", 2, 50)

    @pydantic.model_validator(mode="after")
    def _check_together(self) -> Self:
        if max(sum(self.elites), len(self.elites)) >= self.population:
            raise ValueError(
                f"a population of {self.population} leaves no room beside "
                f"the elites {list(self.elites)}"
            )
        if not self.min_creation_depth <= self.max_creation_depth <= self.max_depth:
            raise ValueError(
                "min_creation_depth, max_creation_depth and max_depth must be in rising order, "
                f"not {self.min_creation_depth}, {self.max_creation_depth} and {self.max_depth}"
            )
        return self


class RaceSettings(Settings):
    population: Integer = setting(108, "the most teams in a generation", 2, MAX_POPULATION)
    games: Integer = setting(
        2, "twice the games of a new team at first; more means less thinking", 1, MAX_GAMES
    )
    parents: Integer = setting(6, "the teams kept from one generation to the next", 1, 100)
    node_cost: Number = setting(0.001, "how much short teams are favoured", 0, 1e6)


class SearchSettings(Settings):
    """The `[search]` table of a scenario. A search ends at whichever limit comes first."""

    method: Annotated[Literal["race", "paper"], AnyCase] = setting(
        "race", "the search to run: race or paper"
    )
    budget: Integer | None = setting(
        None, "the most games that the search plays; race's default is 50000", 1, 10**12
    )
    generations: Integer | None = setting(
        None, "the most generations; paper's default is 100", 1, MAX_GENERATIONS
    )
    stop_at: Number | None = setting(
        None, "a score at which the search ends; in the arena, a win rate", -1e100, 1e100
    )
    seconds: Number | None = setting(None, "the time after which no generation begins", 0.001, 1e9)
    patience: Integer | None = setting(
        None, "the generations without gain that end the search", 1, MAX_GENERATIONS
    )
    max_depth: Integer | None = setting(
        None, "the greatest depth of a tree, where a lone action has 1", 1, 50
    )
    max_nodes: Integer | None = setting(
        None, "the most nodes in a team, as it is written", 1, 100_000
    )
    one_tree: bool = setting(False, "whether all agents follow the same tree")
    coevolve: bool = setting(False, "whether the other side evolves too")
    fixed: tuple[_Agent, ...] = setting(
        (), "the agents, from 1, who keep the starting team's trees"
    )
    exclude: tuple[str, ...] = setting((), "the nodes that no tree may use")
    race: RaceSettings = RaceSettings()
    paper: PaperSettings = PaperSettings()

    @pydantic.field_validator("exclude")
    @classmethod
    def _name_nodes(cls, words: tuple[str, ...]) -> tuple[str, ...]:
        """In one order, so that equal settings are equal. Operators may be given as symbols."""
        names = {symbol: operation.name.lower() for operation, (symbol, _) in OPERATORS.items()}
        parts = (part.strip().lower() for word in words for part in word.split(","))
        return tuple(sorted({names.get(part, part) for part in parts}))
