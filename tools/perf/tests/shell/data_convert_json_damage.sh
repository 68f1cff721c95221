#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf data convert --to-json fails on a damaged recording

# shellcheck source=lib/built_input.sh
. "$(dirname "$0")/lib/built_input.sh"

build_input <<'END'
rec = Recording()
rec.sample(rec.event(), 1000)
rec.add(SAMPLE)
rec.save("data")
END

expect_refusal incomplete perf data convert -i data --to-json out.json
