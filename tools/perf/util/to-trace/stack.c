// SPDX-License-Identifier: GPL-2.0
/*
 * Kernel and user frames go into one kernel_stack record.  ftrace has a
 * user_stack too, but "trace-cmd hist" and "--profile" take it for just another
 * event, and a filtered report drops it.
 */
#include <errno.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include "util/callchain.h"
#include "util/data-convert.h"
#include "util/event.h"
#include "util/evsel.h"
#include "util/machine.h"
#include "util/sample.h"
#include "util/thread.h"
#include "context.h"
#include "stack.h"

/* The unwinder allocates for this many frames at each sample. */
#define UNWIND_DEFAULT	PERF_MAX_STACK_DEPTH

enum { F_SIZE, F_CALLER };

static const struct trace_field fields[] = {
	[F_SIZE]	= { "size", TRACE_FIELD__S32 },
	[F_CALLER]	= { "caller", TRACE_FIELD__FRAMES },
};

/* This serves only readers without plugins.  The kernel's reads past a short stack. */
#define FRAME(i) ", (void *)(REC->size > " #i " ? REC->caller[" #i "] : 0)"

static const char print_fmt[] =
	"\"\\t=> %ps\\n\\t=> %ps\\n\\t=> %ps\\n\\t=> %ps\\n"
	"\\t=> %ps\\n\\t=> %ps\\n\\t=> %ps\\n\\t=> %ps\\n\""
	FRAME(0) FRAME(1) FRAME(2) FRAME(3) FRAME(4) FRAME(5) FRAME(6) FRAME(7);

static int trace_stacks__start(struct trace_stacks *stacks, struct to_trace *t)
{
	int err;

	if (stacks->class.id)
		return 0;

	err = trace_class__define(&stacks->class, t, "ftrace", "kernel_stack", fields,
				  ARRAY_SIZE(fields), print_fmt);
	if (err)
		return err;

	stacks->fit = (trace_page__max_payload(&t->layout) -
		       stacks->class.fields[F_CALLER].offset) / t->layout.long_size;
	stacks->max = min(stacks->fit, t->opts->max_stack);
	stacks->data = calloc(1 + stacks->max + 1, sizeof(u64));
	stacks->merged = calloc(stacks->max + 1, sizeof(u64));
	stacks->record = zalloc(t->layout.page_size);
	return stacks->data && stacks->merged && stacks->record ? 0 : -ENOMEM;
}

static int add_frame(struct trace_stacks *stacks, struct to_trace *t,
		     const struct perf_sample *sample, u8 cpumode, u64 addr)
{
	u64 *frame = &stacks->data[1 + stacks->nr];
	int err;

	if (stacks->nr > stacks->max)
		return 0;

	/* A frame that is cut off must not claim an address. */
	*frame = 0;
	if (stacks->nr++ == stacks->max)
		return 0;

	err = trace_symbols__frame(&t->symbols, sample, cpumode, addr, frame);
	if (!err && t->symbols.symtab.narrow && trace_frame__is_alias(*frame))
		t->output.hold_to_end = true;
	return err;
}

static u8 context_cpumode(u64 context)
{
	if (context == PERF_CONTEXT_KERNEL)
		return PERF_RECORD_MISC_KERNEL;
	if (context == PERF_CONTEXT_USER || context == PERF_CONTEXT_USER_DEFERRED)
		return PERF_RECORD_MISC_USER;
	return PERF_RECORD_MISC_CPUMODE_UNKNOWN;
}

/*
 * Add the frames that the kernel found; if @until_user, only those before the
 * user part.  Returns how many there are.
 */
static int add_chain(struct trace_stacks *stacks, struct to_trace *t,
		     const struct perf_sample *sample, bool until_user)
{
	const struct ip_callchain *chain = sample->callchain;
	u8 cpumode = PERF_RECORD_MISC_USER;
	int count = 0;

	for (u64 i = 0; chain && i < chain->nr; i++) {
		u64 ip = chain->ips[i];
		int err;

		if (ip >= PERF_CONTEXT_MAX) {
			/* In a sample, what follows this one is a cookie. */
			if (ip == PERF_CONTEXT_USER_DEFERRED && i + 2 == chain->nr)
				break;
			cpumode = context_cpumode(ip);
			continue;
		}
		if (until_user && cpumode == PERF_RECORD_MISC_USER)
			break;

		err = add_frame(stacks, t, sample, cpumode, ip);
		if (err)
			return err;
		count++;
	}
	return count;
}

/* Does it take more than the recorded chain to get the user frames right? */
static bool needs_resolving(const struct perf_sample *sample, const struct evsel *sampler)
{
	if (sample->branch_stack && evsel__has_branch_callstack(sampler))
		return true;
#ifdef HAVE_SKIP_CALLCHAIN_IDX
	/* powerpc records the link register, whether or not it holds the caller. */
	return !sample->deferred_callchain;
#else
	return sample->user_regs && !sample->deferred_callchain;
#endif
}

/* Have perf work out the user frames, from branch records or from registers and memory. */
static int add_resolved(struct trace_stacks *stacks, struct to_trace *t, struct perf_sample *sample,
			struct evsel *sampler, int skip)
{
	struct callchain_cursor *cursor = get_tls_callchain_cursor();
	struct evsel *evsel = sample->evsel;
	struct callchain_cursor_node *node;
	int depth = stacks->max + 1, err = 0;
	struct thread *thread;

	if (sample->user_stack.size) {
#if !defined(HAVE_LIBDW_SUPPORT) && !defined(HAVE_LIBUNWIND_SUPPORT)
		t->counts[TO_TRACE__NO_UNWINDER]++;
#endif
		if (t->opts->max_stack == UINT_MAX)
			depth = UNWIND_DEFAULT;
	}

	thread = machine__findnew_thread(t->symbols.machine, sample->pid, sample->tid);
	if (!thread || !cursor) {
		thread__put(thread);
		return -ENOMEM;
	}

	/* Like perf script, make do with the frames that were found before a failure. */
	callchain_param.order = ORDER_CALLEE;
	callchain_param.key = CCKEY_FUNCTION;
	sample->evsel = sampler;
	if (thread__maps(thread))
		err = __thread__resolve_callchain(thread, cursor, sample, NULL, NULL, depth, false);
	sample->evsel = evsel;
	thread__put(thread);
	if (err != -ENOMEM)
		err = 0;

	callchain_cursor_commit(cursor);
	while (!err && (node = callchain_cursor_current(cursor))) {
		if (skip-- <= 0)
			err = add_frame(stacks, t, sample, PERF_RECORD_MISC_USER, node->ip);
		callchain_cursor_advance(cursor);
	}
	callchain_cursor_reset(cursor);
	return err;
}

/*
 * Write the stack of a sample that @sampler took.  @payload is that of the
 * event that it follows, if that was not made up.
 */
int trace_stacks__write(struct trace_stacks *stacks, struct to_trace *t, struct perf_sample *sample,
			struct evsel *sampler, const struct trace_item *where, const u8 *payload)
{
	struct trace_item item = {
		.kind = TRACE_ITEM__STACK, .time = where->time, .cpu = where->cpu,
	};
	bool resolve = needs_resolving(sample, sampler);
	int err = trace_stacks__start(stacks, t);
	u8 *common = (u8 *)stacks->data;

	if (err)
		return err;

	stacks->nr = 0;
	err = add_chain(stacks, t, sample, resolve);
	if (err >= 0 && resolve)
		err = add_resolved(stacks, t, sample, sampler, err);
	if (err >= 0 && sample->deferred_callchain && !resolve) {
		t->output.hold_to_end = true;
		err = trace_deferred__slot(&stacks->deferred, t, sample->tid,
					   sample->deferred_cookie, &item.arg);
	}
	if (err < 0)
		return err;

	trace_layout__put(&t->layout, common, stacks->class.id, sizeof(u16));
	if (payload) {
		memcpy(common + TRACE_COMMON_PID, payload + TRACE_COMMON_PID, sizeof(s32));
	} else {
		err = trace_item__put_pid(&item, t, common, TRACE_COMMON_PID, sample->tid);
		if (err)
			return err;
	}

	item.size = (1 + stacks->nr) * sizeof(u64);
	return trace_output__put(&t->output, &item, stacks->data);
}

/* For CALLCHAIN_DEFERRED */
int trace_stacks__process_deferred(struct trace_stacks *stacks, struct to_trace *t,
				   struct perf_sample *sample)
{
	u64 slot;
	int err = trace_stacks__start(stacks, t) ?:
		  trace_deferred__slot(&stacks->deferred, t, sample->tid, sample->deferred_cookie,
				       &slot);

	if (err)
		return err;

	stacks->nr = 0;
	err = add_chain(stacks, t, sample, false);
	return err < 0 ? err : trace_deferred__put(&stacks->deferred, slot, stacks->data + 1,
						   stacks->nr);
}

/* Turn an item into a record, now that nothing is missing.  0 means that it has no frames. */
ssize_t trace_stacks__encode(struct trace_stacks *stacks, struct to_trace *t,
			     const struct trace_item *item, const void *data, const void **payload)
{
	const struct trace_layout *layout = &t->layout;
	const u64 *frames = (const u64 *)data + 1;
	size_t nr = item->size / sizeof(u64) - 1;
	u32 size = stacks->class.fields[F_CALLER].offset;
	u8 *record = stacks->record;

	if (item->arg) {
		ssize_t more = trace_deferred__get(&stacks->deferred, item->arg,
						   stacks->merged + nr, stacks->max + 1 - nr);

		if (more < 0)
			return more;
		memcpy(stacks->merged, frames, nr * sizeof(*frames));
		frames = stacks->merged;
		nr += more;
	}
	if (nr > stacks->max) {
		nr = stacks->max;
		t->counts[TO_TRACE__CUT_STACKS] += stacks->fit < t->opts->max_stack;
	}

	/* Readers take the rest of the record for frames, so it has no padding. */
	memcpy(record, data, TRACE_COMMON_SIZE);
	trace_layout__put(layout, record + stacks->class.fields[F_SIZE].offset, nr, sizeof(s32));
	for (size_t i = 0; i < nr; i++, size += layout->long_size) {
		t->counts[TO_TRACE__ALIASES] += trace_frame__is_alias(frames[i]);
		trace_layout__put(layout, record + size,
				  trace_symtab__address(&t->symbols.symtab, frames[i]),
				  layout->long_size);
	}
	*payload = record;
	return nr ? size : 0;
}

void trace_stacks__exit(struct trace_stacks *stacks)
{
	trace_deferred__exit(&stacks->deferred);
	zfree(&stacks->data);
	zfree(&stacks->merged);
	zfree(&stacks->record);
}
