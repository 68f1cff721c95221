#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Events are sorted by time, and otherwise keep their order

# shellcheck source=lib/built_input.sh
. "$(dirname "$0")/lib/built_input.sh"

build_input <<'END'
import random
random.seed(1)
rec = Recording()
clock = rec.event()
times = []
for start in range(1, 4000, 100):
    # Rings in order, one written backwards, and one in no order at all
    rings = [sorted(random.choices(range(start, start + 150), k=20)) for _ in range(9)]
    rings[3].reverse()
    random.shuffle(rings[6])
    for time in sum(rings, []):
        times.append(time)
        rec.sample(clock, time, period=len(times))
    rec.round()
rec.save("file.data")
rec.save("pipe.data", pipe=True)
with open("wanted", "w") as out:
    print(*sorted(range(1, len(times) + 1), key=lambda n: times[n - 1]), file=out)
END

for input in file.data pipe.data; do
	script_fields period $input | cmp - wanted || fail "$input is out of order"
done
