"""Digests of the files in a game's folder, by which an edit is noticed."""

import codecs
import hashlib
import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from fireteam.bridge._finding import program_at
from fireteam.exports._code import MARK
from fireteam.storage._folder import Folder

# For each kind of source, this begins a line that is only a comment.
_COMMENTS = {
    **dict.fromkeys((".gd", ".py", ".rb", ".sh"), b"#"),
    **dict.fromkeys((".c", ".h", ".cc", ".cpp", ".hpp", ".cs", ".go", ".rs"), b"//"),
    **dict.fromkeys((".java", ".js", ".kt", ".swift", ".ts"), b"//"),
    **dict.fromkeys((".godot", ".tscn", ".tres"), b";"),
    ".lua": b"--",
}
CODE = {*_COMMENTS, ".dll", ".dylib", ".jar", ".pck", ".res", ".scn", ".so", ".wasm"}
# A user or the game itself often writes such files for other reasons, so a change to one of them
# is an edit only if the game then plays differently.
DATA = {".cfg", ".csv", ".dat", ".ini", ".json", ".toml", ".tsv", ".txt", ".xml", ".yaml", ".yml"}
DATA |= {".ldtk", ".tmj", ".tmx"}
# Of the programs in a folder, only the one that the command names is surely the game.
PROGRAMS = {".bat", ".cmd", ".exe"}
_TEXT = (DATA | PROGRAMS) - {".dat", ".exe"}
_MOST_FILES = 5000
_BLOCK_BYTES, _HEADER_BYTES = 1 << 20, 1024
# This ends the digest of a file that `export` wrote.
_EXPORTED = "*"


def code_digests(folder: Path, command: Sequence[str]) -> dict[str, str]:
    """Digest a program's code, without the exports and the user's scripts that lie beside it."""
    # The first file that a command names is its program. A later one may be its output.
    words = [_with_suffix(folder, command[0]), *command[1:]]
    named = [word for word in words if _is_program(word) and os.path.isfile(folder / word)]  # noqa: PTH113
    found = digests(folder, CODE, named[:1])
    unused, texts = {name for name in found if name.endswith((".py", ".sh"))}, [" ".join(command)]
    # A script is used if the command names it, or another script that is used.
    while texts:
        stems = {"__init__", "__main__", *re.findall(r"[\w-]+", texts.pop())}
        used = {name for name in unused if Path(name).stem in stems or name in named[:1]}
        texts += [(folder / name).read_text("utf-8", "replace") for name in used]
        unused -= used
    return {name: it for name, it in found.items() if name not in unused and it[-1] != _EXPORTED}


def digests(folder: Path, suffixes: Collection[str], named: Collection[str] = ()) -> dict[str, str]:
    """Digest the folder's files of these kinds, and any that are `named`, by their paths in it."""
    found = (path for path in _files(folder) if path.suffix.lower() in suffixes)
    paths = {path.relative_to(folder).as_posix(): path for path in islice(found, _MOST_FILES)}
    paths |= {Path(name).as_posix(): folder / name for name in named if _is_program(name)}
    known = {}
    for name, path in paths.items():
        # A running game may have removed a file or, on Windows, may keep it to itself.
        with suppress(OSError):
            if path.is_file():
                known[name] = _digest(path, (status := path.stat()).st_mtime_ns, status.st_size)
    return known


def _with_suffix(folder: Path, program: str) -> str:
    """On Windows, `./game` stands for `./game.exe`."""
    found = program_at(folder / program)
    return str(Path(program).with_name(found.name)) if found else program


def _is_program(word: str) -> bool:
    """Tell a word of a command that may name a program here from one that names a log, say."""
    return not Path(word).anchor and Path(word).suffix.lower() not in {*DATA, ".log"}


def _files(folder: Path) -> Iterator[Path]:
    """Walk the folder, without caches, libraries and folders of results."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if _is_the_games(Path(parent, name)))
        yield from (Path(parent, name) for name in sorted(names))


def _is_the_games(folder: Path) -> bool:
    is_cache = folder.name.startswith(".") or folder.name in ("__pycache__", "node_modules", "obj")
    return not (is_cache or (folder / "pyvenv.cfg").exists() or Folder.find(folder))


@lru_cache(maxsize=4 * _MOST_FILES)
def _digest(path: Path, *_version: int) -> str:
    """Comments on lines of their own, blank lines and the kind of line ending do not count."""
    if not (comment := _COMMENTS.get(path.suffix.lower())):
        return _whole_digest(path)
    lines = [line.rstrip() for line in path.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines()]
    code = (line for line in lines if line and not line.lstrip().startswith(comment))
    is_export = MARK.encode() in b"".join(lines[:2])
    return hashlib.sha256(b"\n".join(code)).hexdigest()[:16] + _EXPORTED * is_export


def _whole_digest(path: Path) -> str:
    digest, is_text = hashlib.sha256(), path.suffix.lower() in _TEXT
    with path.open("rb") as file:
        digest.update(_without_build_time(file) if path.suffix.lower() == ".exe" else b"")
        # Each block runs on to a newline, so that no line ending is cut in two.
        while block := file.read(_BLOCK_BYTES) + file.readline(_BLOCK_BYTES):
            digest.update(block.replace(b"\r\n", b"\n") if is_text else block)
    return digest.hexdigest()[:16]


def _without_build_time(file: BinaryIO) -> bytes:
    """Read the header of a program for Windows, less the time and checksum that each build has."""
    header = bytearray(file.read(_HEADER_BYTES))
    start = int.from_bytes(header[60:64], "little")
    if header.startswith(b"PE\0\0", start):
        header[start + 8 : start + 12] = header[start + 88 : start + 92] = bytes(4)
    return bytes(header)
