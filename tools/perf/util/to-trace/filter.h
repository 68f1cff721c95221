/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_FILTER_H
#define __PERF_TO_TRACE_FILTER_H

#include <stdbool.h>
#include <linux/bitmap.h>
#include <linux/types.h>
#include "perf.h"

struct perf_session;
struct perf_time_interval;
struct trace_tasks;

/**
 * struct trace_filter - The part of a recording that the user has asked for.
 * @by_cpu: There is a list of CPUs.
 * @by_task: There is a list of pids, tids or names, in symbol_conf.
 * @ranges: Of time.
 * @nr_ranges: Their number; 0 for all time.
 * @cpus: The list.
 */
struct trace_filter {
	bool				by_cpu;
	bool				by_task;
	struct perf_time_interval	*ranges;
	int				nr_ranges;
	DECLARE_BITMAP(cpus, MAX_NR_CPUS);
};

int trace_filter__init(struct trace_filter *filter, struct perf_session *session,
		       const char *time_str, const char *cpu_list);
bool trace_filter__wants_time(const struct trace_filter *filter, u64 time);
bool trace_filter__wants_task(const struct trace_tasks *tasks, s32 pid, s32 tid);
void trace_filter__exit(struct trace_filter *filter);

static inline bool trace_filter__wants_cpu(const struct trace_filter *filter, u32 cpu)
{
	return !filter->by_cpu || test_bit(cpu, filter->cpus);
}

#endif /* __PERF_TO_TRACE_FILTER_H */
