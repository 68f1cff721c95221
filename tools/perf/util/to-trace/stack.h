/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_STACK_H
#define __PERF_TO_TRACE_STACK_H

#include "class.h"
#include "deferred.h"

struct evsel;
struct perf_sample;

/**
 * struct trace_stacks - Makes ftrace:kernel_stack records.  All zeros to begin with.
 * @class: The event.
 * @deferred: User stacks that come later than their samples.
 * @max: The most frames that a record gets.
 * @fit: The most that a page has room for.
 * @data: The common fields of a stack, then its frames as u64.
 * @nr: Frames in @data.  One more than @max shows that there were more.
 * @merged: Room for a stack's frames together with the deferred ones.
 * @record: Room for its record.
 */
struct trace_stacks {
	struct trace_class	class;
	struct trace_deferred	deferred;
	u32			max;
	u32			fit;
	u64			*data;
	u32			nr;
	u64			*merged;
	u8			*record;
};

int trace_stacks__write(struct trace_stacks *stacks, struct to_trace *t, struct perf_sample *sample,
			struct evsel *sampler, const struct trace_item *where, const u8 *payload);
int trace_stacks__process_deferred(struct trace_stacks *stacks, struct to_trace *t,
				   struct perf_sample *sample);
ssize_t trace_stacks__encode(struct trace_stacks *stacks, struct to_trace *t,
			     const struct trace_item *item, const void *data, const void **payload);
void trace_stacks__exit(struct trace_stacks *stacks);

#endif /* __PERF_TO_TRACE_STACK_H */
