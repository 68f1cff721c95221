// SPDX-License-Identifier: GPL-2.0
/*
 * --all: an event for each of the kernel's other records.  The session has
 * swapped them, and checked their sizes and that their strings end.
 */
#include <errno.h>
#include <inttypes.h>
#include <linux/kernel.h>
#include "util/event.h"
#include "util/evsel.h"
#include "util/sample.h"
#include "context.h"
#include "record.h"

/**
 * struct column - A field of an event, and where in the record its value is.
 * @field: Name and type.
 * @offset: In the record.  If 0, it is @misc or the type's own function that says.
 * @size: Of the number or the bytes there.
 * @misc: The bit of the record's header that the field shows.
 */
struct column {
	struct trace_field	field;
	u16			offset;
	u16			size;
	u16			misc;
};

#define AS(name, type, member)								\
	{ { name, TRACE_FIELD__##type }, offsetof(union perf_event, member),		\
	  sizeof(((union perf_event *)NULL)->member), 0 }
#define COPY(type, record, member)	AS(#member, type, record.member)
#define MISC(name, bit)		{ { name, TRACE_FIELD__U32 }, 0, 0, PERF_RECORD_MISC_##bit }
#define OWN(name, type)		{ { name, TRACE_FIELD__##type }, 0, 0, 0 }

static const struct column mmap_columns[] = {
	COPY(S32, mmap, pid), COPY(S32, mmap, tid), COPY(X64, mmap, start), COPY(X64, mmap, len),
	COPY(X64, mmap, pgoff), MISC("data", MMAP_DATA), COPY(STRING, mmap, filename),
};

static const struct column mmap2_columns[] = {
	COPY(S32, mmap2, pid), COPY(S32, mmap2, tid), COPY(X64, mmap2, start),
	COPY(X64, mmap2, len), COPY(X64, mmap2, pgoff),
	OWN("maj", U32), OWN("min", U32), OWN("ino", U64), OWN("ino_generation", U64),
	OWN("build_id", BYTES),
	COPY(X32, mmap2, prot), COPY(X32, mmap2, flags), MISC("data", MMAP_DATA),
	COPY(STRING, mmap2, filename),
};

static const struct column comm_columns[] = {
	COPY(S32, comm, pid), COPY(S32, comm, tid), MISC("exec", COMM_EXEC),
	COPY(STRING, comm, comm),
};

static const struct column task_columns[] = {
	COPY(S32, fork, pid), COPY(S32, fork, ppid), COPY(S32, fork, tid), COPY(S32, fork, ptid),
	COPY(U64, fork, time),
};

static const struct column read_columns[] = {
	COPY(S32, read, pid), COPY(S32, read, tid),
	OWN("value", U64), OWN("time_enabled", U64), OWN("time_running", U64), OWN("id", U64),
	OWN("lost", U64), OWN("members", STRING),
};

static const struct column throttle_columns[] = {
	COPY(U64, throttle, time), COPY(U64, throttle, id), COPY(U64, throttle, stream_id),
};

static const struct column lost_columns[] = {
	COPY(U64, lost, id), COPY(U64, lost, lost),
};

static const struct column lost_samples_columns[] = {
	COPY(U64, lost_samples, lost), MISC("bpf", LOST_SAMPLES_BPF),
};

static const struct column switch_columns[] = {
	MISC("out", SWITCH_OUT), MISC("preempt", SWITCH_OUT_PREEMPT),
};

static const struct column switch_cpu_wide_columns[] = {
	MISC("out", SWITCH_OUT), MISC("preempt", SWITCH_OUT_PREEMPT),
	COPY(S32, context_switch, next_prev_pid), COPY(S32, context_switch, next_prev_tid),
};

static const struct column namespaces_columns[] = {
	COPY(S32, namespaces, pid), COPY(S32, namespaces, tid),
	COPY(U64, namespaces, nr_namespaces),
	OWN("net_dev", U64), OWN("net_ino", U64),
	OWN("uts_dev", U64), OWN("uts_ino", U64),
	OWN("ipc_dev", U64), OWN("ipc_ino", U64),
	OWN("pid_dev", U64), OWN("pid_ino", U64),
	OWN("user_dev", U64), OWN("user_ino", U64),
	OWN("mnt_dev", U64), OWN("mnt_ino", U64),
	OWN("cgroup_dev", U64), OWN("cgroup_ino", U64),
};

static const struct column cgroup_columns[] = {
	COPY(U64, cgroup, id), COPY(STRING, cgroup, path),
};

static const struct column ksymbol_columns[] = {
	COPY(X64, ksymbol, addr), COPY(U32, ksymbol, len), COPY(U32, ksymbol, ksym_type),
	COPY(X32, ksymbol, flags), COPY(STRING, ksymbol, name),
};

static const struct column bpf_event_columns[] = {
	COPY(U32, bpf, type), COPY(X32, bpf, flags), COPY(U32, bpf, id), COPY(BYTES, bpf, tag),
};

static const struct column text_poke_columns[] = {
	COPY(X64, text_poke, addr), COPY(U32, text_poke, old_len), COPY(U32, text_poke, new_len),
	OWN("old_bytes", BYTES), OWN("new_bytes", BYTES),
};

static const struct column aux_columns[] = {
	COPY(X64, aux, aux_offset), COPY(X64, aux, aux_size), COPY(X64, aux, flags),
};

static const struct column aux_output_hw_id_columns[] = {
	COPY(X64, aux_output_hw_id, hw_id),
};

static const struct column itrace_start_columns[] = {
	COPY(S32, itrace_start, pid), COPY(S32, itrace_start, tid),
};

/* Every event ends with these. */
static const struct trace_field common_fields[] = {
	{ "cpumode", TRACE_FIELD__COMM },
	{ "sample_pid", TRACE_FIELD__S32 },
	{ "sample_tid", TRACE_FIELD__S32 },
	{ "sample_id", TRACE_FIELD__U64 },
	{ "sample_stream_id", TRACE_FIELD__U64 },
};

/* What the functions below fill in: the values of the OWN() columns, which are adjacent */
struct own_values {
	struct trace_value	*values;
	struct trace_blob	text;
};

/* A record has either the file's inode or its build id. */
static void fill_mmap2(const union perf_event *event, const struct evsel *evsel __maybe_unused,
		       struct own_values *own)
{
	const struct perf_record_mmap2 *record = &event->mmap2;

	own->values[4].data = record->build_id;
	if (record->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
		own->values[4].num = min_t(size_t, record->build_id_size, sizeof(record->build_id));
	} else {
		own->values[0].num = record->maj;
		own->values[1].num = record->min;
		own->values[2].num = record->ino;
		own->values[3].num = record->ino_generation;
	}
}

static u64 take(const __u64 **next, const __u64 *end, bool present)
{
	return present && *next < end ? *(*next)++ : 0;
}

/* The fields are the leader's.  The other counters of a group are listed as id:value:lost. */
static void fill_read(const union perf_event *event, const struct evsel *evsel,
		      struct own_values *own)
{
	u64 format = evsel ? evsel->core.attr.read_format : 0, nr;
	const __u64 *next = &event->read.value, *end = (const void *)event + event->header.size;
	bool group = format & PERF_FORMAT_GROUP;

	nr = take(&next, end, true);
	own->values[1].num = take(&next, end, format & PERF_FORMAT_TOTAL_TIME_ENABLED);
	own->values[2].num = take(&next, end, format & PERF_FORMAT_TOTAL_TIME_RUNNING);
	own->values[0].num = group ? take(&next, end, nr) : nr;
	own->values[3].num = take(&next, end, format & PERF_FORMAT_ID);
	own->values[4].num = take(&next, end, format & PERF_FORMAT_LOST);

	for (u64 i = 1; group && i < nr && next < end; i++) {
		u64 value = take(&next, end, true);
		u64 id = take(&next, end, format & PERF_FORMAT_ID);

		trace_blob__addf(&own->text, "%s%" PRIu64 ":%" PRIu64 ":%" PRIu64, i > 1 ? "," : "",
				 id, value, take(&next, end, format & PERF_FORMAT_LOST));
	}
	own->values[5] = (struct trace_value) { .num = own->text.size, .data = own->text.data };
}

static void fill_namespaces(const union perf_event *event, const struct evsel *evsel __maybe_unused,
			    struct own_values *own)
{
	for (u64 i = 0; i < event->namespaces.nr_namespaces && i <= CGROUP_NS_INDEX; i++) {
		own->values[2 * i].num = event->namespaces.link_info[i].dev;
		own->values[2 * i + 1].num = event->namespaces.link_info[i].ino;
	}
}

static void fill_text_poke(const union perf_event *event, const struct evsel *evsel __maybe_unused,
			   struct own_values *own)
{
	const struct perf_record_text_poke_event *record = &event->text_poke;

	own->values[0] = (struct trace_value) { record->old_len, record->bytes };
	own->values[1] = (struct trace_value) { record->new_len, record->bytes + record->old_len };
}

#define TYPE(name, columns, fill)	{ "perf_" name, columns, ARRAY_SIZE(columns), fill }

static const struct record_type {
	const char		*name;
	const struct column	*columns;
	size_t			nr;
	void			(*fill)(const union perf_event *event, const struct evsel *evsel,
					struct own_values *own);
} types[PERF_RECORD_MAX] = {
	[PERF_RECORD_MMAP]		= TYPE("mmap", mmap_columns, NULL),
	[PERF_RECORD_MMAP2]		= TYPE("mmap2", mmap2_columns, fill_mmap2),
	[PERF_RECORD_COMM]		= TYPE("comm", comm_columns, NULL),
	[PERF_RECORD_FORK]		= TYPE("fork", task_columns, NULL),
	[PERF_RECORD_EXIT]		= TYPE("exit", task_columns, NULL),
	[PERF_RECORD_READ]		= TYPE("read", read_columns, fill_read),
	[PERF_RECORD_THROTTLE]		= TYPE("throttle", throttle_columns, NULL),
	[PERF_RECORD_UNTHROTTLE]	= TYPE("unthrottle", throttle_columns, NULL),
	[PERF_RECORD_LOST]		= TYPE("lost", lost_columns, NULL),
	[PERF_RECORD_LOST_SAMPLES]	= TYPE("lost_samples", lost_samples_columns, NULL),
	[PERF_RECORD_SWITCH]		= TYPE("switch", switch_columns, NULL),
	[PERF_RECORD_SWITCH_CPU_WIDE]	= TYPE("switch_cpu_wide", switch_cpu_wide_columns, NULL),
	[PERF_RECORD_NAMESPACES]	= TYPE("namespaces", namespaces_columns, fill_namespaces),
	[PERF_RECORD_CGROUP]		= TYPE("cgroup", cgroup_columns, NULL),
	[PERF_RECORD_KSYMBOL]		= TYPE("ksymbol", ksymbol_columns, NULL),
	[PERF_RECORD_BPF_EVENT]		= TYPE("bpf_event", bpf_event_columns, NULL),
	[PERF_RECORD_TEXT_POKE]		= TYPE("text_poke", text_poke_columns, fill_text_poke),
	[PERF_RECORD_AUX]		= TYPE("aux", aux_columns, NULL),
	[PERF_RECORD_AUX_OUTPUT_HW_ID]	= TYPE("aux_output_hw_id", aux_output_hw_id_columns, NULL),
	[PERF_RECORD_ITRACE_START]	= TYPE("itrace_start", itrace_start_columns, NULL),
};

static const char * const cpumodes[PERF_RECORD_MISC_CPUMODE_MASK + 1] = {
	[PERF_RECORD_MISC_KERNEL]	= "kernel",
	[PERF_RECORD_MISC_USER]		= "user",
	[PERF_RECORD_MISC_HYPERVISOR]	= "hypervisor",
	[PERF_RECORD_MISC_GUEST_KERNEL]	= "guest_kernel",
	[PERF_RECORD_MISC_GUEST_USER]	= "guest_user",
};

static int record_type__define(const struct record_type *type, struct trace_class *class,
			       struct to_trace *t)
{
	struct trace_field fields[TRACE_CLASS_MAX_FIELDS];

	for (size_t i = 0; i < type->nr; i++)
		fields[i] = type->columns[i].field;
	memcpy(fields + type->nr, common_fields, sizeof(common_fields));

	return trace_class__define(class, t, "perf", type->name, fields,
				   type->nr + ARRAY_SIZE(common_fields), NULL);
}

static struct trace_value column__value(const struct column *column, const union perf_event *event)
{
	const void *at = (const void *)event + column->offset;

	if (!column->offset)
		return trace_value__number(!!(event->header.misc & column->misc));
	if (column->field.type == TRACE_FIELD__STRING)
		return trace_value__string(at);
	if (column->field.type == TRACE_FIELD__BYTES)
		return (struct trace_value) { .num = column->size, .data = at };
	if (column->size == sizeof(u16))
		return trace_value__number(*(const u16 *)at);
	if (column->size == sizeof(u32))
		return trace_value__number(*(const u32 *)at);
	return trace_value__number(*(const u64 *)at);
}

int trace_records__write(struct trace_records *records, struct to_trace *t,
			 const union perf_event *event, const struct perf_sample *sample,
			 const struct trace_item *where)
{
	const struct record_type *type = &types[event->header.type];
	struct trace_class *class = &records->classes[event->header.type];
	struct trace_value values[TRACE_CLASS_MAX_FIELDS], *common = values + type->nr;
	struct own_values own = {};
	int err = class->id ? 0 : record_type__define(type, class, t);

	if (err)
		return err;

	for (size_t i = 0; i < type->nr; i++) {
		values[i] = column__value(&type->columns[i], event);
		if (!own.values && !type->columns[i].offset && !type->columns[i].misc)
			own.values = &values[i];
	}
	if (type->fill)
		type->fill(event, sample->evsel, &own);

	common[0] = trace_value__string(cpumodes[sample->cpumode] ?: "unknown");
	common[1] = trace_value__number(sample->pid);
	common[2] = trace_value__number(sample->tid);
	/* The kernel counts ids from 1. */
	common[3] = trace_value__number(sample->id == -1ULL ? 0 : sample->id);
	common[4] = trace_value__number(sample->stream_id == -1ULL ? 0 : sample->stream_id);

	/* Without a sample_id the task that was running is not known. */
	err = own.text.err ?:
	      trace_class__emit(class, t, where, (s32)sample->tid < 0 ? 0 : sample->tid, values);
	trace_blob__exit(&own.text);
	return err;
}
