#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""measure.py COMMAND...: print "CPU_SECONDS PEAK_ANON_MB" of a command.

CPU is user plus system time, the least of $RUNS runs (default 3).  The kernel
keeps no peak of anonymous memory alone, so RssAnon is polled every 2 ms.
"""
import os
import subprocess
import sys
import tempfile
import time


def anon_kb(pid: int) -> int:
    with open(f"/proc/{pid}/status", "rb") as status:
        for line in status:
            if line.startswith(b"RssAnon:"):
                return int(line.split()[1])
    return 0  # a zombie has no memory


def run(command: list[str]) -> tuple[float, int]:
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        peak = 0
        while True:
            peak = max(peak, anon_kb(child.pid))
            pid, status, usage = os.wait4(child.pid, os.WNOHANG)
            if pid:
                break
            time.sleep(0.002)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            errors.seek(0)
            sys.stderr.buffer.write(errors.read())
            sys.exit(f"{' '.join(command)}: exit status {child.returncode}")
    return usage.ru_utime + usage.ru_stime, peak


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    runs = [run(sys.argv[1:]) for _ in range(int(os.environ.get("RUNS", "3")))]
    print(f"{min(cpu for cpu, _ in runs):.3f} {max(kb for _, kb in runs) / 1024:.1f}")


if __name__ == "__main__":
    main()
