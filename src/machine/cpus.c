#include "machine/cpus.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/intern.h"
#include "machine/probe.h"

/* Takes a list such as `0-3,8`. */
static void mark_listed(const char *list, bool *marks)
{
    while (list && isdigit((unsigned char)*list)) {
        char *end = NULL;
        const unsigned long first = strtoul(list, &end, 10);
        const unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : first;
        for (unsigned long cpu = first; cpu <= last && cpu < MOST_CPUS; cpu++)
            marks[cpu] = true;
        list = *end == ',' ? end + 1 : NULL;
    }
}

void cpus_find(struct cpus *cpus, const char *root)
{
    char *status = file_read_small("%s/proc/self/status", root);
    const char *affinity = probe_field(status, "Cpus_allowed_list", ':');
    const char *online_list = probe_text(root, "/sys/devices/system/cpu/online");
    free(status);
    bool online[MOST_CPUS] = {false};
    *cpus = (struct cpus){0};
    mark_listed(online_list, online);
    mark_listed(affinity ? affinity : online_list, cpus->allowed);
    for (size_t cpu = 0; cpu < MOST_CPUS; cpu++) {
        cpus->online_count += online[cpu];
        cpus->allowed[cpu] &= online[cpu] || !online_list;
        if (cpus->allowed[cpu] && cpus->allowed_count++ == 0)
            cpus->first_allowed = cpu;
    }
}

static double quota_v1(const char *folder)
{
    const double quota = probe_number(folder, "/cpu.cfs_quota_us");
    return quota > 0 ? quota / probe_number(folder, "/cpu.cfs_period_us") : NAN;
}

/* `150000 100000`, or `max 100000`. */
static double quota_v2(const char *folder)
{
    const char *text = probe_text(folder, "/cpu.max");
    char *period = NULL;
    if (!text)
        return NAN;
    const double quota = strtod(text, &period);
    return quota > 0 ? quota / strtod(period, NULL) : NAN;
}

/* In a container the group's own folder is mounted at the top, where the climb ends. */
static double tightest_quota(const char *root, const char *mount, char *group, double (*quota_of)(const char *))
{
    double tightest = NAN;
    for (char *end = strcmp(group, "/") == 0 ? group : strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        tightest = fmin(tightest, quota_of(intern_printf("%s%s%s", root, mount, group)));
    }
    return tightest;
}

double cpus_quota(const char *root)
{
    char *groups = file_read_small("%s/proc/self/cgroup", root);
    double quota = NAN;
    for (char *rest = groups; rest;) {
        char *group = strsep(&rest, "\n");
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (group && !*controllers)
            quota = fmin(quota, tightest_quota(root, "/sys/fs/cgroup", group, quota_v2));
        else if (group && strstr(intern_printf(",%s,", controllers), ",cpu,"))
            quota = fmin(quota, tightest_quota(root, "/sys/fs/cgroup/cpu", group, quota_v1));
    }
    free(groups);
    return isfinite(quota) ? quota : 0;
}
