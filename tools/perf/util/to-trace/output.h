/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_OUTPUT_H
#define __PERF_TO_TRACE_OUTPUT_H

#include <stdio.h>
#include <sys/types.h>
#include "util/trace-dat/buffer.h"

struct trace_target;
struct trace_tasks;

#define TRACE_NO_TIME		(~0ULL)
#define TRACE_ITEM_PIDS		3

enum trace_item_kind {
	TRACE_ITEM__EVENT,
	TRACE_ITEM__STACK,
	TRACE_ITEM__LOSS,
};

/**
 * struct trace_item - Something on its way into the trace.
 * @time: Or TRACE_NO_TIME.
 * @arg: For a loss the count.  For a stack, whatever @encode_stack wants.
 * @size: Of the data that goes with it.
 * @cpu: Where it belongs.
 * @kind: An enum trace_item_kind.
 * @nr_pids: Entries of @pids.
 * @pids: The pids in the data that are not final: their offsets and tasks.
 */
struct trace_item {
	u64	time;
	u64	arg;
	u32	size;
	u16	cpu;
	u8	kind;
	u8	nr_pids;
	struct {
		u32	offset;
		u32	serial;
	} pids[TRACE_ITEM_PIDS];
};

/**
 * struct trace_output - Passes items to the buffer, now or once they are complete.
 * @buffer: The trace's records.
 * @target: Gives scratch files.
 * @tasks: Gives final pids.
 * @encode_stack: Makes a stack's payload from its data.  Returns the size.
 * @held: Scratch file of the items that wait, or NULL.
 * @hold_to_end: They wait for more than the first tracepoint.
 * @untimed: Scratch file of the items without a time, or NULL.
 * @first: Least time of the recording, or TRACE_NO_TIME if it has none.
 * @last: Greatest time.
 * @nr_untimed: Events in @untimed.
 * @nr_late: Events that were written after a later one of their CPU.
 * @nr_stacks: Stacks written.
 */
struct trace_output {
	struct trace_buffer		buffer;
	const struct trace_target	*target;
	const struct trace_tasks	*tasks;
	ssize_t				(*encode_stack)(struct trace_output *out,
							const struct trace_item *item,
							const void *data, const void **payload);
	FILE				*held;
	bool				hold_to_end;
	FILE				*untimed;
	u64				first;
	u64				last;
	u64				nr_untimed;
	u64				nr_late;
	u64				nr_stacks;
};

void trace_output__init(struct trace_output *out, const struct trace_layout *layout,
			const struct trace_target *target, const struct trace_tasks *tasks,
			int level);
int trace_output__put(struct trace_output *out, const struct trace_item *item, const void *data);
int trace_output__drain(struct trace_output *out, bool keep_untimed);
void trace_output__exit(struct trace_output *out);

/* Is told the time of every record, converted or not. */
static inline void trace_output__see_time(struct trace_output *out, u64 time)
{
	if (time < out->first)
		out->first = time;
	if (time > out->last)
		out->last = time;
}

#endif /* __PERF_TO_TRACE_OUTPUT_H */
