// SPDX-License-Identifier: GPL-2.0
/*
 * Fit a symbol table to the recorded kernel.  The table may be from another
 * boot, in which the kernel and each of its modules were somewhere else.
 */
#include <errno.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <symbol/kallsyms.h>
#include "util/dso.h"
#include "kallsyms.h"
#include "kernel-maps.h"

/* Code is moved by multiples of this, on every architecture. */
#define MIN_PAGE	4096ULL
/* Some versions of perf stretch the kernel's map to the next one, or to ~0. */
#define MAX_IMAGE	(1ULL << 30)
#define MAX_MODULES	(1 << 14)

static int trace_kmaps__add_module(struct trace_kmaps *maps, const char *filename,
				   struct trace_kmap module)
{
	struct kmod_path path = {};
	struct trace_kmap *modules;

	if (maps->nr_modules == MAX_MODULES)
		return 0;

	modules = reallocarray(maps->modules, maps->nr_modules + 1, sizeof(*modules));
	if (!modules)
		return -ENOMEM;
	maps->modules = modules;

	/* Both "[snd_pcm]" and "/lib/modules/.../snd-pcm.ko.xz" give "[snd_pcm]". */
	if (kmod_path__parse_name(&path, filename) || !path.name)
		return -ENOMEM;
	module.name = strndup(path.name + (*path.name == '['), PATH_MAX);
	free(path.name);
	if (!module.name)
		return -ENOMEM;

	*strchrnul(module.name, ']') = '\0';
	modules[maps->nr_modules++] = module;
	return 0;
}

/* Take note of an MMAP record in kernel mode. */
int trace_kmaps__add(struct trace_kmaps *maps, const char *filename, u64 start, u64 len, u64 pgoff)
{
	struct trace_kmap map = { .start = start, .end = start + min(len, ~start) };

	if (strstarts(filename, DSO__NAME_KALLSYMS)) {
		map.name = strdup(filename + strlen(DSO__NAME_KALLSYMS));
		if (!map.name)
			return -ENOMEM;
		free(maps->kernel.name);
		maps->kernel = map;
		maps->ref = *map.name ? pgoff : 0;
		return 0;
	}
	if (start && (*filename == '/' || *filename == '['))
		return trace_kmaps__add_module(maps, filename, map);
	return 0;
}

static bool trace_kmap__has(const struct trace_kmap *map, u64 addr)
{
	return addr >= map->start && addr < map->end;
}

const struct trace_kmap *trace_kmaps__find(const struct trace_kmaps *maps, u64 addr)
{
	for (size_t i = 0; i < maps->nr_modules; i++) {
		if (trace_kmap__has(&maps->modules[i], addr))
			return &maps->modules[i];
	}
	if (maps->ref && addr >= maps->ref && addr - maps->ref < MAX_IMAGE &&
	    addr < maps->kernel.end)
		return &maps->kernel;
	return NULL;
}

static const struct trace_kmap *trace_kmaps__module(const struct trace_kmaps *maps,
						    const char *name)
{
	for (size_t i = 0; i < maps->nr_modules; i++) {
		if (!strcmp(maps->modules[i].name, name))
			return &maps->modules[i];
	}
	return NULL;
}

/*
 * A table has no build id, but the size of the kernel can give away a wrong
 * one: perf ends the map at _etext or _edata, or else at a page or a module.
 */
static bool trace_kmaps__same_size(const struct trace_kmaps *maps,
				   const struct trace_kallsyms *table, u64 delta)
{
	u64 end = maps->kernel.end, etext, edata;

	if (!trace_kallsyms__address(table, "_etext", &etext) || end == etext + delta ||
	    (trace_kallsyms__address(table, "_edata", &edata) && end == edata + delta))
		return true;

	return end <= maps->ref || end - maps->ref >= MAX_IMAGE || (end + 1) % MIN_PAGE <= 1 ||
	       trace_kmaps__find(maps, end);
}

/* The lowest and the highest function of @nr symbols */
static bool find_text(const struct trace_ksym *syms, size_t nr, u64 *low, u64 *high)
{
	*low = ~0ULL;
	*high = 0;
	for (size_t i = 0; i < nr; i++) {
		if (kallsyms__is_function(syms[i].type)) {
			*low = min(*low, syms[i].start);
			*high = max(*high, syms[i].start);
		}
	}
	return *low <= *high;
}

/*
 * Move the @nr symbols of one module to where it was recorded.  Those that
 * cannot be placed for certain lose their type.  Returns whether it moved.
 */
static bool relocate_module(const struct trace_kmap *map, struct trace_ksym *syms, size_t nr,
			    bool kernel_moved)
{
	u64 low, high, delta = 0;
	bool usable = !map->stale && find_text(syms, nr, &low, &high);

	if (usable && (kernel_moved || !trace_kmap__has(map, low) || !trace_kmap__has(map, high) ||
		       low - map->start >= MIN_PAGE))
		delta = round_down(map->start, MIN_PAGE) - round_down(low, MIN_PAGE);

	for (size_t i = 0; i < nr; i++) {
		syms[i].start += delta;
		/* Data is allocated apart from the code, and moves apart from it. */
		if (!usable || ((delta || kernel_moved) && (!kallsyms__is_function(syms[i].type) ||
							    !trace_kmap__has(map, syms[i].start))))
			syms[i].type = 0;
	}
	return delta;
}

/* The number of symbols from @first on that belong to one module */
static size_t run_length(const struct trace_kallsyms *table, size_t first)
{
	size_t end = first;

	while (end < table->nr && table->syms[end].module == table->syms[first].module)
		end++;
	return end - first;
}

/*
 * Relocate an unsorted table.  Symbols of modules that were not recorded are
 * kept only if the table is @trusted, and nothing shows it to be of another boot.
 *
 * Returns -ENOENT if the table lacks the symbol to go by, and -ESTALE if it is
 * of another kernel.
 */
int trace_kmaps__relocate(const struct trace_kmaps *maps, struct trace_kallsyms *table,
			  bool trusted)
{
	struct trace_ksym *syms = table->syms;
	u64 delta = 0, text = 0;
	size_t kept = 0;

	if (maps->ref) {
		if (!trace_kallsyms__address(table, maps->kernel.name, &text))
			return -ENOENT;
		delta = maps->ref - text;
		if (!trace_kmaps__same_size(maps, table, delta))
			return -ESTALE;
	}
	if (!trace_kallsyms__address(table, "_text", &text))
		trace_kallsyms__address(table, "_stext", &text);

	trusted &= !delta;
	for (size_t i = 0, nr; i < table->nr; i += nr) {
		const char *name = trace_kallsyms__string(table, syms[i].module);
		const struct trace_kmap *map = *name ? trace_kmaps__module(maps, name) : NULL;

		nr = run_length(table, i);
		if (map && relocate_module(map, syms + i, nr, delta))
			trusted = false;
	}

	for (size_t i = 0, nr; i < table->nr; i += nr) {
		const char *name = trace_kallsyms__string(table, syms[i].module);
		bool unrecorded = *name && !trace_kmaps__module(maps, name);
		/* These come and go.  KSYMBOL records tell what was there at the time. */
		bool transient = !strcmp(name, "bpf") || strstarts(name, "__builtin__");

		nr = run_length(table, i);
		for (size_t j = i; j < i + nr; j++) {
			struct trace_ksym sym = syms[j];

			/* Below the image lie the offsets of per-CPU variables. */
			if (!sym.type || (!*name && sym.start < text) ||
			    (unrecorded && (!trusted || transient)))
				continue;
			sym.start += *name ? 0 : delta;
			syms[kept++] = sym;
		}
	}
	table->nr = kept;
	return 0;
}

static bool is_end_mark(const char *name)
{
	return !strcmp(name, "_etext") || !strcmp(name, "_einittext") ||
	       !strcmp(name, "_edata") || !strcmp(name, "_end");
}

/* Sort a relocated table, and end each symbol where nothing says that it goes on. */
void trace_kmaps__bound(const struct trace_kmaps *maps, struct trace_kallsyms *table)
{
	trace_kallsyms__sort(table);

	for (size_t i = 0; i < table->nr; i++) {
		struct trace_ksym *sym = &table->syms[i];
		const struct trace_ksym *next = i + 1 < table->nr ? sym + 1 : NULL;
		u64 gap = next ? next->start - sym->start : ~0ULL - sym->start;
		u64 size = sym->size;

		if (!size && !sym->module &&
		    is_end_mark(trace_kallsyms__string(table, sym->name))) {
			size = 1;
		} else if (!size && next && next->module == sym->module &&
			   gap < (sym->module ? MIN_PAGE : MAX_IMAGE)) {
			size = gap;
		} else if (!size) {
			const struct trace_kmap *map = trace_kmaps__find(maps, sym->start);

			if (map && (sym->module || map->end - sym->start < MAX_IMAGE))
				size = map->end - sym->start;
			else
				size = MIN_PAGE - sym->start % MIN_PAGE;
		}
		size = min(size, gap);
		sym->size = min_t(u64, size, UINT_MAX);
	}
}

void trace_kmaps__exit(struct trace_kmaps *maps)
{
	while (maps->nr_modules)
		free(maps->modules[--maps->nr_modules].name);
	zfree(&maps->modules);
	zfree(&maps->kernel.name);
}
