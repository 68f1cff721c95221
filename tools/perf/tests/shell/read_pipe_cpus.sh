#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Keep the CPU numbers of a pipe that does not state its CPU count

# shellcheck source=lib/built_input.sh
. "$(dirname "$0")/lib/built_input.sh"

build_input <<'END'
rec = Recording(nr_cpus=None)
event = rec.event()
for time, cpu in enumerate((0, 2000, 1999)):
    rec.sample(event, 1000 + time, cpu)
rec.save("pipe", pipe=True)
END

expect CPUs "[000] [2000] [1999]" "$(script_fields cpu pipe)"
