#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# build.sh SOURCE OBJECTS [MAKE ARGUMENTS]: build perf, outside its source tree.
# FULL=1 leaves every optional feature to perf's own detection.
. "$(dirname "$0")/lib.sh"

source=$1 objects=$2
shift 2

flags=(NO_LIBPYTHON=1 NO_JEVENTS=1 NO_LIBBPF=1 BUILD_BPF_SKEL=0 NO_JVMTI=1 NO_SLANG=1
	NO_LIBLLVM=1 NO_RUST=1 NO_CAPSTONE=1 NO_LIBPFM4=1 NO_SDT=1)
[ -z "${FULL:-}" ] || flags=()
read -ra extra <<<"${PERF_FLAGS:-}"

mkdir -p "$objects"
# Our own make's variables and job server are not for perf's.
if ! env -u MAKEFLAGS -u MAKELEVEL -u MFLAGS -u DESTDIR \
	make --no-print-directory -C "$source/tools/perf" -f Makefile.perf -j"$JOBS" O="$objects" \
	NO_SHELLCHECK=1 "${flags[@]}" "${extra[@]}" "$@" >"$objects/build.log" 2>&1; then
	grep -vE '^  [A-Z]+ +\S+$' "$objects/build.log" | tail -n 60 >&2
	die "the build failed; see $objects/build.log"
fi
