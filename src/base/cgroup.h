/* The CPU quota that Linux's control groups put on this process. */
#pragma once

/* In whole cores, rounded up; LONG_MAX with no quota. `membership` is /proc/self/cgroup and `mount` /sys/fs/cgroup. */
long cgroup_cores(const char *membership, const char *mount);
