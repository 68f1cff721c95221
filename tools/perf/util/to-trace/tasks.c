// SPDX-License-Identifier: GPL-2.0
/* The names of tasks, and the pids that they go by in the trace */
#include <errno.h>
#include <stdlib.h>
#include <linux/ctype.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include "util/trace-dat/blob.h"
#include "tasks.h"

#define GROW_BY	4096

static size_t pid_hash(long key, void *ctx __maybe_unused)
{
	return key;
}

static bool pid_equal(long a, long b, void *ctx __maybe_unused)
{
	return a == b;
}

void trace_tasks__init(struct trace_tasks *tasks)
{
	memset(tasks, 0, sizeof(*tasks));
	hashmap__init(&tasks->by_tid, pid_hash, pid_equal, NULL);
}

void trace_tasks__exit(struct trace_tasks *tasks)
{
	while (tasks->nr) {
		struct trace_task *task = tasks->all[--tasks->nr];

		free(task->name);
		free(task);
	}
	zfree(&tasks->all);
	hashmap__clear(&tasks->by_tid);
}

struct trace_task *trace_tasks__find(const struct trace_tasks *tasks, s32 tid)
{
	struct trace_task *task;

	return hashmap__find(&tasks->by_tid, tid, &task) ? task : NULL;
}

/* The new task takes over @tid from any earlier one. */
static struct trace_task *trace_tasks__new(struct trace_tasks *tasks, s32 tid)
{
	struct trace_task *task;

	if (tasks->nr % GROW_BY == 0) {
		struct trace_task **all;

		all = realloc(tasks->all, ((size_t)tasks->nr + GROW_BY) * sizeof(*all));
		if (!all)
			return NULL;
		tasks->all = all;
	}

	task = zalloc(sizeof(*task));
	if (!task || hashmap__set(&tasks->by_tid, tid, task, NULL, NULL)) {
		free(task);
		return NULL;
	}
	tasks->all[tasks->nr++] = task;
	task->serial = tasks->nr;
	task->tid = tid;
	return task;
}

struct trace_task *trace_tasks__findnew(struct trace_tasks *tasks, s32 tid)
{
	return trace_tasks__find(tasks, tid) ?: trace_tasks__new(tasks, tid);
}

/* The name that @tid has at this point of the recording, or NULL */
const char *trace_tasks__name(const struct trace_tasks *tasks, s32 tid)
{
	const struct trace_task *task = trace_tasks__find(tasks, tid);

	return task ? task->name : NULL;
}

static int trace_task__rename(struct trace_task *task, const char *name)
{
	char *copy = name ? strdup(name) : NULL;

	if (!task || (name && !copy)) {
		free(copy);
		return -ENOMEM;
	}
	free(task->name);
	task->name = copy;
	task->exited = false;
	return 0;
}

int trace_tasks__comm(struct trace_tasks *tasks, s32 tid, const char *name)
{
	/* 0 also stands for every task outside the recorder's namespace. */
	return tid > 0 ? trace_task__rename(trace_tasks__findnew(tasks, tid), name) : 0;
}

int trace_tasks__fork(struct trace_tasks *tasks, s32 tid, s32 parent)
{
	const char *name = trace_tasks__name(tasks, parent);
	struct trace_task *task = trace_tasks__find(tasks, tid);

	if (tid <= 0)
		return 0;

	/* When a namespace uses a tid again, it comes with another pid. */
	if (!task || task->pid || task->used)
		task = trace_tasks__new(tasks, tid);
	return trace_task__rename(task, name);
}

void trace_tasks__end(struct trace_tasks *tasks, s32 tid)
{
	struct trace_task *task = trace_tasks__find(tasks, tid);

	if (task)
		task->exited = true;
}

/* A tracepoint whose sample has @tid had @pid in its payload. */
int trace_tasks__learn_pid(struct trace_tasks *tasks, s32 tid, s32 pid)
{
	struct trace_task *task;

	/* The idle task is 0 either way, and a dead one has lost its tid. */
	if (pid <= 0 || tid < 0)
		return 0;

	if (tid == pid)
		tasks->saw_same = true;
	else
		tasks->saw_differ = true;
	if (!tasks->saw_differ || !tid)
		return 0;

	task = trace_tasks__findnew(tasks, tid);
	if (task && task->pid && task->pid != pid) {
		/* The fork was lost, so only a later COMM can name this one. */
		task = trace_tasks__new(tasks, tid);
	}
	if (!task)
		return -ENOMEM;

	task->pid = pid;
	return 0;
}

/*
 * The pid for a made-up event of @tid.  If a later tracepoint may show that it
 * is another, *@serial is set for trace_tasks__final_pid(); otherwise it is 0.
 */
int trace_tasks__pid(struct trace_tasks *tasks, s32 tid, s32 *pid, u32 *serial)
{
	struct trace_task *task;

	*pid = tid;
	*serial = 0;
	if (tid <= 0 || trace_tasks__tid_is_pid(tasks))
		return 0;

	task = trace_tasks__findnew(tasks, tid);
	if (!task)
		return -ENOMEM;

	if (task->pid) {
		*pid = task->pid;
	} else {
		task->used = true;
		*serial = task->serial;
	}
	return 0;
}

s32 trace_tasks__final_pid(const struct trace_tasks *tasks, u32 serial)
{
	const struct trace_task *task = tasks->all[serial - 1];

	return task->pid ?: task->tid;
}

/* A line without a name, or a line too many, hides all that follow from readers. */
static void add_line(struct trace_blob *out, s32 pid, const char *name)
{
	size_t start = out->size;

	trace_blob__addf(out, "%d %s\n", pid, name);
	for (size_t i = start; i + 1 < out->size; i++) {
		if (out->data[i] == '\n')
			out->data[i] = '?';
	}
}

static bool is_blank(const char *name)
{
	return !name[strspn(name, " \t\v\f\r")];
}

/* Write one "pid name" line for each pid: that of the last task to have it. */
int trace_tasks__write(const struct trace_tasks *tasks, struct trace_blob *cmdlines)
{
	bool foreign_tids = tasks->saw_differ && !tasks->saw_same;
	struct hashmap named;
	int err = 0;

	hashmap__init(&named, pid_hash, pid_equal, NULL);

	/* Those whose pid is certain go first, in case it is the tid of another. */
	for (int certain = 1; certain >= 0; certain--) {
		for (u32 serial = tasks->nr; serial && !err; serial--) {
			const struct trace_task *task = tasks->all[serial - 1];
			s32 pid = trace_tasks__final_pid(tasks, serial);

			if (!!task->pid != certain || !task->name ||
			    (foreign_tids && !certain && !task->used))
				continue;

			err = hashmap__add(&named, pid, 0);
			if (err == -EEXIST)
				err = 0;
			else if (!is_blank(task->name))
				add_line(cmdlines, pid, task->name);
		}
	}
	hashmap__clear(&named);
	return err ?: cmdlines->err;
}
