#include "x_server.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "test.h"

static pid_t server;

void start_x_server(int depth, const char *without)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    char descriptor[16], screen[32], name[16] = ":";
    snprintf(descriptor, sizeof descriptor, "%d", ends[1]);
    snprintf(screen, sizeof screen, "800x600x%d", depth);
    server = fork();
    if (!server) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        unsetenv("__GLX_VENDOR_LIBRARY_NAME"); /* or the server loads the driver too, but not its sanitizer */
        execlp("Xvfb", "Xvfb", "-displayfd", descriptor, "-screen", "0", screen, "-nolisten", "tcp", "-noreset", "-br",
               without ? "-extension" : NULL, without, NULL);
        _exit(127);
    }
    close(ends[1]);
    FILE *announcement = fdopen(ends[0], "r");
    assert_int_equal(fscanf(announcement, "%14[0-9]", name + 1), 1);
    fclose(announcement);
    setenv("DISPLAY", name, true);
}

void stop_x_server(void)
{
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
    unsetenv("DISPLAY");
}
