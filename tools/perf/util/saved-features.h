/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SAVED_FEATURES_H
#define __PERF_SAVED_FEATURES_H

#include <stddef.h>

#include "header.h"

struct perf_data;

/**
 * struct saved_features - Header features as they were recorded, on their way
 * from a file or a pipe to a file or a pipe.  All zeroes is empty.
 * @feat: By number.  @feat.data is NULL for a feature that is absent.
 */
struct saved_features {
	struct {
		void	*data;
		size_t	size;
	} feat[HEADER_FEAT_BITS];
};

int saved_features__set(struct saved_features *saved, int feat, const void *data, size_t size);
int saved_features__add_build_id(struct saved_features *saved, const union perf_event *event);
int saved_features__read_sections(struct saved_features *saved, struct perf_header *header, int fd);
int saved_features__read_tracing_data(struct saved_features *saved, struct perf_data *data,
				      const union perf_event *event);
int saved_features__write_records(const struct saved_features *saved, int feat,
				  struct feat_writer *fw);
void saved_features__exit(struct saved_features *saved);

#endif /* __PERF_SAVED_FEATURES_H */
