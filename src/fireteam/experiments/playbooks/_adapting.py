"""Many seeded runs of a playbook's learner, in a game of any kind."""

from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from fireteam._errors import InputError
from fireteam.adaptation import Playbook
from fireteam.experiments.playbooks._folder import (
    begin_rounds,
    check_same_rounds,
    read_plan,
    read_rounds,
    save_rounds,
)
from fireteam.experiments.playbooks._result import PlaybookAdaptation, RoundSettings
from fireteam.experiments.playbooks._rounds import Rounds
from fireteam.runs._kinds import game_for, scenario_of
from fireteam.runs._playing import playing
from fireteam.runs._progress import Observer, StagesOnly
from fireteam.runs._scenario import Playable
from fireteam.runs._stored_identity import (
    add_evidence,
    forget_fault,
    had_failed,
    keeping_faults,
    require_same_game,
)
from fireteam.runs._witness import Witness
from fireteam.search._trials import answered
from fireteam.storage._files import PathLike
from fireteam.storage._folder import ROUNDS, folder_for
from fireteam.storage._settings import validate


def adapt_playbook(
    playbook: Playbook | PathLike,
    scenario: Playable | None = None,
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
        scenario: Any game, with the same default as in `evaluate`.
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
    folder, observer = folder_for(out, ROUNDS, resume), observer or Observer()
    if resumed := folder if resume and folder and folder.was_begun() else None:
        settings = read_plan(resumed).settings.model_dump() | settings
    rules = validate(RoundSettings, settings, None)
    scenario = scenario_of(scenario, resumed=resumed) if scenario or resumed else None
    if not isinstance(playbook, Playbook):
        playbook = game_for(scenario, []).read_playbook(playbook)
    game = game_for(scenario, [play.team for play in playbook.plays])
    matches = game.matches_by_state() if rules.by_state else None
    if playbook.score_range and rules.by_state:
        raise InputError("by_state: a match is won or lost, so remove the playbook's score_range")
    plays = [replace(play, team=game.fitted(play.team)) for play in playbook.plays]
    playbook = replace(playbook, plays=plays)

    with keeping_faults(folder), ExitStack() as stack:
        if folder:
            stack.enter_context(folder.locked(resume))
            check_same_rounds(folder, playbook, game.scenario, rules)
        witness = Witness(game, keeps_identity=True)
        opened = playing(game, threads, StagesOnly(observer), witness=witness)
        evaluator = stack.enter_context(opened)
        if folder:
            require_same_game(folder.path, witness, evaluator, had_failed(folder))
            forget_fault(folder)
        rounds, runs = Rounds(playbook, game, rules, evaluator, matches), {}
        if folder:
            begin_rounds(folder, playbook, game.scenario, rules)
            runs = dict(zip(folder.run_numbers(), read_rounds(folder).runs, strict=True))
        observer.stage_began("adapting", len(runs), rules.runs)
        for number in sorted({*range(1, rules.runs + 1)} - runs.keys()):
            runs[number], learner = rounds.play(number - 1)
            answered(witness.look_for_an_edit(), evaluator.play)
            if folder and game.needs_checks:
                add_evidence(folder.path, witness.evidence)
            if folder:
                save_rounds(folder, number, runs[number], learner)
            observer.steps_ended(1)
        ended = tuple(runs[number] for number in sorted(runs))
        result = PlaybookAdaptation(ended, rules, game.scenario.seed)
        if folder:
            folder.save_result(result.summary())
    return result
