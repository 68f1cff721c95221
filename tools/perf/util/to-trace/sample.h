/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_SAMPLE_H
#define __PERF_TO_TRACE_SAMPLE_H

#include <stdbool.h>
#include <stddef.h>

struct evsel;
struct perf_sample;
struct strlist;
struct to_trace;
struct trace_item;

/**
 * struct trace_samples - The events that stand for samples.  All zeros to begin with.
 * @types: One for each evsel, by its index.
 * @nr: Their number.
 * @names: Those that are taken.
 */
struct trace_samples {
	struct sample_type	*types;
	int			nr;
	struct strlist		*names;
};

int trace_samples__write(struct trace_samples *samples, struct to_trace *t,
			 const struct perf_sample *sample, const struct evsel *sampler,
			 const struct trace_item *where);
void trace_samples__exit(struct trace_samples *samples);

void trace_sample__name(const char *perf_name, bool tracepoint, char *name, size_t size);

#endif /* __PERF_TO_TRACE_SAMPLE_H */
