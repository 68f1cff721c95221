/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_RECORD_H
#define __PERF_TO_TRACE_RECORD_H

#include <linux/perf_event.h>
#include "class.h"

struct perf_sample;
union perf_event;

/* The events of --all, by the type of their record.  All zeros to begin with. */
struct trace_records {
	struct trace_class classes[PERF_RECORD_MAX];
};

int trace_records__write(struct trace_records *records, struct to_trace *t,
			 const union perf_event *event, const struct perf_sample *sample,
			 const struct trace_item *where);

#endif /* __PERF_TO_TRACE_RECORD_H */
