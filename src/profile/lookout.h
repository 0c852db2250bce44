/* When the tracer may poll for the next stop, and not sleep. Waking an idle CPU is most of what a stop costs, above
 * all in a guest. But polling must not take a CPU that the build could use. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct lookout {
    int load_fd;  /* -1 where it never polls */
    int64_t cpus; /* that buildgauge may run on */
};

struct lookout lookout_open(void);
void lookout_close(struct lookout *lookout);
/* Whether to poll once more, the last stop having been at `since_ns`. Gives way to any task that waits for this CPU. */
bool lookout_may_poll(const struct lookout *lookout, int64_t since_ns);
