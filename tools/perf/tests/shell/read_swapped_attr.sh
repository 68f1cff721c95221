#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Read an event's clock and register mask in either byte order

# shellcheck source=lib/built_input.sh
. "$(dirname "$0")/lib/built_input.sh"

build_input <<'END'
for name, order in ("little", "<"), ("big", ">"):
    rec = Recording(order)
    rec.event(flags=[USE_CLOCKID], clockid=7, regs_intr=0xff)
    rec.round()
    rec.save(name)
END

for input in little big; do
	expect $input "clockid: 7 sample_regs_intr: 0xff" \
		"$(perf evlist -v -i $input | grep -oE '\<(clockid|sample_regs_intr): \w+' | xargs)"
done
