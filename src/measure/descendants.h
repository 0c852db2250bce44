/* The processes below buildgauge. It adopts their orphans, so that none escapes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

struct process {
    pid_t pid, parent;
    bool zombie;
    char name[16];
};

struct processes {
    struct process *items; /* the caller frees them */
    size_t count, capacity;
};

/* Parents come before their children. */
struct processes descendants_list(void);
/* Sends them all the stop signal that came to buildgauge alone, if one did. */
void descendants_pass_on_stop(void);
/* After a request to stop: asks those that are left to end, and kills them after two seconds. */
void descendants_end(void);
