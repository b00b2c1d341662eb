#include <stdio.h>

#include "gl/call.h"
#include "gl/framebuffer/framebuffer_object.h"

static void tell_program(void *user, unsigned number, bool is_certain, const char *text)
{
    char message[MAX_DEBUG_MESSAGE_LENGTH];
    (void)snprintf(message, sizeof message, "%s", text);
    debug_report(user,
                 (MessageKind){GL_DEBUG_SOURCE_OTHER, GL_DEBUG_TYPE_OTHER,
                               is_certain ? GL_DEBUG_SEVERITY_HIGH : GL_DEBUG_SEVERITY_MEDIUM, number},
                 message);
}

void observe_init(Context *ctx)
{
    ctx->explainer = explainer_create(ctx->flags & GL_CONTEXT_FLAG_DEBUG_BIT ? tell_program : NULL, ctx);
}

static const char *call_name(const Context *ctx)
{
    return call_infos[atomic_load(&ctx->call)].name;
}

static ProgramFacts facts_of(GLuint name, Executable *executable)
{
    if (!executable)
        return (ProgramFacts){0};
    return (ProgramFacts){name, executable->linked, executable->store, &executable->dossier};
}

static GlslProgram *link_with_journal(void *owner)
{
    const Context *ctx = owner;
    return executable_link_with_journal(ctx, ctx->plan.executable);
}

static const struct {
    const char *rule, *fix;
} faults[] = {
    [TEXTURE_COMPLETE] = {"", ""},
    [TEXTURE_NO_BASE_LEVEL] = {"its base level has no image", "Upload level 0 with glTexImage while it is bound."},
    [TEXTURE_BASE_ABOVE_MAX_LEVEL] = {"its base level is above GL_TEXTURE_MAX_LEVEL",
                                      "Lower GL_TEXTURE_BASE_LEVEL, or raise GL_TEXTURE_MAX_LEVEL."},
    [TEXTURE_CUBE_FACES_DIFFER] = {"its six faces are not all there with one size and format",
                                   "Upload all six faces alike."},
    [TEXTURE_MIPMAP_MISSING] = {"a level is missing",
                                "Call glGenerateMipmap after the upload, or set GL_TEXTURE_MIN_FILTER to GL_LINEAR."},
    [TEXTURE_MIPMAP_WRONG_SIZE] = {"a level is not half the size of the one before",
                                   "Call glGenerateMipmap again after changing the base level."},
    [TEXTURE_MIPMAP_WRONG_FORMAT] = {"a level has another format than the base level",
                                     "Give every level the same internal format."},
    [TEXTURE_NOT_FILTERABLE] = {"its format cannot be filtered", "Set both filters to GL_NEAREST."},
    [TEXTURE_WRONG_SAMPLER_TYPE] = {"one of the format and the sampler is for integers, and the other is not",
                                    "Read integer formats with isampler or usampler, and the rest with sampler."},
    [TEXTURE_OUT_OF_MEMORY] = {"memory ran out for it", "Use a smaller texture."},
};

static void describe_sampler(void *owner, const GlslSampler *sampler, SamplerFacts *facts)
{
    Context *ctx = owner;
    unsigned unit = sampler_unit(ctx->plan.executable, sampler);
    Texture *texture = texture_on_unit(ctx, unit, sampler->target);
    const Sampler *object = ctx->textures.units[unit].sampler;
    GLenum filter = (object ? object->parameters : texture->parameters.sampler).min_filter;
    TextureBinding binding = {0};
    TextureFault fault = texture_unit_binding(ctx, unit, sampler->target, sampler->type, sampler->shadow, &binding);
    image_release(binding.image);
    bool was_given_images = !extent_is_empty(texture->images->size);
    *facts = (SamplerFacts){.unit = unit,
                            .texture = object_name(texture),
                            .is_empty = !object_name(texture) && !was_given_images,
                            .unit_names_a_texture = names_find(&ctx->shared->textures, unit),
                            .fix = faults[fault].fix};
    if (fault >= TEXTURE_MIPMAP_MISSING && fault <= TEXTURE_MIPMAP_WRONG_FORMAT)
        (void)snprintf(facts->fault, sizeof facts->fault, "its filter, %s%s, needs mipmaps, and %s", enum_name(filter),
                       filter == GL_NEAREST_MIPMAP_LINEAR ? " (the default)" : "", faults[fault].rule);
    else
        (void)snprintf(facts->fault, sizeof facts->fault, "%s", faults[fault].rule);
}

/* Those whose elements lie in a copy of ours, and not in a buffer of the program's. */
static uint32_t copied_arrays(const Context *ctx)
{
    uint32_t copied = 0;
    for (unsigned i = 0; i < MAX_ATTRIBUTES; i++) {
        const Buffer *buffer = ctx->arrays.bound->arrays[array_feeding(ctx->arrays.bound, i)].buffer;
        copied |= (uint32_t)(!buffer || buffer->storage != ctx->plan.state.attributes[i].storage) << i;
    }
    return copied;
}

/* The images of a frame that is examined are kept up to date, since the program may exit at any time. */
static void catch_up(Context *ctx)
{
    if (explainer_is_examining(ctx->explainer))
        renderer_flush(ctx->renderer);
}

static void describe_draw(Context *ctx, const DrawCall *call)
{
    const DrawPlan *plan = &ctx->plan;
    Executable *running = plan->executable;
    GLuint name = object_name(ctx->programs.current);
    uint32_t copied = copied_arrays(ctx), planned = running ? running->attributes_read : 0;
    bool names_a_draw = strstr(call_name(ctx), "Draw") || strstr(call_name(ctx), "CallList");
    catch_up(ctx);
    explain_draw(ctx->explainer, &(DrawFacts){.call_name = names_a_draw ? call_name(ctx) : "glBegin",
                                              .framebuffer = object_name(ctx->framebuffers.draw),
                                              .state = &plan->state,
                                              .call = call,
                                              .client_arrays = copied,
                                              .stale_attributes = copied & ~planned,
                                              .program = facts_of(name, ctx->programs.executable),
                                              .running = facts_of(name, running),
                                              .units = running ? running->units : NULL,
                                              .unit_count = running ? running->unit_count : 0,
                                              .owner = ctx,
                                              .link_with_journal = link_with_journal,
                                              .describe_sampler = describe_sampler});
}

void observe_draw(Context *ctx, const DrawCall *call)
{
    describe_draw(ctx, call);
    renderer_draw(ctx->renderer, &ctx->plan.state, ctx->plan.changes, call);
    catch_up(ctx);
}

void observe_idle_draw(Context *ctx, const DrawCall *call)
{
    if (ctx->plan.renders || !ctx->plan.executable)
        describe_draw(ctx, call);
}

void observe_clear(Context *ctx, const Target *target, const Clear *clear, GLbitfield buffers)
{
    catch_up(ctx);
    explain_clear(ctx->explainer, target, clear, buffers & GL_DEPTH_BUFFER_BIT && !ctx->depth.write);
}

void observe_frame_end(Context *ctx, ImageSlice picture, const char *cause)
{
    renderer_flush(ctx->renderer);
    if (picture.image)
        explain_frame_end(ctx->explainer, picture, cause ? cause : call_name(ctx));
    if (explainer_is_finished(ctx->explainer)) {
        explainer_destroy(ctx->explainer);
        ctx->explainer = NULL;
    }
}

void gl_drawable_shown(Context *ctx, Image *image)
{
    if (UNLIKELY(ctx->explainer) && call_begin(ctx, CALL_WINDOW_SYSTEM, API_ANY)) {
        observe_frame_end(ctx, (ImageSlice){.image = image}, "a swap");
        call_end(ctx);
    }
}

void observe_upload(Context *ctx, Upload upload)
{
    upload.call = call_name(ctx);
    upload.alignment = (unsigned)ctx->pixel_store.unpack.alignment;
    if (upload.first && upload.rows > 1 && upload.row_bytes < upload.row_stride && !ctx->pixel_store.unpack.row_length)
        explain_upload(ctx->explainer, &upload);
}

void observe_lookup(Context *ctx, GLuint program, const char *name, const GlslUniform *uniform)
{
    Executable *executable = require_linked(ctx, program);
    ProgramFacts facts = facts_of(program, executable);
    bool is_declared = false;
    for (uint32_t i = 0; !uniform && i < executable->unit_count; i++)
        is_declared |= glsl_unit_declares_uniform(executable->units[i], name, strcspn(name, ".["));
    explain_lookup(&facts, name, uniform, is_declared);
}

void observe_uniform_write(Context *ctx, GLint location)
{
    ProgramFacts facts = facts_of(object_name(ctx->programs.current), ctx->programs.executable);
    explain_uniform_write(ctx->explainer, &facts, location);
}

void observe_failure(Context *ctx, GLuint name, const char *log, bool was_used)
{
    const GlslObject *object = names_find(&ctx->shared->programs, name);
    char what[96];
    if (object->kind == GL_SHADER)
        (void)snprintf(what, sizeof what, "shader %u did not compile", name);
    else if (was_used)
        (void)snprintf(what, sizeof what, "program %u did not link, and %s was called with it", name, call_name(ctx));
    else
        (void)snprintf(what, sizeof what, "program %u did not link", name);
    explain_shader_failure(ctx->explainer, what, log ? log : "glLinkProgram was never called", was_used);
}
