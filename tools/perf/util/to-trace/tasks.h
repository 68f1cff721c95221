/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_TASKS_H
#define __PERF_TO_TRACE_TASKS_H

#include <stdbool.h>
#include <linux/types.h>
#include "util/hashmap.h"

struct trace_blob;

/**
 * struct trace_task - What a trace needs to know of a thread.
 * @tid: As samples have it: in the pid namespace of the recorder.
 * @pid: As tracepoints have it, in common_pid.  0 until one shows it.
 * @serial: Place in the order of birth, from 1.
 * @used: An event was made for the task while @pid was not known.
 * @exited: Its EXIT record has been seen.
 * @name: The latest, or NULL.
 * @cookie: Of its latest deferred user stack.
 * @slot: Where that stack is kept, or 0.
 */
struct trace_task {
	s32	tid;
	s32	pid;
	u32	serial;
	bool	used;
	bool	exited;
	char	*name;
	u64	cookie;
	u64	slot;
};

/**
 * struct trace_tasks - Every task of a recording.
 * @by_tid: The last task to have each tid.
 * @all: By serial.  Unlike a machine's threads, tasks outlive their exit.
 * @nr: Entries of @all.
 * @has_tracepoints: The recording has tracepoints, whose pids are the ones to use.
 * @saw_same: A tracepoint's common_pid was its sample's tid.
 * @saw_differ: One's was not: the recorder ran in a pid namespace.
 */
struct trace_tasks {
	struct hashmap		by_tid;
	struct trace_task	**all;
	u32			nr;
	bool			has_tracepoints;
	bool			saw_same;
	bool			saw_differ;
};

void trace_tasks__init(struct trace_tasks *tasks);
void trace_tasks__exit(struct trace_tasks *tasks);

struct trace_task *trace_tasks__find(const struct trace_tasks *tasks, s32 tid);
struct trace_task *trace_tasks__findnew(struct trace_tasks *tasks, s32 tid);
const char *trace_tasks__name(const struct trace_tasks *tasks, s32 tid);

int trace_tasks__comm(struct trace_tasks *tasks, s32 tid, const char *name);
int trace_tasks__fork(struct trace_tasks *tasks, s32 tid, s32 parent);
void trace_tasks__end(struct trace_tasks *tasks, s32 tid);
int trace_tasks__learn_pid(struct trace_tasks *tasks, s32 tid, s32 pid);

int trace_tasks__pid(struct trace_tasks *tasks, s32 tid, s32 *pid, u32 *serial);
s32 trace_tasks__final_pid(const struct trace_tasks *tasks, u32 serial);
int trace_tasks__write(const struct trace_tasks *tasks, struct trace_blob *cmdlines);

/* Are tids known to be the pids of the trace? */
static inline bool trace_tasks__tid_is_pid(const struct trace_tasks *tasks)
{
	return !tasks->saw_differ && (tasks->saw_same || !tasks->has_tracepoints);
}

#endif /* __PERF_TO_TRACE_TASKS_H */
