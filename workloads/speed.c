#include "workloads/speed.h"

const struct sizes speed_sizes = {
    .meaning = "a block's bytes",
    .defaults = {16, 64, 256, 1024, 8192, 16384},
    .least = 1,
    .most = 16 * MIB,
};

static uint8_t pattern(size_t index) { return (uint8_t)(index * 31 + 7); }

struct block block_new(const struct job *job)
{
    const struct block block = {
        .bytes = alloc_resident(job->size + SPEED_SLACK),
        .size = job->size,
        .calls_per_pass = 1 + 16 * KIB / job->size,
    };
    block_fill(&block);
    return block;
}

void block_fill(const struct block *block)
{
    for (size_t i = 0; i < block->size; i++)
        block->bytes[i] = pattern(i);
}

bool block_is_filled(const struct block *block)
{
    for (size_t i = 0; i < block->size; i++)
        if (block->bytes[i] != pattern(i))
            return false;
    return true;
}
