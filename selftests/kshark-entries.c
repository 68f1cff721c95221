// SPDX-License-Identifier: GPL-2.0
/* Print "cpu time pid event lost" for each entry that KernelShark would list. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <libkshark.h>

int main(int argc, char **argv)
{
	struct kshark_context *context = NULL;
	struct kshark_entry **entries = NULL;
	ssize_t nr;
	int stream;

	if (argc != 2 || !kshark_instance(&context))
		return 1;

	stream = kshark_open(context, argv[1]);
	nr = stream < 0 ? -1 : kshark_load_entries(context, stream, &entries);

	for (ssize_t i = 0; i < nr; i++) {
		const struct kshark_entry *entry = entries[i];
		char *name = kshark_get_event_name(entry);

		printf("%d %" PRId64 " %d %s %" PRId64 "\n", entry->cpu, entry->ts, entry->pid, name,
		       entry->event_id == KS_EVENT_OVERFLOW ? entry->offset : 0);
		free(name);
	}
	return nr < 0;
}
