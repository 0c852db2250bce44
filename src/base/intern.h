/* Shared constant text. An interned string is valid UTF-8 (other bytes become U+FFFD, so it is no place for
 * a path that will be opened), is kept once, and lives as long as the process. Not for several threads. */
#pragma once

#include <stddef.h>

#include "base/alloc.h"

/* NULL stays NULL. */
const char *intern(const char *text);
/* Ends early at a NUL. */
const char *intern_part(const char *text, size_t length) __attribute__((returns_nonnull));
const char *intern_printf(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
/* Frees them all, for a fuzzer between its inputs. */
void intern_forget_all(void);
