"""The lines of progress that a command prints where there is no terminal."""

from fireteam.cli._progress import progress_display


def test_games_beyond_a_stages_plan_leave_it_done_and_no_more(capsys, monkeypatch):
    monkeypatch.setattr("fireteam.cli._progress._SECONDS_BETWEEN_LINES", 0)
    with progress_display("Evolving") as display:
        display.stage_began("evaluating", 0, 4)
        display.steps_ended(7)
    assert capsys.readouterr().err.endswith("; 100% done, 0:00:00 left\n")
