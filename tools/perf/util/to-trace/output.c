// SPDX-License-Identifier: GPL-2.0
/*
 * Most events are complete when they are made, and go straight into a page.
 * Some depend on what the recording holds further on, maybe hours later:
 *
 *  - a stack, on its deferred user part;
 *  - an event made up in a pid namespace, on a tracepoint to show the pid;
 *  - a record without a time, on the recording's first time.
 *
 * These wait on disk.  To keep the order, all that follows one of the first
 * two waits behind it.
 */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <linux/time64.h>
#include "util/trace-dat/target.h"
#include "output.h"
#include "tasks.h"

void trace_output__init(struct trace_output *out, const struct trace_layout *layout,
			const struct trace_target *target, const struct trace_tasks *tasks,
			int level)
{
	*out = (struct trace_output) { .target = target, .tasks = tasks, .first = TRACE_NO_TIME };
	trace_buffer__init(&out->buffer, layout, target, level);
}

static void close_backlog(FILE **backlog)
{
	if (*backlog)
		fclose(*backlog);
	*backlog = NULL;
}

void trace_output__exit(struct trace_output *out)
{
	close_backlog(&out->held);
	close_backlog(&out->untimed);
	trace_buffer__exit(&out->buffer);
}

static int trace_output__write(struct trace_output *out, enum trace_lane_id lane,
			       const struct trace_item *item, const void *data)
{
	const struct trace_cpu *cpu = trace_buffer__cpu(&out->buffer, item->cpu);
	ssize_t size = item->size;

	if (item->kind == TRACE_ITEM__LOSS)
		return trace_buffer__lose(&out->buffer, item->cpu, lane, item->arg);

	if (item->kind == TRACE_ITEM__STACK) {
		size = out->encode_stack(out, item, data, &data);
		if (size <= 0)
			return size;
		out->nr_stacks++;
	} else if (cpu && item->time < cpu->last && lane == TRACE_LANE__MAIN) {
		out->nr_late++;
	}
	return trace_buffer__add(&out->buffer, item->cpu, lane, item->time, data, size);
}

static int trace_output__hold(struct trace_output *out, FILE **backlog,
			      const struct trace_item *item, const void *data)
{
	if (!*backlog) {
		int fd = trace_target__scratch(out->target);

		if (fd < 0)
			return fd;
		*backlog = fdopen(fd, "w+");
		if (!*backlog) {
			close(fd);
			return -ENOMEM;
		}
	}

	if (fwrite(item, sizeof(*item), 1, *backlog) != 1 ||
	    (item->size && fwrite(data, item->size, 1, *backlog) != 1))
		return -errno;
	return 0;
}

/*
 * Untimed items go before all others, at the first time.  If there is none,
 * they are set a microsecond apart: readers merge the CPUs by time.
 */
static u64 trace_output__make_time(struct trace_output *out, const struct trace_item *item)
{
	if (out->first != TRACE_NO_TIME)
		return out->first;
	if (item->kind == TRACE_ITEM__EVENT)
		out->last += NSEC_PER_USEC;
	return out->last;
}

static int trace_output__replay(struct trace_output *out, FILE **backlog, enum trace_lane_id lane)
{
	const struct trace_layout *layout = out->buffer.spool.layout;
	struct trace_item item;
	size_t alloc = 0;
	u8 *data = NULL;
	int err = 0;

	if (!*backlog)
		return 0;
	if (fflush(*backlog) || fseeko(*backlog, 0, SEEK_SET))
		return -errno;

	while (!err && fread(&item, sizeof(item), 1, *backlog) == 1) {
		if (item.size > alloc) {
			free(data);
			alloc = item.size;
			data = malloc(alloc);
			if (!data)
				return -ENOMEM;
		}
		if (item.size && fread(data, item.size, 1, *backlog) != 1) {
			err = -EIO;
			break;
		}

		for (int i = 0; i < item.nr_pids; i++)
			trace_layout__put(layout, data + item.pids[i].offset,
					  trace_tasks__final_pid(out->tasks, item.pids[i].serial),
					  sizeof(s32));
		if (item.time == TRACE_NO_TIME)
			item.time = trace_output__make_time(out, &item);
		err = trace_output__write(out, lane, &item, data);
	}
	if (!err && ferror(*backlog))
		err = -EIO;

	free(data);
	close_backlog(backlog);
	return err;
}

int trace_output__put(struct trace_output *out, const struct trace_item *item, const void *data)
{
	if (item->time == TRACE_NO_TIME) {
		out->nr_untimed += item->kind == TRACE_ITEM__EVENT;
		return trace_output__hold(out, &out->untimed, item, data);
	}

	if (out->hold_to_end || item->nr_pids)
		return trace_output__hold(out, &out->held, item, data);

	if (out->held) {
		int err;

		if (!trace_tasks__tid_is_pid(out->tasks))
			return trace_output__hold(out, &out->held, item, data);

		err = trace_output__replay(out, &out->held, TRACE_LANE__MAIN);
		if (err)
			return err;
	}
	return trace_output__write(out, TRACE_LANE__MAIN, item, data);
}

/* The recording has ended: write all that waits.  Later items do not wait. */
int trace_output__drain(struct trace_output *out, bool keep_untimed)
{
	if (!keep_untimed)
		close_backlog(&out->untimed);

	out->hold_to_end = false;
	return trace_output__replay(out, &out->held, TRACE_LANE__MAIN) ?:
	       trace_output__replay(out, &out->untimed, TRACE_LANE__PROLOGUE);
}
