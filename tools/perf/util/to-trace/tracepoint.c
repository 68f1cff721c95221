// SPDX-License-Identifier: GPL-2.0
/* A tracepoint's payload is the record that ftrace would have made. */
#include <errno.h>
#include <inttypes.h>
#include <event-parse.h>
#include "util/debug.h"
#include "util/evsel.h"
#include "util/sample.h"
#include "util/session.h"
#include "class.h"
#include "context.h"
#include "tracepoint.h"

/* Not evsel__tp_format(), which falls back on the formats of this machine */
static int find_format(struct to_trace *t, struct evsel *evsel)
{
	struct tep_handle *tep = t->session->tevent.pevent;

	if (tep && evsel->core.attr.config <= USHRT_MAX)
		evsel->tp_format = tep_find_event(tep, evsel->core.attr.config);
	if (evsel->tp_format)
		return 0;

	pr_err("The recording has samples of tracepoint %" PRIu64 ", but no format for it in its tracing data.\n",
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
		pr_err("The sample at offset %#" PRIx64 " is damaged: its payload is not one of %s.\n",
		       sample->file_offset, evsel__name(evsel));
		return -ECANCELED;
	}
	if (sample->raw_size > trace_page__max_payload(&t->layout)) {
		pr_err("The sample at offset %#" PRIx64 " has a payload of %u bytes; the limit is %u.\n",
		       sample->file_offset, sample->raw_size, trace_page__max_payload(&t->layout));
		return -ECANCELED;
	}

	pid = trace_layout__get(&t->layout, payload + TRACE_COMMON_PID, sizeof(pid));
	if (pid == (s32)sample->tid && trace_tasks__tid_is_pid(&t->tasks))
		return 0;
	return trace_tasks__learn_pid(&t->tasks, sample->tid, pid);
}
