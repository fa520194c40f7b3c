"""The report on a run of any game, from what its folder holds. It plays nothing."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import pydantic

from fireteam._errors import InputError, count
from fireteam.reports._cross_table import shown_cross_table
from fireteam.reports._figures import (
    BLUE,
    ORANGE,
    Cell,
    Figure,
    Table,
    count_along,
    figure,
    fitted,
    legend_above,
)
from fireteam.reports._templates import render
from fireteam.runs._checkpoint import Checkpoint, restored
from fireteam.runs._cross_table import CrossTable
from fireteam.runs._folder import RunFolder
from fireteam.runs._task import Row
from fireteam.statistics._estimates import Estimate
from fireteam.statistics._intervals import Interval
from fireteam.storage._edits import holds_team, note_edited_settings
from fireteam.storage._files import parse_stored, read_text
from fireteam.storage._folder import RESULT_FORMAT
from fireteam.trees import Language, Team, Tree
from fireteam.trees._colouring import tokens
from fireteam.trees._nodes import Operation
from fireteam.trees._printing import function_text, tree_lines

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_CHARTS = 24


class Chart(NamedTuple):
    """How to draw one figure of the history. A share is drawn from 0 to 100%."""

    title: str
    is_share: bool = False
    # The label of the y axis. Without one, it is the figure's name in the history.
    unit: str = ""


class _Mean(pydantic.BaseModel):
    mean: float
    margin: float | None

    @property
    def interval(self) -> Interval:
        return Interval.around(Estimate(self.mean, self.margin))


class _Validation(_Mean):
    games: int
    measures: dict[str, _Mean] = {}
    branches: list[pydantic.NonNegativeInt] = []


class _Result(pydantic.BaseModel):
    validation: _Validation


class _CoevolvedResult(pydantic.BaseModel):
    cross_table: CrossTable


def run_report(
    folder: RunFolder,
    *,
    template: str = "run.html",
    charts: Mapping[str, Chart] | None = None,
    language: Language | None = None,
    **details: Any,
) -> str:
    """A game with more to show passes a template that extends `run.html`, and its `details`."""
    stored, settings = folder.stored(), folder.settings()
    language = language or folder.language()
    checkpoint = restored(stored, language, folder.record_path) if language else None
    team = checkpoint.best if checkpoint else None
    charts = {"score": Chart("Score"), "nodes": Chart("Nodes in a team"), **(charts or {})}
    if "validation" not in details:
        details |= _stored_validation(folder)
    branches = details.setdefault("branches", [])
    if team and branches and len(branches) != sum(map(_actions_in, team.trees)):
        raise _damaged_result(folder)
    warnings = [
        details.pop("notice", None),
        _note_unfinished(folder, len(stored.history), bool(details["validation"])),
        checkpoint and _note_edited_team(folder, checkpoint),
        note_edited_settings(folder.scenario_path, stored.scenario),
    ]
    names = _figure_names(stored.history)
    coevolved = bool(settings.get("search", {}).get("coevolve"))
    return render(
        template,
        **{"setting": f"{stored.language}, seed {settings.get('seed')}"} | details,
        warnings=warnings,
        finished=folder.is_finished,
        coevolved=coevolved,
        cross_table=_stored_cross_table(folder) if coevolved and folder.is_finished else None,
        which_team=_which_team(folder, checkpoint),
        charts_left_out=len(names[_MOST_CHARTS:]),
        provenance=stored.provenance,
        generations=len(stored.history),
        games_played=stored.games_at_end or stored.history[-1]["games_played"],
        nodes=sum(len(tree.split()) for tree in stored.best),
        history=_history_figures(stored.history, names[:_MOST_CHARTS], charts),
        # A folder of format 1 does not hold its language, so its team is shown as plain text.
        trees=tree_listings(team, branches)
        if team
        else [("The team", [(read_text(folder.team_path), "")])],
    )


def _note_unfinished(folder: RunFolder, generations: int, is_judged: bool) -> str | None:
    if folder.is_finished:
        return None
    note = f"This run is unfinished, at generation {generations}. This is its best team so far."
    return note if is_judged else f"{note} It has not played the unseen games yet."


def _note_edited_team(folder: RunFolder, checkpoint: Checkpoint) -> str | None:
    path = folder.team_path
    if not path.is_file():
        return f"{path.name} is missing. This report shows the run's own team, from its checkpoint."
    if checkpoint.wrote(path.read_bytes()) or holds_team(path, checkpoint.best):
        return None
    return (
        f"{path.name} has been edited. This report shows the team that the run found, and not the "
        "edited one, which is what evaluate, compare and watch play."
    )


def _which_team(folder: RunFolder, checkpoint: Checkpoint | None) -> str:
    if not checkpoint:
        return f"This is {folder.team_path.name} as it is now. No figure above shows an edit to it."
    if checkpoint.games_at_end is None:
        return "This is the leading team of the latest generation."
    return "This is the team that the search chose at its end."


def _stored_validation(folder: RunFolder) -> dict[str, Any]:
    if not folder.is_finished:
        return {"validation": None, "measures": None}
    path = folder.result_path
    damaged = _damaged_result(folder)
    found = parse_stored(path.read_bytes(), _Result, RESULT_FORMAT, path, damaged).validation
    rows = [(name, [Cell(f"{mean.interval}")]) for name, mean in found.measures.items()]
    title = f"Measures over {count(found.games, 'unseen game')}"
    table = Table(title, ["Measure", "Mean, with its 95% interval"], rows)
    return {"validation": found, "measures": table if rows else None, "branches": found.branches}


def _stored_cross_table(folder: RunFolder) -> Table:
    path, damaged = folder.result_path, _damaged_result(folder)
    stored = parse_stored(path.read_bytes(), _CoevolvedResult, RESULT_FORMAT, path, damaged)
    return shown_cross_table(stored.cross_table)


def _damaged_result(folder: RunFolder) -> InputError:
    return InputError(
        f"{folder.result_path}: this is damaged or cut off; resume the run to write it again"
    )


def _figure_names(history: Sequence[Row]) -> list[str]:
    columns = dict.fromkeys(name for row in history for name in row if name.startswith("mean_"))
    return [column.removeprefix("mean_") for column in columns]


def _history_figures(
    history: Sequence[Row], names: Sequence[str], charts: Mapping[str, Chart]
) -> list[Figure]:
    shown = {name: charts.get(name, Chart(name)) for name in names}
    return [
        figure(chart.title, partial(_draw_history, history, name, chart))
        for name, chart in shown.items()
    ]


def _draw_history(history: Sequence[Row], name: str, chart: Chart, axes: "Axes") -> None:
    generations = [row["generation"] for row in history]
    style: dict[str, Any] = {"marker": "o" if len(history) < 10 else "", "clip_on": False}
    for which, label, colour, dashes in [
        ("best", "leading team", BLUE, "-"),
        ("mean", "mean of all teams", ORANGE, "--"),
    ]:
        values = [row.get(f"{which}_{name}", float("nan")) for row in history]
        axes.plot(generations, values, dashes, color=colour, label=label, **style)
    if chart.is_share:
        axes.set_ylim(0, 1)
        axes.yaxis.set_major_formatter("{x:.0%}")
    axes.set_ylabel(fitted(chart.unit or name.replace("_", " ")))
    count_along(axes, "generation")
    legend_above(axes)


def tree_listings(team: Team, branches: Sequence[int] = ()) -> list[tuple[str, Any]]:
    """Give each tree once, under the agents who follow it, for the template's `trees`."""
    rest, shown = iter(branches), []
    # Two classes are shown apart even if their trees are the same.
    roles = [*zip(team.trees, team.classes or [""] * len(team.trees), strict=True)]
    counts: dict[tuple[Tree, str], list[list[int]]] = {}
    for role in roles:
        counts.setdefault(role, []).append([*islice(rest, _actions_in(role[0]))])
    for (tree, kind), of_agents in counts.items():
        agents = [str(number) for number, own in enumerate(roles, 1) if own == (tree, kind)]
        caption = f"Agent{'s' * (len(agents) > 1)} {', '.join(agents)}"
        name = kind or f"agent_{agents[0]}"
        if len(team.trees) == 1:
            caption, name = "Every agent", "every_agent"
        text = function_text(name, tree)
        if branches:
            text = _with_counts(text, tree, [*map(sum, zip(*of_agents, strict=True))])
        shown.append((caption, tokens(text, team.language)))
    return shown


def _actions_in(tree: Tree) -> int:
    return sum(node.operation is Operation.ACT for node in tree.nodes)


def _with_counts(text: str, tree: Tree, counts: Sequence[int]) -> str:
    """A function's text, with a comment on each action that says how often it was chosen."""
    heading, *lines = text.splitlines()
    places = [place for place, line in enumerate(tree_lines(tree)) if line.action is not None]
    width = max(len(lines[place]) for place in places)
    for place, times in zip(places, counts, strict=True):
        comment = f"{times / sum(counts):.1%}, {count(times, 'time')}" if times else "never"
        lines[place] = f"{lines[place]:{width}}  # {comment}"
    return "\n".join([heading, *lines, ""])
