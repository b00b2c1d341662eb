#include "draft.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const int stopping_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};

static char draft_path[PATH_MAX];
static char *destination, *last_words;
static volatile sig_atomic_t draft_exists, draft_writer;
static struct sigaction usual_actions[COUNT(stopping_signals)];

static void discard(void)
{
    if (draft_writer) {
        kill(draft_writer, SIGKILL);
        waitpid(draft_writer, NULL, 0);
    }
    if (draft_exists)
        unlink(draft_path);
}

static void discard_and_stop(int signal_number)
{
    discard();
    write_all(STDERR_FILENO, last_words, strlen(last_words));
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void guard_exits(const char *path)
{
    static bool discards_at_exit;
    if (!discards_at_exit)
        discards_at_exit = atexit(discard) == 0;
    last_words = format_text("clipspace: stopped before '%s' was written\n", path);
    for (size_t i = 0; i < COUNT(stopping_signals); i++) {
        sigaction(stopping_signals[i], NULL, &usual_actions[i]);
        if (usual_actions[i].sa_handler != SIG_IGN) /* as nohup leaves it */
            signal(stopping_signals[i], discard_and_stop);
    }
    signal(SIGXFSZ, SIG_IGN); /* these two become errors from write */
    signal(SIGPIPE, SIG_IGN);
}

static void stop_guarding(void)
{
    for (size_t i = 0; i < COUNT(stopping_signals); i++)
        sigaction(stopping_signals[i], &usual_actions[i], NULL);
    free(last_words);
}

static _Noreturn void refuse(const char *path)
{
    fail("cannot write '%s': %s", path, strerror(errno));
}

bool is_stream(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

void draft_check(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0) {
        errno = EISDIR;
        if (S_ISDIR(status.st_mode) || access(path, W_OK) != 0)
            refuse(path);
        return;
    }
    char *copy = format_text("%s", path);
    if (errno != ENOENT || access(dirname(copy), W_OK | X_OK) != 0)
        refuse(path);
    free(copy);
}

const char *draft_begin(const char *path)
{
    guard_exits(path);
    if (is_stream(path))
        return path;
    destination = realpath(path, NULL); /* a link stays a link */
    if (!destination)
        destination = format_text("%s", path);
    const char *slash = strrchr(destination, '/');
    int folder_length = slash ? (int)(slash + 1 - destination) : 0;

    /* The name is known before the file exists, so that a signal at any moment finds it. Machines that share a
     * folder may share a process number, but not the nanosecond as well. */
    snprintf(draft_path, sizeof draft_path, "%.*s.clipspace-%d-%.9f", folder_length, destination, getpid(),
             seconds_now());
    draft_exists = true;
    int file = open(draft_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) {
        draft_exists = false;
        refuse(path);
    }
    struct stat replaced;
    if (stat(destination, &replaced) == 0)
        fchmod(file, replaced.st_mode & 0777);
    close(file);
    return draft_path;
}

void draft_set_writer(pid_t writer)
{
    draft_writer = writer;
}

void draft_commit(void)
{
    if (draft_exists && rename(draft_path, destination) != 0)
        refuse(destination);
    draft_exists = false;
    stop_guarding();
    free(destination);
    destination = NULL;
}

bool write_all(int file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file, (const char *)bytes + done, size - done);
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

void draft_write_file(const char *path, const void *bytes, size_t size)
{
    int file = open(draft_begin(path), O_WRONLY | O_CLOEXEC);
    if (file < 0 || !write_all(file, bytes, size) || close(file) != 0)
        refuse(path);
    draft_commit();
}
