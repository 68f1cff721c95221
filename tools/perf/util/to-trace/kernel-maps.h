/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_KERNEL_MAPS_H
#define __PERF_TO_TRACE_KERNEL_MAPS_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct trace_kallsyms;

/**
 * struct trace_kmap - Where the recording found the kernel, or a module.
 * @start: First address.
 * @end: The one after the last.
 * @name: The module, as kallsyms spells it.  For the kernel, a symbol.
 * @stale: The symbols at hand are not those of this module.
 */
struct trace_kmap {
	u64	start;
	u64	end;
	char	*name;
	bool	stale;
};

/**
 * struct trace_kmaps - The recorded kernel's address space.
 * @kernel: Has no name if it was not recorded.
 * @ref: The address of the symbol that @kernel names; 0 if it was hidden.
 * @modules: Those that were loaded when the recording began.
 * @nr_modules: Their number.
 */
struct trace_kmaps {
	struct trace_kmap	kernel;
	u64			ref;
	struct trace_kmap	*modules;
	size_t			nr_modules;
};

int trace_kmaps__add(struct trace_kmaps *maps, const char *filename, u64 start, u64 len, u64 pgoff);
const struct trace_kmap *trace_kmaps__find(const struct trace_kmaps *maps, u64 addr);
int trace_kmaps__relocate(const struct trace_kmaps *maps, struct trace_kallsyms *table,
			  bool trusted);
void trace_kmaps__bound(const struct trace_kmaps *maps, struct trace_kallsyms *table);
void trace_kmaps__exit(struct trace_kmaps *maps);

#endif /* __PERF_TO_TRACE_KERNEL_MAPS_H */
