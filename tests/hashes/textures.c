/* Scenes of formats and filters. They draw to 32-bit floats, so that no rounding hides a difference. */
#include <stdio.h>

#include "hashes/frames.h"

#define NAMED(name) #name, name

typedef struct Kind {
    const char *name;
    GLenum internal, format, type;
    const char *prefix; /* of its sampler's type */
    bool renders;
} Kind;

static const Kind kinds[] = {
    {NAMED(GL_RGBA8), GL_RGBA, GL_UNSIGNED_BYTE, "", true},
    {NAMED(GL_RGB8), GL_BGR, GL_UNSIGNED_BYTE, "", true},
    {NAMED(GL_R8), GL_RGBA, GL_FLOAT, "", true},
    {NAMED(GL_SRGB8_ALPHA8), GL_RGBA, GL_UNSIGNED_BYTE, "", true},
    {NAMED(GL_RG16), GL_RG, GL_UNSIGNED_INT, "", true},
    {NAMED(GL_RGB565), GL_RGB, GL_UNSIGNED_SHORT_5_6_5, "", true},
    {NAMED(GL_RGBA4), GL_RGBA, GL_FLOAT, "", true},
    {NAMED(GL_RGB10_A2), GL_BGRA, GL_UNSIGNED_INT_2_10_10_10_REV, "", true},
    {NAMED(GL_RGBA16F), GL_RGBA, GL_FLOAT, "", true},
    {NAMED(GL_RGBA32F), GL_RGBA, GL_FLOAT, "", true},
    {NAMED(GL_R11F_G11F_B10F), GL_RGB, GL_FLOAT, "", true},
    {NAMED(GL_RGBA8UI), GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, "u", true},
    {NAMED(GL_RG16I), GL_RG_INTEGER, GL_SHORT, "i", true},
    {NAMED(GL_RGBA32UI), GL_RGBA_INTEGER, GL_UNSIGNED_INT, "u", true},
    {NAMED(GL_RGBA8_SNORM), GL_RGBA, GL_BYTE, "", false},
    {NAMED(GL_RGB9_E5), GL_RGB, GL_FLOAT, "", false},
    {NAMED(GL_LUMINANCE8_ALPHA8), GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, "", false},
    {NAMED(GL_DEPTH_COMPONENT16), GL_DEPTH_COMPONENT, GL_FLOAT, "", false},
    {NAMED(GL_DEPTH24_STENCIL8), GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, "", false},
    {NAMED(GL_DEPTH_COMPONENT32F), GL_DEPTH_COMPONENT, GL_FLOAT, "", false},
    {NAMED(GL_COMPRESSED_RGBA_S3TC_DXT5_EXT), GL_RGBA, GL_UNSIGNED_BYTE, "", false},
    {NAMED(GL_COMPRESSED_SIGNED_RG_RGTC2), GL_RG, GL_BYTE, "", false},
};

static void bind_texture(GLenum target, GLenum minify, GLenum magnify)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, (GLint)minify);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, (GLint)magnify);
}

static void upload(GLenum target, const Kind *kind, int width, int height)
{
    glTexImage2D(target, 0, (GLint)kind->internal, width, height, 0, kind->format, kind->type,
                 noise(target, kind->type));
}

static void hash_lookup(const char *prefix, const char *sampler, const char *lookup)
{
    char source[400];
    snprintf(source, sizeof source,
             "uniform %ssampler%s t; in vec2 uv; out vec4 result; void main() { result = vec4(%s); }", prefix, sampler,
             lookup);
    use_program(NULL, source);
    draw_floor();
    hash_pixels(GL_RGBA, GL_FLOAT);
}

void hash_texture_formats(void **state)
{
    (void)state;
    bind_target(GL_RGBA32F, 0);
    for (const Kind *kind = kinds; kind < kinds + COUNT(kinds); kind++) {
        bool filters = !*kind->prefix, has_mipmaps = filters && kind->format != GL_DEPTH_STENCIL;
        GLenum filter = filters ? GL_LINEAR : GL_NEAREST;
        bind_texture(GL_TEXTURE_2D, has_mipmaps ? GL_LINEAR_MIPMAP_LINEAR : filter, filter);
        upload(GL_TEXTURE_2D, kind, 20, 12);
        if (has_mipmaps)
            glGenerateMipmap(GL_TEXTURE_2D);
        hash_lookup(kind->prefix, "2D", "texture(t, uv)");
        end_frame("sampling %s", kind->name);
    }
}

void hash_filters(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        GLenum minify, magnify, wrap;
        float anisotropy;
    } filters[] = {
        {NAMED(GL_NEAREST), GL_NEAREST, GL_REPEAT, 1},
        {NAMED(GL_LINEAR), GL_LINEAR, GL_CLAMP_TO_EDGE, 1},
        {NAMED(GL_NEAREST_MIPMAP_NEAREST), GL_LINEAR, GL_MIRRORED_REPEAT, 1},
        {NAMED(GL_LINEAR_MIPMAP_NEAREST), GL_LINEAR, GL_CLAMP_TO_BORDER, 1},
        {NAMED(GL_NEAREST_MIPMAP_LINEAR), GL_NEAREST, GL_MIRROR_CLAMP_TO_EDGE, 1},
        {NAMED(GL_LINEAR_MIPMAP_LINEAR), GL_LINEAR, GL_REPEAT, 1},
        {"anisotropic", GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_REPEAT, 8},
    };
    const Kind *const eight_bits = &kinds[0], *const half_floats = &kinds[8];
    bind_target(GL_RGBA32F, 0);
    for (size_t i = 0; i < COUNT(filters); i++) {
        bind_texture(GL_TEXTURE_2D, filters[i].minify, filters[i].magnify);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, (GLint)filters[i].wrap);
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, filters[i].anisotropy);
        for (int is_float = 0; is_float < 2; is_float++) {
            upload(GL_TEXTURE_2D, is_float ? half_floats : eight_bits, is_float ? 21 : 32, 16);
            glGenerateMipmap(GL_TEXTURE_2D);
            hash_lookup("", "2D", "texture(t, uv)");
        }
        end_frame("filter %s", filters[i].name);
    }
}

static void define_texture(GLenum target, bool is_depth)
{
    const Kind color = kinds[0], depth = {NAMED(GL_DEPTH_COMPONENT24), GL_DEPTH_COMPONENT, GL_FLOAT, "", false};
    const Kind *kind = is_depth ? &depth : &color;
    bool has_mipmaps = !is_depth && target != GL_TEXTURE_RECTANGLE;
    bind_texture(target, has_mipmaps ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR, GL_LINEAR);
    glTexParameteri(target, GL_TEXTURE_COMPARE_MODE, is_depth ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
    if (target == GL_TEXTURE_1D)
        glTexImage1D(target, 0, GL_RGBA8, 40, 0, kind->format, kind->type, noise(1, kind->type));
    else if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY)
        glTexImage3D(target, 0, GL_RGBA8, 16, 12, 5, 0, kind->format, kind->type, noise(1, kind->type));
    else
        for (GLenum face = 0; face < (target == GL_TEXTURE_CUBE_MAP ? 6 : 1); face++)
            upload(target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : target, kind, 16, 16);
    if (has_mipmaps)
        glGenerateMipmap(target);
}

void hash_texture_targets(void **state)
{
    (void)state;
    static const struct {
        GLenum target;
        const char *sampler, *lookup;
    } lookups[] = {
        {GL_TEXTURE_1D, "1D", "texture(t, uv.y)"},
        {GL_TEXTURE_2D, "2D", "textureLodOffset(t, uv, uv.x, ivec2(-3, 2))"},
        {GL_TEXTURE_2D, "2D", "textureGrad(t, uv, uv.yx * 0.1, vec2(0.03))"},
        {GL_TEXTURE_2D, "2D", "textureProj(t, vec3(uv, 1.0 + uv.y), 0.7)"},
        {GL_TEXTURE_2D, "2D", "texelFetch(t, ivec2(uv * 4.0), 1)"},
        {GL_TEXTURE_2D, "2DShadow", "texture(t, vec3(uv, fract(uv.x * 3.0)))"},
        {GL_TEXTURE_RECTANGLE, "2DRect", "texture(t, uv * 5.0)"},
        {GL_TEXTURE_2D_ARRAY, "2DArray", "texture(t, uv.xyx)"},
        {GL_TEXTURE_3D, "3D", "texture(t, vec3(uv, uv.x * uv.y))"},
        {GL_TEXTURE_CUBE_MAP, "Cube", "texture(t, vec3(uv - 0.5, 1.0 - uv.y * uv.y))"},
        {GL_TEXTURE_CUBE_MAP, "CubeShadow", "texture(t, vec4(uv - 0.5, 1.0 - uv.y, 0.5))"},
    };
    bind_target(GL_RGBA32F, 0);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    for (size_t i = 0; i < COUNT(lookups); i++) {
        define_texture(lookups[i].target, strstr(lookups[i].sampler, "Shadow") != NULL);
        hash_lookup("", lookups[i].sampler, lookups[i].lookup);
        end_frame("sampler%s %s", lookups[i].sampler, lookups[i].lookup);
    }
}

static void draw_blended(const Kind *kind)
{
    static const GLenum blends[][3] = {{GL_FUNC_ADD, GL_ONE, GL_ZERO},
                                       {GL_FUNC_ADD, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA},
                                       {GL_FUNC_REVERSE_SUBTRACT, GL_DST_COLOR, GL_CONSTANT_COLOR},
                                       {GL_MAX, GL_ONE, GL_ONE}};
    char source[400];
    snprintf(source, sizeof source,
             "in vec2 uv; out %svec4 result; void main() { result = %svec4(fract(uv.xyxy * vec4(1, 2, 3, 5)) * %d); }",
             kind->prefix, kind->prefix, *kind->prefix ? 250 : 1);
    use_program(NULL, source);
    for (size_t i = 0; i < COUNT(blends); i++) {
        glBlendEquation(blends[i][0]);
        glBlendFunc(blends[i][1], blends[i][2]);
        if (i % 2)
            draw_rectangle(-0.9f, -0.7f, 0.8f, 0.3f * (float)i - 0.5f, 0);
        else
            draw_floor();
    }
}

/* Blends into several samples, resolves them, and stretches the result. */
void hash_target_formats(void **state)
{
    (void)state;
    glEnable(GL_BLEND);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glBlendColor(0.9f, 0.8f, 0.7f, 0.6f);
    for (const Kind *kind = kinds; kind->renders; kind++) {
        bool is_integer = *kind->prefix;
        for (int step = 0; step < 3; step++) {
            GLuint before = get_integer(GL_DRAW_FRAMEBUFFER_BINDING);
            bind_target(kind->internal, step || is_integer ? 0 : 4);
            glBindFramebuffer(GL_READ_FRAMEBUFFER, before);
            if (step)
                glBlitFramebuffer(0, 0, step == 1 ? SIZE : SIZE - 7, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT,
                                  is_integer ? GL_NEAREST : GL_LINEAR);
            if (step != 1)
                draw_blended(kind);
            glBindFramebuffer(GL_READ_FRAMEBUFFER, get_integer(GL_DRAW_FRAMEBUFFER_BINDING));
            if (step && is_integer)
                hash_pixels(GL_RGBA_INTEGER, GL_INT);
            else if (step)
                hash_pixels(GL_RGBA, step == 1 ? GL_FLOAT : GL_UNSIGNED_BYTE);
        }
        end_frame("drawing to %s", kind->name);
    }
}
