"""The report on the runs of `adapt --playbook`."""

from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from fireteam._errors import InputError, count
from fireteam.experiments.playbooks._folder import read_plan, read_rounds
from fireteam.experiments.playbooks._result import (
    Part,
    PlaybookAdaptation,
    PlaybookRun,
    alone,
    control,
    learner,
    miss_of,
    rival_play,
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
from fireteam.reports._opening import File, Headline, Opening, Verdict, files_in
from fireteam.reports._templates import render
from fireteam.runs._progress import Observer
from fireteam.storage._folder import PLAYBOOK_FILE, Folder

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_ROUNDS_DRAWN = 300


def playbook_report(folder: Folder, _threads: int | None, _observer: Observer) -> str:
    plan, result = read_plan(folder), read_rounds(folder)
    if not (runs := result.runs):
        raise InputError(f"{folder.path}: no run has ended yet, so there is nothing to report")
    target, rival = plan.settings.target_share, rival_play(result)
    parts = [
        ("the learner", learner, BLUE),
        ("a random play", control, ORANGE),
        (f"always {rival}", alone(rival), GREEN),
    ]
    ours, *controls = (_headline(result, name, part) for name, part, _ in parts)
    unfinished = f"This is unfinished: {len(runs)} of {count(plan.settings.runs, 'run')} ended."
    sides = [(name, [*map(part, runs)], colour) for name, part, colour in parts]
    inches = 4.8, max(2.9, 1.2 + 0.3 * len(plan.about))
    note = "A vertical line marks a change of opponent, which the learner is not told."
    about = [["Play", "How it plays"], *([name, text] for name, text in plan.about.items() if text)]
    length = f"{count(len(runs), 'run')} of {count(plan.settings.rounds, 'round')}"
    first = folder.run_path(folder.run_numbers()[0]).name
    files = {
        f"{first}/learner.json": "the first run's learner",
        f"{first}/rounds.csv": "its rounds",
        f"{first}/calls.csv": "its calls",
        folder.result_path.name: "every run's figures",
        folder.scenario_path.name: "the settings",
    }
    return render(
        "playbook_adaptation.html",
        opening=Opening(
            "A playbook in play",
            f"{plan.description}: {length}",
            Verdict(result.verdict, ours, controls),
            notices=[unfinished * (len(runs) < plan.settings.runs), folder.note_edit()],
            files=[File(PLAYBOOK_FILE, "the plays", plan.playbook), *files_in(folder.path, files)],
        ),
        question="Did choosing pay?" if target is None else f"Who came nearest to {target:.0%}?",
        course=[
            shares_figure(sides, "round", stretches=12, target=target),
            figure("The calls of the first run", partial(_draw_calls, runs[0]), inches, note),
        ],
        tables=[Table.of_texts(*table) for table in tables_of(result)],
        about=Table.of_texts("The plays", about) if len(about) > 1 else None,
    )


def _headline(result: PlaybookAdaptation, name: str, part: Part) -> Headline:
    label = f"for {name}"
    if (target := result.settings.target_share) is not None:
        label += f", {100 * miss_of(result, part, target):.1f} points from the target"
    return Headline.of(share_of(result, part), label, ".1%")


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
