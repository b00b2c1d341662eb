/* The scales, biases and maps that pixels pass through (GL 3.3 compatibility, 3.7.3 and 3.7.6). */
#include "gl/legacy/vertex.h"
#include "gl/texture/pixels.h"

static const PixelMap *map_named(const Context *ctx, GLenum name)
{
    return &ctx->legacy.pixel_maps[name - GL_PIXEL_MAP_I_TO_I];
}

static float map_index(const Context *ctx, GLenum name, uint32_t index)
{
    const PixelMap *map = map_named(ctx, name);
    return map->values[index & (map->size - 1)];
}

static uint32_t shift_index(const PixelModes *modes, uint32_t index)
{
    int shift = CLAMP(modes->index_shift, -32, 32);
    return (uint32_t)(shift > 0 ? (uint64_t)index << shift : (uint64_t)index >> -shift) + modes->index_offset;
}

Vec4 color_of_index(const Context *ctx, uint32_t index)
{
    Vec4 color;
    for (int i = 0; i < 4; i++)
        color[i] = map_index(ctx, GL_PIXEL_MAP_I_TO_R + i, shift_index(&ctx->legacy.pixel_modes, index));
    return color;
}

uint32_t stencil_of_index(const Context *ctx, uint32_t index)
{
    const PixelModes *modes = &ctx->legacy.pixel_modes;
    uint32_t shifted = shift_index(modes, index);
    if (!modes->map_stencil)
        return shifted;
    float mapped = map_index(ctx, GL_PIXEL_MAP_S_TO_S, shifted);
    GLint whole = 0;
    state_convert(STATE_FLOAT, &mapped, 1, GL_INT, &whole);
    return whole;
}

static Vec4 transfer_color(const Context *ctx, Vec4 color)
{
    const PixelModes *modes = &ctx->legacy.pixel_modes;
    color = color * modes->scale + modes->bias;
    for (int i = 0; modes->map_color && i < 4; i++) {
        const PixelMap *map = map_named(ctx, GL_PIXEL_MAP_R_TO_R + i);
        color[i] = map->values[(size_t)(clamp_unit(color[i]) * (float)(map->size - 1) + 0.5F)];
    }
    return color;
}

static void transfer(Context *ctx, GLbitfield aspect, void *pixels, size_t count)
{
    const PixelModes *modes = &ctx->legacy.pixel_modes;
    for (Vec4 *pixel = pixels; pixel < (Vec4 *)pixels + count; pixel++) {
        if (aspect == ASPECT_COLOR)
            *pixel = transfer_color(ctx, *pixel);
        else if (aspect == ASPECT_DEPTH)
            (*pixel)[0] = clamp_unit((*pixel)[0] * modes->depth_scale + modes->depth_bias);
        else
            *(uint32_t *)pixel = stencil_of_index(ctx, *(uint32_t *)pixel);
    }
}

void pixel_transfer_init(Context *ctx)
{
    ctx->legacy.pixel_modes = (PixelModes){.scale = {1, 1, 1, 1}, .depth_scale = 1, .zoom = {1, 1}};
    for (size_t i = 0; i < PIXEL_MAPS; i++)
        ctx->legacy.pixel_maps[i].size = 1;
    ctx->pixel_store.transfer = transfer;
}

void pixel_transfer_changed(Context *ctx)
{
    const PixelModes *modes = &ctx->legacy.pixel_modes;
    bool color = modes->map_color || !same_bits(modes->scale, (Vec4){1, 1, 1, 1}) || !same_bits(modes->bias, (Vec4){0});
    bool depth = modes->depth_scale != 1 || modes->depth_bias != 0;
    bool stencil = modes->map_stencil || modes->index_shift || modes->index_offset;
    ctx->pixel_store.transferred_aspects =
        (color ? ASPECT_COLOR : 0) | (depth ? ASPECT_DEPTH : 0) | (stencil ? ASPECT_STENCIL : 0);
}

void gl_pixel_zoom(Context *ctx, GLfloat xfactor, GLfloat yfactor)
{
    ctx->legacy.pixel_modes.zoom[0] = xfactor;
    ctx->legacy.pixel_modes.zoom[1] = yfactor;
}

static PixelMap *find_map(Context *ctx, GLenum map)
{
    REQUIRE_OR(NULL, ctx, map - GL_PIXEL_MAP_I_TO_I < PIXEL_MAPS, GL_INVALID_ENUM, "%s is not a pixel map",
               enum_name(map));
    return &ctx->legacy.pixel_maps[map - GL_PIXEL_MAP_I_TO_I];
}

static size_t entry_size(GLenum type)
{
    return type == GL_UNSIGNED_SHORT ? sizeof(GLushort) : sizeof(GLuint);
}

void pixel_map_set(Context *ctx, GLenum map, GLsizei size, GLenum type, const void *values)
{
    PixelMap *found = find_map(ctx, map);
    if (!found)
        return;
    REQUIRE(ctx, size >= 1 && size <= MAX_PIXEL_MAP_SIZE, GL_INVALID_VALUE, "the size must be from 1 to %d",
            MAX_PIXEL_MAP_SIZE);
    REQUIRE(ctx, map > GL_PIXEL_MAP_I_TO_A || is_power_of_two(size), GL_INVALID_VALUE,
            "the size of a map of indices must be a power of two");
    uint8_t *bytes = NULL;
    if (!client_bytes_locate(ctx, UNPACK, values, size * entry_size(type), entry_size(type), &bytes) || !bytes)
        return;
    bool holds_colors = map >= GL_PIXEL_MAP_I_TO_R;
    found->size = size;
    for (GLsizei i = 0; i < size; i++) {
        Vec4 value =
            vector_convert(ctx, 1, type, holds_colors ? AS_NORMALIZED : AS_FLOAT, bytes + i * entry_size(type));
        found->values[i] = holds_colors ? clamp_unit(value[0]) : value[0];
    }
}

void pixel_map_get(Context *ctx, GLenum map, GLenum type, void *values)
{
    const PixelMap *found = find_map(ctx, map);
    size_t size = entry_size(type);
    uint8_t *bytes = NULL;
    if (!found || !client_bytes_locate(ctx, PACK, values, found->size * size, size, &bytes) || !bytes)
        return;
    double largest = type == GL_UNSIGNED_SHORT ? UINT16_MAX : UINT32_MAX;
    for (GLint i = 0; i < found->size; i++) {
        double scaled = found->values[i] * (map >= GL_PIXEL_MAP_I_TO_R ? largest : 1) + 0.5;
        uint32_t word = type == GL_FLOAT ? float_bits(found->values[i]) : (uint32_t)CLAMP(scaled, 0, largest);
        memcpy(bytes + i * size, &word, size);
    }
}

void pixel_map_get_within(Context *ctx, GLenum map, GLenum type, GLsizei room, void *values)
{
    WITHIN_ROOM(ctx, room, pixel_map_get(ctx, map, type, values));
}

#define MODE(kind, field) LEGACY(kind, 1, pixel_modes.field), .groups = GL_PIXEL_MODE_BIT
#define CHANNEL(field, i)                                                                                              \
    .type = STATE_FLOAT, .count = 1, .apis = API_COMPAT, .offset = AT(legacy.pixel_modes.field) + (i) * sizeof(float), \
    .groups = GL_PIXEL_MODE_BIT
#define MAP_SIZE(map) map##_SIZE, LEGACY(STATE_INT, 1, pixel_maps[(map)-GL_PIXEL_MAP_I_TO_I].size)

enum { TRANSFER_ROWS = 14 }; /* the first, which glPixelTransfer sets */

static const StateRow rows[] = {
    {GL_RED_SCALE, CHANNEL(scale, 0)},
    {GL_GREEN_SCALE, CHANNEL(scale, 1)},
    {GL_BLUE_SCALE, CHANNEL(scale, 2)},
    {GL_ALPHA_SCALE, CHANNEL(scale, 3)},
    {GL_RED_BIAS, CHANNEL(bias, 0)},
    {GL_GREEN_BIAS, CHANNEL(bias, 1)},
    {GL_BLUE_BIAS, CHANNEL(bias, 2)},
    {GL_ALPHA_BIAS, CHANNEL(bias, 3)},
    {GL_DEPTH_SCALE, MODE(STATE_FLOAT, depth_scale)},
    {GL_DEPTH_BIAS, MODE(STATE_FLOAT, depth_bias)},
    {GL_INDEX_SHIFT, MODE(STATE_INT, index_shift)},
    {GL_INDEX_OFFSET, MODE(STATE_INT, index_offset)},
    {GL_MAP_COLOR, MODE(STATE_BOOL, map_color)},
    {GL_MAP_STENCIL, MODE(STATE_BOOL, map_stencil)},
    {GL_ZOOM_X, MODE(STATE_FLOAT, zoom[0])},
    {GL_ZOOM_Y, MODE(STATE_FLOAT, zoom[1])},
    {MAP_SIZE(GL_PIXEL_MAP_I_TO_I)},
    {MAP_SIZE(GL_PIXEL_MAP_S_TO_S)},
    {MAP_SIZE(GL_PIXEL_MAP_I_TO_R)},
    {MAP_SIZE(GL_PIXEL_MAP_I_TO_G)},
    {MAP_SIZE(GL_PIXEL_MAP_I_TO_B)},
    {MAP_SIZE(GL_PIXEL_MAP_I_TO_A)},
    {MAP_SIZE(GL_PIXEL_MAP_R_TO_R)},
    {MAP_SIZE(GL_PIXEL_MAP_G_TO_G)},
    {MAP_SIZE(GL_PIXEL_MAP_B_TO_B)},
    {MAP_SIZE(GL_PIXEL_MAP_A_TO_A)},
    {GL_MAX_PIXEL_MAP_TABLE, CONSTANT(API_COMPAT, MAX_PIXEL_MAP_SIZE)},
};

STATE_TABLE(pixel_transfer_state_table, rows);

void pixel_transfer_set(Context *ctx, GLenum name, Given given)
{
    const StateRow *row = state_find(ctx, name);
    REQUIRE(ctx, row >= rows && row < rows + TRANSFER_ROWS, GL_INVALID_ENUM, "%s is not a pixel transfer mode",
            enum_name(name));
    state_convert(given.type == GL_INT ? STATE_INT : STATE_FLOAT, given.values, 1,
                  row->type == STATE_FLOAT ? GL_FLOAT
                  : row->type == STATE_INT ? GL_INT
                                           : GL_BOOL,
                  (char *)ctx + row->offset);
    pixel_transfer_changed(ctx);
}
