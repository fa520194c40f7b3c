"""What every folder of `adapt` has: its scenario on record, and a folder for each ended run."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fireteam._errors import InputError
from fireteam.storage._files import PARTIAL_SUFFIX
from fireteam.storage._folder import Folder
from fireteam.storage._settings_record import SettingsRecord
from fireteam.storage._toml import parse_table

# Only a folder of `adapt --playbook` has this file.
PLAN_FILE = "rounds.json"


class AdaptFolder(Folder):
    """Runs count from 1 here."""

    # These are written before the record. The lock file tells them from a stranger's.
    _COPIES: tuple[str, ...] = ()

    def __init__(self, path: Path) -> None:
        super().__init__(path, "adapt.json")
        self._record = SettingsRecord(self.record_path, self.scenario_path)

    def holds_rounds(self) -> bool:
        """Whether the runs are a playbook's rounds, and not a commander's matches."""
        return self.was_begun() and (self.path / PLAN_FILE).is_file()

    def settings(self) -> dict[str, Any]:
        """The scenario that the runs were made with, as a plain table."""
        return parse_table(self._record.text(), self._record.path)

    def note_edit(self) -> str | None:
        return self._record.note_edit()

    def run_numbers(self) -> list[int]:
        """Of the runs that have ended."""
        names = (path.name.removeprefix("run-") for path in self.path.glob("run-*"))
        return sorted(int(name) for name in names if name.isdecimal())

    def run_path(self, number: int) -> Path:
        return self.path / f"run-{number}"

    def _check_fits(self, changes: Sequence[str], runs: int) -> None:
        """Refuse to go on under other settings, or with fewer runs than have ended."""
        if changes:
            raise InputError(
                f"{self.path}: in the runs here, {changes[0]}; only their number may differ"
            )
        if runs < (most := max(self.run_numbers(), default=0)):
            raise InputError(f"{self.path}: run {most} has ended, so there cannot be fewer runs")

    def _contents(self) -> list[Path]:
        ours = self._COPIES if self._lock_path.exists() else ()
        return [path for path in super()._contents() if path.name not in ours]

    def _nothing_to_resume(self) -> InputError:
        return InputError(f"{self.path}: there are no runs of adapt here to resume")


@contextmanager
def appearing_whole(folder: Path) -> Iterator[Path]:
    """Give a hidden folder to fill, which then takes this one's name in a single step."""
    partial = folder.with_name(f".{folder.name}{PARTIAL_SUFFIX}")
    partial.mkdir()
    yield partial
    partial.rename(folder)
