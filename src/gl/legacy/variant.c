/* Choosing, linking and keeping variants. Each program has its own cache, and each context one for no program. */
#include "gl/legacy/variant.h"

#include <stdlib.h>

enum { MOST_VARIANTS = 256 };

typedef struct VariantCache {
    uint32_t count;
    Variant *variants[]; /* the most recently used first */
} VariantCache;

static void variant_free(Variant *variant)
{
    if (variant->owns_executable)
        object_release(variant->executable);
    free(variant->builtins);
    free(variant->mirrors);
    free(variant);
}

void variants_free(VariantCache *cache)
{
    for (uint32_t i = 0; cache && i < cache->count; i++)
        variant_free(cache->variants[i]);
    free(cache);
}

/* NULL if memory ran out. */
static GlslUnit *generate(Stage stage, const VariantKey *key)
{
    char *source = NULL, *body = NULL;
    size_t source_size = 0, body_size = 0;
    ShaderText text = {open_memstream(&source, &source_size), open_memstream(&body, &body_size)};
    GlslUnit *unit = NULL;
    if (text.globals && text.body) {
        DECLARE(&text, "#version 130\n#extension GL_ARB_texture_rectangle : enable\n"
                       "#extension GL_ARB_explicit_attrib_location : enable\n");
        (stage == STAGE_VERTEX ? write_vertex_shader : write_fragment_shader)(&text, key);
        if (fflush(text.body) == 0 && fprintf(text.globals, "void main() {\n%s}\n", body) > 0 &&
            fflush(text.globals) == 0)
            unit = glsl_compile(stage, GLSL_API_COMPATIBILITY, source, source_size);
    }
    if (text.globals)
        (void)fclose(text.globals);
    if (text.body)
        (void)fclose(text.body);
    free(source);
    free(body);
    return unit;
}

static LinkSettings settings_for(const Executable *program, Purpose purpose)
{
    static GlslBinding captured[CAPTURED_OUTPUTS] = {
        {.name = "gl_Position"},     {.name = "gl_FrontColor"},  {.name = "gl_FrontSecondaryColor"},
        {.name = "gl_FogFragCoord"}, {.name = "gl_TexCoord[0]"}, {.name = "gl_TexCoord[1]"},
        {.name = "gl_TexCoord[2]"},  {.name = "gl_TexCoord[3]"}, {.name = "gl_TexCoord[4]"},
        {.name = "gl_TexCoord[5]"},  {.name = "gl_TexCoord[6]"}, {.name = "gl_TexCoord[7]"},
        {.name = "gl_BackColor"}};
    LinkSettings settings = program ? program->settings : (LinkSettings){0};
    if (purpose != FOR_PRIMITIVES) {
        settings.feedback = (BindingList){captured, purpose == FOR_CAPTURE ? COUNT(captured) : 0};
        settings.feedback_mode = GL_INTERLEAVED_ATTRIBS;
    }
    return settings;
}

/* Links those of the program's units that the purpose needs. NULL after an error. */
static Executable *link_units(Context *ctx, const Executable *program, Purpose purpose, const GlslVariant *additions)
{
    uint32_t total = program ? program->unit_count : 0, count = 0;
    GlslUnit **units = (GlslUnit **)calloc(total + 1, sizeof *units);
    REQUIRE_MEMORY_OR(NULL, ctx, units);
    for (uint32_t i = 0; i < total; i++)
        if (purpose == FOR_PRIMITIVES ||
            (glsl_unit_stage(program->units[i]) == STAGE_FRAGMENT) == (purpose != FOR_CAPTURE))
            units[count++] = program->units[i];
    LinkSettings settings = settings_for(program, purpose);
    char *log = NULL;
    Executable *executable = executable_link(ctx, units, count, &settings, additions, &log);
    if (!executable)
        context_error(ctx, log ? GL_INVALID_OPERATION : GL_OUT_OF_MEMORY,
                      "the program does not link with fixed function: %s", log ? log : "memory ran out");
    free(log);
    free((void *)units);
    return executable;
}

static Executable *link_variant(Context *ctx, const Executable *program, const VariantKey *key)
{
    GlslVariant additions = {.clip_planes = key->clip_planes,
                             .two_sided = key->two_sided,
                             .edge_flag = key->edge_flag,
                             .captures_what_exists = key->purpose == FOR_CAPTURE};
    const bool wanted[STAGE_COUNT] = {[STAGE_VERTEX] = key->makes_vertex, [STAGE_FRAGMENT] = key->makes_fragment};
    bool generated = true;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        GlslUnit *unit = additions.generated[stage] = wanted[stage] ? generate(stage, key) : NULL;
        if (wanted[stage] && !(unit && glsl_unit_compiled(unit))) {
            context_error(ctx, GL_OUT_OF_MEMORY, "fixed function was not compiled: %s",
                          unit ? glsl_unit_log(unit) : "memory ran out");
            generated = false;
        }
    }
    Executable *executable = generated ? link_units(ctx, program, key->purpose, &additions) : NULL;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        glsl_unit_release(additions.generated[stage]);
    return executable;
}

static void add_mirror(Variant *variant, Mirror added)
{
    Mirror *last = variant->mirror_count ? &variant->mirrors[variant->mirror_count - 1] : NULL;
    if (last && (char *)last->to + last->size == added.to && (const char *)last->from + last->size == added.from)
        last->size += added.size;
    else
        variant->mirrors[variant->mirror_count++] = added;
}

static bool find_mirrors(Variant *variant, const Executable *program)
{
    Executable *executable = variant->executable;
    const GlslProgram *linked = executable->linked;
    variant->mirrors = calloc(linked->uniform_count + linked->block_count + 1, sizeof(Mirror));
    if (!variant->mirrors)
        return false;
    for (const GlslUniform *to = linked->uniforms; to < linked->uniforms + linked->uniform_count; to++) {
        const GlslUniform *from = executable_find_uniform(program, (ElementName){to->name, strlen(to->name), 0});
        if (from && from->location >= 0)
            add_mirror(variant, (Mirror){executable->store + to->offset, program->store + from->offset,
                                         sizeof(float) * MIN(to->size, from->size) * to->type.columns * to->type.rows});
    }
    for (uint32_t to = 0; to < linked->block_count; to++)
        for (uint32_t from = 0; from < program->linked->block_count; from++)
            if (strcmp(linked->blocks[to].name, program->linked->blocks[from].name) == 0)
                add_mirror(variant,
                           (Mirror){&executable->block_bindings[to], &program->block_bindings[from], sizeof(GLuint)});
    return true;
}

/* NULL after an error. */
static Variant *variant_create(Context *ctx, Executable *program, const VariantKey *key)
{
    static const VariantKey plain = {.size = offsetof(VariantKey, lights)};
    Variant *variant = calloc(1, sizeof *variant);
    REQUIRE_MEMORY_OR(NULL, ctx, variant);
    memcpy(&variant->key, key, key->size);
    variant->owns_executable = memcmp(key, &plain, plain.size) != 0;
    variant->executable = variant->owns_executable ? link_variant(ctx, program, key) : program;
    if (variant->executable) {
        if (builtins_find(variant, program) &&
            (!program || !variant->owns_executable || find_mirrors(variant, program)))
            return variant;
        context_error(ctx, GL_OUT_OF_MEMORY, "memory ran out");
    }
    variant_free(variant);
    return NULL;
}

/* The cache has room for one more afterwards. */
static bool make_room(VariantCache **home)
{
    uint32_t count = *home ? (*home)->count : 0;
    if (count == MOST_VARIANTS) {
        variant_free((*home)->variants[--(*home)->count]);
        return true;
    }
    VariantCache *cache = realloc(*home, sizeof *cache + (count + 1) * sizeof(Variant *));
    if (!cache)
        return false;
    cache->count = count;
    *home = cache;
    return true;
}

static Variant *find_variant(Context *ctx, const VariantKey *key)
{
    Executable *program = ctx->programs.executable;
    VariantCache **home = program ? &program->variants : &ctx->legacy.variants;
    uint32_t count = *home ? (*home)->count : 0, place = 0;
    while (place < count && memcmp(&(*home)->variants[place]->key, key, key->size) != 0)
        place++;
    Variant *variant = place < count ? (*home)->variants[place] : NULL;
    if (!variant) {
        REQUIRE_MEMORY_OR(NULL, ctx, make_room(home));
        variant = variant_create(ctx, program, key);
        if (!variant)
            return NULL;
        place = (*home)->count++;
    }
    if (place)
        memmove((void *)((*home)->variants + 1), (void *)(*home)->variants, place * sizeof variant);
    return (*home)->variants[0] = variant;
}

bool variant_plan(Context *ctx, DrawPlan *plan)
{
    Variant *variant = ctx->legacy.variant;
    if (ctx->dirty & (DIRTY_PROGRAM | DIRTY_VARIANT | DIRTY_TEXTURES | DIRTY_RASTER)) {
        VariantKey key;
        key_derive(ctx, &key);
        variant = find_variant(ctx, &key);
        if (variant != ctx->legacy.variant)
            ctx->dirty |= DIRTY_PROGRAM;
        ctx->legacy.variant = variant;
        if (!variant)
            return false;
        plan->executable = variant->executable;
        if (plan->state.raster.program_point_size != (ctx->primitive.program_point_size || key.makes_vertex))
            ctx->dirty |= DIRTY_RASTER;
        plan->captures = key.purpose == FOR_CAPTURE;
        plan->harmless = variant->mirror_count ? 0 : DIRTY_UNIFORMS;
    }
    if (ctx->dirty & (DIRTY_PROGRAM | DIRTY_UNIFORMS | DIRTY_BLOCKS | DIRTY_TEXTURES))
        for (uint32_t i = 0; i < variant->mirror_count; i++)
            memcpy(variant->mirrors[i].to, variant->mirrors[i].from, variant->mirrors[i].size);
    return true;
}
