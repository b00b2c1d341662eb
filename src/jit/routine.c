/* Compiling and running routines.
 *
 * Each routine has pages of its own, written once and then made executable, so none is ever both. Where that is
 * denied, or there is no back end, the routine keeps its flat form for the interpreter. */
#include "jit/routine.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/thread_memory.h"
#include "jit/backend.h"

typedef void Entry(const void *const *arguments, void *scratch, uint32_t count, const void *constants);

struct Routine {
    atomic_uint references, use;
    Code code; /* with instructions only if it is interpreted */
    size_t scratch_size;
    uint8_t *pages; /* the constants, then the code */
    size_t pages_size;
    Entry *entry;
};

/* Wider routines hide more latency, most of all around a loop, until the code outgrows the processor's cache of
 * decoded instructions. */
static unsigned choose_lanes(const Code *flat, Isa isa)
{
    enum { WIDEST_LOOP = 1200, WIDE = 700, LARGE = 20000 }; /* machine instructions for one vector */
    unsigned size = 0, vector_lanes = isa == ISA_AVX512 ? 16 : 8;
    bool loops = false;
    for (Value at = flat->body; at < flat->count; at++) {
        size += flat->instrs[at].op == OP_gather ? flat->instrs[at].pieces * vector_lanes / 2 : 1;
        loops |= flat->instrs[at].op == OP_loop;
    }
    unsigned vectors = loops && size < WIDEST_LOOP ? 4 : size < (loops ? LARGE : WIDE) ? 2 : 1;
    return isa == ISA_PORTABLE ? 16 : MAX(vectors * vector_lanes, 16U);
}

static Code flatten(Arena *arena, const Code *source, unsigned lanes, Isa isa)
{
    Code flat = ir_flatten(arena, source, lanes ? lanes : 32);
    if (!lanes)
        lanes = choose_lanes(&flat, isa);
    if (flat.array_bytes && lanes != flat.lanes) /* only the layout of arrays depends on the width */
        return ir_flatten(arena, source, lanes);
    flat.lanes = lanes;
    return flat;
}

#if defined(__x86_64__)
/* Names the code for `perf`, which reads this file. */
static void tell_profiler(const uint8_t *code, size_t size, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    FILE *file = fopen(path, "ae");
    if (file) {
        fprintf(file, "%zx %zx %s %zu\n", (size_t)code, size, name, size);
        fclose(file);
    }
}

static bool assemble(Routine *routine, Arena *arena, Isa isa, const char *name)
{
    MachineCode machine = generate_code(arena, &routine->code, isa);
    size_t size = (size_t)machine.constants_size + machine.code_size;
    uint8_t *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (pages == MAP_FAILED)
        return false;
    if (machine.constants_size)
        memcpy(pages, machine.constants, machine.constants_size);
    uint8_t *code = memcpy(pages + machine.constants_size, machine.code, machine.code_size);
    if (mprotect(pages, size, PROT_READ | PROT_EXEC)) {
        munmap(pages, size);
        return false;
    }
    if (secure_getenv("CLIPSPACE_PERF_MAP"))
        tell_profiler(code, machine.code_size, name);
    routine->pages = pages;
    routine->pages_size = size;
    routine->entry = __extension__(Entry *) code;
    routine->scratch_size = machine.scratch_size;
    return true;
}
#else
static bool assemble(Routine *routine, Arena *arena, Isa isa, const char *name)
{
    (void)routine, (void)arena, (void)isa, (void)name;
    return false;
}
#endif

static Routine *build(Arena *arena, RoutineWriter *write, const void *context, const RoutineOptions *options)
{
    Isa isa = options->has_isa ? options->isa : cpu_isa();
    const char *name = options->name ? options->name : "routine";
    Ir *ir = ir_create(arena);
    write(ir, context);
    Code source = ir_code(ir);
    Routine built = {.references = 1};
    built.code = flatten(arena, &source, options->lanes, isa);
    if (getenv("CLIPSPACE_DUMP_IR")) {
        fprintf(stderr, "%s: %u lanes, %u instructions once and %u in the body\n", name, built.code.lanes,
                built.code.body, built.code.count - built.code.body);
        ir_print(stderr, &built.code);
    }

    bool assembled = isa != ISA_PORTABLE && assemble(&built, arena, isa, name);
    size_t kept = assembled ? 0 : built.code.count * sizeof(Instr);
    Routine *routine = malloc(sizeof *routine + kept);
    if (!routine) {
        if (assembled)
            munmap(built.pages, built.pages_size);
        return NULL;
    }
    built.code.instrs = memcpy(routine + 1, built.code.instrs, kept);
    if (!assembled)
        built.scratch_size = interpreter_scratch_size(&built.code);
    return memcpy(routine, &built, sizeof built);
}

Routine *routine_compile(RoutineWriter *write, const void *context, const RoutineOptions *options)
{
    jmp_buf escape;
    Arena *arena = thread_arena_borrow(&escape);
    if (!arena)
        return NULL;
    FloatMode callers = float_mode_enter();
    Routine *volatile routine = NULL;
    if (!setjmp(escape))
        routine = build(arena, write, context, options);
    float_mode_leave(callers);
    thread_arena_return(arena);
    return routine;
}

Routine *routine_retain(Routine *routine)
{
    atomic_fetch_add_explicit(&routine->references, 1, memory_order_relaxed);
    return routine;
}

void routine_release(Routine *routine)
{
    if (!routine || atomic_fetch_sub(&routine->references, 1) != 1)
        return;
    if (routine->pages)
        munmap(routine->pages, routine->pages_size);
    free(routine);
}

bool routine_is_used_more_than(Routine *routine, uint32_t amount, uint32_t threshold)
{
    return atomic_load_explicit(&routine->use, memory_order_relaxed) > threshold ||
           atomic_fetch_add_explicit(&routine->use, amount, memory_order_relaxed) + amount > threshold;
}

unsigned routine_lanes(const Routine *routine)
{
    return routine->code.lanes;
}

bool routine_run(const Routine *routine, const void *const arguments[IR_ARGUMENTS], uint32_t count)
{
    if (!count)
        return true;
    void *scratch = thread_scratch(routine->scratch_size);
    if (!scratch)
        return false;
    if (routine->entry)
        routine->entry(arguments, scratch, count, routine->pages);
    else
        interpret(&routine->code, arguments, count, scratch);
    return true;
}
