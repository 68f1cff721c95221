/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_CONTEXT_H
#define __PERF_TO_TRACE_CONTEXT_H

#include "util/trace-dat/metadata.h"
#include "util/trace-dat/target.h"
#include "util/trace-event.h"
#include "filter.h"
#include "output.h"
#include "symbols.h"
#include "tasks.h"

struct perf_data_convert_opts;
struct perf_sample;
struct perf_session;

/* What the summary reports */
enum to_trace_count {
	TO_TRACE__SAMPLES,
	TO_TRACE__AUX_SAMPLES,
	TO_TRACE__FILTERED,
	TO_TRACE__SIDE_BAND,
	TO_TRACE__NO_CPU,
	TO_TRACE__NO_TIME,
	TO_TRACE__NO_SWITCH,
	TO_TRACE__ALIASES,
	TO_TRACE__CUT_STACKS,
	TO_TRACE__CUT_FIELDS,
	TO_TRACE__NO_UNWINDER,
	TO_TRACE__NR_COUNTS,
};

/**
 * struct to_trace - What the translators of one conversion share.
 * @opts: From the command line.
 * @session: The recording.
 * @sink: Takes its tracing data.
 * @target: The trace.dat.
 * @layout: Set by to_trace__start().
 * @meta: Gathers all of the trace but its records.
 * @output: Takes the records.
 * @tasks: Their names and pids.
 * @symbols: Names for addresses.
 * @filter: Set by to_trace__prepare().
 * @prepared: to_trace__prepare() has run.
 * @started: to_trace__start() has run.
 * @nr_evsels: Events that to_trace__survey() has seen.
 * @has_switches: One of them asked for context switch records.
 * @prints_symbols: A recorded format prints addresses by name.
 * @last_id: Of the latest made-up event type.
 * @payload: Room for a made-up event.
 * @counts: By enum to_trace_count.
 *
 * A function that fails returns a negative errno.  -ECANCELED means that it
 * has printed the reason.
 */
struct to_trace {
	const struct perf_data_convert_opts *opts;
	struct perf_session	*session;
	struct trace_sink	sink;
	struct trace_target	target;
	struct trace_layout	layout;
	struct trace_metadata	meta;
	struct trace_output	output;
	struct trace_tasks	tasks;
	struct trace_symbols	symbols;
	struct trace_filter	filter;
	bool			prepared;
	bool			started;
	int			nr_evsels;
	bool			has_switches;
	bool			prints_symbols;
	int			last_id;
	u8			*payload;
	u64			counts[TO_TRACE__NR_COUNTS];
};

int to_trace__init(struct to_trace *t, const struct perf_data_convert_opts *opts);
void to_trace__exit(struct to_trace *t);

void to_trace__survey(struct to_trace *t);
int to_trace__prepare(struct to_trace *t);
int to_trace__start(struct to_trace *t);
int to_trace__describe(struct to_trace *t);

/* Does the trace need the kernel's symbol table? */
static inline bool to_trace__needs_kernel(const struct to_trace *t)
{
	return t->prints_symbols || t->symbols.kernel_frames;
}

static inline bool to_trace__wants_place(const struct to_trace *t, const struct trace_item *item)
{
	/* Items without a time are judged once it is known where they go. */
	return trace_filter__wants_cpu(&t->filter, item->cpu) &&
	       (!t->filter.nr_ranges || item->time == TRACE_NO_TIME ||
		trace_filter__wants_time(&t->filter, item->time));
}

static inline bool to_trace__wants_task(const struct to_trace *t, s32 pid, s32 tid)
{
	return !t->filter.by_task || trace_filter__wants_task(&t->tasks, pid, tid);
}

#endif /* __PERF_TO_TRACE_CONTEXT_H */
