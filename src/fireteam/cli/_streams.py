"""Standard streams whose loss does not end the job."""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast


@contextmanager
def lasting_streams() -> Iterator[None]:
    """Drop progress that cannot be written, and output whose reader has gone, as `head` does.

    Any other failure to write the output, such as a full disk, is still an error.
    """
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            # Otherwise the next file to be opened would take the number, and get stray writes.
            _discard(number)
            setattr(sys, name, os.fdopen(number, "w" if number else "r", encoding="utf-8"))
    if isinstance(sys.stdout, io.TextIOWrapper):
        # As on standard error, a sign that the encoding lacks must not cost the result.
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ:
        # A file or a pipe would get the system's code page, in which no team or export is read.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    output, errors = _Lasting(sys.stdout, _is_reader_gone), _Lasting(sys.stderr, lambda _: True)
    with redirect_stdout(cast("TextIO", output)), redirect_stderr(cast("TextIO", errors)):
        yield


def _is_reader_gone(error: OSError) -> bool:
    # Windows calls a write to such a pipe an invalid argument.
    return error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL)


class _Lasting:
    def __init__(self, stream: TextIO, is_harmless: Callable[[OSError], bool]) -> None:
        self._stream, self._is_harmless = stream, is_harmless

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def isatty(self) -> bool:
        # Windows calls its null device a terminal too, but only a real one has a size.
        if sys.platform == "win32" and self._stream.isatty():
            try:
                os.get_terminal_size(self._stream.fileno())
            except OSError:
                return False
        return self._stream.isatty()

    def write(self, text: str) -> int:
        with self._guard():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._guard():
            self._stream.flush()

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # What is left in the buffer would fail again when Python exits.
            _discard(self._stream.fileno())
            if not self._is_harmless(error):
                raise


def _discard(number: int) -> None:
    """Point a file descriptor at the null device, for this process and those that it starts."""
    null = os.open(os.devnull, os.O_RDWR)
    if null != number:
        os.dup2(null, number)
        os.close(null)
    os.set_inheritable(number, True)
