/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_SCHED_H
#define __PERF_TO_TRACE_SCHED_H

#include "perf.h"
#include "class.h"

struct perf_sample;
union perf_event;

/* How much of a CPU's latest switch has been seen.  The records come in this order. */
enum switch_stage {
	SWITCH_STAGE__NONE,
	SWITCH_STAGE__TRACEPOINT,
	SWITCH_STAGE__OUT,
	SWITCH_STAGE__IN,
};

/**
 * struct trace_switch - The latest switch on a CPU.
 * @stage: How far it has got.
 * @prev: The tid that left.
 * @next: The tid that came, or 0 if the records have not said.
 * @next_pid: The same as the tracepoint has it, or 0 without one.
 * @id: Of the event that gave the latest record.
 */
struct trace_switch {
	enum switch_stage	stage;
	s32			prev;
	s32			next;
	s32			next_pid;
	u64			id;
};

/* Makes sched:sched_switch events.  All zeros to begin with. */
struct trace_sched {
	struct trace_class	class;
	struct trace_switch	cpus[MAX_NR_CPUS];
};

int trace_sched__see_tracepoint(struct trace_sched *sched, struct to_trace *t,
				const struct perf_sample *sample, const struct trace_item *where);
int trace_sched__process(struct trace_sched *sched, struct to_trace *t,
			 const union perf_event *event, const struct perf_sample *sample,
			 const struct trace_item *where);
int trace_sched__finish(struct trace_sched *sched, struct to_trace *t);

/* After a loss, the next record need not belong to the same switch as the last. */
static inline void trace_sched__forget(struct trace_sched *sched, u16 cpu)
{
	sched->cpus[cpu] = (struct trace_switch) {};
}

#endif /* __PERF_TO_TRACE_SCHED_H */
