"""`Game`: all that a verb may know of a game. Each kind of game is a subclass."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random
from statistics import fmean, pstdev
from types import MappingProxyType
from typing import Any, ClassVar, Literal, NamedTuple, Protocol

from fireteam._errors import InputError, require_type, require_within
from fireteam.runs._evaluation import Evaluation, means_of, scored
from fireteam.runs._outcomes import HOW_TO_TELL_WINS, Outcomes
from fireteam.runs._progress import Observer, Row
from fireteam.runs._scenario import VALIDATION_GAMES, CodeScenario, RunScenario, TeamSettings
from fireteam.search._methods import SEARCHES
from fireteam.search._search import LENGTH_FACTOR, Search
from fireteam.search._settings import MAX_GAMES
from fireteam.search._trials import Results, Trial, Values, Waiting
from fireteam.search.coevolution._coevolution import Coevolution, Opposition
from fireteam.search.race._schedule import for_quick_games
from fireteam.storage._files import PathLike, read_text
from fireteam.storage._scenario import OF_OWN_GAME
from fireteam.trees import Language, Team
from fireteam.trees._lacking import Lacks
from fireteam.trees._playbook import Playbook
from fireteam.trees._team import with_classes

# Every history has these figures, so no measure may take their names.
FIGURE_NAMES = ("score", "nodes")
# A game that chooses among opponents by its seed may give the opponent's number as this measure.
OPPONENT = "opponent"
# Any random generator takes these seeds. Those below them are kept for evaluations.
_SEARCH_SEEDS = range(MAX_GAMES, 2**31)
_MOST_MEASURES_COMPARED = 24
_BUDGET_FOR_A_JUDGING, _FEWEST_JUDGINGS = 5, 30

Ending = Literal["win", "loss", "draw"]


class Evaluator(Protocol):
    def start(self, trials: Sequence[Trial]) -> Waiting:
        """Have each team play each of its seeds. A team and a seed must fix a game's result.

        Batches play in the order in which they were started, and several may be under way.
        """

    def play(self, trials: Sequence[Trial]) -> list[Results]:
        return [*self.start(trials)()]


class Style(NamedTuple):
    """A measure of how a team plays: its title, and words for a team that is low or high in it."""

    title: str
    low: str
    high: str


class GameFigure(NamedTuple):
    """Something that `compare` contrasts, with its value in each game."""

    title: str
    values: Values
    is_share: bool = False


class Game:
    """A scenario, with its language and a way to play it. Making one plays and starts nothing.

    A kind of game must override `open`. The rest serves any game that gives scores, and a game
    that knows more, such as its best possible score, overrides that too.
    """

    # For the paper's search, this many nodes cost one unit of fitness.
    length_factor: float = LENGTH_FACTOR
    # Each agent's class, if they have classes. A search gives each class one tree.
    classes: tuple[str, ...] = ()
    lacks: Lacks = MappingProxyType({})
    # The names that `figures` always gives, and the one of them that says most about a team.
    figure_names: tuple[str, ...] = FIGURE_NAMES
    headline = "score"
    # The name of what a search strives for, in a game that offers a choice.
    objective: str | None = None
    # The "fitness" of a team that achieves nothing, in a game that has that figure.
    worst_fitness: float | None = None
    # A gallery describes teams by these measures, and by default the first two span its map.
    styles: ClassVar[Mapping[str, Style]] = {}
    # A team that hides or stands still is low in one of these measures.
    efforts: tuple[str, ...] = ()
    # The field of view and viewing distance, in a game to which the paper's claims apply.
    sight: tuple[float, float] | None = None

    # A game that fireteam itself plays is fixed by its scenario and rules, so it needs no checks.
    needs_checks = True
    # Whether several of its evaluators may play at once, on threads of one process.
    is_thread_safe = False
    # Whether a game takes less time than a search does to choose it.
    is_quick = False
    # Whether its evaluator is also a `Recorder`, from which pages draw replays and habits.
    is_drawn = False
    # Whether a trial's seeds only number the games of the scenario's own seed.
    numbers_games = False
    most_games = MAX_GAMES
    # How much mean score pruning may cost, unless the user says.
    pruning_tolerance = 0.0

    def __init__(
        self,
        scenario: RunScenario,
        language: Language,
        *,
        start: Team | None = None,
        opposition: Opposition | None = None,
        rules: object = 1,
        validation_games: int | None = VALIDATION_GAMES,
    ) -> None:
        self.scenario, self.language, self.start = scenario, language, start
        self.rules, self.validation_games = rules, validation_games or VALIDATION_GAMES
        # The games that judge a run's team. Unless they are given, they suit a small budget.
        share = max((scenario.search.budget or 10**12) // _BUDGET_FOR_A_JUDGING, _FEWEST_JUDGINGS)
        self.judging_games = validation_games or min(share, VALIDATION_GAMES)
        # The games on which `prune` finds out what its cuts cost.
        self.fresh_games = self.validation_games
        self.opposition, self._scale = opposition, 0.0

    # Playing.

    def open(
        self, threads: int | None, observer: Observer, *, measured: bool = False
    ) -> AbstractContextManager[Evaluator]:
        """Make the evaluator. Slow work, such as starting a program, waits until it is entered.

        If the games are `measured`, each also gives the measures of `styles` and `efforts`.
        """
        raise InputError(OF_OWN_GAME)

    def show(self, team: Team, seed: int) -> Results:
        """Play one game for a person to watch."""
        with self.open(1, Observer()) as evaluator:
            return evaluator.play([Trial(team, [seed])])[0]

    def matches_by_state(self) -> Any:
        """Return a player of matches in which a playbook's learner calls a play for each state."""
        raise InputError("by_state: only capture the flag has states")

    def code(self) -> Mapping[str, str]:
        """Return a digest of each part of the game's code, by its name."""
        return {}

    def data(self) -> Mapping[str, str]:
        """Do the same for the other files that the game may read, if they are known."""
        return {}

    def findings_in_code(self) -> list[str]:
        """Say what looks amiss in the game's code, without playing it."""
        return []

    # Teams.

    def parse_team(self, text: str, source: str = "team") -> Team:
        return Team.parse(text, self.language, source)

    def read_team(self, path: PathLike) -> Team:
        return self.fitted(self.parse_team(read_text(Path(path)), str(path)))

    def read_playbook(self, path: PathLike) -> Playbook:
        return Playbook.load(path, self.language)

    def fitted(self, team: Team) -> Team:
        """Return the team as this game plays it, or refuse it."""
        require_type(team, Team, "Team.load")
        if team.language != self.language:
            raise InputError(f"{team.source}: the team is not in the language of this game")
        if self.classes:
            team = with_classes(team, self.classes, self.scenario.team_size)
        trees = team.trees_for(self.scenario.team_size)
        for name, tree in zip(self.classes, trees, strict=False):
            if used := [node.name for node in tree.nodes if node.name in self.lacks.get(name, ())]:
                raise InputError(f"{team.source}: the class '{name}' lacks '{used[0]}'")
        return team

    def in_own_language(self, team: Team) -> Team:
        """Do the same for a team that a search is to vary, which needs exactly this language."""
        return self.fitted(team)

    # Seeds.

    def seeds(self, games: Sequence[int]) -> Sequence[int]:
        """Return the seeds for a search's games, which it numbers from 0."""
        return unseen_seeds(str(self.scenario.seed), games)

    def spare_seeds(self, purpose: str, games: range) -> Sequence[int]:
        """Return seeds that no evaluation uses, for a purpose such as "pruning"."""
        return unseen_seeds(f"{purpose} {self.scenario.seed}", games)

    def evaluation_seeds(self, games: int | None, seed: int | None = None) -> range:
        """Return the seeds that judge a team. They start at `seed`, unless they number games."""
        games = self.validation_games if games is None else games
        require_within("games", games, 1, self.most_games)
        first = 0 if self.numbers_games else seed or 0
        if not 0 <= first <= _SEARCH_SEEDS.stop - games:
            raise InputError(f"seed: a game's seed should be from 0 to {_SEARCH_SEEDS[-1]:,}")
        return range(first, first + games)

    def describe_games(self, seeds: range) -> str:
        return f"{self.language.name}, seeds {seeds[0]} to {seeds[-1]}"

    # Searching.

    def search(self, make: Callable[..., Search] | None = None, **changes: Any) -> Search:
        """Return the scenario's search, or another that `make` builds. This checks its settings."""
        scenario = self.scenario
        if scenario.search.coevolve:
            if make:
                raise InputError("search.coevolve: only evolve and study can evolve both sides")
            if not self.opposition:
                raise InputError(
                    "search.coevolve: this needs a game of two teams; give it an opponent, and "
                    "have it play the opponent that it is sent"
                )
            make = partial(Coevolution, opposition=self.opposition)
        options: dict[str, Any] = {
            "seed": scenario.seed,
            "settings": scenario.search,
            "start": self.start,
            "length_factor": self.length_factor,
            "classes": self.classes,
            "lacks": self.lacks,
        }
        make, options = make or SEARCHES[scenario.search.method], options | changes
        if self.is_quick:
            options["settings"] = for_quick_games(options["settings"])
        return make(self.language, scenario.team_size, self.fitness, **options)

    def note(self, batch: Sequence[Results]) -> None:
        """Hear of a search's games before the search does. The first that differ set the scale."""
        if not self._scale:
            self._scale = pstdev(chain.from_iterable(each.scores.tolist() for each in batch))

    def state(self) -> dict[str, float]:
        """Return further columns of the history, from which `resume` reads."""
        return {"scale": self._scale}

    def resume(self, history: Sequence[Row]) -> None:
        """Take up what earlier generations found out about the game."""
        self._scale = history[-1].get("scale", 0)

    def fitness(self, batch: Sequence[Results]) -> list[float]:
        """Return each trial's standardised fitness (Koza, 1992), where 0 is the best.

        The best possible score is not known, so this is the distance behind the batch's best, in
        standard deviations of the run's first scores.
        """
        means = [fmean(results.scores) for results in batch]
        return [(max(means) - mean) / (self._scale or 1) for mean in means]

    def for_pruning(self) -> "Game":
        """Return the game whose score pruning must keep."""
        return self

    def for_checking(self) -> "Game":
        """Return the game as `check` plays it, which must not wait long for one that hangs."""
        return self

    # Reading results.

    def figures(self, team: Team, results: Results) -> dict[str, float]:
        """Return what the history keeps of a team, for the leader and for the mean."""
        return {"score": fmean(results.scores), "nodes": team.nodes, **means_of(results)}

    def headlines(self, results: Results) -> Values:
        """Return the `headline` figure of each game."""
        return results.scores

    def evaluation(self, team: Team, batches: Iterable[Results]) -> Evaluation:
        """Sum up a team's games on the `evaluation_seeds`."""
        return scored(Results.joined([*batches]))

    def compared(self, results: Results) -> Iterator[GameFigure]:
        """Yield what `compare` contrasts, with the headline first."""
        yield GameFigure("Mean score", results.scores)
        for name, values in [*results.measures.items()][:_MOST_MEASURES_COMPARED]:
            yield GameFigure(name, values)

    def endings(self, results: Results) -> list[Ending]:
        """Say how each game ended."""
        outcomes = Outcomes.of(results, self.scenario.gallery.win_score)
        if not outcomes.has_wins:
            raise InputError(f"pick: {HOW_TO_TELL_WINS}")
        return ["win" if share else "loss" for share in outcomes.shares(results)]

    def is_the_papers(self) -> bool:
        """Tell whether this is the game of Doherty and O'Riordan, apart from its `sight`."""
        return False

    def environment_names(self) -> list[str]:
        """Name the environments that the seeds take in turn. A lone one's name is empty."""
        return [""]

    def opponents(self, seeds: Sequence[int], results: Results) -> list[str]:
        """Name the opponent in each of these games, in lower case."""
        numbers = results.measures.get(OPPONENT)
        return [
            OPPONENT if math.isnan(number) else f"{OPPONENT} {number:.15g}"
            for number in ([math.nan] * len(seeds) if numbers is None else numbers)
        ]


class UsersGame(Game):
    """A game whose settings give its classes, and the teams to start from and to play against."""

    def take_teams(
        self, team: TeamSettings, start: tuple[str, str] | None, opponent: tuple[str, str] | None
    ) -> None:
        """`start` and `opponent` are each a team's text and its source."""
        self.classes, self.lacks = team.class_names, team.lacks(self.language)
        self.start, self.opponent = (
            self.fitted(self.parse_team(*given)) if given else None for given in (start, opponent)
        )
        if opponent:
            self.opposition = Opposition(team.size, self.classes, self.lacks)


class CodeGame(UsersGame):
    """The game of a `CodeScenario`. A subclass adds the code that plays it."""

    def __init__(self, scenario: CodeScenario, rules: object = 1) -> None:
        super().__init__(
            scenario,
            scenario._language,
            rules=rules,
            validation_games=scenario.validation_games,
        )
        texts = {"start": scenario.start, "opponent": scenario.opponent}
        self.take_teams(scenario.team, *((it, name) if it else None for name, it in texts.items()))


def unseen_seeds(stream: str, games: Sequence[int]) -> list[int]:
    """Return a seed for each numbered game of a named stream, such as one search's."""
    first = Random(stream).randrange(len(_SEARCH_SEEDS))
    return [_SEARCH_SEEDS[(first + game) % len(_SEARCH_SEEDS)] for game in games]
