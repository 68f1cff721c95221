// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/kernel.h>
#include "util/data-convert.h"
#include "util/event.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/header.h"
#include "util/machine.h"
#include "util/sample.h"
#include "util/session.h"
#include "dispatch.h"
#include "tracepoint.h"

/* perf record --off-cpu writes its totals at the end, with times from here on. */
#define OFF_CPU_TIME	(~0ULL << 32)

static struct trace_dispatch *to_dispatch(const struct perf_tool *tool)
{
	return container_of(tool, struct trace_dispatch, tool);
}

/* The session would blame the record at hand for any failure, a full disk included. */
static int trace_dispatch__result(struct trace_dispatch *d, int err)
{
	if (err && !d->err) {
		d->err = err;
		session_done = 1;
	}
	return 0;
}

static struct trace_item locate(struct to_trace *t, const union perf_event *event,
				const struct perf_sample *sample)
{
	struct trace_item where = { .time = sample->time };

	if (sample->cpu < MAX_NR_CPUS)
		where.cpu = sample->cpu;

	/* perf synthesizes records with a sample_id of zeros, or of whatever was there. */
	if (event->header.type != PERF_RECORD_SAMPLE &&
	    (!sample->time || (sample->cpu >= MAX_NR_CPUS && sample->cpu != (u32)-1)))
		where.time = TRACE_NO_TIME;

	if (where.time >= OFF_CPU_TIME)
		where.time = TRACE_NO_TIME;
	else
		trace_output__see_time(&t->output, where.time);

	if (t->nr_evsels != evlist__nr_entries(t->session->evlist))
		to_trace__survey(t);
	return where;
}

static int convert_sample(struct trace_dispatch *d, union perf_event *event,
			  struct perf_sample *sample)
{
	struct to_trace *t = &d->t;
	struct trace_item where = locate(t, event, sample);
	struct evsel *sampler = sample->evsel;
	const u8 *payload = NULL;
	int err = t->started ? 0 : to_trace__start(t);

	if (err)
		return err;

	/* The session delivers a group's sample once for each member, payload and all. */
	if (sample->read.group.nr)
		sampler = evlist__event2evsel(t->session->evlist, event);

	if (sampler == sample->evsel) {
		t->counts[TO_TRACE__SAMPLES]++;
		t->counts[TO_TRACE__AUX_SAMPLES] += !!sample->aux_sample.size;
		if (sampler->core.attr.type == PERF_TYPE_TRACEPOINT)
			payload = sample->raw_data;
	}

	err = payload ? trace_tracepoint__check(t, sample) : 0;
	if (!err && payload && t->has_switches)
		err = trace_sched__see_tracepoint(&d->sched, t, sample, &where);
	if (err)
		return err;

	if (!to_trace__wants_place(t, &where) ||
	    !to_trace__wants_task(t, sample->pid, sample->tid)) {
		t->counts[TO_TRACE__FILTERED]++;
		return 0;
	}
	t->counts[TO_TRACE__NO_CPU] += sample->cpu == (u32)-1;
	t->counts[TO_TRACE__NO_TIME] += where.time == TRACE_NO_TIME;

	if (payload) {
		where.size = sample->raw_size;
		err = trace_output__put(&t->output, &where, payload);
	} else {
		err = trace_samples__write(&d->samples, t, sample, sampler, &where);
	}

	if (!err && t->opts->max_stack && (sample->callchain || sample->user_stack.size))
		err = trace_stacks__write(&d->stacks, t, sample, sampler, &where, payload);
	return err;
}

static int follow_record(struct trace_dispatch *d, union perf_event *event,
			 struct perf_sample *sample)
{
	struct to_trace *t = &d->t;
	int err = 0;

	if (event->header.type == PERF_RECORD_COMM)
		err = trace_tasks__comm(&t->tasks, event->comm.tid, event->comm.comm);
	else if (event->header.type == PERF_RECORD_FORK)
		err = trace_tasks__fork(&t->tasks, event->fork.tid, event->fork.ptid);
	else if (event->header.type == PERF_RECORD_EXIT)
		trace_tasks__end(&t->tasks, event->fork.tid);

	return err ?: trace_symbols__process(&t->symbols, event, sample);
}

/* Synthesized records have no task in their sample_id: go by the one they are about. */
static bool wants_record(const struct to_trace *t, const union perf_event *event,
			 const struct perf_sample *sample, const struct trace_item *where)
{
	u32 type = event->header.type;
	s32 pid = sample->pid, tid = sample->tid;

	if (where->time == TRACE_NO_TIME && tid <= 0) {
		if (type == PERF_RECORD_FORK || type == PERF_RECORD_EXIT) {
			pid = event->fork.pid;
			tid = event->fork.tid;
		} else if (type == PERF_RECORD_COMM || type == PERF_RECORD_MMAP ||
			   type == PERF_RECORD_MMAP2 || type == PERF_RECORD_NAMESPACES) {
			pid = event->comm.pid;
			tid = event->comm.tid;
		}
	}
	return to_trace__wants_place(t, where) && to_trace__wants_task(t, pid, tid);
}

static int convert_record(struct trace_dispatch *d, union perf_event *event,
			  struct perf_sample *sample, struct machine *machine)
{
	struct to_trace *t = &d->t;
	struct trace_item where = locate(t, event, sample);
	u32 type = event->header.type;
	bool is_loss = type == PERF_RECORD_LOST || type == PERF_RECORD_LOST_SAMPLES;
	bool is_switch = type == PERF_RECORD_SWITCH || type == PERF_RECORD_SWITCH_CPU_WIDE;
	/* A guest has its own pids and addresses. */
	bool host = machine == &t->session->machines.host;
	int err = host ? follow_record(d, event, sample) : 0;

	if (err)
		return err;

	if (!is_loss && !(is_switch && host) && !t->opts->all) {
		t->counts[TO_TRACE__SIDE_BAND]++;
		return 0;
	}

	err = to_trace__start(t);
	if (!err && is_loss) {
		if (type == PERF_RECORD_LOST)
			trace_sched__forget(&d->sched, where.cpu);
		err = trace_loss__process(&d->loss, t, event, sample, &where);
	}

	/* The record is its task's, so it goes before a switch out and after a switch in. */
	if (!err && is_switch && host && !(event->header.misc & PERF_RECORD_MISC_SWITCH_OUT))
		err = trace_sched__process(&d->sched, t, event, sample, &where);

	if (!err && t->opts->all) {
		if (wants_record(t, event, sample, &where))
			err = trace_records__write(&d->records, t, event, sample, &where);
		else
			t->counts[TO_TRACE__FILTERED]++;
	}

	if (!err && is_switch && host && event->header.misc & PERF_RECORD_MISC_SWITCH_OUT)
		err = trace_sched__process(&d->sched, t, event, sample, &where);
	return err;
}

static int process_sample(const struct perf_tool *tool, union perf_event *event,
			  struct perf_sample *sample, struct machine *machine __maybe_unused)
{
	struct trace_dispatch *d = to_dispatch(tool);

	return d->err ? 0 : trace_dispatch__result(d, convert_sample(d, event, sample));
}

static int process_record(const struct perf_tool *tool, union perf_event *event,
			  struct perf_sample *sample, struct machine *machine)
{
	struct trace_dispatch *d = to_dispatch(tool);

	return d->err ? 0 : trace_dispatch__result(d, convert_record(d, event, sample, machine));
}

static int process_deferred(const struct perf_tool *tool, union perf_event *event,
			    struct perf_sample *sample, struct machine *machine __maybe_unused)
{
	struct trace_dispatch *d = to_dispatch(tool);
	struct to_trace *t = &d->t;

	locate(t, event, sample);
	if (d->err || !t->opts->max_stack)
		return 0;

	return trace_dispatch__result(d, to_trace__start(t) ?:
					 trace_stacks__process_deferred(&d->stacks, t, sample));
}

/* Take plain tracepoints straight from the queue. */
static int deliver(struct ordered_events *oe, struct ordered_event *queued)
{
	struct perf_session *session = container_of(oe, struct perf_session, ordered_events);
	struct trace_dispatch *d = to_dispatch(session->tool);
	union perf_event *event = queued->event;
	struct evsel *evsel = NULL;

	if (event->header.type == PERF_RECORD_SAMPLE)
		evsel = evlist__event2evsel(session->evlist, event);
	if (!evsel || !trace_tracepoint__parse(evsel, event, &d->plain))
		return d->deliver(oe, queued);

	d->plain.file_offset = queued->file_offset;
	return process_sample(&d->tool, event, &d->plain, NULL);
}

static int process_id_index(const struct perf_tool *tool, struct perf_session *session,
			    union perf_event *event)
{
	to_dispatch(tool)->loss.ids_have_cpus = true;
	return perf_event__process_id_index(tool, session, event);
}

static ssize_t encode_stack(struct trace_output *out, const struct trace_item *item,
			    const void *data, const void **payload)
{
	struct trace_dispatch *d = container_of(out, struct trace_dispatch, t.output);

	return trace_stacks__encode(&d->stacks, &d->t, item, data, payload);
}

/* @d is all zeros but for its target.  It needs trace_dispatch__exit() even on failure. */
int trace_dispatch__init(struct trace_dispatch *d, const struct perf_data_convert_opts *opts)
{
	struct perf_tool *tool = &d->tool;
	int err = to_trace__init(&d->t, opts);

	d->t.output.encode_stack = encode_stack;

	perf_tool__init(tool, /*ordered_events=*/true);
	tool->merge_deferred_callchains	= false;
	tool->dont_clamp_cpu		= true;
	tool->skip_unknown_events	= true;
	tool->no_warn			= true;
	tool->trace_sink		= &d->t.sink;

	tool->sample			= process_sample;
	tool->callchain_deferred	= process_deferred;
	tool->mmap			= process_record;
	tool->mmap2			= process_record;
	tool->comm			= process_record;
	tool->fork			= process_record;
	tool->exit			= process_record;
	tool->read			= process_record;
	tool->throttle			= process_record;
	tool->unthrottle		= process_record;
	tool->lost			= process_record;
	tool->lost_samples		= process_record;
	tool->context_switch		= process_record;
	tool->namespaces		= process_record;
	tool->cgroup			= process_record;
	tool->ksymbol			= process_record;
	tool->bpf			= process_record;
	tool->text_poke			= process_record;
	tool->aux			= process_record;
	tool->aux_output_hw_id		= process_record;
	tool->itrace_start		= process_record;

	tool->attr			= perf_event__process_attr;
	tool->event_update		= perf_event__process_event_update;
	tool->feature			= perf_event__process_feature;
	tool->tracing_data		= perf_event__process_tracing_data;
	tool->build_id			= perf_event__process_build_id;
	tool->id_index			= process_id_index;
	return err;
}

/* @session was made with @d->tool. */
void trace_dispatch__attach(struct trace_dispatch *d, struct perf_session *session)
{
	d->t.session = session;
	d->deliver = session->ordered_events.deliver;
	session->ordered_events.deliver = deliver;
}

/* After the last record: complete the trace's records and its metadata. */
int trace_dispatch__finish(struct trace_dispatch *d)
{
	struct to_trace *t = &d->t;
	int err = to_trace__start(t);
	bool keep_untimed;

	if (err)
		return err;

	keep_untimed = trace_filter__wants_time(&t->filter, t->output.first);
	if (!keep_untimed) {
		t->counts[TO_TRACE__FILTERED] += t->output.nr_untimed;
		t->counts[TO_TRACE__NO_TIME] = 0;
	}

	return trace_symtab__settle(&t->symbols.symtab, &t->symbols.kernel.table) ?:
	       trace_output__drain(&t->output, keep_untimed) ?:
	       trace_loss__finish(&d->loss, t) ?:
	       trace_sched__finish(&d->sched, t) ?:
	       to_trace__describe(t);
}

void trace_dispatch__exit(struct trace_dispatch *d)
{
	trace_stacks__exit(&d->stacks);
	trace_samples__exit(&d->samples);
	to_trace__exit(&d->t);
}
