/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TRACE_DAT_PAGE_H
#define __PERF_TRACE_DAT_PAGE_H

#include "layout.h"

/* The longest step in time that a record holds without a time extend */
#define TRACE_PAGE_MAX_DELTA	((1ULL << 27) - 1)

/**
 * struct trace_page - One page of ftrace's ring buffer, being filled.
 * @layout: Byte order, long size and page size.
 * @buf: The page.
 * @used: Bytes taken in @buf, the page's header included.
 * @room: How far @used may grow.
 * @lost: Events lost just before the first record.
 * @time: Time of the last record.
 */
struct trace_page {
	const struct trace_layout *layout;
	u8	*buf;
	u32	used;
	u32	room;
	u32	lost;
	u64	time;
};

/* A page starts with a u64 time and a long that counts the bytes in use. */
static inline u32 trace_page__header_size(const struct trace_layout *layout)
{
	return sizeof(u64) + layout->long_size;
}

/* What an empty page is sure to take, beside two record words and a loss count */
static inline u32 trace_page__max_payload(const struct trace_layout *layout)
{
	return layout->page_size - trace_page__header_size(layout) - 2 * sizeof(u32) -
	       layout->long_size;
}

void trace_page__start(struct trace_page *page, const struct trace_layout *layout,
		       void *buf, u64 time, u64 lost);
bool trace_page__add(struct trace_page *page, u64 time, const void *payload, u32 size);
void trace_page__finish(struct trace_page *page);

#endif /* __PERF_TRACE_DAT_PAGE_H */
