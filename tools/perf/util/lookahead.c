// SPDX-License-Identifier: GPL-2.0
#include "lookahead.h"

#include <limits.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "util.h"

static const u64 never = ULLONG_MAX;

int lookahead__add(struct lookahead *ahead, u64 place, u64 time)
{
	size_t slice = place / LOOKAHEAD_SLICE;
	int err = realloc_array_as_needed(ahead->least, ahead->nr, slice, &never);

	if (!err && time < ahead->least[slice])
		ahead->least[slice] = time;
	return err;
}

void lookahead__finish(struct lookahead *ahead)
{
	for (size_t i = ahead->nr; i > 1; i--)
		ahead->least[i - 2] = min(ahead->least[i - 2], ahead->least[i - 1]);
}

/* No event from @place on is earlier than the time returned. */
u64 lookahead__earliest(const struct lookahead *ahead, u64 place)
{
	u64 slice = place / LOOKAHEAD_SLICE;

	return slice < ahead->nr ? ahead->least[slice] : never;
}

void lookahead__exit(struct lookahead *ahead)
{
	zfree(&ahead->least);
	ahead->nr = 0;
}
