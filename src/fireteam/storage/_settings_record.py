"""The settings under which a folder's runs were made, and their copy for people."""

from pathlib import Path

import pydantic

from fireteam._errors import InputError
from fireteam.storage._edits import note_edited_settings
from fireteam.storage._files import parse_stored, write_text
from fireteam.storage._versions import Provenance, current, note_other_rules

_FORMAT = 1


class _Stored(pydantic.BaseModel):
    format: int
    provenance: Provenance = Provenance()
    settings: str


class SettingsRecord:
    """People edit the copy, so only the record can tell what the runs were made with."""

    def __init__(self, path: Path, copy_path: Path) -> None:
        self.path, self.copy_path = path, copy_path

    def text(self) -> str:
        return self._read().settings

    def note_other_rules(self, rules: object) -> str | None:
        return note_other_rules(self._read().provenance, rules, self.path.parent)

    def note_edit(self) -> str | None:
        return note_edited_settings(self.copy_path, self.text())

    def save(self, text: str, rules: object) -> None:
        """A copy that has been edited stays as it is, and so does the first provenance."""
        copy, provenance = self.copy_path, current(rules)
        if self.path.is_file():
            earlier = self._read()
            provenance = earlier.provenance
            self.note_other_rules(rules)
            if copy.exists() and copy.read_bytes() == earlier.settings.encode():
                copy.unlink()
        stored = _Stored(format=_FORMAT, provenance=provenance, settings=text)
        write_text(self.path, stored.model_dump_json() + "\n")
        if not copy.exists():
            write_text(copy, text)

    def _read(self) -> _Stored:
        damaged = InputError(f"{self.path}: this is damaged or cut off")
        return parse_stored(self.path.read_bytes(), _Stored, _FORMAT, self.path, damaged)
