/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EVENT_POOL_H
#define __PERF_EVENT_POOL_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Several times the largest record, and a multiple of every page size */
#define EVENT_CHUNK_SIZE	((size_t)256 * 1024)

/**
 * struct event_chunk - Memory for records that cannot be used where they are in
 * the input, because they had to be unpacked or byte-swapped.
 * @pool: Gets the chunk back when the last reference is dropped.
 * @next: In the pool's list of unused chunks.
 * @refs: One for whoever fills the chunk, and one for each queued event in it.
 * @spilled: @data is part of the pool's temporary file.
 * @used: How much of @data is filled.
 * @data: EVENT_CHUNK_SIZE bytes.
 */
struct event_chunk {
	struct event_pool	*pool;
	struct event_chunk	*next;
	unsigned int		refs;
	bool			spilled;
	size_t			used;
	char			*data;
};

/**
 * struct event_pool - Recycles chunks.  For one thread; all zeroes is empty.
 * @unused: Chunks to hand out again, indexed by their @spilled.
 * @nr_in_memory: How many chunks exist that are not spilled.
 * @has_file: @fd is open.
 * @fd: An unlinked temporary file.
 * @file_size: How much of it chunks have taken.
 */
struct event_pool {
	struct event_chunk	*unused[2];
	size_t			nr_in_memory;
	bool			has_file;
	int			fd;
	off_t			file_size;
};

struct event_chunk *event_pool__get_chunk(struct event_pool *pool);
void *event_pool__copy(struct event_pool *pool, struct event_chunk **chunk,
		       const void *record, size_t size);
void event_pool__exit(struct event_pool *pool);

void event_chunk__release(struct event_chunk *chunk);

static inline struct event_chunk *event_chunk__get(struct event_chunk *chunk)
{
	if (chunk)
		chunk->refs++;
	return chunk;
}

static inline void event_chunk__put(struct event_chunk *chunk)
{
	if (chunk && !--chunk->refs)
		event_chunk__release(chunk);
}

#endif /* __PERF_EVENT_POOL_H */
