// SPDX-License-Identifier: GPL-2.0
/* Made-up events: one list of fields gives both the format and the payloads. */
#include <errno.h>
#include <event-parse.h>
#include <linux/kernel.h>
#include "util/debug.h"
#include "util/session.h"
#include "class.h"
#include "context.h"

/* KernelShark keeps ids in an s16.  The kernel counts up, so these count down. */
#define FIRST_ID	32767
/* ftrace's own events have fixed ids, which readers have been known to assume. */
#define LAST_ID		32

/* No event has more than two long strings, so any of them fits the smallest page. */
#define MAX_DYNAMIC	7680

#define LONG_SIZED	0

static const struct {
	const char	*declaration;
	const char	*array;
	u8		size;
	u16		count;
	bool		is_signed;
	const char	*conversion;
} types[] = {
	[TRACE_FIELD__S32]	= { "int",		"",	4, 1, true,  "%d" },
	[TRACE_FIELD__U32]	= { "u32",		"",	4, 1, false, "%u" },
	[TRACE_FIELD__X32]	= { "u32",		"",	4, 1, false, "0x%x" },
	[TRACE_FIELD__U64]	= { "u64",		"",	8, 1, false, "%llu" },
	[TRACE_FIELD__X64]	= { "u64",		"",	8, 1, false, "0x%llx" },
	[TRACE_FIELD__LONG]	= { "long",		"",	LONG_SIZED, 1, true, "%ld" },
	[TRACE_FIELD__PID]	= { "pid_t",		"",	4, 1, true,  "%d" },
	[TRACE_FIELD__COMM]	= { "char",		"[16]",	1, 16, false, "%s" },
	[TRACE_FIELD__STRING]	= { "__data_loc char[]", "",	4, 1, false, "%s" },
	[TRACE_FIELD__NAME]	= { "char",		"[256]", 1, 256, false, "%s" },
	[TRACE_FIELD__BYTES]	= { "__data_loc u8[]",	"",	4, 1, false, "%s" },
	[TRACE_FIELD__FRAMES]	= { "unsigned long",	"[8]",	LONG_SIZED, 8, false, "%lx" },
};

static int to_trace__new_id(struct to_trace *t)
{
	struct tep_handle *tep = t->session->tevent.pevent;
	int id = t->last_id ? t->last_id - 1 : FIRST_ID;

	while (id >= LAST_ID && tep && tep_find_event(tep, id))
		id--;
	if (id < LAST_ID) {
		pr_err("The recording has more than the %d types of event that a trace can have.\n",
		       FIRST_ID - LAST_ID + 1);
		return -ECANCELED;
	}
	t->last_id = id;
	return id;
}

/*
 * libtraceevent's filters do not swap a __data_loc, so on most machines they
 * would match nothing in a big-endian trace.  There, names take a fixed room.
 */
static enum trace_field_type stored_type(const struct to_trace *t, enum trace_field_type type)
{
	return type == TRACE_FIELD__NAME && !t->layout.big_endian ? TRACE_FIELD__STRING : type;
}

/* "name=value", for every field */
static void add_print_fmt(struct trace_blob *text, const struct trace_class *class,
			  const struct trace_field *fields)
{
	size_t nr = class->nr_fields;

	trace_blob__addf(text, "\"");
	for (size_t i = 0; i < nr; i++)
		trace_blob__addf(text, "%s%s=%s", i ? " " : "", fields[i].name,
				 types[fields[i].type].conversion);
	trace_blob__addf(text, "\"");

	for (size_t i = 0; i < nr; i++) {
		const char *name = fields[i].name;

		if (class->fields[i].type == TRACE_FIELD__STRING)
			trace_blob__addf(text, ", __get_str(%s)", name);
		else if (fields[i].type == TRACE_FIELD__BYTES)
			trace_blob__addf(text,
					 ", __print_hex_str(__get_dynamic_array(%s), __get_dynamic_array_len(%s))",
					 name, name);
		else
			trace_blob__addf(text, ", REC->%s", name);
	}
}

/* Give @class an id and a layout, and the trace its format.  @print_fmt may be NULL. */
int trace_class__define(struct trace_class *class, struct to_trace *t, const char *system,
			const char *name, const struct trace_field *fields, size_t nr,
			const char *print_fmt)
{
	struct trace_blob text = {};
	int err, id;

	if (nr > TRACE_CLASS_MAX_FIELDS)
		return -E2BIG;
	id = to_trace__new_id(t);
	if (id < 0)
		return id;

	*class = (struct trace_class) { .id = id, .nr_fields = nr, .size = TRACE_COMMON_SIZE };
	trace_blob__addf(&text,
			 "name: %s\nID: %d\nformat:\n"
			 "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
			 "\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n"
			 "\tfield:unsigned char common_preempt_count;\toffset:3;\tsize:1;\tsigned:0;\n"
			 "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n", name, id);

	for (size_t i = 0; i < nr; i++) {
		enum trace_field_type type = stored_type(t, fields[i].type);
		u32 unit = types[type].size ?: t->layout.long_size;
		u32 offset = round_up(class->size, unit), size = unit * types[type].count;

		class->fields[i].type = type;
		class->fields[i].offset = offset;
		class->fields[i].size = size;
		class->size = offset + size;
		trace_blob__addf(&text, "\tfield:%s %s%s;\toffset:%u;\tsize:%u;\tsigned:%d;\n",
				 types[type].declaration, fields[i].name, types[type].array,
				 offset, size, types[type].is_signed);
	}

	trace_blob__addf(&text, "\nprint fmt: %s", print_fmt ?: "");
	if (!print_fmt)
		add_print_fmt(&text, class, fields);
	trace_blob__addf(&text, "\n");

	err = text.err ?: trace_metadata__add_format(&t->meta, system, text.data, text.size);
	trace_blob__exit(&text);
	return err;
}

/*
 * Make @class write events of a recorded @format.  Fields that only the format
 * has will be 0.  Fails if one of @fields is not there, or of another type.
 */
bool trace_class__adopt(struct trace_class *class, struct tep_event *format,
			const struct trace_field *fields, size_t nr)
{
	struct trace_class new = { .id = format->id, .nr_fields = nr, .size = TRACE_COMMON_SIZE };
	struct tep_format_field *field;

	for (field = format->format.fields; field; field = field->next) {
		if (field->offset < TRACE_COMMON_SIZE || field->offset > MAX_DYNAMIC / 2 ||
		    field->size < 1 || field->size > MAX_DYNAMIC / 2)
			return false;
		new.size = max_t(u32, new.size, field->offset + field->size);
	}

	for (size_t i = 0; i < nr; i++) {
		enum trace_field_type type = fields[i].type;
		bool fits;

		field = tep_find_field(format, fields[i].name);
		if (!field)
			return false;

		if (field->flags & TEP_FIELD_IS_DYNAMIC) {
			fits = type == TRACE_FIELD__COMM && field->size == sizeof(u32) &&
			       field->type && strstr(field->type, "__data_loc");
			type = TRACE_FIELD__STRING;
		} else if (type == TRACE_FIELD__PID) {
			fits = field->size == sizeof(s32);
		} else {
			fits = type == TRACE_FIELD__COMM || field->size <= (int)sizeof(u64);
		}
		if (!fits)
			return false;

		new.fields[i].type = type;
		new.fields[i].offset = field->offset;
		new.fields[i].size = field->size;
	}
	*class = new;
	return true;
}

/* Store the pid of @tid in the @data of @item, and have it corrected later if need be. */
int trace_item__put_pid(struct trace_item *item, struct to_trace *t, u8 *data, u32 offset, s32 tid)
{
	u32 serial;
	s32 pid;
	int err = trace_tasks__pid(&t->tasks, tid, &pid, &serial);

	if (err)
		return err;

	trace_layout__put(&t->layout, data + offset, pid, sizeof(pid));
	if (serial) {
		if (item->nr_pids == TRACE_ITEM_PIDS)
			return -E2BIG;
		item->pids[item->nr_pids].offset = offset;
		item->pids[item->nr_pids++].serial = serial;
	}
	return 0;
}

/* A newline would let a name pass for a line of the report. */
static void put_text(u8 *to, const char *from, size_t len)
{
	for (size_t i = 0; i < len; i++)
		to[i] = from[i] == '\n' || from[i] == '\r' ? '?' : from[i];
	to[len] = '\0';
}

/* Append a string or bytes to the payload, and return the __data_loc word. */
static u32 put_dynamic(struct to_trace *t, struct trace_item *item, bool is_text,
		       const struct trace_value *value)
{
	u32 offset = item->size, len = min_t(u64, value->num, MAX_DYNAMIC);

	if (len < value->num)
		t->counts[TO_TRACE__CUT_FIELDS]++;

	if (is_text)
		put_text(t->payload + offset, value->data, len++);
	else if (len)
		memcpy(t->payload + offset, value->data, len);
	item->size += len;
	return len << 16 | offset;
}

/* Write an event of the task @tid, with the time and CPU of @where. */
int trace_class__emit(const struct trace_class *class, struct to_trace *t,
		      const struct trace_item *where, s32 tid, const struct trace_value *values)
{
	struct trace_item item = { .time = where->time, .cpu = where->cpu, .size = class->size };
	u8 *payload = t->payload;
	int err;

	memset(payload, 0, class->size);
	trace_layout__put(&t->layout, payload, class->id, sizeof(u16));
	err = trace_item__put_pid(&item, t, payload, TRACE_COMMON_PID, tid);

	for (int i = 0; i < class->nr_fields && !err; i++) {
		enum trace_field_type type = class->fields[i].type;
		u32 offset = class->fields[i].offset, size = class->fields[i].size;
		u64 num = values[i].num;

		if (type == TRACE_FIELD__PID) {
			err = trace_item__put_pid(&item, t, payload, offset, num);
		} else if (type == TRACE_FIELD__COMM || type == TRACE_FIELD__NAME) {
			t->counts[TO_TRACE__CUT_FIELDS] += num >= size && type == TRACE_FIELD__NAME;
			put_text(payload + offset, values[i].data, min_t(u64, num, size - 1));
		} else {
			if (type == TRACE_FIELD__STRING || type == TRACE_FIELD__BYTES) {
				if (item.size + min_t(u64, num, MAX_DYNAMIC) >= t->layout.page_size)
					return -EMSGSIZE;
				num = put_dynamic(t, &item, type == TRACE_FIELD__STRING,
						  &values[i]);
			}
			trace_layout__put(&t->layout, payload + offset, num, size);
		}
	}
	return err ?: trace_output__put(&t->output, &item, payload);
}
