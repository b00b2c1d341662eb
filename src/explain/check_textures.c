/* Mistakes with textures. A sampler counts only if the picture depends on it: many are bound and never reached. */
#include <stdlib.h>

#include "explain/explainer.h"

static TextureBinding white_texture(Explainer *explainer)
{
    enum { CUBE_FACES = 6 };
    Format format = format_plain(ENCODING_UNORM, 4, 8);
    if (!explainer->white && !(explainer->white = image_create(&(ImageShape){format, 1, 1, CUBE_FACES, 1, 1, false})))
        give_up(explainer);
    memset(explainer->white->storage->bytes, UINT8_MAX, explainer->white->storage->size);
    return (TextureBinding){.image = explainer->white,
                            .format = format,
                            .level_count = 1,
                            .swizzle = {0, 1, 2, 3},
                            .sampler = {.magnify = FILTER_NEAREST, .minify = FILTER_NEAREST, .max_anisotropy = 1}};
}

static bool affects_picture(const Draw *draw, Stage stage, unsigned slot)
{
    Take *take = take_copy(draw, draw->take);
    TextureBinding *binding = &take->state.bindings[stage].textures[slot];
    bool is_incomplete = !binding->image;
    *binding = white_texture(draw->explainer);
    if (draw->linked->stages[stage].samplers[slot].type != SAMPLE_FLOAT)
        binding->format.encoding = ENCODING_UINT;
    Rect whole = target_area(&take->state.target);
    if (rehearse(draw, take, whole).digest != draw->funnel.outcome.digest)
        return true;
    *binding = (TextureBinding){0};
    return !is_incomplete && rehearse(draw, take, whole).digest != draw->funnel.outcome.digest;
}

static const char *sampler_name(const Draw *draw, const GlslSampler *sampler)
{
    for (uint32_t i = 0; i < draw->linked->uniform_count; i++) {
        const GlslUniform *uniform = &draw->linked->uniforms[i];
        uint32_t element = (sampler->offset - uniform->offset) / 4;
        if (uniform->type.scalar == GLSL_SAMPLER && element < uniform->size)
            return uniform->is_array ? TEXT(draw, "%s[%u]", uniform->name, element) : uniform->name;
    }
    return "?";
}

static bool is_sampled(const TextureBinding *binding, ImageSlice slice)
{
    uint32_t levels = binding->sampler.mipmap == FILTER_NONE ? 1 : binding->level_count;
    return slice.image == binding->image && slice.level - binding->base_level < levels && slice.image->shape.depth == 1;
}

static bool is_being_drawn_to(const DrawState *state, const TextureBinding *binding)
{
    for (unsigned i = 0; i < MAX_COLOR_TARGETS; i++)
        if (state->fragment.blend[i].color_mask && is_sampled(binding, state->target.color[i]))
            return true;
    return state->fragment.tests.depth_test && state->fragment.tests.depth_write &&
           is_sampled(binding, state->target.depth);
}

/* Some programs count on an empty unit to read as black, and add a colour to it. */
static void explain_empty_unit(Draw *draw, const char *name, const SamplerFacts *facts)
{
    if (facts->unit_names_a_texture)
        report(draw,
               (Finding){FINDING_SAMPLER_NOT_A_UNIT, ALWAYS,
                         TEXT(draw, "the sampler `%s` is %u. Unit %u has no texture, but there is a texture named %u",
                              name, facts->unit, facts->unit, facts->unit),
                         .fix = "A sampler takes the number of a unit, not a texture's name: for GL_TEXTURE0, "
                                "glUniform1i(location, 0)."});
    else if (!probe_colors(draw, draw->take).with_light)
        report(draw,
               (Finding){FINDING_INCOMPLETE_TEXTURE, ALWAYS,
                         TEXT(draw, "no texture is bound to unit %u, so `%s` reads black, and so is all that was drawn",
                              facts->unit, name),
                         .fix = TEXT(draw, "Call glActiveTexture(GL_TEXTURE%u), then glBindTexture.", facts->unit)});
}

static void check_sampler(Draw *draw, Stage stage, unsigned slot)
{
    const GlslSampler *sampler = &draw->linked->stages[stage].samplers[slot];
    const TextureBinding *binding = &draw->take->state.bindings[stage].textures[slot];
    if ((binding->image && !is_being_drawn_to(&draw->take->state, binding)) || !affects_picture(draw, stage, slot))
        return;
    SamplerFacts facts = {0};
    draw->facts->describe_sampler(draw->facts->owner, sampler, &facts);
    const char *name = sampler_name(draw, sampler);
    if (binding->image)
        report(
            draw,
            (Finding){FINDING_FEEDBACK_LOOP, ALWAYS,
                      TEXT(draw, "`%s` samples texture %u on unit %u, while framebuffer %u draws into the same level",
                           name, facts.texture, facts.unit, draw->facts->framebuffer),
                      .fix = "The result is undefined. Draw into a second texture, and swap the two."});
    else if (facts.is_empty)
        explain_empty_unit(draw, name, &facts);
    else
        report(draw, (Finding){FINDING_INCOMPLETE_TEXTURE, ALWAYS,
                               TEXT(draw, "`%s` reads black, because texture %u on unit %u is incomplete: %s", name,
                                    facts.texture, facts.unit, facts.fault),
                               .fix = facts.fix});
}

void check_textures(Draw *draw)
{
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        const Shader *shader = draw->linked->stages[stage].shader;
        for (unsigned slot = 0; shader && slot < shader_info(shader)->sampler_count; slot++)
            if (shader_usage(shader)->samplers >> slot & 1)
                check_sampler(draw, stage, slot);
    }
}

/* How much each row differs from the next, if rows are this far apart. */
static uint64_t roughness(const Upload *upload, size_t stride)
{
    uint64_t sum = 0;
    for (size_t row = 1; row < upload->rows; row++)
        for (const uint8_t *byte = upload->first + row * stride, *end = byte + upload->row_bytes; byte < end; byte++)
            sum += (uint64_t)abs(*byte - *(byte - stride));
    return sum;
}

static bool padding_is_uniform(const Upload *upload)
{
    for (size_t row = 0; row + 1 < upload->rows; row++)
        for (size_t at = upload->row_bytes; at < upload->row_stride; at++)
            if (upload->first[row * upload->row_stride + at] != upload->first[upload->row_bytes])
                return false;
    return true;
}

/* Rows may really be padded. They are not if the picture is smoother without, or if the padding holds picture. */
void check_upload(Explainer *explainer, const Upload *upload)
{
    uint64_t tight = roughness(upload, upload->row_bytes), padded = roughness(upload, upload->row_stride);
    if (padding_is_uniform(upload) ? 2 * tight >= padded : 5 * padded <= 4 * tight)
        return;
    const char *message = arena_printf(&explainer->arena,
                                       "the rows of texture %u are %zu bytes long (%zu pixels) and seem tightly "
                                       "packed, but GL_UNPACK_ALIGNMENT is %u, "
                                       "so they were read %zu bytes apart, which shears the picture",
                                       upload->texture, upload->row_bytes, upload->row_bytes / upload->pixel_bytes,
                                       upload->alignment, upload->row_stride);
    report_outside_draw(explainer,
                        (Finding){FINDING_ROW_ALIGNMENT, ALWAYS, message,
                                  .fix = "Call glPixelStorei(GL_UNPACK_ALIGNMENT, 1) before the upload."},
                        NO_DRAW, upload->call);
}
