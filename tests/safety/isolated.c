#include "safety/isolated.h"

#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "fork.h"

enum { SANITIZER_SLOWDOWN = 10, LONGEST_WAIT = 250 /* seconds, for a deadlock, which takes no CPU time */ };

pid_t start_child(void (*body)(void))
{
    fflush(NULL);
    pid_t child = fork_for_test();
    if (child)
        return child;
    alarm(LONGEST_WAIT);
    body();
    exit(0);
}

int child_status(pid_t child)
{
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WIFSIGNALED(status))
        fail_msg("the process ended with: %s", strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status);
}

void run_child(void (*body)(void))
{
    assert_int_equal(child_status(start_child(body)), 0);
}

static const Isolated *running;

static void run_under_caps(void)
{
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    setenv("CLIPSPACE_THREADS", "3", 1); /* so that there are workers on any machine, and the same memory */
    const int caught[] = {SIGFPE, SIGILL, SIGSEGV, SIGBUS, SIGSYS}; /* by cmocka, which would go on to the next test */
    for (size_t i = 0; i < sizeof caught / sizeof *caught; i++)
        signal(caught[i], SIG_DFL);
    rlim_t seconds = running->seconds * (SANITIZED ? SANITIZER_SLOWDOWN : 1), bytes = (rlim_t)running->megabytes << 20;
    assert_int_equal(setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1}), 0);
    if (!SANITIZED) {
        mallopt(M_ARENA_MAX, 1); /* or glibc reserves 64 MiB for each thread */
        assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}), 0);
    }
    running->body();
}

void run_isolated(void **isolated)
{
    running = *isolated;
    run_child(run_under_caps);
}

void run_on_stack(void *(*body)(void *), void *argument, size_t kilobytes)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kilobytes << (SANITIZED ? 14 : 10));
    assert_int_equal(pthread_create(&thread, &attributes, body, argument), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

void enter_new_context(TestApi api)
{
    enter_context(create_context(api, 3, api == TEST_ES ? 0 : 3, EGL_NO_CONTEXT));
}

size_t bytes_in_use(void)
{
    char line[100] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    assert_non_null(fgets(line, sizeof line, file));
    fclose(file);
    return strtoul(line, NULL, 10) * (size_t)getpagesize() - mallinfo2().fordblks;
}

double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}
