/* SPDX-License-Identifier: GPL-2.0 */
#include <internal/lib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
