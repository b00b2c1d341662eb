/* Compiling one shader: the passes in order, and the one place that errors unwind to. */
#include <stdlib.h>

#include "base/cpu.h"
#include "base/thread_memory.h"
#include "glsl/compiler.h"
#include "glsl/linker.h"

Name *intern_name(Compiler *c, const char *text, size_t length)
{
    NameEntry *entry = name_map_enter(c->scratch, &c->names, text, length);
    if (!entry->value) {
        Name *name = ARENA_NEW(c->scratch, Name);
        name->text = entry->text = arena_string(c->arena, text, length);
        entry->value = name;
    }
    return entry->value;
}

void demand_feature(Compiler *c, Features features, Position position, const char *what)
{
    unsigned version = c->unit->version;
    DEMAND(c, has_feature(c, features), position, "GLSL %s%u.%02u does not have %s", has_feature(c, ES) ? "ES " : "",
           version / 100, version % 100, what);
}

void nesting_enter(Compiler *c, Position position)
{
    DEMAND(c, ++c->nesting <= MAX_NESTING, position, "this is nested deeper than the limit of %d", MAX_NESTING);
}

void reject_token(Compiler *c, const char *expected)
{
    const Token *token = c->token;
    DEMAND(c, token->kind != TOKEN_END, token->position, "expected %s, but the shader ends", expected);
    REJECT(c, token->position, "expected %s before `%s`", expected, token_text(c->scratch, token));
}

const Token *expect_token(Compiler *c, unsigned kind)
{
    if (!next_is(c, kind))
        reject_token(c, kind == TOKEN_NAME ? "a name" : arena_printf(c->scratch, "`%s`", operator_text(kind)));
    return c->token++;
}

void check_color_output(Log *log, Position position, const Symbol **written, const Symbol *symbol)
{
    if (symbol->mode != MODE_OUTPUT || symbol->slot == SLOT_FRAG_DEPTH || !symbol->assigned)
        return;
    if (*written && ((*written)->built_in || symbol->built_in))
        log_fatal(log, position, "a shader cannot write both `%s` and `%s`", (*written)->name, symbol->name);
    *written = symbol;
}

static void check_fragment_outputs(Compiler *c)
{
    const Symbol *written = NULL;
    unsigned outputs = 0, unplaced = 0;
    for (uint32_t i = 0; i < c->unit->globals.count; i++) {
        const Symbol *symbol = c->unit->globals.items[i];
        check_color_output(&c->unit->log, c->token->position, &written, symbol);
        if (symbol->mode == MODE_OUTPUT && !symbol->built_in) {
            outputs++;
            unplaced += symbol->location == NO_LOCATION;
        }
    }
    DEMAND(c, !has_feature(c, ES300) || outputs < 2 || !unplaced, c->token->position,
           "where there are several fragment outputs, each needs a location");
}

/* A local that is only ever a large constant is shared by every call, like a global one. */
static void promote_tables(Compiler *c)
{
    for (uint32_t i = 0; i < c->tables.count; i++) {
        Symbol *symbol = c->tables.items[i];
        if (symbol->indexed && !symbol->assigned) {
            symbol->is_private = true;
            add_global(c, symbol);
        }
    }
}

static void compile(Compiler *c, const char *source, size_t length)
{
    preprocess_source(c, source, length);
    c->token = c->tokens.items;
    c->function = &c->unit->initializer;
    c->initializer_end = &c->unit->initializer.body;
    scope_open(c);
    while (!next_is(c, TOKEN_END))
        if (!accept_token(c, ';'))
            parse_declaration(c);
    if (c->unit->stage == STAGE_FRAGMENT)
        check_fragment_outputs(c);
    if (has_feature(c, ES300)) /* where recursion is an error of the compile */
        resolve_functions(c->scratch, &c->unit->log, &(UnitLink){.unit = c->unit}, 1);
    promote_tables(c);
}

/* False if memory ran out. */
static bool compile_guarded(Compiler *c, const char *source, size_t length)
{
    jmp_buf escape;
    c->arena->escape = c->scratch->escape = &escape;
    switch (setjmp(escape)) {
    case 0: compile(c, source, length); break;
    case ARENA_EXHAUSTED: c->unit->log.text = NULL; break;
    default: break;
    }
    c->arena->escape = c->scratch->escape = NULL;
    return c->unit->log.text;
}

GlslUnit *glsl_compile(Stage stage, GlslApi api, const char *source, size_t length)
{
    GlslUnit *unit = calloc(1, sizeof *unit);
    if (!unit)
        return NULL;
    atomic_init(&unit->references, 1);
    unit->stage = stage;
    unit->initializer.result = &void_type;
    unit->log = (Log){.arena = &unit->arena, .text = ""};
    Compiler compiler = {.unit = unit, .api = api, .arena = &unit->arena, .scratch = thread_arena_borrow(NULL)};
    FloatMode callers = float_mode_enter();
    bool finished = compiler.scratch && compile_guarded(&compiler, source, length);
    float_mode_leave(callers);
    if (compiler.scratch)
        thread_arena_return(compiler.scratch);
    if (finished)
        return unit;
    glsl_unit_release(unit);
    return NULL;
}

GlslUnit *glsl_unit_retain(GlslUnit *unit)
{
    atomic_fetch_add(&unit->references, 1);
    return unit;
}

void glsl_unit_release(GlslUnit *unit)
{
    if (unit && atomic_fetch_sub(&unit->references, 1) == 1) {
        arena_free(&unit->arena);
        free(unit);
    }
}

bool glsl_unit_compiled(const GlslUnit *unit)
{
    return !unit->log.failed;
}

const char *glsl_unit_log(const GlslUnit *unit)
{
    return unit->log.text;
}

Stage glsl_unit_stage(const GlslUnit *unit)
{
    return unit->stage;
}
