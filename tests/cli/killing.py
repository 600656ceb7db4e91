"""Kills a program just before its nth change to the file system, by tracing it. Linux on x86-64."""

import ctypes
import os
import signal
import subprocess

LIBC = ctypes.CDLL(None, use_errno=True)
LIBC.ptrace.argtypes = [ctypes.c_long] * 4
LIBC.ptrace.restype = ctypes.c_long
TRACE_ME, PEEK_USER, NEXT_SYSTEM_CALL = 0, 3, 24
CALL_NUMBER_OFFSET = 15 * 8
# write, rename, mkdir, rmdir, unlink, mkdirat, unlinkat, renameat and renameat2
CHANGES = {1, 82, 83, 84, 87, 258, 263, 264, 316}


def run_until_change(command, count):
    """True where it was killed, and False where it ended first."""
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, preexec_fn=lambda: LIBC.ptrace(TRACE_ME, 0, 0, 0)
    )
    # It stops once as it starts, and then on entering and on leaving each call.
    entering = False
    while os.WIFSTOPPED(status := os.waitpid(process.pid, 0)[1]):
        if entering and LIBC.ptrace(PEEK_USER, process.pid, CALL_NUMBER_OFFSET, 0) in CHANGES:
            count -= 1
        if count == 0:
            os.kill(process.pid, signal.SIGKILL)
        entering = not entering
        LIBC.ptrace(NEXT_SYSTEM_CALL, process.pid, 0, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in (0, -signal.SIGKILL)
    return process.returncode != 0
