// SPDX-License-Identifier: GPL-2.0
/* Samples without a payload of their own become events of the system "perf". */
#include <errno.h>
#include <stdlib.h>
#include <event-parse.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/strlist.h"
#include "class.h"
#include "context.h"
#include "sample.h"

#define MAX_NAME	128

enum {
	F_IP, F_SYM, F_DSO, F_PERIOD, F_ADDR, F_PHYS_ADDR, F_DATA_SRC, F_WEIGHT, F_INS_LAT,
	F_WEIGHT3, F_TRANSACTION, F_CGROUP, F_DATA_PAGE_SIZE, F_CODE_PAGE_SIZE, F_COUNT,
	F_ENABLED, F_RUNNING, F_LOST, NR_FIELDS
};

/* An event has the fields for which its attr has these bits. */
static const struct {
	struct trace_field	field;
	u64			sample_type;
	u64			read_format;
} columns[NR_FIELDS] = {
	[F_IP]		= { { "ip", TRACE_FIELD__X64 }, PERF_SAMPLE_IP, 0 },
	[F_SYM]		= { { "sym", TRACE_FIELD__NAME }, PERF_SAMPLE_IP, 0 },
	[F_DSO]		= { { "dso", TRACE_FIELD__NAME }, PERF_SAMPLE_IP, 0 },
	[F_PERIOD]	= { { "period", TRACE_FIELD__U64 }, 0, 0 },
	[F_ADDR]	= { { "addr", TRACE_FIELD__X64 }, PERF_SAMPLE_ADDR, 0 },
	[F_PHYS_ADDR]	= { { "phys_addr", TRACE_FIELD__X64 }, PERF_SAMPLE_PHYS_ADDR, 0 },
	[F_DATA_SRC]	= { { "data_src", TRACE_FIELD__X64 }, PERF_SAMPLE_DATA_SRC, 0 },
	[F_WEIGHT]	= { { "weight", TRACE_FIELD__U64 }, PERF_SAMPLE_WEIGHT_TYPE, 0 },
	[F_INS_LAT]	= { { "ins_lat", TRACE_FIELD__U32 }, PERF_SAMPLE_WEIGHT_STRUCT, 0 },
	[F_WEIGHT3]	= { { "weight3", TRACE_FIELD__U32 }, PERF_SAMPLE_WEIGHT_STRUCT, 0 },
	[F_TRANSACTION]	= { { "transaction", TRACE_FIELD__X64 }, PERF_SAMPLE_TRANSACTION, 0 },
	[F_CGROUP]	= { { "cgroup", TRACE_FIELD__U64 }, PERF_SAMPLE_CGROUP, 0 },
	[F_DATA_PAGE_SIZE] = {
		{ "data_page_size", TRACE_FIELD__U64 }, PERF_SAMPLE_DATA_PAGE_SIZE, 0
	},
	[F_CODE_PAGE_SIZE] = {
		{ "code_page_size", TRACE_FIELD__U64 }, PERF_SAMPLE_CODE_PAGE_SIZE, 0
	},
	[F_COUNT]	= { { "count", TRACE_FIELD__U64 }, PERF_SAMPLE_READ, 0 },
	[F_ENABLED]	= {
		{ "time_enabled", TRACE_FIELD__U64 }, PERF_SAMPLE_READ,
		PERF_FORMAT_TOTAL_TIME_ENABLED
	},
	[F_RUNNING]	= {
		{ "time_running", TRACE_FIELD__U64 }, PERF_SAMPLE_READ,
		PERF_FORMAT_TOTAL_TIME_RUNNING
	},
	[F_LOST]	= { { "lost", TRACE_FIELD__U64 }, PERF_SAMPLE_READ, PERF_FORMAT_LOST },
};

struct sample_type {
	char			*name;
	struct trace_class	class;
	u8			columns[NR_FIELDS];
};

/* Is the first of a list of terms the name of an event, as in "cpu/mem-loads,ldlat=30/"? */
static bool names_event(const char *term, size_t len)
{
	static const char * const switches[] = {
		"inherit", "no-inherit", "overwrite", "no-overwrite", "percore", "aux-output",
		"time", "period", "freq",
	};

	for (size_t i = 0; i < ARRAY_SIZE(switches); i++) {
		if (len == strlen(switches[i]) && !strncmp(term, switches[i], len))
			return false;
	}
	return !memchr(term, '=', len);
}

/* Add words to @name, with '_' between them.  All but letters and digits ends a word. */
static void add_words(char *name, size_t size, const char *text, size_t len)
{
	size_t end = strlen(name);
	bool gap = true;

	for (size_t i = 0; i < len && end + 2 < size; i++) {
		if (!isascii(text[i]) || (!isalnum(text[i]) && text[i] != '_')) {
			gap = true;
			continue;
		}
		if (gap && (end || isdigit(text[i])))
			name[end++] = '_';
		name[end++] = text[i];
		gap = false;
	}
	name[end] = '\0';
}

/* From "cpu_core/cycles,period=9/ppp" make "cpu_core_cycles".  @size is at least 8. */
void trace_sample__name(const char *perf_name, bool tracepoint, char *name, size_t size)
{
	size_t len = strcspn(perf_name, "/");
	const char *colon = memchr(perf_name, ':', len), *terms = perf_name + len;

	if (tracepoint && colon)
		perf_name = colon + 1;

	len = terms - perf_name;
	colon = memrchr(perf_name, ':', len);
	if (colon && colon + 1 + strspn(colon + 1, "ukhIGHpPSDWebRX") == terms)
		len = colon - perf_name;

	*name = '\0';
	add_words(name, size, perf_name, len);
	if (*terms++) {
		len = strcspn(terms, ",/:");
		if (names_event(terms, len))
			add_words(name, size, terms, len);
	}
	if (!*name)
		strlcpy(name, "event", size);
}

static int trace_samples__name(struct trace_samples *samples, struct evsel *evsel, char **result)
{
	bool tracepoint = evsel->core.attr.type == PERF_TYPE_TRACEPOINT;
	char stem[MAX_NAME], name[MAX_NAME + 32];
	const char *prefix;
	int err;

	trace_sample__name(evsel__name(evsel), tracepoint, stem, sizeof(stem));

	/* Names that start with "perf_" are for perf's other records. */
	prefix = strstarts(stem, "perf_") ? "_" : "";
	scnprintf(name, sizeof(name), "%s%s", prefix, stem);
	for (int nr = 2; strlist__has_entry(samples->names, name); nr++) {
		/* Do not count up through thousands of events of one name. */
		if (nr == 100)
			nr += evsel->core.idx;
		scnprintf(name, sizeof(name), "%s%s_%d", prefix, stem, nr);
	}

	err = strlist__add(samples->names, name);
	*result = strdup(name);
	return err || !*result ? -ENOMEM : 0;
}

/* Names go by the order of the recording's events, whichever is sampled first. */
static int trace_samples__add_types(struct trace_samples *samples, struct evlist *evlist)
{
	int known = samples->nr, nr = evlist__nr_entries(evlist);
	struct sample_type *types;
	struct evsel *evsel;

	if (!samples->names)
		samples->names = strlist__new(NULL, NULL);
	types = samples->names ? reallocarray(samples->types, nr, sizeof(*types)) : NULL;
	if (!types)
		return -ENOMEM;

	memset(types + known, 0, (nr - known) * sizeof(*types));
	samples->types = types;
	samples->nr = nr;

	evlist__for_each_entry(evlist, evsel) {
		const struct perf_event_attr *attr = &evsel->core.attr;
		int idx = evsel->core.idx, err;

		/* Tracepoints need a name only where they are read as counters. */
		if (idx < known || idx >= nr ||
		    (attr->type == PERF_TYPE_TRACEPOINT && attr->sample_type & PERF_SAMPLE_RAW))
			continue;

		err = trace_samples__name(samples, evsel, &types[idx].name);
		if (err)
			return err;
	}
	return 0;
}

static int sample_type__define(struct sample_type *type, struct to_trace *t,
			       const struct perf_event_attr *attr)
{
	struct trace_field fields[NR_FIELDS];
	size_t nr = 0;

	for (int i = 0; i < NR_FIELDS; i++) {
		if ((columns[i].sample_type && !(attr->sample_type & columns[i].sample_type)) ||
		    (columns[i].read_format && !(attr->read_format & columns[i].read_format)))
			continue;
		type->columns[nr] = i;
		fields[nr++] = columns[i].field;
	}
	return trace_class__define(&type->class, t, "perf", type->name, fields, nr, NULL);
}

/* The session has set sample->id to that of the counter it is delivering. */
static void get_counter(const struct perf_sample *sample, u64 read_format, struct trace_value *all)
{
	struct sample_read_value *value = sample->read.group.values;

	all[F_ENABLED].num = sample->read.time_enabled;
	all[F_RUNNING].num = sample->read.time_running;
	if (!(read_format & PERF_FORMAT_GROUP)) {
		all[F_COUNT].num = sample->read.one.value;
		all[F_LOST].num = sample->read.one.lost;
		return;
	}

	sample_read_group__for_each(value, sample->read.group.nr, read_format) {
		if (value->id == sample->id) {
			all[F_COUNT].num = value->value;
			all[F_LOST].num = read_format & PERF_FORMAT_LOST ? value->lost : 0;
			break;
		}
	}
}

static int get_values(struct to_trace *t, const struct perf_sample *sample,
		      const struct perf_event_attr *attr, struct trace_value *all)
{
	struct trace_location *loc;
	int err = trace_symbols__find(&t->symbols, sample, sample->cpumode, sample->ip, &loc);

	if (err)
		return err;

	all[F_IP].num			= sample->ip;
	all[F_SYM]			= trace_value__string(loc->name ?: TRACE_UNKNOWN);
	all[F_DSO]			= trace_value__string(loc->object ?: TRACE_UNKNOWN);
	all[F_PERIOD].num		= sample->period;
	all[F_ADDR].num			= sample->addr;
	all[F_PHYS_ADDR].num		= sample->phys_addr;
	all[F_DATA_SRC].num		= sample->data_src;
	all[F_WEIGHT].num		= sample->weight;
	all[F_INS_LAT].num		= sample->ins_lat;
	all[F_WEIGHT3].num		= sample->weight3;
	all[F_TRANSACTION].num		= sample->transaction;
	all[F_CGROUP].num		= sample->cgroup;
	all[F_DATA_PAGE_SIZE].num	= sample->data_page_size;
	all[F_CODE_PAGE_SIZE].num	= sample->code_page_size;
	if (attr->sample_type & PERF_SAMPLE_READ)
		get_counter(sample, attr->read_format, all);
	return 0;
}

/* @sampler took the sample.  It is the leader, if sample->evsel is a member of a group. */
int trace_samples__write(struct trace_samples *samples, struct to_trace *t,
			 const struct perf_sample *sample, const struct evsel *sampler,
			 const struct trace_item *where)
{
	struct trace_value all[NR_FIELDS] = {}, values[NR_FIELDS];
	int idx = sample->evsel->core.idx, err = 0;
	struct sample_type *type;

	if (idx >= samples->nr)
		err = trace_samples__add_types(samples, t->session->evlist);
	if (err || idx >= samples->nr)
		return err ?: -EINVAL;

	type = &samples->types[idx];
	if (!type->name)
		err = trace_samples__name(samples, sample->evsel, &type->name);
	if (!err && !type->class.id)
		err = sample_type__define(type, t, &sampler->core.attr);
	err = err ?: get_values(t, sample, &sampler->core.attr, all);
	if (err)
		return err;

	for (int i = 0; i < type->class.nr_fields; i++)
		values[i] = all[type->columns[i]];
	return trace_class__emit(&type->class, t, where, sample->tid, values);
}

void trace_samples__exit(struct trace_samples *samples)
{
	while (samples->nr)
		free(samples->types[--samples->nr].name);
	zfree(&samples->types);
	strlist__delete(samples->names);
	samples->names = NULL;
}
