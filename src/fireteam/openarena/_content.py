"""The game's data files: which maps there are, and two changes that every bot gets alike."""

import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath

from fireteam._errors import InputError, quote, suggest
from fireteam.openarena._rules import OPEN_FIELD
from fireteam.storage._files import checked_path

_PHRASES_FILE, _PATTERNS_FILE = "botfiles/teamplay.h", "botfiles/match.c"
# With this opening in its chat patterns, a bot heeds the console's private messages.
_OPENING = 'EC"("|EC"[", NETNAME'
_CONSOLE_OPENING = '"console_tell: "EC"("|'
# As shipped, bots miss most of their leader's wordings and never defend. They understand these.
_UNDERSTOOD = {
    "iamteamleader": '"I am the leader";',
    "whoisteamleader": '"who is the leader";',
    "cmd_defendbase": '0, " defend the base";',
    "cmd_getflag": '0, " get the enemy flag";',
    "cmd_accompany": '0, " follow ", 1;',
    "cmd_accompanyme": '0, " follow me";',
}


class Content:
    """`installed` is in the server's order, where the first pack to hold a file wins.

    `written` are more files, by their paths in the game's folder.
    """

    def __init__(
        self, installed: Sequence[Path], added: Sequence[Path], written: Mapping[str, bytes]
    ) -> None:
        self._added, self._written = added, written
        self._holders: dict[str, Path] = {}
        for pack in [*reversed(installed), *added]:
            try:
                with zipfile.ZipFile(checked_path(pack)) as archive:
                    self._holders |= dict.fromkeys(map(str.lower, archive.namelist()), pack)
            except zipfile.BadZipFile:
                raise InputError(f"{pack}: this is not a .pk3 file, or it is cut off") from None
            except OSError as error:
                raise InputError(f"{pack}: {error.strerror}") from None

    def require_map(self, name: str) -> None:
        files = [*self._holders, *self._written]
        if f"maps/{name}.bsp" not in files:
            maps = [PurePosixPath(file).stem for file in files if file.endswith(".bsp")]
            hint = suggest(name, [*maps, OPEN_FIELD])
            raise InputError(f"map: OpenArena has no map {quote(name)}{hint}")

    def furnish(self, folder: Path) -> None:
        for number, pack in enumerate(self._added):
            (folder / f"pack{number:03}.pk3").symlink_to(pack.absolute())
        for name, content in self._written.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)
        phrases = self._read(_PHRASES_FILE)
        for kind, wording in _UNDERSTOOD.items():
            phrases = re.sub(rf'(type "{kind}"\s*\{{)[^}}]*', rf"\1\n{wording}\n", phrases)
        patterns = self._read(_PATTERNS_FILE).replace(_OPENING, _CONSOLE_OPENING + _OPENING)
        (folder / "botfiles").mkdir()
        (folder / _PHRASES_FILE).write_text(phrases, "latin-1")
        (folder / _PATTERNS_FILE).write_text(patterns, "latin-1")

    def _read(self, name: str) -> str:
        with zipfile.ZipFile(self._holders[name]) as archive:
            return archive.read(name).decode("latin-1")


def installed_packs(prints: Iterable[str]) -> list[Path]:
    """Read the installed packs from what the server prints as it starts."""
    found = (re.fullmatch(r"(/.*\.pk3) \(\d+ files\)\n", text) for text in prints)
    return [Path(match[1]) for match in found if match]
