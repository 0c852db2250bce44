#include "machine/memory.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/number.h"

/* In a container the top of the hierarchy may be the container's own group, so folders that are missing are no end. */
static double lowest_limit(const char *root, const char *mount, char *group, const char *file, double lowest)
{
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char *text = file_read_small("%s/sys/fs/cgroup%s%s/%s", root, mount, group, file);
        uint64_t limit = 0;
        if (text && parse_count(text, &limit) && (double)limit < lowest)
            lowest = (double)limit;
        free(text);
    }
    return lowest;
}

double memory_limit(const char *root, double installed_bytes)
{
    double lowest = installed_bytes;
    char *groups = file_read_small("%s/proc/self/cgroup", root), *rest = groups;
    for (char *line; (line = strsep(&rest, "\n"));) {
        char *version_1 = strstr(line, ":memory:");
        if (strncmp(line, "0::", 3) == 0)
            lowest = lowest_limit(root, "", line + 3, "memory.max", lowest);
        else if (version_1)
            lowest = lowest_limit(root, "/memory", version_1 + strlen(":memory:"), "memory.limit_in_bytes", lowest);
    }
    free(groups);
    return lowest;
}
