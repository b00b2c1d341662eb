/* Texture objects: their targets, names and bindings. */
#include "gl/texture/texture_object.h"

enum { ALL_LEVELS = MAX_IMAGE_LEVELS, VOLUME_LEVELS = 12 };
static_assert(1 << (VOLUME_LEVELS - 1) == MAX_3D_SIZE, "a volume's levels go down to one texel");

#define NAMES(kind) GL_TEXTURE_##kind, GL_PROXY_TEXTURE_##kind, GL_TEXTURE_BINDING_##kind

/* names, APIs, dimensions, halving, faces, levels, multisample, size */
const TargetInfo target_infos[TEXTURE_TARGET_COUNT] = {
    [TEXTURE_1D] = {NAMES(1D), API_DESKTOP, 1, 1, 1, ALL_LEVELS, false, MAX_IMAGE_SIZE},
    [TEXTURE_2D] = {NAMES(2D), API_ANY, 2, 2, 1, ALL_LEVELS, false, MAX_IMAGE_SIZE},
    [TEXTURE_3D] = {NAMES(3D), API_ANY, 3, 3, 1, VOLUME_LEVELS, false, MAX_3D_SIZE},
    [TEXTURE_CUBE] = {NAMES(CUBE_MAP), API_ANY, 2, 2, CUBE_FACES, ALL_LEVELS, false, MAX_IMAGE_SIZE},
    [TEXTURE_RECTANGLE] = {NAMES(RECTANGLE), API_DESKTOP, 2, 2, 1, 1, false, MAX_IMAGE_SIZE},
    [TEXTURE_1D_ARRAY] = {NAMES(1D_ARRAY), API_DESKTOP, 2, 1, 1, ALL_LEVELS, false, MAX_IMAGE_SIZE},
    [TEXTURE_2D_ARRAY] = {NAMES(2D_ARRAY), API_ANY, 3, 2, 1, ALL_LEVELS, false, MAX_IMAGE_SIZE},
    [TEXTURE_2D_MULTISAMPLE] = {NAMES(2D_MULTISAMPLE), API_DESKTOP, 2, 2, 1, 1, true, MAX_IMAGE_SIZE},
    [TEXTURE_2D_MULTISAMPLE_ARRAY] = {NAMES(2D_MULTISAMPLE_ARRAY), API_DESKTOP, 3, 2, 1, 1, true, MAX_IMAGE_SIZE},
    [TEXTURE_BUFFER] = {GL_TEXTURE_BUFFER, 0, GL_TEXTURE_BINDING_BUFFER, API_DESKTOP, 1, 1, 1, 1, false,
                        MAX_BUFFER_TEXELS},
};

static unsigned image_count(TextureTarget target)
{
    return target_infos[target].faces * target_infos[target].levels;
}

static size_t texture_size(TextureTarget target)
{
    return sizeof(Texture) + image_count(target) * sizeof(TextureImage);
}

static void texture_destroy(Object *object)
{
    Texture *texture = (Texture *)object;
    for (unsigned i = 0; i < image_count(texture->target); i++)
        texture_image_release(&texture->images[i]);
    object_release(texture->buffer);
}

/* Accepts NULL. */
static Texture *texture_start(const Context *ctx, Texture *texture, TextureTarget target)
{
    if (texture) {
        texture->target = target;
        texture->parameters = texture_parameters_default(ctx, target);
    }
    return texture;
}

static Texture *create_unnamed(const Context *ctx, TextureTarget target)
{
    return texture_start(ctx, object_create(texture_size(target), 0, texture_destroy), target);
}

bool textures_init(Context *ctx)
{
    ctx->pixel_store.pack.alignment = ctx->pixel_store.unpack.alignment = 4;
    ctx->textures.seamless = is_es(ctx);
    for (TextureTarget target = 0; target < TEXTURE_TARGET_COUNT; target++) {
        ctx->textures.defaults[target] = create_unnamed(ctx, target);
        if (!ctx->textures.defaults[target])
            return false;
    }
    return true;
}

void textures_free(Context *ctx)
{
    TextureState *state = &ctx->textures;
    for (TextureTarget target = 0; target < TEXTURE_TARGET_COUNT; target++) {
        for (unsigned unit = 0; unit < MAX_TEXTURE_UNITS; unit++)
            object_release(state->units[unit].bound[target]);
        object_release(state->defaults[target]);
        object_release(state->proxies[target]);
    }
    for (unsigned unit = 0; unit < MAX_TEXTURE_UNITS; unit++)
        object_release(state->units[unit].sampler);
}

TextureTarget texture_target_find(const Context *ctx, GLenum name)
{
    TextureTarget target = 0;
    while (target < TEXTURE_TARGET_COUNT &&
           !(target_infos[target].name == name && target_infos[target].apis & ctx->api))
        target++;
    return target;
}

Texture *texture_bound(Context *ctx, GLenum target)
{
    TextureTarget found = texture_target_find(ctx, target);
    REQUIRE_OR(NULL, ctx, found < TEXTURE_TARGET_COUNT, GL_INVALID_ENUM, "%s is not a texture target",
               enum_name(target));
    return texture_on_unit(ctx, ctx->textures.active, found);
}

/* Sets the site's `face` and `proxy`. */
static TextureTarget find_image_target(const Context *ctx, GLenum name, unsigned flags, ImageSite *site)
{
    for (TextureTarget target = 0; name && flags & SITE_PROXY && !is_es(ctx) && target < TEXTURE_TARGET_COUNT; target++)
        if (target_infos[target].proxy == name) {
            site->proxy = true;
            return target;
        }
    if (flags & SITE_WHOLE_CUBE)
        return texture_target_find(ctx, name);
    if (name - GL_TEXTURE_CUBE_MAP_POSITIVE_X < CUBE_FACES) {
        site->face = name - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
        return TEXTURE_CUBE;
    }
    return name == GL_TEXTURE_CUBE_MAP ? TEXTURE_TARGET_COUNT : texture_target_find(ctx, name);
}

static bool is_of_kind(TextureTarget target, unsigned dimensions, unsigned flags)
{
    const TargetInfo *info = &target_infos[target];
    unsigned kind = target == TEXTURE_BUFFER ? SITE_BUFFER : info->multisample ? SITE_MULTISAMPLE : SITE_PLAIN;
    return flags & kind && (!dimensions || dimensions == info->dimensions);
}

bool image_site_find(Context *ctx, GLenum target, GLint level, unsigned dimensions, unsigned flags, ImageSite *site)
{
    *site = (ImageSite){.level = level};
    TextureTarget found = find_image_target(ctx, target, flags, site);
    REQUIRE_OR(false, ctx, found < TEXTURE_TARGET_COUNT && is_of_kind(found, dimensions, flags), GL_INVALID_ENUM,
               "%s is not a target of this call", enum_name(target));
    site->info = &target_infos[found];
    REQUIRE_OR(false, ctx, site->level < site->info->levels, GL_INVALID_VALUE, "%s has no level %d", enum_name(target),
               level);
    Texture **proxy = &ctx->textures.proxies[found];
    if (site->proxy && !*proxy)
        *proxy = create_unnamed(ctx, found);
    site->texture = site->proxy ? *proxy : texture_on_unit(ctx, ctx->textures.active, found);
    REQUIRE_MEMORY_OR(false, ctx, site->texture);
    site->image = texture_image(site->texture, site->face, level);
    return true;
}

void gl_active_texture(Context *ctx, GLenum texture)
{
    REQUIRE(ctx, texture - GL_TEXTURE0 < MAX_TEXTURE_UNITS, GL_INVALID_ENUM,
            "the unit must be GL_TEXTURE0 plus a number below %d", MAX_TEXTURE_UNITS);
    ctx->textures.active = texture - GL_TEXTURE0;
}

void gl_gen_textures(Context *ctx, GLsizei n, GLuint *textures)
{
    names_generate(ctx, &ctx->shared->textures, n, textures);
}

GLboolean gl_is_texture(Context *ctx, GLuint texture)
{
    return names_find(&ctx->shared->textures, texture) != NULL;
}

void gl_bind_texture(Context *ctx, GLenum target, GLuint texture)
{
    TextureTarget found = texture_target_find(ctx, target);
    REQUIRE(ctx, found < TEXTURE_TARGET_COUNT, GL_INVALID_ENUM, "%s is not a texture target", enum_name(target));
    NameTable *names = &ctx->shared->textures;
    Texture *object = names_find(names, texture);
    if (texture && !object) {
        object = names_adopt(ctx, names, texture, ctx->api != API_CORE, texture_size(found), texture_destroy);
        if (!texture_start(ctx, object, found))
            return;
    }
    REQUIRE(ctx, !object || object->target == found, GL_INVALID_OPERATION, "texture %u was first bound to %s", texture,
            enum_name(target_infos[object->target].name));
    Texture **binding = &ctx->textures.units[ctx->textures.active].bound[found];
    if (*binding != object)
        ctx->dirty |= DIRTY_TEXTURES;
    OBJECT_BIND(*binding, object);
}

static void unbind_texture(Context *ctx, Object *object)
{
    Texture *texture = (Texture *)object;
    for (TextureUnit *unit = ctx->textures.units; unit < ctx->textures.units + MAX_TEXTURE_UNITS; unit++)
        if (unit->bound[texture->target] == texture)
            OBJECT_BIND(unit->bound[texture->target], NULL);
    framebuffers_detach(ctx, object);
    ctx->dirty |= DIRTY_TEXTURES;
}

void gl_delete_textures(Context *ctx, GLsizei n, const GLuint *textures)
{
    names_delete(ctx, &ctx->shared->textures, n, textures, unbind_texture);
}

void gl_prioritize_textures(Context *ctx, GLsizei n, const GLuint *textures, const GLfloat *priorities)
{
    REQUIRE(ctx, n >= 0, GL_INVALID_VALUE, "the count is negative");
    for (GLsizei i = 0; i < n; i++) {
        Texture *texture = names_find(&ctx->shared->textures, textures[i]);
        if (texture)
            texture->parameters.priority = clamp_unit(priorities[i]);
    }
}

/* Every texture is resident, and then the array is to be left alone. */
GLboolean gl_are_textures_resident(Context *ctx, GLsizei n, const GLuint *textures, GLboolean *residences)
{
    (void)residences;
    REQUIRE_OR(GL_FALSE, ctx, n >= 0, GL_INVALID_VALUE, "the count is negative");
    for (GLsizei i = 0; i < n; i++)
        REQUIRE_OR(GL_FALSE, ctx, gl_is_texture(ctx, textures[i]), GL_INVALID_VALUE, "%u is not a texture",
                   textures[i]);
    return GL_TRUE;
}

static void *locate_binding(Context *ctx, GLenum name, GLuint index, StateValues *scratch)
{
    (void)index, (void)scratch;
    TextureUnit *unit = &ctx->textures.units[ctx->textures.active];
    for (TextureTarget target = 0; target < TEXTURE_TARGET_COUNT; target++)
        if (target_infos[target].binding == name)
            return &unit->bound[target];
    return &unit->sampler;
}

static void *work_out(Context *ctx, GLenum name, GLuint index, StateValues *scratch)
{
    (void)index;
    const Texture *buffered = texture_on_unit(ctx, ctx->textures.active, TEXTURE_BUFFER);
    GLint *value = scratch->ints;
    switch (name) {
    case GL_ACTIVE_TEXTURE: *value = (GLint)(GL_TEXTURE0 + ctx->textures.active); break;
    case GL_TEXTURE_BUFFER_DATA_STORE_BINDING: *value = (GLint)object_name(buffered->buffer); break;
    case GL_TEXTURE_BUFFER_FORMAT_ARB: *value = (GLint)texture_format_name(ctx, buffered, buffered->images); break;
    case GL_COMPRESSED_TEXTURE_FORMATS: scratch->count = internal_formats_compressed(ctx, (GLenum *)value); break;
    default: *value = (GLint)internal_formats_compressed(ctx, (GLenum *)value); break;
    }
    return value;
}

static const StateRow rows[] = {
    {GL_ACTIVE_TEXTURE, LOCATED(STATE_ENUM, 1, API_ANY, work_out)},
    {GL_TEXTURE_BINDING_1D, LOCATED(STATE_NAME, 1, API_DESKTOP, locate_binding)},
    {GL_TEXTURE_BINDING_2D, LOCATED(STATE_NAME, 1, API_ANY, locate_binding)},
    {GL_TEXTURE_BINDING_3D, LOCATED(STATE_NAME, 1, API_ANY, locate_binding)},
    {GL_TEXTURE_BINDING_CUBE_MAP, LOCATED(STATE_NAME, 1, API_ANY, locate_binding)},
    {GL_TEXTURE_BINDING_RECTANGLE, LOCATED(STATE_NAME, 1, API_DESKTOP, locate_binding)},
    {GL_TEXTURE_BINDING_1D_ARRAY, LOCATED(STATE_NAME, 1, API_DESKTOP, locate_binding)},
    {GL_TEXTURE_BINDING_2D_ARRAY, LOCATED(STATE_NAME, 1, API_ANY, locate_binding)},
    {GL_TEXTURE_BINDING_BUFFER, LOCATED(STATE_NAME, 1, API_DESKTOP, locate_binding)},
    {GL_TEXTURE_BINDING_2D_MULTISAMPLE, LOCATED(STATE_NAME, 1, API_DESKTOP, locate_binding)},
    {GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY, LOCATED(STATE_NAME, 1, API_DESKTOP, locate_binding)},
    {GL_SAMPLER_BINDING, LOCATED(STATE_NAME, 1, API_ANY, locate_binding)},
    {GL_TEXTURE_BUFFER_DATA_STORE_BINDING, LOCATED(STATE_INT, 1, API_DESKTOP, work_out)},
    {GL_TEXTURE_BUFFER_FORMAT_ARB, LOCATED(STATE_ENUM, 1, API_DESKTOP, work_out)},
    {GL_TEXTURE_CUBE_MAP_SEAMLESS, FIELD(STATE_SWITCH, 1, API_DESKTOP, textures.seamless), .dirty = DIRTY_TEXTURES},
    {GL_NUM_COMPRESSED_TEXTURE_FORMATS, LOCATED(STATE_INT, 1, API_ANY, work_out)},
    {GL_COMPRESSED_TEXTURE_FORMATS, LOCATED(STATE_ENUM, 1, API_ANY, work_out)},
    {GL_MAX_TEXTURE_SIZE, CONSTANT(API_ANY, MAX_IMAGE_SIZE)},
    {GL_MAX_CUBE_MAP_TEXTURE_SIZE, CONSTANT(API_ANY, MAX_IMAGE_SIZE)},
    {GL_MAX_RECTANGLE_TEXTURE_SIZE, CONSTANT(API_DESKTOP, MAX_IMAGE_SIZE)},
    {GL_MAX_3D_TEXTURE_SIZE, CONSTANT(API_ANY, MAX_3D_SIZE)},
    {GL_MAX_ARRAY_TEXTURE_LAYERS, CONSTANT(API_ANY, MAX_LAYERS)},
    {GL_MAX_TEXTURE_BUFFER_SIZE, CONSTANT(API_DESKTOP, MAX_BUFFER_TEXELS)},
    {GL_MAX_TEXTURE_LOD_BIAS, CONSTANT(API_ANY, MAX_LOD_BIAS)},
    {GL_MAX_TEXTURE_MAX_ANISOTROPY, CONSTANT(API_ANY, MAX_ANISOTROPY)},
};

STATE_TABLE(texture_state_table, rows);
