/* glPushAttrib and glPushClientAttrib (GL 3.3 compatibility, 6.1.16).
 *
 * Plain state is saved as bytes: that of each state row in the mask's groups, and of the blocks below. Pushing and
 * popping walk them in the same order. Only what lives in objects needs code of its own. */
#include <stdlib.h>

#include "gl/framebuffer/framebuffer_object.h"
#include "gl/legacy/legacy.h"

typedef struct StateBlock {
    GLbitfield groups;
    uint32_t offset, size, dirty;
} StateBlock;

#define BLOCK(field) AT(field), sizeof(((Context *)0)->field)

static const StateBlock blocks[] = {
    {GL_CURRENT_BIT, BLOCK(arrays.current), DIRTY_ARRAYS},
    {GL_CURRENT_BIT, BLOCK(legacy.raster), 0},
    {GL_TRANSFORM_BIT, BLOCK(legacy.transform), DIRTY_VARIANT | DIRTY_EFFECTS},
    {GL_LIGHTING_BIT, BLOCK(legacy.lighting), DIRTY_VARIANT | DIRTY_LIGHTS | DIRTY_MATERIAL | DIRTY_FRAGMENT},
    {GL_TEXTURE_BIT, BLOCK(legacy.units), DIRTY_VARIANT | DIRTY_EFFECTS},
    {GL_TEXTURE_BIT | GL_ENABLE_BIT, BLOCK(legacy.switches), DIRTY_VARIANT},
    {GL_TEXTURE_BIT, BLOCK(textures.active), 0},
    {GL_FOG_BIT, BLOCK(legacy.fog), DIRTY_VARIANT | DIRTY_EFFECTS},
    {GL_POINT_BIT, BLOCK(legacy.point), DIRTY_RASTER | DIRTY_FRAGMENT},
    {GL_POLYGON_STIPPLE_BIT, BLOCK(legacy.stipple.rows), DIRTY_FRAGMENT},
    {GL_EVAL_BIT, BLOCK(legacy.evaluator), 0},
};

typedef struct SavedTexture {
    Texture *texture; /* retained */
    TextureParameters parameters;
    uint8_t unit; /* MAX_TEXTURE_UNITS for a default texture */
} SavedTexture;

typedef struct SavedState {
    GLbitfield mask;
    SavedTexture *textures;
    size_t texture_count;
    float lod_biases[MAX_TEXTURE_UNITS];
    GLuint draw_name, read_name;
    Framebuffer buffers; /* only for its draw and read buffers */
    /* The client's. These hold references to buffers. */
    VertexArray vertex_array;
    Buffer *array, *pack, *unpack;
    PixelLayout layouts[2];
    GLenum client_unit;
    bool restart;
    GLuint restart_index;
    uint8_t bytes[];
} SavedState;

/* The blocks above and those of the rows, in order of offset. Neighbours of the same groups are one. */
static StateBlock all_blocks[256];
static size_t block_count;

static int compare_offsets(const void *a, const void *b)
{
    return (int)((const StateBlock *)a)->offset - (int)((const StateBlock *)b)->offset;
}

static void gather_blocks(void)
{
    size_t count = COUNT(blocks);
    memcpy(all_blocks, blocks, sizeof blocks);
    for (const StateTable *const *table = state_tables; *table; table++) {
        for (const StateRow *row = (*table)->rows; row < (*table)->rows + (*table)->count; row++) {
            assert(count < COUNT(all_blocks) && !(row->groups && row->locate));
            size_t size = row->indices ? row->indices * row->stride : row->count * state_type_size(row->type);
            if (row->groups && row->apis & API_COMPAT)
                all_blocks[count++] = (StateBlock){row->groups, row->offset, size, row->dirty};
        }
    }
    qsort(all_blocks, count, sizeof *all_blocks, compare_offsets);
    StateBlock *last = all_blocks;
    for (const StateBlock *next = all_blocks + 1; next < all_blocks + count; next++) {
        if (next->groups == last->groups && next->offset == last->offset + last->size)
            *last = (StateBlock){last->groups, last->offset, last->size + next->size, last->dirty | next->dirty};
        else
            *++last = *next;
    }
    block_count = last + 1 - all_blocks;
}

static void exchange_plain_state(Context *ctx, bool saves, SavedState *state)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, gather_blocks);
    material_track(ctx);
    uint8_t *saved = state->bytes;
    for (const StateBlock *block = all_blocks; block < all_blocks + block_count; block++) {
        if (!(block->groups & state->mask))
            continue;
        if (saves)
            memcpy(saved, (char *)ctx + block->offset, block->size);
        else
            state_update(ctx, (char *)ctx + block->offset, saved, block->size, block->dirty);
        saved += block->size;
    }
}

static bool has_none(Texture *const textures[TEXTURE_TARGET_COUNT])
{
    uintptr_t any = 0;
#pragma GCC unroll 16
    for (unsigned target = 0; target < TEXTURE_TARGET_COUNT; target++)
        any |= (uintptr_t)textures[target];
    return !any;
}

/* Lists the bound and default textures, or with NULL only counts them. */
static size_t list_textures(Context *ctx, SavedTexture *saved)
{
    size_t count = 0;
    for (unsigned unit = 0; unit <= MAX_TEXTURE_UNITS; unit++) {
        Texture **textures = unit < MAX_TEXTURE_UNITS ? ctx->textures.units[unit].bound : ctx->textures.defaults;
        if (has_none(textures))
            continue;
        for (unsigned target = 0; target < TEXTURE_TARGET_COUNT; target++) {
            if (textures[target] && saved)
                saved[count] = (SavedTexture){object_retain(textures[target]), textures[target]->parameters, unit};
            count += textures[target] != NULL;
        }
    }
    return count;
}

static bool save_textures(Context *ctx, SavedState *state)
{
    state->textures = calloc(list_textures(ctx, NULL) + 1, sizeof(SavedTexture));
    state->texture_count = state->textures ? list_textures(ctx, state->textures) : 0;
    for (unsigned unit = 0; unit < MAX_TEXTURE_UNITS; unit++)
        state->lod_biases[unit] = ctx->textures.units[unit].lod_bias;
    return state->textures;
}

/* A texture that has been deleted since gives way to the default one. */
static void restore_textures(Context *ctx, const SavedState *state)
{
    for (unsigned unit = 0; unit < MAX_TEXTURE_UNITS; unit++) {
        ctx->textures.units[unit].lod_bias = state->lod_biases[unit];
        if (has_none(ctx->textures.units[unit].bound))
            continue;
        for (unsigned target = 0; target < TEXTURE_TARGET_COUNT; target++)
            OBJECT_BIND(ctx->textures.units[unit].bound[target], NULL);
    }
    for (const SavedTexture *saved = state->textures; saved < state->textures + state->texture_count; saved++) {
        Texture *texture = saved->texture;
        if (texture->object.deleted)
            continue;
        if (saved->unit < MAX_TEXTURE_UNITS)
            OBJECT_BIND(ctx->textures.units[saved->unit].bound[texture->target], texture);
        if (memcmp((const char *)&texture->parameters, (const char *)&saved->parameters, sizeof saved->parameters) !=
            0) {
            texture->parameters = saved->parameters;
            texture_changed(ctx, texture);
        }
    }
    ctx->dirty |= DIRTY_TEXTURES;
}

/* Draw and read buffers belong to a framebuffer, and mean nothing to another. */
static void restore_buffers(Context *ctx, const SavedState *state)
{
    Framebuffer *draw = ctx->framebuffers.draw, *read = ctx->framebuffers.read;
    const Framebuffer *saved = &state->buffers;
    if (state->mask & GL_COLOR_BUFFER_BIT && draw->object.name == state->draw_name) {
        memcpy(draw->draw_buffers, saved->draw_buffers, sizeof draw->draw_buffers);
        state_update(ctx, draw->draw_points, saved->draw_points, sizeof draw->draw_points, DIRTY_TARGET);
    }
    if (state->mask & GL_PIXEL_MODE_BIT && read->object.name == state->read_name) {
        read->read_buffer = saved->read_buffer;
        read->read_point = saved->read_point;
    }
}

static void saved_state_free(SavedState *state)
{
    for (size_t i = 0; i < state->texture_count; i++)
        object_release(state->textures[i].texture);
    free(state->textures);
    for (size_t i = 0; i < MAX_ATTRIBUTES; i++)
        object_release(state->vertex_array.arrays[i].buffer);
    Buffer *buffers[] = {state->vertex_array.elements, state->array, state->pack, state->unpack};
    for (size_t i = 0; i < COUNT(buffers); i++)
        object_release(buffers[i]);
    free(state);
}

/* These two return NULL after an error. */
static SavedState *push(Context *ctx, AttribStack *stack, GLbitfield mask, size_t room)
{
    REQUIRE_OR(NULL, ctx, stack->depth < MAX_ATTRIB_DEPTH, GL_STACK_OVERFLOW, "the attribute stack is full");
    SavedState *state = malloc(sizeof *state + room);
    REQUIRE_MEMORY_OR(NULL, ctx, state);
    *state = (SavedState){.mask = mask};
    return stack->entries[stack->depth++] = state;
}

static SavedState *pop(Context *ctx, AttribStack *stack)
{
    REQUIRE_OR(NULL, ctx, stack->depth, GL_STACK_UNDERFLOW, "no attributes have been pushed");
    return stack->entries[--stack->depth];
}

void gl_push_attrib(Context *ctx, GLbitfield mask)
{
    SavedState *state = push(ctx, &ctx->legacy.server_stack, mask, sizeof *ctx);
    if (!state)
        return;
    const Framebuffer *draw = ctx->framebuffers.draw, *read = ctx->framebuffers.read;
    exchange_plain_state(ctx, true, state);
    state->buffers = *draw;
    state->buffers.read_buffer = read->read_buffer;
    state->buffers.read_point = read->read_point;
    state->draw_name = draw->object.name;
    state->read_name = read->object.name;
    REQUIRE_MEMORY(ctx, !(mask & GL_TEXTURE_BIT) || save_textures(ctx, state));
}

void gl_pop_attrib(Context *ctx)
{
    SavedState *state = pop(ctx, &ctx->legacy.server_stack);
    if (!state)
        return;
    exchange_plain_state(ctx, false, state);
    pixel_transfer_changed(ctx);
    restore_buffers(ctx, state);
    if (state->textures)
        restore_textures(ctx, state);
    saved_state_free(state);
}

static void copy_vertex_array(VertexArray *to, const VertexArray *from)
{
    to->enabled = from->enabled;
    to->in_client_memory = from->in_client_memory;
    OBJECT_BIND(to->elements, from->elements);
    for (size_t i = 0; i < MAX_ATTRIBUTES; i++) {
        OBJECT_BIND(to->arrays[i].buffer, from->arrays[i].buffer);
        to->arrays[i] = from->arrays[i];
    }
}

void gl_push_client_attrib(Context *ctx, GLbitfield mask)
{
    SavedState *state = push(ctx, &ctx->legacy.client_stack, mask, 0);
    if (!state)
        return;
    state->layouts[PACK] = ctx->pixel_store.pack;
    state->layouts[UNPACK] = ctx->pixel_store.unpack;
    state->pack = object_retain(ctx->buffers.pixel_pack);
    state->unpack = object_retain(ctx->buffers.pixel_unpack);
    state->array = object_retain(ctx->buffers.array);
    state->vertex_array.object.name = ctx->arrays.bound->object.name;
    copy_vertex_array(&state->vertex_array, ctx->arrays.bound);
    state->client_unit = ctx->legacy.client_unit;
    state->restart = ctx->primitive.restart;
    state->restart_index = ctx->primitive.restart_index;
}

static Buffer *unless_deleted(Buffer *buffer)
{
    return buffer && !buffer->object.deleted ? buffer : NULL;
}

static void restore_arrays(Context *ctx, const SavedState *state)
{
    GLuint name = state->vertex_array.object.name;
    OBJECT_BIND(ctx->buffers.array, unless_deleted(state->array));
    ctx->legacy.client_unit = state->client_unit;
    ctx->primitive.restart = state->restart;
    ctx->primitive.restart_index = state->restart_index;
    if (name && !gl_is_vertex_array(ctx, name))
        return;
    gl_bind_vertex_array(ctx, name);
    copy_vertex_array(ctx->arrays.bound, &state->vertex_array);
    ctx->dirty |= DIRTY_ARRAYS;
}

void gl_pop_client_attrib(Context *ctx)
{
    SavedState *state = pop(ctx, &ctx->legacy.client_stack);
    if (!state)
        return;
    if (state->mask & GL_CLIENT_PIXEL_STORE_BIT) {
        ctx->pixel_store.pack = state->layouts[PACK];
        ctx->pixel_store.unpack = state->layouts[UNPACK];
        OBJECT_BIND(ctx->buffers.pixel_pack, unless_deleted(state->pack));
        OBJECT_BIND(ctx->buffers.pixel_unpack, unless_deleted(state->unpack));
    }
    if (state->mask & GL_CLIENT_VERTEX_ARRAY_BIT)
        restore_arrays(ctx, state);
    saved_state_free(state);
}

void attrib_stacks_free(Context *ctx)
{
    AttribStack *stacks[] = {&ctx->legacy.server_stack, &ctx->legacy.client_stack};
    for (size_t i = 0; i < COUNT(stacks); i++)
        while (stacks[i]->depth)
            saved_state_free(stacks[i]->entries[--stacks[i]->depth]);
}

static const StateRow rows[] = {
    {GL_ATTRIB_STACK_DEPTH, LEGACY(STATE_INT, 1, server_stack.depth)},
    {GL_CLIENT_ATTRIB_STACK_DEPTH, LEGACY(STATE_INT, 1, client_stack.depth)},
    {GL_MAX_ATTRIB_STACK_DEPTH, CONSTANT(API_COMPAT, MAX_ATTRIB_DEPTH)},
    {GL_MAX_CLIENT_ATTRIB_STACK_DEPTH, CONSTANT(API_COMPAT, MAX_ATTRIB_DEPTH)},
};

STATE_TABLE(attrib_stack_state_table, rows);
