"""What Windows needs for running a user's game in a process of its own.

The supervisor of a game imports this, so it must import only the standard library.
"""

import ctypes
import sys

# These are the exit statuses of the commonest crashes.
_CRASHES = {
    0x80000003: "a breakpoint",
    0xC0000005: "an access violation",
    0xC000001D: "an illegal instruction",
    0xC000007B: "a DLL is damaged, or is for another processor",
    0xC0000094: "a division by zero",
    0xC00000FD: "a stack overflow",
    0xC0000135: "a DLL was not found",
    0xC0000139: "a DLL lacks a function",
    0xC0000374: "a corrupted heap",
    0xC0000409: "an abort, or an overrun buffer",
    0xE0434352: "an unhandled .NET exception",
    0xE06D7363: "an unhandled C++ exception",
}
_SYSTEM_ERRORS = range(0xC000_0000, 0xC100_0000)
_EXTENDED_LIMIT_INFORMATION, _KILL_ON_JOB_CLOSE = 9, 0x2000
_FAIL_CRITICAL_ERRORS, _NO_FAULT_ERROR_BOX = 1, 2


def crash_text(status: int) -> str | None:
    """Describe an exit status, if it is one that Windows gives a program that crashed."""
    if status in _CRASHES:
        return f"status 0x{status:08X}, {_CRASHES[status]}"
    return f"status 0x{status:08X}" if status in _SYSTEM_ERRORS else None


def signed(status: int) -> int:
    """Return an exit status as `exit` takes it. Windows reports it as an unsigned number."""
    return ctypes.c_int32(status).value


class _JobLimits(ctypes.Structure):
    """This is JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are needed."""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", ctypes.c_uint32),
        ("working_set_limits", ctypes.c_size_t * 2),
        ("process_limit", ctypes.c_uint32),
        ("affinity", ctypes.c_size_t),
        ("priorities", ctypes.c_uint32 * 2),
        ("input_and_output", ctypes.c_uint64 * 6),
        ("memory_limits", ctypes.c_size_t * 4),
    )


if sys.platform == "win32":

    def contain_children() -> None:
        """Have all that this process starts end when it does, and crash without a dialog box."""
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = ctypes.c_void_p
        # Children inherit this. A box would keep a crashed game alive until someone clicked it.
        kernel.SetErrorMode(_FAIL_CRITICAL_ERRORS | _NO_FAULT_ERROR_BOX)
        # Children join their parent's job. Its one handle closes however this process ends.
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE)
        if not (
            kernel.SetInformationJobObject(
                job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
            )
            and kernel.AssignProcessToJobObject(job, ctypes.c_void_p(kernel.GetCurrentProcess()))
        ):
            raise ctypes.WinError(ctypes.get_last_error())
