// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel writes a deferred user stack when the task returns to user space,
 * under a cookie that all samples since it left have.  The session can merge
 * the two, but then delivers the samples out of order, and keeps them in
 * memory for as long as the task sleeps.
 *
 * Here each cookie gets a slot in a file, which tells where its frames are.
 */
#include <errno.h>
#include <unistd.h>
#include <linux/kernel.h>
#include "context.h"
#include "deferred.h"

/* One that was never filled reads as zeros, or lies past the end. */
struct slot {
	u64	offset;
	u64	nr;
};

/* Sets *@slot to that of @cookie, which is never 0. */
int trace_deferred__slot(struct trace_deferred *store, struct to_trace *t, s32 tid, u64 cookie,
			 u64 *slot)
{
	struct trace_task *task = trace_tasks__findnew(&t->tasks, tid);

	if (!task)
		return -ENOMEM;

	if (!store->end) {
		store->fd = trace_target__scratch(&t->target);
		if (store->fd < 0)
			return store->fd;
		store->end = sizeof(struct slot);
	}
	if (!task->slot || task->cookie != cookie) {
		task->cookie = cookie;
		task->slot = store->end;
		store->end += sizeof(struct slot);
	}
	*slot = task->slot;
	return 0;
}

int trace_deferred__put(struct trace_deferred *store, u64 slot, const u64 *frames, size_t nr)
{
	struct slot value = { .offset = store->end, .nr = nr };

	store->end += nr * sizeof(*frames);
	return pwrite_all(store->fd, frames, nr * sizeof(*frames), value.offset) ?:
	       pwrite_all(store->fd, &value, sizeof(value), slot);
}

/* Returns the number of frames, which is 0 if the stack never came. */
ssize_t trace_deferred__get(const struct trace_deferred *store, u64 slot, u64 *frames, size_t max)
{
	struct slot value = {};
	ssize_t size, done;

	if (pread(store->fd, &value, sizeof(value), slot) < 0)
		return -errno;

	size = min_t(u64, value.nr, max) * sizeof(*frames);
	done = pread(store->fd, frames, size, value.offset);
	if (done != size)
		return done < 0 ? -errno : -EIO;
	return size / sizeof(*frames);
}

void trace_deferred__exit(struct trace_deferred *store)
{
	if (store->end)
		close(store->fd);
	store->end = 0;
}
