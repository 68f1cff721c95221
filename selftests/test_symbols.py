# SPDX-License-Identifier: GPL-2.0
"""Stacks, and where names come from.  No name is better than a wrong one."""
import os
import re
from pathlib import Path

import perf_data_builder as b
from harness import ENV, UNKNOWN, VARIANTS, Case, output, report
from test_events import each_layout

CHAIN = b.S_USUAL | b.S_CALLCHAIN
TEXT = 0xffffffff81000000
KALLSYMS = f"""\
{TEXT:x} T _text
{TEXT + 0x100:x} t first
{TEXT + 0x200:x} T second
{TEXT + 0x321:x} T _etext
ffffffffc0001000 t in_module\t[mod]
"""
BUILD_ID = bytes(range(1, 21))


def names(event):
    return [name for _, name in event.stack]


def kernel_mmap(rec, start, size=0x321, build_id=BUILD_ID):
    rec.side(b.MMAP2, rec.pack("iiQQQB3x20sII", -1, 0, start, size, start, len(build_id), build_id,
                               0, 0) + b.string("[kernel.kallsyms]_text"), b.KERNEL | 1 << 14)


def build(name, source, *flags):
    """A program, and the addresses of its symbols"""
    output("cc", "-x", "c", "-", "-nostdlib", "-static", "-no-pie", "-Wl,--build-id", "-o", name,
           *flags, input=source)
    return {line.split()[2]: int(line.split()[0], 16) for line in output("nm", name).splitlines()}


class Stacks(Case):
    def perf_map(self, rec, pid, start, lines):
        """A process whose symbols are in a perf map file.  Returns a pid that no process has."""
        pid += 5000000 + os.getpid() * 4
        path = Path(f"/tmp/perf-{pid}.map")
        path.write_bytes(lines)
        self.addCleanup(path.unlink, missing_ok=True)
        rec.mmap(pid, start, 0x10000, "//anon")
        return pid

    @each_layout
    def test_two_programs_at_one_address(self, rec, pipe):
        event = rec.event(sample_type=CHAIN)
        one = self.perf_map(rec, 0, 0x10000, b"10000 100 one_a\n10100 100 same\n10300 10 one_b\n")
        two = self.perf_map(rec, 1, 0x10000, b"10000 100 two_a\n10100 100 same\n10200 100 two_b\n")
        chain = [b.CONTEXT_USER, 0x10010, 0x10110, 0x10210, 0x10305]
        rec.sample(event, 1, pid=one, ip=0x10010, misc=b.USER, chain=chain)
        rec.sample(event, 2, pid=two, ip=0x10010, misc=b.USER,
                   chain=[*chain, 0x10020, 0xffffffff, 0x10110])
        rec.mmap(one, 0x20000, 0x8000, "/mapped/later", time=3)

        for options in VARIANTS.values():
            first, second = self.events(rec, *options, pipe=pipe)
            self.assertEqual(first.stack, list(zip(chain[1:], ["one_a", "same", UNKNOWN, "one_b"])))
            self.assertEqual(names(second),
                             ["two_a", "same", "two_b", UNKNOWN, "two_a", UNKNOWN, "same"])
        self.assertEqual(second.text[:20], "ip=0x10010 sym=two_a")
        self.assertEqual([address for address, _ in second.stack if 0x10000 <= address < 0x28000],
                         [0x10110, 0x10020, 0x10110])
        self.assertIn("4 frames have an alias", self.summary)

    def test_odd_names_forge_nothing(self):
        rec = b.Recording()
        event = rec.event(sample_type=CHAIN)
        pid = self.perf_map(rec, 0, 0x10000, b'10000 10 f(int, "%s")\r\n10010 10 $x \xff\r\n'
                                             b"10020 10 a\tb [mod]\r\n10030 10 no_newline")
        rec.sample(event, 1, pid=pid, chain=[0x10000, 0x10010, 0x10020, 0x10030])
        self.assertEqual(names(self.events(rec)[0]),
                         ['f(int,_"%s")', "_$x_\xff", "a_b_[mod]", "no_newline"])

    @each_layout
    def test_deferred(self, rec, pipe):
        event = rec.event(sample_type=CHAIN, flags=[b.SAMPLE_ID_ALL, b.DEFER_CALLCHAIN])
        for time, pid, cookie in (1, 5, 77), (2, 6, 77), (3, 5, 77), (20, 5, 78):
            rec.sample(event, time, pid=pid,
                       chain=[b.CONTEXT_KERNEL, 0xc0000000 + time, b.CONTEXT_USER_DEFERRED, cookie])
            rec.round()
            if time == 3:
                rec.side(b.CALLCHAIN_DEFERRED, rec.pack("4Q", 77, 2, 0x100, 0x200), b.USER, time=10,
                         cpu=1, pid=5)
        rec.side(b.CALLCHAIN_DEFERRED, rec.pack("3Q", 78, 1, 0x300), b.USER, time=30, pid=5)
        self.assertEqual([[address for address, _ in event.stack]
                          for event in self.events(rec, pipe=pipe)],
                         [[0xc0000001, 0x100, 0x200], [0xc0000002], [0xc0000003, 0x100, 0x200],
                          [0xc0000014, 0x300]])
        self.assertEqual([len(event.stack) for event in self.events(rec, "--max-stack", 2)],
                         [2, 1, 2, 2])

    def test_last_branch_records(self):
        rec = b.Recording()
        event = rec.event(sample_type=CHAIN | b.S_BRANCH_STACK, branch_sample_type=1 << 11)
        rec.sample(event, 1, chain=[b.CONTEXT_KERNEL, TEXT, b.CONTEXT_USER, 0x999],
                   tail=rec.pack("7Q", 2, 0x200, 0x100, 0, 0x400, 0x300, 0))
        self.assertEqual([address for address, _ in self.events(rec)[0].stack],
                         [TEXT, 0x100, 0x200, 0x400])

    def test_depth(self):
        rec = b.Recording()
        event = rec.event(sample_type=CHAIN)
        rec.sample(event, 1, chain=range(1, 1001))
        rec.sample(event, 2, chain=range(1, 8001))
        rec.sample(event, 3, chain=[b.CONTEXT_USER])
        for options, wanted in [([], [1000, 2042, 0]), (["--max-stack", 3], [3, 3, 0]),
                                (["-G"], [0, 0, 0])]:
            self.assertEqual([len(event.stack) for event in self.events(rec, *options)], wanted)
            self.assertEqual("Cut short 1 stacks" in self.summary, not options)

    def test_programs_by_path_symfs_and_cache(self):
        os.makedirs("root/bin")
        symbols = build("root/bin/prog", "void work(void) {} void _start(void) { work(); }",
                        "-Wl,-Ttext-segment=0x400000")
        build_id = re.search(r"Build ID: (\w+)", output("readelf", "-n", "root/bin/prog"))[1]
        here = str(Path("root/bin/prog").resolve())

        def name(path, identity, misc, *options):
            rec = b.Recording()
            event = rec.event()
            rec.side(b.MMAP2, rec.pack("iiQQQ", 1, 1, 0x400000, 0x10000, 0) + identity +
                     rec.pack("II", 5, 2) + b.string(path), b.USER | misc)
            rec.sample(event, 1, ip=symbols["work"], misc=b.USER)
            return self.events(rec, *options, env={**ENV, "HOME": os.getcwd()})[0].fields["sym"]

        right = (b"\x14\0\0\0" + bytes.fromhex(build_id), 1 << 14)
        other_inode = (bytes(8) + b"\1" + bytes(15), 0)
        self.assertEqual(name(here, *right), "work")
        self.assertEqual(name(here, b"\x14\0\0\0" + BUILD_ID, 1 << 14), UNKNOWN)
        self.assertEqual(name("/bin/prog", *right, "--symfs", "root"), "work")
        self.assertEqual(name(here, *other_inode), UNKNOWN)
        self.assertIn("--symfs", self.summary)
        self.assertEqual(name(here, *other_inode, "--symfs", "/"), "work")

        cache = Path(f".debug/.build-id/{build_id[:2]}/{build_id[2:]}")
        cache.mkdir(parents=True)
        os.rename(here, cache / "elf")
        self.assertEqual(name(here, *right), "work")


class Kernel(Case):
    def recording(self, start, addresses, **mmap):
        rec = b.Recording()
        event = rec.tracepoint(fields=[("void * f", 8)], fmt='"%ps", REC->f')
        kernel_mmap(rec, start, **mmap)
        rec.mmap(-1, 0xffffffffc0500000, 0x1000, "[mod]", misc=b.KERNEL)
        for time, address in enumerate(addresses, 1):
            rec.sample(event, time, raw=rec.payload(event, 1, rec.pack("Q", address)))
        return rec

    def texts(self, rec, *options, **how):
        return [event.text for event in self.events(rec, *options, **how)]

    def test_another_boot(self):
        start = TEXT + 0x200000
        rec = self.recording(start, [start + 0x110, start + 0x320, 0xffffffffc0500010,
                                     start + 0x400, 0xffffffffc0001000, TEXT + 0x110])
        wanted = ["first", "second", "in_module", UNKNOWN, UNKNOWN, hex(TEXT + 0x110)]
        for text in (KALLSYMS, "\ufeff" + KALLSYMS.replace("\n", "\r\n").rstrip(),
                     KALLSYMS.replace("\t", "  ").replace("\n", " \r")):
            Path("kallsyms").write_text(text, encoding="utf-8")
            self.assertEqual(self.texts(rec, "--kallsyms", "kallsyms"), wanted)
        self.assertEqual(self.texts(rec, "--kallsyms", "/dev/stdin", input=KALLSYMS), wanted)

        cache = Path(f".debug/[kernel.kallsyms]/{BUILD_ID.hex()}")
        cache.mkdir(parents=True)
        os.rename("kallsyms", cache / "kallsyms")
        self.assertEqual(self.texts(rec, env={**ENV, "HOME": os.getcwd()}), wanted)
        self.assertNotIn("--kallsyms", self.summary)

    def test_address_that_comes_after_the_samples(self):
        Path("kallsyms").write_text(KALLSYMS, encoding="ascii")
        for start in TEXT, TEXT + 0x200000:
            rec = b.Recording()
            rec.sample(rec.event(), 1, ip=TEXT + 0x100)
            rec.round()
            rec.round()
            kernel_mmap(rec, start)
            if start == TEXT:
                self.assertEqual(self.events(rec, "--kallsyms", "kallsyms")[0].fields["sym"], "first")
            else:
                self.refused("too late", rec, "-f", "--kallsyms", "kallsyms")

    def test_table_in_the_tracing_data(self):
        rec = self.recording(TEXT, [TEXT + 0x100])
        rec.kallsyms = KALLSYMS.encode()
        for pipe in False, True:
            self.assertEqual(self.texts(rec, pipe=pipe), ["first"])

    def test_the_running_kernel_only_for_its_own_recordings(self):
        with open("/proc/kallsyms", encoding="ascii") as file:
            symbols = {line.split()[2]: int(line.split()[0], 16) for line in file}
        notes = Path("/sys/kernel/notes").read_bytes()
        if not symbols.get("_text") or b"GNU\0" not in notes:
            self.skipTest("the kernel's addresses or build id are hidden")
        start, address = symbols["_text"], symbols["schedule"] + 1
        for build_id, wanted in [(notes.split(b"GNU\0")[1][:20], "schedule"),
                                 (BUILD_ID, hex(address)), (b"", hex(address))]:
            rec = self.recording(start, [address], size=2**28, build_id=build_id)
            self.assertEqual(self.texts(rec), [wanted])
            self.assertEqual(self.summary.count("--kallsyms"), wanted != "schedule")

    def test_vmlinux(self):
        symbols = build("vmlinux", "void _text(void) {} void work(void) {} int data = 1;",
                        "-Wl,-e,_text", f"-Wl,-Ttext={TEXT:#x}", "-fPIE")
        build_id = re.search(r"Build ID: (\w+)", output("readelf", "-n", "vmlinux"))[1]
        moved = 0x400000
        addresses = [symbols["work"] + moved + 1, symbols["data"] + moved, TEXT + moved + 0x800]
        rec = self.recording(TEXT + moved, addresses, size=2**20, build_id=bytes.fromhex(build_id))
        self.assertEqual(self.texts(rec, "--vmlinux", "vmlinux"), ["work", "data", UNKNOWN])
        self.refused("not the recorded kernel", self.recording(TEXT, addresses), "-f",
                     "--vmlinux", "vmlinux")

    def test_useless_files_are_refused(self):
        rec = self.recording(TEXT, [TEXT])
        for message, text in [("no symbols", re.sub(r"(?m)^\w+", "0" * 16, KALLSYMS)),
                              ("no symbols", "\0\xfd7zXZ"),
                              ("lacks _text", KALLSYMS.replace("_text", "x")),
                              ("not the symbols", KALLSYMS.replace("321", "421"))]:
            Path("kallsyms").write_text(text, encoding="latin-1")
            self.refused(f"kallsyms: {message}", rec, "--kallsyms", "kallsyms")
        for option in "--kallsyms", "--vmlinux", "--symfs":
            self.refused("missing: No such file", rec, option, "missing")
        self.refused("Is a directory", rec, "--kallsyms", ".")

    def test_code_made_at_run_time(self):
        rec = b.Recording()
        event = rec.event(sample_type=CHAIN)
        for time, name, flags in (10, "bpf_a", 0), (20, "bpf_a", 1), (30, "bpf_b", 0):
            rec.side(b.KSYMBOL, rec.pack("QIHH", TEXT, 16, 1, flags) + b.string(name), time=time)
            rec.sample(event, time + 1, ip=TEXT + 1, chain=[b.CONTEXT_KERNEL, TEXT + 1])
        self.assertEqual([(event.fields["sym"], *names(event)) for event in self.events(rec)],
                         [("bpf_a",) * 2, (UNKNOWN,) * 2, ("bpf_b",) * 2])

    def test_guests_do_not_get_the_hosts_names(self):
        rec = b.Recording()
        event = rec.event(sample_type=CHAIN)
        Path("kallsyms").write_text(KALLSYMS, encoding="ascii")
        rec.sample(event, 1, ip=TEXT + 0x100, misc=b.GUEST_KERNEL,
                   chain=[2**64 - 2176, TEXT + 0x100, b.CONTEXT_KERNEL, TEXT + 0x100])
        event = self.events(rec, "--kallsyms", "kallsyms")[0]
        self.assertEqual((event.fields["sym"], names(event)), (UNKNOWN, [UNKNOWN, "first"]))
        self.assertEqual(report("out.dat", "-N")[0].name, "cpu_clock")
