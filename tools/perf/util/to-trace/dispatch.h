/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_DISPATCH_H
#define __PERF_TO_TRACE_DISPATCH_H

#include "util/ordered-events.h"
#include "util/sample.h"
#include "util/tool.h"
#include "context.h"
#include "loss.h"
#include "record.h"
#include "sample.h"
#include "sched.h"
#include "stack.h"

/**
 * struct trace_dispatch - The perf_tool that hands each record to its translators.
 * @tool: For the session.
 * @err: Why a translator has stopped the session.
 * @deliver: The session's own way to deliver a sorted record.
 * @plain: A plain tracepoint's sample.  Its other fields stay 0.
 * @t: What the translators share.
 * @samples: Translator.
 * @stacks: Translator.
 * @records: Translator.
 * @sched: Translator.
 * @loss: Translator.
 */
struct trace_dispatch {
	struct perf_tool	tool;
	int			err;
	ordered_events__deliver_t deliver;
	struct perf_sample	plain;
	struct to_trace		t;
	struct trace_samples	samples;
	struct trace_stacks	stacks;
	struct trace_records	records;
	struct trace_sched	sched;
	struct trace_loss	loss;
};

int trace_dispatch__init(struct trace_dispatch *d, const struct perf_data_convert_opts *opts);
void trace_dispatch__attach(struct trace_dispatch *d, struct perf_session *session);
int trace_dispatch__finish(struct trace_dispatch *d);
void trace_dispatch__exit(struct trace_dispatch *d);

#endif /* __PERF_TO_TRACE_DISPATCH_H */
