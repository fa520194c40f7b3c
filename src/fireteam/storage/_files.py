"""Reading users' files, and writing ours so that a crash never leaves half of one."""

import errno
import json
import logging
import os
import re
import secrets
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from fireteam._errors import InputError, quote
from fireteam.storage._held import PATIENCE_SECONDS, HeldError, move

if TYPE_CHECKING:
    import pydantic

PathLike = str | os.PathLike[str]
Model = TypeVar("Model", bound="pydantic.BaseModel")

MAX_FILE_BYTES = 2_000_000
PARTIAL_SUFFIX = ".partial"
_STAND_IN = ".while-open"
_KEPT_BESIDE = "%s is open in another program, so until that closes it, what is new goes to %s."

_LONGEST_NAME, _LONGEST_PATH = 255, 4095
# By default Windows allows 259 characters, and a partial file's name may need some of them.
_LONG_ON_WINDOWS = 235
# Windows takes these names for devices, with any suffix, and drops a last dot or space.
_NOT_ON_WINDOWS = re.compile(
    r'(?i)^(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[1-9¹²³]) *(\.|$)|[<>:"|?*\x00-\x1f]|[. ]$'
)


def checked_path(given: PathLike) -> Path:
    """Return a user's path, or refuse one that no file could have.

    Methods such as `Path.is_dir` raise on such a path, so check it before asking them.
    """
    path = Path(given)
    # Windows does not say when a name is too long.
    is_too_long = len(str(path)) > _LONGEST_PATH or any(
        len(it) > _LONGEST_NAME for it in path.parts
    )
    # Each name is also tried alone, since the system stops at the first folder that is missing.
    for part in () if is_too_long else (str(path), *path.parts):
        try:
            os.lstat(part)
        except ValueError:
            raise InputError(f"{quote(str(path))} has a character that no path can have") from None
        except OSError as error:
            is_too_long |= error.errno == errno.ENAMETOOLONG
    if is_too_long:
        raise InputError(f"{quote(str(path))} is too long to name a file")
    return path


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    try:
        with checked_path(path).open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        is_folder = os.path.isdir(path)  # noqa: PTH112 (It never raises.)
        cause = "this is a folder; name a file in it" if is_folder else cause_of(error)
        raise InputError(f"{path}: {cause}") from None
    if len(content) > limit:
        raise InputError(f"{path}: the file is over the limit of {limit // 10**6} MB")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8 text; save it as UTF-8") from None


def read_back(path: Path) -> bytes:
    """Read a file that we wrote. If Git has changed its line endings, that is no edit."""
    return path.read_bytes().replace(b"\r\n", b"\n")


def cause_of(error: OSError) -> str:
    """Return the system's words for a failure, with the likely cause where Windows hides it."""
    words = error.strerror or str(error)
    if sys.platform == "win32" and error.filename:
        is_long = len(str(Path(error.filename).absolute())) > _LONG_ON_WINDOWS
        if isinstance(error, FileNotFoundError) and is_long:
            return f"{words}; the path may be too long for Windows, so try a shorter one"
        if type(error) is PermissionError:
            return f"{words}; it may be read-only, or open in another program"
    return words


def has_mark(path: Path, mark: str) -> bool:
    """Say whether the file starts with a mark that only we write."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return mark.encode() in file.read(1000)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_for_viewing(path: Path, text: str) -> None:
    """Write a file that a person may keep open in a spreadsheet, which must not stop the work.

    While Windows will not let it be replaced, the text goes to a stand-in beside it.
    """
    stand_in, was_held = path.with_stem(path.stem + _STAND_IN), has_stand_in(path)
    try:
        write_bytes(path, text.encode(), 0 if was_held else PATIENCE_SECONDS)
    except HeldError:
        if not was_held:
            logging.getLogger("fireteam").warning(_KEPT_BESIDE, path, stand_in.name)
        write_for_viewing(stand_in, text)
        return
    # A person may have opened the stand-in too, which then has one of its own.
    while stand_in.exists():
        with suppress(OSError):
            stand_in.unlink()
        stand_in = stand_in.with_stem(stand_in.stem + _STAND_IN)


def has_stand_in(path: Path) -> bool:
    """Tell whether `write_for_viewing` has had to leave this file as it was."""
    return path.with_stem(path.stem + _STAND_IN).exists()


def write_bytes(path: Path, content: bytes, patience: float = PATIENCE_SECONDS) -> None:
    """Replace the file in one step, so that it holds either the old content or the new."""
    # The partial file gets a unique name, since another process may be writing the same file.
    partial = creatable(path).parent / f".{secrets.token_hex(6)}{PARTIAL_SUFFIX}"
    try:
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        move(partial, path, patience)
    except OSError as error:
        # A failed write names no file, and a failed open names the wrong one.
        raise type(error)(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def require_folder(path: Path) -> None:
    """Refuse a path that is not a folder and cannot become one."""
    for part in (creatable(path), *path.parents):
        if os.path.lexists(part) and not part.is_dir():
            raise InputError(f"{part}: this is a file, not a folder")


def creatable(path: Path) -> Path:
    """Return the path, unless Windows would refuse a name in it, or make something else of it."""
    checked_path(path)
    if sys.platform == "win32":
        for name in path.parts[bool(path.anchor) :]:
            if name != ".." and _NOT_ON_WINDOWS.search(name):
                raise InputError(f"{quote(name)} is a name that no file can have on Windows")
    return path


def require_format(found: object, supported: int, place: object) -> None:
    """Refuse a file that a later release wrote, before its contents can be misread."""
    if isinstance(found, int) and found > supported:
        raise InputError(
            f"{place}: this is format {found}, and this release reads up to format {supported}; "
            "upgrade fireteam"
        )


def parse_stored(
    text: str | bytes, model: type[Model], supported: int, path: PathLike, damaged: InputError
) -> Model:
    """Read JSON that fireteam wrote. A later format is refused, and damage raises `damaged`."""
    try:
        content = json.loads(text)
        version = content["format"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise damaged from None
    require_format(version, supported, path)
    try:
        return model.model_validate(content)
    except ValueError:
        raise damaged from None


def read_json(path: Path, model: type[Model], supported: int, advice: str = "") -> Model:
    """Do the same for a file in a folder of results. `advice` says what to do about damage."""
    damaged = InputError(f"{path}: this is damaged or cut off" + f"; {advice}" * bool(advice))
    return parse_stored(path.read_bytes(), model, supported, path, damaged)
