// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <subcmd/parse-options.h>
#include "debug.h"
#include "parse-comp-level.h"

/* For -z[n].  The option's value is an int, which is 0 for no compression. */
int parse_comp_level(const struct option *opt, const char *str, int unset)
{
	int *level = opt->value;
	char *end;
	long n;

	if (unset || !str) {
		*level = !unset;
		return 0;
	}

	n = strtol(str, &end, 10);
	if (*end || n < 1 || n > COMP_LEVEL_MAX) {
		pr_err("The compression level must be from 1 to %d\n", COMP_LEVEL_MAX);
		return -1;
	}
	*level = n;
	return 0;
}
