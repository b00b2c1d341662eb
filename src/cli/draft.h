/* A file that takes its name only once it is whole.
 *
 * There is one draft at a time: a hidden file beside its destination. However the process ends, short of SIGKILL,
 * the draft is removed and the destination keeps what it had. A device or a pipe is written directly. */
#pragma once

#include "support.h"

#include <sys/types.h>

/* Fails now if writing to `path` is bound to fail later. */
void draft_check(const char *path);
/* Returns the path to write to. */
const char *draft_begin(const char *path);
/* A child that is writing the draft, and so must be stopped before it is removed; 0 for none. */
void draft_set_writer(pid_t writer);
void draft_commit(void);

void draft_write_file(const char *path, const void *bytes, size_t size);

/* Returns false and sets errno unless all was written. */
bool write_all(int file, const void *bytes, size_t size);
/* Whether the path is a device or a pipe. */
bool is_stream(const char *path);
