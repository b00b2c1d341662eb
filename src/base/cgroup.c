/* A group is bound by the quota of each group above it. Those may be missing: a container sees its own at the root. */
#include "base/cgroup.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/util.h"

enum { LONGEST_PATH = 512 };

/* The first two numbers of a file; what is missing or no number reads as 0. */
static void read_numbers(const char *folder, const char *name, long numbers[2])
{
    char path[LONGEST_PATH + 32], line[64] = "", *rest;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(line, sizeof line, file))
            line[0] = '\0';
        fclose(file);
    }
    numbers[0] = strtol(line, &rest, 10);
    numbers[1] = strtol(rest, NULL, 10);
}

static long cores_of(const char *folder, bool is_version_1)
{
    long quota[2], period[2];
    read_numbers(folder, is_version_1 ? "cpu.cfs_quota_us" : "cpu.max", quota);
    if (is_version_1 && quota[0] > 0) {
        read_numbers(folder, "cpu.cfs_period_us", period);
        quota[1] = period[0];
    }
    return quota[0] > 0 && quota[1] > 0 ? DIVIDE_UP(quota[0], quota[1]) : LONG_MAX;
}

static long least_cores_above(const char *mount, bool is_version_1, const char *group)
{
    char folder[LONGEST_PATH];
    snprintf(folder, sizeof folder, "%s%s%s", mount, is_version_1 ? "/cpu" : "", strcmp(group, "/") ? group : "");
    long least = LONG_MAX;
    for (char *end = strchr(folder, '\0'); end && end >= folder + strlen(mount); end = strrchr(folder, '/')) {
        *end = '\0';
        long cores = cores_of(folder, is_version_1);
        least = MIN(least, cores);
    }
    return least;
}

static bool lists_cpu(char *controllers)
{
    for (const char *name; (name = strsep(&controllers, ","));)
        if (!strcmp(name, "cpu"))
            return true;
    return false;
}

/* Each line is "number:controllers:group". Version 2 has one, with no controllers. */
long cgroup_cores(const char *membership, const char *mount)
{
    FILE *file = fopen(membership, "re");
    if (!file)
        return least_cores_above(mount, false, "/");
    long least = LONG_MAX;
    for (char line[LONGEST_PATH]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        if (!group || (*controllers && !lists_cpu(controllers)))
            continue;
        long cores = least_cores_above(mount, *controllers, group);
        least = MIN(least, cores);
    }
    fclose(file);
    return least;
}
