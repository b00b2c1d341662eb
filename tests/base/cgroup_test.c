#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cgroup.h"
#include "test.h"

static char folder[] = "/tmp/clipspace-cgroup-XXXXXX";

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static long cores_in(const char *membership)
{
    write_file("membership", membership);
    return cgroup_cores("membership", folder);
}

static void the_least_quota_above_the_process_counts(void **state)
{
    (void)state;
    assert_true(!mkdir("jobs", 0700) && !mkdir("jobs/one", 0700) && !mkdir("cpu", 0700) && !mkdir("cpu/old", 0700));
    write_file("jobs/one/cpu.max", "max 100000\n");
    assert_int_equal(cores_in("0::/jobs/one\n"), LONG_MAX);
    write_file("jobs/cpu.max", "250000 100000\n");
    assert_int_equal(cores_in("0::/jobs/one\n"), 3);
    assert_int_equal(cores_in("0::/\n"), LONG_MAX);

    write_file("cpu/old/cpu.cfs_quota_us", "50000\n");
    write_file("cpu/old/cpu.cfs_period_us", "10000\n");
    assert_int_equal(cores_in("3:cpuset:/\n2:cpuacct,cpu:/old\n0::/\n"), 5);
    assert_int_equal(cores_in("3:cpuset:/old\nnonsense\n"), LONG_MAX);

    write_file("cpu.max", "200000 100000\n");
    assert_int_equal(cores_in("0::/as/the/host/names/it\n"), 2);
    assert_int_equal(cgroup_cores("missing", folder), 2);
}

static int enter_folder(void **state)
{
    (void)state;
    return !mkdtemp(folder) || chdir(folder);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static int remove_folder(void **state)
{
    (void)state;
    return nftw(folder, remove_one, 4, FTW_DEPTH | FTW_PHYS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_least_quota_above_the_process_counts)};
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
