/* SPDX-License-Identifier: GPL-2.0 */
/* glibc exports its allocator under these names, but has no header for them. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t nr, size_t size);
void *__libc_realloc(void *old, size_t size);
