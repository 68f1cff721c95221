// SPDX-License-Identifier: GPL-2.0
/*
 * From what a recording says of itself to the layout and metadata of a trace.
 * A pipe says it bit by bit, so everything is decided as late as it can be.
 */
#include <errno.h>
#include <stdlib.h>
#include <time.h>
#include <event-parse.h>
#include <linux/kernel.h>
#include <linux/log2.h>
#include <linux/zalloc.h>
#include "util/data-convert.h"
#include "util/debug.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/header.h"
#include "util/session.h"
#include "util/symbol.h"
#include "context.h"

/*
 * perf's payloads go up to 8 KiB, which no smaller page can hold.  Readers use
 * the page size of the file's header for every CPU.
 */
#define MIN_PAGE_SIZE	(16U << 10)
#define MAX_PAGE_SIZE	(1U << 20)

static bool format_prints_symbols(const char *system, const char *text, size_t size)
{
	/* Old kernels print call_site as a number, but a plugin looks it up. */
	static const char * const signs[] = { "%ps", "%pS", "%pf", "%pF", "%pB", "call_site" };

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++) {
		if (memmem(text, size, signs[i], strlen(signs[i])))
			return true;
	}
	return !strcmp(system, "ftrace");
}

static int to_trace__take_block(struct trace_sink *sink, enum trace_block kind, const char *system,
				const char *text, size_t size)
{
	struct to_trace *t = container_of(sink, struct to_trace, sink);

	switch (kind) {
	case TRACE_BLOCK__HEADER_PAGE:
		if (t->started) {
			pr_err("The tracing data comes after events that depend on it.\n");
			return -ECANCELED;
		}
		/* perf goes by the last tracing data, if there are several. */
		trace_metadata__exit(&t->meta);
		return 0;
	case TRACE_BLOCK__FORMAT:
		t->prints_symbols |= format_prints_symbols(system, text, size);
		return trace_metadata__add_format(&t->meta, system, text, size);
	case TRACE_BLOCK__PRINTK:
		trace_blob__add(&t->meta.printk, text, size);
		return t->meta.printk.err;
	case TRACE_BLOCK__KALLSYMS:
		trace_blob__add(&t->symbols.kernel.embedded, text, size);
		return t->symbols.kernel.embedded.err;
	case TRACE_BLOCK__CMDLINES:
		/* These are left from whatever ftrace traced last, under pids since reused. */
	case TRACE_BLOCK__HEADER_EVENT:
	default:
		return 0;
	}
}

/* @t is all zeros but for its target.  It needs to_trace__exit() even on failure. */
int to_trace__init(struct to_trace *t, const struct perf_data_convert_opts *opts)
{
	t->opts = opts;
	t->sink.block = to_trace__take_block;
	trace_tasks__init(&t->tasks);
	trace_output__init(&t->output, &t->layout, &t->target, &t->tasks, opts->comp_level);

	/* Trace Compass, which reads only version 6, applies a time extend too early. */
	if (opts->file_version == 6)
		t->output.buffer.max_delta = TRACE_PAGE_MAX_DELTA;

	return trace_symbols__init(&t->symbols);
}

void to_trace__exit(struct to_trace *t)
{
	trace_filter__exit(&t->filter);
	trace_symbols__exit(&t->symbols);
	trace_output__exit(&t->output);
	trace_tasks__exit(&t->tasks);
	trace_metadata__exit(&t->meta);
	zfree(&t->payload);
}

/* See what the recording's events call for, so as to pay for nothing else. */
void to_trace__survey(struct to_trace *t)
{
	struct evsel *evsel;

	t->symbols.machine = &t->session->machines.host;
	t->nr_evsels = evlist__nr_entries(t->session->evlist);

	evlist__for_each_entry(t->session->evlist, evsel) {
		const struct perf_event_attr *attr = &evsel->core.attr;
		bool payload = attr->type == PERF_TYPE_TRACEPOINT &&
			       attr->sample_type & PERF_SAMPLE_RAW;

		t->has_switches |= attr->context_switch;
		if (evsel__is_dummy_event(evsel))
			continue;

		t->tasks.has_tracepoints |= payload;
		if (!payload || attr->sample_type & PERF_SAMPLE_READ ||
		    (t->opts->max_stack &&
		     attr->sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER)))
			t->symbols.follow_tasks = true;
	}
}

/* Match the options to the recording, once its header is known. */
int to_trace__prepare(struct to_trace *t)
{
	struct perf_env *env = perf_session__env(t->session);

	if (t->prepared)
		return 0;
	t->prepared = true;

	to_trace__survey(t);
	if (symbol__init(env) ||
	    trace_filter__init(&t->filter, t->session, t->opts->time_str, t->opts->cpu_list))
		return -ECANCELED;

	if (t->opts->tod && !env->clock.enabled) {
		pr_err("--tod needs clock data, which the recording lacks. Record with -k, as in 'perf record -k mono'.\n");
		return -ECANCELED;
	}
	return 0;
}

/* For a recording without tracing data.  If in doubt, 8 holds any address. */
static unsigned int guess_long_size(struct to_trace *t)
{
	const char *arch = perf_session__env(t->session)->arch;
	const struct trace_kmaps *maps = &t->symbols.kernel.maps;

	/* Under linux32, a 64-bit kernel goes by the name of a 32-bit one. */
	if (!arch || !*arch || strstr(arch, "64") || !strcmp(arch, "s390x") ||
	    !strcmp(arch, "alpha") || !strcmp(arch, "armv8l") ||
	    maps->ref > UINT_MAX || maps->kernel.start > UINT_MAX)
		return 8;
	return 4;
}

/* Before the first record.  Payloads are copied, so the layout is the recording's. */
int to_trace__start(struct to_trace *t)
{
	struct tep_handle *tep = t->session->tevent.pevent;
	struct trace_layout *layout = &t->layout;
	int err = to_trace__prepare(t);

	if (err || t->started)
		return err;

	layout->page_size = MIN_PAGE_SIZE;
	if (tep) {
		layout->big_endian = tep_is_file_bigendian(tep);
		layout->long_size = tep_get_long_size(tep);
		layout->page_size = max_t(u32, tep_get_page_size(tep), MIN_PAGE_SIZE);
	} else {
		layout->big_endian = (BYTE_ORDER == BIG_ENDIAN) != t->session->header.needs_swap;
		layout->long_size = guess_long_size(t);
	}

	if ((layout->long_size != 4 && layout->long_size != 8) ||
	    layout->page_size > MAX_PAGE_SIZE || !is_power_of_2(layout->page_size)) {
		pr_err("The tracing data is damaged: it has longs of %u bytes and pages of %u.\n",
		       layout->long_size, layout->page_size);
		return -ECANCELED;
	}

	t->symbols.symtab.narrow = layout->long_size == 4;
	t->payload = malloc(layout->page_size);
	t->started = t->payload;
	return t->started ? 0 : -ENOMEM;
}

/* By ftrace's name, where ftrace has the clock */
static const char *clock_name(struct evlist *evlist)
{
	const struct perf_event_attr *attr;

	if (!evlist__nr_entries(evlist))
		return "perf";

	attr = &evlist__first(evlist)->core.attr;
	if (!attr->use_clockid)
		return "perf";

	switch (attr->clockid) {
	case CLOCK_MONOTONIC:
		return "mono";
	case CLOCK_MONOTONIC_RAW:
		return "mono_raw";
	case CLOCK_BOOTTIME:
		return "boot";
	case CLOCK_REALTIME:
		return "realtime";
	case CLOCK_TAI:
		return "tai";
	default:
		return "unknown";
	}
}

/* After the last record: fill in the rest of the metadata. */
int to_trace__describe(struct to_trace *t)
{
	const struct perf_env *env = perf_session__env(t->session);
	struct trace_symbols *syms = &t->symbols;
	struct trace_metadata *meta = &t->meta;
	const struct trace_kallsyms none = {};
	bool with_kernel = to_trace__needs_kernel(t) || symbol_conf.kallsyms_name ||
			   symbol_conf.vmlinux_name;
	int err;

	meta->creator = perf_version_string;
	meta->clock = clock_name(t->session->evlist);
	if (t->opts->tod)
		meta->time_offset = env->clock.tod_ns - env->clock.clockid_ns;

	/* For what a recording does not state, the env has stand-ins. */
	if (env->nr_cpus_online > 0 && env->nr_cpus_avail > 0)
		meta->nr_cpus = min(env->nr_cpus_avail, MAX_NR_CPUS);
	if (env->arch)
		trace_blob__addf(&meta->uname, "Linux %s %s %s", env->hostname ?: "(none)",
				 env->os_release ?: "(none)", env->arch);

	err = with_kernel ? trace_kernel__load(&syms->kernel, syms->machine) : 0;
	return err ?: trace_tasks__write(&t->tasks, &meta->cmdlines) ?:
	       trace_symtab__write(&syms->symtab, with_kernel ? &syms->kernel.table : &none,
				   &meta->kallsyms);
}
