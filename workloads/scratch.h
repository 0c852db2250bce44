/* A new folder for a workload's files. It goes away even if buildgauge is killed. All zeros is none. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

struct scratch {
    char *path; /* absolute */
    pid_t sweeper;
    int lifeline;
};

bool scratch_create(struct scratch *scratch, const char *parent, struct error *error);
/* Opens a file in it, close-on-exec. -1 on failure, and errno says why. */
int scratch_open(const struct scratch *scratch, const char *name, int flags);
void scratch_destroy(struct scratch *scratch);
