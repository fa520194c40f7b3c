"""The report on the runs of `adapt --playbook`."""

from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from fireteam._errors import InputError, count
from fireteam.experiments.playbooks._folder import read_plan, read_rounds
from fireteam.experiments.playbooks._result import (
    PlaybookRun,
    alone,
    control,
    learner,
    share_of,
    tables_of,
)
from fireteam.reports._adaptation_figures import shares_figure
from fireteam.reports._figures import (
    BLUE,
    GREEN,
    ORANGE,
    RULE,
    Table,
    count_along,
    figure,
    fitted,
    legend_above,
)
from fireteam.reports._templates import render
from fireteam.runs._progress import Observer
from fireteam.storage._folder import Folder

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_ROUNDS_DRAWN = 300


def playbook_report(folder: Folder, _threads: int | None, _observer: Observer) -> str:
    plan, result = read_plan(folder), read_rounds(folder)
    if not (runs := result.runs):
        raise InputError(f"{folder.path}: no run has ended yet, so there is nothing to report")
    parts = [
        ("the learner", learner, BLUE),
        ("a random play", control, ORANGE),
        (f"always {result.best_play}", alone(result.best_play), GREEN),
    ]
    shares = {name: share_of(result, part) for name, part, _ in parts}
    unfinished = f"This is unfinished: {len(runs)} of {count(plan.settings.runs, 'run')} ended."
    sides = [(name, [*map(part, runs)], colour) for name, part, colour in parts]
    inches = 4.8, max(2.9, 1.2 + 0.3 * len(plan.about))
    note = "A vertical line marks a change of opponent, which the learner is not told."
    about = [["Play", "How it plays"], *([name, text] for name, text in plan.about.items() if text)]
    return render(
        "playbook_adaptation.html",
        result=result,
        description=plan.description,
        length=f"{count(len(runs), 'run')} of {count(plan.settings.rounds, 'round')}",
        warnings=[unfinished * (len(runs) < plan.settings.runs), folder.note_edit()],
        headlines=[
            (f"{it.mean:.1%}", f"for {name}", it.describe_ends(".1%"))
            for name, it in shares.items()
        ],
        course=[
            shares_figure(sides, "round", stretches=12),
            figure("The calls of the first run", partial(_draw_calls, runs[0]), inches, note),
        ],
        tables=[Table.of_texts(*table) for table in tables_of(result)],
        about=Table.of_texts("The plays", about) if len(about) > 1 else None,
    )


def _draw_calls(run: PlaybookRun, axes: "Axes") -> None:
    names, rounds = [*run.alone], range(min(len(run.results), _MOST_ROUNDS_DRAWN))
    marks = [("won, or over half", True, "o", BLUE), ("lost", False, "x", ORANGE)]
    for label, is_won, marker, colour in marks:
        chosen = [at for at in rounds if (run.results[at] > 0.5) == is_won]
        points = [(at + 1, names.index(name)) for at in chosen for name in run.calls[at].values()]
        along, rows = [x for x, _ in points], [y for _, y in points]
        axes.plot(along, rows, marker, color=colour, markersize=3, label=label)
    for _, (first, *_) in groupby(rounds, run.opponents.__getitem__):
        axes.axvline(first + 0.5, color=RULE, linewidth=1, zorder=0)
    axes.set_yticks(range(len(names)), [fitted(name, 16) for name in names])
    axes.set(xlim=(0, len(rounds) + 1), ylim=(len(names) - 0.5, -0.5), ylabel="play")
    count_along(axes, "round")
    legend_above(axes)
