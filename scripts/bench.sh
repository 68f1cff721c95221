#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What --to-trace costs, as ratios to the untouched base in the same run.
# LOOPS sets the length of the recordings.
. "$(dirname "$0")/lib.sh"

perf=$BUILD/perf base=$BUILD/base/perf loops=${LOOPS:-250000}
mkdir -p "$BUILD/bench"
work=$(mktemp -d "$BUILD/bench/convert.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
export HOME=$work DEBUGINFOD_URLS='' RUNS=${RUNS:-5}

# record NAME LOOPS OPTION...
record() {
	"$perf" record -q -m 2048 -e sched:sched_switch,sched:sched_waking -e 'raw_syscalls:*' \
		"${@:3}" -o "$1" -- "$perf" bench sched pipe -l "$2" >/dev/null ||
		die "this needs the right to record tracepoints"
	printf '\n%s: %s samples\n' "$1" \
		"$("$perf" report --stats -i "$1" | awk '$1 == "SAMPLE" && !n { n = $3 } END { print n }')"
}

# row TITLE GOAL COMMAND...: with "-" as the goal, the unit for the rows that follow
row() {
	local result

	result=$("$TOP/scripts/measure.py" "${@:3}")
	cpu=${result% *}
	[ "$2" != - ] || unit=$cpu
	awk -v cpu="$cpu" -v unit="$unit" -v title="$1" -v goal="${2#-}" -v mb="${result#* }" \
		'BEGIN { printf "  %-36s %8.3f %7.2f %7s %8.1f\n", title, cpu, cpu / unit, goal, mb }'
}

convert() { row "$1" "$2" "$perf" data convert -f --to-trace trace.dat -i "${@:3}"; }

printf '  %-36s %8s %7s %7s %8s\n' "" "CPU s" ratio "at most" "anon MB"

record tracepoints "$loops"
row "base: report --stats" - "$base" report --stats -i tracepoints
row "cp" "" cp tracepoints copy
convert "--to-trace" 2.5 tracepoints
plain=$cpu
"$perf" inject -z -i tracepoints -o compressed
convert "--to-trace, input compressed" "" compressed
"$perf" inject -i tracepoints -o - >pipe
convert "--to-trace, input a saved pipe" "" pipe
unit=$plain
convert "--to-trace -z, against --to-trace" 2 tracepoints -z
rm copy compressed pipe tracepoints

record threads "$loops" --threads
row "base: report --stats" - "$base" report --stats -i threads
convert "--to-trace" "" threads
rm -r threads

record frame-pointers $((loops / 10)) -g
RUNS=2 row "base: script" - "$base" script -i frame-pointers
convert "--to-trace" 0.33 frame-pointers

record dwarf $((loops / 200)) --call-graph dwarf
RUNS=2 row "base: script" - "$base" script -i dwarf
convert "--to-trace" 1 dwarf
echo
