"""The report on a run of `evolve`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fireteam.arena._codes import GOALS, WEAPONS
from fireteam.experiments._evaluation import judge, venue_for
from fireteam.experiments._evolving import VALIDATION_GAMES
from fireteam.experiments._progress import Observer
from fireteam.experiments._run_folder import RunFolder
from fireteam.experiments._scenario import Scenario, label
from fireteam.experiments._watching import Ending, find_game
from fireteam.reports._battle_replay import battle_replay
from fireteam.reports._evolution_figures import heat_maps, history_figures
from fireteam.reports._figures import (
    Cell,
    Table,
)
from fireteam.reports._pages import render
from fireteam.trees import Team
from fireteam.trees._colouring import tokens
from fireteam.trees._printing import function_text

_GAMES_OBSERVED = 200


def evolution_report(folder: RunFolder, threads: int, observer: Observer) -> str:
    checkpoint, scenario = folder.read()
    team = checkpoint.best
    venue = venue_for(team, scenario, threads, observer)
    observer.stage_began("reporting", 0, None)
    validation = judge(team, venue, VALIDATION_GAMES, Observer())
    counts: dict[Ending, int] = {
        "win": validation.wins,
        "loss": validation.losses,
        "draw": validation.draws,
    }
    found = find_game(venue, team, 0, max(counts, key=counts.__getitem__))
    assert found, "it was among the games of the validation"
    environment, arena = venue.of_game(found[0])
    behaviour = arena.observe(team, scenario.seed, venue.games_like(found[0], _GAMES_OBSERVED))
    return render(
        "evolution.html",
        scenario=scenario,
        finished=folder.is_finished,
        checkpoint=checkpoint,
        environment=label(scenario, environment),
        team=team,
        validation=validation,
        replay=battle_replay(team, venue, *found),
        history=history_figures(checkpoint.history),
        behaviour=behaviour,
        goals=_by_agent("Time by goal", GOALS, behaviour.time_by_goal, "{:.0%}", scenario),
        damage=_by_agent(
            "Damage by weapon, in a game", WEAPONS, behaviour.damage_by_weapon, "{:.1f}", scenario
        ),
        heat_maps=heat_maps(behaviour, environment),
        trees=_trees(team),
    )


def _trees(team: Team) -> list[tuple[str, Any]]:
    """Each tree once, under the numbers of the agents who follow it."""
    shown = []
    for tree in dict.fromkeys(team.trees):
        agents = [str(number) for number, own in enumerate(team.trees, 1) if own == tree]
        caption, name = f"Agent{'s' * (len(agents) > 1)} {', '.join(agents)}", f"agent_{agents[0]}"
        if len(team.trees) == 1:
            caption, name = "Every agent", "every_agent"
        shown.append((caption, tokens(function_text(name, tree), team.language)))
    return shown


def _by_agent(
    title: str, names: Sequence[str], values: NDArray[np.float64], form: str, scenario: Scenario
) -> Table:
    """A row for each name that anyone has a figure for, with the team's greatest first."""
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
    return Table(title, ["Agent", *(str(agent + 1) for agent in range(size)), "Enemy"], rows)
