/* Forking in tests. A sanitizer's allocator does not hold its locks across a fork, so a child can deadlock on one that
 * another thread had, such as a worker that was still starting. Under sanitizers a fork therefore waits until the
 * other threads sleep, and tests that fork beside busy threads are left out. */
#pragma once

#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#include "test.h"

static inline int threads_awake(void)
{
    int awake = 0;
    glob_t threads;
    assert_int_equal(glob("/proc/self/task/*/stat", 0, NULL, &threads), 0);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        char state = 'S';
        FILE *file = fopen(threads.gl_pathv[i], "r");
        if (file) {
            awake += fscanf(file, "%*d (%*[^)]) %c", &state) == 1 && state != 'S';
            fclose(file);
        }
    }
    globfree(&threads);
    return awake;
}

static inline pid_t fork_for_test(void)
{
    while (SANITIZED && threads_awake() > 1)
        usleep(1000);
    pid_t child = fork();
    assert_true(child >= 0);
    return child;
}
