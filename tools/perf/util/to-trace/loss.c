// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel writes a LOST record when its buffer has room again.  At the end,
 * perf record writes a LOST_SAMPLES record with each counter's total.  What
 * these count beyond the LOST records was lost when there was no room to say so.
 */
#include <linux/kernel.h>
#include <linux/time64.h>
#include "util/event.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/sample.h"
#include "util/session.h"
#include "class.h"
#include "context.h"
#include "loss.h"

static const struct trace_field tail_fields[] = {
	{ "lost", TRACE_FIELD__U64 },
};

/* A filter on tasks keeps the mark: the lost events may have been anyone's. */
static int trace_loss__mark(struct trace_loss *loss, struct to_trace *t, u16 cpu, u64 time,
			    u64 count)
{
	struct trace_item item = {
		.kind = TRACE_ITEM__LOSS, .cpu = cpu, .time = time, .arg = count,
	};

	if (!count || !to_trace__wants_place(t, &item))
		return 0;

	if (time != TRACE_NO_TIME)
		loss->cpus[cpu].time = time;
	return trace_output__put(&t->output, &item, NULL);
}

static void trace_loss__add_total(struct trace_loss *loss, struct to_trace *t,
				  const struct perf_sample *sample, u64 count)
{
	const struct perf_sample_id *sid = NULL;
	u64 *total = &loss->total;

	/* Without CPUs in the samples, these and their marks are all on CPU 0. */
	if (loss->ids_have_cpus && sample->cpu != (u32)-1)
		sid = evlist__id2sid(t->session->evlist, sample->id);
	if (sid && sid->cpu.cpu >= 0 && sid->cpu.cpu < MAX_NR_CPUS)
		total = &loss->cpus[sid->cpu.cpu].total;
	*total = add_saturating(*total, count);
}

/* For LOST and LOST_SAMPLES */
int trace_loss__process(struct trace_loss *loss, struct to_trace *t, const union perf_event *event,
			const struct perf_sample *sample, const struct trace_item *where)
{
	const struct perf_event_attr *attr = sample->evsel ? &sample->evsel->core.attr : NULL;
	u64 time = where->time;

	if (event->header.type == PERF_RECORD_LOST) {
		/* Without sample_id_all, only its place among the samples gives it a time. */
		if (time == TRACE_NO_TIME && attr && attr->sample_type & PERF_SAMPLE_TIME)
			time = t->output.last;

		loss->cpus[where->cpu].marked = add_saturating(loss->cpus[where->cpu].marked,
							       event->lost.lost);
		return trace_loss__mark(loss, t, where->cpu, time, event->lost.lost);
	}

	if (event->header.misc & PERF_RECORD_MISC_LOST_SAMPLES_BPF)
		return 0;

	/* The kernel has its own use for the record: samples that the hardware dropped. */
	if (time != TRACE_NO_TIME && attr && attr->type != PERF_TYPE_TRACEPOINT &&
	    attr->type != PERF_TYPE_SOFTWARE)
		return trace_loss__mark(loss, t, where->cpu, time, event->lost_samples.lost);

	trace_loss__add_total(loss, t, sample, event->lost_samples.lost);
	return 0;
}

static u16 cpu_of_last_event(const struct to_trace *t)
{
	const struct trace_buffer *buffer = &t->output.buffer;
	u64 last = 0;
	u16 found = 0;

	if (t->filter.by_cpu)
		found = find_first_bit(t->filter.cpus, MAX_NR_CPUS) % MAX_NR_CPUS;

	for (u32 nr = 0; nr < buffer->nr_cpus; nr++) {
		const struct trace_cpu *cpu = buffer->cpus[nr];

		if (cpu && cpu->events && cpu->last >= last) {
			last = cpu->last;
			found = nr;
		}
	}
	return found;
}

static int trace_loss__mark_excess(struct trace_loss *loss, struct to_trace *t, u64 end)
{
	u64 unmatched = 0;

	for (u32 nr = 0; nr < MAX_NR_CPUS; nr++) {
		u64 marked = loss->cpus[nr].marked, total = loss->cpus[nr].total;
		int err = trace_loss__mark(loss, t, nr, end, total - min(total, marked));

		if (err)
			return err;
		unmatched = add_saturating(unmatched, marked - min(total, marked));
	}
	return trace_loss__mark(loss, t, cpu_of_last_event(t), end,
				loss->total - min(loss->total, unmatched));
}

/* Once the output is drained: mark the excess, and give each last mark an event to be on. */
int trace_loss__finish(struct trace_loss *loss, struct to_trace *t)
{
	struct trace_buffer *buffer = &t->output.buffer;
	u64 end = t->output.last ?: NSEC_PER_USEC;
	struct trace_class tail = {};
	int err = trace_loss__mark_excess(loss, t, end);

	for (u32 nr = 0; nr < buffer->nr_cpus && !err; nr++) {
		struct trace_cpu *cpu = buffer->cpus[nr];
		struct trace_item where = { .cpu = nr };
		struct trace_lane *lane;
		struct trace_value lost;

		if (!cpu)
			continue;

		lane = &cpu->lanes[TRACE_LANE__MAIN];
		lane->lost = add_saturating(lane->lost, cpu->lanes[TRACE_LANE__PROLOGUE].lost);
		if (!lane->lost)
			continue;

		lost = trace_value__number(lane->lost);
		where.time = max(loss->cpus[nr].time ?: end, cpu->last);
		if (!tail.id)
			err = trace_class__define(&tail, t, "perf", "perf_lost_tail", tail_fields,
						  ARRAY_SIZE(tail_fields), NULL);
		err = err ?: trace_class__emit(&tail, t, &where, 0, &lost);
	}
	return err;
}
