/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TRACE_DAT_PACKER_H
#define __PERF_TRACE_DAT_PACKER_H

#include <errno.h>
#include <sys/types.h>
#include <linux/compiler.h>
#include "layout.h"

/**
 * struct trace_packer - Compresses sections and chunks of pages.
 * @level: The zstd level, or 0 for a file that is not compressed.
 * @context: zstd's, made on first use.
 * @buf: The last result.
 * @alloc: Size of @buf.
 */
struct trace_packer {
	int			level;
	struct ZSTD_CCtx_s	*context;
	u8			*buf;
	size_t			alloc;
};

#ifdef HAVE_ZSTD_SUPPORT
const char *trace_packer__version(void);
ssize_t trace_packer__pack(struct trace_packer *packer, const struct trace_layout *layout,
			   const void *data, size_t size);
void trace_packer__exit(struct trace_packer *packer);
#else
static inline const char *trace_packer__version(void)
{
	return "";
}

static inline ssize_t trace_packer__pack(struct trace_packer *packer __maybe_unused,
					 const struct trace_layout *layout __maybe_unused,
					 const void *data __maybe_unused,
					 size_t size __maybe_unused)
{
	return -ENOTSUP;
}

static inline void trace_packer__exit(struct trace_packer *packer __maybe_unused)
{
}
#endif

#endif /* __PERF_TRACE_DAT_PACKER_H */
