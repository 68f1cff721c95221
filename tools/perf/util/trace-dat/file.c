// SPDX-License-Identifier: GPL-2.0
/* What goes where in a trace.dat; see trace-cmd.dat.v6(5) and trace-cmd.dat.v7(5). */
#include <linux/kernel.h>
#include "buffer.h"
#include "file.h"
#include "metadata.h"
#include "target.h"

#define SECTION_COMPRESSED	1
#define SECTION_HEADER_SIZE	16

/* In the order of version 6.  "trace-cmd convert" needs them all, even if empty. */
static const struct {
	enum trace_dat_id	id;
	const char		*name;
} sections[] = {
	{ TRACE_DAT__HEADER_INFO,	"headers" },
	{ TRACE_DAT__FTRACE_EVENTS,	"ftrace events" },
	{ TRACE_DAT__EVENT_FORMATS,	"events format" },
	{ TRACE_DAT__KALLSYMS,		"kallsyms" },
	{ TRACE_DAT__PRINTK,		"printk" },
	{ TRACE_DAT__CMDLINES,		"command lines" },
};

/**
 * struct trace_file - A trace.dat being written.  Failures gather in @target.
 * @target: The file.
 * @layout: Byte order, long size and page size.
 * @meta: What is to be written beside the records.
 * @buffer: The records.
 * @packer: NULL if the file is not compressed.
 * @options: Version 7: the options so far.
 * @strings: Version 7: the names of the sections so far.
 */
struct trace_file {
	struct trace_target		*target;
	const struct trace_layout	*layout;
	struct trace_metadata		*meta;
	struct trace_buffer		*buffer;
	struct trace_packer		*packer;
	struct trace_blob		options;
	struct trace_blob		strings;
};

/* Write @blob, and empty it. */
static void write_blob(struct trace_file *file, struct trace_blob *blob)
{
	trace_target__fail(file->target, blob->err);
	trace_target__write(file->target, blob->data, blob->size);
	trace_blob__exit(blob);
}

static void write_number(struct trace_file *file, u64 value, size_t size)
{
	u8 bytes[sizeof(value)];

	trace_layout__put(file->layout, bytes, value, size);
	trace_target__write(file->target, bytes, size);
}

static void patch_u64(struct trace_file *file, u64 offset, u64 value)
{
	u8 bytes[sizeof(value)];

	trace_layout__put(file->layout, bytes, value, sizeof(bytes));
	trace_target__patch(file->target, offset, bytes, sizeof(bytes));
}

/* Readers map plain pages, and silently lose those that are not aligned. */
static void write_padding(struct trace_file *file)
{
	static const u8 zeros[4096];
	u64 size = -file->target->size & (file->layout->page_size - 1);

	while (size) {
		size_t part = min_t(u64, size, sizeof(zeros));

		trace_target__write(file->target, zeros, part);
		size -= part;
	}
}

static void add_file_header(struct trace_file *file, const char *version, struct trace_blob *out)
{
	trace_blob__addf(out, "\027\010Dtracing");
	trace_blob__add_string(out, version);
	trace_blob__add_number(out, file->layout, file->layout->big_endian, sizeof(u8));
	trace_blob__add_number(out, file->layout, file->layout->long_size, sizeof(u8));
	trace_blob__add_number(out, file->layout, file->layout->page_size, sizeof(u32));
}

static void write_cpu(struct trace_file *file, const struct trace_cpu *cpu)
{
	u64 nr_chunks = 0;

	for (int i = 0; i < TRACE_LANE__MAX; i++)
		nr_chunks += cpu->lanes[i].stream.nr_chunks;
	if (file->packer)
		write_number(file, nr_chunks, sizeof(u32));

	for (int i = 0; i < TRACE_LANE__MAX; i++)
		trace_spool__copy(&file->buffer->spool, &cpu->lanes[i].stream, file->target);
}

static void write_v6(struct trace_file *file)
{
	const struct trace_layout *layout = file->layout;
	struct trace_metadata *meta = file->meta;
	struct trace_blob head = {}, clock = {};
	u64 table;

	/* Trace Compass fails if these are empty.  The lines match no address. */
	if (!meta->kallsyms.size)
		trace_blob__addf(&meta->kallsyms, "0 A none\n");
	if (!meta->printk.size)
		trace_blob__addf(&meta->printk, "0xffffffffffffffff : \"none\"\n");

	add_file_header(file, "6", &head);
	for (size_t i = 0; i < ARRAY_SIZE(sections); i++)
		trace_metadata__section(meta, layout, sections[i].id, &head);
	trace_blob__add_number(&head, layout, meta->nr_cpus, sizeof(u32));

	trace_blob__add_string(&head, "options  ");
	trace_metadata__options(meta, file->buffer, &head);
	trace_blob__add_number(&head, layout, TRACE_DAT__OPTIONS, sizeof(u16));

	trace_blob__add_string(&head, "flyrecord");
	table = head.size;
	for (u32 i = 0; i < 2 * meta->nr_cpus; i++)
		trace_blob__add_number(&head, layout, 0, sizeof(u64));
	if (trace_metadata__clock(meta, &clock))
		trace_blob__add_sized(&head, layout, &clock, sizeof(u64));
	trace_blob__exit(&clock);
	write_blob(file, &head);
	write_padding(file);

	for (u32 nr = 0; nr < meta->nr_cpus; nr++, table += 2 * sizeof(u64)) {
		const struct trace_cpu *cpu = trace_buffer__cpu(file->buffer, nr);

		patch_u64(file, table, file->target->size);
		patch_u64(file, table + sizeof(u64), trace_cpu__size(cpu));
		if (cpu)
			write_cpu(file, cpu);
	}
}

/* Returns the section's offset, for end_section(). */
static u64 start_section(struct trace_file *file, enum trace_dat_id id, const char *name,
			 bool packed)
{
	u64 start = file->target->size;

	write_number(file, id, sizeof(u16));
	write_number(file, packed ? SECTION_COMPRESSED : 0, sizeof(u16));
	write_number(file, file->strings.size, sizeof(u32));
	write_number(file, 0, sizeof(u64));
	trace_blob__add_string(&file->strings, name);
	return start;
}

/* Readers hop from one section to the next, so the size covers any padding. */
static void end_section(struct trace_file *file, u64 start)
{
	patch_u64(file, start + SECTION_HEADER_SIZE - sizeof(u64),
		  file->target->size - start - SECTION_HEADER_SIZE);
}

/* Write @body as a section, and empty it.  Returns the section's offset. */
static u64 write_section(struct trace_file *file, enum trace_dat_id id, const char *name,
			 struct trace_blob *body, bool packed)
{
	u64 start = start_section(file, id, name, packed);

	if (packed && !body->err) {
		ssize_t size = trace_packer__pack(file->packer, file->layout, body->data,
						  body->size);

		if (size < 0)
			trace_target__fail(file->target, size);
		else
			trace_target__write(file->target, file->packer->buf, size);
		trace_blob__exit(body);
	} else {
		write_blob(file, body);
	}
	end_section(file, start);
	return start;
}

static void add_number_option(struct trace_file *file, enum trace_dat_id id, u64 number,
			      size_t size)
{
	struct trace_blob value = {};

	trace_blob__add_number(&value, file->layout, number, size);
	trace_option__add(&file->options, file->layout, id, &value);
}

static void write_buffer_section(struct trace_file *file)
{
	const struct trace_layout *layout = file->layout;
	const struct trace_buffer *buffer = file->buffer;
	u64 start = start_section(file, TRACE_DAT__BUFFER, "buffer flyrecord ", file->packer);
	struct trace_blob value = {};
	u32 nr_listed = 0;

	for (u32 nr = 0; nr < buffer->nr_cpus; nr++)
		nr_listed += !!trace_cpu__size(buffer->cpus[nr]);

	trace_blob__add_number(&value, layout, start, sizeof(u64));
	trace_blob__add_string(&value, "");	/* the top instance */
	trace_blob__add_string(&value, file->meta->clock);
	trace_blob__add_number(&value, layout, layout->page_size, sizeof(u32));
	trace_blob__add_number(&value, layout, nr_listed, sizeof(u32));

	if (!file->packer)
		write_padding(file);
	for (u32 nr = 0; nr < buffer->nr_cpus; nr++) {
		u64 offset = file->target->size;

		if (!trace_cpu__size(buffer->cpus[nr]))
			continue;
		write_cpu(file, buffer->cpus[nr]);
		trace_blob__add_number(&value, layout, nr, sizeof(u32));
		trace_blob__add_number(&value, layout, offset, sizeof(u64));
		trace_blob__add_number(&value, layout, file->target->size - offset, sizeof(u64));
	}
	end_section(file, start);
	trace_option__add(&file->options, layout, TRACE_DAT__BUFFER, &value);
}

static void write_v7(struct trace_file *file)
{
	struct trace_blob blob = {};
	u64 options_link, offset;

	add_file_header(file, "7", &blob);
	trace_blob__add_string(&blob, file->packer ? "zstd" : "none");
	trace_blob__add_string(&blob, file->packer ? trace_packer__version() : "");
	write_blob(file, &blob);
	options_link = file->target->size;
	write_number(file, 0, sizeof(u64));

	for (size_t i = 0; i < ARRAY_SIZE(sections); i++) {
		trace_metadata__section(file->meta, file->layout, sections[i].id, &blob);
		offset = write_section(file, sections[i].id, sections[i].name, &blob, file->packer);
		add_number_option(file, sections[i].id, offset, sizeof(u64));
	}
	trace_metadata__options(file->meta, file->buffer, &file->options);
	/* KernelShark shows only the CPUs below this count. */
	add_number_option(file, TRACE_DAT__CPUCOUNT, file->meta->nr_cpus, sizeof(u32));
	write_buffer_section(file);

	/* The last option links to further options, of which there are none. */
	add_number_option(file, TRACE_DAT__OPTIONS, 0, sizeof(u64));
	offset = write_section(file, TRACE_DAT__OPTIONS, "options", &file->options, false);
	patch_u64(file, options_link, offset);
	write_section(file, TRACE_DAT__STRINGS, "strings", &file->strings, false);
}

/* Write and publish the trace.  @version is 6 or 7; only 7 can be compressed. */
int trace_file__write(struct trace_target *target, int version, struct trace_metadata *meta,
		      struct trace_buffer *buffer)
{
	struct trace_file file = {
		.target	= target,
		.layout	= buffer->spool.layout,
		.meta	= meta,
		.buffer	= buffer,
		.packer	= buffer->spool.packer.level ? &buffer->spool.packer : NULL,
	};
	int err = trace_buffer__finish(buffer) ?: trace_target__open(target);

	if (err)
		return err;

	meta->nr_cpus = max(meta->nr_cpus, buffer->nr_cpus) ?: 1;
	if (version == 6)
		write_v6(&file);
	else
		write_v7(&file);
	return trace_target__close(target);
}
