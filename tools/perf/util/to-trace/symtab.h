/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_SYMTAB_H
#define __PERF_TO_TRACE_SYMTAB_H

#include <stdbool.h>
#include <linux/types.h>
#include "util/hashmap.h"

struct trace_blob;
struct trace_kallsyms;

/* Aliases start here, which is in neither half of any 64-bit address space. */
#define TRACE_ALIAS_BASE	(1ULL << 62)
#define TRACE_ALIAS_SPAN	(1ULL << 32)

#define TRACE_UNKNOWN		"[unknown]"

/**
 * struct trace_symtab - The names of frames, beside the kernel's own symbols.
 * @narrow: Frames have 32 bits.
 * @names: Every name in use, once.
 * @claims: The addresses that have a name.
 * @unnamed: Bloom filter of the addresses that must stay without one.
 * @mapped: If @narrow, a bit for each page that is in use.
 * @nr_aliases: Aliases handed out.
 * @alias_base: Where they end up.
 */
struct trace_symtab {
	bool		narrow;
	struct hashmap	names;
	struct hashmap	claims;
	u64		*unnamed;
	unsigned long	*mapped;
	u32		nr_aliases;
	u64		alias_base;
};

int trace_symtab__init(struct trace_symtab *tab);
void trace_symtab__exit(struct trace_symtab *tab);

void trace_symtab__mapped(struct trace_symtab *tab, u64 start, u64 len);
int trace_symtab__place(struct trace_symtab *tab, u64 addr, const char *name, u64 start,
			bool taken, u64 *frame);
int trace_symtab__settle(struct trace_symtab *tab, const struct trace_kallsyms *kernel);
int trace_symtab__write(struct trace_symtab *tab, const struct trace_kallsyms *kernel,
			struct trace_blob *out);

static inline bool trace_frame__is_alias(u64 frame)
{
	return frame - TRACE_ALIAS_BASE < TRACE_ALIAS_SPAN;
}

/* What to write for @frame.  On 32 bits, an alias has to wait for trace_symtab__settle(). */
static inline u64 trace_symtab__address(const struct trace_symtab *tab, u64 frame)
{
	return trace_frame__is_alias(frame) ? frame - TRACE_ALIAS_BASE + tab->alias_base : frame;
}

#endif /* __PERF_TO_TRACE_SYMTAB_H */
