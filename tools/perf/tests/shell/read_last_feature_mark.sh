#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Read an older perf's pipe without complaining of its last feature mark

# shellcheck source=lib/built_input.sh
. "$(dirname "$0")/lib/built_input.sh"

build_input <<'END'
rec = Recording()
rec.add(FEATURE, rec.pack("Q", 32))  # HEADER_LAST_FEATURE of perf 6.1
rec.sample(rec.event(), 1000, cpu=3)
rec.save("pipe", pipe=True)
END

expect samples "[003]" "$(script_fields cpu pipe)"
expect warnings "" "$(cat err)"
