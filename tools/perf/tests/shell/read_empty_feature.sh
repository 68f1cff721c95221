#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Read a file whose CPU description is an empty section

# shellcheck source=lib/built_input.sh
. "$(dirname "$0")/lib/built_input.sh"

build_input <<'END'
rec = Recording()
rec.features[F_CPUDESC] = b""
rec.sample(rec.event(), 1000, cpu=3)
rec.save("data")
END

expect samples "[003]" "$(script_fields cpu data)"
