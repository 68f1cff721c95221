/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TO_TRACE_SYMBOLS_H
#define __PERF_TO_TRACE_SYMBOLS_H

#include "kernel.h"
#include "symtab.h"

struct dso;
struct machine;
struct perf_sample;
union perf_event;

/**
 * struct trace_location - What is known of an address.  Valid until the next lookup.
 * @addr: The address.
 * @generation: Of the maps that it was looked up in.
 * @pid: The process, for a user address.
 * @cpumode: PERF_RECORD_MISC_KERNEL and so on.
 * @placed: @frame is set.
 * @name: Of the function, or NULL.
 * @object: Name of the file, or NULL.
 * @start: Of the function.
 * @frame: What stands for the address in a stack.
 */
struct trace_location {
	u64		addr;
	u64		generation;
	u32		pid;
	u8		cpumode;
	bool		placed;
	const char	*name;
	const char	*object;
	u64		start;
	u64		frame;
};

/**
 * struct trace_symbols - Turns addresses into names.
 * @machine: The host of the recording.
 * @follow_tasks: Keep the maps of processes, since there are addresses to look up.
 * @trust_paths: The user has said where the recorded files are.
 * @kernel: The kernel's symbols.
 * @jitted: Code that the kernel made at run time, as KSYMBOL records tell.
 * @symtab: The names of frames.
 * @cache: The latest lookups.
 * @generation: Counts the changes to maps, of the kernel [0] and of processes [1].
 * @kernel_samples: An address in the kernel has been looked up.
 * @kernel_frames: A stack has a frame in the kernel.
 * @untrusted: A file was not used, as it may not be the recorded one.
 */
struct trace_symbols {
	struct machine		*machine;
	bool			follow_tasks;
	bool			trust_paths;
	struct trace_kernel	kernel;
	struct dso		*jitted;
	struct trace_symtab	symtab;
	struct trace_location	*cache;
	u64			generation[2];
	bool			kernel_samples;
	bool			kernel_frames;
	bool			untrusted;
};

int trace_symbols__init(struct trace_symbols *syms);
void trace_symbols__exit(struct trace_symbols *syms);

int trace_symbols__process(struct trace_symbols *syms, union perf_event *event,
			   struct perf_sample *sample);
int trace_symbols__find(struct trace_symbols *syms, const struct perf_sample *sample, u8 cpumode,
			u64 addr, struct trace_location **found);
int trace_symbols__frame(struct trace_symbols *syms, const struct perf_sample *sample, u8 cpumode,
			 u64 addr, u64 *frame);

#endif /* __PERF_TO_TRACE_SYMBOLS_H */
