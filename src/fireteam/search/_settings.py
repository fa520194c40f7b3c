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

    population: Integer = setting(100, "teams in a generation", 2, MAX_POPULATION)
    games: Integer = setting(20, "played by each team in each generation", 1, MAX_GAMES)
    elites: tuple[_Count, ...] = setting(
        (3, 2), "copies kept of the best team, the second best, and so on"
    )
    creation_rate: Number = setting(0.02, "chance that a place goes to a new random team", 0, 1)
    crossover_rate: Number = setting(0.8, "chance that two parents are crossed", 0, 1)
    intra_team_mutation_rate: Number = setting(0.1, "chance that team mates trade subtrees", 0, 1)
    swap_mutation_rate: Number = setting(0.1, "chance that a subtree is grown afresh", 0, 1)
    min_creation_depth: Integer = setting(2, "least depth limit of a new tree", 2, 12)
    max_creation_depth: Integer = setting(10, "greatest depth limit of a new tree", 2, 12)
    max_depth: Integer = setting(17, "a change that goes deeper is not made", 2, 50)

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
        2, "for each new team after 2,000 games; half at first, and more later", 1, MAX_GAMES
    )
    parents: Integer = setting(6, "teams kept from one generation to the next", 1, 100)
    node_cost: Number = setting(
        0.001, "of a node, in the choice of teams to edit and to play", 0, 1e6
    )


class SearchSettings(Settings):
    """The `[search]` table of a scenario. A search ends at whichever limit comes first."""

    method: Annotated[Literal["race", "paper"], AnyCase] = setting("race", "race or paper")
    budget: Integer | None = setting(None, "games in all; race's default is 50000", 1, 10**12)
    generations: Integer | None = setting(
        None, "in all; paper's default is 100", 1, MAX_GENERATIONS
    )
    stop_at: Number | None = setting(
        None, "a score to end at; in the arena, a win rate", -1e100, 1e100
    )
    seconds: Number | None = setting(None, "after which no generation begins", 0.001, 1e9)
    patience: Integer | None = setting(
        None, "generations without gain that end it", 1, MAX_GENERATIONS
    )
    max_depth: Integer | None = setting(None, "of a tree, where a lone action has 1", 1, 50)
    max_nodes: Integer | None = setting(None, "in a team, as it is written", 1, 100_000)
    one_tree: bool = setting(False, "all agents follow the same tree")
    coevolve: bool = setting(False, "evolve the other side too, and play against its hall of fame")
    fixed: tuple[_Agent, ...] = setting((), "agents, from 1, who keep the starting team's trees")
    exclude: tuple[str, ...] = setting((), "nodes that no tree may use")
    race: RaceSettings = RaceSettings()
    paper: PaperSettings = PaperSettings()

    @pydantic.field_validator("exclude")
    @classmethod
    def _name_nodes(cls, words: tuple[str, ...]) -> tuple[str, ...]:
        """In one order, so that equal settings are equal. Operators may be given as symbols."""
        names = {symbol: operation.name.lower() for operation, (symbol, _) in OPERATORS.items()}
        parts = (part.strip().lower() for word in words for part in word.split(","))
        return tuple(sorted({names.get(part, part) for part in parts}))
