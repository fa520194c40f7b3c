"""Running a study: each run that is missing, then each best team in every environment."""

from collections.abc import Callable
from contextlib import ExitStack, closing, nullcontext
from functools import partial

from fireteam._errors import InputError, require_type
from fireteam._threads import check_threads
from fireteam.experiments.studies._findings import Findings
from fireteam.experiments.studies._folder import (
    claim_study,
    job_path,
    read_findings,
    read_tour,
    runs_path,
    save_job,
    study_as_edited,
)
from fireteam.experiments.studies._jobs import (
    Ended,
    Jobs,
    do_on_cluster,
    do_on_cores,
    play_run,
    play_tour,
)
from fireteam.experiments.studies._study import Environment, Study
from fireteam.experiments.studies._tables import save_tables
from fireteam.runs._cluster import connect
from fireteam.runs._playing import playing
from fireteam.runs._progress import Observer, StagesOnly
from fireteam.runs._stored_identity import (
    add_evidence,
    forget_fault,
    had_failed,
    keeping_faults,
    read_evidence,
    require_same_game,
)
from fireteam.runs._witness import Witness
from fireteam.storage._files import PathLike
from fireteam.storage._folder import STUDY, Folder

_Doer = Callable[[Jobs], Ended]


def study(
    plan: Study | None = None,
    *,
    out: PathLike,
    scheduler: str | None = None,
    threads: int | None = None,
    observer: Observer | None = None,
) -> Findings:
    """Evolve teams in each environment of a plan, and compare the environments.

    Args:
        plan: What to run. By default it is the study in `out`, or else the paper's, which takes
            hours.
        out: The study's folder. Each run is saved as it ends, and runs that are there are kept.
        scheduler: The address of a Dask scheduler, whose workers then do the runs.
        threads: How many threads work here; by default, one for each core.
        observer: An `Observer` to tell of progress.

    Returns:
        What the study found, which neither `threads` nor `scheduler` changes.

    Raises:
        InputError: An environment cannot be played, or the folder holds another study.
        ConnectionError: The cluster was lost. The same call goes on from there.
        PlayError: A game of your own failed. The same call goes on from there.

    Example:
        >>> from fireteam import Scenario, Study, study
        >>> scenario = Scenario(max_updates=10, search={"generations": 1})
        >>> findings = study(Study(scenario, vary={"view": [50, 200]}, runs=1), out="views")
        >>> findings.values("wins")
        [[0], [0]]
    """
    folder, observer = Folder(out, STUDY), observer or Observer()
    plan = plan or (study_as_edited(folder) if folder.was_begun() else Study())
    require_type(plan, Study, "Study.load")
    threads = check_threads(threads)
    folder.check_usable(None)
    _check(plan, observer if scheduler is None else None)

    def check_game(environment: Environment) -> None:
        game, path = environment.game, runs_path(folder, environment)
        if read_evidence(path):
            witness = Witness(game, keeps_identity=True)
            with playing(game, threads, StagesOnly(observer), scheduler) as evaluator:
                require_same_game(path, witness, evaluator, had_failed(folder))

    with keeping_faults(folder), ExitStack() as stack:
        cluster = None if scheduler is None else stack.enter_context(connect(scheduler, observer))
        plan = stack.enter_context(claim_study(folder, plan, check_game))
        forget_fault(folder)
        side_by_side = threads if plan.environments[0].game.is_thread_safe else 1
        do = partial(do_on_cores, threads, side_by_side)
        if cluster:
            cluster.wait_for_a_worker()
            do = partial(do_on_cluster, cluster)
        _play_runs(plan, folder, do, observer)
        _play_tours(read_findings(folder, plan), folder, do, observer)
        findings = read_findings(folder, plan)
        save_tables(findings, folder.path)
        folder.save_result(findings.summary())
    return findings


def _check(plan: Study, observer: Observer | None) -> None:
    """Find a fault in the last environment now, and not after hours of the others.

    With an observer the games will be played here, so each is also started.
    """
    for environment in plan.environments:
        try:
            environment.game.search()
            evaluator = environment.game.open(1, observer or Observer())
            with evaluator if observer else nullcontext():
                pass
        except InputError as error:
            raise InputError(f"{environment.label}: {error}" if plan.vary else error) from None


def _play_runs(plan: Study, folder: Folder, do: _Doer, observer: Observer) -> None:
    # Every environment gets a run before any gets two, so a stopped study can be reported on.
    every = [(each, run) for run in range(1, plan.runs + 1) for each in plan.environments]
    missing = [pair for pair in every if not job_path(folder, *pair).exists()]
    observer.stage_began("studying", len(every) - len(missing), len(every))
    jobs = [partial(play_run, environment.for_run(run)) for environment, run in missing]
    with closing(do(jobs)) as results:
        for index, (outcome, evidence) in results:
            if evidence.identity.probes:
                add_evidence(runs_path(folder, missing[index][0]), evidence)
            save_job(folder, *missing[index], outcome)
            observer.steps_ended(1)


def _play_tours(findings: Findings, folder: Folder, do: _Doer, observer: Observer) -> None:
    environments = findings.study.environments
    homes = zip(environments, findings.best, strict=True)
    missing = [(home, best) for home, best in homes if not read_tour(folder, home, best.team)]
    observer.stage_began("touring", 0, len(missing))
    places = [each.for_run(0) for each in environments]
    with closing(do([partial(play_tour, best.team, places) for _, best in missing])) as results:
        for index, tour in results:
            save_job(folder, missing[index][0], "tour", tour)
            observer.steps_ended(1)
