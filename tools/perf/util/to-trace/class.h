/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_CLASS_H
#define __PERF_TO_TRACE_CLASS_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <linux/types.h>

struct tep_event;
struct to_trace;
struct trace_item;

/* Every payload starts with u16 type, u8 flags, u8 preempt count and s32 pid. */
#define TRACE_COMMON_PID	4
#define TRACE_COMMON_SIZE	8

#define TRACE_CLASS_MAX_FIELDS	24

enum trace_field_type {
	TRACE_FIELD__S32,
	TRACE_FIELD__U32,
	TRACE_FIELD__X32,	/* X is printed in hex */
	TRACE_FIELD__U64,
	TRACE_FIELD__X64,
	TRACE_FIELD__LONG,
	TRACE_FIELD__PID,	/* is given a tid, and stores the task's pid in the trace */
	TRACE_FIELD__COMM,
	TRACE_FIELD__STRING,
	TRACE_FIELD__NAME,	/* a string that people filter by, and that is seldom long */
	TRACE_FIELD__BYTES,
	TRACE_FIELD__FRAMES,	/* comes last, and is not for trace_class__emit() */
};

struct trace_field {
	const char		*name;
	enum trace_field_type	type;
};

/* A number; or text or bytes, and their length */
struct trace_value {
	u64		num;
	const void	*data;
};

/**
 * struct trace_class - A type of event that the converter makes up.
 * @id: 0 until it is defined.
 * @nr_fields: Entries of @fields.
 * @size: Of the payload, without strings and bytes.
 * @fields: Where each is in the payload.
 */
struct trace_class {
	u16	id;
	u16	nr_fields;
	u32	size;
	struct {
		enum trace_field_type	type;
		u16			offset;
		u16			size;
	} fields[TRACE_CLASS_MAX_FIELDS];
};

int trace_class__define(struct trace_class *class, struct to_trace *t, const char *system,
			const char *name, const struct trace_field *fields, size_t nr,
			const char *print_fmt);
bool trace_class__adopt(struct trace_class *class, struct tep_event *format,
			const struct trace_field *fields, size_t nr);
int trace_class__emit(const struct trace_class *class, struct to_trace *t,
		      const struct trace_item *where, s32 tid, const struct trace_value *values);

int trace_item__put_pid(struct trace_item *item, struct to_trace *t, u8 *data, u32 offset, s32 tid);

static inline struct trace_value trace_value__number(u64 num)
{
	return (struct trace_value) { .num = num };
}

static inline struct trace_value trace_value__string(const char *str)
{
	return (struct trace_value) { .num = strlen(str), .data = str };
}

#endif /* __PERF_TO_TRACE_CLASS_H */
