#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Install under $DESTDIR$PREFIX.  Nothing is called "perf" or "perf-data" where
# the shell or man would find it, so the distribution's perf stays in charge.
. "$(dirname "$0")/lib.sh"

root=${DESTDIR:-}${PREFIX:-/usr/local}
private=$root/lib/perf-to-trace
pages=(data inject record report)
targets=("${pages[@]/#/$BUILD/man/perf-}")

mkdir -p "$BUILD/man"
# Debian's asciidoc runs the first python3 in PATH, which has to be its own.
PATH=$(dirname "$(command -v asciidoc)"):$PATH \
	env -u MAKEFLAGS make -s -C "$TREE/tools/perf/Documentation" OUTPUT="$BUILD/man/" \
	"${targets[@]/%/.1}" >"$BUILD/man/build.log" 2>&1 ||
	die "the man pages did not build; see build/man/build.log"

install -D "$BUILD/perf" "$private/perf"
install -D "$TOP/packaging/perf-to-trace.sh" "$root/bin/perf-to-trace"
install -D -m 644 "$TOP/packaging/perf-to-trace.1" "$root/share/man/man1/perf-to-trace.1"
for page in "${pages[@]}"; do
	install -D -m 644 "$BUILD/man/perf-$page.1" "$private/man/man1/perf-$page.1"
	install -m 644 "$BUILD/man/perf-$page.1" "$root/share/man/man1/perf-to-trace-$page.1"
done
say "Installed $root/bin/perf-to-trace, which takes perf's arguments"
