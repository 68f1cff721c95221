/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PARSE_COMP_LEVEL_H
#define __PERF_PARSE_COMP_LEVEL_H

#define COMP_LEVEL_MAX 22

struct option;

int parse_comp_level(const struct option *opt, const char *str, int unset);

#endif /* __PERF_PARSE_COMP_LEVEL_H */
