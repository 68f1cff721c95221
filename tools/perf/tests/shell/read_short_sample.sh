#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Refuse samples that are shorter than their fields

# shellcheck source=lib/built_input.sh
. "$(dirname "$0")/lib/built_input.sh"

build_input <<'END'
for name, bit in (("phys", S_PHYS_ADDR), ("cgroup", S_CGROUP), ("data", S_DATA_PAGE_SIZE),
                  ("code", S_CODE_PAGE_SIZE)):
    rec = Recording()
    rec.sample(rec.event(sample_type=S_USUAL | bit), 1000)
    rec.save(name)

rec = Recording()
event = rec.event(sample_type=S_USUAL | S_CALLCHAIN, flags=[SAMPLE_ID_ALL, DEFER_CALLCHAIN])
rec.side(CALLCHAIN_DEFERRED, rec.pack("QQ", 1, 2**40), time=1000)
rec.save("deferred")

rec.records.clear()
rec.sample(event, 1000)
rec.records[0] = rec.records[0][:-8] + rec.pack("Q", 2**40)
rec.save("chain")
END

for file in phys cgroup data code deferred chain; do
	expect_refusal "can't parse" perf script -F time -i $file
done
