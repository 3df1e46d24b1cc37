"""Runs a command, and writes its wall time, CPU time, peak RSS and exit status to a file.

A child's ru_maxrss starts at its parent's, so the parent has to be a process as small as this one.

    python -I -S stopwatch.py RESULT COMMAND...
"""

import os
import sys
import time

if __name__ == "__main__":
    result, *command = sys.argv[1:]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    seconds = time.perf_counter() - start
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    with open(result, "w") as file:  # noqa: PTH123
        print(seconds, usage.ru_utime + usage.ru_stime, peak, os.waitstatus_to_exitcode(status), file=file)
