#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Fail on a pipe that ends inside a record

# shellcheck source=lib/built_input.sh
. "$(dirname "$0")/lib/built_input.sh"

build_input <<'END'
rec = Recording()
event = rec.event()
rec.sample(event, 1000, cpu=3)
whole = rec.as_pipe()
for name, tail in (("header", rec.records[0][:3]), ("body", rec.records[0][:-8]),
                   ("aux", rec.frame(71, rec.pack("Q32x", 4096)) + bytes(100))):
    with open(name, "wb") as out:
        out.write(whole + tail)
END

for input in header body; do
	expect_refusal "unexpected end" perf script -F cpu -i $input
	expect "whole records before the cut $input" "[003]" "$(xargs <out)"
done
expect_refusal "unexpected end" perf inject -b -i aux -o /dev/null
