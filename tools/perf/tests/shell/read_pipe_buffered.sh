#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A pipe is read in blocks once it has no more trailing data

# shellcheck source=lib/built_input.sh
. "$(dirname "$0")/lib/built_input.sh"

build_input <<'END'
AUXTRACE, FINISHED_INIT = 71, 82
rec = Recording()
event = rec.event()
rec.add(FINISHED_INIT)
for time in range(1, 1001):
    rec.sample(event, time, period=time)
rec.save("data", pipe=True)

rec.add(AUXTRACE, rec.pack("QQQIIII", 8, 0, 0, 0, 0, 0, 0))
rec.records.append(bytes(8))
rec.save("aux", pipe=True)
END

expect periods "$(seq 1000 | xargs)" "$(script_fields period - <data)"
expect_refusal "unexpected AUXTRACE" perf script -F period -i aux
