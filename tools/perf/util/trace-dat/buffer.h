/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TRACE_DAT_BUFFER_H
#define __PERF_TRACE_DAT_BUFFER_H

#include "page.h"
#include "spool.h"

/* A CPU's lanes can be filled in any order.  They are written in this one. */
enum trace_lane_id {
	TRACE_LANE__PROLOGUE,
	TRACE_LANE__MAIN,
	TRACE_LANE__MAX,
};

/**
 * struct trace_lane - Records that follow one another.
 * @page: The last page, if it has a buffer.
 * @lost: Loss that waits for a record to be marked on.
 * @stream: All the pages.
 */
struct trace_lane {
	struct trace_page	page;
	u64			lost;
	struct trace_stream	stream;
};

/**
 * struct trace_cpu - What a CPU contributes to a trace.
 * @events: Records written.
 * @lost: Events lost.
 * @first: The least time of a record.
 * @last: The greatest.
 * @lanes: The records.
 */
struct trace_cpu {
	u64			events;
	u64			lost;
	u64			first;
	u64			last;
	struct trace_lane	lanes[TRACE_LANE__MAX];
};

/**
 * struct trace_buffer - The records of all CPUs.
 * @spool: Where their pages go.
 * @max_delta: A longer step in time starts a new page.
 * @cpus: By number.  NULL for a CPU with neither records nor loss.
 * @nr_cpus: One more than the highest number.
 */
struct trace_buffer {
	struct trace_spool	spool;
	u64			max_delta;
	struct trace_cpu	**cpus;
	u32			nr_cpus;
};

void trace_buffer__init(struct trace_buffer *buffer, const struct trace_layout *layout,
			const struct trace_target *target, int level);
int trace_buffer__add(struct trace_buffer *buffer, u16 nr, enum trace_lane_id lane_id,
		      u64 time, const void *payload, u32 size);
int trace_buffer__lose(struct trace_buffer *buffer, u16 nr, enum trace_lane_id lane_id, u64 count);
int trace_buffer__finish(struct trace_buffer *buffer);
u64 trace_buffer__size(const struct trace_buffer *buffer);
void trace_buffer__exit(struct trace_buffer *buffer);

static inline struct trace_cpu *trace_buffer__cpu(const struct trace_buffer *buffer, u32 nr)
{
	return nr < buffer->nr_cpus ? buffer->cpus[nr] : NULL;
}

/* In bytes, as stored.  @cpu may be NULL. */
static inline u64 trace_cpu__size(const struct trace_cpu *cpu)
{
	u64 size = 0;

	for (int i = 0; cpu && i < TRACE_LANE__MAX; i++)
		size += cpu->lanes[i].stream.size;
	return size;
}

/* Counts of lost events come from the input, and must not wrap to none. */
static inline u64 add_saturating(u64 a, u64 b)
{
	return a + b < a ? ~0ULL : a + b;
}

#endif /* __PERF_TRACE_DAT_BUFFER_H */
