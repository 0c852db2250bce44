/* What the ciphers and the digests of `speed` share. */
#pragma once

#include "workloads/workload.h"

enum { SPEED_SLACK = 64 }; /* after a block, for a cipher whose output is longer */

struct block {
    uint8_t *bytes;
    size_t size;
    uint64_t calls_per_pass; /* so many that the harness's share of a pass does not show */
};

extern const struct sizes speed_sizes;

/* The caller frees `bytes`. */
struct block block_new(const struct job *job);
/* Sets the bytes to a pattern, and says whether they hold it. */
void block_fill(const struct block *block);
bool block_is_filled(const struct block *block);
