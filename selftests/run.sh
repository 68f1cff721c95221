#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# run.sh [SUITE...]: run the tests, print TAP, and end with the totals.
# The suites are unit, shell, convert, compression and damage; by default all run.
# shellcheck disable=SC2317 # the suites are called by name
. "$(dirname "$0")/../scripts/lib.sh"

export PERF=${PERF:-$BUILD/perf} BASE_PERF=$BUILD/base/perf

# perf test's own lines, such as " 71.2: Name   : Ok"
unit() {
	"$PERF" test -F trace.dat 2>&1 | sed -nE '
		s/^ *[0-9.]+: (.*[^ ]) +: Ok$/ok - \1/p
		s/^ *[0-9.]+: (.*[^ ]) +: Skip(.*)/ok - \1 # SKIP\2/p
		s/^ *[0-9.]+: (.*[^ ]) +: FAILED.*/not ok - \1/p' | grep .
}

# The shell tests that the series adds
shell() {
	local test log status

	for test in "$TOP"/tools/perf/tests/shell/*.sh; do
		status=0
		log=$(PATH=${PERF%/*}:$PATH timeout 600 "$TREE${test#"$TOP"}" 2>&1 </dev/null) ||
			status=$?
		test=$(sed -n '3s/^# //p' "$test")
		case $status in
		0) echo "ok - $test" ;;
		2) echo "ok - $test # SKIP $(tail -n 1 <<<"${log:-a feature is missing}")" ;;
		*) echo "not ok - $test"; tail -n 20 <<<"$log" | sed 's/^/# /' ;;
		esac
	done
}

convert() { "$TOP/selftests/tap.py" test_{recordings,events,symbols,safety,live}.; }
compression() { "$TOP/selftests/compression.sh"; }
damage() { PERF=$BUILD/asan/perf SANITIZED=1 "$TOP/selftests/tap.py" test_damage. "${HAND_BUILT[@]}"; }

# Under the sanitizers, these run a second time.
HAND_BUILT=(Records.test_every Stacks. Kernel.)

[ $# -gt 0 ] || set -- unit shell convert compression damage
for suite in "$@"; do
	echo "# $suite"
	"$suite" || echo "exit $?"
done | awk '
	/^1\.\./ { next }
	/^# [a-z]+$/ { before = failed }
	/^exit / { if (failed > before) next; $0 = "not ok - the suite ended with status " $2 }
	/^(not )?ok/ {
		if (/^not/) failed++; else if (/# SKIP/) skipped++; else passed++
		sub(/ok( [0-9]+)? -/, "ok " ++n " -")
	}
	{ print; fflush() }
	END {
		printf "1..%d\n%d passed, %d failed, %d skipped\n", n, passed, failed, skipped
		exit failed || !passed
	}'
