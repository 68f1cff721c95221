# SPDX-License-Identifier: GPL-2.0
"""Read what "perf script" printed on the recording machine, and hold a trace against it."""
import csv
import gzip
import re
from collections import Counter
from dataclasses import dataclass, field

from harness import PERF, UNKNOWN, output

LINE = re.compile(r" *(.*?) +(-?\d+)/(-?\d+) +(?:\[(\d+)\] +)?(?:(\d+)\.(\d+): +)?(\S.*)")
SAMPLE = re.compile(r"(?:(\d+) +)?(\S+): ?(.*)")
LOCATION = re.compile(r"(.*?)(?:^| +)([0-9a-f]{4,}) (\S+)$")
SWITCH = re.compile(r"PERF_RECORD_SWITCH\w* (IN|OUT) *(preempt)? *(?:\w+ pid/tid: *-?\d+/(-?\d+))?")


@dataclass
class Line:
    comm: str
    tid: int
    cpu: int
    time: int | None
    text: str
    event: str = ""  # for a sample
    period: int | None = None
    location: tuple = ()
    stack: list = field(default_factory=list)


class Truth:
    def __init__(self, data):
        self.data = data
        with open(data.parent / "MANIFEST.tsv", encoding="utf-8") as manifest:
            self.row = next(row for row in csv.DictReader(manifest, delimiter="\t",
                                                          quoting=csv.QUOTE_NONE)
                            if row["file"] == data.name)
        self.lines = []
        with gzip.open(data.with_suffix(".script.gz"), "rt", encoding="latin-1") as script:
            for text in script:
                self.add(text.rstrip())
        self.samples = [line for line in self.lines if line.event]
        self.records = [line for line in self.lines if not line.event]

        program = "wl-nofp" if "wl-nofp" in self.row["command"] else "wl"
        self.code = range(0)
        if (path := data.parent / "symfs/usr/bin" / program).exists():
            start, size = re.search(r"LOAD +\S+ (\S+) \S+ \S+ (\S+) R E",
                                    output("readelf", "-lW", path)).groups()
            self.code = range(int(start, 16), int(start, 16) + int(size, 16))

    def in_kernel(self, address):
        if "s390x" in self.row["kernel"]:
            return 0x100000 <= address < 0x1000000
        return address >> 60 >= 0xc or 0xc0000000 <= address < 2**32

    def has_symbols(self, address):
        return self.in_kernel(address) or address in self.code

    def add(self, text):
        if match := re.match(r"\t *([0-9a-f]+) (.+)", text):
            self.lines[-1].stack.append((int(match[1], 16), match[2]))
        elif match := LINE.match(text):
            comm, _, tid, cpu, sec, nsec, rest = match.groups()
            line = Line(comm, int(tid), int(cpu or 0), self.time(sec, nsec), rest)
            if not rest.startswith("PERF_RECORD_"):
                period, line.event, line.text = SAMPLE.match(rest).groups()
                line.period = period and int(period)
                match = "ip,sym" in self.row["script_command"] and LOCATION.match(line.text)
                if match:
                    line.text, line.location = match[1], (int(match[2], 16), match[3])
            self.lines.append(line)
        elif text:
            self.lines[-1].text += " " + text.strip()

    def time(self, sec, nsec):
        if sec is None:
            return None
        # A 32-bit perf 6.1 prints a fraction that is right only modulo 2^32.
        return int(sec) * 10**9 + int(nsec) % 2**32

    def names(self):
        """The last name of each task.  A task may be renamed after its last sample."""
        script = output(*PERF, "script", "-f", "-G", "-F", "comm,pid,tid", "--show-task-events",
                        "-i", self.data)
        lines = [LINE.match(line + ".") for line in script.splitlines()]
        names = {line.tid: line.comm for line in self.samples}
        names.update({int(line[3]): line[1] for line in lines
                      if line and not line[1].startswith(":")})
        return {tid: name for tid, name in names.items() if not name.startswith(":")}

    def is_member(self, line, previous):
        """perf script shows the members of a group with the payload of their leader."""
        return ("}:S" in self.row["command"] and previous and
                (previous.cpu, previous.time) == (line.cpu, line.time))

    def switches(self):
        """(cpu, time, prev, next, preempted) for each switch that the records show"""
        found, announced = [], {}
        for line in self.records:
            if match := SWITCH.match(line.text):
                other = int(match[3] or 0)
                if match[1] == "OUT":
                    found.append((line.cpu, line.time, line.tid, other, bool(match[2])))
                    announced[line.cpu] = match[3] and other
                elif announced.pop(line.cpu, None) != line.tid:
                    found.append((line.cpu, line.time, other, line.tid, False))
        return found


def event_name(perf_name):
    return re.sub(r"\W", "_", perf_name.split("/")[0].split(":")[-1])


def same_payload(wanted, *renderings):
    """Plugins differ between machines.  On a pipe perf script has no names for functions."""
    wanted = re.escape(" ".join(wanted.split()))
    pattern = re.sub(r"(function[= \\]+|call_site=|ip=)(?:0x)?[0-9a-f]{6,}",
                     r"\1[A-Za-z_][\\w.+/]*", wanted)
    # A 64-bit libtraceevent prints a 32-bit kernel's %ld without its sign.
    pattern = re.sub(r"(?<= )\\-(\d+)", lambda m: f"(?:-{m[1]}|{2**32 - int(m[1])})", pattern)
    return any(re.fullmatch(pattern, " ".join(text.split())) for text in renderings)


def as_newer_plugin(event):
    """Older sched_switch plugins have other letters for the states."""
    if event.name != "sched_switch":
        return event.text
    return ("{prev_comm}:{prev_pid} [{prev_prio}] {prev_state} ==> {next_comm}:{next_pid} "
            "[{next_prio}]".format(**event.fields).replace("R+ ==>", "R ==>"))


def same_frames(truth, wanted, got):
    """A frame may lack its name only if its file was not kept with the recording."""
    # A powerpc perf drops the frame of the link register if the code shows it to be stale.
    if "powerpc" in truth.row["kernel"] and len(got) == len(wanted) + 1:
        return any(same_frames(truth, wanted, got[:nr] + got[nr + 1:]) for nr in (1, 2))
    # perf 6.1 prints a user frame's offset in its file, not its address.
    mask = 0xfff if truth.row["perf"].split()[-1].startswith("6.1") else 2**64 - 1
    return len(wanted) == len(got) and all(
        (address == other or (not truth.in_kernel(other) and address & mask == other & mask)) and
        (name == shown or (shown == UNKNOWN and not truth.has_symbols(other)))
        for (address, name), (other, shown) in zip(wanted, got))


def compare(truth, events, plain):
    """@events is with plugins, @plain without.  Raises AssertionError at a difference."""
    assert len(events) == len(plain)
    times = [event.time for event in events]
    assert times == sorted(times), "events are out of order"

    # Whatever is made of other records than samples has checks of its own.
    sampled = {(line.cpu, line.time) for line in truth.samples if line.event.endswith("_switch")}
    pairs = [(event, other) for event, other in zip(events, plain)
             if not event.name.startswith("perf_") and
             (event.name != "sched_switch" or (event.cpu, event.time) in sampled or
              "--switch-events" not in truth.row["command"])]
    assert Counter(event.cpu for event, _ in pairs) == Counter(line.cpu for line in truth.samples)

    wanted = truth.samples
    if wanted and wanted[0].time is not None:
        wanted = sorted(wanted, key=lambda line: (line.time, line.cpu))
    names = truth.names() | {0: "<idle>"}
    for previous, line, (event, other) in zip([None] + wanted, wanted, pairs):
        where = f"\nwanted {line}\ngot    {event}\n or    {other.text}"
        assert (event.cpu, event.name) == (line.cpu, event_name(line.event)), where
        assert line.time in (None, event.time), where
        assert line.tid in (-1, event.pid), where
        assert names.get(line.tid, event.comm) == event.comm, where
        assert same_frames(truth, line.stack, event.stack), [
            (hex(a[0]), a[1], hex(b[0]), b[1]) for a, b in zip(line.stack, event.stack) if a != b]

        if ":" in line.event and not truth.is_member(line, previous):
            assert (same_payload(line.text, event.text, other.text, as_newer_plugin(other)) or
                    "trace" not in truth.row["script_command"] or
                    is_readers_limit(truth, event)), where
            continue
        fields = event.fields
        assert line.period in (None, int(fields["period"])), where
        if line.location:
            address = int(fields["ip"], 16)
            assert address == line.location[0], where
            assert same_frames(truth, [line.location], [(address, fields["sym"])]), where


def is_readers_limit(truth, event):
    """What this machine's libtraceevent cannot print, whoever wrote the trace"""
    return ("FAILED TO PARSE" in event.text or
            (event.name == "rcu_utilization" and "s390x" in truth.row["kernel"]))
