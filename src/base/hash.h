/* A 64-bit hash that is the same on every machine. Stored ids depend on it: it must never change. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define HASH_START UINT64_C(0xcbf29ce484222325)

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length);
/* Includes the terminator, so that "ab", "c" and "a", "bc" differ. NULL counts as "". */
uint64_t hash_string(uint64_t hash, const char *text);
/* Spreads a hash over all its bits, for users of only some of them. */
uint64_t hash_finish(uint64_t hash);

/* The next number of the sequence that `state` seeds. Not for secrets. */
uint64_t random_next(uint64_t *state);
/* A seed that differs between machines and invocations. */
uint64_t random_seed(void);
