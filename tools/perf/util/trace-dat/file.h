/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TRACE_DAT_FILE_H
#define __PERF_TRACE_DAT_FILE_H

struct trace_buffer;
struct trace_metadata;
struct trace_target;

int trace_file__write(struct trace_target *target, int version, struct trace_metadata *meta,
		      struct trace_buffer *buffer);

#endif /* __PERF_TRACE_DAT_FILE_H */
