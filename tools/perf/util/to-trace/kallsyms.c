// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "util/symbol.h"
#include "kallsyms.h"

#define BYTE_ORDER_MARK	"\xef\xbb\xbf"

static u32 trace_kallsyms__add_string(struct trace_kallsyms *table, const char *str)
{
	u32 offset = table->strings.size;

	trace_blob__add_string(&table->strings, str);
	return offset;
}

/* @module is "" for the kernel itself. */
int trace_kallsyms__add(struct trace_kallsyms *table, u64 start, u64 size, char type,
			const char *name, const char *module)
{
	struct trace_ksym sym = {
		.start = start, .size = min_t(u64, size, UINT_MAX), .type = type,
	};

	if (table->nr == table->alloc) {
		size_t alloc = 2 * table->alloc ?: 1024;
		struct trace_ksym *syms = reallocarray(table->syms, alloc, sizeof(*syms));

		if (!syms)
			return -ENOMEM;
		table->syms = syms;
		table->alloc = alloc;
	}
	if (!table->strings.size)
		trace_kallsyms__add_string(table, "");

	/* A module's symbols come together, and share one copy of its name. */
	if (*module && table->nr)
		sym.module = table->syms[table->nr - 1].module;
	if (*module && (!sym.module || strcmp(module, trace_kallsyms__string(table, sym.module))))
		sym.module = trace_kallsyms__add_string(table, module);
	sym.name = trace_kallsyms__add_string(table, name);

	if (!table->strings.err)
		table->syms[table->nr++] = sym;
	return table->strings.err;
}

/* "address type name", perhaps with "[module]".  Other lines are ignored. */
static int trace_kallsyms__add_line(struct trace_kallsyms *table, char *line)
{
	const char *type, *name, *module;
	char *rest;
	u64 start = strtoull(line, &rest, 16);

	/* Under kptr_restrict every address reads as 0. */
	if (!start || !isspace(*rest))
		return 0;

	type = strtok_r(rest, " \t", &rest);
	name = strtok_r(NULL, " \t", &rest);
	module = strtok_r(NULL, " \t[]", &rest);
	/* Absolute and undefined symbols are not places in the kernel. */
	if (!name || type[1] || !isalpha(*type) || strchr("AaNUu", *type) ||
	    is_ignored_kernel_symbol(name))
		return 0;

	return trace_kallsyms__add(table, start, 0, *type, name, module ?: "");
}

/*
 * Read a kallsyms or System.map file.  kallsyms__parse() would take a failed
 * read for the end, and the other line ends of a mailed file for parts of names.
 */
int trace_kallsyms__read(struct trace_kallsyms *table, FILE *file)
{
	char *buf = NULL;
	size_t alloc = 0;
	int err = 0;

	while (!err && getline(&buf, &alloc, file) > 0) {
		char *line, *rest = buf;

		if (strstarts(rest, BYTE_ORDER_MARK))
			rest += strlen(BYTE_ORDER_MARK);
		while (!err && (line = strtok_r(rest, "\r\n", &rest)))
			err = trace_kallsyms__add_line(table, line);
	}
	if (!err && !feof(file))
		err = -errno;
	free(buf);
	return err;
}

/* Look for a symbol of the kernel itself. */
bool trace_kallsyms__address(const struct trace_kallsyms *table, const char *name, u64 *addr)
{
	for (size_t i = 0; i < table->nr; i++) {
		const struct trace_ksym *sym = &table->syms[i];

		if (!sym->module && !strcmp(trace_kallsyms__string(table, sym->name), name)) {
			*addr = sym->start;
			return true;
		}
	}
	return false;
}

static int trace_ksym__cmp(const void *a, const void *b)
{
	const struct trace_ksym *x = a, *y = b;

	if (x->start != y->start)
		return x->start < y->start ? -1 : 1;
	return x->name < y->name ? -1 : x->name > y->name;
}

/* Of the symbols at one address the last is kept, as in perf's other tools. */
void trace_kallsyms__sort(struct trace_kallsyms *table)
{
	struct trace_ksym *syms = table->syms;
	size_t nr = 0;

	if (table->nr)
		qsort(syms, table->nr, sizeof(*syms), trace_ksym__cmp);

	for (size_t i = 0; i < table->nr; i++) {
		if (i + 1 == table->nr || syms[i].start != syms[i + 1].start)
			syms[nr++] = syms[i];
	}
	table->nr = nr;
}

static int trace_ksym__cmp_addr(const void *key, const void *entry)
{
	const struct trace_ksym *sym = entry;
	u64 addr = *(const u64 *)key;

	return addr < sym->start ? -1 : addr - sym->start >= sym->size;
}

/* In a sorted table whose symbols have sizes, and do not overlap */
const struct trace_ksym *trace_kallsyms__find(const struct trace_kallsyms *table, u64 addr)
{
	if (!table->nr)
		return NULL;
	return bsearch(&addr, table->syms, table->nr, sizeof(*table->syms), trace_ksym__cmp_addr);
}

void trace_kallsyms__exit(struct trace_kallsyms *table)
{
	free(table->syms);
	trace_blob__exit(&table->strings);
	memset(table, 0, sizeof(*table));
}
