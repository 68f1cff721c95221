/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TRACE_DAT_SPOOL_H
#define __PERF_TRACE_DAT_SPOOL_H

#include "layout.h"
#include "packer.h"

struct trace_target;

#define TRACE_STREAM_EXTENTS	32

/**
 * struct trace_stream - A sequence of pages in a spool.  All zeros is an empty one.
 * @chunk: The pages that are not yet in the spool's file.
 * @fill: Bytes of @chunk that have been handed out.
 * @nr_chunks: Chunks in the file.
 * @size: Their size, as stored.
 * @nr_extents: Entries of @extents in use.
 * @extents: Where they are.  Each extent is twice as long as the last, so a
 *           few numbers are all it takes to find a stream of any length.
 */
struct trace_stream {
	u8	*chunk;
	u32	fill;
	u32	nr_chunks;
	u64	size;
	u32	nr_extents;
	u64	extents[TRACE_STREAM_EXTENTS];
};

/**
 * struct trace_spool - Holds pages until the size of each CPU's data is known.
 * @layout: Of the pages.
 * @target: Gives the scratch file.
 * @packer: Compresses each chunk, if it has a level.
 * @fd: A scratch file, shared by all streams; negative until one is needed.
 * @end: Where the next extent goes.
 */
struct trace_spool {
	const struct trace_layout *layout;
	const struct trace_target *target;
	struct trace_packer	packer;
	int			fd;
	u64			end;
};

void trace_spool__init(struct trace_spool *spool, const struct trace_layout *layout,
		       const struct trace_target *target, int level);
int trace_spool__next_page(struct trace_spool *spool, struct trace_stream *stream, void **page);
int trace_spool__flush(struct trace_spool *spool, struct trace_stream *stream);
void trace_spool__copy(const struct trace_spool *spool, const struct trace_stream *stream,
		       struct trace_target *target);
void trace_spool__exit(struct trace_spool *spool);

void trace_stream__exit(struct trace_stream *stream);

#endif /* __PERF_TRACE_DAT_SPOOL_H */
