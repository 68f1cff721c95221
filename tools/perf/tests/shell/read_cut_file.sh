#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Fail on a cut file, and on a cut file in a directory

# shellcheck source=lib/built_input.sh
. "$(dirname "$0")/lib/built_input.sh"

build_input <<'END'
import os

rec = Recording()
event = rec.event()
for time in range(1, 200):
    rec.sample(event, time)
with open("file", "wb") as out:
    out.write(rec.as_file()[:5000])

samples, rec.records = b"".join(rec.records), []
rec.round()
rec.features[F_DIR_FORMAT] = rec.pack("Q", 1)
for size in 3, 60, 5000, 8192:
    os.mkdir(f"dir{size}")
    rec.save(f"dir{size}/data")
    with open(f"dir{size}/data.0", "wb") as out:
        out.write(samples[:size])
END

expect_refusal "file is cut short" perf script -i file
for input in dir*; do
	expect_refusal "data.0 is cut short" perf script -i "$input"
done
