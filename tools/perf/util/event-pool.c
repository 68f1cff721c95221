// SPDX-License-Identifier: GPL-2.0
#include "event-pool.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <internal/rc_check.h>
#include <linux/kernel.h>
#include <linux/types.h>
#include <linux/zalloc.h>

#include "debug.h"

/*
 * Sorting holds on to two rounds of events, which with large ring buffers is
 * any amount.  Past 24 MB, chunks are backed by a file, so that the kernel can
 * page them out as it would the events of a recording that is read in place.
 */
#define MAX_IN_MEMORY	(24 * 1024 * 1024 / EVENT_CHUNK_SIZE)

static void *event_pool__map_file(struct event_pool *pool)
{
	void *data;

	if (!pool->has_file) {
		char path[PATH_MAX];

		scnprintf(path, sizeof(path), "%s/perf-events-XXXXXX", getenv("TMPDIR") ?: "/tmp");
		pool->fd = mkostemp(path, O_CLOEXEC);
		if (pool->fd < 0)
			return NULL;
		unlink(path);
		pool->has_file = true;
	}

	/* A store to a hole in a full file system would raise SIGBUS. */
	if (posix_fallocate(pool->fd, pool->file_size, EVENT_CHUNK_SIZE))
		return NULL;
	data = mmap(NULL, EVENT_CHUNK_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, pool->fd,
		    pool->file_size);
	if (data == MAP_FAILED)
		return NULL;
	pool->file_size += EVENT_CHUNK_SIZE;
	return data;
}

static struct event_chunk *event_chunk__new(struct event_pool *pool)
{
	struct event_chunk *chunk = zalloc(sizeof(*chunk));

	if (!chunk)
		return NULL;
	chunk->pool = pool;

	if (pool->nr_in_memory >= MAX_IN_MEMORY) {
		chunk->data = event_pool__map_file(pool);
		chunk->spilled = chunk->data;
		if (chunk->spilled)
			return chunk;
		pr_debug("No room for queued events in a temporary file, using memory\n");
	}

	chunk->data = malloc(EVENT_CHUNK_SIZE);
	if (!chunk->data) {
		free(chunk);
		return NULL;
	}
	pool->nr_in_memory++;
	return chunk;
}

static void event_chunk__delete(struct event_chunk *chunk)
{
	if (chunk->spilled) {
		munmap(chunk->data, EVENT_CHUNK_SIZE);
	} else {
		free(chunk->data);
		chunk->pool->nr_in_memory--;
	}
	free(chunk);
}

void event_chunk__release(struct event_chunk *chunk)
{
#ifdef REFCNT_CHECKING
	/* Recycling would hide a stale pointer from the sanitizer. */
	if (!chunk->spilled) {
		event_chunk__delete(chunk);
		return;
	}
#endif
	chunk->next = chunk->pool->unused[chunk->spilled];
	chunk->pool->unused[chunk->spilled] = chunk;
}

/* An empty chunk with one reference, or NULL. */
struct event_chunk *event_pool__get_chunk(struct event_pool *pool)
{
	struct event_chunk *chunk = pool->unused[false] ?: pool->unused[true];

	if (chunk)
		pool->unused[chunk->spilled] = chunk->next;
	else
		chunk = event_chunk__new(pool);

	if (chunk) {
		chunk->refs = 1;
		chunk->used = 0;
	}
	return chunk;
}

/* Append a record to *@chunk, which is replaced if it is NULL or has no room. */
void *event_pool__copy(struct event_pool *pool, struct event_chunk **chunk,
		       const void *record, size_t size)
{
	void *copy;

	if (!*chunk || size > EVENT_CHUNK_SIZE - (*chunk)->used) {
		event_chunk__put(*chunk);
		*chunk = event_pool__get_chunk(pool);
		if (!*chunk)
			return NULL;
	}
	copy = (*chunk)->data + (*chunk)->used;
	(*chunk)->used += PERF_ALIGN(size, sizeof(u64));
	return memcpy(copy, record, size);
}

/* Every chunk must have been put. */
void event_pool__exit(struct event_pool *pool)
{
	for (size_t i = 0; i < ARRAY_SIZE(pool->unused); i++) {
		while (pool->unused[i]) {
			struct event_chunk *chunk = pool->unused[i];

			pool->unused[i] = chunk->next;
			event_chunk__delete(chunk);
		}
	}
	if (pool->has_file)
		close(pool->fd);
	memset(pool, 0, sizeof(*pool));
}
