// SPDX-License-Identifier: GPL-2.0
/*
 * One context switch can leave three records: the sched_switch tracepoint, a
 * switch-out and a switch-in.  The first one that the recording has becomes the
 * event.  Per-task records do not name the other task; they switch to and
 * from pid 0, for which KernelShark draws nothing.
 */
#include <errno.h>
#include <event-parse.h>
#include <linux/kernel.h>
#include <linux/stringify.h>
#include "util/debug.h"
#include "util/event.h"
#include "util/evsel.h"
#include "util/sample.h"
#include "util/session.h"
#include "context.h"
#include "sched.h"

/* The records tell neither the priority, nor which kind of sleep it is. */
#define DEFAULT_PRIO	120
#define STATE_RUNNING	0
#define STATE_SLEEPING	1
#define STATE_PREEMPTED	256

enum { F_PREV_COMM, F_PREV_PID, F_PREV_PRIO, F_PREV_STATE, F_NEXT_COMM, F_NEXT_PID, F_NEXT_PRIO };

/* libkshark and "trace-cmd hist" crash if one of these is missing. */
static const struct trace_field switch_fields[] = {
	[F_PREV_COMM]	= { "prev_comm", TRACE_FIELD__COMM },
	[F_PREV_PID]	= { "prev_pid", TRACE_FIELD__PID },
	[F_PREV_PRIO]	= { "prev_prio", TRACE_FIELD__S32 },
	[F_PREV_STATE]	= { "prev_state", TRACE_FIELD__LONG },
	[F_NEXT_COMM]	= { "next_comm", TRACE_FIELD__COMM },
	[F_NEXT_PID]	= { "next_pid", TRACE_FIELD__PID },
	[F_NEXT_PRIO]	= { "next_prio", TRACE_FIELD__S32 },
};

static const char switch_print_fmt[] = __stringify(
	"prev_comm=%s prev_pid=%d prev_prio=%d prev_state=%s%s ==> next_comm=%s next_pid=%d next_prio=%d",
	REC->prev_comm, REC->prev_pid, REC->prev_prio,
	REC->prev_state & STATE_SLEEPING ? "S" : "R", REC->prev_state & STATE_PREEMPTED ? "+" : "",
	REC->next_comm, REC->next_pid, REC->next_prio);

static const struct trace_field wakeup_fields[] = {
	{ "comm", TRACE_FIELD__COMM },
	{ "pid", TRACE_FIELD__PID },
	{ "prio", TRACE_FIELD__S32 },
	{ "target_cpu", TRACE_FIELD__S32 },
};

static struct tep_event *recorded_format(const struct to_trace *t, const char *name)
{
	struct tep_handle *tep = t->session->tevent.pevent;

	return tep ? tep_find_event_by_name(tep, "sched", name) : NULL;
}

/* Readers look for one sched_switch, so a recorded format has to do for both kinds. */
static int trace_sched__start(struct trace_sched *sched, struct to_trace *t)
{
	struct tep_event *format;

	if (sched->class.id)
		return 0;

	format = recorded_format(t, "sched_switch");
	if (!format)
		return trace_class__define(&sched->class, t, "sched", "sched_switch", switch_fields,
					   ARRAY_SIZE(switch_fields), switch_print_fmt);

	if (trace_class__adopt(&sched->class, format, switch_fields, ARRAY_SIZE(switch_fields)))
		return 0;

	pr_err("The recording's sched_switch lacks the usual fields, so its context switch records cannot be added.\n");
	return -ECANCELED;
}

/* For each tracepoint, filtered out or not, in a recording that has switch records too */
int trace_sched__see_tracepoint(struct trace_sched *sched, struct to_trace *t,
				const struct perf_sample *sample, const struct trace_item *where)
{
	const struct tep_event *format = sample->evsel->tp_format;
	int err;

	if (strcmp(format->name, "sched_switch") || strcmp(format->system, "sched"))
		return 0;

	err = trace_sched__start(sched, t);
	if (err || sample->raw_size < sched->class.size)
		return err;

	sched->cpus[where->cpu] = (struct trace_switch) {
		.stage		= SWITCH_STAGE__TRACEPOINT,
		.prev		= sample->tid,
		.next_pid	= trace_layout__get(&t->layout, sample->raw_data +
						    sched->class.fields[F_NEXT_PID].offset,
						    sizeof(s32)),
	};
	return 0;
}

static struct trace_value task_name(struct to_trace *t, s32 tid, const char *idle)
{
	return trace_value__string(tid ? trace_tasks__name(&t->tasks, tid) ?: "<...>" : idle);
}

static int trace_sched__write(struct trace_sched *sched, struct to_trace *t,
			      const struct trace_item *where, s32 prev, s32 next, u64 state)
{
	struct trace_value values[ARRAY_SIZE(switch_fields)];
	char idle[16];

	scnprintf(idle, sizeof(idle), "swapper/%u", where->cpu);
	values[F_PREV_COMM]	= task_name(t, prev, idle);
	values[F_PREV_PID]	= trace_value__number(prev);
	values[F_PREV_PRIO]	= trace_value__number(DEFAULT_PRIO);
	values[F_PREV_STATE]	= trace_value__number(state);
	values[F_NEXT_COMM]	= task_name(t, next, idle);
	values[F_NEXT_PID]	= trace_value__number(next);
	values[F_NEXT_PRIO]	= trace_value__number(DEFAULT_PRIO);

	return trace_sched__start(sched, t) ?:
	       trace_class__emit(&sched->class, t, where, prev, values);
}

static int switch_out(struct trace_sched *sched, struct to_trace *t, const union perf_event *event,
		      const struct perf_sample *sample, const struct trace_item *where)
{
	bool wide = event->header.type == PERF_RECORD_SWITCH_CPU_WIDE;
	bool preempted = event->header.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT;
	struct trace_switch *last = &sched->cpus[where->cpu];
	s32 prev = sample->tid, next = wide ? event->context_switch.next_prev_tid : 0;
	bool shown = last->stage == SWITCH_STAGE__TRACEPOINT && last->prev == prev;

	/* Each event that asked for switches gets a record of its own. */
	if (last->stage == SWITCH_STAGE__OUT && last->prev == prev && last->id != sample->id)
		return 0;

	/* A task that has exited has no tid left, but it is the one that came last. */
	if (prev == -1 && last->stage == SWITCH_STAGE__IN)
		prev = last->next;

	if (!shown)
		*last = (struct trace_switch) { .prev = sample->tid };
	last->stage = SWITCH_STAGE__OUT;
	last->next = next;
	last->id = sample->id;

	if (shown || !to_trace__wants_place(t, where) ||
	    !(to_trace__wants_task(t, sample->pid, prev) ||
	      (wide && to_trace__wants_task(t, event->context_switch.next_prev_pid, next)))) {
		t->counts[TO_TRACE__FILTERED] += !shown;
		return 0;
	}
	return trace_sched__write(sched, t, where, prev, next,
				  preempted ? STATE_PREEMPTED : STATE_SLEEPING);
}

/* Has an earlier record of this switch said that @tid comes in? */
static bool trace_switch__announced(const struct trace_switch *last, struct to_trace *t, s32 tid,
				    bool wide)
{
	const struct trace_task *task = trace_tasks__find(&t->tasks, tid);

	if (last->stage == SWITCH_STAGE__NONE || last->stage == SWITCH_STAGE__IN)
		return false;
	if (wide && last->stage == SWITCH_STAGE__OUT)
		return last->next == tid;
	if (task && task->pid)
		return last->next_pid == task->pid;
	return last->next_pid == tid && (wide || tid);
}

static int switch_in(struct trace_sched *sched, struct to_trace *t, const union perf_event *event,
		     const struct perf_sample *sample, const struct trace_item *where)
{
	bool wide = event->header.type == PERF_RECORD_SWITCH_CPU_WIDE;
	struct trace_switch *last = &sched->cpus[where->cpu];
	s32 next = sample->tid, prev = wide ? event->context_switch.next_prev_tid : 0;
	bool shown = trace_switch__announced(last, t, next, wide);

	if (last->stage == SWITCH_STAGE__IN && last->next == next && last->id != sample->id)
		return 0;
	if (prev == -1 && last->stage == SWITCH_STAGE__IN)
		prev = last->next;

	*last = (struct trace_switch) { .stage = SWITCH_STAGE__IN, .next = next, .id = sample->id };
	if (shown)
		return 0;

	if (!to_trace__wants_place(t, where) ||
	    !(to_trace__wants_task(t, sample->pid, next) ||
	      (wide && to_trace__wants_task(t, event->context_switch.next_prev_pid, prev)))) {
		t->counts[TO_TRACE__FILTERED]++;
		return 0;
	}
	return trace_sched__write(sched, t, where, prev, next,
				  prev ? STATE_SLEEPING : STATE_RUNNING);
}

/* For SWITCH and SWITCH_CPU_WIDE */
int trace_sched__process(struct trace_sched *sched, struct to_trace *t,
			 const union perf_event *event, const struct perf_sample *sample,
			 const struct trace_item *where)
{
	/* Tasks of several CPUs on one would give bars that are false. */
	if (sample->cpu >= MAX_NR_CPUS) {
		t->counts[TO_TRACE__NO_SWITCH]++;
		return 0;
	}

	if (event->header.misc & PERF_RECORD_MISC_SWITCH_OUT)
		return switch_out(sched, t, event, sample, where);
	return switch_in(sched, t, event, sample, where);
}

/* "trace-cmd report --profile" shows garbage if there is sched_switch but no sched_wakeup. */
int trace_sched__finish(struct trace_sched *sched, struct to_trace *t)
{
	struct trace_class wakeup;

	if ((!sched->class.id && !recorded_format(t, "sched_switch")) ||
	    recorded_format(t, "sched_wakeup"))
		return 0;

	return trace_class__define(&wakeup, t, "sched", "sched_wakeup", wakeup_fields,
				   ARRAY_SIZE(wakeup_fields), NULL);
}
