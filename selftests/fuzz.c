// SPDX-License-Identifier: GPL-2.0
/*
 * libFuzzer's entry: a whole conversion, and so the tracing data's hooks, the
 * unpacking of compressed records and every translator.  See scripts/fuzz.sh.
 */
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include "util/data-convert.h"
#include "util/session.h"
#include "util/symbol_conf.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* The size picks the options, so that the inputs stay plain recordings. */
	struct perf_data_convert_opts opts = {
		.force		= true,
		.all		= size % 3,
		.max_stack	= size % 7 ? UINT_MAX : 2,
		.comp_level	= size % 5 == 1,
		.file_version	= size % 5 == 2 ? 6 : 7,
	};
	FILE *input = fopen("in.data", "w");

	if (!input || fwrite(data, 1, size, input) != size || fclose(input))
		abort();

	page_size = sysconf(_SC_PAGESIZE);
	session_done = 0;
	symbol_conf.symfs = ".";
	symbol_conf.kallsyms_name = NULL;
	unlink("out.dat");

	if (trace_convert__perf2dat("in.data", "out.dat", &opts) != access("out.dat", F_OK))
		abort();
	return 0;
}
