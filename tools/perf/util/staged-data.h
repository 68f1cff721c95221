/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_STAGED_DATA_H
#define __PERF_STAGED_DATA_H

struct perf_data;

/**
 * struct staged_data - An output that takes its name only once it is complete.
 * @data: The output, or NULL if it is not open.
 * @path: The name that it is to have.
 * @dir: A temporary directory beside @path, or NULL if @data is written in place.
 * @tmp_path: The name of the output in @dir.
 */
struct staged_data {
	struct perf_data	*data;
	const char		*path;
	char			*dir;
	char			*tmp_path;
};

int staged_data__open(struct staged_data *staged, struct perf_data *data);
int staged_data__commit(struct staged_data *staged);
void staged_data__close(struct staged_data *staged);

#endif /* __PERF_STAGED_DATA_H */
