#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Read the protection of a mapping in either byte order

# shellcheck source=lib/built_input.sh
. "$(dirname "$0")/lib/built_input.sh"

build_input <<'END'
for name, order in ("little", "<"), ("big", ">"):
    rec = Recording(order)
    rec.event()
    rec.side(MMAP2, rec.pack("iiQQQ24xII", 1, 1, 4096, 4096, 0, 5, 1) + string("/lib"), USER)
    rec.save(name)
END

for input in little big; do
	expect $input "r-xs /lib" "$(perf script --show-mmap-events -i $input | sed 's/.*: //')"
done
