/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TRACE_DAT_METADATA_H
#define __PERF_TRACE_DAT_METADATA_H

#include "blob.h"

struct trace_buffer;

/* The numbers of options.  A section has that of the option that points to it. */
enum trace_dat_id {
	TRACE_DAT__OPTIONS	= 0,
	TRACE_DAT__DATE		= 1,
	TRACE_DAT__CPUSTAT	= 2,
	TRACE_DAT__BUFFER	= 3,
	TRACE_DAT__TRACECLOCK	= 4,
	TRACE_DAT__UNAME	= 5,
	TRACE_DAT__OFFSET	= 7,
	TRACE_DAT__CPUCOUNT	= 8,
	TRACE_DAT__VERSION	= 9,
	TRACE_DAT__STRINGS	= 15,
	TRACE_DAT__HEADER_INFO	= 16,
	TRACE_DAT__FTRACE_EVENTS = 17,
	TRACE_DAT__EVENT_FORMATS = 18,
	TRACE_DAT__KALLSYMS	= 19,
	TRACE_DAT__PRINTK	= 20,
	TRACE_DAT__CMDLINES	= 21,
};

/* An event's "format" file in tracefs, and the directory it is found in */
struct trace_format {
	char			*system;
	struct trace_blob	text;
};

/**
 * struct trace_metadata - All of a trace but its records.
 * @formats: Of the events, in any order.
 * @nr_formats: Their number.
 * @kallsyms: Text like /proc/kallsyms.
 * @printk: Text like tracefs's printk_formats.
 * @cmdlines: Text like tracefs's saved_cmdlines.
 * @uname: "Linux host release machine", or nothing.
 * @creator: Version of the program that writes the trace, or NULL.
 * @clock: ftrace's name for the clock.
 * @time_offset: Nanoseconds that readers are to add to every time.
 * @nr_cpus: Of the traced machine.  It is raised to cover the buffer's.
 */
struct trace_metadata {
	struct trace_format	*formats;
	size_t			nr_formats;
	struct trace_blob	kallsyms;
	struct trace_blob	printk;
	struct trace_blob	cmdlines;
	struct trace_blob	uname;
	const char		*creator;
	const char		*clock;
	s64			time_offset;
	u32			nr_cpus;
};

int trace_metadata__add_format(struct trace_metadata *meta, const char *system,
			       const char *text, size_t size);
void trace_metadata__exit(struct trace_metadata *meta);

/* Encoders for file.c.  Their output is the same in versions 6 and 7. */
void trace_metadata__section(struct trace_metadata *meta, const struct trace_layout *layout,
			     enum trace_dat_id id, struct trace_blob *out);
void trace_metadata__options(const struct trace_metadata *meta, const struct trace_buffer *buffer,
			     struct trace_blob *out);
bool trace_metadata__clock(const struct trace_metadata *meta, struct trace_blob *out);
void trace_option__add(struct trace_blob *out, const struct trace_layout *layout,
		       enum trace_dat_id id, struct trace_blob *value);

#endif /* __PERF_TRACE_DAT_METADATA_H */
