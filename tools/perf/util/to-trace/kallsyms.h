/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_KALLSYMS_H
#define __PERF_TO_TRACE_KALLSYMS_H

#include <stdio.h>
#include "util/trace-dat/blob.h"

/**
 * struct trace_ksym - A symbol of the kernel or of a module.
 * @start: Its address.
 * @size: Its extent, or 0 while that is not known.
 * @name: Offset of its name in the table's strings.
 * @module: Likewise for its module.  0, the empty string, is the kernel.
 * @type: The letter that nm would print.
 */
struct trace_ksym {
	u64	start;
	u32	size;
	u32	name;
	u32	module;
	char	type;
};

/*
 * A kernel's whole symbol table, data included, as a trace.dat carries it.  A
 * dso would take four times the memory, and keeps only some types of symbol.
 */
struct trace_kallsyms {
	struct trace_ksym	*syms;
	size_t			nr;
	size_t			alloc;
	struct trace_blob	strings;
};

int trace_kallsyms__add(struct trace_kallsyms *table, u64 start, u64 size, char type,
			const char *name, const char *module);
int trace_kallsyms__read(struct trace_kallsyms *table, FILE *file);
bool trace_kallsyms__address(const struct trace_kallsyms *table, const char *name, u64 *addr);
void trace_kallsyms__sort(struct trace_kallsyms *table);
const struct trace_ksym *trace_kallsyms__find(const struct trace_kallsyms *table, u64 addr);
void trace_kallsyms__exit(struct trace_kallsyms *table);

static inline const char *trace_kallsyms__string(const struct trace_kallsyms *table, u32 offset)
{
	return table->strings.data + offset;
}

#endif /* __PERF_TO_TRACE_KALLSYMS_H */
