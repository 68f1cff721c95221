// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include "buffer.h"

/* @layout need not be filled in before the first record. */
void trace_buffer__init(struct trace_buffer *buffer, const struct trace_layout *layout,
			const struct trace_target *target, int level)
{
	*buffer = (struct trace_buffer) { .max_delta = ~0ULL };
	trace_spool__init(&buffer->spool, layout, target, level);
}

static struct trace_cpu *trace_buffer__new_cpu(struct trace_buffer *buffer, u32 nr)
{
	if (nr >= buffer->nr_cpus) {
		struct trace_cpu **cpus = realloc(buffer->cpus, (nr + 1) * sizeof(*cpus));

		if (!cpus)
			return NULL;
		buffer->cpus = cpus;
		while (buffer->nr_cpus <= nr)
			cpus[buffer->nr_cpus++] = NULL;
	}
	buffer->cpus[nr] = zalloc(sizeof(struct trace_cpu));
	return buffer->cpus[nr];
}

static void trace_lane__end_page(struct trace_lane *lane)
{
	if (lane->page.buf)
		trace_page__finish(&lane->page);
	lane->page.buf = NULL;
}

static int trace_lane__add_page(struct trace_lane *lane, struct trace_spool *spool, u64 time,
				const void *payload, u32 size)
{
	void *buf;
	int err;

	if (size > trace_page__max_payload(spool->layout))
		return -EMSGSIZE;

	trace_lane__end_page(lane);
	err = trace_spool__next_page(spool, &lane->stream, &buf);
	if (err)
		return err;

	trace_page__start(&lane->page, spool->layout, buf, time, lane->lost);
	lane->lost = 0;
	return trace_page__add(&lane->page, time, payload, size) ? 0 : -EMSGSIZE;
}

/* Add a record to CPU @nr.  It keeps its time even if that is a step back. */
int trace_buffer__add(struct trace_buffer *buffer, u16 nr, enum trace_lane_id lane_id,
		      u64 time, const void *payload, u32 size)
{
	struct trace_cpu *cpu = trace_buffer__cpu(buffer, nr) ?: trace_buffer__new_cpu(buffer, nr);
	struct trace_lane *lane;

	if (!cpu)
		return -ENOMEM;

	/* Loss can only be marked at the start of a page. */
	lane = &cpu->lanes[lane_id];
	if (!lane->page.buf || lane->lost || time - lane->page.time > buffer->max_delta ||
	    !trace_page__add(&lane->page, time, payload, size)) {
		int err = trace_lane__add_page(lane, &buffer->spool, time, payload, size);

		if (err)
			return err;
	}

	if (!cpu->events++ || time < cpu->first)
		cpu->first = time;
	if (time > cpu->last)
		cpu->last = time;
	return 0;
}

/* Readers show the mark with the next record of the lane, so one has to follow. */
int trace_buffer__lose(struct trace_buffer *buffer, u16 nr, enum trace_lane_id lane_id, u64 count)
{
	struct trace_cpu *cpu = trace_buffer__cpu(buffer, nr) ?: trace_buffer__new_cpu(buffer, nr);

	if (!cpu)
		return -ENOMEM;

	cpu->lanes[lane_id].lost = add_saturating(cpu->lanes[lane_id].lost, count);
	cpu->lost = add_saturating(cpu->lost, count);
	return 0;
}

/* Move every page into the spool. */
int trace_buffer__finish(struct trace_buffer *buffer)
{
	for (u32 nr = 0; nr < buffer->nr_cpus; nr++) {
		for (int i = 0; buffer->cpus[nr] && i < TRACE_LANE__MAX; i++) {
			struct trace_lane *lane = &buffer->cpus[nr]->lanes[i];
			int err;

			trace_lane__end_page(lane);
			err = trace_spool__flush(&buffer->spool, &lane->stream);
			if (err)
				return err;
			trace_stream__exit(&lane->stream);
		}
	}
	return 0;
}

u64 trace_buffer__size(const struct trace_buffer *buffer)
{
	u64 size = 0;

	for (u32 nr = 0; nr < buffer->nr_cpus; nr++)
		size += trace_cpu__size(buffer->cpus[nr]);
	return size;
}

void trace_buffer__exit(struct trace_buffer *buffer)
{
	for (u32 nr = 0; nr < buffer->nr_cpus; nr++) {
		for (int i = 0; buffer->cpus[nr] && i < TRACE_LANE__MAX; i++)
			trace_stream__exit(&buffer->cpus[nr]->lanes[i].stream);
		free(buffer->cpus[nr]);
	}
	zfree(&buffer->cpus);
	buffer->nr_cpus = 0;
	trace_spool__exit(&buffer->spool);
}
