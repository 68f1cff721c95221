/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_LOSS_H
#define __PERF_TO_TRACE_LOSS_H

#include <stdbool.h>
#include <linux/types.h>
#include "perf.h"

struct perf_sample;
struct to_trace;
struct trace_item;
union perf_event;

/**
 * struct trace_loss - Accounts for the events that the kernel could not record.
 * @ids_have_cpus: The recording has an index from ids to CPUs.
 * @total: What the closing records count without naming a CPU.
 * @cpus: By number.
 * @cpus.marked: The sum of the LOST records, filtered out or not.
 * @cpus.total: What the closing records count.
 * @cpus.time: Of the last mark in the trace.
 */
struct trace_loss {
	bool	ids_have_cpus;
	u64	total;
	struct {
		u64	marked;
		u64	total;
		u64	time;
	} cpus[MAX_NR_CPUS];
};

int trace_loss__process(struct trace_loss *loss, struct to_trace *t, const union perf_event *event,
			const struct perf_sample *sample, const struct trace_item *where);
int trace_loss__finish(struct trace_loss *loss, struct to_trace *t);

#endif /* __PERF_TO_TRACE_LOSS_H */
