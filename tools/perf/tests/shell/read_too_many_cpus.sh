#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Refuse samples from a CPU past MAX_NR_CPUS

# shellcheck source=lib/built_input.sh
. "$(dirname "$0")/lib/built_input.sh"

build_input <<'END'
rec = Recording(nr_cpus=65536)
rec.sample(rec.event(), 1000, cpu=65535)
rec.save("data")
END

expect_refusal "sample on CPU 65535" perf script -F cpu -i data
expect output "" "$(cat out)"
