// SPDX-License-Identifier: GPL-2.0
#include "event-writer.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <perf/event.h>

#include "data.h"
#include "debug.h"
#include "env.h"

/* How much is compressed at a time, and so the most that a record unpacks to */
#define BATCH_SIZE	(512 * 1024)

/* To be called once at most, and before the first event of a kernel type. */
int event_writer__set_level(struct event_writer *writer, int level __maybe_unused)
{
#ifdef HAVE_ZSTD_SUPPORT
	writer->records = malloc(zstd_records_bound(BATCH_SIZE));
	if (!writer->records || zstd_init(&writer->zstd, level))
		return -ENOMEM;

	writer->level = level;
	return 0;
#else
	pr_err("Cannot compress %s: this perf was built without zstd\n", writer->name);
	return -EOPNOTSUPP;
#endif
}

/* Describes what has been flushed.  A pipe has to say it first, without the ratio. */
struct compression_feature event_writer__feature(const struct event_writer *writer)
{
	return (struct compression_feature){
		.type = PERF_COMP_ZSTD,
		.level = writer->level,
		.ratio = writer->data->is_pipe ? 0 :
			 compression_ratio(writer->before, writer->after),
		.mmap_len = BATCH_SIZE,
	};
}

static int event_writer__put(struct event_writer *writer, void *buf, size_t size)
{
	if (writer->err || !size)
		return writer->err;

	if (perf_data__write(writer->data, buf, size) != (ssize_t)size) {
		writer->err = errno ? -errno : -EIO;
		pr_err("Cannot write to %s: %m\n", writer->name);
		return writer->err;
	}
	writer->written += size;
	return 0;
}

int event_writer__flush(struct event_writer *writer)
{
	size_t used = writer->used;
	ssize_t size;

	writer->used = 0;
	if (writer->err || !used || !writer->level)
		return event_writer__put(writer, writer->events, used);

	size = zstd_compress_stream_to_records(&writer->zstd, writer->records,
					       zstd_records_bound(BATCH_SIZE),
					       writer->events, used);
	if (size < 0) {
		writer->err = -EIO;
		return writer->err;
	}
	writer->before += used;
	writer->after += size;
	return event_writer__put(writer, writer->records, size);
}

/* Write bytes as they are, after all the events so far. */
int event_writer__write_plain(struct event_writer *writer, void *buf, size_t size)
{
	return event_writer__flush(writer) ?: event_writer__put(writer, buf, size);
}

/* Older perf left some records unpadded, which newer perf may refuse. */
static int event_writer__write_padded(struct event_writer *writer, union perf_event *event)
{
	struct perf_event_header header = event->header;
	size_t size = header.size;
	u64 zeroes = 0;

	if (!(size % sizeof(u64)) || header.type == PERF_RECORD_HEADER_FEATURE ||
	    PERF_ALIGN(size, sizeof(u64)) > USHRT_MAX)
		return event_writer__write_plain(writer, event, size);

	header.size = PERF_ALIGN(size, sizeof(u64));
	return event_writer__write_plain(writer, &header, sizeof(header)) ?:
	       event_writer__put(writer, &event->header + 1, size - sizeof(header)) ?:
	       event_writer__put(writer, &zeroes, header.size - size);
}

/* As in perf record, only the kernel's types of record are compressed. */
int event_writer__write_event(struct event_writer *writer, union perf_event *event)
{
	size_t size = event->header.size;

	if (event->header.type >= PERF_RECORD_USER_TYPE_START)
		return event_writer__write_padded(writer, event);

	/* A pipe has a buffer of its own, and someone may be waiting at its end. */
	if (!writer->level && writer->data->is_pipe)
		return event_writer__put(writer, event, size);

	if (!writer->events) {
		writer->events = malloc(BATCH_SIZE);
		if (!writer->events) {
			writer->err = -ENOMEM;
			return writer->err;
		}
	}

	if (size > BATCH_SIZE - writer->used && event_writer__flush(writer))
		return writer->err;

	memcpy(writer->events + writer->used, event, size);
	writer->used += size;
	return writer->err;
}

/* What has not been flushed is dropped. */
void event_writer__exit(struct event_writer *writer)
{
	zstd_fini(&writer->zstd);
	zfree(&writer->events);
	zfree(&writer->records);
}
