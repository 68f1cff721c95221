#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# deliver.sh BUILT COPY: copy a perf, unless its build has silently dropped a library.
. "$(dirname "$0")/lib.sh"

for feature in libtraceevent zstd libelf libdw-dwarf-unwind; do
	"$1" check feature -q $feature || [ -n "${PERF_FLAGS:-}" ] ||
		die "$1 was built without $feature; see ${1%/*}/build.log, and make clean once it is there"
done
cmp -s "$1" "$2" || install "$1" "$2"
