/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_KERNEL_H
#define __PERF_TO_TRACE_KERNEL_H

#include "kallsyms.h"
#include "kernel-maps.h"

struct machine;
struct perf_env;

/**
 * struct trace_kernel - The recorded kernel, and its symbols.
 * @maps: Where it was.
 * @embedded: The kallsyms that old versions of perf put in the tracing data.
 * @table: Its symbols, sorted and at their recorded addresses; or none.
 * @text: Where @table has _text and _stext, either of which perf may go by.
 * @tried: Symbols have been looked for.
 */
struct trace_kernel {
	struct trace_kmaps	maps;
	struct trace_blob	embedded;
	struct trace_kallsyms	table;
	u64			text[2];
	bool			tried;
};

bool perf_env__is_this_host(const struct perf_env *env);
int trace_kernel__add_map(struct trace_kernel *kernel, const char *filename, u64 start, u64 len,
			  u64 pgoff);
int trace_kernel__load(struct trace_kernel *kernel, struct machine *machine);
void trace_kernel__exit(struct trace_kernel *kernel);

#endif /* __PERF_TO_TRACE_KERNEL_H */
