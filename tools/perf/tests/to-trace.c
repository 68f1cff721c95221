// SPDX-License-Identifier: GPL-2.0
/* Names in perf data convert --to-trace, with libtraceevent as their reader */
#include <errno.h>
#include <stdlib.h>
#include <event-parse.h>
#include <linux/kernel.h>
#include "debug.h"
#include "tests.h"
#include "to-trace/kallsyms.h"
#include "to-trace/kernel-maps.h"
#include "to-trace/sample.h"
#include "to-trace/symtab.h"
#include "to-trace/tasks.h"

static int test__event_names(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct {
		const char	*perf;
		bool		tracepoint;
		const char	*trace;
	} cases[] = {
		{ "cycles",				false,	"cycles" },
		{ "cycles:ppp",				false,	"cycles" },
		{ "cpu-clock:u",			false,	"cpu_clock" },
		{ "cpu-clock/period=2000000/",		false,	"cpu_clock" },
		{ "cpu-clock/no-inherit/k",		false,	"cpu_clock" },
		{ "cpu_core/cycles/P",			false,	"cpu_core_cycles" },
		{ "cpu_atom/cycles:ppp/",		false,	"cpu_atom_cycles" },
		{ "cpu/mem-loads,ldlat=30/P",		false,	"cpu_mem_loads" },
		{ "cpu/event=0x3c,umask=0/",		false,	"cpu" },
		{ "mem_load_retired.l1_miss:pp",	false,	"mem_load_retired_l1_miss" },
		{ "mem:0x1000:w",			false,	"mem_0x1000_w" },
		{ "9 \"%s\"\n\xff",			false,	"_9_s" },
		{ "",					false,	"event" },
		{ "sched:sched_waking",			true,	"sched_waking" },
		{ "sched:sched_waking:S",		true,	"sched_waking" },
		{ "probe:up/call-graph=no/",		true,	"up" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char name[64];

		trace_sample__name(cases[i].perf, cases[i].tracepoint, name, sizeof(name));
		pr_debug("%s: %s\n", cases[i].perf, name);
		TEST_ASSERT_VAL("name", !strcmp(name, cases[i].trace));
	}
	return TEST_OK;
}

static int test__task_names(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	struct trace_blob text = {};
	struct trace_tasks tasks;
	bool same;
	int err;

	/* In a pid namespace, tid 2 is used twice, and nothing shows the pid of tid 5. */
	trace_tasks__init(&tasks);
	tasks.has_tracepoints = true;
	err = trace_tasks__comm(&tasks, 1, "sh") ?: trace_tasks__learn_pid(&tasks, 1, 101) ?:
	      trace_tasks__fork(&tasks, 2, 1) ?: trace_tasks__learn_pid(&tasks, 2, 102) ?:
	      trace_tasks__fork(&tasks, 2, 1) ?: trace_tasks__comm(&tasks, 2, "a\n7 b") ?:
	      trace_tasks__learn_pid(&tasks, 2, 103) ?:
	      trace_tasks__comm(&tasks, 4, " ") ?: trace_tasks__learn_pid(&tasks, 4, 104) ?:
	      trace_tasks__comm(&tasks, 5, "unseen") ?: trace_tasks__write(&tasks, &text);

	same = !err && !strcmp(text.data, "103 a?7 b\n102 sh\n101 sh\n");
	trace_blob__exit(&text);
	trace_tasks__exit(&tasks);
	TEST_ASSERT_VAL("cmdlines", same);
	return TEST_OK;
}

static char kallsyms_text[] =
	"0000000000001000 D per_cpu_thing\r\n"
	"ffffffff81000000 T _text\r\n"
	"ffffffff81000100 t work\r\n"
	"ffffffff81000234 T _etext\r\n"
	"ffffffffc0001000 t in_module\t[snd_pcm]\r\n"
	"ffffffffc0800000 d its_data\t[snd_pcm]\r\n"
	"ffffffffc0005000 t not_recorded\t[other]\r\n";

static int relocate(struct trace_kmaps *maps, struct trace_kallsyms *table, u64 size)
{
	FILE *file = fmemopen(kallsyms_text, strlen(kallsyms_text), "r");
	int err = file ? trace_kallsyms__read(table, file) : -ENOMEM;

	if (file)
		fclose(file);
	return err ?: trace_kmaps__add(maps, "[kernel.kallsyms]_text", 0xffffffff92000000ULL, size,
				       0xffffffff92000000ULL) ?:
	       trace_kmaps__relocate(maps, table, true);
}

static int check_relocation(struct trace_kmaps *maps, struct trace_kallsyms *table)
{
	static const struct {
		u64		addr;
		const char	*name;
	} cases[] = {
		{ 0xffffffff92000100ULL, "work" },
		{ 0xffffffff92000233ULL, "work" },
		{ 0xffffffff92000240ULL, "" },
		{ 0xffffffff81000100ULL, "" },
		{ 0xffffffffc0300010ULL, "in_module" },
		{ 0xffffffffc0302000ULL, "" },
		{ 0xffffffffc0001000ULL, "" },
		{ 0xffffffffc0800000ULL, "" },
		{ 0xffffffffc0005000ULL, "" },
		{ 0x11001000, "" },
	};

	TEST_ASSERT_VAL("module", !trace_kmaps__add(maps, "/lib/modules/1/snd-pcm.ko",
						    0xffffffffc0300000ULL, 0x2000, 0));
	TEST_ASSERT_EQUAL("other kernel", relocate(maps, table, 0x238), -ESTALE);
	trace_kallsyms__exit(table);
	TEST_ASSERT_EQUAL("other boot", relocate(maps, table, 0x234), 0);
	trace_kmaps__bound(maps, table);

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const struct trace_ksym *sym = trace_kallsyms__find(table, cases[i].addr);
		const char *name = trace_kallsyms__string(table, sym ? sym->name : 0);

		pr_debug("case %zu: '%s'\n", i, name);
		TEST_ASSERT_VAL("name", !strcmp(name, cases[i].name));
	}
	return TEST_OK;
}

static int test__relocation(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	struct trace_kallsyms table = {};
	struct trace_kmaps maps = {};
	int ret = check_relocation(&maps, &table);

	trace_kallsyms__exit(&table);
	trace_kmaps__exit(&maps);
	return ret;
}

#define NR_FRAMES	3000
#define CODE_START	0x10000
#define CODE_SIZE	0x4000

struct frame {
	u64	addr;
	u64	placed;
	char	name[16];
};

/* Four programs with functions of different lengths, in one range.  A few have no name. */
static int place_frames(struct trace_symtab *tab, struct frame *frames, unsigned int seed)
{
	trace_symtab__mapped(tab, CODE_START, CODE_SIZE);

	for (int i = 0; i < NR_FRAMES; i++) {
		struct frame *frame = &frames[i];
		u32 program = rand_r(&seed) % 4, offset = rand_r(&seed) % CODE_SIZE;
		u32 length = 100 + 70 * program, function = offset / length;
		bool named = function % 5, seen = false;

		frame->addr = CODE_START + offset;
		scnprintf(frame->name, sizeof(frame->name), named ? "f%u_%u" : TRACE_UNKNOWN,
			  program, function);
		TEST_ASSERT_VAL("place", !trace_symtab__place(tab, frame->addr,
							      named ? frame->name : NULL,
							      CODE_START + function * length, false,
							      &frame->placed));

		for (int j = 0; j < i && !seen; j++) {
			seen = frames[j].addr == frame->addr;
			if (seen && strcmp(frames[j].name, frame->name))
				TEST_ASSERT_VAL("alias", trace_frame__is_alias(frame->placed));
			else if (seen)
				TEST_ASSERT_VAL("real again", frame->placed == frame->addr);
		}
		TEST_ASSERT_VAL("first is real", seen || frame->placed == frame->addr);
	}
	return TEST_OK;
}

static int check_frames(struct trace_symtab *tab, struct frame *frames, struct tep_handle *tep,
			struct trace_blob *text)
{
	const struct trace_kallsyms none = {};

	TEST_ASSERT_VAL("settle", !trace_symtab__settle(tab, &none));
	TEST_ASSERT_VAL("write", !trace_symtab__write(tab, &none, text));
	trace_blob__add_string(text, "");
	TEST_ASSERT_VAL("parse", !text->err && !tep_parse_kallsyms(tep, text->data));

	for (int i = 0; i < NR_FRAMES; i++) {
		u64 addr = trace_symtab__address(tab, frames[i].placed);

		TEST_ASSERT_VAL("name", !strcmp(tep_find_function(tep, addr) ?: TRACE_UNKNOWN,
						frames[i].name));
		TEST_ASSERT_VAL("width", !tab->narrow || addr <= UINT_MAX);
		TEST_ASSERT_VAL("unmapped",
				addr == frames[i].addr || addr - CODE_START >= CODE_SIZE);
	}
	return TEST_OK;
}

static int test__frames(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	struct frame *frames = calloc(NR_FRAMES, sizeof(*frames));
	int err = frames ? 0 : -ENOMEM;

	for (unsigned int seed = 1; seed <= 8 && !err; seed++) {
		struct tep_handle *tep = tep_alloc();
		struct trace_blob text = {};
		struct trace_symtab tab;

		pr_debug("seed %u\n", seed);
		err = trace_symtab__init(&tab) ?: tep ? 0 : -ENOMEM;
		tab.narrow = seed % 2;
		err = err ?: place_frames(&tab, frames, seed) ?:
		      check_frames(&tab, frames, tep, &text);

		trace_symtab__exit(&tab);
		trace_blob__exit(&text);
		tep_free(tep);
	}
	free(frames);
	return err ? TEST_FAIL : TEST_OK;
}

static struct test_case tests__to_trace[] = {
	TEST_CASE("Names of events", event_names),
	TEST_CASE("Names of tasks", task_names),
	TEST_CASE("Kernel symbols of another boot", relocation),
	TEST_CASE("Random frames of several programs", frames),
	{ .name = NULL, }
};

struct test_suite suite__to_trace = {
	.desc = "trace.dat names",
	.test_cases = tests__to_trace,
};
