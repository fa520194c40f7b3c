"""A search that keeps its teams small, and spends its games on those that might be the best."""

from collections import Counter
from collections.abc import Callable
from random import Random

from fireteam.evolution._edits import Editor
from fireteam.evolution._heats import Heat, Runner, games_in, plan_heats, race
from fireteam.evolution._search import Generation, Search, Winner
from fireteam.evolution._space import Trees
from fireteam.trees import Team
from fireteam.trees._simplifying import folded

_HEATS, _PLAY_OFF_HEATS = 4, 3
_PARENTS_ON_AN_ISLAND = 2
# A change to all the agents is far easier to see than one to a few, so those come first.
_GENERATIONS_ALIKE = 30
# Gains get smaller and harder to see, so the heats lengthen after each so many generations.
_GENERATIONS_IN_A_STAGE = 50
_GENERATIONS_BETWEEN_CHAMPIONS = 5
_CHAMPIONS = 11
_PLAY_OFF_SHARE = 0.06
# A second copy of a tree is less to read than a new one.
_COST_OF_A_COPY = 0.25
_TRIES_FOR_EACH_PLACE = 10


class RaceSearch(Search):
    weighs_size = True

    @classmethod
    def can_follow(cls, generation: Generation) -> bool:
        return len(generation.evidence) == len(generation.islands) == len(generation.teams)

    def finish(self, generation: Generation) -> Winner:
        """A play-off, on fresh games, among the last parents, earlier leaders and the start."""
        start = [self._space.team(self._space.start)] if self._space.start else []
        teams = dict.fromkeys([*generation.teams, *generation.champions, *start])
        field = [self._runner(team, 0) for team in teams]
        played = generation.games_played
        ranked, played = race(self._judge, self._play_off(played), played, field)
        return Winner(self._space.simplified(ranked[0].team), played)

    def _default_limits(self) -> tuple[int | None, int | None]:
        return 50_000, None

    def _games_of_generation(self, number: int) -> int:
        return games_in(self._heats(number), self._settings.race.parents)

    def _games_at_end(self, played: int) -> int:
        return played + games_in(self._play_off(played))

    def _heats(self, number: int) -> list[Heat]:
        settings, stage = self._settings.race, 1 + (number - 1) // _GENERATIONS_IN_A_STAGE
        return plan_heats(_HEATS, settings.population, settings.games * stage)

    def _play_off(self, played: int) -> list[Heat]:
        places = self._settings.race.parents + _CHAMPIONS + 1
        games = int(played * _PLAY_OFF_SHARE / games_in(plan_heats(_PLAY_OFF_HEATS, places, 1)))
        return plan_heats(_PLAY_OFF_HEATS, places, max(games, 1))

    def _step(self, random: Random, number: int, parents: Generation | None) -> Generation:
        elders, specialises = self._elders(parents), number > _GENERATIONS_ALIKE
        donors = [self._space.trees(elder.team) for elder in elders]
        editor = Editor(self._space.language, random, donors, specialises=specialises)
        field = self._breed(random, editor, elders) if elders else self._found(random, editor)
        played = parents.games_played if parents else 0
        ranked, played = race(self._judge, self._heats(number), played, field, elders)
        kept = _survivors(ranked, self._settings.race.parents)
        champions = parents.champions if parents else ()
        if number % _GENERATIONS_BETWEEN_CHAMPIONS == 0:
            champions = tuple(dict.fromkeys([*champions, kept[0].team]))[-_CHAMPIONS:]
        return Generation(
            number,
            played,
            teams=tuple(runner.team for runner in kept),
            fitness=tuple(runner.fitness for runner in kept),
            evidence=tuple(runner.games for runner in kept),
            islands=tuple(runner.island for runner in kept),
            champions=champions,
        )

    def _elders(self, parents: Generation | None) -> list[Runner]:
        if not parents:
            return []
        elders = list(map(self._runner, parents.teams, parents.islands))
        for elder, fitness, games in zip(elders, parents.fitness, parents.evidence, strict=True):
            elder.total, elder.games = fitness * games, games
        return elders

    def _found(self, random: Random, editor: Editor) -> list[Runner]:
        """Random teams, each on its own island; with a team to start from, half are its kin."""
        start, size = self._space.start, self._space.size

        def founder() -> tuple[Trees, None]:
            if start and random.random() < 0.5:
                return editor.vary(start), None
            return editor.new_team(size), None

        founders = self._distinct(founder, {start: None} if start else {}, [])
        return [self._runner(self._space.team(trees), n) for n, trees in enumerate(founders)]

    def _breed(self, random: Random, editor: Editor, elders: list[Runner]) -> list[Runner]:
        donors = [self._space.trees(elder.team) for elder in elders]
        weights = [1 / (rank + 2) for rank in range(len(elders))]

        def child() -> tuple[Trees, Runner]:
            (rank,) = random.choices(range(len(elders)), weights)
            return editor.vary(donors[rank]), elders[rank]

        return [
            self._runner(self._space.team(trees), parent.island, parent)
            for trees, parent in self._distinct(child, {}, donors).items()
            if parent
        ]

    def _distinct(
        self,
        make: Callable[[], tuple[Trees, Runner | None]],
        made: dict[Trees, Runner | None],
        known: list[Trees],
    ) -> dict[Trees, Runner | None]:
        """Fill the population with new teams and their parents, as far as there are such teams."""
        population = self._settings.race.population
        for _ in range(population * _TRIES_FOR_EACH_PLACE):
            if len(made) < population:
                trees, parent = make()
                if trees not in known:
                    made.setdefault(trees, parent)
        return made

    def _runner(self, team: Team, island: int, parent: Runner | None = None) -> Runner:
        distinct = sum(map(len, set(team.trees)))
        nodes = distinct + _COST_OF_A_COPY * (folded(team).nodes - distinct)
        return Runner(team, island, nodes * self._settings.race.node_cost, parent=parent)


def _survivors(ranked: list[Runner], places: int) -> list[Runner]:
    """The best, but for those whose island is full. So several lines of descent go on."""
    kept, living = [], Counter[int]()
    for runner in ranked:
        living[runner.island] += 1
        if living[runner.island] <= _PARENTS_ON_AN_ISLAND:
            kept.append(runner)
    return kept[:places]
