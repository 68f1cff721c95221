// SPDX-License-Identifier: GPL-2.0
/* Tell the user what is in the trace, what is not, and what to do about it. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include "util/debug.h"
#include "util/event.h"
#include "util/evlist.h"
#include "util/session.h"
#include "context.h"
#include "summary.h"

static void __printf(1, 2) pr_notice(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	fputs("[ perf data convert: ", stderr);
	vfprintf(stderr, fmt, args);
	fputs(" ]\n", stderr);
	va_end(args);
}

static void say_count(const char *before, u64 count, const char *after)
{
	if (count)
		pr_notice("%s%" PRIu64 " %s", before, count, after);
}

static void print_totals(const struct to_trace *t, const char *input)
{
	const struct trace_buffer *buffer = &t->output.buffer;
	u64 events = 0, lost = 0;
	u32 cpus = 0;

	for (u32 nr = 0; nr < buffer->nr_cpus; nr++) {
		if (buffer->cpus[nr]) {
			events += buffer->cpus[nr]->events;
			lost = add_saturating(lost, buffer->cpus[nr]->lost);
			cpus++;
		}
	}
	pr_notice("Converted '%s' into trace.dat data '%s'", input, t->target.path);
	pr_notice("Converted and wrote %.3f MB (%" PRIu64 " events, %u CPUs, %" PRIu64 " lost)",
		  t->target.size / 1024.0 / 1024.0, events, cpus, lost);
	say_count("", t->output.nr_stacks, "of the events are call stacks");
}

static void print_left_out(const struct to_trace *t)
{
	const struct events_stats *stats = evlist__stats(t->session->evlist);
	const char *left = "Left out ";

	say_count(left, t->counts[TO_TRACE__FILTERED], "events that do not match the filters");
	/* The session's count has 32 bits. */
	say_count(left, (u32)(stats->nr_events[PERF_RECORD_SAMPLE] - t->counts[TO_TRACE__SAMPLES]),
		  "samples whose counter is unknown, or had not moved");
	say_count(left, t->counts[TO_TRACE__SIDE_BAND], "side-band records; --all converts them");
	say_count(left, t->counts[TO_TRACE__NO_SWITCH],
		  "context switch records without a CPU number; record with --sample-cpu");
	say_count(left, stats->nr_unknown_events, "records of unknown type");
	say_count(left, stats->nr_events[PERF_RECORD_STAT],
		  "counter readings; see 'perf stat report'");
	say_count(left, stats->nr_events[PERF_RECORD_AUXTRACE] + t->counts[TO_TRACE__AUX_SAMPLES],
		  "blocks of hardware trace; 'perf inject --itrace' decodes them into samples");
	say_count("Left out the user frames of ", t->counts[TO_TRACE__NO_UNWINDER],
		  "stacks, as this perf was built without libdw");
	say_count("Cut short ", t->counts[TO_TRACE__CUT_STACKS], "stacks that do not fit a page");
	say_count("Cut short ", t->counts[TO_TRACE__CUT_FIELDS], "strings that are too long");
}

static void print_notices(const struct to_trace *t)
{
	const struct trace_symbols *syms = &t->symbols;

	say_count("", t->output.nr_late,
		  "events came too late to be sorted, and are out of order at their true time");
	say_count("", t->counts[TO_TRACE__NO_CPU],
		  "samples have no CPU number and are on CPU 0; record with --sample-cpu");
	if (t->output.first == TRACE_NO_TIME && t->output.last)
		pr_notice("The recording has no times: events are in file order, 1 us apart; record with -T");
	else
		say_count("", t->counts[TO_TRACE__NO_TIME],
			  "samples have no time, and are at the start");
	say_count("", t->counts[TO_TRACE__ALIASES],
		  "frames have an alias for an address, as the real one has another name");

	if (syms->kernel.tried && !syms->kernel.table.nr &&
	    (to_trace__needs_kernel(t) || syms->kernel_samples))
		pr_notice("No symbols of the recorded kernel were found; supply them with --kallsyms or --vmlinux");
	if (syms->untrusted)
		pr_notice("Files without a build id may differ from the recorded ones, and were not used; name their root with --symfs");
}

void to_trace__print_summary(const struct to_trace *t, const char *input)
{
	print_totals(t, input);
	print_left_out(t);
	print_notices(t);
}
