"""What a game that is drawn adds to the report on a run or a gallery: replays and habits."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from fireteam.arena._codes import GOALS, WEAPONS
from fireteam.experiments.galleries._result import GalleryRecord
from fireteam.reports._contributions import contributions
from fireteam.reports._figures import BLUE, ORANGE, Cell, Figure, Table
from fireteam.reports._footage import Observation, Recorder, replay_of
from fireteam.reports._heat_map import heat_map
from fireteam.reports._opening import Headline
from fireteam.reports._run_verdict import Standing
from fireteam.reports._watching import find_game
from fireteam.runs._evaluating import evaluation_of
from fireteam.runs._evaluation import Counts, Evaluation
from fireteam.runs._game import Ending, Game
from fireteam.runs._progress import Observer, StagesOnly
from fireteam.statistics._intervals import rate_interval
from fireteam.trees import Team

_GAMES_OBSERVED = 200
# These keep the page of a gallery small enough to mail.
_MOST_REPLAYS, _BYTES_FOR_A_REPLAY = 10, 100_000


def drawn_run(
    game: Game, team: Team, stored: Counts | None, threads: int | None, observer: Observer
) -> dict[str, Any]:
    """Play the games that the page shows, and return the details for `run_report`.

    The unseen games are played too, unless their counts are `stored`.
    """
    with game.open(threads, observer) as evaluator:
        observer.stage_began("reporting", 0, None)
        seeds = game.evaluation_seeds(None)
        validation = stored or evaluation_of(team, game, evaluator, seeds, observer)
        counts = {"win": validation.wins, "loss": validation.losses, "draw": validation.draws}
        commonest = cast(Ending, max(counts, key=lambda ending: counts[ending] or 0))
        # Stored counts may have been edited, and name an ending that no game has.
        find = partial(find_game, game, evaluator, team, 0)
        found = find(commonest) or find(None)
        assert found, "the first game ends in some way"
        places, size = game.environment_names(), game.scenario.team_size
        recorder, place = cast(Recorder, evaluator), found[0] % len(places)
        observation = recorder.observe(team, place, _GAMES_OBSERVED)
        replay = replay_of(recorder.footage(team, *found), f"Game {found[0]}")
        roles = contributions(team, evaluator)
    search = f"search {game.scenario.search.method}, objective {game.objective}"
    behaviour = observation.behaviour
    return {
        "template": "battle.html",
        "setting": f"{game.scenario.describe()}; {search}",
        "environment": places[place],
        "environments": _by_environment(validation, places),
        "validation": validation,
        "standing": Standing(rate_interval(counts["win"] or 0, validation.games), validation.games),
        "figures": [
            Headline(f"{validation.losses:,}", "lost", f"and {validation.draws:,} drawn"),
            Headline(f"{validation.fitness:.3f}", "fitness on those games", "0 is the best"),
        ],
        "replay": replay,
        "contributions": roles,
        "behaviour": behaviour,
        "goals": _by_agent(
            "Time by goal",
            "a share of the agent's life",
            GOALS,
            behaviour.time_by_goal,
            "{:.0%}",
            size,
        ),
        "damage": _by_agent(
            "Damage by weapon, in a game",
            "in points of health",
            WEAPONS,
            behaviour.damage_by_weapon,
            "{:.1f}",
            size,
        ),
        "heat_maps": heat_maps(observation, size),
    }


def drawn_gallery(
    game: Game, record: GalleryRecord, threads: int | None, observer: Observer
) -> dict[str, Any]:
    """Do the same for a gallery, which shows a replay of each play."""
    replays = {}
    with game.open(threads, StagesOnly(observer)) as evaluator:
        observer.stage_began("reporting", 0, None)
        for name, play in islice(record.plays.items(), _MOST_REPLAYS):
            team = Team.parse(play.text, game.language, name)
            # A win shows best what a play is after, unless it hardly ever has one.
            ending: Ending | None = "win" if (play.win_rate or 0) > 0.1 else None
            if found := find_game(game, evaluator, team, 0, ending):
                footage = cast(Recorder, evaluator).footage(team, *found)
                title = f"The play {name}. Game {found[0]}"
                replays[name] = replay_of(footage, title, _BYTES_FOR_A_REPLAY)
    return {"replays": replays, "setting": game.scenario.describe()}


def _by_environment(validation: Counts | Evaluation, names: Sequence[str]) -> Table:
    """Tabulate the wins in each environment. There are no rows unless the scenario is a mix."""
    rows = [
        [name, f"{each.games:,}", f"{each.wins:,}", f"{rate_interval(each.wins, each.games):.1%}"]
        for name, each in zip(names, validation.environments, strict=False)
    ]
    columns = ["Environment", "Games", "Wins", "Win rate (95% interval)"]
    return Table.of_texts("On the unseen games", [columns, *rows])


def _by_agent(
    title: str,
    unit: str,
    names: Sequence[str],
    values: NDArray[np.float64],
    form: str,
    size: int,
) -> Table:
    """Make a table with a column for each agent, and its rows that are not empty by total."""
    columns = np.vstack([values[:size], values[size:].mean(axis=0)]).T
    most = values[:size].max() or 1
    rows = [
        (
            names[row],
            [Cell(form.format(v), min(v / most, 1)) if v else Cell("") for v in columns[row]],
        )
        for row in np.argsort(-values[:size].sum(axis=0), kind="stable")
        if columns[row].any()
    ]
    note = f"Each is {unit}. A stronger shade is more, and a blank is none."
    note += " The enemy's is the mean of its agents." * (len(values) > size + 1)
    return Table(title, ["Agent", *(str(agent + 1) for agent in range(size)), "Enemy"], rows, note)


def heat_maps(observation: Observation, size: int) -> list[Figure]:
    behaviour, layout, colours = observation
    ours, theirs = (BLUE if colour == "blue" else ORANGE for colour in colours)
    return [
        heat_map("Where the team is", behaviour.visits[:size].sum(axis=0), ours, layout),
        heat_map("Where the enemy is", behaviour.visits[size:].sum(axis=0), theirs, layout),
    ]
