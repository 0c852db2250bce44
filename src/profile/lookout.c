#include "profile/lookout.h"

#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "machine/cpus.h"

/* About the life of a program that does nothing. Beside a longer one, a wake-up hardly counts. */
enum { LONGEST_POLL_NS = 1500000 };

struct lookout lookout_open(void)
{
    cpu_set_t allowed;
    const int cpus = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 0;
    /* Under a quota, time on an idle CPU is taken from the build too. */
    const bool polls = cpus > 1 && !(cpus_quota("") > 0);
    return (struct lookout){.load_fd = polls ? open("/proc/loadavg", O_RDONLY | O_CLOEXEC) : -1, .cpus = cpus};
}

void lookout_close(struct lookout *lookout)
{
    if (lookout->load_fd >= 0)
        close(lookout->load_fd);
    lookout->load_fd = -1;
}

/* Of the whole machine, the caller among them: the 2 of "0.10 0.20 0.30 2/150 4711". */
static int64_t runnable_tasks(int load_fd)
{
    char line[128] = "";
    const char *slash = pread(load_fd, line, sizeof line - 1, 0) > 0 ? strchr(line, '/') : NULL;
    const char *blank = slash ? memrchr(line, ' ', (size_t)(slash - line)) : NULL;
    return blank ? strtoll(blank, NULL, 10) : INT64_MAX;
}

bool lookout_may_poll(const struct lookout *lookout, int64_t since_ns)
{
    return lookout->load_fd >= 0 && clock_ns() - since_ns < LONGEST_POLL_NS &&
           runnable_tasks(lookout->load_fd) <= lookout->cpus && sched_yield() == 0;
}
