"""Reading users' files, and writing ours so that a crash never leaves half of one."""

import errno
import json
import os
import uuid
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from fireteam._errors import InputError, quote

if TYPE_CHECKING:
    import pydantic

PathLike = str | os.PathLike[str]
Model = TypeVar("Model", bound="pydantic.BaseModel")

MAX_FILE_BYTES = 2_000_000
PARTIAL_SUFFIX = ".partial"


def checked_path(given: PathLike) -> Path:
    """Return a user's path, or refuse one that no file could have.

    Methods such as `Path.is_dir` raise on such a path, so check it before asking them.
    """
    path = Path(given)
    # Each name is also tried alone, since the system stops at the first folder that is missing.
    for part in (str(path), *path.parts):
        try:
            os.lstat(part)
        except ValueError:
            raise InputError(f"{quote(str(path))} has a character that no path can have") from None
        except OSError as error:
            if error.errno == errno.ENAMETOOLONG:
                raise InputError(f"{quote(str(path))} is too long to name a file") from None
    return path


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    try:
        with checked_path(path).open("rb") as file:
            content = file.read(limit + 1)
    except IsADirectoryError:
        raise InputError(f"{path}: this is a folder; name a file in it") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(content) > limit:
        raise InputError(f"{path}: the file is over the limit of {limit // 10**6} MB")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8 text; save it as UTF-8") from None


def has_mark(path: Path, mark: str) -> bool:
    """Say whether the file starts with a mark that only we write."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return mark.encode() in file.read(1000)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: Path, content: bytes) -> None:
    """Replace the file in one step, so that it holds either the old content or the new."""
    # The partial file gets a unique name, since another process may be writing the same file.
    partial = checked_path(path).parent / f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}"
    try:
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        # A failed write names no file, and a failed open names the wrong one.
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def require_folder(path: Path) -> None:
    """Refuse a path that is not a folder and cannot become one."""
    for part in (checked_path(path), *path.parents):
        if os.path.lexists(part) and not part.is_dir():
            raise InputError(f"{part}: this is a file, not a folder")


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
