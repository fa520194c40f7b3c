"""The report on a run of any game, from what its folder holds."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pydantic

from fireteam._errors import InputError, count
from fireteam.experiments.galleries._result import RECORD_FILE, GalleryRecord
from fireteam.reports._figures import BLUE, ORANGE, Cell, Figure, Table
from fireteam.reports._gallery_report import gallery_details
from fireteam.reports._line_chart import Line, line_chart
from fireteam.reports._opening import File, Headline, Opening, files_in
from fireteam.reports._run_verdict import (
    Standing,
    coevolution_verdict,
    run_verdict,
    shown_cross_table,
)
from fireteam.reports._templates import render
from fireteam.reports._trace_replay import reversals_table, trace_replay
from fireteam.reports._tree_listings import Listing, actions_in, team_listing
from fireteam.runs._checkpoint import Checkpoint, read_stored, restored
from fireteam.runs._cross_table import OPPONENT_TEAM, CrossTable
from fireteam.runs._evaluation import Counts
from fireteam.runs._evidence import Evidence, findings_of
from fireteam.runs._finished import BaselineRecord
from fireteam.runs._game import Game
from fireteam.runs._kinds import stored_language, stored_scenario
from fireteam.runs._progress import Observer, Row
from fireteam.runs._replay_traces import stored_games
from fireteam.runs._run_folder import HISTORY_FILE, history_before, holds_team, save_history
from fireteam.search.map_elites._settings import GALLERY
from fireteam.statistics._estimates import Estimate
from fireteam.statistics._intervals import Interval
from fireteam.storage._files import has_stand_in, read_back, read_json, read_text
from fireteam.storage._folder import RESULT_FORMAT, Folder
from fireteam.storage._versions import Provenance, current
from fireteam.trees import Team

_MOST_CHARTS = 24
_IF_DAMAGED = "resume the run to write it again"
_FILES = {
    OPPONENT_TEAM: "the other side's last leader",
    RECORD_FILE: "all that was measured",
    HISTORY_FILE: "each generation",
    "result.json": "the figures",
    "scenario.toml": "the settings",
}
_NO_INTERVALS = "This folder has no intervals for its cross-table. Resume the run to add them."


class Chart(NamedTuple):
    """How to draw one figure of the history. A share is drawn from 0 to 100%."""

    title: str
    is_share: bool = False
    # The label of the y axis. Without one, it is the figure's name in the history.
    unit: str = ""


_CHARTS = {
    "score": Chart("Score"),
    "nodes": Chart("Nodes in a team"),
    "fitness": Chart("Fitness (0 is the best)"),
    "win_rate": Chart("Wins", True, "games won"),
}


class _Mean(pydantic.BaseModel):
    mean: float
    margin: float | None
    ends: tuple[float, float] | None = pydantic.Field(None, alias="interval")

    @property
    def interval(self) -> Interval:
        around = Interval.around(Estimate(self.mean, self.margin))
        return Interval(self.mean, *self.ends) if self.ends else around


class _Validation(_Mean):
    games: int
    measures: dict[str, _Mean] = {}
    branches: list[pydantic.NonNegativeInt] = []


class _Result(pydantic.BaseModel):
    validation: _Validation


class _CountedResult(pydantic.BaseModel):
    validation: Counts


class _Gain(pydantic.BaseModel):
    baseline: BaselineRecord | None = None


class _CoevolvedResult(pydantic.BaseModel):
    cross_table: CrossTable


def run_report(folder: Folder, threads: int | None, observer: Observer) -> str:
    """Only a game that is drawn is played for its report. No program is ever started."""
    stored, game = read_stored(folder.record_path), stored_scenario(folder)._game()
    if not (path := folder.path / HISTORY_FILE).exists() or has_stand_in(path):
        save_history(path, stored.history)
    # A folder of format 1 holds only its language's name, which is enough for the arena.
    language = stored_language(folder) or (game.language if game.is_drawn else None)
    checkpoint = restored(stored, language, folder.record_path) if language else None
    team = checkpoint.best if checkpoint else None
    details = _details(folder, stored.kind, game, team, threads, observer)
    branches = details.setdefault("branches", [])
    if team and branches and len(branches) != sum(map(actions_in, team.trees)):
        raise InputError(f"{folder.result_path}: this is damaged or cut off; {_IF_DAMAGED}")
    warnings = [
        None if game.needs_checks else folder.note_other_rules(game.rules),
        _note_unfinished(folder, len(stored.history), bool(details["validation"])),
        _note_edited_team(folder, checkpoint) if checkpoint else None,
        folder.note_edit(),
        *(_notes_on_the_game(stored.game, game) if stored.game else ()),
    ]
    names = _figure_names(stored.history)
    games = stored_games(folder, team) if team else {}
    traced = [trace_replay(team, it, rank) for rank, it in games.items()] if team else []
    listing, baseline = _listing(folder, team, branches), _baseline(folder)
    coevolved = game.scenario.search.coevolve
    table = _cross_table(folder) if coevolved and folder.is_finished else None
    verdict = details.pop("verdict", None) or run_verdict(
        game, details.pop("standing"), baseline, stored.history[0]
    )
    played = stored.games_at_end or stored.history[-1]["games_played"]
    figures = [
        *details.pop("figures", ()),
        Headline(f"{played:,}", "games of search", f"up to generation {len(stored.history):,}"),
    ]
    if table:
        figures = [*filter(None, [verdict.result]), figures[-1]]
        verdict = coevolution_verdict(table)
        warnings.append(_NO_INTERVALS if table.contemporaries and not table.gain else None)
    nodes = count(team.nodes, "node") if team else "as it is now"
    files = [File(listing.file, f"the team, {nodes}", listing.text), *details.pop("files", ())]
    return render(
        details.pop("template", "run.html"),
        opening=Opening(
            details.pop("heading", "An evolved team"),
            details.pop("setting", f"{stored.language}, seed {game.scenario.seed}"),
            verdict,
            figures,
            [*warnings, *details.pop("notices", ())],
            [*files, *files_in(folder.path, _FILES)],
        ),
        **{"replays": traced} | details,
        reversals=team and reversals_table(team, games),
        gain=baseline and baseline.describe(in_wins=game.headline == "win_rate"),
        coevolved=coevolved,
        cross_table=table and shown_cross_table(table),
        which_team=_which_team(folder, checkpoint),
        charts_left_out=len(names[_MOST_CHARTS:]),
        provenance=stored.provenance,
        history=_history_figures(stored.history, names[:_MOST_CHARTS], game),
        listing=listing,
    )


def _listing(folder: Folder, team: Team | None, branches: Sequence[int]) -> Listing:
    name = folder.team_path.name
    if team:
        return team_listing(team, name, name, branches)
    # A folder of format 1 does not hold its language, so its team is shown as plain text.
    text = read_text(folder.team_path)
    return Listing(name, name, text, [[(text, "")]])


def _details(
    folder: Folder,
    kind: str,
    game: Game,
    team: Team | None,
    threads: int | None,
    observer: Observer,
) -> dict[str, Any]:
    """Return the template, and whatever it shows beyond the search and the trees."""
    # Until it has finished, a gallery has no unseen games to show, and is reported as any run.
    record = GalleryRecord.read(folder) if kind == GALLERY and folder.is_finished else None
    details = gallery_details(record, game) if record else {}
    if not (game.is_drawn and team):
        return details or _stored_validation(folder)
    # Drawing needs the arena, which is slow to import.
    from fireteam.reports._battle_report import drawn_gallery, drawn_run

    if record:
        return details | drawn_gallery(game, record, threads, observer)
    return drawn_run(game, team, _stored_counts(folder, game), threads, observer)


def _notes_on_the_game(evidence: Evidence, game: Game) -> Iterator[str]:
    for number, edit in enumerate(evidence.edits, 1):
        yield (
            f"The game was edited after {count(edit.generations, 'generation')} and "
            f"{count(edit.games, 'game')}: {edit.cause}. The run went on with its teams. No figure "
            f"here is from before that, and the earlier history is in {history_before(number)}."
        )
    yield from findings_of(evidence, game.language)


def _note_unfinished(folder: Folder, generations: int, is_judged: bool) -> str | None:
    if folder.is_finished:
        return None
    note = f"This run is unfinished, at generation {generations}. This is its best team so far."
    return note if is_judged else f"{note} It has not played the unseen games yet."


def _note_edited_team(folder: Folder, checkpoint: Checkpoint) -> str | None:
    path = folder.team_path
    if not path.is_file():
        return f"{path.name} is missing. This report shows the run's own team, from its checkpoint."
    if checkpoint.wrote(read_back(path)) or holds_team(path, checkpoint.best):
        return None
    return (
        f"{path.name} has been edited. This report shows the team that the run found, and not the "
        "edited one, which is what evaluate, compare and watch play."
    )


def _which_team(folder: Folder, checkpoint: Checkpoint | None) -> str:
    if not checkpoint:
        return f"This is {folder.team_path.name} as it is now. No figure above shows an edit to it."
    if checkpoint.games_at_end is None:
        return "This is the leading team of the latest generation."
    return "This is the team that the search chose at its end."


def _baseline(folder: Folder) -> BaselineRecord | None:
    if not folder.is_finished:
        return None
    return read_json(folder.result_path, _Gain, RESULT_FORMAT, _IF_DAMAGED).baseline


def _stored_counts(folder: Folder, game: Game) -> Counts | None:
    """Return how the unseen games ended, unless playing them again now might give other counts."""
    if not folder.is_finished:
        return None
    if read_json(folder.result_path, Provenance, RESULT_FORMAT, _IF_DAMAGED) != current(game.rules):
        return None
    return read_json(folder.result_path, _CountedResult, RESULT_FORMAT, _IF_DAMAGED).validation


def _stored_validation(folder: Folder) -> dict[str, Any]:
    if not folder.is_finished:
        return {"validation": None, "standing": None, "measures": None}
    found = read_json(folder.result_path, _Result, RESULT_FORMAT, _IF_DAMAGED).validation
    rows = [(name, [Cell(_measure_text(mean.interval))]) for name, mean in found.measures.items()]
    title = f"Measures over {count(found.games, 'unseen game')}"
    table = Table(title, ["Measure", "Mean, with its 95% interval"], rows)
    return {
        "validation": found,
        "standing": Standing(found.interval, found.games),
        "measures": table if rows else None,
        "branches": found.branches,
    }


def _measure_text(found: Interval) -> str:
    return f"{found.mean:.4g}, the same in all" if found.is_of_equal_values else f"{found}"


def _figure_names(history: Sequence[Row]) -> list[str]:
    columns = dict.fromkeys(name for row in history for name in row if name.startswith("mean_"))
    return [column.removeprefix("mean_") for column in columns]


def _history_figures(history: Sequence[Row], names: Sequence[str], game: Game) -> list[Figure]:
    shown = {name: _CHARTS[name] if name in game.figure_names else Chart(name) for name in names}
    return [_history_figure(history, name, chart) for name, chart in shown.items()]


def _history_figure(history: Sequence[Row], name: str, chart: Chart) -> Figure:
    best, mean = (
        [row.get(f"{which}_{name}", math.nan) for row in history] for which in ("best", "mean")
    )
    lines = [Line("leading team", BLUE, False, best), Line("mean of all teams", ORANGE, True, mean)]
    generations, unit = [row["generation"] for row in history], chart.unit or name.replace("_", " ")
    return line_chart(chart.title, generations, lines, unit, chart.is_share)


def _cross_table(folder: Folder) -> CrossTable:
    return read_json(folder.result_path, _CoevolvedResult, RESULT_FORMAT, _IF_DAMAGED).cross_table
