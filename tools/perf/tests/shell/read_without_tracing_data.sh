#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Say so if tracepoints lack their formats

# shellcheck source=lib/built_input.sh
. "$(dirname "$0")/lib/built_input.sh"

perf check feature -q libtraceevent || exit 2

build_input <<'END'
rec = Recording()
rec.sample(rec.tracepoint(), 1000)
rec.formats.clear()
rec.save("data")
END

expect_refusal "no tracing data" perf script -F time -i data
