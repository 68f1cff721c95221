#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A script, since a binary of this name would run "perf to-trace".
private=$(dirname "$(readlink -f "$0")")/../lib/perf-to-trace

if [ "$1" = help ] || [ "$2" = --help ]; then
	export MANPATH="$private/man:$MANPATH"
fi
exec "$private/perf" "$@"
