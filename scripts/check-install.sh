#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The package, and an installation from a clone of the last commit, each have to
# convert a recording with no checkout in sight.
. "$(dirname "$0")/lib.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$TOP/selftests/fixtures/x86_64/sched-z.data" perf.data
wanted=$(zcat "$TOP/selftests/fixtures/x86_64/sched-z.script.gz" | wc -l)

# check PREFIX
check() {
	"$1/bin/perf-to-trace" data convert -f -i perf.data --to-trace trace.dat
	[ "$(trace-cmd report trace.dat | grep -c ' sched_')" = "$wanted" ] ||
		die "$1: the trace does not have the recording's $wanted events"
	zgrep -q -- 'to\\-trace' "$1"/share/man/man1/perf-to-trace-data.1* || die "$1: no man page"
	! find "$1/bin" "$1/share/man" ! -type d ! -name 'perf-to-trace*' | grep . ||
		die "$1: these could shadow the distribution's"
}

dpkg-deb -x "$BUILD"/perf-to-trace_*.deb package
check package/usr

git clone -q "file://$TOP" clone
env -u MAKEFLAGS make -s -C clone install LINUX="$BASE" PREFIX=/opt/perf DESTDIR="$work/root"
rm -rf clone
check root/opt/perf
say "The package and the clone both work"
