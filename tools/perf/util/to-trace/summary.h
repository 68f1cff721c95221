/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_SUMMARY_H
#define __PERF_TO_TRACE_SUMMARY_H

struct to_trace;

void to_trace__print_summary(const struct to_trace *t, const char *input);

#endif /* __PERF_TO_TRACE_SUMMARY_H */
