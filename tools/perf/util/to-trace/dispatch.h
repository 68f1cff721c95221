/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_DISPATCH_H
#define __PERF_TO_TRACE_DISPATCH_H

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
	struct to_trace		t;
	struct trace_samples	samples;
	struct trace_stacks	stacks;
	struct trace_records	records;
	struct trace_sched	sched;
	struct trace_loss	loss;
};

int trace_dispatch__init(struct trace_dispatch *d, const struct perf_data_convert_opts *opts);
int trace_dispatch__finish(struct trace_dispatch *d);
void trace_dispatch__exit(struct trace_dispatch *d);

#endif /* __PERF_TO_TRACE_DISPATCH_H */
