/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TRACE_DAT_TARGET_H
#define __PERF_TRACE_DAT_TARGET_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

/**
 * struct trace_target - An output file that appears whole or not at all.
 * @path: Its name.
 * @replace: Whether a regular file of that name may be replaced.
 * @progress: Optional.  Is told of each write, and of none just before the
 *            file gets its name.  An error that it returns stops the work.
 * @temp: The name it has until it is complete.
 * @fd: The file, while @temp is set.
 * @size: Bytes written so far.
 * @err: The first failure.  Later writes do nothing.
 */
struct trace_target {
	const char	*path;
	bool		replace;
	int		(*progress)(struct trace_target *target, u64 bytes);
	char		*temp;
	int		fd;
	u64		size;
	int		err;
};

int trace_target__check(const struct trace_target *target);
int trace_target__scratch(const struct trace_target *target);

int trace_target__open(struct trace_target *target);
void trace_target__write(struct trace_target *target, const void *data, size_t size);
void trace_target__copy(struct trace_target *target, int fd, u64 offset, u64 size);
void trace_target__patch(struct trace_target *target, u64 offset, const void *data, size_t size);
int trace_target__close(struct trace_target *target);

static inline void trace_target__fail(struct trace_target *target, int err)
{
	if (!target->err)
		target->err = err;
}

int pwrite_all(int fd, const void *data, size_t size, u64 offset);

#endif /* __PERF_TRACE_DAT_TARGET_H */
