/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DECOMP_H
#define __PERF_DECOMP_H

#include <stdbool.h>
#include <linux/types.h>

#include "compress.h"

struct event_chunk;
struct event_pool;
struct perf_header;
union perf_event;

/**
 * struct decomp - Turns the compressed records of one file back into events.
 *
 * Their payloads form one zstd stream.  A record may end anywhere in a block or
 * an event, and may unpack to any size, so events are taken out one at a time.
 *
 * @pool: Supplies @chunk.
 * @header: Of the recording.
 * @zstd: The state of the stream.
 * @input: What is left of the last record fed.
 * @pending: decomp__next() has yet to say that it needs another record.
 * @more: zstd ran out of room, so it may have output without further input.
 * @chunk: Is being unpacked into, and holds the event last returned.
 * @head: Where in @chunk the next event starts.
 * @file_pos: Of the last record fed.
 * @file_path: Likewise.
 */
struct decomp {
	struct event_pool		*pool;
	const struct perf_header	*header;
	struct zstd_data		zstd;
	struct zstd_input		input;
	bool				pending;
	bool				more;
	struct event_chunk		*chunk;
	size_t				head;
	u64				file_pos;
	const char			*file_path;
};

void decomp__init(struct decomp *decomp, struct event_pool *pool,
		  const struct perf_header *header);
void decomp__exit(struct decomp *decomp);

int decomp__feed(struct decomp *decomp, const union perf_event *record, u64 file_pos,
		 const char *file_path);
int decomp__next(struct decomp *decomp, union perf_event **event);
void decomp__warn_if_unfinished(const struct decomp *decomp);

bool perf_event__is_compressed(const union perf_event *event);

#endif /* __PERF_DECOMP_H */
