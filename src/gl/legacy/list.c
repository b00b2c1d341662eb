#include "gl/legacy/list.h"

#include <stdlib.h>

#include "gl/call.h"
#include "gl/legacy/indices.h"
#include "gl/legacy/vertex.h"

static void destroy_list(Object *object)
{
    for (ListBlock *block = ((DisplayList *)object)->blocks, *next; block; block = next) {
        next = block->next;
        storage_release(block->storage);
        free(block);
    }
}

void *list_allocate(Context *ctx, size_t size)
{
    Recorder *recorder = ctx->legacy.list.recorder;
    ListBlock *block = size <= INT32_MAX ? malloc(sizeof *block + size) : NULL;
    if (!block) {
        recorder->failed = true;
        return NULL;
    }
    *block = (ListBlock){.next = recorder->list.blocks};
    recorder->list.blocks = block;
    return block->bytes;
}

void list_hold(Context *ctx, Storage *storage)
{
    if (list_allocate(ctx, 0))
        ctx->legacy.list.recorder->list.blocks->storage = storage_retain(storage);
}

Command *list_append(Context *ctx, Call call, Replay *replay, const void *arguments, size_t size)
{
    Recorder *recorder = ctx->legacy.list.recorder;
    Command *command = list_allocate(ctx, sizeof *command + size);
    if (!command)
        return NULL;
    *command = (Command){.replay = replay, .call = call};
    if (size)
        memcpy(command->arguments, arguments, size);
    *recorder->end = command;
    recorder->end = &command->next;
    return command;
}

/* Between glBegin and glEnd, batch_admit() lets a call through to be recorded, and leaves this check until now. */
static bool passes_gate(Context *ctx)
{
    ctx->legacy.list.records = false;
    bool passes = call_passes_gate(ctx, atomic_load_explicit(&ctx->call, memory_order_relaxed));
    ctx->legacy.list.records = true;
    return passes;
}

bool list_executes(Context *ctx)
{
    return ctx->legacy.list.mode == GL_COMPILE_AND_EXECUTE && passes_gate(ctx);
}

bool list_record(Context *ctx, Replay *replay, const void *arguments, size_t size)
{
    Recorder *recorder = ctx->legacy.list.recorder;
    bool bypasses = recorder->bypasses, unpacks = recorder->unpacks;
    recorder->bypasses = recorder->unpacks = false;
    if (bypasses)
        return passes_gate(ctx);
    list_compile_steps(ctx);
    Command *command =
        list_append(ctx, atomic_load_explicit(&ctx->call, memory_order_relaxed), replay, arguments, size);
    if (command)
        command->unpacks = unpacks;
    return list_executes(ctx);
}

void gl_new_list(Context *ctx, GLuint list, GLenum mode)
{
    ListState *state = &ctx->legacy.list;
    REQUIRE(ctx, list, GL_INVALID_VALUE, "0 is not the name of a list");
    REQUIRE(ctx, mode == GL_COMPILE || mode == GL_COMPILE_AND_EXECUTE, GL_INVALID_ENUM, "%s is not a list mode",
            enum_name(mode));
    REQUIRE(ctx, !state->recorder, GL_INVALID_OPERATION, "list %u has not had its glEndList", state->name);
    state->recorder = calloc(1, sizeof *state->recorder);
    REQUIRE_MEMORY(ctx, state->recorder);
    state->recorder->end = &state->recorder->list.first;
    state->records = true;
    state->name = list;
    state->mode = mode;
}

void list_abandon(Context *ctx)
{
    ListState *state = &ctx->legacy.list;
    if (state->recorder) {
        destroy_list(&state->recorder->list.object);
        free(state->recorder->steps);
        free(state->recorder);
    }
    *state = (ListState){.base = state->base, .geometry = state->geometry};
}

void gl_end_list(Context *ctx)
{
    ListState *state = &ctx->legacy.list;
    Recorder *recorder = state->recorder;
    REQUIRE(ctx, recorder, GL_INVALID_OPERATION, "there has been no glNewList");
    list_compile_steps(ctx);
    NameTable *names = &ctx->shared->lists;
    DisplayList *list = names_find(names, state->name);
    if (!list && !recorder->failed)
        list = names_create(names, state->name, sizeof *list, destroy_list);
    bool stored = list && !recorder->failed;
    if (stored) { /* the old contents go with the recorder */
        ListBlock *old = list->blocks;
        list->first = recorder->list.first;
        list->blocks = recorder->list.blocks;
        recorder->list.blocks = old;
    }
    list_abandon(ctx);
    REQUIRE_MEMORY(ctx, stored);
}

GLuint gl_gen_lists(Context *ctx, GLsizei range)
{
    REQUIRE_OR(0, ctx, range >= 0, GL_INVALID_VALUE, "the range is negative");
    GLuint first = range ? names_reserve(&ctx->shared->lists, range) : 0;
    REQUIRE_MEMORY_OR(0, ctx, first || !range);
    return first;
}

GLboolean gl_is_list(Context *ctx, GLuint list)
{
    return names_in_use(&ctx->shared->lists, list);
}

void gl_delete_lists(Context *ctx, GLuint list, GLsizei range)
{
    REQUIRE(ctx, range >= 0, GL_INVALID_VALUE, "the range is negative");
    NameTable *names = &ctx->shared->lists;
    if ((GLuint)range <= names->capacity) {
        for (uint64_t name = list; name < MIN((uint64_t)list + range, 1ULL << 32); name++)
            names_remove(names, name);
        return;
    }
    for (uint32_t i = 0; i < names->capacity; i++) /* removing a name may move another into its slot */
        while (names->slots[i].name >= MAX(list, 1) && names->slots[i].name - list < (GLuint)range)
            names_remove(names, names->slots[i].name);
}

void gl_list_base(Context *ctx, GLuint base)
{
    ctx->legacy.list.base = base;
}

static void replay_unpacking(Context *ctx, const Command *command)
{
    SetAside aside = unpack_plainly(ctx);
    command->replay(ctx, command->arguments);
    unpack_as_before(ctx, &aside);
}

void gl_call_list(Context *ctx, GLuint list)
{
    ListState *state = &ctx->legacy.list;
    const DisplayList *found = names_find(&ctx->shared->lists, list);
    if (!found || state->nesting == MAX_LIST_NESTING)
        return;
    bool records = state->records;
    state->records = false;
    state->nesting++;
    for (const Command *command = found->first; command; command = command->next) {
        atomic_store_explicit(&ctx->call, command->call, memory_order_relaxed);
        if (!call_passes_gate(ctx, command->call))
            continue;
        if (command->unpacks)
            replay_unpacking(ctx, command);
        else
            command->replay(ctx, command->arguments);
    }
    state->nesting--;
    state->records = records;
}

size_t list_name_size(GLenum type)
{
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 4, 4, 2, 3, 4};
    return type - GL_BYTE < COUNT(sizes) ? sizes[type - GL_BYTE] : 0;
}

static GLuint read_name(GLenum type, const uint8_t *bytes)
{
    GLuint name = 0;
    if (type >= GL_2_BYTES) {
        for (size_t i = 0; i < list_name_size(type); i++)
            name = name << 8 | bytes[i];
        return name;
    }
    memcpy(&name, bytes, list_name_size(type));
    if (type == GL_FLOAT)
        return (GLuint)(int64_t)CLAMP(bits_float(name), -0x1p32F, 0x1p32F);
    return type == GL_BYTE ? (GLuint)(int8_t)name : type == GL_SHORT ? (GLuint)(int16_t)name : name;
}

void gl_call_lists(Context *ctx, GLsizei n, GLenum type, const void *lists)
{
    size_t size = list_name_size(type);
    REQUIRE(ctx, size, GL_INVALID_ENUM, "%s is not a type of list name", enum_name(type));
    REQUIRE(ctx, n >= 0, GL_INVALID_VALUE, "the count is negative");
    GLuint base = ctx->legacy.list.base;
    for (GLsizei i = 0; lists && i < n; i++)
        gl_call_list(ctx, base + read_name(type, (const uint8_t *)lists + i * size));
}

static const StateRow rows[] = {
    {GL_LIST_BASE, LEGACY(STATE_UINT, 1, list.base), .groups = GL_LIST_BIT},
    {GL_LIST_INDEX, LEGACY(STATE_UINT, 1, list.name)},
    {GL_LIST_MODE, LEGACY(STATE_ENUM, 1, list.mode)},
    {GL_MAX_LIST_NESTING, CONSTANT(API_COMPAT, MAX_LIST_NESTING)},
};

STATE_TABLE(list_state_table, rows);
