// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <linux/build_bug.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include "target.h"

/* Little enough for @progress to be called often */
#define COPY_STEP	(8 << 20)

int pwrite_all(int fd, const void *data, size_t size, u64 offset)
{
	BUILD_BUG_ON(sizeof(off_t) < sizeof(offset));

	while (size) {
		ssize_t done = pwrite(fd, data, size, offset);

		if (done < 0 && errno == EINTR)
			continue;
		if (done <= 0)
			return done ? -errno : -ENOSPC;
		data += done;
		size -= done;
		offset += done;
	}
	return 0;
}

/*
 * May the name be given to a new file?  Returns -ENOTSUP if it belongs to
 * anything but a regular file, and -EEXIST if that is not to be replaced.
 */
int trace_target__check(const struct trace_target *target)
{
	struct stat st;

	if (lstat(target->path, &st))
		return errno == ENOENT && *target->path ? 0 : -errno;
	if (!S_ISREG(st.st_mode))
		return -ENOTSUP;
	return target->replace ? 0 : -EEXIST;
}

/* A new file of mode 0600 beside the target, where rename() can reach */
static int create_temp(const struct trace_target *target, char **name)
{
	const char *slash = strrchr(target->path, '/');
	int dir_len = slash ? slash + 1 - target->path : 0;
	char *temp;
	int fd;

	if (asprintf(&temp, "%.*s.perf-trace-XXXXXX", dir_len, target->path) < 0)
		return -ENOMEM;

	fd = mkostemp(temp, O_CLOEXEC);
	if (fd < 0) {
		fd = -errno;
		zfree(&temp);
	}
	*name = temp;
	return fd;
}

/* Returns a file without a name, on the disk that the user chose for the trace. */
int trace_target__scratch(const struct trace_target *target)
{
	char *name = NULL;
	int fd = create_temp(target, &name);

	if (fd >= 0 && unlink(name)) {
		int err = -errno;

		close(fd);
		fd = err;
	}
	free(name);
	return fd;
}

int trace_target__open(struct trace_target *target)
{
	target->fd = create_temp(target, &target->temp);
	target->size = 0;
	target->err = min(target->fd, 0);
	return target->err;
}

static void trace_target__advance(struct trace_target *target, u64 bytes)
{
	target->size += bytes;
	if (!target->err && target->progress)
		target->err = target->progress(target, bytes);
}

void trace_target__patch(struct trace_target *target, u64 offset, const void *data, size_t size)
{
	if (!target->err)
		target->err = pwrite_all(target->fd, data, size, offset);
}

void trace_target__write(struct trace_target *target, const void *data, size_t size)
{
	trace_target__patch(target, target->size, data, size);
	trace_target__advance(target, size);
}

/* Append a part of the file @fd. */
void trace_target__copy(struct trace_target *target, int fd, u64 offset, u64 size)
{
	off_t from = offset;

	if (!target->err && lseek(target->fd, target->size, SEEK_SET) < 0)
		target->err = -errno;

	while (size && !target->err) {
		ssize_t done = sendfile(target->fd, fd, &from, min_t(u64, size, COPY_STEP));

		if (done > 0) {
			size -= done;
			trace_target__advance(target, done);
		} else if (!done || errno != EINTR) {
			target->err = done ? -errno : -EIO;
		}
	}
}

static int trace_target__publish(struct trace_target *target)
{
	int err;

	/* link() never replaces a file, but not every file system has it. */
	if (!link(target->temp, target->path)) {
		unlink(target->temp);
		return 0;
	}

	/* The name may have been taken since the conversion began. */
	err = trace_target__check(target);
	if (!err && rename(target->temp, target->path))
		err = -errno;
	return err;
}

/* Give the file its name or, after any failure, remove it. */
int trace_target__close(struct trace_target *target)
{
	/* Or a crash could leave an empty file in the place of a good one. */
	if (!target->err && fsync(target->fd))
		target->err = -errno;
	if (close(target->fd))
		trace_target__fail(target, -errno);

	trace_target__advance(target, 0);
	if (!target->err)
		target->err = trace_target__publish(target);
	if (target->err)
		unlink(target->temp);
	zfree(&target->temp);
	return target->err;
}
