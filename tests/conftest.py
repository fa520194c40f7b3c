import os
from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from tests.clusters import Dask
from tests.engines.programs import NO_GODOT

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def dask(tmp_path_factory):
    with closing(Dask(tmp_path_factory.mktemp("dask"))) as cluster:
        yield cluster


@pytest.fixture
def unchecked(monkeypatch):
    """No games are played to check a game, so every call of `play` is one that the verb counts."""
    monkeypatch.setattr("fireteam.runs._game.Game.needs_checks", False)


@pytest.fixture
def blank_figures(monkeypatch):
    """Reports plot their figures but do not render them, which is over half of a small run's time.

    The tests of reports look at the real ones.
    """
    from matplotlib.figure import Figure

    # A map's picture is no report's figure. Once imported, its module keeps the real function.
    import fireteam.reports._map_picture  # noqa: F401

    def blank(draw, *_):
        draw(Figure().add_subplot())
        return b'<svg xmlns="http://www.w3.org/2000/svg"/>'

    monkeypatch.setattr("fireteam.reports._figures.picture", blank)


def pytest_sessionfinish(session):
    """In CI, a skipped test is a failed one, unless it was skipped for want of Godot 4.

    That comes from Debian's unstable suite, which is sometimes broken through no fault of ours.
    """
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if not os.environ.get("CI") or not reporter:
        return
    skipped = reporter.stats.get("skipped", [])
    excused = [report for report in skipped if NO_GODOT in str(report.longrepr)]
    if excused:
        reporter.write_line("")
        reporter.write_sep("!", f"NO GODOT 4: {len(excused)} of its tests DID NOT RUN", red=True)
    if len(skipped) > len(excused):
        reporter.write_line("\nCI allows no skipped tests.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
