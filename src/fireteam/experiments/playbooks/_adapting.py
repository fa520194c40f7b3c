"""Many seeded runs of a playbook's learner, in a game of any kind."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from fireteam._errors import InputError
from fireteam.adaptation import Playbook
from fireteam.arena._playbooks import load_playbook
from fireteam.arena._teams import fitted
from fireteam.battles._flag_scenario import FlagScenario
from fireteam.bridge import ExternalGame
from fireteam.experiments.playbooks._folder import RoundsFolder
from fireteam.experiments.playbooks._result import PlaybookAdaptation
from fireteam.experiments.playbooks._rounds import Rounds
from fireteam.experiments.playbooks._settings import RoundSettings
from fireteam.games._kinds import kind_for_team, open_evaluator
from fireteam.games._loading import AnyScenario, load_scenario
from fireteam.own_game._run import checked_team
from fireteam.runs._progress import Observer, Stage
from fireteam.storage._files import PathLike
from fireteam.storage._settings import validate
from fireteam.trees import Team


def adapt_playbook(
    playbook: Playbook | PathLike,
    scenario: AnyScenario | None = None,
    *,
    out: PathLike | None = None,
    resume: bool = False,
    threads: int | None = None,
    observer: Observer | None = None,
    **settings: Any,
) -> PlaybookAdaptation:
    """Have a playbook's learner call the plays, against the scenario's opponents in turn.

    Args:
        playbook: A `Playbook`, or the path of its file.
        scenario: A `Scenario`, a `FlagScenario` or an `ExternalGame`. By default it is the
            paper's game or, for plays in the language of the flags, `FlagScenario()`.
        out: A new or empty folder, in which each run is saved as it ends, and then a report.
        resume: Go on with the runs in `out`. Only their number may differ.
        threads: How many games are played at once. It does not change the result.
        observer: Is told of the progress.
        **settings: `rounds` (120) in each of `runs` (10), with a new opponent after each
            `change_every` (30); the learner's `target_share` and `variety`; and `by_state`, to
            choose a play for each state of the flags.

    Returns:
        The runs, beside a random choice of plays and each play alone.

    Raises:
        InputError: A play does not fit the game, a setting is wrong, or the folder cannot be used.
        PlayError: A game of your own failed.

    Example:
        >>> from fireteam import Scenario, adapt_playbook
        >>> from fireteam.adaptation import Play
        >>> from fireteam.arena import LANGUAGE
        >>> from fireteam.trees import Team
        >>> plays = [
        ...     Play(action, Team.parse(f"def every_agent(): return {action}", LANGUAGE))
        ...     for action in ("wait", "get_rockets")
        ... ]
        >>> adapt_playbook(Playbook(plays), Scenario(view=500), runs=2, rounds=20).best_play
        'get_rockets'
    """
    folder, observer = None if out is None else RoundsFolder(Path(out)), observer or Observer()
    if resume and not folder:
        raise InputError("resume needs out, the folder of the runs")
    if resume and folder and folder.was_begun():
        settings = folder.plan().settings.model_dump() | settings
        scenario = scenario or load_scenario(folder.scenario_path)
    rules = validate(RoundSettings, settings, None)
    if not isinstance(playbook, Playbook):
        playbook = _read(playbook, scenario)
    widest = max((play.team for play in playbook.plays), key=lambda it: len(it.language.nodes))
    scenario = scenario or kind_for_team(widest)()
    if rules.by_state and not isinstance(scenario, FlagScenario):
        raise InputError("by_state: only capture the flag has states")
    if playbook.score_range and rules.by_state:
        raise InputError("by_state: a match is won or lost, so remove the playbook's score_range")
    plays = [replace(play, team=_fitted(play.team, scenario)) for play in playbook.plays]
    playbook = replace(playbook, plays=plays)
    with ExitStack() as stack:
        if folder:
            stack.enter_context(folder.locked(resume))
            folder.check_same(playbook, scenario, rules)
        evaluator = stack.enter_context(open_evaluator(scenario, threads, _OfStages(observer)))
        rounds = Rounds(playbook, scenario, rules, evaluator)
        runs = {}
        if folder:
            folder.begin(playbook, scenario, rules)
            runs = dict(zip(folder.run_numbers(), folder.read().runs, strict=True))
        observer.stage_began("adapting", len(runs), rules.runs)
        for number in sorted({*range(1, rules.runs + 1)} - runs.keys()):
            runs[number], learner = rounds.play(number - 1)
            if folder:
                folder.save_run(number, runs[number], learner)
            observer.steps_ended(1)
        result = PlaybookAdaptation(tuple(runs[at] for at in sorted(runs)), rules, scenario.seed)
        if folder:
            folder.save_result(result.summary())
    return result


def _read(path: PathLike, scenario: AnyScenario | None) -> Playbook:
    if isinstance(scenario, ExternalGame):
        return Playbook.load(path, scenario.language)
    return load_playbook(path)


def _fitted(team: Team, scenario: AnyScenario) -> Team:
    if isinstance(scenario, ExternalGame):
        return checked_team(team, scenario.language, scenario.team_size)
    team = fitted(team, scenario.team)
    team.trees_for(scenario.team_size)
    return team


class _OfStages(Observer):
    """Passes on that the game is starting, but not its games, since progress counts runs."""

    def __init__(self, observer: Observer) -> None:
        self._observer = observer

    def stage_began(self, stage: Stage, done: int, total: int | None) -> None:
        self._observer.stage_began(stage, done, total)
