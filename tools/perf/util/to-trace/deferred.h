/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_DEFERRED_H
#define __PERF_TO_TRACE_DEFERRED_H

#include <stddef.h>
#include <sys/types.h>
#include <linux/types.h>

struct to_trace;

/**
 * struct trace_deferred - User stacks that came after their samples.
 * @fd: A scratch file, once @end is not 0.
 * @end: Its size.
 */
struct trace_deferred {
	int	fd;
	u64	end;
};

int trace_deferred__slot(struct trace_deferred *store, struct to_trace *t, s32 tid, u64 cookie,
			 u64 *slot);
int trace_deferred__put(struct trace_deferred *store, u64 slot, const u64 *frames, size_t nr);
ssize_t trace_deferred__get(const struct trace_deferred *store, u64 slot, u64 *frames, size_t max);
void trace_deferred__exit(struct trace_deferred *store);

#endif /* __PERF_TO_TRACE_DEFERRED_H */
