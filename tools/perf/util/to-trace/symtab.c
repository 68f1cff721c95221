// SPDX-License-Identifier: GPL-2.0
/*
 * A trace.dat has one symbol table for all processes and all time, and its
 * readers take the nearest symbol below an address, however far away.
 *
 * So the first frame at an address claims it, for its name or for having none.
 * A frame that comes later with another name is replaced by an alias: an
 * address that stands for that name alone.  Every gap gets a filler symbol.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <linux/bitmap.h>
#include <linux/bitops.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include "util/trace-dat/blob.h"
#include "kallsyms.h"
#include "symtab.h"

#define ALIAS_STEP	16
#define MAX_NAME	4096

#define NARROW_SHIFT	12
#define NARROW_PAGES	(1UL << (32 - NARROW_SHIFT))
/* Aliases keep clear of NULL, and of small numbers that are printed as pointers. */
#define NARROW_FIRST	(0x10000 >> NARROW_SHIFT)

/*
 * A walk through code without frame pointers yields any number of different
 * addresses, hence a filter of fixed size.  Its mistakes cost a needless alias.
 * A word has the bits of 64 neighbouring addresses, which makes ranges cheap.
 */
#define FILTER_BITS	19
#define FILTER_HASHES	3

/* Frames further apart than this are not joined into one symbol. */
#define MAX_JOIN	(1 << 20)

struct name {
	u64	alias;
	char	text[];
};

struct claim {
	u64			addr;
	u64			start;	/* of the function */
	const struct name	*name;
};

struct range {
	u64		start;
	u64		last;
	char		type;
	const char	*name;
	const char	*module;
};

static size_t name_hash(long key, void *ctx __maybe_unused)
{
	return str_hash((const char *)key);
}

static bool name_equal(long a, long b, void *ctx __maybe_unused)
{
	return !strcmp((const char *)a, (const char *)b);
}

/* A long may be too short for an address, so keys point to one. */
static size_t addr_hash(long key, void *ctx __maybe_unused)
{
	u64 addr = *(const u64 *)key;

	return addr ^ addr >> 32;
}

static bool addr_equal(long a, long b, void *ctx __maybe_unused)
{
	return *(const u64 *)a == *(const u64 *)b;
}

int trace_symtab__init(struct trace_symtab *tab)
{
	*tab = (struct trace_symtab) {
		.alias_base	= TRACE_ALIAS_BASE,
		.unnamed	= calloc(1 << FILTER_BITS, sizeof(*tab->unnamed)),
		.mapped		= bitmap_zalloc(NARROW_PAGES),
	};
	hashmap__init(&tab->names, name_hash, name_equal, NULL);
	hashmap__init(&tab->claims, addr_hash, addr_equal, NULL);
	return tab->unnamed && tab->mapped ? 0 : -ENOMEM;
}

static void free_values(struct hashmap *map)
{
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry(map, entry, bucket)
		free(entry->pvalue);
	hashmap__clear(map);
}

void trace_symtab__exit(struct trace_symtab *tab)
{
	free_values(&tab->names);
	free_values(&tab->claims);
	zfree(&tab->unnamed);
	zfree(&tab->mapped);
}

/* 32 bits leave no range that is never used, so the ranges in use are noted. */
void trace_symtab__mapped(struct trace_symtab *tab, u64 start, u64 len)
{
	u64 first = start >> NARROW_SHIFT, last;

	/* Old versions of perf map the kernel from 0, over everything. */
	if (!start || start > UINT_MAX || !len)
		return;

	last = (start + min_t(u64, len - 1, UINT_MAX - start)) >> NARROW_SHIFT;
	bitmap_set(tab->mapped, first, last - first + 1);
}

static u64 *filter_word(const struct trace_symtab *tab, u64 addr, int nr)
{
	static const u64 factors[FILTER_HASHES] = {
		0x9e3779b97f4a7c15ULL, 0xc2b2ae3d27d4eb4fULL, 0xd6e8feb86659fd93ULL,
	};

	return tab->unnamed + ((addr / 64 * factors[nr]) >> (64 - FILTER_BITS));
}

/* May any of the addresses from @start to @last be unnamed? */
static bool has_unnamed(const struct trace_symtab *tab, u64 start, u64 last)
{
	for (u64 word = start / 64; word <= last / 64; word++) {
		u64 bits = ~0ULL;

		if (word == start / 64)
			bits &= ~0ULL << start % 64;
		if (word == last / 64)
			bits &= ~0ULL >> (63 - last % 64);
		for (int i = 0; i < FILTER_HASHES && bits; i++)
			bits &= *filter_word(tab, word * 64, i);
		if (bits)
			return true;
	}
	return false;
}

static struct name *trace_symtab__name(struct trace_symtab *tab, const char *text)
{
	struct name *name;

	if (hashmap__find(&tab->names, text, &name))
		return name;

	name = zalloc(sizeof(*name) + strlen(text) + 1);
	if (!name)
		return NULL;

	memcpy(name->text, text, strlen(text));
	if (hashmap__add(&tab->names, name->text, name))
		zfree(&name);
	return name;
}

static int trace_symtab__claim(struct trace_symtab *tab, u64 addr, u64 start,
			       const struct name *name)
{
	struct claim *claim = malloc(sizeof(*claim));

	if (!claim)
		return -ENOMEM;

	*claim = (struct claim) { .addr = addr, .start = start, .name = name };
	if (hashmap__add(&tab->claims, &claim->addr, claim)) {
		free(claim);
		return -ENOMEM;
	}
	return 0;
}

/**
 * trace_symtab__place - Find the address that gives a frame its name.
 * @tab: The table.
 * @addr: The frame's real address.
 * @name: Of its function, or NULL.
 * @start: Of its function.
 * @taken: The address is the kernel's, but the frame is not.
 * @frame: Is set to @addr or to an alias.
 *
 * Return: 0 or a negative errno.
 */
int trace_symtab__place(struct trace_symtab *tab, u64 addr, const char *name, u64 start,
			bool taken, u64 *frame)
{
	struct claim *claim = NULL;
	struct name *entry;

	/* trace-cmd takes a frame that ends in 32 ones for the end of the stack. */
	taken |= trace_frame__is_alias(addr) || (u32)addr == UINT_MAX ||
		 (tab->narrow && addr > UINT_MAX);
	if (!taken && hashmap__find(&tab->claims, &addr, &claim))
		taken = !name || strcmp(claim->name->text, name);

	*frame = addr;
	if (!taken && claim)
		return 0;

	if (!taken && !name) {
		for (int i = 0; i < FILTER_HASHES; i++)
			*filter_word(tab, addr, i) |= 1ULL << addr % 64;
		trace_symtab__mapped(tab, addr, 1);
		return 0;
	}

	entry = trace_symtab__name(tab, name ?: TRACE_UNKNOWN);
	if (!entry)
		return -ENOMEM;

	if (!taken && !has_unnamed(tab, addr, addr)) {
		if (addr - start > MAX_JOIN)
			start = addr;
		trace_symtab__mapped(tab, start, addr - start + 1);
		return trace_symtab__claim(tab, addr, start, entry);
	}

	if (!entry->alias) {
		if (tab->nr_aliases == TRACE_ALIAS_SPAN / ALIAS_STEP)
			return -EADDRNOTAVAIL;
		entry->alias = TRACE_ALIAS_BASE + (u64)tab->nr_aliases++ * ALIAS_STEP;
	}
	*frame = entry->alias;
	return 0;
}

/* After the last frame: on 32 bits, find the aliases a range. */
int trace_symtab__settle(struct trace_symtab *tab, const struct trace_kallsyms *kernel)
{
	unsigned long pages = ((u64)tab->nr_aliases * ALIAS_STEP >> NARROW_SHIFT) + 1;
	unsigned long start, end = NARROW_FIRST;

	if (!tab->narrow || !tab->nr_aliases)
		return 0;

	for (size_t i = 0; i < kernel->nr; i++)
		trace_symtab__mapped(tab, kernel->syms[i].start, kernel->syms[i].size);

	do {
		start = find_next_zero_bit(tab->mapped, NARROW_PAGES, end);
		end = find_next_bit(tab->mapped, NARROW_PAGES, start);
	} while (end - start < pages && end < NARROW_PAGES);

	tab->alias_base = (u64)start << NARROW_SHIFT;
	return end - start < pages ? -EADDRNOTAVAIL : 0;
}

/* Readers cut a name at a space, and drop one that starts with '$'. */
static void add_word(struct trace_blob *out, const char *prefix, const char *word)
{
	size_t start;

	trace_blob__add(out, prefix, strlen(prefix));
	if (!*word || *word == '$')
		trace_blob__add(out, "_", 1);

	start = out->size;
	trace_blob__add(out, word, strnlen(word, MAX_NAME));
	for (size_t i = start; i < out->size; i++) {
		if ((u8)out->data[i] <= ' ')
			out->data[i] = '_';
	}
}

static void add_line(const struct trace_symtab *tab, const struct range *range,
		     struct trace_blob *out)
{
	trace_blob__addf(out, "%0*" PRIx64 " %c", tab->narrow ? 8 : 16, range->start, range->type);
	add_word(out, " ", range->name);
	if (*range->module) {
		add_word(out, "\t[", range->module);
		trace_blob__add(out, "]", 1);
	}
	trace_blob__add(out, "\n", 1);
}

/* Write @prev, with a filler unless @next follows on at once.  @next becomes @prev. */
static void add_range(const struct trace_symtab *tab, struct range *prev, const struct range *next,
		      struct trace_blob *out)
{
	if (prev->name && next && next->start <= prev->last)
		return;

	if (prev->name) {
		struct range filler = {
			.start = prev->last + 1, .type = 't', .name = TRACE_UNKNOWN, .module = "",
		};

		add_line(tab, prev, out);
		if ((!next || next->start != filler.start) &&
		    prev->last < (tab->narrow ? UINT_MAX : ~0ULL))
			add_line(tab, &filler, out);
	}
	if (next)
		*prev = *next;
}

/* "trace-cmd hist" tells functions apart by their entry, so each should have but one. */
static void add_claim(const struct trace_symtab *tab, struct range *prev, const struct claim *claim,
		      struct trace_blob *out)
{
	struct range range = {
		.start = claim->addr, .last = claim->addr, .type = 't',
		.name = claim->name->text, .module = "",
	};

	if (prev->name == range.name && claim->start <= prev->last &&
	    !has_unnamed(tab, prev->last, claim->addr)) {
		prev->last = claim->addr;
		return;
	}
	if ((!prev->name || claim->start > prev->last) &&
	    !has_unnamed(tab, claim->start, claim->addr))
		range.start = claim->start;
	add_range(tab, prev, &range, out);
}

static int claim_cmp(const void *a, const void *b)
{
	const struct claim *x = a, *y = b;

	return x->addr < y->addr ? -1 : x->addr > y->addr;
}

/* Write the table, merged with that of the @kernel, in the form of /proc/kallsyms. */
int trace_symtab__write(struct trace_symtab *tab, const struct trace_kallsyms *kernel,
			struct trace_blob *out)
{
	struct claim *claims;
	struct hashmap_entry *entry;
	struct range prev = {};
	size_t bucket, nr = 0, done = 0;

	claims = calloc(hashmap__size(&tab->claims) + tab->nr_aliases + 1, sizeof(*claims));
	if (!claims)
		return -ENOMEM;

	hashmap__for_each_entry(&tab->claims, entry, bucket)
		claims[nr++] = *(const struct claim *)entry->pvalue;
	hashmap__for_each_entry(&tab->names, entry, bucket) {
		const struct name *name = entry->pvalue;
		u64 addr = trace_symtab__address(tab, name->alias);

		if (name->alias)
			claims[nr++] = (struct claim) { .addr = addr, .start = addr, .name = name };
	}
	qsort(claims, nr, sizeof(*claims), claim_cmp);

	for (size_t i = 0; i < kernel->nr; i++) {
		const struct trace_ksym *sym = &kernel->syms[i];
		struct range range = {
			.start	= sym->start,
			.last	= sym->start + sym->size - 1,
			.type	= sym->type,
			.name	= trace_kallsyms__string(kernel, sym->name),
			.module	= trace_kallsyms__string(kernel, sym->module),
		};

		while (done < nr && claims[done].addr < sym->start)
			add_claim(tab, &prev, &claims[done++], out);
		if (sym->size)
			add_range(tab, &prev, &range, out);
	}
	while (done < nr)
		add_claim(tab, &prev, &claims[done++], out);
	add_range(tab, &prev, NULL, out);

	free(claims);
	return out->err;
}
