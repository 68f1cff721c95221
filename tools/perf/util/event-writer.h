/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EVENT_WRITER_H
#define __PERF_EVENT_WRITER_H

#include <stddef.h>
#include <linux/types.h>

#include "compress.h"

struct perf_data;
union perf_event;

/* The contents of HEADER_COMPRESSED */
struct compression_feature {
	u32	version;
	u32	type;
	u32	level;
	u32	ratio;
	u32	mmap_len;
};

/**
 * struct event_writer - Writes the records of a file or a pipe, compressed or not.
 *
 * Set @data and @name, and the rest to zeroes.
 *
 * @data: The output.
 * @name: What to call it in a message.
 * @err: The first failure, which every later call returns too.
 * @written: Bytes that have gone to @data.
 * @level: Of compression, 0 for none.
 * @zstd: The compressor.
 * @events: Whole events that wait to be compressed or written.
 * @used: Their size.
 * @records: Room for the result.
 * @before: Bytes that have gone into the compressor.
 * @after: Bytes of records that they became.
 */
struct event_writer {
	struct perf_data	*data;
	const char		*name;
	int			err;
	u64			written;
	int			level;
	struct zstd_data	zstd;
	char			*events;
	size_t			used;
	void			*records;
	u64			before;
	u64			after;
};

int event_writer__set_level(struct event_writer *writer, int level);
struct compression_feature event_writer__feature(const struct event_writer *writer);
int event_writer__write_event(struct event_writer *writer, union perf_event *event);
int event_writer__write_plain(struct event_writer *writer, void *buf, size_t size);
int event_writer__flush(struct event_writer *writer);
void event_writer__exit(struct event_writer *writer);

#endif /* __PERF_EVENT_WRITER_H */
