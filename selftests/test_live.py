# SPDX-License-Identifier: GPL-2.0
"""Recordings of our own children, where this user may make them."""
import os
import re
import signal
import subprocess
import time

from harness import ENV, PERF, UNKNOWN, Case, output, report, run

SPIN = """
#include <time.h>
__attribute__((noinline)) void leaf(void) { for (volatile int i = 0; i < 1000000; i++); }
__attribute__((noinline)) void middle(void) { leaf(); __asm__(""); }
int main(void) { while (clock() < CLOCKS_PER_SEC / 10) middle(); return 0; }
"""


class Live(Case):
    def record(self, *options, prefix=()):
        result = run(*prefix, *PERF, "record", "-q", "-N", "-o", "in.data", *options)
        if result.returncode:
            self.skipTest(f"cannot run {' '.join([*prefix, 'perf record', *options[:3]])} here")
        return "in.data"

    def script(self, fields):
        return output(*PERF, "script", "-G", "--ns", "-F", fields, "-i", "in.data").splitlines()

    def test_stacks(self):
        output("cc", "-x", "c", "-", "-O0", "-g", "-fno-omit-frame-pointer", "-o", "spin", input=SPIN)
        for mode in "fp", "dwarf", "fp,defer":
            events = self.events(self.record("--call-graph", mode, "-e", "cpu-clock", "./spin"))
            self.assertEqual(len(events), len(self.script("time")))
            stacks = [" ".join(name for _, name in event.stack) for event in events]
            self.assertGreater(sum("leaf middle main" in stack for stack in stacks), len(events) / 2)

    def test_function_pointers(self):
        self.record("-e", "timer:hrtimer_start", "sleep", "0.01")
        if not re.search(r"function=[a-z]", "".join(self.script("trace"))):
            self.skipTest("the kernel's addresses are hidden")
        texts = " ".join(event.text for event in self.events("in.data"))
        self.assertIn("function=hrtimer_wakeup", texts)
        self.assertNotIn(UNKNOWN, texts)

    def test_in_a_container(self):
        self.record("-e", "sched:sched_process_exec,sched:sched_switch,page-faults/period=20/",
                    "--sample-cpu", "--switch-events", "sh", "-c", "sleep 0.01; :",
                    prefix=("unshare", "-pf", "--mount-proc"))
        events = report(self.convert("in.data"), "-N")
        execs = {int(event.fields["pid"]): event.fields["filename"].split("/")[-1]
                 for event in events if event.name == "sched_process_exec"}
        self.assertEqual({event.pid: event.comm for event in events if event.pid}, execs)
        self.assertEqual(sorted(execs.values()), ["sh", "sleep"])

    def test_ctrl_c_on_a_pipeline(self):
        self.record("-e", "cpu-clock:u", "true")
        script = ('trap : INT; "$@" record -q -e cpu-clock:u -o - sh -c ": >ready; while :; do :; done"'
                  ' | "$@" data convert -i - --to-trace out.dat')
        with subprocess.Popen(["bash", "-c", script, "-", *PERF], env=ENV, start_new_session=True,
                              stderr=subprocess.DEVNULL) as shell:
            while not os.path.exists("ready") and shell.poll() is None:
                time.sleep(0.05)
            time.sleep(0.2)
            os.killpg(shell.pid, signal.SIGINT)
        self.assertEqual(shell.returncode, 0)
        self.assertEqual({event.comm for event in report("out.dat")}, {"sh"})
