#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Read the records that older perf did not pad, and no others

# shellcheck source=lib/built_input.sh
. "$(dirname "$0")/lib/built_input.sh"

build_input <<'END'
def save(name, kind, body, pipe):
    rec = Recording()
    event = rec.event()
    rec.add(kind, body)
    rec.sample(event, 1000, cpu=3)
    rec.save(name, pipe)

cpus = Recording().pack("6H", 0, 4, 0, 1, 2, 3)
save("cpu_map", CPU_MAP, cpus, True)
save("event_update", EVENT_UPDATE, Recording().pack("QQ", 3, 1) + cpus, True)
save("build_id", BUILD_ID, bytes(28) + padded(b"/bin/true", 64), True)
save("comm", COMM, bytes(52), True)
END

for input in cpu_map event_update build_id; do
	expect $input "[003]" "$(script_fields cpu $input)"
done
expect_refusal "not 8-byte aligned" perf script -i comm
