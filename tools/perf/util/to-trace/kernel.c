// SPDX-License-Identifier: GPL-2.0
/*
 * Find the symbols of the recorded kernel.  dso__load() ends up with those of
 * the running kernel when it finds no others.  A report can be run again, but
 * a trace is passed on, so here no symbols are better than wrong ones.
 */
#include <errno.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "util/build-id.h"
#include "util/debug.h"
#include "util/dso.h"
#include "util/env.h"
#include "util/event.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/symbol.h"
#include "kernel.h"

/* Going by name and release.  A recording that states neither may be from anywhere. */
bool perf_env__is_this_host(const struct perf_env *env)
{
	struct utsname uts;

	return env->hostname && env->arch && env->os_release && !uname(&uts) &&
	       !strcmp(env->hostname, uts.nodename) && !strcmp(env->os_release, uts.release);
}

/* Read and close @file.  On failure the table is left empty. */
static int read_kallsyms(struct trace_kernel *kernel, FILE *file, bool trusted)
{
	int err;

	if (!file)
		return -errno;

	err = trace_kallsyms__read(&kernel->table, file);
	fclose(file);
	if (!err && !kernel->table.nr)
		err = -ENODATA;
	if (!err)
		err = trace_kmaps__relocate(&kernel->maps, &kernel->table, trusted);
	if (err)
		trace_kallsyms__exit(&kernel->table);
	return err;
}

static int load_given_kallsyms(struct trace_kernel *kernel, const char *path)
{
	FILE *file = fopen(path, "re");
	int err = read_kallsyms(kernel, file, true);

	if (err == -ENODATA)
		pr_err("%s: no symbols in it. It must be plain text, read with the right to see addresses.\n",
		       path);
	else if (err == -ENOENT && file)
		pr_err("%s: lacks %s, which tells where the recorded kernel was.\n",
		       path, kernel->maps.kernel.name);
	else if (err == -ESTALE)
		pr_err("%s: not the symbols of the recorded kernel, whose size is different.\n",
		       path);
	else if (err)
		pr_err("%s: %s\n", path, strerror(-err));
	return err ? -ECANCELED : 0;
}

static bool is_running(const struct dso *dso, const char *notes)
{
	struct build_id bid = {};

	return !sysfs__read_build_id(notes, &bid) && dso__build_id_equal(dso, &bid);
}

/* A module may have been built again and reloaded since. */
static void mark_stale_modules(struct trace_kernel *kernel, struct machine *machine)
{
	for (size_t i = 0; i < kernel->maps.nr_modules; i++) {
		struct trace_kmap *module = &kernel->maps.modules[i];
		struct map *map = maps__find(machine__kernel_maps(machine), module->start);
		char notes[PATH_MAX];

		scnprintf(notes, sizeof(notes), "/sys/module/%s/notes/.note.gnu.build-id",
			  module->name);
		module->stale = map && map != machine__kernel_map(machine) &&
				dso__has_build_id(map__dso(map)) &&
				!is_running(map__dso(map), notes);
		map__put(map);
	}
}

static int load_running(struct trace_kernel *kernel, struct machine *machine, struct dso *dso)
{
	u64 ref;
	int err;

	if (dso__has_build_id(dso)) {
		if (!is_running(dso, "/sys/kernel/notes"))
			return -ENOENT;
	} else if (!perf_env__is_this_host(machine->env) ||
		   kallsyms__get_symbol_start("/proc/kallsyms", kernel->maps.kernel.name, &ref) ||
		   ref != kernel->maps.ref) {
		return -ENOENT;
	}

	mark_stale_modules(kernel, machine);
	err = read_kallsyms(kernel, fopen("/proc/kallsyms", "re"), false);
	for (size_t i = 0; i < kernel->maps.nr_modules; i++)
		kernel->maps.modules[i].stale = false;
	return err;
}

static int load_cached(struct trace_kernel *kernel, struct dso *dso)
{
	char id[SBUILD_ID_SIZE], path[PATH_MAX];

	build_id__snprintf(dso__bid(dso), id, sizeof(id));
	if (!dso__has_build_id(dso) || !build_id_cache__kallsyms_path(id, path, sizeof(path)))
		return -ENOENT;
	return read_kallsyms(kernel, fopen(path, "re"), false);
}

static int add_map_symbols(struct map *map, void *arg)
{
	struct trace_kernel *kernel = arg;
	struct dso *dso = map__dso(map);
	const struct trace_kmap *module = NULL;
	struct symbol *sym;
	struct rb_node *node;

	/* Each section has a map.  Of a module, only the code's is where it was recorded. */
	if (!strstarts(dso__short_name(dso), "[kernel.")) {
		module = trace_kmaps__find(&kernel->maps, map__start(map));
		if (!module || module == &kernel->maps.kernel || module->start != map__start(map))
			return 0;
	}

	dso__for_each_symbol(dso, sym, node) {
		u64 start = map__unmap_ip(map, sym->start);
		int err;

		if (module ? start < module->start || start >= module->end :
			     start < kernel->maps.ref)
			continue;

		err = trace_kallsyms__add(&kernel->table, start, symbol__size(sym) ?: 1,
					  symbol__type(sym) == STT_OBJECT ? 'd' : 't', sym->name,
					  module ? module->name : "");
		if (err)
			return err;
	}
	return 0;
}

/* Once perf has loaded a vmlinux: add the modules' files, and copy it all. */
static int copy_elf_symbols(struct trace_kernel *kernel, struct machine *machine)
{
	struct maps *maps = machine__kernel_maps(machine);

	for (size_t i = 0; i < kernel->maps.nr_modules; i++) {
		struct map *map = maps__find(maps, kernel->maps.modules[i].start);

		if (map && dso__is_kmod(map__dso(map)) &&
		    (dso__has_build_id(map__dso(map)) || *symbol_conf.symfs))
			map__load(map);
		map__put(map);
	}
	return maps__for_each_map(maps, add_map_symbols, kernel);
}

static int load_given_vmlinux(struct trace_kernel *kernel, struct machine *machine,
			      const char *path)
{
	struct map *map = machine__kernel_map(machine);

	if (!map) {
		pr_err("%s: the recording does not say where its kernel was. Use --kallsyms.\n",
		       path);
		return -ECANCELED;
	}
	if (dso__load_vmlinux(map__dso(map), map, path, false) <= 0) {
		pr_err("%s: cannot be read, has no symbols, or is not the recorded kernel.\n",
		       path);
		return -ECANCELED;
	}
	return copy_elf_symbols(kernel, machine);
}

/* Each of these may be missing or useless; only a lack of memory is an error. */
static int load_any(struct trace_kernel *kernel, struct machine *machine)
{
	struct map *map = machine__kernel_map(machine);
	int err = -ENOENT;

	if (kernel->embedded.size)
		err = read_kallsyms(kernel, fmemopen(kernel->embedded.data, kernel->embedded.size,
						     "r"), true);

	/* Without an address to go by, KASLR may have put the kernel anywhere. */
	if (map && kernel->maps.ref) {
		struct dso *dso = map__dso(map);

		if (err && err != -ENOMEM)
			err = load_running(kernel, machine, dso);
		if (err && err != -ENOMEM)
			err = load_cached(kernel, dso);
		if (err && err != -ENOMEM && dso__has_build_id(dso) &&
		    dso__load_vmlinux_path(dso, map) > 0)
			err = copy_elf_symbols(kernel, machine);
	}
	return err == -ENOMEM ? err : 0;
}

/*
 * Fill in @kernel->table, if that has not been tried.  Finding no symbols is
 * no error.  A useless file from the user is: -ECANCELED, after a message.
 */
int trace_kernel__load(struct trace_kernel *kernel, struct machine *machine)
{
	int err;

	if (kernel->tried)
		return 0;
	kernel->tried = true;

	if (symbol_conf.kallsyms_name)
		err = load_given_kallsyms(kernel, symbol_conf.kallsyms_name);
	else if (symbol_conf.vmlinux_name)
		err = load_given_vmlinux(kernel, machine, symbol_conf.vmlinux_name);
	else
		err = load_any(kernel, machine);

	if (err)
		return err;

	kernel->text[0] = kernel->maps.ref;
	if (!kernel->maps.ref)
		trace_kallsyms__address(&kernel->table, "_text", &kernel->text[0]);
	trace_kallsyms__address(&kernel->table, "_stext", &kernel->text[1]);
	trace_kmaps__bound(&kernel->maps, &kernel->table);
	return 0;
}

/* For an MMAP record in kernel mode.  With --tail-synthesize, those come after the samples. */
int trace_kernel__add_map(struct trace_kernel *kernel, const char *filename, u64 start, u64 len,
			  u64 pgoff)
{
	int err = trace_kmaps__add(&kernel->maps, filename, start, len, pgoff);
	u64 ref = kernel->maps.ref;

	if (!kernel->table.nr) {
		kernel->tried = false;
	} else if (!err && ref && ref != kernel->text[0] && ref != kernel->text[1]) {
		pr_err("The recording tells where its kernel was too late to move symbols there. Use the kallsyms of the same boot, or none.\n");
		return -ECANCELED;
	}
	return err;
}

void trace_kernel__exit(struct trace_kernel *kernel)
{
	trace_kmaps__exit(&kernel->maps);
	trace_blob__exit(&kernel->embedded);
	trace_kallsyms__exit(&kernel->table);
}
