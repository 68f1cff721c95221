// SPDX-License-Identifier: GPL-2.0
/*
 * util/zstd.c makes one endless frame, cut into perf records.  A trace.dat
 * needs a complete frame for each chunk, since its readers seek.
 */
#include <stdlib.h>
#include <zstd.h>
#include <linux/zalloc.h>
#include "packer.h"

#define SIZES	(2 * sizeof(u32))

const char *trace_packer__version(void)
{
	return ZSTD_versionString();
}

/* Put packed size, plain size and frame in @packer->buf, and return their length. */
ssize_t trace_packer__pack(struct trace_packer *packer, const struct trace_layout *layout,
			   const void *data, size_t size)
{
	size_t room = ZSTD_compressBound(size), packed;

	if (packer->alloc < SIZES + room) {
		free(packer->buf);
		packer->buf = malloc(SIZES + room);
		packer->alloc = packer->buf ? SIZES + room : 0;
	}
	if (!packer->context)
		packer->context = ZSTD_createCCtx();
	if (!packer->buf || !packer->context)
		return -ENOMEM;

	/* With this much room, nothing but an allocation can fail. */
	packed = ZSTD_compressCCtx(packer->context, packer->buf + SIZES, room, data, size,
				   packer->level);
	if (ZSTD_isError(packed))
		return -ENOMEM;

	trace_layout__put(layout, packer->buf, packed, sizeof(u32));
	trace_layout__put(layout, packer->buf + sizeof(u32), size, sizeof(u32));
	return SIZES + packed;
}

void trace_packer__exit(struct trace_packer *packer)
{
	ZSTD_freeCCtx(packer->context);
	packer->context = NULL;
	zfree(&packer->buf);
	packer->alloc = 0;
}
