/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_LOOKAHEAD_H
#define __PERF_LOOKAHEAD_H

#include <stddef.h>
#include <linux/types.h>

#define LOOKAHEAD_SLICE	(128 * 1024)

/**
 * struct lookahead - The earliest time still to come, from any place in a file.
 *
 * It tells which queued events can be delivered where no rounds do.  A place is
 * a count of the bytes of events before it, once unpacked.  All zeroes is empty.
 *
 * @least: For each slice of LOOKAHEAD_SLICE bytes, the earliest time of the
 *         events that start in it, and after lookahead__finish(), or later.
 * @nr: The size of @least.
 */
struct lookahead {
	u64	*least;
	size_t	nr;
};

int lookahead__add(struct lookahead *ahead, u64 place, u64 time);
void lookahead__finish(struct lookahead *ahead);
u64 lookahead__earliest(const struct lookahead *ahead, u64 place);
void lookahead__exit(struct lookahead *ahead);

#endif /* __PERF_LOOKAHEAD_H */
