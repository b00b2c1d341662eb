/* What programs can ask about framebuffers (GL 3.3, 6.1.13), and their state rows. */
#include "gl/framebuffer/framebuffer_object.h"

static GLenum object_type(const Framebuffer *framebuffer, const Attachment *attachment)
{
    if (!attachment_image(attachment))
        return GL_NONE;
    return framebuffer_is_default(framebuffer) ? GL_FRAMEBUFFER_DEFAULT
           : attachment->texture               ? GL_TEXTURE
                                               : GL_RENDERBUFFER;
}

static GLenum component_type(const Context *ctx, const InternalFormat *format, unsigned point)
{
    if (format && point == POINT_STENCIL)
        return ctx->api == API_COMPAT ? GL_INDEX : GL_UNSIGNED_INT;
    GLenum type = GL_NONE;
    for (Channel channel = CHANNEL_RED; channel <= CHANNEL_INTENSITY && !type; channel++)
        type = internal_format_type(format, channel);
    return type;
}

/* These two return -1 for a name that they do not know. */
static GLint texture_fact(const Context *ctx, const Attachment *attachment, GLenum name)
{
    bool is_face = attachment->texture->target == TEXTURE_CUBE && !attachment->layered;
    switch (name) {
    case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL: return attachment->level;
    case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE:
        return is_face ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + attachment->face : 0;
    case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER: return attachment->layer;
    case GL_FRAMEBUFFER_ATTACHMENT_LAYERED: return is_es(ctx) ? -1 : attachment->layered;
    default: return -1;
    }
}

static GLint format_fact(const Context *ctx, const InternalFormat *format, unsigned point, GLenum name)
{
    if (name == GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE)
        return (GLint)component_type(ctx, format, point);
    if (name == GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING)
        return format && format->format.encoding == ENCODING_SRGB ? GL_SRGB : GL_LINEAR;
    if (name >= GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE && name <= GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE)
        return internal_format_bits(format, name - GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
    return -1;
}

static void get_attachment_fact(Context *ctx, const Framebuffer *framebuffer, unsigned point, GLenum name, GLint *value)
{
    const Attachment *attachment = &framebuffer->attachments[point];
    GLenum type = object_type(framebuffer, attachment);
    if (name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) {
        *value = (GLint)type;
        return;
    }
    REQUIRE(ctx, type || name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, GL_INVALID_OPERATION,
            "nothing is attached there");
    if (name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME && type != GL_FRAMEBUFFER_DEFAULT) {
        *value = (GLint)(object_name(attachment->texture) | object_name(attachment->renderbuffer));
        return;
    }
    GLint fact = format_fact(ctx, attachment_format(framebuffer, point), point, name);
    if (fact < 0 && attachment->texture)
        fact = texture_fact(ctx, attachment, name);
    REQUIRE(ctx, fact >= 0, GL_INVALID_ENUM, "%s is not a parameter of this attachment", enum_name(name));
    *value = fact;
}

void gl_get_framebuffer_attachment_parameteriv(Context *ctx, GLenum target, GLenum attachment, GLenum pname,
                                               GLint *params)
{
    const Framebuffer *framebuffer = framebuffer_bound(ctx, target);
    if (!framebuffer)
        return;
    unsigned points = attachment_points(ctx, framebuffer, attachment);
    if (!points)
        return;
    if (attachment == GL_DEPTH_STENCIL_ATTACHMENT) {
        const Attachment *depth = &framebuffer->attachments[POINT_DEPTH],
                         *stencil = &framebuffer->attachments[POINT_STENCIL];
        REQUIRE(ctx, depth->texture == stencil->texture && depth->renderbuffer == stencil->renderbuffer,
                GL_INVALID_OPERATION, "depth and stencil are different objects");
        REQUIRE(ctx, pname != GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE, GL_INVALID_OPERATION,
                "depth and stencil have different types");
    }
    get_attachment_fact(ctx, framebuffer, __builtin_ctz(points), pname, params);
}

void gl_get_multisamplefv(Context *ctx, GLenum pname, GLuint index, GLfloat *val)
{
    REQUIRE(ctx, pname == GL_SAMPLE_POSITION, GL_INVALID_ENUM, "only GL_SAMPLE_POSITION can be asked for");
    GLsizei samples = framebuffer_judge(ctx, ctx->framebuffers.draw).samples;
    REQUIRE(ctx, index < (GLuint)samples, GL_INVALID_VALUE, "the framebuffer has %d samples", samples);
    for (unsigned axis = 0; axis < 2; axis++)
        val[axis] = (float)sample_positions[index][axis] / 16;
}

/* The first colour buffer that is drawn to, or else the first that there is. */
static const InternalFormat *drawn_format(const Framebuffer *framebuffer)
{
    const InternalFormat *format = attachment_format(framebuffer, framebuffer->draw_points[0]);
    for (unsigned point = 0; point < MAX_COLOR_TARGETS && !format; point++)
        format = attachment_format(framebuffer, point);
    return format;
}

static bool has_encoding(const Framebuffer *framebuffer, Encoding encoding)
{
    for (unsigned point = 0; point < MAX_COLOR_TARGETS; point++) {
        const InternalFormat *format = attachment_format(framebuffer, point);
        if (format && format->format.encoding == encoding)
            return true;
    }
    return false;
}

void framebuffer_return_color(const Context *ctx, const void *floats, unsigned count, GLenum type, void *to)
{
    GLenum setting = ctx->api == API_COMPAT ? ctx->color.clamp_fragment : GL_FALSE;
    bool clamps = setting == GL_FIXED_ONLY ? !has_encoding(ctx->framebuffers.draw, ENCODING_FLOAT) : setting;
    float color[4];
    memcpy(color, floats, count * sizeof *color);
    for (unsigned i = 0; clamps && i < count; i++)
        color[i] = clamp_unit(color[i]);
    state_convert(STATE_UNIT, color, count, type, to);
}

static GLint framebuffer_fact(Context *ctx, GLenum name)
{
    Framebuffer *draw = ctx->framebuffers.draw;
    const InternalFormat *color = drawn_format(draw);
    switch (name) {
    case GL_RED_BITS:
    case GL_GREEN_BITS:
    case GL_BLUE_BITS:
    case GL_ALPHA_BITS: return internal_format_bits(color, name - GL_RED_BITS);
    case GL_DEPTH_BITS: return internal_format_bits(attachment_format(draw, POINT_DEPTH), CHANNEL_DEPTH);
    case GL_STENCIL_BITS: return internal_format_bits(attachment_format(draw, POINT_STENCIL), CHANNEL_STENCIL);
    case GL_SAMPLES: return framebuffer_judge(ctx, draw).samples;
    case GL_SAMPLE_BUFFERS: return framebuffer_judge(ctx, draw).samples > 0;
    case GL_DOUBLEBUFFER: return framebuffer_is_default(draw) && attachment_format(draw, POINT_BACK);
    case GL_FRAMEBUFFER_SRGB_CAPABLE_EXT: return color && color->format.encoding == ENCODING_SRGB;
    case GL_RGBA_FLOAT_MODE_ARB: return has_encoding(draw, ENCODING_FLOAT);
    case GL_RGBA_INTEGER_MODE_EXT: return has_encoding(draw, ENCODING_UINT) || has_encoding(draw, ENCODING_SINT);
    case GL_READ_BUFFER: return (GLint)ctx->framebuffers.read->read_buffer;
    case GL_DRAW_BUFFER: return (GLint)draw->draw_buffers[0];
    default: return (GLint)draw->draw_buffers[name - GL_DRAW_BUFFER0];
    }
}

static void *work_out(Context *ctx, GLenum name, GLuint index, StateValues *scratch)
{
    (void)index;
    scratch->ints[0] = framebuffer_fact(ctx, name);
    return scratch->ints;
}

static void *work_out_signs(Context *ctx, GLenum name, GLuint index, StateValues *scratch)
{
    (void)name, (void)index;
    const InternalFormat *format = attachment_format(ctx->framebuffers.draw, ctx->framebuffers.draw->draw_points[0]);
    for (Channel channel = CHANNEL_RED; channel <= CHANNEL_ALPHA; channel++) {
        unsigned field = format ? format->format.swizzle[channel] : SWIZZLE_ZERO;
        Encoding encoding = field < 4 ? format->format.encoding : ENCODING_UNORM;
        scratch->ints[channel] = encoding == ENCODING_SNORM || encoding == ENCODING_SINT ||
                                 (encoding == ENCODING_FLOAT && format->format.bits[field] >= 16);
    }
    return scratch->ints;
}

static void *work_out_read_pair(Context *ctx, GLenum name, GLuint index, StateValues *scratch)
{
    (void)index;
    Framebuffer *read = ctx->framebuffers.read;
    const InternalFormat *format = attachment_format(read, read->read_point);
    REQUIRE_OR(NULL, ctx, format && framebuffer_judge(ctx, read).status == GL_FRAMEBUFFER_COMPLETE,
               GL_INVALID_OPERATION, "there is no colour buffer to read");
    implementation_read_pair(format, (GLenum *)scratch->ints);
    return &scratch->ints[name == GL_IMPLEMENTATION_COLOR_READ_TYPE];
}

#define FACT(apis) LOCATED(STATE_INT, 1, apis, work_out)
#define OWN(type, count, apis, field) FIELD(type, count, apis, framebuffers.field)

static_assert(MAX_COLOR_TARGETS == 8, "there is a row for each draw buffer");

static const StateRow rows[] = {
    {GL_DRAW_FRAMEBUFFER_BINDING, OWN(STATE_NAME, 1, API_ANY, draw)},
    {GL_READ_FRAMEBUFFER_BINDING, OWN(STATE_NAME, 1, API_ANY, read)},
    {GL_RENDERBUFFER_BINDING, OWN(STATE_NAME, 1, API_ANY, renderbuffer)},
    {GL_COLOR_CLEAR_VALUE, OWN(STATE_UNIT, 4, API_ANY, clear_color), .groups = GL_COLOR_BUFFER_BIT},
    {GL_DEPTH_CLEAR_VALUE, OWN(STATE_UNIT, 1, API_ANY, clear_depth), .groups = GL_DEPTH_BUFFER_BIT},
    {GL_STENCIL_CLEAR_VALUE, OWN(STATE_INT, 1, API_ANY, clear_stencil), .groups = GL_STENCIL_BUFFER_BIT},
    {GL_CLAMP_READ_COLOR, OWN(STATE_ENUM, 1, API_DESKTOP, clamp_read_color),
     .groups = GL_COLOR_BUFFER_BIT | GL_ENABLE_BIT},
    {GL_FRAMEBUFFER_SRGB, OWN(STATE_SWITCH, 1, API_ANY, srgb), .groups = GL_COLOR_BUFFER_BIT | GL_ENABLE_BIT,
     .dirty = DIRTY_TARGET},
    {GL_DRAW_BUFFER, FACT(API_DESKTOP)},
    {GL_DRAW_BUFFER0, FACT(API_ANY)},
    {GL_DRAW_BUFFER1, FACT(API_ANY)},
    {GL_DRAW_BUFFER2, FACT(API_ANY)},
    {GL_DRAW_BUFFER3, FACT(API_ANY)},
    {GL_DRAW_BUFFER4, FACT(API_ANY)},
    {GL_DRAW_BUFFER5, FACT(API_ANY)},
    {GL_DRAW_BUFFER6, FACT(API_ANY)},
    {GL_DRAW_BUFFER7, FACT(API_ANY)},
    {GL_READ_BUFFER, FACT(API_ANY)},
    {GL_RED_BITS, FACT(API_ANY)},
    {GL_GREEN_BITS, FACT(API_ANY)},
    {GL_BLUE_BITS, FACT(API_ANY)},
    {GL_ALPHA_BITS, FACT(API_ANY)},
    {GL_DEPTH_BITS, FACT(API_ANY)},
    {GL_STENCIL_BITS, FACT(API_ANY)},
    {GL_SAMPLES, FACT(API_ANY)},
    {GL_SAMPLE_BUFFERS, FACT(API_ANY)},
    {GL_DOUBLEBUFFER, FACT(API_DESKTOP)},
    {GL_FRAMEBUFFER_SRGB_CAPABLE_EXT, FACT(API_DESKTOP)},
    {GL_RGBA_FLOAT_MODE_ARB, FACT(API_DESKTOP)},
    {GL_RGBA_INTEGER_MODE_EXT, FACT(API_DESKTOP)},
    {GL_RGBA_SIGNED_COMPONENTS_EXT, LOCATED(STATE_INT, 4, API_DESKTOP, work_out_signs)},
    {GL_IMPLEMENTATION_COLOR_READ_FORMAT, LOCATED(STATE_ENUM, 1, API_ANY, work_out_read_pair)},
    {GL_IMPLEMENTATION_COLOR_READ_TYPE, LOCATED(STATE_ENUM, 1, API_ANY, work_out_read_pair)},
    {GL_STEREO, CONSTANT(API_DESKTOP, GL_FALSE)},
    {GL_MAX_RENDERBUFFER_SIZE, CONSTANT(API_ANY, MAX_IMAGE_SIZE)},
    {GL_MAX_DRAW_BUFFERS, CONSTANT(API_ANY, MAX_COLOR_TARGETS)},
    {GL_MAX_COLOR_ATTACHMENTS, CONSTANT(API_ANY, MAX_COLOR_TARGETS)},
    {GL_MAX_SAMPLES, CONSTANT(API_ANY, MAX_SAMPLES)},
    {GL_MAX_COLOR_TEXTURE_SAMPLES, CONSTANT(API_DESKTOP, MAX_SAMPLES)},
    {GL_MAX_DEPTH_TEXTURE_SAMPLES, CONSTANT(API_DESKTOP, MAX_SAMPLES)},
    {GL_MAX_INTEGER_SAMPLES, CONSTANT(API_DESKTOP, MAX_SAMPLES)},
};

STATE_TABLE(framebuffer_state_table, rows);
