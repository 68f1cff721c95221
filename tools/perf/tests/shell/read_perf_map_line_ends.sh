#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Symbols of a perf map file, whatever its line ends

# shellcheck source=lib/built_input.sh
. "$(dirname "$0")/lib/built_input.sh"

# No process has such a pid.
pid=$((5000000 + $$))
map=/tmp/perf-$pid.map
trap 'rm -rf "$workdir" "$map"' EXIT
printf '1000 10 first\r\n1010 10 last' >"$map"

build_input <<END
rec = Recording()
event = rec.event()
rec.mmap($pid, 0x1000, 0x1000, "//anon")
rec.sample(event, 1, pid=$pid, ip=0x1000, misc=USER)
rec.sample(event, 2, pid=$pid, ip=0x1010, misc=USER)
rec.save("data")
END

expect symbols "1000 first 1010 last" "$(script_fields ip,sym data)"
