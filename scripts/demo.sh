#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Convert a bundled recording of a 4-CPU machine, and show the start of it.
. "$(dirname "$0")/lib.sh"

cd "$TOP"
mkdir -p build/demo
xz -dc selftests/fixtures/x86_64/twin.data.xz >build/demo/perf.data
xz -dc selftests/fixtures/x86_64/kallsyms.xz >build/demo/kallsyms

show() { echo; echo "\$ $*"; "$@"; }

show build/perf data convert -f -i build/demo/perf.data --kallsyms build/demo/kallsyms \
	--to-trace build/demo/trace.dat 2>&1
show trace-cmd report build/demo/trace.dat | sed -n 1,27p
printf '...\n\nTo see it on a timeline:\n\n\tkernelshark build/demo/trace.dat\n\n'
