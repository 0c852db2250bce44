/* The commands that one `run` or `profile` measures. */
#pragma once

#include "cli/options.h"

struct variant {
    const char **argv;
    const char *label;   /* NULL for the host's name */
    const char *command; /* as a shell line, with its secrets masked */
    double first_cpu_s, warmup_cpu_s;
    double turn_s; /* what its last turn took, with the prepare line; 0 before the first */
};

/* From the -c lines or the command after `--`, with their labels. Free them whatever this returns. */
bool variants_read(const struct options *options, struct variant **variants, size_t *count, struct error *error);
void variants_free(struct variant *variants, size_t count);
