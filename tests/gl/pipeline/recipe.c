#include "gl/pipeline/recipe.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fork.h"

static void be_child(const char *setting, const Recipe *recipes, size_t count, Outcome *outcomes)
{
    /* A failure must end the child, rather than take it on to the next test. */
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    signal(SIGSEGV, SIG_DFL);
    if (strcmp(setting, "llvmpipe") == 0)
        choose_llvmpipe();
    else
        putenv((char *)setting);
    for (size_t i = 0; i < count; i++) {
        void *context;
        open_core(&context);
        draw_recipe(&recipes[i], &outcomes[i]);
        close_context(&context);
    }
    _exit(0);
}

Outcome *render_recipes(const char *setting, const Recipe *recipes, size_t count)
{
    Outcome *outcomes = mmap(NULL, count * sizeof *outcomes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(outcomes != MAP_FAILED);
    pid_t child = fork_for_test();
    if (!child)
        be_child(setting, recipes, count, outcomes);
    int status = -1;
    waitpid(child, &status, 0);
    if (status)
        fail_msg("rendering with %s ended with status %#x", setting, (unsigned)status);
    return outcomes;
}

void free_outcomes(Outcome *outcomes, size_t count)
{
    munmap(outcomes, count * sizeof *outcomes);
}
