"""Running a study: each run that is missing, then each best team in every environment."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from fireteam._errors import InputError, require_type
from fireteam._threads import check_threads
from fireteam.experiments.studies._findings import Findings
from fireteam.experiments.studies._folder import StudyFolder
from fireteam.experiments.studies._study import Study, subject_of
from fireteam.experiments.studies._tables import save_tables
from fireteam.experiments.studies._workers import Cores, OnCluster, Workers
from fireteam.runs._cluster import connect
from fireteam.runs._progress import Observer
from fireteam.storage._files import PathLike
from fireteam.storage._scenario import complete_text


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
    folder, observer = StudyFolder(Path(out)), observer or Observer()
    plan = plan or (folder.study_as_edited() if folder.was_begun() else Study())
    require_type(plan, Study, "Study.load")
    threads = check_threads(threads)
    preparations = [*_checked(plan, observer if scheduler is None else None)]
    with ExitStack() as stack:
        cluster = None if scheduler is None else stack.enter_context(connect(scheduler, observer))
        plan = stack.enter_context(folder.claim(plan))
        if cluster:
            cluster.wait_for_a_worker()
        for prepare in preparations:
            prepare()
        workers = OnCluster(cluster) if cluster else Cores(threads)
        _play_runs(plan, folder, workers, observer)
        _play_tours(folder, workers, observer)
        findings = folder.findings()
        save_tables(findings, folder.path)
        folder.save_result(findings.summary())
    return findings


def _checked(plan: Study, observer: Observer | None) -> Iterator[Callable[[], object]]:
    """A fault in the last environment is found now, and not after hours of the others."""
    for environment in plan.environments:
        try:
            yield subject_of(plan.scenario).check(environment.scenario, observer)
        except InputError as error:
            raise InputError(f"{environment.label}: {error}" if plan.vary else error) from None


def _play_runs(plan: Study, folder: StudyFolder, workers: Workers, observer: Observer) -> None:
    # Every environment gets a run before any gets two, so a stopped study can be reported on.
    every = [(each, run) for run in range(1, plan.runs + 1) for each in plan.environments]
    missing = [pair for pair in every if not folder.outcome(*pair)]
    observer.stage_began("studying", len(every) - len(missing), len(every))
    jobs = [(complete_text(environment.for_run(run)),) for environment, run in missing]
    with closing(workers.do(subject_of(plan.scenario).play_run, jobs)) as results:
        for index, text in results:
            folder.save(*missing[index], text)
            observer.steps_ended(1)


def _play_tours(folder: StudyFolder, workers: Workers, observer: Observer) -> None:
    findings = folder.findings()
    environments = findings.study.environments
    missing = [
        index
        for index, best in enumerate(findings.best)
        if not folder.tour(environments[index], best.team)
    ]
    observer.stage_began("touring", 0, len(missing))
    places = [complete_text(each.for_run(0)) for each in environments]
    jobs = [(findings.best[index].team, places) for index in missing]
    with closing(workers.do(subject_of(findings.study.scenario).play_tour, jobs)) as results:
        for index, text in results:
            folder.save(environments[missing[index]], "tour", text)
            observer.steps_ended(1)
