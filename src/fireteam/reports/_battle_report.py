"""What the arena adds to the report on a run: a replay, and what the team does."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fireteam.arena import LANGUAGE
from fireteam.arena._arena import RULES_VERSION
from fireteam.arena._codes import GOALS, WEAPONS
from fireteam.battles._game_choice import Ending, find_game
from fireteam.battles._mix import short_environment_names
from fireteam.games._evaluating import evaluate_with
from fireteam.games._kinds import ArenaGame, arena_task, evaluator_for
from fireteam.games._loading import stored_arena_scenario
from fireteam.reports._battle_figures import heat_maps
from fireteam.reports._contributions import contributions
from fireteam.reports._figures import Cell, Table
from fireteam.reports._run_report import Chart, run_report
from fireteam.reports._watching import game_replay
from fireteam.runs._checkpoint import restored
from fireteam.runs._evaluation import Evaluation
from fireteam.runs._folder import RunFolder
from fireteam.runs._progress import Observer
from fireteam.runs._task import VALIDATION_GAMES
from fireteam.statistics._intervals import rate_interval

_GAMES_OBSERVED = 200


def battle_report(folder: RunFolder, threads: int, observer: Observer) -> str:
    language = folder.language() or LANGUAGE
    team = restored(folder.stored(), language, folder.record_path).best
    scenario = stored_arena_scenario(folder)
    evaluator = evaluator_for(team, scenario, threads, observer)
    observer.stage_began("reporting", 0, None)
    validation = evaluate_with(evaluator, team, VALIDATION_GAMES)
    counts: dict[Ending, int] = {
        "win": validation.wins,
        "loss": validation.losses,
        "draw": validation.draws,
    }
    found = find_game(evaluator, team, 0, max(counts, key=counts.__getitem__))
    assert found, "it was among the games of the validation"
    environment, arena = evaluator.of_game(found[0])
    behaviour = arena.observe(team, scenario.seed, evaluator.games_like(found[0], _GAMES_OBSERVED))
    search = f"search {scenario.search.method}, objective {arena_task(scenario).objective}"
    places = short_environment_names(scenario)
    return run_report(
        folder,
        template="battle.html",
        charts={
            "fitness": Chart("Fitness (0 is the best)"),
            "win_rate": Chart("Wins", True, "games won"),
        },
        language=language,
        setting=f"{scenario.describe()}; {search}",
        notice=folder.note_other_rules(RULES_VERSION),
        environment=places[found[0] % len(places)],
        environments=_by_environment(validation, places),
        validation=validation,
        replay=game_replay(team, evaluator, *found),
        contributions=contributions(team, evaluator),
        behaviour=behaviour,
        goals=_by_agent(
            "Time by goal",
            "a share of the agent's life",
            GOALS,
            behaviour.time_by_goal,
            "{:.0%}",
            scenario,
        ),
        damage=_by_agent(
            "Damage by weapon, in a game",
            "in points of health",
            WEAPONS,
            behaviour.damage_by_weapon,
            "{:.1f}",
            scenario,
        ),
        heat_maps=heat_maps(behaviour, environment),
    )


def _by_environment(validation: Evaluation, names: Sequence[str]) -> Table:
    """It has no rows unless the scenario is a mix."""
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
    scenario: ArenaGame,
) -> Table:
    """Make a table with a column for each agent, and its rows that are not empty by total."""
    size = scenario.team.size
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
