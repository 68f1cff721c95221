#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Read a pipe of either byte order

# shellcheck source=lib/built_input.sh
. "$(dirname "$0")/lib/built_input.sh"

build_input <<'END'
for name, order in ("little", "<"), ("big", ">"):
    rec = Recording(order)
    rec.sample(rec.event(), 1000, cpu=3, pid=10, tid=11)
    rec.save(name, pipe=True)
END

for input in little big; do
	expect $input "10/11 [003]" "$(script_fields pid,tid,cpu $input)"
done
