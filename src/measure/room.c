#include "measure/room.h"

#include <linux/magic.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>

#include "base/files.h"
#include "base/number.h"

/* The `Key: 123 kB` of a file of /proc, which this frees; NAN if it is not there. */
static double take_kilobytes(char *text, const char *key)
{
    const char *found = text ? strstr(text, key) : NULL;
    const double bytes = found ? strtod(found + strlen(key), NULL) * 1024 : NAN;
    free(text);
    return bytes;
}

/* The lowest limit of a group and those above it. Cuts `group` short. */
static double tightest_limit(const char *root, const char *mount, char *group, const char *file)
{
    double tightest = INFINITY;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char *text = file_read_small("%s%s%s/%s", root, mount, group, file);
        double limit;
        if (text && parse_real(text, &limit))
            tightest = fmin(tightest, limit);
        free(text);
    }
    return tightest;
}

double room_in_memory(const char *root)
{
    double room = fmin(INFINITY, take_kilobytes(file_read_small("%s/proc/meminfo", root), "MemAvailable:"));
    char *groups = file_read_small("%s/proc/self/cgroup", root);
    for (char *rest = groups, *line; (line = strsep(&rest, "\n"));) {
        char *version1 = strstr(line, ":memory:");
        if (version1)
            room = fmin(room, tightest_limit(root, "/sys/fs/cgroup/memory", version1 + strlen(":memory:"),
                                             "memory.limit_in_bytes"));
        else if (strncmp(line, "0::", 3) == 0)
            room = fmin(room, tightest_limit(root, "/sys/fs/cgroup", line + 3, "memory.max"));
    }
    free(groups);
    return room;
}

static double left_under(const struct rlimit *limit, const char *used_key)
{
    if (limit->rlim_cur == RLIM_INFINITY)
        return INFINITY;
    const double used = take_kilobytes(file_read_small("/proc/self/status"), used_key);
    return fmax(0, (double)limit->rlim_cur - fmax(0, used));
}

double room_in_address_space(void)
{
    struct rlimit all, data;
    if (getrlimit(RLIMIT_AS, &all) != 0 || getrlimit(RLIMIT_DATA, &data) != 0)
        return INFINITY;
    return fmin(left_under(&all, "VmSize:"), left_under(&data, "VmData:"));
}

double room_on_disk(const char *folder)
{
    struct statvfs status;
    /* ramfs has no size. */
    if (statvfs(folder, &status) != 0 || status.f_blocks == 0)
        return INFINITY;
    return (double)status.f_bavail * (double)status.f_frsize;
}

bool folder_is_in_memory(const char *folder)
{
    struct statfs status;
    return statfs(folder, &status) == 0 &&
           ((unsigned long)status.f_type == TMPFS_MAGIC || (unsigned long)status.f_type == RAMFS_MAGIC);
}
