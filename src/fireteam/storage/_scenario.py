"""What all scenarios share: a seed, and a file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from fireteam._errors import InputError
from fireteam.storage._files import PathLike, read_text
from fireteam.storage._settings import Integer, PublicSettings, merge, setting, validate
from fireteam.storage._toml import parse_table, to_toml

OF_OWN_GAME = "this is from a game of your own, which only its OwnGame or its game file can play"
_COMPLETE = "A complete fireteam scenario, with its map."
_END = "End of the scenario."
_LEFT_OUT = "A setting that is left out keeps its default."


def is_a_map(path: PathLike) -> InputError:
    return InputError(f"{path}: this is a map, not a scenario; give it with --map")


class BaseScenario(PublicSettings):
    seed: Integer = setting(0, "the number that fixes all that is random", 0, 2**63 - 1)

    @classmethod
    def load(cls, path: PathLike, **changes: Any) -> Self:
        """Read a scenario file.

        Args:
            path: The TOML file. Any file that it names is read from the same folder.
            **changes: Settings that take the place of the file's own.

        Returns:
            The scenario.

        Raises:
            InputError: The file cannot be read, or a setting is wrong.
        """
        return cls._parse(cls._read(Path(path)), path, changes)

    @classmethod
    def _parse(cls, text: str, path: PathLike, changes: dict[str, Any]) -> Self:
        # Defaults would silently stand in for whatever was lost.
        if text.startswith(f"# {_COMPLETE}") and _END not in text:
            raise InputError(f"{path}: the file is cut off: it lacks its last line, '# {_END}'")
        table = parse_table(text, path)
        if "width" in table and "height" in table:
            raise is_a_map(path)
        if "language" in table and "language" not in cls.model_fields:
            raise InputError(f"{path}: {OF_OWN_GAME}")
        # A file that has been replaced need not be there.
        for key in {"map", "opponent"} & set(changes):
            for group in (table, table.get("mix")):
                if isinstance(group, dict):
                    group.pop(key, None)
        changes = cls._share_with_file(table, changes)
        try:
            cls._resolve_paths(table, Path(path).parent)
        except InputError as error:
            raise InputError(f"{path}: map: {error}") from None
        scenario = validate(cls, table, path)
        return scenario.replace(**changes) if changes else scenario

    def replace(self, **changes: Any) -> Self:
        """Make a copy with some settings changed.

        Args:
            **changes: The new settings. The rest of a changed group stays as it is.

        Returns:
            The copy.

        Raises:
            InputError: A setting is wrong.
        """
        kept = self.model_dump(exclude={"map"} & set(changes))
        return self._with_table(merge(kept, changes), None)

    def _with_table(self, table: Mapping[str, Any], source: object) -> Self:
        """Make a scenario of the same game from all its settings."""
        return validate(type(self), table, source)

    @classmethod
    def _read(cls, path: Path) -> str:
        return read_text(path)

    @classmethod
    def _share_with_file(cls, table: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
        """Put in the file's table any changes that its paths depend on, and return the rest."""
        return changes

    @classmethod
    def _resolve_paths(cls, table: dict[str, Any], folder: Path) -> None:
        """Take the files that a scenario names from the scenario's own folder."""

    def _heading(self) -> str:
        return _LEFT_OUT

    def _short_forms(self) -> dict[str, object]:
        """Return what a template holds in place of settings that are long when written out."""
        return {}

    def _paths_from(self, folder: Path) -> dict[str, object]:
        """Return what a copy in this folder holds in place of the settings' paths."""
        return {}


def complete_text(scenario: BaseScenario, folder: Path) -> str:
    """Write a scenario for a folder of results. It holds its map, and depends on no default."""
    heading = f"{_COMPLETE}\n{scenario._heading()}"
    return to_toml(scenario, heading, **scenario._paths_from(folder)) + f"\n# {_END}\n"


def template_text(defaults: BaseScenario, command: str) -> str:
    heading = (
        f"A fireteam scenario, with the default settings. Edit it, then: fireteam {command} FILE\n"
        f"{defaults._heading()}\n"
        "A file that it names, such as a map, is read from this folder."
    )
    return to_toml(defaults, heading, **defaults._short_forms())
