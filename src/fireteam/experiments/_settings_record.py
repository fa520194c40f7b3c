"""The settings under which a folder's runs were made, and their copy for people."""

from pathlib import Path

import pydantic

from fireteam._errors import InputError
from fireteam._files import parse_stored, write_text

_FORMAT = 1


class _Stored(pydantic.BaseModel):
    format: int
    settings: str


class SettingsRecord:
    """People edit the copy, so only the record can tell what the runs were made with."""

    def __init__(self, path: Path, copy_path: Path) -> None:
        self.path, self.copy_path = path, copy_path

    def exists(self) -> bool:
        return self.path.is_file()

    def text(self) -> str:
        damaged = InputError(f"{self.path}: this is damaged or cut off")
        return parse_stored(self.path.read_bytes(), _Stored, _FORMAT, self.path, damaged).settings

    def save(self, text: str) -> None:
        """A copy that has been edited stays as it is."""
        copy = self.copy_path
        if self.exists() and copy.exists() and copy.read_bytes() == self.text().encode():
            copy.unlink()
        write_text(self.path, _Stored(format=_FORMAT, settings=text).model_dump_json() + "\n")
        if not copy.exists():
            write_text(copy, text)
