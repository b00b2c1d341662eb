/* A program's own definitions of libc's functions come first for every library that it loads. */
#include "safety/faults.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef CLIPSPACE_SANITIZE
#define REAL(name) __interceptor_##name
#define NEXT(name) REAL(name)
#else
#define REAL(name) __libc_##name
#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))
#endif
#define REPLACES __attribute__((visibility("default")))
#define FAILS() fails((uintptr_t)__builtin_return_address(0))

void *REAL(malloc)(size_t size);
void *REAL(calloc)(size_t count, size_t size);
void *REAL(realloc)(void *memory, size_t size);
void *REAL(memalign)(size_t alignment, size_t size);
__typeof__(pthread_create) REAL(pthread_create);

static uintptr_t driver_begin, driver_end;
static atomic_uint requests, first_failure, last_failure;
static atomic_bool denies, denied;

static int find_driver(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    for (int i = 0; strstr(library->dlpi_name, "libclipspace.so") && i < library->dlpi_phnum; i++) {
        if (library->dlpi_phdr[i].p_flags & PF_X && library->dlpi_phdr[i].p_type == PT_LOAD) {
            driver_begin = library->dlpi_addr + library->dlpi_phdr[i].p_vaddr;
            driver_end = driver_begin + library->dlpi_phdr[i].p_memsz;
        }
    }
    return 0;
}

void fail_allocation(unsigned number, bool lasting)
{
    if (!driver_end)
        dl_iterate_phdr(find_driver, NULL);
    requests = 0;
    first_failure = number;
    last_failure = lasting && number ? UINT32_MAX : number;
}

bool an_allocation_failed(void)
{
    return first_failure && requests >= first_failure;
}

static bool fails(uintptr_t caller)
{
    if (caller < driver_begin || caller >= driver_end)
        return false;
    unsigned number = ++requests;
    return number >= first_failure && number <= last_failure;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
REPLACES void *malloc(size_t size)
{
    return FAILS() ? NULL : REAL(malloc)(size);
}

REPLACES void *calloc(size_t count, size_t size)
{
    return FAILS() ? NULL : REAL(calloc)(count, size);
}

REPLACES void *realloc(void *memory, size_t size)
{
    return FAILS() ? NULL : REAL(realloc)(memory, size);
}

REPLACES void *aligned_alloc(size_t alignment, size_t size)
{
    return FAILS() ? NULL : REAL(memalign)(alignment, size);
}

REPLACES void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    if (!FAILS())
        return mmap64(address, size, protection, flags, file, offset);
    errno = ENOMEM;
    return MAP_FAILED;
}

/* A thread's stack is an allocation too. */
REPLACES int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument)
{
    return FAILS() ? EAGAIN : NEXT(pthread_create)(thread, attributes, body, argument);
}

REPLACES int mprotect(void *memory, size_t size, int protection)
{
    bool refused = denies && protection & PROT_EXEC;
    if (refused)
        denied = true;
    if (!refused && !FAILS())
        return (int)syscall(SYS_mprotect, memory, size, protection);
    errno = EACCES;
    return -1;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

void deny_executable_memory(void)
{
    denies = true;
}

bool executable_memory_was_asked_for(void)
{
    return denied;
}
