#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf record reports no error about BPF that nobody asked for

if ! output=$(perf record -N -e dummy:u -o /dev/null true 2>&1); then
	echo "[Skip] cannot record: $output"
	exit 2
fi
! grep "ERROR.*libbpf" <<<"$output"
