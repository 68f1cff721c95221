#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Refuse a pipe whose records come before any attribute

# shellcheck source=lib/built_input.sh
. "$(dirname "$0")/lib/built_input.sh"

build_input <<'END'
rec = Recording()
rec.sample(rec.event(), 1000)
rec.events.clear()
rec.save("data", pipe=True)
END

expect_refusal "before any event attribute" perf script -F time -i data
