// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <linux/hash.h>
#include <linux/zalloc.h>
#include "util/dso.h"
#include "util/env.h"
#include "util/event.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/sample.h"
#include "util/symbol.h"
#include "util/thread.h"
#include "util/vdso.h"
#include "symbols.h"

#define CACHE_BITS	13

enum { KERNEL_MAPS, USER_MAPS };

int trace_symbols__init(struct trace_symbols *syms)
{
	*syms = (struct trace_symbols) {
		.trust_paths	= *symbol_conf.symfs,
		.jitted		= dso__new("[jitted]"),
		.cache		= calloc(1 << CACHE_BITS, sizeof(*syms->cache)),
		.generation	= { 1, 1 },
	};

	/* Kernel symbols are kernel.c's business, also while perf resolves a stack. */
	symbol_conf.lazy_load_kernel_maps = true;
	symbol_conf.inline_name = false;

	return trace_symtab__init(&syms->symtab) ?: syms->jitted && syms->cache ? 0 : -ENOMEM;
}

void trace_symbols__exit(struct trace_symbols *syms)
{
	trace_symtab__exit(&syms->symtab);
	trace_kernel__exit(&syms->kernel);
	dso__zput(syms->jitted);
	zfree(&syms->cache);
}

static int process_ksymbol(struct trace_symbols *syms, const struct perf_record_ksymbol *record)
{
	struct symbol *sym = dso__find_symbol(syms->jitted, record->addr);

	syms->generation[KERNEL_MAPS]++;
	if (sym)
		dso__delete_symbol(syms->jitted, sym);
	if (record->flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER || !record->len)
		return 0;

	sym = symbol__new(record->addr, record->len, STB_GLOBAL, STT_FUNC, record->name);
	if (!sym)
		return -ENOMEM;
	dso__insert_symbol(syms->jitted, sym);
	return 0;
}

static int process_kernel_mmap(struct trace_symbols *syms, union perf_event *event)
{
	const char *filename = event->header.type == PERF_RECORD_MMAP ? event->mmap.filename :
									event->mmap2.filename;

	syms->generation[KERNEL_MAPS]++;
	return trace_kernel__add_map(&syms->kernel, filename, event->mmap.start, event->mmap.len,
				     event->mmap.pgoff);
}

/* Follow a record of the host that may change what an address means. */
int trace_symbols__process(struct trace_symbols *syms, union perf_event *event,
			   struct perf_sample *sample)
{
	int err;

	switch (event->header.type) {
	case PERF_RECORD_KSYMBOL:
		return process_ksymbol(syms, &event->ksymbol);
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		if (sample->cpumode == PERF_RECORD_MISC_GUEST_KERNEL ||
		    sample->cpumode == PERF_RECORD_MISC_GUEST_USER)
			return 0;

		trace_symtab__mapped(&syms->symtab, event->mmap.start, event->mmap.len);
		if (sample->cpumode != PERF_RECORD_MISC_KERNEL)
			break;

		err = process_kernel_mmap(syms, event);
		return err ?: machine__process_event(syms->machine, event, sample) ? -ENOMEM : 0;
	case PERF_RECORD_COMM:
		/* A thread would keep every name that it ever had. */
		if (!(event->header.misc & PERF_RECORD_MISC_COMM_EXEC))
			return 0;
		break;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		break;
	default:
		return 0;
	}

	if (!syms->follow_tasks)
		return 0;

	syms->generation[USER_MAPS]++;
	return machine__process_event(syms->machine, event, sample) ? -ENOMEM : 0;
}

static int find_in_kernel(struct trace_symbols *syms, struct trace_location *loc)
{
	const struct trace_kallsyms *table = &syms->kernel.table;
	const struct trace_kmap *kmap = trace_kmaps__find(&syms->kernel.maps, loc->addr);
	const struct trace_ksym *ksym;
	const struct symbol *sym;
	int err = trace_kernel__load(&syms->kernel, syms->machine);

	if (err)
		return err;

	syms->kernel_samples = true;
	if (kmap && kmap != &syms->kernel.maps.kernel) {
		struct map *map = maps__find(machine__kernel_maps(syms->machine), kmap->start);

		loc->object = map ? dso__long_name(map__dso(map)) : NULL;
		map__put(map);
	} else if (kmap) {
		loc->object = DSO__NAME_KALLSYMS;
	}

	ksym = trace_kallsyms__find(table, loc->addr);
	if (ksym) {
		loc->name = trace_kallsyms__string(table, ksym->name);
		loc->start = ksym->start;
		if (!loc->object)
			loc->object = DSO__NAME_KALLSYMS;
		/* The kernel's table goes into the trace whole. */
		loc->frame = loc->addr;
		loc->placed = true;
		return 0;
	}

	sym = dso__find_symbol(syms->jitted, loc->addr);
	if (sym) {
		loc->name = sym->name;
		loc->object = sym->name;
		loc->start = sym->start;
	}
	return 0;
}

/*
 * Without a build id, perf takes whatever file has the recorded path.  For a
 * recording from elsewhere, that is likely to be another version of it.
 */
static bool is_other_file(const struct trace_symbols *syms, struct dso *dso)
{
	const struct perf_env *env = syms->machine->env;
	const struct dso_id *id = dso__id(dso);
	struct stat st;

	if (dso__header_build_id(dso) || !env->hostname || perf_env__is_this_host(env))
		return false;
	if (dso__is_vdso(dso))
		return true;

	return !syms->trust_paths && id->mmap2_valid && id->ino &&
	       !is_perf_pid_map_name(dso__long_name(dso)) &&
	       !stat(dso__long_name(dso), &st) && st.st_ino != id->ino;
}

static int find_in_process(struct trace_symbols *syms, const struct perf_sample *sample,
			   struct trace_location *loc)
{
	struct thread *thread = machine__findnew_thread(syms->machine, sample->pid, sample->tid);
	struct map *map;

	if (!thread)
		return -ENOMEM;

	map = thread__maps(thread) ? maps__find(thread__maps(thread), loc->addr) : NULL;
	if (map && is_other_file(syms, map__dso(map))) {
		syms->untrusted |= !dso__is_vdso(map__dso(map));
	} else if (map && !map__load(map)) {
		u64 offset = map__map_ip(map, loc->addr);
		const struct symbol *sym = map__find_symbol(map, offset);

		if (sym) {
			loc->name = sym->name;
			loc->start = loc->addr - (offset - sym->start);
		}
	}
	/* The long name of the vdso is that of a temporary copy. */
	if (map)
		loc->object = dso__is_vdso(map__dso(map)) ? dso__short_name(map__dso(map)) :
							    dso__long_name(map__dso(map));

	map__put(map);
	thread__put(thread);
	return 0;
}

/* Look up @addr, as the task of @sample saw it in @cpumode. */
int trace_symbols__find(struct trace_symbols *syms, const struct perf_sample *sample, u8 cpumode,
			u64 addr, struct trace_location **found)
{
	bool user = cpumode == PERF_RECORD_MISC_USER;
	u64 generation = syms->generation[user ? USER_MAPS : KERNEL_MAPS];
	u32 pid = user ? sample->pid : 0;
	struct trace_location *loc = &syms->cache[hash_64(addr ^ (u64)pid << 32, CACHE_BITS)];
	int err = 0;

	*found = loc;
	if (loc->addr == addr && loc->generation == generation && loc->pid == pid &&
	    loc->cpumode == cpumode)
		return 0;

	*loc = (struct trace_location) { .addr = addr, .pid = pid, .cpumode = cpumode };
	if (user)
		err = find_in_process(syms, sample, loc);
	else if (cpumode == PERF_RECORD_MISC_KERNEL)
		err = find_in_kernel(syms, loc);
	if (!err)
		loc->generation = generation;
	return err;
}

/* Find the frame that shows @addr with the right name, or with none. */
int trace_symbols__frame(struct trace_symbols *syms, const struct perf_sample *sample, u8 cpumode,
			 u64 addr, u64 *frame)
{
	bool in_kernel = cpumode == PERF_RECORD_MISC_KERNEL, taken = false;
	struct trace_location *loc;
	int err = trace_symbols__find(syms, sample, cpumode, addr, &loc);

	if (err)
		return err;

	syms->kernel_frames |= in_kernel;
	if (!loc->placed) {
		/* Guests, and processes on s390, use the same addresses as the kernel. */
		if (!in_kernel) {
			err = trace_kernel__load(&syms->kernel, syms->machine);
			taken = trace_kallsyms__find(&syms->kernel.table, addr);
		}
		err = err ?: trace_symtab__place(&syms->symtab, addr, loc->name, loc->start, taken,
						 &loc->frame);
		loc->placed = !err;
	}
	*frame = loc->frame;
	return err;
}
