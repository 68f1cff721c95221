/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_TRACEPOINT_H
#define __PERF_TO_TRACE_TRACEPOINT_H

struct perf_sample;
struct to_trace;

int trace_tracepoint__check(struct to_trace *t, const struct perf_sample *sample);

#endif /* __PERF_TO_TRACE_TRACEPOINT_H */
