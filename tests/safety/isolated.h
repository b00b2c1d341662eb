/* Tests that each have a process of their own, under caps on time and memory. The parent never loads the driver. */
#pragma once

#include <sys/types.h>

#include "gl/support.h"

typedef struct Isolated {
    void (*body)(void);
    int seconds;   /* of CPU time */
    int megabytes; /* of address space, as with `ulimit -v` */
} Isolated;

/* Sanitizers multiply the time allowed, and need so much address space that memory is not capped under them. */
void run_isolated(void **isolated);

#define ISOLATED_TEST(body, seconds, megabytes)                                                                        \
    {                                                                                                                  \
#body, run_isolated, NULL, NULL, &(Isolated)                                                                   \
        {                                                                                                              \
            body, seconds, megabytes                                                                                   \
        }                                                                                                              \
    }

/* Runs `body` in a child, which then exits as programs do. A failed assertion ends it, on any thread. */
pid_t start_child(void (*body)(void));
int child_status(pid_t child); /* the exit status; a signal fails the test */
void run_child(void (*body)(void));

void run_on_stack(void *(*body)(void *), void *argument, size_t kilobytes); /* on a thread, and waits */

void enter_new_context(TestApi api);
size_t bytes_in_use(void); /* all that is mapped, less what malloc has to spare */
double cpu_seconds(void);  /* of the process */
