// SPDX-License-Identifier: GPL-2.0
/*
 * In a trace.dat each CPU's pages are contiguous, but events come in order of
 * time.  The spool takes the pages of all CPUs as they fill up.
 */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include "spool.h"
#include "target.h"

/*
 * trace-cmd 3.4 unpacks a whole chunk for each page that it reads, while 3.1
 * searches a list of all chunks.  This size suits both.
 */
#define CHUNK_SIZE	(64U << 10)

static u64 extent_size(u32 nr)
{
	return (u64)CHUNK_SIZE << nr;
}

/* The offset in its stream at which extent @nr begins */
static u64 extent_start(u32 nr)
{
	return extent_size(nr) - CHUNK_SIZE;
}

void trace_spool__init(struct trace_spool *spool, const struct trace_layout *layout,
		       const struct trace_target *target, int level)
{
	*spool = (struct trace_spool) {
		.layout		= layout,
		.target		= target,
		.packer.level	= level,
		.fd		= -1,
	};
}

static int trace_spool__append(struct trace_spool *spool, struct trace_stream *stream,
			       const u8 *data, size_t size)
{
	if (spool->fd < 0)
		spool->fd = trace_target__scratch(spool->target);
	if (spool->fd < 0)
		return spool->fd;

	while (size) {
		size_t part;
		u64 done;
		u32 last;
		int err;

		if (stream->size == extent_start(stream->nr_extents)) {
			if (stream->nr_extents == TRACE_STREAM_EXTENTS)
				return -EFBIG;
			stream->extents[stream->nr_extents] = spool->end;
			spool->end += extent_size(stream->nr_extents++);
		}
		last = stream->nr_extents - 1;
		done = stream->size - extent_start(last);
		part = min_t(u64, size, extent_size(last) - done);

		err = pwrite_all(spool->fd, data, part, stream->extents[last] + done);
		if (err)
			return err;
		stream->size += part;
		data += part;
		size -= part;
	}
	return 0;
}

/* Store the pages handed out so far.  They must be complete. */
int trace_spool__flush(struct trace_spool *spool, struct trace_stream *stream)
{
	const u8 *data = stream->chunk;
	ssize_t size = stream->fill;

	if (!size)
		return 0;

	if (spool->packer.level) {
		size = trace_packer__pack(&spool->packer, spool->layout, data, size);
		if (size < 0)
			return size;
		data = spool->packer.buf;
	}
	stream->fill = 0;
	stream->nr_chunks++;
	return trace_spool__append(spool, stream, data, size);
}

/* Hand out the memory for a page.  The one before it must be complete. */
int trace_spool__next_page(struct trace_spool *spool, struct trace_stream *stream, void **page)
{
	u32 chunk_size = max(CHUNK_SIZE, spool->layout->page_size);
	int err;

	if (!stream->chunk)
		stream->chunk = malloc(chunk_size);
	if (!stream->chunk)
		return -ENOMEM;

	err = stream->fill == chunk_size ? trace_spool__flush(spool, stream) : 0;
	if (err)
		return err;

	*page = stream->chunk + stream->fill;
	stream->fill += spool->layout->page_size;
	return 0;
}

void trace_spool__copy(const struct trace_spool *spool, const struct trace_stream *stream,
		       struct trace_target *target)
{
	for (u32 i = 0; i < stream->nr_extents; i++)
		trace_target__copy(target, spool->fd, stream->extents[i],
				   min(extent_size(i), stream->size - extent_start(i)));
}

void trace_spool__exit(struct trace_spool *spool)
{
	if (spool->fd >= 0)
		close(spool->fd);
	spool->fd = -1;
	trace_packer__exit(&spool->packer);
}

void trace_stream__exit(struct trace_stream *stream)
{
	zfree(&stream->chunk);
}
