// SPDX-License-Identifier: GPL-2.0
/* The trace.dat writer, with libtraceevent's kbuffer as the reader of its pages */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>
#include <kbuffer.h>
#include <sys/stat.h>
#include <linux/kernel.h>
#include "debug.h"
#include "tests.h"
#include "trace-dat/buffer.h"
#include "trace-dat/target.h"

#define PAGE_BYTES	16384
#define TEST_CPUS		3
#define NR_RECORDS	4000

static const struct trace_layout layouts[] = {
	{ .big_endian = false, .long_size = 8, .page_size = PAGE_BYTES },
	{ .big_endian = false, .long_size = 4, .page_size = PAGE_BYTES },
	{ .big_endian = true,  .long_size = 8, .page_size = PAGE_BYTES },
	{ .big_endian = true,  .long_size = 4, .page_size = PAGE_BYTES },
};

struct record {
	u64	time;
	u64	lost;
	u32	size;
	u16	cpu;
};

/* A directory of the test's own, and a target in it */
struct place {
	char			dir[64];
	char			path[80];
	struct trace_target	target;
};

static int place__init(struct place *place)
{
	scnprintf(place->dir, sizeof(place->dir), "/tmp/perf-test-trace-dat-XXXXXX");
	if (!mkdtemp(place->dir))
		return -errno;

	scnprintf(place->path, sizeof(place->path), "%s/trace.dat", place->dir);
	place->target = (struct trace_target) { .path = place->path };
	return 0;
}

/* Fails if anything but the target is left. */
static int place__exit(struct place *place)
{
	unlink(place->path);
	return rmdir(place->dir);
}

/* The same numbers with every C library */
static u64 next_random(u64 *state)
{
	*state ^= *state << 13;
	*state ^= *state >> 7;
	*state ^= *state << 17;
	return *state;
}

static void fill_payload(u8 *payload, size_t nr, u32 size)
{
	for (u32 i = 0; i < size; i++)
		payload[i] = nr + 7 * i;
}

/* Sizes and steps in time gather at the limits of each encoding. */
static void make_records(struct record *records, const struct trace_layout *layout, u64 seed)
{
	static const u64 steps[] = {
		0, 1, 1000, (1 << 27) - 1, 1 << 27, 1ULL << 40, (1ULL << 59) - 1, 1ULL << 59, -5ULL,
	};
	static const u64 losses[] = { 1, 1000, INT_MAX, 1ULL << 32 };
	const u32 sizes[] = { 1, 8, 109, 112, 113, 116, 8188, trace_page__max_payload(layout) };
	u64 time = 1000;

	for (int i = 0; i < NR_RECORDS; i++) {
		u64 r = next_random(&seed), pick = next_random(&seed);

		time += r % 8 ? pick % 5000 : steps[pick % ARRAY_SIZE(steps)];
		records[i] = (struct record) {
			.time = time,
			.cpu  = (r >> 8) % TEST_CPUS,
			.size = (r >> 16) % 16 ? 1 + pick % 200 : sizes[pick % ARRAY_SIZE(sizes)],
			.lost = (r >> 24) % 64 ? 0 : losses[pick % ARRAY_SIZE(losses)],
		};
	}
}

static int write_records(struct trace_buffer *buffer, const struct record *records)
{
	u8 payload[PAGE_BYTES];

	for (int i = 0; i < NR_RECORDS; i++) {
		const struct record *r = &records[i];

		fill_payload(payload, i, r->size);
		TEST_ASSERT_VAL("lose", !trace_buffer__lose(buffer, r->cpu, TRACE_LANE__MAIN,
							    r->lost));
		TEST_ASSERT_VAL("add", !trace_buffer__add(buffer, r->cpu, TRACE_LANE__MAIN, r->time,
							  payload, r->size));
	}
	TEST_ASSERT_VAL("finish", !trace_buffer__finish(buffer));
	return TEST_OK;
}

static int check_cpu(int fd, struct kbuffer *kbuf, const struct record *records, u16 cpu)
{
	u8 page[PAGE_BYTES] __aligned(8), payload[PAGE_BYTES];
	unsigned long long time;
	void *data = NULL;

	for (int i = 0; i < NR_RECORDS; i++) {
		const struct record *r = &records[i];
		int lost = 0;

		if (r->cpu != cpu)
			continue;

		if (!data) {
			TEST_ASSERT_VAL("page", read(fd, page, PAGE_BYTES) == PAGE_BYTES);
			TEST_ASSERT_VAL("load", !kbuffer_load_subbuffer(kbuf, page));
			data = kbuffer_read_event(kbuf, &time);
			lost = kbuffer_missed_events(kbuf);
		}
		fill_payload(payload, i, r->size);
		TEST_ASSERT_VAL("time", data && time == r->time);
		TEST_ASSERT_EQUAL("size", kbuffer_event_size(kbuf), (int)round_up(r->size, 4));
		TEST_ASSERT_VAL("payload", !memcmp(data, payload, r->size));
		TEST_ASSERT_EQUAL("lost", lost, (int)min_t(u64, r->lost, INT_MAX));
		data = kbuffer_next_event(kbuf, &time);
	}
	TEST_ASSERT_VAL("nothing more", !data);
	return TEST_OK;
}

static int round_trip(struct place *place, const struct trace_layout *layout, u64 seed,
		      struct record *records)
{
	struct kbuffer *kbuf = kbuffer_alloc(layout->long_size == 8 ? KBUFFER_LSIZE_8 :
								      KBUFFER_LSIZE_4,
					     layout->big_endian ? KBUFFER_ENDIAN_BIG :
								  KBUFFER_ENDIAN_LITTLE);
	struct trace_buffer buffer;
	int fd, err;

	make_records(records, layout, seed);
	trace_buffer__init(&buffer, layout, &place->target, 0);
	err = write_records(&buffer, records) ?: trace_target__open(&place->target);
	if (!err) {
		for (int cpu = 0; cpu < TEST_CPUS; cpu++)
			trace_spool__copy(&buffer.spool,
					  &buffer.cpus[cpu]->lanes[TRACE_LANE__MAIN].stream,
					  &place->target);
		err = trace_target__close(&place->target);
	}
	trace_buffer__exit(&buffer);

	fd = open(place->path, O_RDONLY);
	for (int cpu = 0; cpu < TEST_CPUS && !err; cpu++)
		err = kbuf ? check_cpu(fd, kbuf, records, cpu) : -ENOMEM;
	if (!err && lseek(fd, 0, SEEK_CUR) != (off_t)place->target.size)
		err = -EINVAL;

	close(fd);
	kbuffer_free(kbuf);
	return err;
}

static int test__pages(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	struct record *records;
	struct place place;
	int err = 0;

	TEST_ASSERT_VAL("directory", !place__init(&place));
	place.target.replace = true;
	records = calloc(NR_RECORDS, sizeof(*records));

	for (u64 seed = 1; seed <= 8 * ARRAY_SIZE(layouts) && records && !err; seed++) {
		pr_debug("seed %d\n", (int)seed);
		err = round_trip(&place, &layouts[seed % ARRAY_SIZE(layouts)],
				 seed * 0x9e3779b97f4a7c15ULL, records);
	}
	if (place__exit(&place) || !records)
		err = -EINVAL;
	free(records);
	return err ? TEST_FAIL : TEST_OK;
}

/* Against bytes worked out by hand, in case kbuffer and the encoder share a mistake */
static int test__bytes(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const u8 little64[] = {
		0x10, 0, 0, 0, 0, 0, 0, 0,	20, 0, 0, 0xc0, 0, 0, 0, 0,
		0x7e, 0, 0, 0,	1, 0, 0, 0,	2, 0, 0, 0,	'a', 'b', 'c', 'd', 'e', 0, 0, 0,
		9, 0, 0, 0, 0, 0, 0, 0,
	};
	static const u8 big32[] = {
		0, 0, 0, 0, 0, 0, 0, 0x10,	0xc0, 0, 0, 20,
		0xf0, 0, 0, 3,	0, 0, 0, 1,	0x10, 0, 0, 0,	'a', 'b', 'c', 'd', 'e', 0, 0, 0,
		0, 0, 0, 9,
	};
	static const struct {
		const struct trace_layout	*layout;
		const u8			*bytes;
		size_t				size;
	} cases[] = {
		{ &layouts[0], little64, sizeof(little64) },
		{ &layouts[3], big32, sizeof(big32) },
	};
	struct trace_page page;
	u8 buf[PAGE_BYTES];

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		memset(buf, 0xff, sizeof(buf));
		trace_page__start(&page, cases[i].layout, buf, 0x10, 9);
		TEST_ASSERT_VAL("add", trace_page__add(&page, 0x10 + (1 << 27) + 3, "abcde", 5));
		TEST_ASSERT_VAL("step back", !trace_page__add(&page, 0x10, "abcde", 5));
		trace_page__finish(&page);

		TEST_ASSERT_VAL("bytes", !memcmp(buf, cases[i].bytes, cases[i].size));
		for (size_t at = cases[i].size; at < sizeof(buf); at++)
			TEST_ASSERT_EQUAL("tail", buf[at], 0);
	}
	return TEST_OK;
}

static int publish(struct trace_target *target, size_t size, int failure)
{
	int err = trace_target__open(target);

	if (err)
		return err;

	trace_target__write(target, "12345678", size);
	trace_target__fail(target, failure);
	return trace_target__close(target);
}

static int check_target(struct trace_target *target)
{
	struct stat st;

	TEST_ASSERT_EQUAL("failure", publish(target, 1, -ENOSPC), -ENOSPC);
	TEST_ASSERT_VAL("no file", lstat(target->path, &st));

	TEST_ASSERT_EQUAL("new", publish(target, 2, 0), 0);
	TEST_ASSERT_EQUAL("exists", publish(target, 3, 0), -EEXIST);
	target->replace = true;
	TEST_ASSERT_EQUAL("failure", publish(target, 4, -ENOSPC), -ENOSPC);
	TEST_ASSERT_VAL("kept", !lstat(target->path, &st) && st.st_size == 2);
	TEST_ASSERT_VAL("private", !(st.st_mode & 077));

	TEST_ASSERT_EQUAL("replace", publish(target, 5, 0), 0);
	TEST_ASSERT_VAL("replaced", !lstat(target->path, &st) && st.st_size == 5);

	TEST_ASSERT_VAL("symlink", !unlink(target->path) && !symlink("elsewhere", target->path));
	TEST_ASSERT_EQUAL("refused", publish(target, 6, 0), -ENOTSUP);
	TEST_ASSERT_VAL("still a link", !lstat(target->path, &st) && S_ISLNK(st.st_mode));
	return TEST_OK;
}

static int test__target(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	struct place place;
	int ret;

	TEST_ASSERT_VAL("directory", !place__init(&place));
	ret = check_target(&place.target);
	TEST_ASSERT_VAL("no temporary file", !place__exit(&place));
	return ret;
}

static struct test_case tests__trace_dat[] = {
	TEST_CASE("Bytes of a page", bytes),
	TEST_CASE("Random pages through kbuffer", pages),
	TEST_CASE("Output appears whole or not at all", target),
	{ .name = NULL, }
};

struct test_suite suite__trace_dat = {
	.desc = "trace.dat writer",
	.test_cases = tests__trace_dat,
};
