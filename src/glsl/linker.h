/* The state of one link, and what its parts offer each other.
 *
 * Each stage's units are merged, then the uniforms are laid out, and then the stages are lowered from last to first.
 * A word of a varying gets its slot when a stage first reads it, so the stage before writes only what is read. */
#pragma once

#include "glsl/lower.h"
#include "glsl/names.h"

/* These follow a bit for each Stage. A uniform's `users` have stage bits only for the program's own units; its
 * `readers` have them for all, and say whether one of the program's own is among them. */
enum { USED_BY_VARIANT = 1 << STAGE_COUNT, READ_BY_PROGRAM = 1 << STAGE_COUNT };

typedef struct BlockLink {
    const Interface *interface;
    uint32_t first; /* in the program's blocks; an array has `count` */
    uint32_t count;
} BlockLink;

/* A uniform variable or constant table, of the whole program. */
typedef struct Uniform {
    Symbol symbol;
    uint32_t offset; /* bytes, in the store or its block */
    const BlockLink *block;
    uint8_t users, readers; /* that name it, and whose lowered code reads it */
    uint32_t words_read;    /* one past the last that is read */
    uint8_t *word_readers;  /* of a built-in, whose members are active one by one */
} Uniform;

/* A global variable, of one stage. */
typedef struct Global {
    Symbol symbol; /* merged from all its declarations */
    Uniform *uniform;
    uint16_t *slots, *back_slots; /* of each word of an input or output, or NO_SLOT */
    bool *written;                /* for each word of an output */
    Place place;
} Global;

typedef struct FunctionLink {
    const Function *header;     /* its first declaration */
    const Function *definition; /* NULL if no unit has one */
    const struct UnitLink *unit;
    uint32_t callees_visited;
    enum { UNVISITED, VISITING, VISITED } state;
} FunctionLink;

/* What a unit's globals and functions resolve to, by their indices. */
typedef struct UnitLink {
    const GlslUnit *unit;
    Global **globals;
    FunctionLink **functions;
} UnitLink;

/* One word that a stage writes. */
typedef struct Wire {
    const Global *source;
    uint32_t word;
    uint16_t slot;
} Wire;

typedef struct SamplerWord {
    uint32_t offset;
    const Type *type;
} SamplerWord;

typedef struct StageLink {
    struct Linker *linker;
    Stage stage;
    bool generated;
    LIST(UnitLink) units;
    LIST(Global *) globals;
    NameMap globals_by_key, interfaces[3]; /* inputs, outputs, uniforms */
    const FunctionLink *main;
    GeometryLayout geometry;
    uint32_t per_vertex[2];
    bool discards, all_invariant;

    ShaderInfo info;
    uint32_t input_words, user_input_words; /* the varyings given slots so far */
    LIST(Wire) wires;
    LIST(SamplerWord) samplers_seen;
    Global *clip_planes, *clip_vertex; /* for user clip planes */
} StageLink;

typedef struct Linker {
    const GlslLinkOptions *options;
    GlslProgram *program;
    Arena *arena; /* the program's */
    Arena *scratch;
    Log log;
    Features features; /* of any of the program's own units */
    StageLink stages[STAGE_COUNT];
    StageLink *last_vertex_stage; /* NULL if there is none */
    LIST(Uniform *) uniforms;
    NameMap uniforms_by_key;
    LIST(BlockLink *) blocks;
    GlslBlock *block_reflection;
    struct Scribe *scribe;
} Linker;

#define REFUSE(linker, ...) log_fatal(&(linker)->log, NOWHERE, __VA_ARGS__)
#define INSIST(linker, condition, ...) ((condition) ? (void)0 : REFUSE(linker, __VA_ARGS__))

static inline bool is_present(const StageLink *stage)
{
    return stage->units.count;
}

static inline bool is_per_vertex(const StageLink *stage, const Symbol *symbol)
{
    return stage->stage == STAGE_GEOMETRY && symbol->mode == MODE_INPUT && is_array(symbol->type);
}

static inline Layout symbol_layout(const Symbol *uniform)
{
    if (!uniform->interface)
        return LAYOUT_PACKED;
    return uniform->row_major ? LAYOUT_ROWS : LAYOUT_COLUMNS;
}

/* link_globals.c */
void merge_units(StageLink *stage);
/* A name that is the same for the declarations of one variable, and differs between variables. */
const char *symbol_key(Linker *linker, const Symbol *symbol, Mode mode);
Global *find_global(const StageLink *stage, const char *key);
/* Folds another declaration into `merged`, which it must agree with. */
void merge_symbol(Linker *linker, Symbol *merged, const Symbol *other);
/* `consumer` is the stage that `b` is an input of, if `a` is from the stage before; else NULL. */
void match_interfaces(Linker *linker, const Interface *a, const Interface *b, const StageLink *consumer);

/* link_functions.c: fills in the units' `functions`, and returns main or NULL. */
const FunctionLink *resolve_functions(Arena *arena, Log *log, UnitLink *units, uint32_t count);

/* link_varyings.c */
void match_stages(const StageLink *producer, const StageLink *consumer);
void add_wire(StageLink *stage, Global *source, uint32_t word, unsigned slot);
/* Once the consumer (or NULL) has been lowered. */
void wire_outputs(StageLink *producer, const StageLink *consumer);
uint16_t *new_slots(Linker *linker, uint32_t words);

/* link_locations.c */
void place_attributes(StageLink *stage);
void place_fragment_outputs(StageLink *stage);
GlslVariable reflect_variable(Linker *linker, const char *name, const Type *type);

/* link_feedback.c: `first_free` is the first varying word that the next stage does not read. */
void capture_varyings(StageLink *stage, uint32_t first_free);

/* link_uniforms.c */
void lay_out_uniforms(Linker *linker);
void reflect_uniforms(Linker *linker);

/* lower_stage.c */
void lower_stage(StageLink *stage);
bool is_sampler_seen(const StageLink *stage, SamplerWord sampler);
unsigned sampler_slot(StageLink *stage, SamplerWord sampler);
