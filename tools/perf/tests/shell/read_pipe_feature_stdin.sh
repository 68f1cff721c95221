#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A feature in a pipe does not read standard input

# shellcheck source=lib/built_input.sh
. "$(dirname "$0")/lib/built_input.sh"

perf check feature -q libtraceevent || exit 2

build_input <<'END'
rec = Recording()
rec.sample(rec.event(), 1000)
rec.features[F_TRACING_DATA] = bytes(8)
rec.save("data", pipe=True)
END

expect "input left over" "not for perf" \
	"$(echo "not for perf" | { perf script -i data >/dev/null 2>&1; cat; })"
