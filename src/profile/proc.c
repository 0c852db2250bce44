#include "profile/proc.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

void proc_read(pid_t tid, const char *name, struct text *content)
{
    char path[80], block[8192];
    snprintf(path, sizeof path, "/proc/%d/%s", tid, name);
    text_clear(content);
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    /* These files fill each read but the last. */
    for (ssize_t got = sizeof block; got == sizeof block && (got = read(fd, block, sizeof block)) > 0;)
        text_add_part(content, block, (size_t)got);
    close(fd);
}

static int64_t field(const struct text *status, const char *key)
{
    const char *line = strstr(status->bytes, key);
    return line ? strtoll(line + strlen(key), NULL, 10) : 0;
}

struct task_status proc_status(pid_t tid, struct text *scratch)
{
    proc_read(tid, "status", scratch);
    return (struct task_status){
        .process = (pid_t)field(scratch, "\nTgid:"),
        .parent = (pid_t)field(scratch, "\nPPid:"),
        .peak_bytes = (double)field(scratch, "\nVmHWM:") * 1024,
        .switches = field(scratch, "\nvoluntary_ctxt_switches:") + field(scratch, "\nnonvoluntary_ctxt_switches:"),
    };
}

int64_t proc_page_faults(pid_t pid, struct text *scratch)
{
    enum { NAME_FIELD = 2, MINOR_FIELD = 10, MAJOR_FIELD = 12 };
    proc_read(pid, "stat", scratch);
    int64_t faults = 0;
    const char *before = strrchr(scratch->bytes, ')');
    for (int number = NAME_FIELD + 1; before && number <= MAJOR_FIELD && (before = strchr(before + 1, ' ')); number++)
        if (number == MINOR_FIELD || number == MAJOR_FIELD)
            faults += strtoll(before, NULL, 10);
    return faults;
}

double proc_thread_seconds(pid_t tid, struct text *scratch)
{
    proc_read(tid, "schedstat", scratch);
    return (double)strtoll(scratch->bytes, NULL, 10) / 1e9;
}

/* The kernel's three CPU clocks of a process. clock_getcpuclockid gives the id of the last one only. */
enum cpu_clock { CPU_CLOCK_PROF, CPU_CLOCK_VIRT, CPU_CLOCK_SCHED };

static int64_t read_clock(pid_t pid, enum cpu_clock clock)
{
    struct timespec time = {0};
    clock_gettime((clockid_t)(~(unsigned)pid << 3 | clock), &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

int64_t proc_cpu_ns(pid_t pid) { return read_clock(pid, CPU_CLOCK_SCHED); }

struct cpu_clocks proc_cpu_clocks(pid_t pid)
{
    return (struct cpu_clocks){.total_ns = proc_cpu_ns(pid),
                               .sampled_user_ns = read_clock(pid, CPU_CLOCK_VIRT),
                               .sampled_ns = read_clock(pid, CPU_CLOCK_PROF)};
}

bool proc_is_sealed(pid_t pid)
{
    if (geteuid() == 0)
        return false;
    char path[32];
    struct stat status;
    snprintf(path, sizeof path, "/proc/%d/cmdline", pid);
    return stat(path, &status) == 0 && status.st_uid != geteuid();
}
