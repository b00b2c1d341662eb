/* Compiling and running routines.
 *
 * Each routine has pages of its own, written once and then made executable, so none is ever both. Where that is
 * denied, or there is no back end, the routine keeps its flat form for the interpreter. */
#include "jit/routine.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "base/thread_memory.h"
#include "jit/backend.h"

typedef void Entry(const void *const *arguments, void *scratch, RoutineRun *run, const void *constants);

struct Routine {
    atomic_uint references, use;
    Code code; /* with instructions only if it is interpreted */
    bool could_widen;
    size_t scratch_size;
    uint64_t first_fuel; /* for some tens of milliseconds at most */
    uint8_t *pages;      /* the constants, then the code */
    size_t pages_size;
    Entry *entry;
};

/* Wider routines hide more latency, most of all around a loop of arithmetic, until the code outgrows the processor's
 * cache of decoded instructions. They also take longer to compile, and idle more at the end of a call. */
static unsigned choose_lanes(const Code *flat, Isa isa, bool runs_long)
{
    enum { BUDGET = 9000, WIDEST_BUDGET = 5000 }; /* machine instructions */
    unsigned size = 0, vector_lanes = backend_lanes(isa);
    bool loops = false, gathers = false;
    for (Value at = flat->body; at < flat->count; at++) {
        const Instr *instr = &flat->instrs[at];
        size += instr->op == OP_gather ? instr->pieces * vector_lanes / 2 : 1;
        gathers |= instr->op == OP_gather && instr->pieces > 1;
        loops |= instr->op == OP_loop;
    }
    unsigned vectors = loops && !gathers && 8 * size < WIDEST_BUDGET ? 8 : loops || runs_long ? 4 : 2;
    while (vectors > 1 && vectors * size > BUDGET)
        vectors /= 2;
    return isa == ISA_PORTABLE ? 16 : CLAMP(vectors * vector_lanes, 16U, (unsigned)IR_MAX_LANES);
}

static Code flatten(Arena *arena, const Code *source, const RoutineOptions *options, Isa isa)
{
    unsigned lanes = options->lanes;
    Code flat = ir_compile(arena, source, lanes ? lanes : 32);
    if (!lanes)
        lanes = choose_lanes(&flat, isa, options->runs_long);
    if (flat.array_bytes && lanes != flat.lanes) /* only the layout of arrays depends on the width */
        return ir_compile(arena, source, lanes);
    flat.lanes = lanes;
    return flat;
}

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
    __builtin___clear_cache((char *)code, (char *)code + machine.code_size);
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

static Routine *build(Arena *arena, RoutineWriter *write, const void *context, const RoutineOptions *options)
{
    Isa isa = options->has_isa ? options->isa : cpu_isa();
    const char *name = options->name ? options->name : "routine";
    Ir *ir = ir_create(arena);
    write(ir, context);
    Code source = ir_code(ir);
    Routine built = {.references = 1};
    built.code = flatten(arena, &source, options, isa);
    built.could_widen = !options->lanes && choose_lanes(&built.code, isa, true) > built.code.lanes;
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
    built.first_fuel = 16 + (assembled ? 1U << 24 : 1U << 20) / built.code.count;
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

bool routine_could_widen(const Routine *routine)
{
    return routine->could_widen;
}

static _Thread_local bool timed_out;

static double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double time_limit(void)
{
    enum { DEFAULT_MILLISECONDS = 10000 };
    const char *setting = getenv("CLIPSPACE_SHADER_TIMEOUT_MS");
    long milliseconds = setting ? strtol(setting, NULL, 10) : DEFAULT_MILLISECONDS;
    return milliseconds > 0 ? (double)milliseconds / 1000 : INFINITY;
}

static void enter(const Routine *routine, const void *const *arguments, void *scratch, RoutineRun *run)
{
    if (routine->entry)
        routine->entry(arguments, scratch, run, routine->pages);
    else
        interpret(&routine->code, arguments, scratch, run);
}

/* Runs the group that ran out of fuel again, with ever more, until one try has had the whole time limit. This way
 * only code that has already looped for long ever reads a clock. */
static bool persevere(const Routine *routine, const void *const *arguments, void *scratch, RoutineRun *run)
{
    enum { MOST_GROWTH = 16 };
    double limit = time_limit();
    for (RoutineRun group = {run->first, run->first + 1, run->fuel * 2};;) {
        double start = thread_seconds();
        enter(routine, arguments, scratch, &group);
        double spent = thread_seconds() - start;
        if (group.first >= group.count) {
            run->first = group.first;
            run->fuel = group.fuel;
            return true;
        }
        if (spent > 0.8 * limit)
            return false;
        /* One long try is cheaper than two that fall just short. */
        double growth = spent * MOST_GROWTH * 4 < limit ? MOST_GROWTH : limit / spent;
        group.fuel = (uint64_t)MIN((double)group.fuel * growth, 0x1p62);
    }
}

bool routine_run(const Routine *routine, const void *const arguments[IR_ARGUMENTS], uint32_t count)
{
    if (!count)
        return true;
    void *scratch = thread_scratch(routine->scratch_size);
    for (RoutineRun run = {0, count, routine->first_fuel}; scratch;) {
        enter(routine, arguments, scratch, &run);
        if (UNLIKELY(run.first < count) && !persevere(routine, arguments, scratch, &run))
            break;
        if (LIKELY(run.first >= count))
            return true;
    }
    timed_out = scratch;
    return false;
}

bool routine_timed_out(void)
{
    return timed_out;
}
