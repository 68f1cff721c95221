/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_TRACEPOINT_H
#define __PERF_TO_TRACE_TRACEPOINT_H

#include <stdbool.h>

struct evsel;
struct perf_sample;
struct to_trace;
union perf_event;

bool trace_tracepoint__parse(struct evsel *evsel, union perf_event *event,
			     struct perf_sample *sample);
int trace_tracepoint__check(struct to_trace *t, const struct perf_sample *sample);

#endif /* __PERF_TO_TRACE_TRACEPOINT_H */
