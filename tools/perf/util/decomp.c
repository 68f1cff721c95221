// SPDX-License-Identifier: GPL-2.0
#include "decomp.h"

#include <byteswap.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include <perf/event.h>

#include "debug.h"
#include "env.h"
#include "event-pool.h"
#include "header.h"
#include "session.h"

bool perf_event__is_compressed(const union perf_event *event)
{
	return event->header.type == PERF_RECORD_COMPRESSED ||
	       event->header.type == PERF_RECORD_COMPRESSED2;
}

void decomp__init(struct decomp *decomp, struct event_pool *pool,
		  const struct perf_header *header)
{
	*decomp = (struct decomp){ .pool = pool, .header = header };
}

void decomp__exit(struct decomp *decomp)
{
	event_chunk__put(decomp->chunk);
	zstd_fini(&decomp->zstd);
	decomp__init(decomp, decomp->pool, decomp->header);
}

static int decomp__error(const struct decomp *decomp, const char *why)
{
	pr_err("%s: cannot decompress the record at offset %#" PRIx64 ": %s\n",
	       decomp->file_path, decomp->file_pos, why);
	return -EINVAL;
}

/*
 * Take the next compressed @record, already in host byte order.  It must stay
 * where it is until decomp__next() returns 0.
 */
int decomp__feed(struct decomp *decomp, const union perf_event *record, u64 file_pos,
		 const char *file_path)
{
	const struct perf_env *env = &decomp->header->env;
	size_t size = record->header.size;
	size_t start = sizeof(record->pack);

	decomp->file_pos = file_pos;
	decomp->file_path = file_path;

	if (!env->comp_mmap_len)
		return decomp__error(decomp, "HEADER_COMPRESSED is not set");
	if (env->comp_type != PERF_COMP_ZSTD) {
		pr_err("%s: unknown compression type %u, a newer perf may be needed\n",
		       file_path, env->comp_type);
		return -EOPNOTSUPP;
	}

	if (record->header.type == PERF_RECORD_COMPRESSED2) {
		u64 data_size;

		start = sizeof(record->pack2);
		if (size < start)
			return decomp__error(decomp, "it is too short to have a data size");
		data_size = record->pack2.data_size;
		/* No more than padding may follow the data. */
		if (data_size > size - start || size - start - data_size >= sizeof(u64))
			return decomp__error(decomp, "its data size does not match its size");
		size = start + data_size;
	}

	decomp->input.data = (const char *)record + start;
	decomp->input.size = size - start;
	decomp->pending = true;
	return 0;
}

static size_t decomp__unread(const struct decomp *decomp)
{
	return decomp->chunk ? decomp->chunk->used - decomp->head : 0;
}

static int decomp__unpack(struct decomp *decomp)
{
	struct event_chunk *chunk = decomp->chunk;
	const char *why;
	ssize_t size;

	if (!chunk || chunk->used == EVENT_CHUNK_SIZE) {
		chunk = event_pool__get_chunk(decomp->pool);
		if (!chunk)
			return -ENOMEM;

		/* The start of an event moves along, to be joined by the rest. */
		chunk->used = decomp__unread(decomp);
		if (chunk->used)
			memcpy(chunk->data, decomp->chunk->data + decomp->head, chunk->used);
		event_chunk__put(decomp->chunk);
		decomp->chunk = chunk;
		decomp->head = 0;
	}

	size = zstd_decompress_stream(&decomp->zstd, &decomp->input, chunk->data + chunk->used,
				      EVENT_CHUNK_SIZE - chunk->used, &why);
	if (size < 0)
		return decomp__error(decomp, why);

	chunk->used += size;
	decomp->more = chunk->used == EVENT_CHUNK_SIZE;
	return 0;
}

/* As decomp__next(), from what has been unpacked so far. */
static int decomp__take(struct decomp *decomp, union perf_event **eventp)
{
	union perf_event *event;
	size_t size;

	if (decomp__unread(decomp) < sizeof(event->header))
		return 0;

	event = (void *)decomp->chunk->data + decomp->head;
	size = decomp->header->needs_swap ? bswap_16(event->header.size) : event->header.size;
	if (size < sizeof(event->header) || size % sizeof(u64))
		return decomp__error(decomp, "it holds an event of an impossible size");
	if (size > decomp__unread(decomp))
		return 0;

	if (decomp->header->needs_swap)
		perf_event_header__bswap(&event->header);

	/* The last two are followed by data that is read straight from the file. */
	if (perf_event__is_compressed(event) || event->header.type == PERF_RECORD_AUXTRACE ||
	    event->header.type == PERF_RECORD_HEADER_TRACING_DATA)
		return decomp__error(decomp, "it holds a record that cannot be compressed");

	decomp->head += size;
	*eventp = event;
	return 1;
}

/*
 * Returns 1 and an @event with its header in host byte order, 0 when another
 * record is needed, or a negative error.  The event lasts until the next call,
 * or for as long as the caller holds a reference on @decomp->chunk.
 */
int decomp__next(struct decomp *decomp, union perf_event **event)
{
	for (;;) {
		int ret = decomp__take(decomp, event);

		if (ret)
			return ret;

		if (!decomp->input.size && !decomp->more) {
			decomp->pending = false;
			return 0;
		}

		ret = decomp__unpack(decomp);
		if (ret)
			return ret;
	}
}

/* At the end of the file.  Not an error, as perf record used to leave files so. */
void decomp__warn_if_unfinished(const struct decomp *decomp)
{
	if (decomp__unread(decomp) || decomp->input.inside_block)
		pr_warning("WARNING: %s: the tail of the compressed data is missing, so the last events are lost.\n"
			   "Older versions of 'perf record -z' did not always write it.\n",
			   decomp->file_path);
}
