# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For tests that read hand-built recordings.  They run in a directory of their
# own, and need neither privileges nor a kernel that can record.

libdir=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=setup_python.sh
. "$libdir/setup_python.sh"

workdir=$(mktemp -d /tmp/__perf_test.built.XXXXX) || exit 1
trap 'rm -rf "$workdir"' EXIT
trap 'exit 1' TERM INT
cd "$workdir" || exit 1

# Run the Python on standard input, with perf_data_builder imported
build_input()
{
	{ echo "from perf_data_builder import *"; cat; } |
		PYTHONPATH=$libdir "$PYTHON" -B - || exit 1
}

fail()
{
	echo "[Failed] $*"
	exit 1
}

# expect WHAT WANTED GOT
expect()
{
	[ "$2" = "$3" ] || fail "$1: wanted '$2', got '$3'"
}

# expect_refusal MESSAGE COMMAND...: an orderly failure that says MESSAGE
expect_refusal()
{
	local message=$1 status=0

	shift
	timeout 20 "$@" >out 2>err || status=$?
	# 124 is a hang, 129 to 159 a signal; perf exits with 256 - errno.
	if [ $status -eq 0 ] || { [ $status -ge 124 ] && [ $status -le 159 ]; }; then
		fail "$*: exit status $status"
	fi
	grep -q -- "$message" err || fail "$*: wanted '$message', got '$(cat err)'"
}

# The given fields of every sample, on one line
script_fields()
{
	perf script -F "$1" -i "$2" 2>err | xargs
}
