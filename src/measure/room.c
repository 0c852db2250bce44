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
#include "base/text.h"

struct controller {
    const char *mount, *limit_file;
    const char *held_key; /* in memory.stat: what the group's processes hold, without the caches */
};

static const struct controller cgroup_v1 = {
    .mount = "/sys/fs/cgroup/memory", .limit_file = "memory.limit_in_bytes", .held_key = "total_rss "};
static const struct controller cgroup_v2 = {.mount = "/sys/fs/cgroup", .limit_file = "memory.max", .held_key = "anon "};

/* The number on the line that starts with `key`; NAN if there is none. Frees the text. */
static double take_number(char *text, const char *key)
{
    double number = NAN;
    for (char *rest = text, *line; isnan(number) && (line = strsep(&rest, "\n"));)
        if (text_starts_with(line, key))
            number = strtod(line + strlen(key), NULL);
    free(text);
    return number;
}

/* The least that a group or one above it has left. Cuts `group` short. */
static double room_in_group(const char *root, const struct controller *controller, char *group)
{
    double tightest = INFINITY;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char *text = file_read_small("%s%s%s/%s", root, controller->mount, group, controller->limit_file);
        double limit;
        if (text && parse_real(text, &limit)) {
            const double held = take_number(file_read_small("%s%s%s/memory.stat", root, controller->mount, group),
                                            controller->held_key);
            tightest = fmin(tightest, fmax(0, limit - fmax(0, held)));
        }
        free(text);
    }
    return tightest;
}

double room_in_memory(const char *root)
{
    double room = fmin(INFINITY, 1024 * take_number(file_read_small("%s/proc/meminfo", root), "MemAvailable:"));
    char *groups = file_read_small("%s/proc/self/cgroup", root);
    for (char *rest = groups, *line; (line = strsep(&rest, "\n"));) {
        char *version1 = strstr(line, ":memory:");
        if (version1)
            room = fmin(room, room_in_group(root, &cgroup_v1, version1 + strlen(":memory:")));
        else if (strncmp(line, "0::", 3) == 0)
            room = fmin(room, room_in_group(root, &cgroup_v2, line + 3));
    }
    free(groups);
    return room;
}

static double left_under(const struct rlimit *limit, const char *used_key)
{
    if (limit->rlim_cur == RLIM_INFINITY)
        return INFINITY;
    const double used = 1024 * take_number(file_read_small("/proc/self/status"), used_key);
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
