// SPDX-License-Identifier: GPL-2.0
/* --time, --cpu, --pid, --tid and --comms, as perf script has them */
#include <errno.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include "util/debug.h"
#include "util/evlist.h"
#include "util/intlist.h"
#include "util/session.h"
#include "util/strlist.h"
#include "util/symbol_conf.h"
#include "util/time-utils.h"
#include "filter.h"
#include "tasks.h"

/* After symbol__init(), which parses the lists of tasks.  Prints why it fails. */
int trace_filter__init(struct trace_filter *filter, struct perf_session *session,
		       const char *time_str, const char *cpu_list)
{
	int size;

	filter->by_task = symbol_conf.pid_list || symbol_conf.tid_list || symbol_conf.comm_list;
	filter->by_cpu = cpu_list;
	if (cpu_list && perf_session__cpu_bitmap(session, cpu_list, filter->cpus))
		return -EINVAL;
	if (!time_str)
		return 0;

	if (!(__evlist__combined_sample_type(session->evlist) & PERF_SAMPLE_TIME)) {
		pr_err("The recording has no times, so --time cannot be used.\n");
		return -EINVAL;
	}
	return perf_time__parse_for_ranges(time_str, session, &filter->ranges, &size,
					   &filter->nr_ranges);
}

bool trace_filter__wants_time(const struct trace_filter *filter, u64 time)
{
	return !perf_time__ranges_skip_sample(filter->ranges, filter->nr_ranges, time);
}

/* thread__is_filtered(), without the cost of a struct thread for every task */
bool trace_filter__wants_task(const struct trace_tasks *tasks, s32 pid, s32 tid)
{
	const struct trace_task *task;
	char unnamed[16];

	if ((symbol_conf.pid_list && !intlist__has_entry(symbol_conf.pid_list, pid)) ||
	    (symbol_conf.tid_list && !intlist__has_entry(symbol_conf.tid_list, tid)))
		return false;
	if (!symbol_conf.comm_list)
		return true;

	/* To perf script, a task's last few events after its exit are of a new thread. */
	task = trace_tasks__find(tasks, tid);
	if (task && task->name && !task->exited)
		return strlist__has_entry(symbol_conf.comm_list, task->name);

	scnprintf(unnamed, sizeof(unnamed), ":%d", tid);
	return strlist__has_entry(symbol_conf.comm_list, tid ? unnamed : "swapper");
}

void trace_filter__exit(struct trace_filter *filter)
{
	zfree(&filter->ranges);
}
