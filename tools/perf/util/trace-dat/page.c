// SPDX-License-Identifier: GPL-2.0
/*
 * Encode one ring buffer page: the inverse of libtraceevent's kbuffer.
 *
 * A record is a word of 5 bits of type and 27 of time since the last record,
 * then the payload, padded to 4 bytes.
 */
#include <limits.h>
#include <linux/kernel.h>
#include "page.h"

#define WORD			4U
#define DELTA_BITS		27
#define TYPE_BITS		5

#define TYPE_LONG		0	/* the next word has the length, its own included */
#define TYPE_SHORT_MAX		28	/* types up to here are the length in words */
#define TYPE_TIME_EXTEND	30	/* the next word has 32 more bits of time */

#define COMMIT_LOST		(1U << 31)
#define COMMIT_LOST_STORED	(1U << 30)

/* @time is that of the first record to come, and @lost events went before it. */
void trace_page__start(struct trace_page *page, const struct trace_layout *layout,
		       void *buf, u64 time, u64 lost)
{
	*page = (struct trace_page) {
		.layout	= layout,
		.buf	= buf,
		.used	= trace_page__header_size(layout),
		.room	= layout->page_size - (lost ? layout->long_size : 0),
		/* Readers keep the count in an int: 2^32 would show as no loss. */
		.lost	= min_t(u64, lost, INT_MAX),
		.time	= time,
	};
	trace_layout__put(layout, buf, time, sizeof(u64));
}

static inline u8 *put_word(const struct trace_layout *layout, u8 *at, u32 word)
{
	trace_layout__put(layout, at, word, WORD);
	return at + WORD;
}

/* The kernel's bit fields start from the other end on big endian. */
static inline u8 *put_type(const struct trace_layout *layout, u8 *at, u32 type, u32 delta)
{
	return put_word(layout, at, layout->big_endian ? type << DELTA_BITS | delta :
							 delta << TYPE_BITS | type);
}

/*
 * Returns false if the record needs a new page: for its size, or for a time
 * that cannot be reached from here.  @size is not 0.
 */
bool trace_page__add(struct trace_page *page, u64 time, const void *payload, u32 size)
{
	const struct trace_layout *layout = page->layout;
	u64 padded = round_up((u64)size, WORD), delta = time - page->time;
	bool is_long = padded > TYPE_SHORT_MAX * WORD, extend = delta > TRACE_PAGE_MAX_DELTA;
	u64 need = (extend ? 2 * WORD : 0) + (is_long ? 2 * WORD : WORD) + padded;
	u8 *at = page->buf + page->used;

	if (time < page->time || delta >> DELTA_BITS > UINT_MAX || need > page->room - page->used)
		return false;

	if (extend) {
		at = put_type(layout, at, TYPE_TIME_EXTEND, delta & TRACE_PAGE_MAX_DELTA);
		at = put_word(layout, at, delta >> DELTA_BITS);
		delta = 0;
	}
	at = put_type(layout, at, is_long ? TYPE_LONG : padded / WORD, delta);
	if (is_long)
		at = put_word(layout, at, padded + WORD);

	memset(at + padded - WORD, 0, WORD);
	memcpy(at, payload, size);
	page->used += need;
	page->time = time;
	return true;
}

void trace_page__finish(struct trace_page *page)
{
	const struct trace_layout *layout = page->layout;
	u32 commit = page->used - trace_page__header_size(layout);

	/* Trace Compass ignores the commit word, and reads on until it meets zeros. */
	memset(page->buf + page->used, 0, layout->page_size - page->used);
	if (page->lost) {
		commit |= COMMIT_LOST | COMMIT_LOST_STORED;
		trace_layout__put(layout, page->buf + page->used, page->lost, layout->long_size);
	}
	trace_layout__put(layout, page->buf + sizeof(u64), commit, layout->long_size);
}
