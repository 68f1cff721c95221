// SPDX-License-Identifier: GPL-2.0
#include "staged-data.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <linux/zalloc.h>

#include "data.h"
#include "debug.h"
#include "util.h"

static int staged_data__error(const struct staged_data *staged, const char *action)
{
	int err = errno;

	pr_err("Cannot %s %s: %m\n", action, staged->path);
	return -err;
}

static int staged_data__make_dir(struct staged_data *staged)
{
	char *copy = strdup(staged->path);
	char *dir;
	int err;

	if (!copy)
		return -ENOMEM;
	err = asprintf(&dir, "%s/.perf-XXXXXX", dirname(copy));
	free(copy);
	if (err < 0)
		return -ENOMEM;

	if (!mkdtemp(dir)) {
		err = staged_data__error(staged, "create");
		free(dir);
		return err;
	}
	staged->dir = dir;

	if (asprintf(&staged->tmp_path, "%s/new", dir) < 0) {
		staged->tmp_path = NULL;
		return -ENOMEM;
	}
	return 0;
}

/* Open @data for writing.  Call staged_data__close() even if that fails. */
int staged_data__open(struct staged_data *staged, struct perf_data *data)
{
	struct stat st;

	*staged = (struct staged_data){ .path = data->path };

	/* A device or an empty file has nothing to lose, and is not to be replaced. */
	if (strcmp(data->path, "-") && (stat(data->path, &st) || st.st_size || data->is_dir)) {
		int err = staged_data__make_dir(staged);

		if (err)
			return err;
		data->path = staged->tmp_path;
	}

	if (perf_data__open(data)) {
		data->path = staged->path;
		pr_err("failed to create output file\n");
		return -1;
	}
	staged->data = data;
	return 0;
}

/* Give the output its name.  What had that name becomes NAME.old. */
int staged_data__commit(struct staged_data *staged)
{
	struct perf_data *data = staged->data;

	if (data->file.use_stdio && (fflush(data->file.fptr) || ferror(data->file.fptr)))
		return staged_data__error(staged, "write to");

	if (staged->dir) {
		/* A network file system reports a full disk when a descriptor is closed. */
		int fd = dup(perf_data__fd(data));

		if (fd < 0 || close(fd))
			return staged_data__error(staged, "write to");

		data->path = staged->path;
		if (perf_data__backup(data))
			return -1;
		if (rename(staged->tmp_path, staged->path))
			return staged_data__error(staged, "create");
	}

	perf_data__close(data);
	staged->data = NULL;
	return 0;
}

/* Take back what has not been committed, unless it went to a pipe or a device. */
void staged_data__close(struct staged_data *staged)
{
	struct perf_data *data = staged->data;

	if (data) {
		if (!staged->dir && !data->is_pipe && ftruncate(perf_data__fd(data), 0))
			pr_debug("Cannot empty %s: %m\n", staged->path);
		perf_data__close(data);
		data->path = staged->path;
		staged->data = NULL;
	}

	if (staged->dir && rm_rf(staged->dir))
		pr_warning("Cannot remove %s\n", staged->dir);
	zfree(&staged->dir);
	zfree(&staged->tmp_path);
}
