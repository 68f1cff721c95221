// SPDX-License-Identifier: GPL-2.0
/* A tracepoint's payload is the record that ftrace would have made. */
#include <errno.h>
#include <inttypes.h>
#include <event-parse.h>
#include "util/debug.h"
#include "util/event.h"
#include "util/evsel.h"
#include "util/sample.h"
#include "util/session.h"
#include "class.h"
#include "context.h"
#include "tracepoint.h"

/* What perf record asks of a tracepoint by default, and what may come with it */
#define PLAIN_NEEDS	(PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_RAW)
#define PLAIN_ALLOWS	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_ID | \
			 PERF_SAMPLE_PERIOD)

/*
 * Fill in the few fields of @sample that a plain tracepoint needs.  The general
 * way takes a quarter of a conversion's time.  Returns false for anything else,
 * and for anything wrong, which is then left to evsel__parse_sample().
 */
bool trace_tracepoint__parse(struct evsel *evsel, union perf_event *event,
			     struct perf_sample *sample)
{
	u64 type = evsel->core.attr.sample_type;
	size_t raw_start = sizeof(event->header) + evsel->sample_size + sizeof(u32);
	const __u64 *array = event->sample.array;

	if (evsel->core.attr.type != PERF_TYPE_TRACEPOINT || evsel->needs_swap ||
	    (type & ~(u64)PLAIN_ALLOWS) != PLAIN_NEEDS || event->header.size < raw_start)
		return false;

	array += !!(type & PERF_SAMPLE_IDENTIFIER) + !!(type & PERF_SAMPLE_IP);
	sample->pid = ((const u32 *)array)[0];
	sample->tid = ((const u32 *)array)[1];
	sample->time = array[1];
	sample->cpu = *(const u32 *)&array[type & PERF_SAMPLE_ID ? 3 : 2];

	sample->evsel = evsel;
	sample->raw_data = (void *)event + raw_start;
	sample->raw_size = ((const u32 *)sample->raw_data)[-1];
	return sample->cpu < MAX_NR_CPUS && sample->raw_size <= event->header.size - raw_start;
}

/* Not evsel__tp_format(), which falls back on the formats of this machine */
static int find_format(struct to_trace *t, struct evsel *evsel)
{
	struct tep_handle *tep = t->session->tevent.pevent;

	if (tep && evsel->core.attr.config <= USHRT_MAX)
		evsel->tp_format = tep_find_event(tep, evsel->core.attr.config);
	if (evsel->tp_format)
		return 0;

	pr_err("The tracing data lacks the format of tracepoint %" PRIu64 ", which has samples.\n",
	       (u64)evsel->core.attr.config);
	return -ECANCELED;
}

/* Make sure that the payload can be copied as it is, and note its task. */
int trace_tracepoint__check(struct to_trace *t, const struct perf_sample *sample)
{
	struct evsel *evsel = sample->evsel;
	const u8 *payload = sample->raw_data;
	int err = evsel->tp_format ? 0 : find_format(t, evsel);
	s32 pid;

	if (err)
		return err;

	/* Readers go by the type in the payload, and would show it as another event. */
	if (sample->raw_size < TRACE_COMMON_SIZE ||
	    trace_layout__get(&t->layout, payload, sizeof(u16)) != evsel->core.attr.config) {
		pr_err("The sample at %#" PRIx64 " is damaged: its payload is not one of %s.\n",
		       sample->file_offset, evsel__name(evsel));
		return -ECANCELED;
	}
	if (sample->raw_size > trace_page__max_payload(&t->layout)) {
		pr_err("The sample at %#" PRIx64 " has a payload of %u bytes; the limit is %u.\n",
		       sample->file_offset, sample->raw_size, trace_page__max_payload(&t->layout));
		return -ECANCELED;
	}

	pid = trace_layout__get(&t->layout, payload + TRACE_COMMON_PID, sizeof(pid));
	if (pid == (s32)sample->tid && trace_tasks__tid_is_pid(&t->tasks))
		return 0;
	return trace_tasks__learn_pid(&t->tasks, sample->tid, pid);
}
